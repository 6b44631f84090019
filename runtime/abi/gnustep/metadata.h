// The structs that clang emits for -fobjc-runtime=gnustep-2.0 and later.
#pragma once

#include "abi/lists.h"
#include "model/class.h"

namespace miniobjc::gnustep {

struct MethodData {
  IMP imp;
  SEL selector;
  const char *extendedTypes;
};
struct MethodListData {
  const MethodListData *next;
  int count;
  size_t itemSize;
};

struct IvarData {
  const char *name, *types;
  // From the end of the superclass, as the compiler saw it, until the class is realized.
  int *offset;
  uint32_t size, flags;

  objc_ivar::Ownership ownership() const { return static_cast<objc_ivar::Ownership>(flags & 3); }
  uint32_t alignment() const { return uint32_t{1} << (flags >> 3 & 31); }
};
struct IvarListData {
  int count;
  size_t itemSize;
};

struct PropertyData {
  const char *name, *attributes;
};
struct PropertyListData {
  int count, itemSize;
  const PropertyListData *next;
};

struct RequirementData {
  SEL selector;
  const char *extendedTypes;
};
struct RequirementListData {
  int count, itemSize;
};

struct ProtocolData;
struct ProtocolListData {
  const ProtocolListData *next;
  size_t count;
};

struct ProtocolData {
  Class isa; // a version number until it is loaded
  const char *name;
  const ProtocolListData *included;
  const RequirementListData *instanceMethods, *classMethods;
  const RequirementListData *optionalInstanceMethods, *optionalClassMethods;
  const PropertyListData *properties, *optionalProperties;
  const PropertyListData *classProperties, *optionalClassProperties;
};

// The first five words become an objc_class. A class with no isa is a placeholder, which stands for
// the class of its name: see image/placeholder.h.
struct ClassData {
  ClassData *isa, *superclass;
  const char *name;
  long version;
  unsigned long info;
  long negatedOwnSize;
  const IvarListData *ivars;
  const MethodListData *methods;
  void *unused[5];
  const ProtocolListData *protocols;
  void *alsoUnused[2];
  const PropertyListData *properties;

  Class asClass() { return reinterpret_cast<Class>(this); }
  static const ClassData &of(Class cls) { return *reinterpret_cast<const ClassData *>(cls); }
};

struct CategoryData {
  const char *name, *className;
  const MethodListData *instanceMethods, *classMethods;
  const ProtocolListData *protocols;
  const PropertyListData *properties, *classProperties;
};

struct AliasData {
  const char *name;
  ClassData **reference;
};

struct StringData {
  enum class Encoding : uint32_t { Ascii, Utf8, Utf16 };

  ClassData *isa;
  Encoding encoding;
  uint32_t length, size, hash;
  const void *data;
};

// A section may hold items of zeros, which keep it from being empty.
struct ImageData {
  uint64_t version;
  Section<objc_selector> selectors;
  Section<ClassData *> classes, classReferences;
  Section<CategoryData> categories;
  Section<ProtocolData> protocols;
  Section<ProtocolData *> protocolReferences;
  Section<AliasData> aliases;
  Section<StringData> strings;
};

} // namespace miniobjc::gnustep

MINIOBJC_API void __objc_load(miniobjc::gnustep::ImageData *image);
