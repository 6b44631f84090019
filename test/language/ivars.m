// Ivars of awkward types neither overlap nor leave their object.
#include "check.h"

#include <miniobjc/zone.h>
#include <objc/NSObject.h>
#include <objc/runtime.h>

#include <string.h>

typedef struct {
  char letter;
  double weight;
  short codes[3];
} Record;
typedef struct {
  char bytes[64];
} __attribute__((aligned(64))) Line;
typedef float Vector __attribute__((vector_size(16)));

@interface Boy : NSObject {
@public
  long a, b, c;
  int age;
}
@end
@implementation Boy
@end

@interface Bits : Boy {
@public
  unsigned low : 3, high : 7;
  unsigned : 0;
  unsigned long wide : 41;
  unsigned char last : 1;
}
@end
@implementation Bits
@end

@interface Mixed : Bits {
@public
  unsigned next : 9;
  char nothing[0];
  Record record;
  long double precise;
  Vector vector;
  char tail;
}
@end
@implementation Mixed
@end

@interface Aligned : Mixed {
@public
  char head;
  Line line;
  char end;
}
@end
@implementation Aligned
@end

@interface Empty : Aligned
@end
@implementation Empty
@end

@interface Attributed : Boy {
@public
  char before;
  int value __attribute__((aligned(128)));
}
@end
@implementation Attributed
@end

TEST(three_words_and_an_int_have_40_bytes_and_take_48) {
  Boy *boy = [Boy new];
  CHECK_EQUAL(class_getInstanceSize([Boy class]), 40);
  CHECK_EQUAL(miniobjc_allocated_size(boy), 48);
  [boy release];
}

// Sets an ivar to all ones, and checks that this changes only bits that no other has changed.
#define CLAIM(statement)                                                                           \
  do {                                                                                             \
    memset(bytes + 8, 0, size - 8);                                                                \
    statement;                                                                                     \
    claim(claimed, bytes, size);                                                                   \
  } while (0)
#define CLAIM_BYTES(ivar) CLAIM(memset(&object->ivar, 0xff, sizeof object->ivar))

static void claim(unsigned char *claimed, const unsigned char *bytes, size_t size) {
  unsigned changed = 0;
  size_t at;
  for (at = 8; at < size; ++at) {
    CHECK_EQUAL(claimed[at] & bytes[at], 0);
    claimed[at] |= bytes[at];
    changed |= bytes[at];
  }
  CHECK(changed);
}

TEST(no_two_ivars_share_a_bit) {
  Empty *object = [Empty new];
  unsigned char claimed[1024] = {0}, *bytes = (unsigned char *)object;
  const size_t size = class_getInstanceSize([Empty class]);
  CHECK(size <= sizeof claimed && &object->end < (char *)object + size);
  CLAIM_BYTES(a);
  CLAIM_BYTES(age);
  CLAIM(--object->low);
  CLAIM(--object->high);
  CLAIM(--object->wide);
  CLAIM(--object->last);
  CLAIM(--object->next);
  CLAIM_BYTES(record);
  CLAIM_BYTES(precise);
  CLAIM_BYTES(vector);
  CLAIM_BYTES(tail);
  CLAIM_BYTES(head);
  CLAIM_BYTES(line);
  CLAIM_BYTES(end);
  CHECK([object class] == [Empty class]);
  [object release];
}

// The compiler would take an alignment for granted.
static int is_aligned(const void *volatile address, uintptr_t alignment) {
  return (uintptr_t)address % alignment == 0;
}

TEST(every_ivar_has_the_alignment_of_its_type) {
  Empty *objects[8];
  int index;
  for (index = 0; index < 8; ++index) {
    Empty *object = objects[index] = [Empty new];
    CHECK(is_aligned(&object->record, 8) && is_aligned(&object->precise, 16));
    CHECK(is_aligned(&object->vector, 16) && is_aligned(&object->line, 64));
  }
  while (index--)
    [objects[index] release];
}

TEST(an_ivar_has_the_alignment_of_its_attribute) {
  Attributed *objects[8];
  int index;
  for (index = 0; index < 8; ++index) {
    objects[index] = [Attributed new];
    CHECK(is_aligned(&objects[index]->value, 128));
  }
  while (index--)
    [objects[index] release];
}

static void *address_of(id object, const char *name) {
  return (char *)object + ivar_getOffset(class_getInstanceVariable([object class], name));
}

TEST(reflection_finds_ivars_where_compiled_code_does) {
  Empty *object = [Empty new];
  CHECK(address_of(object, "age") == &object->age && address_of(object, "line") == &object->line);
  CHECK(address_of(object, "nothing") == object->nothing);
  CHECK(address_of(object, "record") == &object->record);
  CHECK(address_of(object, "end") == &object->end);
  [object release];
}
