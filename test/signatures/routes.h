/* What routes.m and the output of generate.py know of each other. */
#pragma once

#include <objc/runtime.h>

__attribute__((objc_root_class))
@interface Subject {
  Class isa;
}
@end

typedef struct {
  size_t size;
  void (*fill)(void *value, uint64_t *seed);
  uint64_t (*digest)(const void *value, uint64_t sum);
} Value;
#define VALUE(type) {sizeof(type), fill##type, digest##type}

uint64_t next(uint64_t *seed);
#define REAL(seed) ((long double)(int64_t)next(seed) / 3)
uint64_t add(uint64_t sum, uint64_t value);
uint64_t addReal(uint64_t sum, long double value);
void scribble(void *bytes, size_t size);

/* An offset of -1 is a bit-field's. */
void checkLayout(const char *encoding, size_t size, size_t alignment, size_t count,
                 const long *offsets);

/* A compiled message, and a compiled call of an IMP. */
typedef void Send(id receiver, void **arguments, void *result);
typedef void Call(IMP imp, id receiver, SEL selector, void **arguments, void *result);
void checkMethod(const char *name, Send *send, Call *call, Value result, size_t count,
                 const Value *arguments);

void checkGenerated(void);
