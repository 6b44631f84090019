// What clang emits for -fobjc-runtime=macosx-10.15.
#pragma once

#include "abi/lists.h"

#include <objc/objc.h>

#include <cstdint>
#include <span>

namespace miniobjc::apple {

// The header of a list.
template <class Item> struct List {
  uint32_t itemSize, count;
};

template <class Item> auto itemsOf(const List<Item> *list) { return itemsAfter<Item>(list); }

struct MethodData {
  const char *name, *types;
  IMP imp;
};

struct IvarData {
  uint32_t *offset; // on x86-64, the low half of a word
  const char *name, *types;
  uint32_t log2Alignment, size;

  uint32_t alignment() const { return uint32_t{1} << log2Alignment; }
};

struct PropertyData {
  const char *name, *attributes;
};

struct ProtocolData;

struct ProtocolList {
  size_t count;
};

inline std::span<const ProtocolData *const> itemsOf(const ProtocolList *list) {
  return {list ? reinterpret_cast<const ProtocolData *const *>(list + 1) : nullptr,
          list ? list->count : 0};
}

struct ProtocolData {
  Class isa;
  const char *name;
  const ProtocolList *included;
  // Required, then optional; in each, instance methods and then class methods.
  const List<MethodData> *methods[2][2];
  const List<PropertyData> *instanceProperties;
  uint32_t size, flags;
  const char *const *extendedTypes; // for all the methods, in that order
  const char *demangledName;
  const List<PropertyData> *classProperties;
};

// One for a class, and one for its metaclass.
struct ClassData {
  static constexpr uint32_t isRoot = 1U << 1, compiledWithArc = 1U << 7;

  uint32_t flags;
  // Where the class's own ivars begin and end, given the superclass that the compiler saw.
  uint32_t instanceStart, instanceEnd;
  const uint8_t *strongLayout;
  const char *name;
  const List<MethodData> *methods;
  const ProtocolList *protocols;
  const List<IvarData> *ivars;
  const uint8_t *weakLayout;
  const List<PropertyData> *properties;
};

// A Class until the runtime adopts it.
struct CompiledClass {
  CompiledClass *isa;
  Class superclass;
  void *cache, *vtable;
  const ClassData *data;
};

struct CategoryData {
  const char *name;
  Class cls; // null if it is weakly imported and missing
  const List<MethodData> *instanceMethods, *classMethods;
  const ProtocolList *protocols;
  const List<PropertyData> *instanceProperties, *classProperties;
};

} // namespace miniobjc::apple
