#ifdef MINIOBJC_MIMALLOC_LIBRARY
#include "zone/mimalloc.h"

#include "base/private_library.h"

#include <dlfcn.h>
#include <mimalloc.h>
#include <sys/resource.h>

namespace miniobjc {

static_assert(Heap::smallLimit <= MI_SMALL_SIZE_MAX);

// The right to a heap. The first one is exempt from the rule about stranded blocks: a single heap
// strands no more than the program once had in use.
struct alignas(64) Tenant::Lodging {
  Lock lock{Rank::Leaf};
  std::atomic<pthread_t> thread{};
  std::atomic<mi_heap_t *> heap = nullptr; // only if it can strand blocks
  std::atomic<size_t> stranded = 0;        // an estimate, in bytes

  void vacate() {
    heap = nullptr;
    stranded = 0;
    thread = pthread_t{};
  }
};

namespace {

constexpr size_t mostStranded = 16 << 20, addressesForEachHeap = 512 << 20;

MINIOBJC_GLOBAL Immortal<std::array<Tenant::Lodging, 64>> lodgings;
constinit std::atomic<size_t> lodgingsEverTaken = 0;
MINIOBJC_GLOBAL Immortal<Striped<Nothing, Rank::Leaf>> visitorLocks;

Tenant::Lodging *takeLodging() {
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  const size_t count =
      std::clamp<size_t>(addresses.rlim_cur / addressesForEachHeap, 1, lodgings->size());
  for (size_t index = 0; index < count; ++index)
    if (pthread_t none{}; (*lodgings)[index].thread.compare_exchange_strong(none, pthread_self())) {
      for (size_t taken = 0; taken <= index;)
        lodgingsEverTaken.compare_exchange_weak(taken, index + 1);
      return &(*lodgings)[index];
    }
  return nullptr;
}

#if MINIOBJC_MIMALLOC_MAJOR == 2
// A program may preload a later version. Their numbers have three digits, and then five.
mi_heap_t *heapThatStrands() {
  const int version = mi_version();
  return version / (version < 10000 ? 100 : 10000) == 2 ? mi_heap_get_default() : nullptr;
}

// Finding a block's heap takes a search, so one block in each 64 KB stands for the others.
void noteFree(void *block, size_t largest, const Tenant::Lodging *own) {
  constexpr size_t sample = 64 << 10;
  const size_t draw = reinterpret_cast<uintptr_t>(block) * 0x9e3779b97f4a7c15 >> 48;
  if (draw >= largest || lodgingsEverTaken == 1) [[likely]]
    return;
  if (const size_t size = mi_usable_size(block); draw < size)
    for (Tenant::Lodging &each : std::span(*lodgings).first(lodgingsEverTaken))
      if (mi_heap_t *heap = each.heap; heap && &each != own && mi_heap_contains_block(heap, block))
        each.stranded += std::max(size, sample);
}
#else
mi_heap_t *heapThatStrands() { return nullptr; }
void noteFree(void *, size_t, const Tenant::Lodging *) {}
#endif

} // namespace

bool openMimalloc() {
  void *library = dlopen(MINIOBJC_MIMALLOC_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    return false;
  bindReferences(library, Bind::Unbound);
#if MI_MALLOC_VERSION >= 212
  // In KB. The default is a gigabyte, which is half of a common `ulimit -v`.
  mi_option_set_default(mi_option_arena_reserve, 64 << 10);
#endif
  pthread_atfork(nullptr, nullptr, [] {
    for (Tenant::Lodging &each : *lodgings)
      if (each.thread != pthread_self())
        each.vacate();
  });
  return true;
}

bool isFromMimalloc(const void *block) { return mi_is_in_heap_region(block); }

size_t mimallocBlockSize(const void *block) { return mi_usable_size(block); }

void Tenant::spend(size_t bytes) {
  if ((spent_ += bytes) >= period)
    review();
}

void Tenant::review() {
  const size_t spent = std::exchange(spent_, 0);
  if (!lodging_ && !(lodging_ = takeLodging()))
    return;
  usesHeap_ = true;
  if (lodging_ == lodgings->data())
    return;

  const Guard guard(lodging_->lock);
  lodging_->heap = heapThatStrands();
  if (const size_t own = lodging_->stranded; own > mostStranded / 4) {
    mi_collect(false);
    lodging_->stranded -= own;
  } else if (own) {
    lodging_->stranded -= std::min(own, spent);
  } else {
    size_t others = 0;
    for (const Lodging &each : *lodgings)
      others += each.stranded.load(std::memory_order_relaxed);
    usesHeap_ = others <= mostStranded;
  }
}

// mimalloc would end the heap by itself, but not under the lock.
void Tenant::moveOut() {
  if (lodging_) {
    const Guard guard(lodging_->lock);
    mi_thread_done();
    lodging_->vacate();
  }
  *this = {};
}

// mimalloc 2.0 does not know its own blocks at high addresses, and they would be given to free().
bool Tenant::isRecognised(void *block) {
  if (!(usesHeap_ = block && isFromMimalloc(block)))
    mi_free(block);
  return usesHeap_;
}

void *Tenant::allocate(size_t size, size_t alignment) {
  spend(size);
  if (!usesHeap_)
    return nullptr;
  const Guard guard(lodging_->lock);
  // A block whose size is a multiple of 16 is aligned to 16 without asking.
  void *block = alignment <= objectAlignment ? mi_zalloc(size) : mi_zalloc_aligned(size, alignment);
  return isRecognised(block) ? block : nullptr;
}

size_t Tenant::allocateList(Bin::Block *&first, size_t count, size_t size) {
  spend(usesHeap_ ? count * size : 0);
  if (!usesHeap_)
    return 0;
  const Guard guard(lodging_->lock);
  Bin::Block **end = &first;
  size_t made = 0;
  for (void *previous = nullptr; made < count; ++made) {
    void *block = mi_malloc_small(size);
    if ((!block || !areNeighbours(block, previous)) && !isRecognised(block))
      break;
    previous = *end = static_cast<Bin::Block *>(block);
    end = &(*end)->next;
  }
  *end = nullptr;
  return made;
}

void Tenant::free(std::span<void *const> blocks, size_t largest) {
  const Guard guard(lodging_ ? lodging_->lock : (*visitorLocks)[this].lock);
  for (void *block : blocks) {
    noteFree(block, largest, lodging_);
    mi_free(block);
  }
}

} // namespace miniobjc
#endif
