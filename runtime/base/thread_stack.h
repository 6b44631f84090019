// A growable stack that can live in thread-local storage, having no constructor or destructor.
#pragma once

#include "base/memory.h"

#include <span>
#include <utility>

namespace miniobjc {

template <class Item> class ThreadStack {
public:
  bool isStarted() const { return base_; }
  bool isFull() const { return top_ == limit_; }
  size_t size() const { return top_ - base_; }
  size_t capacity() const { return limit_ - base_; }
  std::span<Item> items() const { return {base_, top_}; }
  Item &back() const { return top_[-1]; }

  // There must be room.
  void push(Item item) { *top_++ = item; }
  Item pop() { return *--top_; }

  void grow() { reallocate(std::max<size_t>(capacity() * 2, 64)); }
  void reallocate(size_t capacity) {
    const size_t count = size();
    // NOLINTNEXTLINE(bugprone-sizeof-expression): Item may be a pointer.
    base_ = static_cast<Item *>(orOutOfMemory(realloc(base_, capacity * sizeof(Item))));
    top_ = base_ + count;
    limit_ = base_ + capacity;
  }
  void reset() { free(std::exchange(*this, {}).base_); }

  // A leak checker would take them for uses.
  void wipePoppedItems() { std::fill(top_, limit_, Item{}); }

private:
  Item *base_, *top_, *limit_;
};

} // namespace miniobjc
