// What the parts of <miniobjc/objc.hpp> share. Nothing here is for users.
#ifndef MINIOBJC_CPP_SUPPORT_HPP
#define MINIOBJC_CPP_SUPPORT_HPP

#if __cplusplus < 201703L
#error "<miniobjc/objc.hpp> needs C++17 or later"
#endif

#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

// These headers hold objects as void *, which ARC leaves alone, and cast at their edges. Functions
// that make such a cast are always inlined, so that files with and without ARC share none.
#ifdef MINIOBJC_ARC
#define MINIOBJC_BRIDGE(Type, value) ((__bridge Type)(value))
#else
#define MINIOBJC_BRIDGE(Type, value) ((Type)(value))
#endif
#define MINIOBJC_EDGE __attribute__((always_inline)) inline

// MINIOBJC_UNTYPED declares a function of the runtime again, for void *. MINIOBJC_CASTS_CALLEE
// marks a function that calls another through a type that is not its own, but is passed alike.
#ifdef __clang__
#define MINIOBJC_CASTS_CALLEE __attribute__((no_sanitize("function")))
#define MINIOBJC_UNTYPED(name) __asm__(#name) __attribute__((visibility("default")))
#else
#define MINIOBJC_CASTS_CALLEE
#define MINIOBJC_UNTYPED(name) __asm__(#name) __attribute__((visibility("default"), noplt))
#endif

namespace miniobjc::detail {

void *allocInit(Class) MINIOBJC_UNTYPED(objc_alloc_init);
void *retain(void *) noexcept MINIOBJC_UNTYPED(objc_retain);
void release(void *) MINIOBJC_UNTYPED(objc_release);
void *giveResult(void *) MINIOBJC_UNTYPED(objc_autoreleaseReturnValue);
void *takeResult(void *) MINIOBJC_UNTYPED(objc_retainAutoreleasedReturnValue);
void *initWeak(void **, void *) MINIOBJC_UNTYPED(objc_initWeak);
void *storeWeak(void **, void *) MINIOBJC_UNTYPED(objc_storeWeak);
void *loadWeakRetained(void **) MINIOBJC_UNTYPED(objc_loadWeakRetained);
void copyWeak(void **, void **) MINIOBJC_UNTYPED(objc_copyWeak);
void moveWeak(void **, void **) MINIOBJC_UNTYPED(objc_moveWeak);
void destroyWeak(void **) MINIOBJC_UNTYPED(objc_destroyWeak);
Class classOf(void *) MINIOBJC_UNTYPED(object_getClass);
IMP impWithBlock(void *) MINIOBJC_UNTYPED(imp_implementationWithBlock);

[[noreturn, gnu::cold]] inline void fail(const std::string &message) {
#ifdef __cpp_exceptions
  throw std::invalid_argument(message);
#else
  std::fprintf(stderr, "objc: %s\n", message.c_str());
  std::abort();
#endif
}

// The pointer that `compute` returns, which is the same whenever it is called. Once it is known
// this costs one load, where a static variable with a guard would cost two.
template <auto compute> inline auto cached() {
  static std::atomic<decltype(compute())> cache{nullptr};
  auto value = cache.load(std::memory_order_acquire);
  if (__builtin_expect(!value, false))
    cache.store(value = compute(), std::memory_order_release);
  return value;
}

template <class T> T zeroed() {
  const struct {
    unsigned char bytes[sizeof(T)]; // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  } zeros{};
  return __builtin_bit_cast(T, zeros);
}

// Converts between function types, without the warning that they differ.
template <class To, class From> To *as(From *function) {
  return reinterpret_cast<To *>(reinterpret_cast<void (*)()>(function));
}

} // namespace miniobjc::detail

#endif
