// Classes that the runtime itself defines, in C++.
#pragma once

#include "model/class.h"

namespace miniobjc {

// Gives a built-in class its members, under classesLock, when it is first used.
class Members {
public:
  explicit Members(Class cls) : cls_(cls) {}

  // `function` is a function, or a lambda that captures nothing.
  template <class Function> void instance(const char *name, const char *types, Function function) {
    add(cls_, name, types, MINIOBJC_IMP(+function));
  }
  template <class Function> void meta(const char *name, const char *types, Function function) {
    add(cls_->isa, name, types, MINIOBJC_IMP(+function));
  }
  template <class Function> void both(const char *name, const char *types, Function function) {
    instance(name, types, function);
    meta(name, types, function);
  }

private:
  static void add(Class cls, const char *name, const char *types, IMP imp);

  Class cls_;
};

struct BuiltInClass {
  const char *name;
  Class superclass;
  void (*describe)(Class cls) = nullptr;
  ClassFlag flags{};
};

// Makes a class of `storage`, and names it. Needs classesLock.
Class defineBuiltInClass(objc_class &storage, const BuiltInClass &source);

// NSObject, even while a Foundation's has the name.
[[gnu::visibility("hidden")]] extern objc_class rootClass;

// Start-up calls these, in this order, under classesLock.
void defineRootClass();
void defineProtocolClass();
void defineStringClass();
void defineBlockClasses();

} // namespace miniobjc
