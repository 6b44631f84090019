// Images that arrive through dlopen.
#include "plugins.h"

#include <objc/objc-arc.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void *handle;

void open_plugin(const char *name) {
  handle = dlopen(plugin_path(name), RTLD_NOW);
  if (!handle)
    check_fail(__FILE__, __LINE__, dlerror());
}

@implementation Host
- (const char *)greeting {
  return "from the host";
}
@end

@interface Opener : NSObject
@end
@implementation Opener
+ (void)initialize {
  open_plugin("saw");
}
@end

static void use_saw(void) {
  Host<Tool> *saw = [objc_getClass("Saw") new];
  saw->serial = 5;
  CHECK_TEXT([saw work], "a literal from the plug-in");
  CHECK(saw->serial == 5 && [saw conformsToProtocol:@protocol(Tool)]);
  [saw release];
}

TEST(a_plugin_brings_a_subclass_of_the_programs_class) {
  CHECK(!objc_getClass("Saw"));
  open_plugin("saw");
  CHECK_EVENTS("Saw Host(Sawing)");
  use_saw();
}

TEST(a_category_from_a_plugin_overrides_warm_caches_and_fast_paths) {
  Host *host = [Host new];
  CHECK_TEXT([host greeting], "from the host");
  objc_release(objc_retain(host));
  open_plugin("saw");
  take_events();
  CHECK_TEXT([host greeting], "from the plug-in");
  objc_release(objc_retain(host));
  objc_release(objc_alloc_init([Host class]));
  CHECK_EVENTS("retain alloc");
  [host release];
}

TEST(the_classes_of_a_closed_plugin_still_work) {
  open_plugin("saw");
  CHECK(dlclose(handle) == 0);
  use_saw();
  take_events();
  open_plugin("saw");
  CHECK_EVENTS("");
}

TEST(a_plugin_that_load_opens_is_usable_at_once_and_has_its_own_load_afterwards) {
  open_plugin("kit");
  CHECK_EVENTS("Kit has Saw Saw Host(Sawing)");
}

TEST(dlopen_works_inside_initialize) {
  [Opener self];
  use_saw();
}

TEST(a_class_knows_its_image_and_an_image_its_classes) {
  unsigned before = 0, count = 0;
  const char *image, **names;
  free((void *)objc_copyImageNames(&before));
  open_plugin("saw");
  image = class_getImageName(objc_getClass("Saw"));
  CHECK_TEXT(image, plugin_path("saw"));
  CHECK(strstr(class_getImageName([Host class]), "language.plugins"));
  free((void *)objc_copyImageNames(&count));
  CHECK_EQUAL(count, before + 1);
  names = objc_copyClassNamesForImage(image, &count);
  CHECK(count == 1 && !names[1]);
  CHECK_TEXT(names[0], "Saw");
  free((void *)names);
}
