// The inspection tools are a library of their own, in tools/inspect, which is loaded only when one
// of them is wanted. It is built with the runtime and reads its records, but links none of its
// symbols: the two exchange these tables.
#pragma once

#include "model/observer.h"

#include <miniobjc/inspect.h>
#include <miniobjc/isa.h>
#include <miniobjc/zone.h>
#include <objc/objc-arc.h>

#include <link.h>

namespace miniobjc {

// What the runtime lends to the tools.
struct Core {
  struct Lock {
    void (*lock)(), (*unlock)();
  } classesLock, leafLock;
  const Observer *&observer;
  const Selector *knownSelectors;
  Class (*classOf)(id object);
  Class (*realized)(Class cls);
  Method (*findMethod)(Class cls, const Selector *key);
  Vector<Class> (*namedClassesLocked)();
  link_map *(*imageOf)(const void *address);
  bool (*defaultHeapHasMargins)();
  decltype(&objc_lookUpClass) lookUpClass;
  decltype(&objc_allocateClassPair) allocateClassPair;
  decltype(&class_addMethod) addMethod;
  decltype(&_objc_rootRetainCount) referenceCount;
  decltype(&_objc_rootIsDeallocating) isDeallocating;
  decltype(&miniobjc_isa_decode) decodeIsa;
  decltype(&miniobjc_allocated_size) allocatedSize;
  decltype(&miniobjc_object_zone) zoneOf;
  decltype(&miniobjc_zone_default) defaultZone, systemZone;
};

// What the tools offer: their start and end with the process, and <miniobjc/inspect.h>.
struct Inspector {
  void (*start)(), (*finish)();
  decltype(&miniobjc_heap_start) startCensus;
  decltype(&miniobjc_heap_usage_of) usageOf;
  decltype(&miniobjc_heap_copy_report) copyReport;
  decltype(&miniobjc_copy_layout) copyLayout;
  decltype(&miniobjc_zombies_start) startZombies;
};

// The one function that the library exports.
extern "C" [[gnu::visibility("default")]] const Inspector *miniobjc_connect(const Core *core);

// Starts the tools that the environment asks for, before any class is realized.
void startTools();

} // namespace miniobjc
