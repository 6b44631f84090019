// Methods whose body is a C++ callable. Part of <miniobjc/objc.hpp>.
//
// A body takes self, as an id or a Class, and then the method's arguments. It is kept, with all it
// captures, for the life of the process. A Strong stands for an id, and as a result follows ARC's
// method families. A Weak result is locked.
#ifndef MINIOBJC_CPP_METHOD_HPP
#define MINIOBJC_CPP_METHOD_HPP

#include <miniobjc/cpp/encoding.hpp>
#include <miniobjc/cpp/selector.hpp>

namespace miniobjc {
namespace detail {

extern char globalBlockClass[] __asm__("_NSConcreteGlobalBlock")
    __attribute__((visibility("default")));

// A body, laid out as a global block so that the runtime can make an IMP of it.
template <class Body> struct Closure {
  struct Descriptor {
    size_t reserved, size;
    const char *signature;
  };
  enum Flag : unsigned { Global = 1U << 28, ReturnsInMemory = 1U << 29, HasSignature = 1U << 30 };

  // The first of its type, which its IMP finds here with no trampoline. The others follow it, so
  // that leak checkers can reach them.
  static inline Closure *first = nullptr;

  static Closure &keep(Body &&body) {
    auto *closure = new Closure(std::move(body));
    [[maybe_unused]] static const bool once = (first = closure);
    if (closure != first)
      closure->next = first->next.exchange(closure);
    return *closure;
  }

  explicit Closure(Body &&kept) : body(std::move(kept)) {}

  void *isa = globalBlockClass;
  unsigned flags = Global | HasSignature, reserved = 0;
  Trampoline invoke = nullptr;
  const Descriptor *descriptor = &ownDescriptor;
  Descriptor ownDescriptor{0, sizeof(Closure), ""};
  std::atomic<Closure *> next = nullptr;
  Body body;
};

// std::function is here only for its deduction guide, which finds the signature of any callable.
template <class Body, class = decltype(std::function(std::declval<Body>()))> struct MethodOf {
  static_assert(!sizeof(Body), "the body of a method takes self first, as an id or a Class");
};

template <class Body, class Returned, class Self, class... Parameters>
struct MethodOf<Body, std::function<Returned(Self, Parameters...)>> {
  using R = std::conditional_t<isStrong<Returned> || isWeak<Returned>, Strong, Returned>;
  using Result = ResultOnWire<R>;
  static constexpr size_t arity = sizeof...(Parameters);

  static std::string types() { return ((encoding<R>() + "@:") + ... + encoding<Parameters>()); }

  static IMP imp(Body &&body, Family family) {
    Closure<Body> &closure = Closure<Body>::keep(std::move(body));
    if constexpr (ownsResult<R>)
      if (family != Family::Other)
        return family == Family::Init ? imp<Family::Init>(closure) : imp<Family::Owning>(closure);
    return imp<Family::Other>(closure);
  }

private:
  template <Family family> static IMP imp(Closure<Body> &closure) {
    if (std::is_empty_v<Body> || &closure == Closure<Body>::first)
      return MINIOBJC_IMP(runFirst<family>);
    closure.invoke = as<void()>(run<family>);
    if (returnsInMemory<Result>())
      closure.flags |= Closure<Body>::ReturnsInMemory;
    return impWithBlock(&closure);
  }

  template <Family family>
  static Result runFirst(void *self, SEL, ArgumentOnWire<Parameters>... arguments) {
    return call<family>(*Closure<Body>::first, self, arguments...);
  }

  template <Family family>
  static Result run(Closure<Body> *closure, void *self, ArgumentOnWire<Parameters>... arguments) {
    return call<family>(*closure, self, arguments...);
  }

  template <class Object> MINIOBJC_EDGE static Strong own(Object &&object) {
    if constexpr (isWeak<Returned>)
      return object.lock();
    else
      return Strong(std::forward<Object>(object));
  }

  template <Family family>
  MINIOBJC_EDGE static Result call(Closure<Body> &closure, void *self,
                                   ArgumentOnWire<Parameters> &...arguments) {
    if constexpr (ownsResult<R>) {
      const Strong consumed = Strong::adopt(family == Family::Init ? self : nullptr);
      void *result =
          own(closure.body(MINIOBJC_BRIDGE(Self, self), fromWire<Parameters>(arguments)...))
              .detach();
      return family == Family::Other ? giveResult(result) : result;
    } else {
      return closure.body(MINIOBJC_BRIDGE(Self, self), fromWire<Parameters>(arguments)...);
    }
  }
};

} // namespace detail

// Gives instances of `cls` a method, in place of any they have. For a class method, pass the
// metaclass. Throws std::invalid_argument if `name` has other than one colon for each argument.
template <class Body> void replaceMethod(Class cls, const char *name, Body body) {
  using Method = detail::MethodOf<Body>;
  if (!cls || !name)
    detail::fail("a method needs a class and a name");
  const std::string_view text = name;
  const auto refuse = [&](const std::string &reason) {
    detail::fail(std::string("method ") + name + " of class " + class_getName(cls) + reason);
  };
  if (size_t(std::count(text.begin(), text.end(), ':')) != Method::arity)
    refuse(" does not fit a body that takes self and " + std::to_string(Method::arity) + " more");
  const IMP imp = Method::imp(std::move(body), familyOf(text));
  if (!imp)
    refuse(" got no executable memory");
  class_replaceMethod(cls, sel_registerName(name), imp, Method::types().c_str());
}

} // namespace miniobjc

#endif
