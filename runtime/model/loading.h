// What every ABI's loader does once it has read its compiler's metadata.
#pragma once

#include "model/class.h"

namespace miniobjc {

// A class, as a loader declares it. Nothing but this is read until the class is first used.
struct ClassSource {
  Class cls;
  Class meta;
  const char *name;
  // A root class has neither. The name is used if the pointer is null.
  Class superclass;
  const char *superclassName;
  // Adds the members and reserves the instance space, under classesLock, once the superclass is
  // realized. It finds the two pointers below in each record's `metadata`.
  void (*describe)(Class cls);
  const void *classMetadata;
  const void *metaMetadata;
  IMP load;
};

// A pointer in an image that is to hold the class of a name, or its metaclass.
struct ClassReference {
  Class *pointer;
  const char *name;
  bool toMeta = false;
};

// The loading of one image. It holds classesLock until finish(). A class or category whose
// superclass or class is missing waits for the image that brings it.
class ImageLoad {
public:
  // Keeps the image that contains `address` mapped for ever: its classes cannot be taken back.
  explicit ImageLoad(const void *address);
  // For one of the many parts of an image that has had a load of the kind above.
  ImageLoad() = default;

  // Whether the program, the image or a library of either exports this symbol. Call it before
  // begin().
  bool exports(const char *symbol) const;

  // Takes classesLock, which the loader needs for the model's functions too.
  void begin();
  void addClass(const ClassSource &source);
  void addCategory(const CategorySource &source);
  void addReference(const ClassReference &reference);
  // Links all that can be linked. The classes are then visible by name.
  void link();
  // Releases the lock, then calls +load: superclasses first, then subclasses, then categories.
  void finish();
  // The same, unless a class lacks its superclass. More parts are then to come, whose classes a
  // +load may use, so the calls are left to the next load.
  void finishPart();

  struct Linked {
    Vector<Class> classes;
    Vector<std::pair<Class, CategorySource>> categories;
  };

private:
  void linkClassAndAncestors(Class cls);

  void *handle_ = nullptr;
  bool isPart_ = true;
  std::unique_lock<Lock> guard_{*classesLock, std::defer_lock};
  Linked linked_;
};

// Hears of each class, and of each category with its metadata, before their +load.
extern void (*loadObserver)(Class cls, const void *category);

} // namespace miniobjc
