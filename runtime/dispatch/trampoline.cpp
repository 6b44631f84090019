#include "dispatch/trampoline.h"

#include "base/lock.h"

#include <sys/auxv.h>
#include <sys/mman.h>

namespace miniobjc {
namespace {

MINIOBJC_GLOBAL Immortal<Lock> trampolinesLock(Rank::Leaf);

constexpr size_t distance = TRAMPOLINE_DISTANCE, stubsInBlock = distance / sizeof(Stub);

TrampolinePool::Slot &slotOf(Stub *stub) {
  return *reinterpret_cast<TrampolinePool::Slot *>(stub + stubsInBlock);
}

int codeProtection() {
#ifdef __aarch64__
  if (getauxval(AT_HWCAP2) & HWCAP2_BTI)
    return PROT_READ | PROT_EXEC | PROT_BTI;
#endif
  return PROT_READ | PROT_EXEC;
}

// SELinux and MemoryDenyWriteExecute let no written page become executable. There the table's own
// pages are mapped again, which takes Linux 5.13 and which emulators get wrong. That needs no path,
// so it also works after a chroot or an upgrade of the library.
bool copyTable(const StubTable *table, void *place) {
  memcpy(place, table, distance);
  __builtin___clear_cache(static_cast<char *>(place), static_cast<char *>(place) + distance);
  return mprotect(place, distance, codeProtection()) == 0 ||
         mremap(const_cast<StubTable *>(table), distance, distance,
                MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP, place) == place;
}

} // namespace

bool TrampolinePool::grow() {
  void *block =
      mmap(nullptr, 2 * distance, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED)
    return false;
  if (!copyTable(table_, block)) {
    munmap(block, 2 * distance);
    return false;
  }
  // The first stays unused: UBSan reads the bytes before a function that it calls.
  for (size_t index = stubsInBlock - 1; index > 0; --index)
    unused_.push_back(static_cast<Stub *>(block) + index);
  return true;
}

IMP TrampolinePool::add(const Slot &contents) {
  const Guard guard(*trampolinesLock);
  if (unused_.empty() && !grow())
    return nullptr;
  Stub *stub = unused_.back();
  unused_.pop_back();
  used_.emplace(stub, contents);
  slotOf(stub) = contents;
  return reinterpret_cast<IMP>(stub);
}

std::optional<TrampolinePool::Slot> TrampolinePool::find(IMP imp) {
  const Guard guard(*trampolinesLock);
  const auto found = used_.find(reinterpret_cast<void *>(imp));
  return found == used_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<TrampolinePool::Slot> TrampolinePool::remove(IMP imp) {
  auto *stub = reinterpret_cast<Stub *>(imp);
  const Guard guard(*trampolinesLock);
  if (!used_.erase(stub))
    return std::nullopt;
  unused_.push_back(stub);
  return std::exchange(slotOf(stub), {});
}

} // namespace miniobjc
