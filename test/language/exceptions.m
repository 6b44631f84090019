// Objective-C's own handlers. The parts of this test supply the frames of other languages.
#include "check.h"

#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <objc/objc-exception.h>
#include <objc/runtime.h>

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void through_c(void (*body)(void));
void through_cxx(void (*body)(void));
void through_objcxx(void (*body)(void));
void through_noexcept(void (*body)(void));
void through_exception_ptr(void (*body)(void));
void throw_int(void);
void throw_from_cxx(id object);
void throw_foreign(void);
id catch_id(void (*body)(void));
int catch_int(void (*body)(void));
int uncaught_count(void);
void set_noisy_terminate_handler(void);

static char trail[64];
void note(const char *step) { strncat(trail, step, sizeof trail - strlen(trail) - 1); }

static int deaths;

@interface Fault : NSObject
@end
@implementation Fault
- (void)dealloc {
  __atomic_add_fetch(&deaths, 1, __ATOMIC_RELAXED);
  [super dealloc];
}
@end

@interface Crack : Fault
@end
@implementation Crack
@end

@interface Other : NSObject
@end
@implementation Other
@end

static id thrown;
static void throw_it(void) { @throw thrown; }

static const char *clause_for(id object) {
  thrown = object;
  @try {
    throw_it();
  } @catch (Crack *crack) {
    return crack == object ? "Crack" : "";
  } @catch (Fault *fault) {
    return fault == object ? "Fault" : "";
  } @catch (id any) {
    return any == object ? "id" : "";
  }
  return "none";
}

static void with_finally(void (*body)(void)) {
  @try {
    body();
  } @finally {
    note("finally ");
  }
}

static void with_rethrow(void (*body)(void)) {
  @try {
    body();
  } @catch (...) {
    note("any ");
    @throw;
  }
}

TEST(the_first_clause_for_the_class_or_a_superclass_is_taken) {
  Class made = objc_allocateClassPair([Fault class], "Made", 0);
  objc_registerClassPair(made);
  CHECK_TEXT(clause_for([[Crack new] autorelease]), "Crack");
  CHECK_TEXT(clause_for([[Fault new] autorelease]), "Fault");
  CHECK_TEXT(clause_for([[made new] autorelease]), "Fault");
  CHECK_TEXT(clause_for([[Other new] autorelease]), "id");
  CHECK_TEXT(clause_for([Fault class]), "id");
#ifdef __clang__
  CHECK_TEXT(clause_for(@"tiny"), "id");
#endif
  CHECK_TEXT(clause_for(nil), "id");
}

static void throw_through_all(void) {
  @try {
    with_finally(throw_it);
  } @catch (Other *other) {
    note("wrong ");
  }
}
static void rethrow_all(void) { with_rethrow(throw_through_all); }
static void c_frame(void) { through_c(rethrow_all); }
static void cxx_frame(void) { through_cxx(c_frame); }

TEST(one_exception_crosses_frames_of_four_languages) {
  thrown = [Crack new];
  @try {
    through_objcxx(cxx_frame);
  } @catch (Fault *fault) {
    note(fault == thrown ? "caught " : "wrong ");
  } @finally {
    note("end");
  }
  CHECK_TEXT(trail, "finally any c c++ objc++ caught end");
  CHECK_EQUAL([thrown retainCount], 1);
  CHECK_EQUAL(uncaught_count(), 0);
}

TEST(a_handler_may_throw_and_catch_before_it_rethrows) {
  id outer = [Fault new], inner = [Crack new];
  @try {
    @try {
      @throw outer;
    } @catch (Fault *fault) {
      CHECK_TEXT(clause_for(inner), "Crack");
      CHECK_TEXT(clause_for(outer), "Fault");
      @throw;
    } @finally {
      CHECK_TEXT(clause_for(inner), "Crack");
    }
  } @catch (id caught) {
    note(caught == outer ? "outer" : "wrong");
  }
  CHECK_TEXT(trail, "outer");
  [outer release];
  [inner release];
  CHECK_EQUAL(deaths, 2);
}

__attribute__((noinline)) static void drain_while_throwing(void) {
  void *pool = objc_autoreleasePoolPush();
  @try {
    @throw [[Fault new] autorelease];
  } @finally {
    objc_autoreleasePoolPop(pool);
  }
}

TEST(an_exception_keeps_its_object_alive) {
  void *pool = objc_autoreleasePoolPush();
  @try {
    drain_while_throwing();
  } @catch (Fault *fault) {
    note(deaths ? "dead" : "alive");
  }
  objc_autoreleasePoolPop(pool);
  CHECK_TEXT(trail, "alive");
  CHECK_EQUAL(deaths, 1);
}

TEST(throwing_keeps_no_memory) {
  int round;
  size_t before = 0;
  thrown = [Fault new];
  for (round = 0; round < 1000; ++round) {
    if (round == 10)
      before = mallinfo2().uordblks;
    CHECK(catch_id(rethrow_all) == thrown);
  }
  CHECK_EQUAL(mallinfo2().uordblks, before);
  CHECK_EQUAL([thrown retainCount], 1);
}

TEST(cxx_and_objective_c_catch_each_others_objects) {
  thrown = [Fault new];
  CHECK(catch_id(throw_it) == thrown);
  @try {
    throw_from_cxx(thrown);
  } @catch (Fault *fault) {
    note(fault == thrown ? "thrown " : "wrong ");
  } @
  try {
    through_exception_ptr(throw_it);
  } @catch (Fault *fault) {
    note(fault == thrown ? "stored" : "wrong");
  }
  CHECK_TEXT(trail, "thrown stored");
  CHECK_EQUAL([thrown retainCount], 1);
}

static void int_past_object_clauses(void) {
  @try {
    with_finally(throw_int);
  } @catch (Fault *fault) {
    note("wrong ");
  } @catch (id any) {
    note("wrong ");
  }
}

TEST(a_cxx_exception_runs_finally_and_passes_clauses_for_objects) {
  CHECK_EQUAL(catch_int(int_past_object_clauses), 7);
  CHECK_TEXT(trail, "finally ");
  CHECK_EQUAL(uncaught_count(), 0);
}

#ifdef __clang__
static void rethrow_int(void) { with_rethrow(throw_int); }

TEST(a_catch_all_takes_and_rethrows_a_cxx_exception) {
  CHECK_EQUAL(catch_int(rethrow_int), 7);
  CHECK_TEXT(trail, "any ");
  CHECK_EQUAL(uncaught_count(), 0);
}

static void swallow_foreign(void) {
  @try {
    with_rethrow(throw_foreign);
  } @catch (id any) {
    note("wrong ");
  } @catch (...) {
    note("caught ");
  }
}

TEST(another_languages_exception_is_freed_by_its_last_handler) {
  swallow_foreign();
  @try {
    throw_int();
  } @catch (...) {
    swallow_foreign();
  }
  CHECK_TEXT(trail, "any caught freed any caught freed ");
}

TEST(an_exception_from_finally_replaces_the_one_in_flight) {
  id first = [[Fault new] autorelease];
  thrown = [Other new];
  @try {
    @try {
      @throw first;
    } @finally {
      throw_it();
    }
  } @catch (id caught) {
    note(caught == thrown ? "second" : "first");
  }
  CHECK_TEXT(trail, "second");
  CHECK_EQUAL([first retainCount], 1);
}
#else
SKIPPED_TEST(catch_alls_and_foreign_exceptions, "GCC compiles @catch (...) as @catch (id)")
#endif

static void (*leave_thread)(void);
static void exit_thread(void) { pthread_exit(NULL); }
static void cancel_thread(void) {
  pthread_cancel(pthread_self());
  pause();
}

static void leave_inside_monitor(void) {
  @try {
    @synchronized(thrown) {
      with_finally(leave_thread);
    }
  } @catch (id any) {
    note("wrong ");
  }
}

static void leave_through_objcxx(int index) {
  (void)index;
  through_objcxx(leave_inside_monitor);
}

static void leave_inside_handler(int index) {
  (void)index;
  @try {
    throw_it();
  } @catch (Fault *fault) {
    leave_inside_monitor();
  }
}

static void check_leaving(void (*how)(void)) {
  thrown = [Fault new];
  leave_thread = how;
  run_threads(1, leave_through_objcxx);
  run_threads(1, leave_inside_handler);
  @synchronized(thrown) {
    CHECK_TEXT(trail, "finally objc++ finally ");
  }
  CHECK_EQUAL([thrown retainCount], 1);
}

TEST(pthread_exit_runs_finally_and_leaves_monitors) { check_leaving(exit_thread); }
TEST(cancellation_runs_finally_and_leaves_monitors) { check_leaving(cancel_thread); }

@interface Touchy : NSObject
@end
@interface Touchy (Missing)
- (double)missing:(double)argument;
@end
@implementation Touchy
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  if (sel_isEqual(selector, @selector(missing:)))
    throw_it();
  return NO;
}
@end

TEST(an_exception_leaves_a_cache_miss_with_registers_intact) {
  static volatile long seed = 3;
  const long one = seed * 5, two = seed * 7, three = seed * 11;
  const double real = (double)seed / 2;
  Touchy *touchy = [[Touchy new] autorelease];
  int caught = 0, round;
  thrown = [Fault new];
  for (round = 0; round < 2; ++round) {
    @try {
      [touchy missing:real];
    } @catch (Fault *fault) {
      ++caught;
    }
  }
  CHECK(caught == 2 && one == 15 && two == 21 && three == 33 && real == 1.5);
}

static void throw_own(int index) {
  id own = [[objc_getClass(index % 2 ? "Fault" : "Other") new] autorelease];
  int round, caught = 0;
  for (round = 0; round < 200; ++round) {
    @try {
      @throw own;
    } @catch (Fault *fault) {
      caught += fault == own;
    } @catch (id any) {
      caught -= any == own;
    }
  }
  CHECK_EQUAL(caught, index % 2 ? 200 : -200);
}

TEST(threads_throw_at_once) { run_threads(4, throw_own); }

static void report(id object) { fputs(object == thrown ? "reported\n" : "wrong\n", stderr); }

TEST(an_uncaught_object_is_reported_however_it_escapes) {
  thrown = [Crack new];
  CHECK_DIES("objc: uncaught exception of class Crack", throw_it());
  CHECK_DIES("class Crack", with_finally(throw_it));
  CHECK_DIES("class Crack", through_cxx(throw_it));
  CHECK_DIES("class Crack", through_objcxx(throw_it));
  CHECK_DIES("class Crack", through_noexcept(throw_it));
  CHECK_DIES("class Crack\nterminated", set_noisy_terminate_handler(); throw_it());

  CHECK(objc_setUncaughtExceptionHandler(objc_exception_throw) == NULL);
  CHECK_DIES("class Crack", throw_it());
  CHECK(objc_setUncaughtExceptionHandler(report) == objc_exception_throw);
  CHECK_DIES("reported\nobjc: uncaught exception of class Crack", throw_it());
  CHECK_DIES("'int'", throw_int());
}

static int match_only_fault(Class cls, id object) { return object && cls == [Fault class]; }

TEST(a_matcher_decides_among_clauses) {
  objc_exception_matcher standard = objc_setExceptionMatcher(match_only_fault);
  CHECK(standard([Fault class], [[Crack new] autorelease]) &&
        !standard([Crack class], [[Fault new] autorelease]));
  CHECK_TEXT(clause_for([[Other new] autorelease]), "Fault");
  CHECK(objc_setExceptionMatcher(NULL) == match_only_fault);
  CHECK_TEXT(clause_for([[Other new] autorelease]), "id");
}

static id substitute(id object) { return object ? object : thrown; }

TEST(a_preprocessor_chooses_what_is_thrown) {
  thrown = [Fault new];
  CHECK(objc_setExceptionPreprocessor(substitute)(thrown) == thrown);
  @try {
    objc_exception_throw(nil);
  } @catch (id caught) {
    note(caught == thrown ? "substitute" : "nil");
  }
  CHECK_TEXT(trail, "substitute");
}
