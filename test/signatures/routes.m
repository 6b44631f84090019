// Generated types have the compiler's layout, and generated methods give one result by every route.
#include "routes.h"

#include <miniobjc/invoke.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static id subject, relay, stranger;
static unsigned methods, refused, checks, failures;

@implementation Subject
@end

__attribute__((objc_root_class))
@interface Relay {
  Class isa;
}
@end

@implementation Relay
- (id)forwardingTargetForSelector:(SEL)selector {
  (void)selector;
  return subject;
}
@end

uint64_t add(uint64_t sum, uint64_t value) {
  sum = (sum ^ value) * 0x9e3779b97f4a7c15 + 1;
  return sum ^ sum >> 29;
}

uint64_t next(uint64_t *seed) { return *seed = add(*seed, 0); }

// Two doubles hold all of a long double's precision, and none of its padding.
uint64_t addReal(uint64_t sum, long double value) {
  const double halves[2] = {(double)value, (double)(value - (double)value)};
  uint64_t bits[2];
  memcpy(bits, halves, sizeof bits);
  return add(add(sum, bits[0]), bits[1]);
}

void scribble(void *bytes, size_t size) { memset(bytes, 0x5a, size); }

static void expect(bool holds, const char *what, const char *encoding) {
  ++checks;
  if (!holds) {
    ++failures;
    fprintf(stderr, "wrong %s: %s\n", what, encoding);
  }
}

void checkLayout(const char *encoding, size_t size, size_t alignment, size_t count,
                 const long *offsets) {
  expect(objc_sizeof_type(encoding) == size, "size", encoding);
  expect(objc_alignof_type(encoding) == alignment, "alignment", encoding);
  expect(!*objc_skip_typespec(encoding), "end", encoding);
  struct objc_struct_layout layout;
  objc_layout_structure(encoding, &layout);
  size_t index = 0;
  for (; objc_layout_structure_next_member(&layout); ++index) {
    unsigned offset;
    objc_layout_structure_get_info(&layout, &offset, NULL, NULL);
    if (index < count && offsets[index] >= 0)
      expect(offset == offsets[index], "offset", encoding);
  }
  expect(index == count, "member count", encoding);
}

static void passToSubject(const miniobjc_message *message, void *context) {
  (void)context;
  miniobjc_send(message->signature, subject, message->selector, message->arguments,
                message->result);
}

void checkMethod(const char *name, Send *send, Call *call, Value type, size_t count,
                 const Value *types) {
  Method method = class_getInstanceMethod(object_getClass(subject), sel_registerName(name));
  const char *encoding = method_getTypeEncoding(method);
  SEL selector = method_getName(method);
  expect(method_getNumberOfArguments(method) == count + 2, "argument count", encoding);

  // Each value has a block of its exact size, so that a memory checker sees any overrun.
  void *arguments[count], *result = calloc(1, type.size);
  uint64_t seed = ++methods, digest = 1;
  for (size_t index = 0; index < count; ++index) {
    arguments[index] = calloc(1, types[index].size);
    types[index].fill(arguments[index], &seed);
    digest = types[index].digest(arguments[index], digest);
  }
  const uint64_t zero = type.digest(result, 0);
  type.fill(result, &digest);
  const uint64_t expected = type.digest(result, 0);

#define ROUTE(what, wanted, action)                                                                \
  (scribble(result, type.size), action, expect(type.digest(result, 0) == (wanted), what, encoding))

  ROUTE("direct call", expected,
        call(method_getImplementation(method), subject, selector, arguments, result));
  ROUTE("cache miss", expected, send(subject, arguments, result));
  ROUTE("cache hit", expected, send(subject, arguments, result));
  ROUTE("forwarding target", expected, send(relay, arguments, result));
  ROUTE("two-step forwarding", expected,
        call(objc_msg_lookup(relay, selector), relay, selector, arguments, result));
  // An untyped selector does not get a result in memory zeroed, and a small union can be one.
  if (type.size <= 16 && !strchr(encoding, _C_UNION_B))
    ROUTE("two-step nil", zero,
          call(objc_msg_lookup(nil, selector), nil, selector, arguments, result));

  miniobjc_error error;
  IMP closure = miniobjc_imp_create(encoding, passToSubject, NULL, &error);
  if (closure) {
    ROUTE("invocation", expected,
          miniobjc_invoke(subject, selector, arguments, count, result, type.size, NULL));
    ROUTE("closure", expected, call(closure, subject, selector, arguments, result));
    ROUTE("caught message", expected, send(stranger, arguments, result));
    miniobjc_imp_destroy(closure);
  } else {
    // libffi cannot pass a union that is aligned to 16 bytes in integer registers.
    expect(strstr(error.message, "libffi cannot pass") && strchr(encoding, _C_UNION_B),
           error.message, encoding);
    ++refused;
  }

  for (size_t index = 0; index < count; ++index)
    free(arguments[index]);
  free(result);
}

int main(void) {
  Class empty = objc_allocateClassPair(Nil, "Stranger", 0);
  objc_registerClassPair(empty);
  stranger = class_createInstance(empty, 0);
  subject = class_createInstance(objc_getClass("Subject"), 0);
  relay = class_createInstance(objc_getClass("Relay"), 0);
  static const miniobjc_catcher catcher = {NULL, passToSubject, NULL};
  miniobjc_set_catcher(&catcher);

  checkGenerated();
  expect(refused * 8 < methods, "share of methods that libffi can call", "");
  printf("%u methods, %u beyond libffi, %u checks, %u failed\n", methods, refused, checks,
         failures);
  return failures != 0;
}
