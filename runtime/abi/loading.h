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

// Something that has to wait until a class is linked, which may take a later image. The class is
// given by its address, or else by its name. `resume` runs under classesLock.
struct Waiter {
  Class cls;
  const char *name;
  void (*resume)(void *subject, Class cls);
  void *subject;
};

// The loading of one image. It holds classesLock from begin() until finish().
class ImageLoad {
public:
  // Keeps the image that contains `address` mapped for ever: its classes cannot be taken back.
  explicit ImageLoad(const void *address);
  // For one of the many parts of an image that has had a load of the kind above.
  ImageLoad() = default;

  // Whether the program, the image or a library of either has a Foundation that exports this class,
  // under any ABI, loaded or still to be. Call it before begin().
  bool foundationDefines(const char *className) const;
  // Whether any of them exports this symbol.
  bool sees(const char *symbol) const;

  // Takes classesLock, which the loader needs for the model's functions too.
  void begin();
  void addClass(const ClassSource &source);
  void addCategory(const CategorySource &source);
  // For a pointer in the image that is to hold the class of a name, or its metaclass.
  void addReference(Class *pointer, const char *name, bool toMeta = false);
  void await(const Waiter &waiter);
  // Links all that can be linked, and resumes what has waited. The classes are then visible by
  // name.
  void link();
  // Releases the lock, then calls +load in a pool: superclasses first, then subclasses, then
  // categories.
  // On the GNU runtimes a +load may open a Foundation's pool and leave it open, so with such a
  // Foundation only Apple's ABI gets a pool.
  void finish(bool alwaysInPool = false);
  // The same, unless a class lacks its superclass. More parts are then to come, whose classes a
  // +load may use, so the calls are left to the next load.
  void finishPart();

private:
  bool exports(const char *className) const;

  void *handle_ = nullptr;
  bool isPart_ = true, hasFoundation_ = false;
  std::unique_lock<Lock> guard_{*classesLock, std::defer_lock};
};

} // namespace miniobjc
