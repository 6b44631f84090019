/* The inspection tools as C calls. The miniobjc command and the options that OBJC_HELP=1 lists do
   the same for a program as it is. */
#ifndef MINIOBJC_INSPECT_H
#define MINIOBJC_INSPECT_H

#include <objc/objc.h>

/* ---- The heap census ---- */

/* Counts the objects allocated from now on; with `stacks`, by call stack too. Nothing is printed at
   exit. False if stacks are wanted and the census is already running without them. No other thread
   may be using the runtime during this call. */
MINIOBJC_API bool miniobjc_heap_start(bool stacks);

/* Bytes run from an object's isa to the next multiple of 16 after its ivars and extra bytes. */
typedef struct {
  uint64_t live_objects, live_bytes;
  uint64_t peak_objects, peak_bytes;
  uint64_t total_objects, total_bytes;
} miniobjc_heap_usage;

/* The figures for the objects born with this very class; zeros for Nil, and without a census. */
MINIOBJC_API miniobjc_heap_usage miniobjc_heap_usage_of(Class cls);

typedef enum {
  MINIOBJC_HEAP_TABLE,
  MINIOBJC_HEAP_JSON,
  MINIOBJC_HEAP_STACKS,     /* folded, for flame graphs: the bytes that each stack has allocated */
  MINIOBJC_HEAP_LIVE_STACKS /* the same for the bytes that are still live */
} miniobjc_heap_format;

/* The census as text, which you free(). NULL if there is no census, or it lacks the stacks. */
MINIOBJC_API char *miniobjc_heap_copy_report(miniobjc_heap_format format);

/* ---- Layout ---- */

/* A picture of an instance's bytes, which you free(). NULL for Nil and for a metaclass. */
MINIOBJC_API char *miniobjc_copy_layout(Class cls);

/* ---- Zombies ---- */

/* Objects allocated from now on keep their memory when they die, and any use of one then aborts
   with its class and where it died. No other thread may be using the runtime during this call. */
MINIOBJC_API void miniobjc_zombies_start(void);

/* ---- For debuggers ---- */

/* An isa word is packed if (word & magic_mask) == magic_value; its class is word & class_mask. */
MINIOBJC_EXTERN const uintptr_t objc_debug_isa_class_mask;
MINIOBJC_EXTERN const uintptr_t objc_debug_isa_magic_mask;
MINIOBJC_EXTERN const uintptr_t objc_debug_isa_magic_value;

/* A pointer is tagged if it has a bit of the mask. With bits = pointer ^ obfuscator, its payload is
   bits << payload_lshift >> payload_rshift, and its class is in the array of symbol
   objc_debug_taggedpointer_classes, at bits >> slot_shift & slot_mask. */
MINIOBJC_EXTERN const uintptr_t objc_debug_taggedpointer_mask;
MINIOBJC_EXTERN const uintptr_t objc_debug_taggedpointer_obfuscator;
MINIOBJC_EXTERN const unsigned objc_debug_taggedpointer_slot_shift;
MINIOBJC_EXTERN const uintptr_t objc_debug_taggedpointer_slot_mask;
MINIOBJC_EXTERN const unsigned objc_debug_taggedpointer_payload_lshift;
MINIOBJC_EXTERN const unsigned objc_debug_taggedpointer_payload_rshift;

#endif
