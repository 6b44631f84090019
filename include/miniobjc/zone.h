/* Zones: where an object's bytes come from. Pass one to class_createInstanceFromZone. An object
   always returns to the zone it came from, and every zone is used from any thread. */
#ifndef MINIOBJC_ZONE_H
#define MINIOBJC_ZONE_H

#include <objc/objc.h>

/* To bring your own zone, fill in this table and keep it alive as long as its objects. */
typedef struct miniobjc_zone miniobjc_zone;
struct miniobjc_zone {
  const char *name;
  /* `size` bytes at a multiple of `alignment`, a power of two of 16 or more; NULL on failure. The
     runtime zeroes them. */
  void *(*allocate)(miniobjc_zone *zone, size_t size, size_t alignment);
  /* Takes back a block, with the size it was asked for. */
  void (*deallocate)(miniobjc_zone *zone, void *block, size_t size);
  /* Yours. */
  void *context;
};

/* The zone of the alloc family: mimalloc's, unless OBJC_ZONE or a memory checker says otherwise. */
MINIOBJC_API miniobjc_zone *miniobjc_zone_default(void);
/* The zone on the process's own malloc. */
MINIOBJC_API miniobjc_zone *miniobjc_zone_system(void);
/* The zone on mimalloc; NULL in a build without it. */
MINIOBJC_API miniobjc_zone *miniobjc_zone_mimalloc(void);

/* A zone that hands out memory in order and keeps it until it is destroyed. NULL on failure. */
MINIOBJC_API miniobjc_zone *miniobjc_arena_create(void);
/* Gives all of an arena's memory back. If it has live objects, or is not an arena, this changes
   nothing, says why on standard error and returns false. */
MINIOBJC_API bool miniobjc_arena_destroy(miniobjc_zone *arena);

/* The zone of an object that the runtime allocated, and the bytes from its isa to the end of its
   block. NULL and 0 for nil, tagged pointers, classes and literals. */
MINIOBJC_API miniobjc_zone *miniobjc_object_zone(id object);
MINIOBJC_API size_t miniobjc_allocated_size(id object);

#endif
