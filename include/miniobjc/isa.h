/* Reading an isa word, and registering classes for tagged pointers. */
#ifndef MINIOBJC_ISA_H
#define MINIOBJC_ISA_H

#include <objc/objc.h>

/* An isa word, field by field. A raw isa is only a class: the other fields are zero. */
typedef struct {
  OBJC_UNRETAINED Class cls;
  bool packed;
  bool has_destructor;    /* the class has .cxx_destruct */
  bool has_associations;  /* now or in the past */
  bool weakly_referenced; /* now or in the past */
  bool synchronized;      /* a thread holds the object's @synchronized lock */
  bool deallocating;
  bool has_side_count;   /* a table holds the references that inline_count has no room for */
  unsigned inline_count; /* references counted in the word */
  unsigned owner;        /* the id of the thread that counts without atomics; 0 if none does */
} miniobjc_isa;

/* The first word of `object`; 0 for nil and for tagged pointers. */
MINIOBJC_API uintptr_t miniobjc_isa_word(id object);
MINIOBJC_API miniobjc_isa miniobjc_isa_decode(uintptr_t word);

/* A pointer with any of these bits set holds its value in the other 61, and is never counted. */
#define MINIOBJC_TAG_MASK ((uintptr_t)7)

/* Makes `cls` the class of pointers with `tag`, from 1 to 7. False if the tag is out of range or
   belongs to another class. clang uses 4 for short string literals. */
MINIOBJC_API bool miniobjc_register_tagged_class(Class cls, unsigned tag);

#endif
