#include "abi/apple/literals.h"

#include "language/built_in.h"
#include "language/constant_string.h"
#include "model/method.h"

constinit objc_class appleLiteralClass{};

namespace miniobjc::apple {
namespace {

// NSString builds all else on the first two of these.
void describeUnderFoundation(Class cls) {
  realizeLocked(&stringClass);
  for (const char *name :
       {"length", "characterAtIndex:", "UTF8String", "copyWithZone:", "_literal"}) {
    Method method = findMethod(&stringClass, internSelector(name));
    defineMethod(cls, method->key(), method->imp, method->description.types);
  }
  Members members(cls);
  const auto itself = [](id self, SEL) { return self; };
  members.instance("retain", "@16@0:8", itself);
  members.instance("autorelease", "@16@0:8", itself);
  members.instance("release", "Vv16@0:8", [](id, SEL) {});
  members.instance("retainCount", "Q16@0:8", [](id, SEL) { return UINTPTR_MAX; });
  cls->set(ClassFlag::Uncounted);
}

} // namespace

void addLiteralClass(ImageLoad &image, bool hasNSString) {
  if (appleLiteralClass.has(ClassFlag::Adopted))
    return;
  image.addClass({
      .cls = &appleLiteralClass,
      .meta = make<objc_class>(),
      .name = "_NSAppleConstantString",
      .superclass = hasNSString ? nullptr : &stringClass,
      .superclassName = hasNSString ? "NSString" : nullptr,
      .describe = hasNSString ? describeUnderFoundation : nullptr,
      .classMetadata = nullptr,
      .metaMetadata = nullptr,
      .load = nullptr,
  });
  pairOf(&appleLiteralClass).origin = Origin::BuiltIn;
}

} // namespace miniobjc::apple
