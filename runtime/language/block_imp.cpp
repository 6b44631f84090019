// Methods whose body is a block.
#include "language/block_imp.h"

#include "dispatch/trampoline.h"
#include "language/block.h"

#include <cerrno>

namespace miniobjc {

static_assert(BLOCK_INVOKE == offsetof(Block, invoke));
extern "C" [[gnu::visibility("hidden")]] const StubTable miniobjc_blockStubs,
    miniobjc_blockStubsStret;

namespace {

// The first word of a slot is the block.
MINIOBJC_GLOBAL Immortal<TrampolinePool> plainImps(&miniobjc_blockStubs);
MINIOBJC_GLOBAL Immortal<TrampolinePool> stretImps(&miniobjc_blockStubsStret);

TrampolinePool &poolFor(const Block *block) {
  constexpr uint32_t stret = Block::HasSignature | Block::ReturnsInMemory;
  return (block->flags & stret) == stret ? *stretImps : *plainImps;
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

IMP imp_implementationWithBlock(id block) {
  void *copy = _Block_copy(block);
  if (!copy)
    return nullptr;
  const IMP imp = poolFor(static_cast<Block *>(copy)).add({copy});
  if (!imp) {
    warn("no executable memory for imp_implementationWithBlock: %s", strerror(errno));
    _Block_release(copy);
  }
  return imp;
}

id imp_getBlock(IMP imp) {
  for (TrampolinePool *pool : {&*plainImps, &*stretImps})
    if (const auto slot = pool->find(imp))
      return static_cast<id>(slot->front());
  return nullptr;
}

BOOL imp_removeBlock(IMP imp) {
  for (TrampolinePool *pool : {&*plainImps, &*stretImps})
    if (const auto slot = pool->remove(imp)) {
      _Block_release(slot->front());
      return YES;
    }
  return NO;
}
