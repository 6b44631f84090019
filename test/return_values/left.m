// Claims that are not the next call of the code to which the object was returned. That code may
// rely on the pool, so the object has to stay there.
#include "objects.h"

#define APART __attribute__((noinline))

static volatile id remembered;

APART static id make(void) { return objc_autoreleaseReturnValue(new_mortal()); }

// `claim` returns a reference to the remembered object.
static void check_left_in_pool(id (*claim)(void)) {
  for (int round = 0; round < 2; ++round) {
    void *pool = objc_autoreleasePoolPush();
    id claimed = claim();
    CHECK(claimed == remembered);
    objc_release(claimed);
    CHECK_EVENTS("");
    objc_autoreleasePoolPop(pool);
    CHECK_EVENTS("dealloc");
  }
}

// Keeps a call from becoming a jump, and adds no code.
static inline id after_return(id object) {
  __asm__ volatile("" : "+r"(object));
  return object;
}

// These two are neighbours in the program too.
APART id make_and_remember(void) { return remembered = make(); }
APART id claim_from_neighbour(void) {
  return after_return(objc_retainAutoreleasedReturnValue(make_and_remember()));
}

TEST(a_claim_by_the_callers_caller_leaves_the_object) { check_left_in_pool(claim_from_neighbour); }

APART static id remember_and_claim(id object) {
  remembered = object;
  return objc_retainAutoreleasedReturnValue(object);
}
static id claim_in_wrapper(void) { return after_return(remember_and_claim(make())); }

TEST(a_wrapper_that_jumps_to_the_claim_leaves_the_object) { check_left_in_pool(claim_in_wrapper); }

static id (*volatile wrapper)(id) = remember_and_claim;
static id claim_through_pointer(void) { return after_return(wrapper(make())); }

TEST(a_wrapper_behind_a_pointer_leaves_the_object) { check_left_in_pool(claim_through_pointer); }

APART static id remember_and_claim_unsafely(id object) {
  remembered = object;
  return objc_unsafeClaimAutoreleasedReturnValue(object);
}
static id claim_unsafely_in_wrapper(void) {
  id object = remember_and_claim_unsafely(make());
  CHECK_EVENTS("");
  return objc_retain(object);
}

TEST(a_wrapper_that_jumps_to_the_unsafe_claim_leaves_the_object) {
  check_left_in_pool(claim_unsafely_in_wrapper);
}

APART static id remember(id object) { return after_return(remembered = object); }
static id claim_after_a_call(void) {
  return after_return(objc_retainAutoreleasedReturnValue(remember(make())));
}

TEST(a_claim_after_another_call_leaves_the_object) { check_left_in_pool(claim_after_a_call); }

APART static id make_plainly(void) { return objc_autorelease(remembered = new_mortal()); }
static id claim_what_was_not_offered(void) {
  return after_return(objc_retainAutoreleasedReturnValue(make_plainly()));
}

TEST(a_claim_of_a_plainly_autoreleased_object_leaves_it) {
  check_left_in_pool(claim_what_was_not_offered);
}

// What is returned here never enters the pool, so the earlier object is still on top.
static volatile id uncounted;
APART static id return_uncounted(void) { return objc_autoreleaseReturnValue(uncounted); }
static id claim_an_earlier_object(void) {
  id earlier = make_plainly();
  return_uncounted();
  return after_return(objc_retainAutoreleasedReturnValue(earlier));
}

TEST(a_claim_of_another_object_than_was_returned_leaves_it) {
  check_left_in_pool(claim_an_earlier_object);
  uncounted = (id)nsobject();
  check_left_in_pool(claim_an_earlier_object);
}
