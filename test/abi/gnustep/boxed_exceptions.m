#include "check.h"

#include <objc/NSObject.h>
#include <objc/objc-exception.h>

#include <unwind.h>

enum { boxed_language = 1234, other_language = 5678 };

static struct _Unwind_Exception foreign;

static void throw_foreign(uint64_t language) {
  foreign = (struct _Unwind_Exception){.exception_class = language};
  _Unwind_RaiseException(&foreign);
}

static int boxes;

@interface Box : NSObject
@property struct _Unwind_Exception *contents;
@end
@implementation Box
+ (id)exceptionWithForeignException:(struct _Unwind_Exception *)exception {
  Box *box = [[self new] autorelease];
  box.contents = exception;
  ++boxes;
  return box;
}
- (void)rethrow {
  _Unwind_Resume_or_Rethrow(self.contents);
}
@end

static Class box_class(int64_t language) { return language == boxed_language ? [Box class] : Nil; }

static const char *clause_after_rethrow(uint64_t language) {
  @try {
    @try {
      throw_foreign(language);
    } @catch (Box *box) {
      CHECK(box.contents == &foreign);
      @throw;
    }
  } @catch (NSObject *object) {
    return "NSObject";
  } @catch (...) {
    return "any";
  }
  return "none";
}

TEST(a_clause_for_the_box_class_gets_a_box_and_rethrows_its_contents) {
  _objc_class_for_boxing_foreign_exception = box_class;
  @autoreleasepool {
    CHECK_TEXT(clause_after_rethrow(other_language), "any");
    CHECK_EQUAL(boxes, 0);
    CHECK_TEXT(clause_after_rethrow(boxed_language), "any");
    CHECK_EQUAL(boxes, 1);
  }
}

TEST(the_objcxx_matching_choice_is_remembered) {
  CHECK_EQUAL(objc_set_apple_compatible_objcxx_exceptions(0), 1);
  CHECK_EQUAL(objc_set_apple_compatible_objcxx_exceptions(1), 0);
}
