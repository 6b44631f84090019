// A table of what some objects have outside themselves, with no global lock.
#pragma once

#include "base/lock.h"
#include "object/home.h"

namespace miniobjc {

// A packed isa has a flag that says the object may be in the table. For a raw one, which may have
// no header to hold it, a small counting filter says the same.
template <class Entry, Rank rank, Isa::Flag flag> class SideTable {
  class Entries {
  public:
    // These need the stripe's lock.
    Entry *find(id object) {
      const auto found = entries_.find(Unseen(object));
      return found == entries_.end() ? nullptr : &found.value();
    }
    // The caller sets the flag.
    Entry &findOrAdd(id object) {
      const auto [place, added] = entries_.try_emplace(object);
      if (added)
        adjustFilter(object, +1);
      if (!everHeldRaw_.load(std::memory_order_relaxed) && homeOf(object) != Home::Isa)
        everHeldRaw_.store(true, std::memory_order_relaxed);
      return place.value();
    }
    Entry take(id object) {
      const auto found = entries_.find(Unseen(object));
      if (found == entries_.end())
        return {};
      Entry entry = std::move(found.value());
      eraseAndShrink(entries_, found);
      adjustFilter(object, -1);
      return entry;
    }

    std::atomic<uint32_t> &filterOf(id object) {
      return filter_[reinterpret_cast<uintptr_t>(object) / 16 % filter_.size()];
    }

  private:
    void adjustFilter(id object, int change) {
      std::atomic<uint32_t> &count = filterOf(object);
      count.store(count.load(std::memory_order_relaxed) + change, std::memory_order_release);
    }

    FlatMap<Unseen<id>, Entry, NeighbourHash> entries_;
    std::array<std::atomic<uint32_t>, 32> filter_{};
  };

public:
  auto &operator[](const void *address) { return stripes_[address]; }

  // Takes no lock.
  bool mayHold(id object) {
    if (homeOf(object) == Home::Isa)
      return isaOf(object).hasAny(flag);
    return everHeldRaw_.load(std::memory_order_relaxed) &&
           stripes_[object].filterOf(object).load(std::memory_order_acquire);
  }

private:
  static inline std::atomic<bool> everHeldRaw_ = false; // spares most programs the filter
  Striped<Entries, rank> stripes_;
};

} // namespace miniobjc
