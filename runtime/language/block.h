// Blocks, as clang's block ABI lays them out.
#pragma once

#include "model/class.h"

#include <objc/blocks_runtime.h>

namespace miniobjc {

struct Block {
  enum Flag : uint32_t {
    OnHeap = 1U << 24,
    HasHelpers = 1U << 25,
    ReturnsInMemory = 1U << 29, // meaningful only with a signature
    HasSignature = 1U << 30,
    Global = 1U << 28,
  };
  // The signature follows the size directly if there are no helpers.
  struct Descriptor {
    size_t reserved, size;
    void (*copy)(Block *to, const Block *from);
    void (*dispose)(const Block *block);
  };

  Class isa;
  uint32_t flags, reserved;
  void (*invoke)();
  const Descriptor *descriptor;
};

} // namespace miniobjc

// Compilers point a block's isa at these. A program may hold its own copy of each, so the runtime
// reaches them through their exported names.
MINIOBJC_EXTERN objc_class _NSConcreteStackBlock, _NSConcreteGlobalBlock, _NSConcreteMallocBlock,
    _NSBlock;
