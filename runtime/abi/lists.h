// The shapes of metadata that the ABIs have in common.
#pragma once

#include <cstddef>

namespace miniobjc {

// The linker gathers all of an image's items of one kind between two symbols.
template <class Item> struct Section {
  Item *first, *last;

  Item *begin() const { return first; }
  Item *end() const { return last; }
};

// Items whose size is given at run time. It is its own iterator.
template <class Item> struct Strided {
  const char *next = nullptr;
  size_t left = 0, stride = 0;

  Strided begin() const { return *this; }
  Strided end() const { return {}; }
  bool operator==(const Strided &other) const { return left == other.left; }
  const Item &operator*() const { return *reinterpret_cast<const Item *>(next); }
  Strided &operator++() { return *this = {next + stride, left - 1, stride}; }
};

// The items after a list's header, which may be null. The header gives their size, which later
// compilers may raise.
template <class Item, class Header> Strided<Item> itemsAfter(const Header *list) {
  if (!list)
    return {};
  return {reinterpret_cast<const char *>(list + 1), static_cast<size_t>(list->count),
          static_cast<size_t>(list->itemSize)};
}

} // namespace miniobjc
