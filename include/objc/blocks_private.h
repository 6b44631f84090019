/* The inside of a block, for libraries that call or examine blocks from C. */
#ifndef MINIOBJC_OBJC_BLOCKS_PRIVATE_H
#define MINIOBJC_OBJC_BLOCKS_PRIVATE_H

#include <objc/blocks_runtime.h>

#include <stdbool.h>

/* A block with no helpers (bit 25 of its flags) has its encoding right after the size. */
struct Block_descriptor {
  unsigned long reserved;
  unsigned long size;
  void (*copy_helper)(void *to, void *from);
  void (*dispose_helper)(void *block);
  const char *encoding;
};

/* What it has captured follows. */
struct Block_layout {
  void *isa;
  int flags;
  int reserved;
  void (*invoke)(void *block, ...);
  struct Block_descriptor *descriptor;
};

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* Whether the block is on the heap and past its last release. */
bool _Block_isDeallocating(const void *block);
/* Retains a heap block unless it is deallocating. Any other block needs no retain. */
bool _Block_tryRetain(const void *block);
/* Whether the block returns a struct through a hidden first argument. */
bool _Block_use_stret(void *block);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
