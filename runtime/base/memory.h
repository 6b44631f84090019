// Memory and containers for the runtime's own records.
//
// They come from malloc, never from a replaceable operator new, and running out is fatal: an
// exception would leave a table half changed and then unwind into C.
#pragma once

#include "base/fatal.h"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace miniobjc {

constexpr size_t roundUp(size_t size, size_t alignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

template <class T> T *orOutOfMemory(T *allocated) {
  if (!allocated) [[unlikely]]
    fatal("out of memory for the runtime's own records");
  return allocated;
}

template <class T> struct Allocator {
  using value_type = T;
  Allocator() = default;
  template <class U> Allocator(const Allocator<U> &) {}
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T is often a pointer.
  T *allocate(size_t count) { return static_cast<T *>(orOutOfMemory(malloc(count * sizeof(T)))); }
  void deallocate(T *items, size_t) { free(static_cast<void *>(items)); }
  bool operator==(const Allocator &) const = default;
};

template <class T, class... Arguments> T *make(Arguments &&...arguments) {
  return new (Allocator<T>().allocate(1)) T{std::forward<Arguments>(arguments)...};
}

struct Destroy {
  template <class T> void operator()(T *record) const {
    record->~T();
    free(record);
  }
};
template <class T> using Owned = std::unique_ptr<T, Destroy>;

inline char *copyString(std::string_view text) {
  return orOutOfMemory(strndup(text.data(), text.size()));
}

// Folds the high half of a 128-bit product into the low one, so that every input bit counts.
inline uint64_t mix(uint64_t value) {
  const __uint128_t product = static_cast<__uint128_t>(value) * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// A pointer that owns nothing. It is stored negated, or a leak checker would take it for a use of
// what it points into.
template <class Pointer> class Unseen {
public:
  Unseen() = default;
  Unseen(Pointer pointer) : negated_(-reinterpret_cast<uintptr_t>(pointer)) {}
  Pointer get() const { return reinterpret_cast<Pointer>(-negated_); }
  explicit operator bool() const { return negated_; }
  bool operator==(const Unseen &) const = default;

private:
  uintptr_t negated_ = 0;
};

// std::hash leaves pointers as they are, and their low bits are all alike.
struct Hash {
  size_t operator()(const void *pointer) const { return mix(reinterpret_cast<uintptr_t>(pointer)); }
  template <class T> size_t operator()(Unseen<T> pointer) const { return (*this)(pointer.get()); }
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
  // Or a lookup by C string would hash the address.
  size_t operator()(const char *text) const { return (*this)(std::string_view(text)); }
};

// Keeps neighbouring objects in neighbouring entries. They tend to be used together, and each
// stretch of a large table is a cache miss.
struct NeighbourHash {
  template <class T> size_t operator()(Unseen<T> object) const {
    const auto address = reinterpret_cast<uintptr_t>(object.get());
    return mix(address / 128) + address / 16;
  }
};

using String = std::basic_string<char, std::char_traits<char>, Allocator<char>>;
template <class T> using Vector = std::vector<T, Allocator<T>>;
template <class Key, class Value, class Hasher = Hash>
using FlatMap =
    tsl::robin_map<Key, Value, Hasher, std::equal_to<>, Allocator<std::pair<Key, Value>>>;
template <class Key> using FlatSet = tsl::robin_set<Key, Hash, std::equal_to<>, Allocator<Key>>;

// The result of a "copy" function: a list from malloc that ends in a zero item, or null if it is
// empty or memory ran out.
template <class T, class Range> T *copyList(const Range &items, unsigned *count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T is often a pointer.
  auto *list = static_cast<T *>(items.empty() ? nullptr : calloc(items.size() + 1, sizeof(T)));
  if (list)
    std::copy(items.begin(), items.end(), list);
  if (count)
    *count = list ? static_cast<unsigned>(items.size()) : 0;
  return list;
}

// For a loop from the last item to the first. clang before 16 cannot compile libstdc++'s views.
template <class Items> auto backwards(const Items &items) {
  struct Range {
    decltype(std::rbegin(items)) first, last;
    auto begin() const { return first; }
    auto end() const { return last; }
  };
  return Range{std::rbegin(items), std::rend(items)};
}

// A global that is never destroyed, because other threads and destructors use the runtime during
// exit. Define one as `MINIOBJC_GLOBAL Immortal<T> name`: it is then built before start-up runs.
template <class T> class Immortal {
public:
  template <class... Arguments> explicit Immortal(Arguments... arguments) : value_(arguments...) {}
  ~Immortal() {} // NOLINT(modernize-use-equals-default): the default would be deleted.
  T &operator*() { return value_; }
  T *operator->() { return &value_; }

private:
  union {
    T value_;
  };
};
#define MINIOBJC_GLOBAL [[gnu::init_priority(101)]]

// Runs an action when a scope ends, by return or by exception.
template <class Action> class Finally {
public:
  explicit Finally(Action action) : action_(std::move(action)) {}
  Finally(const Finally &) = delete;
  Finally &operator=(const Finally &) = delete;
  ~Finally() { action_(); }

private:
  Action action_;
};

// Restores errno when the result goes out of scope.
[[nodiscard]] inline auto keepingErrno() {
  return Finally([saved = errno] { errno = saved; });
}

} // namespace miniobjc
