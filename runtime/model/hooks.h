// Every point at which the core lets a Foundation, another runtime's ABI or a language binding
// change what it does. Higher layers set these, and with none set the behaviour is Apple's.
#pragma once

#include <objc/objc.h>

#include <atomic>

namespace miniobjc {

// Autorelease pools that a Foundation keeps itself.
struct ForeignPools {
  void *(*push)();
  void (*pop)(void *token);
  void (*add)(id object);
};

// Weak references that may be moved with memcpy or realloc. The location holds a handle, which the
// runtime never overwrites unasked, to a cell that holds an ordinary weak reference.
struct WeakCells {
  // Bit 55 is clear in every address that a program can use, with or without a tag.
  static constexpr uintptr_t handleBit = uintptr_t{1} << 55;

  id (*make)(id *location, id object);
  // The retained object. Nil, with `gone` set, once the handle is of no further use.
  id (*load)(id handle, bool &gone);
  void (*discard)(id handle);
};

struct Hooks {
  // A Foundation's forwarding, which is asked first. It returns an IMP that is good for one call,
  // or null to decline, and may replace the receiver. That is nil for
  // class_getMethodImplementation.
  IMP (*forward)(id *receiver, SEL selector, bool stret) = nullptr;
  // For a runtime in which types tell methods apart: an IMP that is not to be cached, or null.
  IMP (*chooseMethod)(Class cls, SEL selector) = nullptr;
  // The object whose associations stand in for those that this one lacks, or nil.
  std::atomic<id (*)(id object)> prototypeOf = nullptr;
  // The IMP with which a binding takes a message that nothing else has, or null.
  std::atomic<IMP (*)(id receiver, SEL selector, bool stret)> catchMessage = nullptr;
  // Asked before a weak load sends -retain to an object that counts its own references and has no
  // -retainWeakReference. It returns the object, or nil if that is deallocating.
  id (*weakLoad)(id object) = nullptr;
  // From the moment this is set, weak references to objects that can die are made with cells.
  std::atomic<const WeakCells *> weakCells = nullptr;
  // These get all the work of the threads that have not yet used the runtime's pools.
  std::atomic<const ForeignPools *> pools = nullptr;
  // The Foundation's -autorelease ends in objc_autorelease, which then sends it only on a thread
  // that has no pool yet.
  std::atomic<bool> autoreleaseCallsRuntime = false;
  // Sees each object before it is thrown, and may throw something else instead.
  std::atomic<void (*)(id object)> willThrow = nullptr;
};
[[gnu::visibility("hidden")]] inline constinit Hooks hooks;

// Where another runtime's API means something else than Apple's, the classes below a root that was
// compiled for that runtime keep its meaning. A loader sets these for the root.
struct Dialect {
  bool conformanceIsInherited = false; // class_conformsToProtocol searches the superclasses
  bool ivarsGoByAddress = false;       // in object_getInstanceVariable and its setters
  bool methodNamesHaveTypes = false;   // method_getName gives a compiled method's typed selector
  bool copiesTakeWholeSize = false;    // object_copy is not given the extra bytes alone
  bool settersSendCopy = false;        // and not -copyWithZone:
  bool findingMethodsResolves = true;  // class_getInstanceMethod asks the resolver
  bool respondingResolves = true;      // so does class_respondsToSelector
  bool respondingInitializes = false;  // it runs +initialize before it says no
  bool rootResolvesForClasses = true;  // its +resolveInstanceMethod: hears of class methods too
  bool classesAreCounted = true;       // objc_retain and its kin send a class +retain and its kin
};

} // namespace miniobjc
