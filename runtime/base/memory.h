// Memory for the runtime's own records.
//
// It comes from malloc, never from a replaceable operator new, and running out is fatal: an
// exception would leave a table half changed and then unwind into C.
#pragma once

#include "base/fatal.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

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
template <class T> using Unique = std::unique_ptr<T, Destroy>;

inline char *copyString(std::string_view text) {
  return orOutOfMemory(strndup(text.data(), text.size()));
}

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

} // namespace miniobjc
