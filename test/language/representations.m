// Tries every operation on every representation of an object, with guard bytes around it.
// Flags: -fconstant-string-class=Text
#include "objects.h"
#include "text.h"

#include <Block.h>
#include <miniobjc/isa.h>
#include <miniobjc/zone.h>
#include <objc/NSObject.h>
#include <objc/objc-sync.h>

#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// `many` is more than a packed isa can count.
enum { margin = 32, many = 100, pattern = 0xa5 };

// ---- Guards: bytes that no operation may change.

static struct Guard {
  const volatile char *start;
  size_t size;
  bool dies_with_object;
  char bytes[margin];
} guards[8];
static int guard_count;

// A sanitizer puts red zones between the objects of an image.
__attribute__((no_sanitize_address)) static char peek(const volatile char *byte) { return *byte; }

static void guard(const void *start, size_t size, bool dies_with_object) {
  struct Guard *added = &guards[guard_count++];
  *added = (struct Guard){start, size, dies_with_object, {0}};
  for (size_t at = 0; at < size; ++at)
    added->bytes[at] = peek(added->start + at);
}

static void add_margin(void *start, bool dies_with_object) {
  guard(memset(start, pattern, margin), margin, dies_with_object);
}

static void check_guards(bool object_lives) {
  for (const struct Guard *each = guards; each < guards + guard_count; ++each)
    for (size_t at = 0; at < each->size && (object_lives || !each->dies_with_object); ++at)
      CHECK_EQUAL(peek(each->start + at), each->bytes[at]);
}

// ---- Classes. Most are made at run time, because GCC's compiled classes are never packed.

static id object; // the one under test
static int deaths;
static void (*while_dying)(void);

static void note_death(id dying) {
  if (dying != object)
    return;
  ++deaths;
  if (while_dying)
    while_dying();
  check_guards(true);
}

static void deallocate(METHOD) {
  note_death(self);
  _objc_rootDealloc(self);
}

@implementation Text
- (void)dealloc {
  note_death(self);
  [super dealloc];
}
@end

@interface Box : NSObject {
  id content;
}
@property(retain) id content;
@end

@implementation Box
@synthesize content;
@end

// What follows the isa in the classes below.
typedef struct {
  Class isa;
  id slot;
  long count;
  char after[margin];
} Instance;

static Instance *fields(id instance) { return (Instance *)instance; }

static id root_retain(METHOD) { return _objc_rootRetain(self); }
static void root_release(METHOD) { _objc_rootRelease(self); }
static id root_autorelease(METHOD) { return _objc_rootAutorelease(self); }

static id own_retain(METHOD) {
  COUNT_ONE(fields(self)->count);
  return self;
}

static void own_release(METHOD) {
  if (__atomic_fetch_sub(&fields(self)->count, 1, __ATOMIC_SEQ_CST) == 0)
    SEND(void, self, "dealloc");
}

static BOOL own_try_retain(METHOD) {
  return CURRENT(fields(self)->count) >= 0 && own_retain(self, 0);
}

typedef enum { NoMethods, RootMethods, OwnCount } Counting;

static Class class_for(Class superclass, Counting counting) {
  Class cls = objc_getClass("Specimen");
  if (cls)
    return cls;
  cls = begin_class(superclass, "Specimen");
  const size_t size = sizeof(Instance) - sizeof(Class);
  CHECK(class_addIvar(cls, "fields", size, 3, "[48c]"));
  ADD_METHOD(cls, "dealloc", deallocate);
  if (counting != NoMethods) {
    ADD_METHOD(cls, "retain", counting == OwnCount ? own_retain : root_retain);
    ADD_METHOD(cls, "release", counting == OwnCount ? own_release : root_release);
    ADD_METHOD(cls, "autorelease", root_autorelease);
  }
  if (counting == OwnCount && superclass)
    ADD_METHOD(cls, "retainWeakReference", own_try_retain);
  objc_registerClassPair(cls);
  CHECK_EQUAL(class_getInstanceSize(cls), sizeof(Instance));
  return cls;
}

// ---- Ways to make an object. Each sets its guards.

static bool is_packed(id instance) {
  return miniobjc_isa_decode(miniobjc_isa_word(instance)).packed;
}

static id tagged(Class cls) {
  enum { tag = 6 };
  CHECK(miniobjc_register_tagged_class(cls, tag));
  return (id)(uintptr_t)(0x1230 | tag);
}

// The bytes in front of a block of the default zone are, as a rule, the end of a neighbour.
static id neighbours[2];

static id allocated(Class cls) {
  neighbours[0] = class_createInstance(cls, 0);
  id made = class_createInstance(cls, 0);
  neighbours[1] = class_createInstance(cls, 0);
  for (int side = 0; side < 2; ++side) {
    guard(neighbours[side], offsetof(Instance, after), false);
    add_margin(fields(neighbours[side])->after, false);
  }
  CHECK_EQUAL(is_packed(made), class_getSuperclass(cls) != Nil);
  return made;
}

static _Alignas(16) char buffer[margin + 128 + margin];
static int blocks_in_zone;

static char *between_margins(char *memory, size_t size) {
  add_margin(memory, false);
  add_margin(memory + margin + size, false);
  return memset(memory + margin, 0, size);
}

static void *zone_allocate(miniobjc_zone *zone IGNORED, size_t size, size_t alignment) {
  CHECK(size <= sizeof buffer - margin - margin && alignment == 16 && ++blocks_in_zone == 1);
  return between_margins(buffer, size);
}

static void zone_deallocate(miniobjc_zone *zone IGNORED, void *block, size_t size) {
  CHECK(block == buffer + margin && --blocks_in_zone == 0);
  CHECK((char *)block + size == guards[1].start);
}

static id from_zone(Class cls) {
  static miniobjc_zone zone = {"guarded", zone_allocate, zone_deallocate, NULL};
  id made = class_createInstanceFromZone(cls, 0, &zone);
  CHECK(!is_packed(made) && miniobjc_object_zone(made) == &zone);
  return made;
}

static id constructed_in(char *memory, Class cls) {
  return objc_constructInstance(cls, between_margins(memory, sizeof(Instance)));
}

static char *stack_buffer;
static id in_static_buffer(Class cls) { return constructed_in(buffer, cls); }
static id in_stack_buffer(Class cls) { return constructed_in(stack_buffer, cls); }

static char *heap_buffer(void) {
  static char *memory;
  return memory ? memory : (memory = malloc(sizeof buffer));
}

static id in_heap_buffer(Class cls) { return constructed_in(heap_buffer(), cls); }

static id classed_in_heap_buffer(Class cls) {
  id made = (id)between_margins(heap_buffer(), sizeof(Instance));
  object_setClass(made, cls);
  return made;
}

// In front of this one is malloc's own record of its size, which is checked as it is freed.
static size_t usable_size;

static id from_calloc(Class cls) {
  id made = calloc(1, sizeof(Instance));
  usable_size = malloc_usable_size(made);
  object_setClass(made, cls);
  return made;
}

static id literal(Class cls IGNORED) {
  const volatile id trio[] = {(id) @"the literal before", (id) @"the literal under test",
                              (id) @"the one after"};
  guard((char *)trio[1] - 16, 16, false);
  // Asking the runtime for the size would prepare the class.
  for (int index = 0; index < 3; ++index)
    guard((Class *)trio[index] + 1, 12, false);
  return trio[1];
}

static id instance_of_literals_class(Class cls IGNORED) {
  CHECK([(id) @"a literal of the same class" isKindOfClass:[Text class]]);
  Text *made = [Text new];
  guard((Class *)made + 1, 12, true);
  return made;
}

static id compiled_class(Class cls IGNORED) {
  id made = [Text class];
  guard((char *)made - sizeof(id), sizeof(id), false);
  return made;
}

static id class_made_at_run_time(Class cls) {
  guard((char *)cls - sizeof(id), sizeof(id), false);
  return (id)cls;
}

// ---- The representations.

typedef enum {
  Never,       // it is not counted
  LastRelease, // which sends -dealloc, and frees it
  Destruction, // by objc_destructInstance, since the memory is the program's
} End;

typedef struct {
  const char *name;
  id (*make)(Class cls);
  bool below_nsobject;
  Counting counting;
  End end;
} Representation;

static const Representation representations[] = {
    {"tagged", tagged, true, NoMethods, Never},
    {"packed", allocated, true, NoMethods, LastRelease},
    {"packed, with overrides", allocated, true, RootMethods, LastRelease},
    {"header", allocated, false, NoMethods, LastRelease},
    {"header, with overrides", allocated, false, RootMethods, LastRelease},
    {"zone stamp", from_zone, true, NoMethods, LastRelease},
    {"zone stamp, own root", from_zone, false, RootMethods, LastRelease},
    {"constructed in a static buffer", in_static_buffer, true, NoMethods, Destruction},
    {"constructed in a static buffer, own root", in_static_buffer, false, RootMethods, Destruction},
    {"constructed on the stack", in_stack_buffer, true, NoMethods, Destruction},
    {"constructed on the heap, own root", in_heap_buffer, false, NoMethods, Destruction},
    {"given a class on the heap", classed_in_heap_buffer, true, NoMethods, Destruction},
    {"from calloc", from_calloc, true, NoMethods, LastRelease},
    {"from calloc, own root", from_calloc, false, RootMethods, LastRelease},
    {"literal", literal, true, NoMethods, Never},
    {"instance of the literals' class", instance_of_literals_class, true, NoMethods, LastRelease},
    {"compiled class", compiled_class, true, NoMethods, Never},
    {"class made at run time", class_made_at_run_time, true, NoMethods, Never},
    {"counted by a Foundation, packed", allocated, true, OwnCount, LastRelease},
    {"counted by a Foundation, header", allocated, false, OwnCount, LastRelease},
    {"counted by a Foundation, from calloc", from_calloc, false, OwnCount, LastRelease},
    {"counted by a Foundation, in a buffer", classed_in_heap_buffer, false, OwnCount, Destruction},
};

static const Representation *row;
static bool ended;

static bool has_fields(void) {
  return row->end != Never && row->make != instance_of_literals_class;
}

static bool takes_messages(void) { return row->below_nsobject || row->counting != NoMethods; }

static void check_intact(uintptr_t references) {
  check_guards(true);
  CHECK_EQUAL(deaths, 0);
  if (row->counting == OwnCount) {
    CHECK_EQUAL(fields(object)->count + 1, references);
    references = 1;
  }
  CHECK_EQUAL(_objc_rootRetainCount(object), row->end == Never ? UINTPTR_MAX : references);
  if (row->make == from_calloc)
    CHECK_EQUAL(malloc_usable_size(object), usable_size);
}

static void end_life(void) {
  check_intact(1);
  if (row->end == Destruction)
    CHECK(objc_destructInstance(object) == object);
  else
    objc_release(object);
  CHECK_EQUAL(deaths, row->end == LastRelease);
  ended = true;
}

// The second round finds the class in use, and the memory of the first round's object.
static void try_operation(void (*operation)(void)) {
  _Alignas(16) char memory[sizeof buffer];
  stack_buffer = memory;
  for (int round = 0; round < 2; ++round) {
    guard_count = deaths = ended = 0;
    object = row->make(class_for(row->below_nsobject ? nsobject() : Nil, row->counting));
    if (has_fields())
      add_margin(fields(object)->after, row->end == LastRelease);
    operation();
    if (!ended)
      end_life();
    check_guards(row->end != LastRelease);
    CHECK_EQUAL(blocks_in_zone, 0);
    for (int side = 0; side < 2 && neighbours[side]; ++side) {
      CHECK_EQUAL(_objc_rootRetainCount(neighbours[side]), 1);
      object_dispose(neighbours[side]);
    }
  }
  stack_buffer = NULL;
}

// Each gets a process of its own, in which nothing has used its class yet.
static void try_every_representation(void (*operation)(void)) {
  int failures = 0;
  for (row = representations; row < (&representations)[1]; ++row) {
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
      alarm(60);
      try_operation(operation);
      _exit(EXIT_SUCCESS);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child);
    if (status)
      fprintf(stderr, "failure %d, with status %#x: %s\n", ++failures, status, row->name);
  }
  CHECK_EQUAL(failures, 0);
}

#define OPERATION(name)                                                                            \
  static void name(void);                                                                          \
  TEST(name) { try_every_representation(name); }                                                   \
  static void name(void)

// ---- The operations. Each starts with one reference, and leaves one unless it ends the life.

static void retain_many(void) {
  for (int done = 0; done < many; ++done)
    CHECK((done % 2 && takes_messages() ? [object retain] : objc_retain(object)) == object);
}

static void release_many(void) {
  for (int done = 0; done < many; ++done)
    done % 2 && takes_messages() ? [object release] : objc_release(object);
}

OPERATION(retains_add_up_on_any_thread) {
  retain_many();
  check_intact(1 + many);
  join_thread(start_thread(retain_many));
  check_intact(1 + many + many);
  release_many();
  release_many();
}

OPERATION(only_the_last_release_deallocates) {
  // An object that never dies need not have been retained.
  if (row->end != Never)
    retain_many();
  release_many();
  check_intact(1);
  retain_many();
  join_thread(start_thread(release_many));
  join_thread(start_thread(end_life));
}

OPERATION(a_pool_releases_what_was_autoreleased) {
  void *pool = objc_autoreleasePoolPush();
  retain_many();
  for (int done = 0; done < many; ++done)
    CHECK((done % 2 && takes_messages() ? [object autorelease] : objc_autorelease(object)) ==
          object);
  check_intact(1 + many);
  objc_autoreleasePoolPop(pool);
}

static void autorelease_the_dying(void) {
  objc_autorelease(objc_retain(object));
  if (takes_messages())
    [[object retain] autorelease];
  CHECK_EQUAL(objc_arc_autorelease_count_np(), 0);
}

OPERATION(a_pool_does_not_keep_a_deallocating_object) {
  // The runtime cannot know that a count which it does not keep has run out.
  while_dying = row->counting == OwnCount ? NULL : autorelease_the_dying;
  void *pool = objc_autoreleasePoolPush();
  end_life();
  objc_autoreleasePoolPop(pool);
}

static void check_weak(id *location, id wanted) {
  id loaded = objc_loadWeakRetained(location);
  CHECK(loaded == wanted);
  if (loaded && !ended)
    check_intact(2);
  objc_release(loaded);
}

OPERATION(weak_references_last_as_long_as_the_object) {
  id first, copied, moved, stored = nil;
  CHECK(objc_initWeak(&first, object) == object && objc_storeWeak(&stored, object) == object);
  objc_copyWeak(&copied, &first);
  objc_moveWeak(&moved, &first);
  id *locations[] = {&copied, &moved, &stored};
  for (int index = 0; index < 3; ++index)
    check_weak(locations[index], object);
  end_life();
  for (int index = 0; index < 3; ++index) {
    check_weak(locations[index], row->end == Never ? object : nil);
    objc_destroyWeak(locations[index]);
  }
}

static const char key;

static void attach_a_mortal(void) {
  CHECK(!objc_getAssociatedObject(object, &key));
  id value = new_mortal();
  objc_setAssociatedObject(object, &key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  objc_release(value);
  CHECK(objc_getAssociatedObject(object, &key) == value);
  CHECK_EVENTS("");
}

OPERATION(associations_last_as_long_as_the_object) {
  attach_a_mortal();
  end_life();
  if (row->end == Never) {
    CHECK_EVENTS("");
    objc_removeAssociatedObjects(object);
  }
  CHECK_EVENTS("dealloc");
}

OPERATION(an_association_retains_it) {
  id host = [NSObject new];
  objc_setAssociatedObject(host, &key, object, OBJC_ASSOCIATION_RETAIN);
  void *pool = objc_autoreleasePoolPush();
  CHECK(objc_getAssociatedObject(host, &key) == object);
  check_intact(3);
  objc_autoreleasePoolPop(pool);
  [host release];
}

static Box *box;

static void read_the_box(void) {
  void *pool = objc_autoreleasePoolPush();
  for (int done = 0; done < many; ++done)
    CHECK([box content] == object);
  check_guards(true);
  objc_autoreleasePoolPop(pool);
  check_intact(2);
}

OPERATION(an_atomic_property_retains_it) {
  box = [Box new];
  [box setContent:object];
  read_the_box();
  join_thread(start_thread(read_the_box));
  [box setContent:nil];
  [box release];
}

// No header declares what compilers call for accessors.
id objc_getProperty(id self, SEL selector, ptrdiff_t offset, BOOL atomic);
void objc_setProperty_atomic(id self, SEL selector, id value, ptrdiff_t offset);

static void replace_its_property(void) {
  id value = new_mortal();
  void *pool = objc_autoreleasePoolPush();
  objc_setProperty_atomic(object, NULL, value, offsetof(Instance, slot));
  objc_release(value);
  CHECK(objc_getProperty(object, NULL, offsetof(Instance, slot), YES) == value);
  objc_autoreleasePoolPop(pool);
}

OPERATION(it_can_have_an_atomic_property_if_it_has_ivars) {
  if (!has_fields())
    return;
  replace_its_property();
  join_thread(start_thread(replace_its_property));
  CHECK_EVENTS("dealloc");
  objc_setProperty_atomic(object, NULL, nil, offsetof(Instance, slot));
  CHECK_EVENTS("dealloc");
}

static void enter_from_outside(void) {
  CHECK_EQUAL(objc_sync_exit(object), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
  log_event("tries");
  objc_sync_enter(object);
  log_event("enters");
  objc_sync_exit(object);
}

OPERATION(its_monitor_is_recursive_and_keeps_other_threads_out) {
  CHECK(objc_sync_enter(object) == OBJC_SYNC_SUCCESS && !objc_sync_enter(object));
  CHECK_EQUAL(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
  const pthread_t other = start_thread(enter_from_outside);
  const char *events;
  while (!*(events = take_events()))
    sched_yield();
  CHECK_TEXT(events, "tries");
  usleep(1000);
  check_intact(1);
  CHECK_EVENTS("");
  CHECK_EQUAL(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
  join_thread(other);
  CHECK_EVENTS("enters");
}

OPERATION(a_block_retains_it) {
#ifdef __BLOCKS__
  id captured = object;
  id (^block)(void) = Block_copy(^{
    return captured;
  });
  CHECK(block() == object);
  check_intact(2);
  Block_release(block);
#else
  // What the helpers of a block would call.
  enum { an_object = 3 };
  id captured = nil;
  _Block_object_assign(&captured, object, an_object);
  CHECK(captured == object);
  check_intact(2);
  _Block_object_dispose(captured, an_object);
#endif
}

OPERATION(a_copy_has_its_ivars_and_a_count_of_its_own) {
  retain_many();
  id copy = object_copy(object, 0);
  if (row->make == tagged || object_isClass(object)) {
    CHECK(copy == (row->make == tagged ? object : nil));
  } else {
    const size_t size = has_fields() ? sizeof(Instance) - sizeof(Class) : 12;
    CHECK(object_getClass(copy) == object_getClass(object));
    CHECK(memcmp((Class *)copy + 1, (Class *)object + 1, size) == 0);
    CHECK_EQUAL(_objc_rootRetainCount(copy), 1);
    CHECK(miniobjc_object_zone(copy) == miniobjc_zone_default());
    object_dispose(copy);
  }
  check_intact(1 + many);
  release_many();
}

OPERATION(disposal_ends_whatever_was_kept_for_it) {
  if (row->end == Never) {
    CHECK(!object_dispose(object));
    return;
  }
  id weak;
  objc_initWeak(&weak, object);
  attach_a_mortal();
  retain_many();
  check_intact(1 + many);
  if (row->end == Destruction)
    objc_destructInstance(object);
  else
    CHECK(!object_dispose(object));
  ended = true;
  check_weak(&weak, nil);
  objc_destroyWeak(&weak);
  CHECK_EVENTS("dealloc");
}
