// Two plug-ins define the same class.
#include "check.h"

#include <objc/NSObject.h>
#include <objc/developer.h>
#include <objc/hooks.h>

#include <dlfcn.h>

// AddressSanitizer would object first.
const char *__asan_default_options(void) { return "detect_odr_violation=0"; }

@interface NSObject (Twin)
- (int)edition;
@end

static void load(const char *name, int scope) {
  CHECK(dlopen(plugin_path(name), RTLD_NOW | scope));
}

static int editionOf(Class cls) {
  id object = [cls new];
  const int edition = [object edition];
  [object release];
  return edition;
}

static void loadSecondInVain(void) {
  load("second", RTLD_LOCAL);
  CHECK_EQUAL(editionOf(objc_getClass("Twin")), 1);
}

TEST(the_first_class_keeps_the_name) {
  load("first", RTLD_LOCAL);
  CHECK_WARNS("class Twin is defined twice", loadSecondInVain());
}

TEST(a_class_that_the_dynamic_linker_replaced_is_reported) {
  load("first", RTLD_GLOBAL);
  CHECK_WARNS("second.so is not used", loadSecondInVain());
}

TEST(in_developer_mode_the_second_takes_the_name_and_updates_the_first) {
  objc_setDeveloperMode_np(objc_developer_mode_developer);
  load("first", RTLD_LOCAL);
  Class first = objc_getClass("Twin");
  CHECK_EQUAL(editionOf(first), 1);
  load("second", RTLD_LOCAL);
  CHECK(objc_getClass("Twin") != first);
  CHECK(editionOf(objc_getClass("Twin")) == 2 && editionOf(first) == 2);
}

static Class announced;
static void announce(Class cls, struct objc_category *category) {
  announced = category ? Nil : cls;
}

TEST(the_load_callback_hears_of_a_plug_ins_class) {
  _objc_load_callback = announce;
  load("first", RTLD_LOCAL);
  CHECK(announced && announced == objc_getClass("Twin"));
}
