// The locations that refer weakly to one object. Most objects have one or two, which are kept in
// place. Where there are many they tend to be neighbours, in an array or in objects made in a row,
// so one entry has a bit for each word of a stretch of memory.
#pragma once

#include "base/containers.h"

#include <objc/objc.h>

#include <array>
#include <bit>

namespace miniobjc {

class WeakLocations {
public:
  void insert(id *location) {
    if (replaceInPlace(nullptr, location))
      return;
    if (!rest_)
      rest_.reset(make<Stretches>());
    (*rest_)[stretchOf(location)] |= bitOf(location);
  }

  void erase(id *location) {
    if (replaceInPlace(location, nullptr) || !rest_)
      return;
    const auto found = rest_->find(stretchOf(location));
    if (found != rest_->end() && !(found.value() &= ~bitOf(location)))
      eraseAndShrink(*rest_, found);
  }

  bool empty() const { return !first_[0] && !first_[1] && (!rest_ || rest_->empty()); }

  template <class Visit> void forEach(Visit visit) const {
    for (const Location location : first_)
      if (location)
        visit(location.get());
    if (rest_)
      for (const auto &[stretch, words] : *rest_)
        for (uint64_t left = words; left; left &= left - 1)
          visit(stretch.get() + std::countr_zero(left));
  }

private:
  using Location = Unseen<id *>;
  using Stretches = FlatMap<Location, uint64_t>;

  static size_t indexOf(id *location) {
    return reinterpret_cast<uintptr_t>(location) / sizeof(id) % 64;
  }
  static uint64_t bitOf(id *location) { return uint64_t{1} << indexOf(location); }
  static Location stretchOf(id *location) { return location - indexOf(location); }

  bool replaceInPlace(Location old, Location next) {
    for (Location &place : first_)
      if (place == old) {
        place = next;
        return true;
      }
    return false;
  }

  std::array<Location, 2> first_{};
  Unique<Stretches> rest_;
};

} // namespace miniobjc
