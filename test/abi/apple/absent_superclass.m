// Classes below one that is weakly imported, and that no image defines.
#include "events.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

__attribute__((weak_import))
@interface Absent : NSObject
@end
@interface Heir : Absent
@end
@interface Grandchild : Heir
@end

// It comes before its superclass.
@implementation Grandchild
+ (void)load {
  log_event("Grandchild");
}
@end

@implementation Heir
+ (void)load {
  log_event("Heir");
}
@end

@implementation Heir (Extension)
+ (void)load {
  log_event("Heir(Extension)");
}
@end

@interface Bystander : NSObject
@end
@implementation Bystander
+ (void)load {
  log_event("Bystander");
}
@end

TEST(they_are_nil) {
  CHECK(![Heir class] && ![Grandchild new] && ![[Grandchild alloc] init]);
  CHECK(!objc_getClass("Heir") && !objc_getClass("Grandchild"));
}

TEST(neither_they_nor_their_categories_are_sent_load) { CHECK_EVENTS("Bystander"); }
