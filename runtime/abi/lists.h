// The shapes of metadata that the ABIs have in common.
#pragma once

#include <cstddef>
#include <ranges>

namespace miniobjc {

// The linker gathers all of an image's items of one kind between two symbols.
template <class Item> struct Section {
  Item *first, *last;

  Item *begin() const { return first; }
  Item *end() const { return last; }
};

// The items after a list's header, which may be null. The header gives their size, which later
// compilers may raise.
template <class Item, class Header> auto itemsAfter(const Header *list) {
  using Count = decltype(list->count);
  return std::views::iota(Count{0}, list ? list->count : 0) |
         std::views::transform([list](size_t index) -> const Item & {
           return *reinterpret_cast<const Item *>(reinterpret_cast<const char *>(list + 1) +
                                                  index * static_cast<size_t>(list->itemSize));
         });
}

} // namespace miniobjc
