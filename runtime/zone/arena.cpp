// Arenas: zones that hand out memory in order and give it all back in one call.
#include "base/lock.h"
#include "zone/heap.h"

namespace miniobjc {
namespace {

MINIOBJC_GLOBAL Immortal<Striped<Nothing, Rank::Leaf>> arenaLocks;

class Arena {
public:
  Arena() = default;
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;
  ~Arena() {
    while (newest_)
      free(std::exchange(newest_, newest_->older));
  }

  static Arena *of(miniobjc_zone *zone) {
    return zone->allocate == allocate ? static_cast<Arena *>(zone->context) : nullptr;
  }
  miniobjc_zone *zone() { return &zone_; }
  size_t liveObjects() const { return live_.load(std::memory_order_acquire); }

private:
  struct Chunk {
    Chunk *older;
  };
  static constexpr size_t largestChunk = size_t{1} << 20;

  static void *allocate(miniobjc_zone *zone, size_t size, size_t alignment) {
    Arena &arena = *of(zone);
    const Guard guard((*arenaLocks)[&arena].lock);
    if (!std::align(alignment, size, arena.next_, arena.left_) && !arena.grow(size, alignment))
      return nullptr;
    arena.left_ -= size;
    arena.live_.fetch_add(1, std::memory_order_relaxed);
    return std::exchange(arena.next_, static_cast<char *>(arena.next_) + size);
  }

  static void deallocate(miniobjc_zone *zone, void *, size_t) {
    noteRelease(of(zone));
    of(zone)->live_.fetch_sub(1, std::memory_order_release);
  }

  bool grow(size_t size, size_t alignment) {
    size_t needed = 0;
    if (__builtin_add_overflow(size, alignment + sizeof(Chunk), &needed))
      return false;
    const size_t chunkSize = std::max(needed, chunkSize_);
    void *memory = malloc(chunkSize);
    if (!memory)
      return false;
    chunkSize_ = std::min(chunkSize_ * 2, largestChunk);
    newest_ = new (memory) Chunk{newest_};
    next_ = newest_ + 1;
    left_ = chunkSize - sizeof(Chunk);
    return std::align(alignment, size, next_, left_);
  }

  miniobjc_zone zone_{"arena", allocate, deallocate, this};
  Chunk *newest_ = nullptr;
  void *next_ = nullptr;
  size_t left_ = 0;
  size_t chunkSize_ = 4096;
  std::atomic<size_t> live_ = 0;
};

} // namespace
} // namespace miniobjc

using namespace miniobjc;

miniobjc_zone *miniobjc_arena_create() {
  void *memory = malloc(sizeof(Arena));
  return memory ? (new (memory) Arena)->zone() : nullptr;
}

bool miniobjc_arena_destroy(miniobjc_zone *zone) {
  Arena *arena = zone ? Arena::of(zone) : nullptr;
  if (!arena) {
    warn("miniobjc_arena_destroy: zone %p is not an arena", static_cast<void *>(zone));
    return false;
  }
  if (const size_t live = arena->liveObjects()) {
    warn("miniobjc_arena_destroy: the arena still has %zu live object%s", live,
         live == 1 ? "" : "s");
    return false;
  }
  noteAcquire(arena);
  Destroy()(arena);
  return true;
}
