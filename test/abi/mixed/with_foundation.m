// ABIs: apple
#include "check.h"
#include "foundation.h"

#include <miniobjc/import.h>
#include <objc/objc-arc.h>

MINIOBJC_IMPORT_CLASS(NSString, gnustep);

@interface Own : NSObject
@end
@implementation Own
@end

TEST(a_foundations_nsobject_is_the_one_that_apple_code_sees) {
  CHECK([NSObject class] == objc_getClass("NSObject"));
  CHECK([NSObject class] == class_getSuperclass([NSString class]));
  CHECK_EQUAL([[Own alloc] foundationVersion], 42);
}

TEST(a_literal_is_one_of_the_foundations_strings) {
  NSString *literal = @"café";
  objc_release(literal);
  CHECK_EQUAL([literal lastCharacter], 0xe9);
}
