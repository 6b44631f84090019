// Classes that cannot be linked.
#include "abi/loading.h"

#include <gtest/gtest.h>

namespace miniobjc {
namespace {

// Loads an image with one class, whose superclass is named.
Class loadSubclassOf(const char *superclassName) {
  static objc_class cls, meta;
  ImageLoad image(&cls);
  image.begin();
  image.addClass(
      {&cls, &meta, "Orphan", nullptr, superclassName, nullptr, nullptr, nullptr, nullptr});
  image.link();
  image.finish();
  return &cls;
}

TEST(LoadingDeathTest, UsingASubclassOfAMissingClassNamesBoth) {
  EXPECT_DEATH(objc_alloc(loadSubclassOf("Absent")),
               "class Orphan cannot be used: its superclass Absent is missing");
}

TEST(LoadingDeathTest, UsingAClassThatNoImageHasDeclaredSaysSo) {
  static objc_class stranger;
  EXPECT_DEATH(class_getInstanceSize(&stranger), "was used before its image was loaded");
}

} // namespace
} // namespace miniobjc
