// objc_msgSend and its variants: receivers, results, and what must survive a cache miss.
#include "objects.h"

#include <miniobjc/isa.h>

#include <complex.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

typedef struct {
  long first, second;
} TwoLongs;
typedef struct {
  double x, y;
} TwoDoubles;
typedef struct {
  long items[6];
} Large;

static Class base, heir;
static id instance, expected_receiver;

static void check_call(id self, SEL selector, const char *name) {
  CHECK(self == expected_receiver && selector == NAMED(name));
}
static long add_one(METHOD, long value) {
  check_call(self, selector, "add:");
  return value + 1;
}
static long add_two(METHOD, long value) { return add_one(self, selector, value) + 1; }
static Large large_one(METHOD, long value) {
  check_call(self, selector, "large:");
  return (Large){{value, 0, 0, 0, 0, 1}};
}
static Large large_two(METHOD, long value) { return (Large){{value, 0, 0, 0, 0, 2}}; }
static long double third(METHOD) { return 1.0L / 3; }
static long double complex corner(METHOD) { return 1.0L + 2.0L * I; }

static void set_up(void) {
  base = make_class(nsobject(), "Base");
  heir = make_class(base, "Heir");
  ADD_METHOD(base, "add:", add_one);
  ADD_METHOD(heir, "add:", add_two);
  ADD_METHOD(base, "large:", large_one);
  ADD_METHOD(heir, "large:", large_two);
  ADD_METHOD(base, "third", third);
  ADD_METHOD(base, "corner", corner);
  expected_receiver = instance = class_createInstance(heir, 0);
}

#define CALL(Result, function, target, selector, value)                                            \
  ((Result(*)(void *, const void *, long))function)(target, selector, value)

// Each runs on a miss, then on a hit.
static void check_every_variant(id receiver) {
  expected_receiver = receiver;
  struct objc_super from_base = {receiver, base}, above_heir = {receiver, heir};
  SEL add = NAMED("add:"), large = NAMED("large:");
  for (int round = 0; round < 2; ++round) {
    CHECK_EQUAL(CALL(long, objc_msgSend, receiver, add, 10), 12);
    CHECK_EQUAL(CALL(Large, objc_msgSend_stret, receiver, large, 10).items[5], 2);
    CHECK(CALL(long double, objc_msgSend_fpret, receiver, NAMED("third"), 0) == third(nil, NULL));
    CHECK(CALL(long double complex, objc_msgSend_fp2ret, receiver, NAMED("corner"), 0) ==
          corner(nil, NULL));
    CHECK_EQUAL(CALL(long, objc_msgSendSuper, &from_base, add, 10), 11);
    CHECK_EQUAL(CALL(long, objc_msgSendSuper2, &above_heir, add, 10), 11);
    CHECK_EQUAL(CALL(Large, objc_msgSendSuper2_stret, &above_heir, large, 10).items[0], 10);
    CHECK_EQUAL(CALL(Large, objc_msgSendSuper_stret, &from_base, large, 10).items[5], 1);
    CHECK(objc_msg_lookup(receiver, add) == MINIOBJC_IMP(add_two));
    CHECK(objc_msg_lookup_super(&from_base, add) == MINIOBJC_IMP(add_one));
  }
  CHECK_EQUAL(CALL(long, method_invoke, receiver, class_getInstanceMethod(base, add), 10), 11);
  Method method = class_getInstanceMethod(base, large);
  CHECK_EQUAL(CALL(Large, method_invoke_stret, receiver, method, 10).items[0], 10);
}

TEST(every_variant_reaches_an_object_with_a_packed_isa) {
  set_up();
  check_every_variant(instance);
}

TEST(every_variant_reaches_an_object_with_a_raw_isa) {
  set_up();
  check_every_variant(&(struct objc_object){heir});
}

TEST(every_variant_reaches_a_pointer_with_any_tag) {
  set_up();
  for (unsigned tag = 1; tag <= MINIOBJC_TAG_MASK; ++tag) {
    CHECK(miniobjc_register_tagged_class(heir, tag));
    check_every_variant((id)(uintptr_t)tag);
    check_every_variant((id)(~MINIOBJC_TAG_MASK | tag));
  }
}

TEST(the_other_super_variants_can_be_the_ones_that_miss) {
  set_up();
  struct objc_super from_base = {instance, base}, above_heir = {instance, heir};
  CHECK_EQUAL(CALL(long, objc_msgSendSuper2, &above_heir, NAMED("add:"), 10), 11);
  CHECK_EQUAL(CALL(Large, objc_msgSendSuper_stret, &from_base, NAMED("large:"), 10).items[5], 1);
}

// The arguments leave something in every register that holds a result.
#define CALL_DIRTY(Result, function, target)                                                       \
  ((Result(*)(void *, SEL, long, double, double))function)(target, NAMED("any"), -1, 1.5, 2.5)

TEST(nil_returns_zero_in_every_result_register) {
  void (*const variants[])(void) = {objc_msgSend,
                                    (void (*)(void))objc_msg_lookup(nil, NAMED("any"))};
  for (int index = 0; index < 2; ++index) {
    const TwoLongs longs = CALL_DIRTY(TwoLongs, variants[index], nil);
    const TwoDoubles doubles = CALL_DIRTY(TwoDoubles, variants[index], nil);
    CHECK(longs.first == 0 && longs.second == 0 && doubles.x == 0 && doubles.y == 0);
  }
  // More rounds than the x87 stack has registers.
  for (int round = 0; round < 10; ++round) {
    CHECK(CALL_DIRTY(long double, objc_msgSend_fpret, nil) == 0);
    CHECK(CALL_DIRTY(long double complex, objc_msgSend_fp2ret, nil) == 0);
  }
}

#ifdef __x86_64__
TEST(nil_leaves_a_struct_in_memory_as_it_was_and_returns_its_address) {
  Large result = {{7}};
  CHECK(CALL(Large *, objc_msgSend_stret, &result, nil, 0) == &result);
  CHECK_EQUAL(result.items[0], 7);
}
#else
TEST(nil_returns_zero_in_four_floating_point_registers) {
  typedef struct {
    double a, b, c, d;
  } Four;
  const Four four = ((Four(*)(id, SEL, Four))objc_msgSend)(nil, NAMED("any"), (Four){1, 2, 3, 4});
  CHECK(four.a == 0 && four.b == 0 && four.c == 0 && four.d == 0);
}
#endif

TEST(a_send_to_super_and_an_invocation_call_the_method_for_nil) {
  set_up();
  expected_receiver = nil;
  struct objc_super from_base = {nil, base}, above_heir = {nil, heir};
  SEL add = NAMED("add:"), large = NAMED("large:");
  CHECK_EQUAL(CALL(long, objc_msgSendSuper, &from_base, add, 10), 11);
  CHECK_EQUAL(CALL(Large, objc_msgSendSuper2_stret, &above_heir, large, 10).items[0], 10);
  CHECK_EQUAL(CALL(long, method_invoke, nil, class_getInstanceMethod(base, add), 10), 11);
  // More rounds than the x87 stack has registers.
  for (int round = 0; round < 10; ++round)
    CHECK(CALL(long double, objc_msgSendSuper2, &above_heir, NAMED("third"), 0) ==
          third(nil, NULL));
}

TEST(an_object_gives_the_implementation_that_a_message_would_call) {
  set_up();
  CHECK(object_getMethodImplementation(instance, NAMED("add:")) == MINIOBJC_IMP(add_two));
  CHECK(object_getMethodImplementation(instance, NAMED("fly")) == MINIOBJC_IMP(_objc_msgForward));
  CHECK(object_getMethodImplementation_stret(instance, NAMED("fly")) ==
        MINIOBJC_IMP(_objc_msgForward_stret));
  CHECK(!object_getMethodImplementation(nil, NAMED("add:")));
}

TEST(an_unknown_selector_aborts_naming_the_class_and_the_selector) {
  set_up();
  CHECK_DIES("-[Heir fly]: unrecognized selector", SEND(void, instance, "fly"));
  CHECK_DIES("+[Heir fly]: unrecognized selector", SEND(void, heir, "fly"));
  CHECK_DIES("-[Heir fly]", CALL(Large, objc_msgSend_stret, instance, NAMED("fly"), 0));
  CHECK_DIES("+[Root fly]", SEND(void, make_class(Nil, "Root"), "fly"));
  CHECK_DIES("no class registered for its tag", SEND(void, 0x12, "fly"));
}

static long handle(METHOD, long value) {
  check_call(self, selector, "missing:");
  return -value;
}
static Large handle_large(METHOD, long value) { return (Large){{handle(self, selector, value)}}; }

TEST(the_forward_handler_gets_the_message_with_its_arguments) {
  set_up();
  SEL missing = NAMED("missing:");
  objc_setForwardHandler((void *)handle, (void *)handle_large);
  CHECK_EQUAL(CALL(long, objc_msgSend, instance, missing, 5), -5);
  CHECK(class_getMethodImplementation(heir, missing) == (IMP)_objc_msgForward);
  CHECK(class_getMethodImplementation_stret(heir, missing) == (IMP)_objc_msgForward_stret);
  CHECK_EQUAL(CALL(long, (void (*)(void))objc_msg_lookup(instance, missing), instance, missing, 6),
              -6);
#ifdef __x86_64__
  CHECK_EQUAL(CALL(Large, objc_msgSend_stret, instance, missing, 7).items[0], -7);
#endif
  ADD_METHOD(heir, "missing:", _objc_msgForward);
  CHECK_EQUAL(CALL(long, objc_msgSend, instance, missing, 8), -8);
  objc_setForwardHandler(NULL, NULL);
  CHECK_DIES("-[Heir missing:]", CALL(long, objc_msgSend, instance, missing, 9));
}

static long name_length(METHOD) { return (long)strlen(sel_getName(selector)); }

TEST(a_growing_cache_keeps_every_selector_with_its_own_method) {
  set_up();
  SEL selectors[600];
  for (int index = 0; index < 600; ++index) {
    char name[32];
    snprintf(name, sizeof name, "method%d", index);
    selectors[index] = NAMED(name);
    if (index % 3)
      CHECK(class_addMethod(base, selectors[index],
                            index % 2 ? MINIOBJC_IMP(name_length) : MINIOBJC_IMP(_objc_rootInit),
                            NULL));
  }
  for (int step = 0; step < 1200; ++step) {
    const int index = step * 7 % 600;
    CHECK_EQUAL(class_respondsToSelector(heir, selectors[index]), index % 3 != 0);
    if (index % 3)
      CHECK_EQUAL(CALL(long, objc_msgSend, instance, selectors[index], 0),
                  index % 2 ? name_length(nil, selectors[index]) : (long)instance);
  }
}

// ---- A miss runs +initialize, which may leave anything in the argument registers and in errno.

#define TEN(Type, name)                                                                            \
  Type name##0, Type name##1, Type name##2, Type name##3, Type name##4, Type name##5,              \
      Type name##6, Type name##7, Type name##8, Type name##9
#define TEN_OF(items)                                                                              \
  items[0], items[1], items[2], items[3], items[4], items[5], items[6], items[7], items[8], items[9]
#define TEN_NAMES(name)                                                                            \
  name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8, name##9

static const long integers[] = {-1, 2, -3, 4, -5, 6, -7, 8, -9, 10};
static void (*scramble_vectors)(void);

static void scramble(METHOD) {
  scramble_vectors();
  errno = EDOM;
  log_event("scrambled");
}

static id uninitialized_instance(IMP method) {
  static char name[] = "Class@";
  ++name[5];
  Class cls = make_class(nsobject(), name);
  ADD_CLASS_METHOD(cls, "initialize", scramble);
  ADD_METHOD(cls, "take", method);
  return class_createInstance(cls, 0);
}

// Sends ten integers and ten vectors, so that some of each are on the stack. Only the first
// `used_bytes` of each vector are not zero.
#define DEFINE_VECTOR_CHECK(bytes, attributes)                                                     \
  typedef char Vector##bytes __attribute__((vector_size(bytes)));                                  \
  static Vector##bytes sent##bytes[10];                                                            \
  attributes static Large take##bytes(METHOD, TEN(long, i), TEN(Vector##bytes, v)) {               \
    const long got[] = {TEN_NAMES(i)};                                                             \
    const Vector##bytes vectors[] = {TEN_NAMES(v)};                                                \
    CHECK(memcmp(got, integers, sizeof got) == 0);                                                 \
    CHECK(memcmp((const char *)vectors, (const char *)sent##bytes, sizeof vectors) == 0);          \
    return (Large){{42}};                                                                          \
  }                                                                                                \
  attributes static long take_plain##bytes(METHOD, TEN(long, i), TEN(Vector##bytes, v)) {          \
    return take##bytes(self, selector, TEN_NAMES(i), TEN_NAMES(v)).items[0];                       \
  }                                                                                                \
  attributes static void scramble##bytes(void) {                                                   \
    Vector##bytes ones[10];                                                                        \
    memset(ones, 0xff, sizeof ones);                                                               \
    ((void (*)(id, SEL, TEN(Vector##bytes, v)))objc_msgSend)(nil, NULL, TEN_OF(ones));             \
  }                                                                                                \
  attributes static void check_vectors##bytes(int used_bytes) {                                    \
    for (int index = 0; index < 10 * (bytes); ++index)                                             \
      ((char *)sent##bytes)[index] = (char)(index % (bytes) < used_bytes ? index % 97 + 1 : 0);    \
    scramble_vectors = scramble##bytes;                                                            \
    SEL take = NAMED("take");                                                                      \
    id plain = uninitialized_instance(MINIOBJC_IMP(take_plain##bytes));                            \
    id large = uninitialized_instance(MINIOBJC_IMP(take##bytes));                                  \
    errno = ERANGE;                                                                                \
    CHECK(((__typeof__(&take_plain##bytes))objc_msgSend)(plain, take, TEN_OF(integers),            \
                                                         TEN_OF(sent##bytes)) == 42);              \
    CHECK(((__typeof__(&take##bytes))objc_msgSend_stret)(large, take, TEN_OF(integers),            \
                                                         TEN_OF(sent##bytes))                      \
              .items[0] == 42);                                                                    \
    CHECK_EQUAL(errno, ERANGE);                                                                    \
    CHECK_EVENTS("scrambled scrambled");                                                           \
    objc_release(plain);                                                                           \
    objc_release(large);                                                                           \
  }

DEFINE_VECTOR_CHECK(16, __attribute__((noinline)))
#ifdef __x86_64__
DEFINE_VECTOR_CHECK(32, __attribute__((noinline, target("avx"))))
DEFINE_VECTOR_CHECK(64, __attribute__((noinline, target("avx512f"))))
#endif

TEST(a_miss_keeps_errno_and_every_argument_register_that_the_processor_has) {
  check_vectors16(16);
#ifdef __x86_64__
  for (int used_bytes = 16; used_bytes <= 32 && __builtin_cpu_supports("avx"); used_bytes *= 2)
    check_vectors32(used_bytes);
  for (int used_bytes = 16; used_bytes <= 64 && __builtin_cpu_supports("avx512f"); used_bytes *= 2)
    check_vectors64(used_bytes);
#endif
}

#ifdef __x86_64__
static void flush_to_zero(METHOD) { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
static void take_nothing(METHOD) {}

__attribute__((noinline, target("avx"))) static void send_wide_vector(id receiver, SEL selector) {
  ((void (*)(id, SEL, Vector32))objc_msgSend)(receiver, selector, ~(Vector32){0});
}

TEST(a_miss_keeps_the_floating_point_mode_that_initialize_has_set) {
  if (!__builtin_cpu_supports("avx"))
    SKIP("the processor has no AVX");
  Class cls = make_class(nsobject(), "Mixer");
  ADD_CLASS_METHOD(cls, "initialize", flush_to_zero);
  ADD_CLASS_METHOD(cls, "mix:", take_nothing);
  send_wide_vector((id)cls, NAMED("mix:"));
  CHECK(_MM_GET_FLUSH_ZERO_MODE() == _MM_FLUSH_ZERO_ON);
}
#endif

static double sum(METHOD, int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  double total = 0;
  while (count--)
    total += va_arg(arguments, double);
  va_end(arguments);
  return total;
}

TEST(a_variadic_method_gets_its_floating_point_arguments) {
  scramble_vectors = scramble16;
  instance = uninitialized_instance(MINIOBJC_IMP(sum));
  const double values[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512};
  for (int round = 0; round < 2; ++round)
    CHECK(((__typeof__(&sum))objc_msgSend)(instance, NAMED("take"), 10, TEN_OF(values)) == 1023);
}

static void exit_thread(METHOD) { pthread_exit(NULL); }
static void log_clean_up(const char **what) { log_event(*what); }

static void send_with_clean_up(void) {
  __attribute__((cleanup(log_clean_up))) const char *what IGNORED = "unwound";
  SEND(void, instance, "self");
  log_event("returned");
}

TEST(the_stack_unwinds_through_a_miss) {
  set_up();
  ADD_CLASS_METHOD(base, "initialize", exit_thread);
  join_thread(start_thread(send_with_clean_up));
  CHECK_EVENTS("unwound");
  join_thread(start_thread(send_with_clean_up));
  CHECK_EVENTS("unwound");
  send_with_clean_up();
  CHECK_EVENTS("returned unwound");
}
