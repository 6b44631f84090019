// Which image a class belongs to, and the order of an image's classes.
// Flags: -D_GNU_SOURCE
#include "events.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#define DEFINE(Name, ...)                                                                          \
  @interface Name : NSObject                                                                       \
  @end                                                                                             \
  @implementation Name                                                                             \
  __VA_ARGS__                                                                                      \
  @end

DEFINE(Mercury)
DEFINE(Venus)
DEFINE(Earth, +(void)load{})
DEFINE(Mars)
DEFINE(Jupiter)

#ifdef __clang__
static const char *const planets = "Mercury Venus Earth Mars Jupiter";
#else
// GCC lists a file's classes backwards.
static const char *const planets = "Jupiter Mars Earth Venus Mercury";
#endif

TEST(the_image_name_of_a_program_is_its_real_path) {
  program_invocation_name = (char *)"alias";
  char *path = realpath("/proc/self/exe", NULL);
  CHECK_TEXT(class_getImageName([Mars class]), path);
  free(path);
}

TEST(the_classes_of_an_image_are_listed_in_the_order_of_their_definitions) {
  unsigned count = 0, index;
  Class *classes = objc_copyClassesForImage(class_getImageName([Venus class]), &count);
  for (index = 0; index < count; ++index)
    log_event(class_getName(classes[index]));
  CHECK_EVENTS(planets);
  free((void *)classes);
  CHECK(!objc_copyClassesForImage("no such image", &count) && count == 0);
}

TEST(a_program_is_also_found_by_the_name_that_dladdr_gives) {
  Dl_info info;
  unsigned count = 0;
  CHECK(dladdr(&planets, &info));
  free((void *)objc_copyClassNamesForImage(info.dli_fname, &count));
  CHECK_EQUAL(count, 5);
}

#ifdef __BLOCKS__
@implementation Mars (Enumerating)
// The runtime calls this, and the call in it is the last thing it does.
+ (void)initialize {
  objc_enumerateClasses(NULL, NULL, NULL, Nil, ^(Class cls, BOOL *stop) {
    log_event(class_getName(cls));
    *stop = NO;
  });
}
@end

TEST(an_enumeration_at_the_end_of_a_function_visits_that_functions_image_in_order) {
  [Mars self];
  CHECK_EVENTS(planets);
}
#endif
