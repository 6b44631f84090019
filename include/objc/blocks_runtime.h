/* The blocks runtime. Blocks are objects: they take messages, weak references and associations. */
#ifndef MINIOBJC_OBJC_BLOCKS_RUNTIME_H
#define MINIOBJC_OBJC_BLOCKS_RUNTIME_H

#include <stdbool.h>

/* Plain C programs use blocks too, so this header defines none of Objective-C's names. */
#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* Copies a stack block to the heap, or retains a heap block. NULL if memory runs out. */
void *_Block_copy(const void *block);
/* Undoes one _Block_copy. */
void _Block_release(const void *block);
/* What a compiler's copy and dispose helpers call for each captured object, block or __block
   variable. */
void _Block_object_assign(void *to, const void *captured, int kind);
void _Block_object_dispose(const void *captured, int kind);
/* The block's type encoding, or NULL if its compiler recorded none. */
const char *_Block_signature(void *block);
bool _Block_has_signature(void *block);
/* libobjc2's name for _Block_signature. */
const char *block_getType_np(const void *block);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#ifndef Block_copy
#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))
#endif

#endif
