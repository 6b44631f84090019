// How C++ values cross a message send. Nothing here is for users.
#ifndef MINIOBJC_CPP_WIRE_HPP
#define MINIOBJC_CPP_WIRE_HPP

#include <miniobjc/cpp/pointers.hpp>

#include <csetjmp>
#include <type_traits>

namespace miniobjc::detail {

template <class T, class... Candidates>
constexpr bool isOneOf = std::disjunction_v<std::is_same<T, Candidates>...>;

// ---- Objects travel as bare addresses, whatever owns them at either end.

template <class T>
constexpr bool isStrong = isOneOf<T, Strong, const Strong, const Strong &, Strong &&>;
template <class T> constexpr bool isWeak = isOneOf<T, Weak, const Weak, const Weak &, Weak &&>;

// Whether a result of this type owns its object, and so follows ARC's method families.
template <class T>
constexpr bool ownsResult =
#ifdef MINIOBJC_ARC
    (std::is_convertible_v<T, id> && !std::is_class_v<T> && !std::is_reference_v<T> &&
     !std::is_null_pointer_v<T>) ||
#endif
    std::is_same_v<T, Strong>;

template <class T> using ArgumentOnWire = std::conditional_t<isStrong<T>, void *, T>;
template <class T> using ResultOnWire = std::conditional_t<ownsResult<T>, void *, T>;

template <class T> MINIOBJC_EDGE decltype(auto) toWire(std::remove_reference_t<T> &argument) {
  static_assert(!std::is_same_v<T, Weak>, "pass weak.lock(), not a Weak");
  if constexpr (isStrong<T>)
    return argument.address();
  else
    return static_cast<T &&>(argument);
}

template <class T> MINIOBJC_EDGE decltype(auto) fromWire(ArgumentOnWire<T> &argument) {
  static_assert(!std::is_same_v<T, Weak>, "take a Strong or an id, not a Weak");
  if constexpr (isStrong<T>)
    return Strong::adopt(retain(argument));
  else
    return static_cast<T &&>(argument);
}

// ---- On x86-64, a result in memory shifts the arguments and needs other trampolines.

// The types that a trampoline can zero for a message to nil. None of them is returned in memory.
// A null pointer to a data member is not zero.
template <class R>
constexpr bool isSimple =
    std::is_void_v<R> || (std::is_scalar_v<R> && !std::is_member_object_pointer_v<R>);

// Is called with two equal arguments, and sees them so unless a result's address came first. It has
// no result to give, so it does not return.
[[noreturn]] inline void compareArguments(void *first, std::jmp_buf *second) {
  std::longjmp(*second, first == second ? 1 : 2);
}

// No trait tells: the answer turns on packing, unions, attributes and vector flags. So this watches
// the compiler make a call.
template <class R> MINIOBJC_CASTS_CALLEE bool returnsInMemory() {
#ifdef __x86_64__
  if constexpr (!isSimple<R> && !std::is_reference_v<R>) {
    std::jmp_buf back;
    auto *volatile call = as<R(void *, void *)>(compareArguments);
    switch (setjmp(back)) {
    case 0:
      (void)call(&back, &back);
      break;
    case 2:
      return true;
    default:
      break;
    }
  }
#endif
  return false;
}

using Trampoline = void (*)();

template <class R, Trampoline plain, Trampoline inMemory> Trampoline chooseTrampoline() {
  return returnsInMemory<R>() ? inMemory : plain;
}

template <class R, Trampoline plain, Trampoline inMemory> inline Trampoline trampoline() {
  if constexpr (isSimple<R>)
    return plain;
  else
    return cached<chooseTrampoline<R, plain, inMemory>>();
}

} // namespace miniobjc::detail

#endif
