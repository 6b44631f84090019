// <miniobjc/objc.hpp> meets compiled classes. The counts are the same with ARC and without.
#include "check.h"

#include <miniobjc/objc.hpp>
#include <objc/NSObject.h>

using namespace miniobjc;

struct Size {
  double width, height, depth;
};

static int alive = 0;
struct Census {
  Census() { ++alive; }
  ~Census() { --alive; }
};

@interface Box : NSObject {
  Census _census;
}
@property Size size;
@end

@implementation Box
- (std::string)describe:(const std::string &)prefix {
  return prefix + std::to_string(static_cast<int>(_size.depth));
}
@end

// What the tests add at run time.
@interface Box (Built)
- (Box *)newTwin;
- (Box *)partner;
- (int)apply:(int (^)(int))block;
@end

TEST(encodings_agree_with_the_compiler) {
#define CHECK_ENCODING(Type) CHECK_TEXT(encoding<Type>().c_str(), @encode(Type))
  CHECK_ENCODING(id);
  CHECK_ENCODING(Box *);
  CHECK_ENCODING(Class);
  CHECK_ENCODING(SEL);
  CHECK_ENCODING(BOOL);
  CHECK_ENCODING(NSInteger);
  CHECK_ENCODING(const char *);
  CHECK_ENCODING(Size);
  CHECK_ENCODING(void (^)(void));
}

TEST(compiled_methods_can_be_sent_to) {
  {
    const Strong box = send<Strong>([Box class], "new"_sel);
    send(box, @selector(setSize:), Size{1, 2, 3});
    CHECK(send<Size>(box, "size"_sel).depth == 3);
    CHECK(send<std::string(const std::string &)>(box, "describe:"_sel, "depth ") == "depth 3");
    CHECK(send<BOOL>(box.get(), "isKindOfClass:"_sel, [Box class]));
    CHECK_EQUAL(alive, 1);
  }
  CHECK_EQUAL(alive, 0);
}

TEST(built_methods_can_be_sent_to) {
  ClassBuilder builder("BuiltBox", [Box class]);
  auto partner = builder.ivar<Strong>("partner");
  builder.method("newTwin", [](Box *self) { return make([self class]); });
  builder.method("partner", [partner](id self) { return partner(self); });
  builder.method("apply:", [](id, int (^block)(int)) { return block(20); });
  builder.finish();

  @autoreleasepool {
    const Strong owner = make(builder.cls());
    Box *box = owner.get();
    Box *twin = [box newTwin];
    partner(owner) = twin;
#ifndef MINIOBJC_ARC
    [twin release];
#endif
    CHECK([box partner] == twin);
    CHECK_EQUAL([box apply:^(int number) {
                  return number + 1;
                }],
                21);
    CHECK_EQUAL(alive, 2);
  }
  CHECK_EQUAL(alive, 0);
}

TEST(a_built_class_can_have_a_dealloc) {
  static int deallocations = 0;
  ClassBuilder builder("MortalBox", [Box class]);
  builder.method("dealloc", [cls = builder.cls()](OBJC_UNRETAINED id self) {
    ++deallocations;
    sendSuper(cls, self, "dealloc"_sel);
  });
  const Weak weak = make(builder.finish());
  CHECK(!weak.lock());
  CHECK_EQUAL(deallocations, 1);
  CHECK_EQUAL(alive, 0);
}

#ifdef MINIOBJC_ARC
TEST(plain_object_results_follow_the_method_family_under_arc) {
  ClassBuilder builder("ArcBox", [Box class]);
  builder.method("init",
                 [cls = builder.cls()](id self) { return sendSuper<id>(cls, self, "init"_sel); });
  builder.method("newTwin", [](Box *self) -> Box * { return [[self class] new]; });
  builder.method("partner", [](Box *) { return [Box new]; });
  builder.classMethod("class", [cls = builder.cls()](Class self) {
    return sendSuper<Class>(cls, self, "class"_sel);
  });
  builder.finish();

  @autoreleasepool {
    Box *box = send<Box *>(builder.cls(), "new"_sel);
    CHECK(send<id>(box, "newTwin"_sel) && [box newTwin]);
    CHECK(send<id>(box, "partner"_sel) && [box partner]);
    CHECK([builder.cls() class] == builder.cls());
    CHECK(alive >= 1);
  }
  CHECK_EQUAL(alive, 0);
}
#endif
