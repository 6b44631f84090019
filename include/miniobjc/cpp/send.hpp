// Typed messages. Part of <miniobjc/objc.hpp>.
#ifndef MINIOBJC_CPP_SEND_HPP
#define MINIOBJC_CPP_SEND_HPP

#include <miniobjc/cpp/selector.hpp>
#include <miniobjc/cpp/wire.hpp>

namespace miniobjc {
namespace detail {

template <class R> R resultForNil(SEL selector) {
  if constexpr (std::is_default_constructible_v<R>)
    return R();
  else if constexpr (std::is_trivially_copyable_v<R> && !std::is_reference_v<R>)
    return zeroed<R>();
  else
    fail(std::string(sel_getName(selector)) + " was sent to nil, and its result has no zero value");
}

template <class R> MINIOBJC_EDGE R adopt(void *object) {
#ifdef MINIOBJC_ARC
  if constexpr (std::is_same_v<R, Strong>)
    return Strong::adopt(object);
  else
    return (__bridge_transfer R)object;
#else
  return Strong::adopt(object);
#endif
}

template <class Signature> struct Call;
template <class R, class... Parameters> struct Call<R(Parameters...)> {
  static_assert(std::is_same_v<R, Strong> || !(isStrong<R> || isWeak<R>),
                "receive an object as a plain Strong or an id");
  using Result = ResultOnWire<R>;

  // Calls `function`, whose first argument, `target`, is `receiver` or leads to it.
  MINIOBJC_CASTS_CALLEE MINIOBJC_EDGE static R through(Trampoline function, void *target,
                                                       void *receiver, Selector selector,
                                                       Parameters... arguments) {
    auto *typed = as<Result(void *, SEL, ArgumentOnWire<Parameters>...)>(function);
    if constexpr (ownsResult<R>) {
      const Family family = selector.family();
      if (family == Family::Init)
        retain(receiver);
      void *result = typed(target, selector, toWire<Parameters>(arguments)...);
      if (family == Family::Other)
        result = takeResult(result);
      return adopt<R>(result);
    } else {
      // objc_msgSend does not zero a long double either.
      if constexpr (!isSimple<R> || std::is_same_v<R, long double>)
        if (__builtin_expect(!receiver, false))
          return resultForNil<R>(selector);
      return typed(target, selector, toWire<Parameters>(arguments)...);
    }
  }
};

// The parameter that an argument stands for when the caller names only the result.
template <class T, class Value = std::decay_t<T>>
using ParameterFor =
    std::conditional_t<isStrong<Value>, const Strong &,
                       std::conditional_t<std::is_null_pointer_v<Value>, void *, Value>>;

template <class R, class... Arguments> struct CallFor : Call<R(ParameterFor<Arguments>...)> {};
template <class R, class... Parameters, class... Arguments>
struct CallFor<R(Parameters...), Arguments...> : Call<R(Parameters...)> {};

} // namespace detail

// Sends a message. R is the method's result, and the arguments are passed by value as they are. Or
// R is its whole type without self and _cmd, and they are converted:
//
//   send<double>(shape, "areaScaledBy:"_sel, 2.0);
//   send<void(const std::string &)>(shape, "setName:"_sel, "disc");
//
// A Strong stands for an id. As a result it follows ARC's method families, as id does under ARC.
// A message to nil gives R(), or zeroed bytes; if R can be neither, std::invalid_argument is
// thrown.
template <class R = void, class... Arguments>
MINIOBJC_EDGE decltype(auto) send(Receiver receiver, Selector selector, Arguments &&...arguments) {
  using Call = detail::CallFor<R, Arguments...>;
  return Call::through(
      detail::trampoline<typename Call::Result, objc_msgSend, objc_msgSend_stret>(),
      receiver.address(), receiver.address(), selector, std::forward<Arguments>(arguments)...);
}

// [super ...] in a method of `cls`. For a class method, `self` must have the type Class.
template <class R = void, class Self, class... Arguments>
MINIOBJC_EDGE decltype(auto) sendSuper(Class cls, const Self &self, Selector selector,
                                       Arguments &&...arguments) {
  using Call = detail::CallFor<R, Arguments...>;
  if constexpr (detail::isOneOf<Self, Class, OBJC_UNRETAINED Class>)
    cls = detail::classOf(Receiver(cls).address());
  void *const receiver = Receiver(self).address();
  objc_super target{MINIOBJC_BRIDGE(id, receiver), cls};
  return Call::through(
      detail::trampoline<typename Call::Result, objc_msgSendSuper2, objc_msgSendSuper2_stret>(),
      &target, receiver, selector, std::forward<Arguments>(arguments)...);
}

// The body that a method has now, to call later: from its replacement, for example.
//
//   Implementation<double(int)> original(cls, "scale:"_sel);
//   original(object, 2);
template <class Signature> class Implementation {
public:
  // Throws std::invalid_argument if instances of `cls` have no such method.
  Implementation(Class cls, Selector selector)
      : selector_(selector, selector.family()),
        imp_(method_getImplementation(class_getInstanceMethod(cls, selector))) {
    if (!imp_)
      detail::fail(std::string("class ") + class_getName(cls) + " has no method " +
                   sel_getName(selector));
  }

  // `self` must not be nil.
  template <class... Arguments>
  MINIOBJC_EDGE decltype(auto) operator()(Receiver self, Arguments &&...arguments) const {
    return detail::Call<Signature>::through(detail::as<void()>(imp_), self.address(),
                                            self.address(), selector_,
                                            std::forward<Arguments>(arguments)...);
  }

private:
  Selector selector_;
  IMP imp_;
};

} // namespace miniobjc

#endif
