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
      if (!everHeldRaw_.load(std::memory_order_relaxed) && !isInIsa(object))
        everHeldRaw_.store(true, std::memory_order_relaxed);
      return place.value();
    }
    Entry take(id object) {
      const auto found = entries_.find(Unseen(object));
      if (found == entries_.end())
        return {};
      Entry entry = std::move(found.value());
      entries_.erase(found);
      if (isSparse(entries_, leastBuckets_)) [[unlikely]]
        shrink();
      adjustFilter(object, -1);
      return entry;
    }

    std::atomic<uint32_t> &filterOf(id object) {
      return filter_[reinterpret_cast<uintptr_t>(object) / 16 % filter_.size()];
    }

  private:
    // A table that has grown again since it shrank is likely to go on so, and keeps more room.
    [[gnu::noinline]] void shrink() {
      if (shrunkTo_ && entries_.bucket_count() > shrunkTo_)
        leastBuckets_ = 4096;
      if (entries_.bucket_count() > leastBuckets_)
        entries_.rehash(leastBuckets_);
      shrunkTo_ = entries_.bucket_count();
    }

    void adjustFilter(id object, int change) {
      std::atomic<uint32_t> &count = filterOf(object);
      count.store(count.load(std::memory_order_relaxed) + change, std::memory_order_release);
    }

    FlatMap<Unseen<id>, Entry, NeighbourHash> entries_;
    size_t leastBuckets_ = 64, shrunkTo_ = 0;
    std::array<std::atomic<uint32_t>, 32> filter_{};
  };

public:
  auto &operator[](const void *address) { return stripes_[address]; }

  // Takes no lock.
  bool mayHold(id object) {
    if (isInIsa(object))
      return isaOf(object).hasAny(flag);
    return mayHoldUnpacked(object);
  }
  bool mayHoldUnpacked(id object) {
    return everHeldRaw_.load(std::memory_order_relaxed) &&
           stripes_[object].filterOf(object).load(std::memory_order_acquire);
  }

private:
  static inline std::atomic<bool> everHeldRaw_ = false; // spares most programs the filter
  Striped<Entries, rank> stripes_;
};

} // namespace miniobjc
