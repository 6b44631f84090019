// Classes by name.
#pragma once

#include "model/class.h"

namespace miniobjc {

// These need classesLock.

Class findClassLocked(const char *name);
// Makes a linked class visible by its name. It takes the name from a built-in class. If any other
// class has it, that one keeps it and a warning says so.
void nameClass(Class cls);
// Gives a class a further name, which is copied. False if the name is taken.
bool aliasClass(Class cls, const char *alias);
// Takes away every name of a class.
void unnameClass(Class cls);
// Frees the names of the built-in classes that a Foundation defines too, so that its subclasses and
// categories wait for its own.
void yieldToFoundation();
// Every class that has its own name.
Vector<Class> namedClassesLocked();

// The same, taking classesLock. Another thread may then dispose of any that was made at run time.
Vector<Class> namedClasses();

// Those of them that pass a test, in the order of their definitions.
template <class Test> Vector<Class> namedClassesInOrder(Test test) {
  Vector<Class> found;
  const Guard guard(*classesLock);
  std::ranges::copy_if(namedClassesLocked(), std::back_inserter(found), test);
  std::ranges::sort(found, {}, [](Class cls) { return pairOf(cls).ordinal; });
  return found;
}

// A hook may run as soon as it is installed, so it must know its predecessor by then.
template <class Hook> void replaceHook(std::atomic<Hook> &installed, Hook hook, Hook *previous) {
  if (!hook)
    return;
  const Guard guard(*classesLock);
  if (previous)
    *previous = installed;
  installed = hook;
}

} // namespace miniobjc
