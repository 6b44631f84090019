// Strong and weak pointers, and autorelease pools. Part of <miniobjc/objc.hpp>.
#ifndef MINIOBJC_CPP_POINTERS_HPP
#define MINIOBJC_CPP_POINTERS_HPP

#include <miniobjc/cpp/support.hpp>

#include <functional>
#include <utility>

namespace miniobjc {

// Owns one reference to an object, or is nil. It is one word, the object's address. As with
// std::shared_ptr, threads may share the object but must not write to the same Strong.
class Strong {
public:
  constexpr Strong() noexcept = default;
  // Retains `object`.
  MINIOBJC_EDGE Strong(id object) : object_(detail::retain(MINIOBJC_BRIDGE(void *, object))) {}
  Strong(const Strong &other) : object_(detail::retain(other.object_)) {}
  Strong(Strong &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Strong &operator=(Strong other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Strong() {
    if (object_)
      detail::release(object_);
  }

  // Takes over a reference that the caller owns. Under ARC, pass (__bridge_retained void *)object.
  static Strong adopt(void *object) noexcept {
    Strong strong;
    strong.object_ = object;
    return strong;
  }
  // Hands the reference to the caller, and leaves nil behind.
  [[nodiscard]] void *detach() noexcept { return std::exchange(object_, nullptr); }

  MINIOBJC_EDGE id get() const noexcept { return MINIOBJC_BRIDGE(id, object_); }
  void *address() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

  // These compare addresses, and send no -isEqual:.
  friend bool operator==(const Strong &a, const Strong &b) { return a.object_ == b.object_; }
  friend bool operator!=(const Strong &a, const Strong &b) { return a.object_ != b.object_; }

private:
  void *object_ = nullptr;
};

// [[cls alloc] init]. nil for Nil.
inline Strong make(Class cls) { return Strong::adopt(detail::allocInit(cls)); }

// A parameter that takes an id, a Class, a Strong or nil, and owns nothing.
class Receiver {
public:
  constexpr Receiver(std::nullptr_t) noexcept {}
  MINIOBJC_EDGE Receiver(id object) noexcept : object_(MINIOBJC_BRIDGE(void *, object)) {}
  MINIOBJC_EDGE Receiver(Class cls) noexcept : object_(MINIOBJC_BRIDGE(void *, cls)) {}
  Receiver(const Strong &object) noexcept : object_(object.address()) {}

  void *address() const noexcept { return object_; }

private:
  void *object_ = nullptr;
};

// Refers to an object until it begins to deallocate, and is nil from then on. Any thread may assign
// an object to it or lock it.
class Weak {
public:
  constexpr Weak() noexcept = default;
  MINIOBJC_EDGE Weak(id object) { detail::initWeak(&slot_, MINIOBJC_BRIDGE(void *, object)); }
  Weak(const Strong &object) { detail::initWeak(&slot_, object.address()); }
  Weak(const Weak &other) { detail::copyWeak(&slot_, &other.slot_); }
  Weak(Weak &&other) noexcept { detail::moveWeak(&slot_, &other.slot_); }
  ~Weak() { detail::destroyWeak(&slot_); }

  MINIOBJC_EDGE Weak &operator=(id object) { return store(object); }
  Weak &operator=(const Strong &object) { return store(object); }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it stores what it has just locked.
  Weak &operator=(const Weak &other) {
    store(other.lock());
    return *this;
  }

  // The object, kept alive by the result; nil if it is gone.
  Strong lock() const { return Strong::adopt(detail::loadWeakRetained(&slot_)); }

private:
  Weak &store(Receiver object) {
    detail::storeWeak(&slot_, object.address());
    return *this;
  }

  mutable void *slot_ = nullptr;
};

// Releases, at the end of its scope, what this thread has autoreleased since its start.
class AutoreleasePool {
public:
  AutoreleasePool() : token_(objc_autoreleasePoolPush()) {}
  AutoreleasePool(const AutoreleasePool &) = delete;
  AutoreleasePool &operator=(const AutoreleasePool &) = delete;
  ~AutoreleasePool() { objc_autoreleasePoolPop(token_); }

private:
  void *token_;
};

} // namespace miniobjc

template <> struct std::hash<miniobjc::Strong> {
  size_t operator()(const miniobjc::Strong &object) const noexcept {
    return hash<void *>()(object.address());
  }
};

#endif
