// Messages whose types are known only at run time, through libffi.
#include "classes.h"

#include <miniobjc/invoke.h>

#define SCALE_TYPES "d28@0:8d16i24"

typedef struct {
  double x, y, z;
} Point;

@interface Calculator : NSObject
@end

@implementation Calculator
- (double)scale:(double)value by:(int)factor {
  return value * factor;
}
- (Point)mirror:(Point)point {
  return (Point){-point.x, point.y, point.z};
}
@end

static double value = 1.5;
static int factor = 4;
static void *const arguments[] = {&value, &factor};

CASE("ffi/invoke", "miniobjc_invoke, two arguments") {
  id object = [[Calculator alloc] init];
  double result = 0;
  TIMED {
    miniobjc_invoke(object, @selector(scale:by:), arguments, 2, &result, sizeof result, NULL);
  }
  EXPECT(result == 6);
  objc_release(object);
}

CASE("ffi/struct", "miniobjc_invoke, a struct in and out") {
  id object = [[Calculator alloc] init];
  Point point = {1, 2, 3}, result = {0};
  void *argument = &point;
  TIMED { miniobjc_invoke(object, @selector(mirror:), &argument, 1, &result, sizeof result, NULL); }
  EXPECT(result.x == -1);
  objc_release(object);
}

CASE("ffi/send", "miniobjc_send with a prepared signature") {
  id object = [[Calculator alloc] init];
  const miniobjc_signature *signature = miniobjc_signature_get(SCALE_TYPES, NULL);
  double result = 0;
  TIMED { miniobjc_send(signature, object, @selector(scale:by:), arguments, &result); }
  EXPECT(result == 6);
  objc_release(object);
}

static void scale(const miniobjc_message *message, UNUSED void *context) {
  *(double *)message->result = *(double *)message->arguments[0] * *(int *)message->arguments[1];
}

static void timeScaling(Run *run, Class cls) {
  Calculator *object = [[cls alloc] init];
  TIMED { EXPECT([object scale:value by:factor] == 6); }
  objc_release(object);
}

CASE("ffi/callback", "send to a method made from a callback") {
  Class cls = beginSubclass([Small class]);
  IMP method = miniobjc_imp_create(SCALE_TYPES, scale, NULL, NULL);
  EXPECT(class_addMethod(cls, @selector(scale:by:), method, SCALE_TYPES));
  objc_registerClassPair(cls);
  timeScaling(run, cls);
}

static const char *scaleTypes(UNUSED id receiver, UNUSED SEL selector, UNUSED void *context) {
  return SCALE_TYPES;
}

CASE("ffi/catch", "catch an unhandled message") {
  static const miniobjc_catcher catcher = {.encoding = scaleTypes, .callback = scale};
  const miniobjc_catcher *previous = miniobjc_set_catcher(&catcher);
  timeScaling(run, [Small class]);
  miniobjc_set_catcher(previous);
}
