/* Fails each allocation of a task in turn. The task must then end with a message about memory, or
   be told of the failure and succeed when it tries again. */
#define _GNU_SOURCE
#include "objects.h"

#include <miniobjc/invoke.h>
#include <miniobjc/zone.h>
#include <objc/blocks_runtime.h>
#include <objc/objc-sync.h>

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* In memory that the parent shares. The allocation that brings it to zero fails. */
static int *countdown;
static bool armed;

/* A sanitizer calls these before it is ready to check them. */
#ifdef __clang__
#define UNCHECKED __attribute__((disable_sanitizer_instrumentation))
#else
#define UNCHECKED
#endif

UNCHECKED static bool refuses(void) {
  if (!armed || --*countdown != 0)
    return false;
  errno = ENOMEM;
  return true;
}

#define INTERPOSE(name, parameters, arguments)                                                     \
  void *__libc_##name parameters;                                                                  \
  __attribute__((weak)) void *__interceptor_##name parameters;                                     \
  UNCHECKED void *name parameters {                                                                \
    return refuses() ? NULL                                                                        \
                     : (__interceptor_##name ? __interceptor_##name : __libc_##name)arguments;     \
  }
INTERPOSE(malloc, (size_t size), (size))
INTERPOSE(calloc, (size_t count, size_t size), (count, size))
INTERPOSE(realloc, (void *block, size_t size), (block, size))

static void fail_each_allocation(void (*task)(void)) {
  countdown = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  CHECK(countdown != MAP_FAILED);
  int turn = 0;
  do {
    *countdown = ++turn;
    const int errors = memfd_create("errors", 0);
    const pid_t child = fork();
    CHECK(errors >= 0 && child >= 0);
    if (child == 0) {
      dup2(errors, STDERR_FILENO);
      armed = true;
      task();
      check_end_child();
    }
    int status = 0;
    char text[4096] = "";
    CHECK(waitpid(child, &status, 0) == child && pread(errors, text, sizeof text - 1, 0) >= 0);
    close(errors);
    const bool explained = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT && *countdown <= 0 &&
                           (strstr(text, "objc: out of memory") == text ||
                            strstr(text, "objc: could not allocate") == text);
    if (status != 0 && !explained) {
      printf("allocation %d: status %#x and \"%s\"\n", turn, (unsigned)status, text);
      check_fail(__FILE__, __LINE__, "a failure value or a message");
    }
  } while (*countdown <= 0);
  CHECK(turn > 1);
}

#define TEST_EACH_FAILURE(name)                                                                    \
  static void name(void);                                                                          \
  TEST(name) { fail_each_allocation(name); }                                                       \
  static void name(void)

/* Only one allocation fails, so a second try succeeds. */
#define RETRIED(...)                                                                               \
  ({                                                                                               \
    __auto_type outcome = (__VA_ARGS__);                                                           \
    if (!outcome)                                                                                  \
      outcome = (__VA_ARGS__);                                                                     \
    CHECK(outcome);                                                                                \
    outcome;                                                                                       \
  })

static long answer(METHOD) { return 42; }
static void nothing(METHOD) {}

TEST_EACH_FAILURE(building_a_class_and_sending_to_it) {
  Class cls = RETRIED(objc_allocateClassPair(nsobject(), "Built", 0));
  CHECK(class_addIvar(cls, "an_ivar_with_a_rather_long_name", 8, 3, "@"));
  const objc_property_attribute_t attributes[] = {{"T", "@\"ARatherLongClassName\""}, {"N", ""}};
  CHECK(class_addProperty(cls, "property", attributes, 2));
  ADD_CLASS_METHOD(cls, "initialize", nothing);
  objc_registerClassPair(cls);
  id object = objc_alloc_init(cls);
  for (char name[] = "0"; *name < '0' + 40; ++*name) {
    CHECK(class_addMethod(cls, NAMED(name), MINIOBJC_IMP(answer), "q@:"));
    CHECK_EQUAL(SEND(long, object, name), 42);
  }
  objc_release(object);
  objc_disposeClassPair(RETRIED(objc_duplicateClass(cls, "Twin", 0)));
  CHECK(objc_getClass("Built") == cls && !objc_getClass("Twin"));
  objc_disposeClassPair(cls);
}

TEST_EACH_FAILURE(building_a_protocol) {
  Protocol *protocol = RETRIED(objc_allocateProtocol("Built"));
  protocol_addMethodDescription(protocol, NAMED("work"), "v@:", YES, YES);
  protocol_addProperty(protocol, "size", &(objc_property_attribute_t){"T", "i"}, 1, YES, YES);
  protocol_addProtocol(protocol, objc_getProtocol("NSObject"));
  objc_registerProtocol(protocol);
  CHECK(class_addProtocol(nsobject(), protocol) && class_conformsToProtocol(nsobject(), protocol));
  free(RETRIED(protocol_copyMethodDescriptionList(protocol, YES, YES, NULL)));
  free((void *)RETRIED(protocol_copyPropertyList(protocol, NULL)));
  free((void *)RETRIED(protocol_copyProtocolList(protocol, NULL)));
}

TEST_EACH_FAILURE(copying_lists_and_strings) {
  unsigned count = 1;
  Method *methods = class_copyMethodList(object_getClass((id)objc_getClass("Protocol")), &count);
  CHECK(!methods == !count);
  free((void *)methods);
  free((void *)RETRIED(class_copyMethodList(nsobject(), NULL)));
  free((void *)RETRIED(class_copyIvarList(nsobject(), NULL)));
  free((void *)RETRIED(class_copyPropertyList(nsobject(), NULL)));
  free((void *)RETRIED(objc_copyClassList(NULL)));
  free((void *)RETRIED(objc_copyProtocolList(NULL)));
  free((void *)RETRIED(objc_copyImageNames(NULL)));
  objc_property_t property = class_getProperty(nsobject(), "hash");
  free(RETRIED(property_copyAttributeList(property, NULL)));
  free(RETRIED(property_copyAttributeValue(property, "T")));
  Method method = class_getInstanceMethod(nsobject(), NAMED("isEqual:"));
  free(RETRIED(method_copyReturnType(method)));
  free(RETRIED(method_copyArgumentType(method, 2)));
}

static void use_every_table(id object) {
  void *pool = objc_autoreleasePoolPush();
  id weak[8];
  for (int index = 0; index < 8; ++index) {
    CHECK(objc_initWeak(&weak[index], object) == object);
    objc_setAssociatedObject(object, &weak[index], objc_autorelease(objc_alloc(nsobject())),
                             OBJC_ASSOCIATION_RETAIN);
  }
  for (int count = 0; count < 100; ++count) {
    objc_retainAutorelease(object);
    CHECK_EQUAL(objc_sync_enter(object), OBJC_SYNC_SUCCESS);
  }
  CHECK_EQUAL(_objc_rootRetainCount(object), 101);
  for (int count = 0; count < 100; ++count)
    CHECK_EQUAL(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
  objc_autoreleasePoolPop(pool);
  objc_release(RETRIED(object_copy(object, 0)));
  objc_release(object);
  for (int index = 0; index < 8; ++index)
    CHECK(!weak[index]);
}

TEST_EACH_FAILURE(the_life_of_a_packed_object) {
  use_every_table(RETRIED(class_createInstance(nsobject(), 0)));
}

TEST_EACH_FAILURE(the_life_of_an_object_in_an_arena) {
  miniobjc_zone *arena = RETRIED(miniobjc_arena_create());
  use_every_table(RETRIED(class_createInstanceFromZone(nsobject(), 10000, arena)));
  CHECK(miniobjc_arena_destroy(arena));
}

/* What a compiler emits for a block that captures another block and a __block variable. */
extern char _NSConcreteStackBlock[];
struct variable {
  void *isa;
  struct variable *current;
  int flags, size;
  long value;
};
struct block {
  void *isa;
  int flags, reserved;
  long (*invoke)(struct block *);
  const struct descriptor *descriptor;
  struct block *inner;
  struct variable *variable;
};
struct descriptor {
  unsigned long reserved, size;
  void (*copy)(struct block *, struct block *), (*dispose)(struct block *);
};
enum { has_helpers = 1 << 25, a_block = 7, a_variable = 8 };

static void copy_captures(struct block *to, struct block *from) {
  _Block_object_assign((void *)&to->inner, from->inner, a_block);
  _Block_object_assign((void *)&to->variable, from->variable, a_variable);
}
static void dispose_captures(struct block *block) {
  _Block_object_dispose(block->inner, a_block);
  _Block_object_dispose(block->variable, a_variable);
}
static long add_up(struct block *block) {
  return block->variable->current->value + (block->inner ? add_up(block->inner) : 0);
}

TEST_EACH_FAILURE(copying_nested_blocks_and_making_a_method_of_them) {
  static const struct descriptor descriptor = {0, sizeof(struct block), copy_captures,
                                               dispose_captures};
  struct variable variable = {NULL, &variable, 0, sizeof variable, 21};
  struct block inner = {_NSConcreteStackBlock, has_helpers, 0,        add_up,
                        &descriptor,           NULL,        &variable};
  struct block outer = inner;
  outer.inner = &inner;
  const IMP imp = RETRIED(imp_implementationWithBlock((id)&outer));
  CHECK(class_addMethod(nsobject(), NAMED("sum"), imp, "q@:"));
  CHECK_EQUAL(SEND(long, nsobject(), "sum"), 42);
  CHECK(imp_removeBlock(imp));
}

static void give_answer(const miniobjc_message *message, void *context IGNORED) {
  *(long *)message->result = 42;
}

TEST_EACH_FAILURE(calls_described_at_run_time) {
  const char *types = "q@:{Pair=dd}[4i]";
  miniobjc_error error;
  const IMP imp = RETRIED(miniobjc_imp_create(types, give_answer, NULL, &error));
  CHECK(class_addMethod(nsobject(), NAMED("answer::"), imp, types));
  double pair[2] = {0};
  long result = 0;
  void *const arguments[] = {pair, pair};
  RETRIED(miniobjc_invoke((id)nsobject(), NAMED("answer::"), arguments, 2, &result, sizeof result,
                          &error));
  CHECK_EQUAL(result, 42);
  CHECK(miniobjc_imp_destroy(imp));
}
