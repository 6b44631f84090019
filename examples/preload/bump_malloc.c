/* Another malloc, as small as one can be: it hands out addresses in order and never takes them
   back. With the system zone, objects come from it too.

     OBJC_ZONE=system LD_PRELOAD=./libbump-malloc.so ./program */
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Capacity = 1 << 28, Alignment = 16 };

static _Alignas(Alignment) char memory[Capacity];
static atomic_size_t used, blocks;

/* A block is zero, since it has never been used, and has its size in the word before it. */
static void *take(size_t size, size_t alignment) {
  alignment = alignment < Alignment ? Alignment : alignment;
  if (size < Capacity && alignment < Capacity) {
    const size_t span = alignment + (size + Alignment - 1) / Alignment * Alignment;
    const size_t start = atomic_fetch_add(&used, span);
    if (start + span <= Capacity) {
      size_t *block = (size_t *)((uintptr_t)(memory + start + alignment) & -alignment);
      block[-1] = size;
      ++blocks;
      return block;
    }
  }
  errno = ENOMEM;
  return NULL;
}

void *malloc(size_t size) { return take(size, 0); }
void *aligned_alloc(size_t alignment, size_t size) { return take(size, alignment); }
void *memalign(size_t alignment, size_t size) { return take(size, alignment); }
void free(void *block) { (void)block; }
size_t malloc_usable_size(void *block) { return block ? ((size_t *)block)[-1] : 0; }

int posix_memalign(void **result, size_t alignment, size_t size) {
  return (*result = take(size, alignment)) ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t size) {
  return take(__builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size, 0);
}

void *realloc(void *old, size_t size) {
  void *block = take(size, 0);
  const size_t oldSize = malloc_usable_size(old);
  return block && old ? memcpy(block, old, oldSize < size ? oldSize : size) : block;
}

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "the bump allocator served %zu blocks\n", (size_t)blocks);
}
