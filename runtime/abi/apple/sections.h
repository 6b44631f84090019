// The sections of one image. Programs carry this struct, so its layout is part of our ABI.
#pragma once

#include "abi/lists.h"

#include <objc/objc.h>

namespace miniobjc::apple {

struct CategoryData;
struct ProtocolData;

// Each line is a type of item and the section's name after "objc_". A selector reference starts as
// a name, and a protocol reference as the image's own ProtocolData. "nlclslist" repeats the classes
// that have a +load.
#define MINIOBJC_APPLE_SECTIONS(X)                                                                 \
  X(const void *, selrefs)                                                                         \
  X(const ProtocolData *, protolist)                                                               \
  X(const void *, protorefs)                                                                       \
  X(Class, classlist)                                                                              \
  X(Class, nlclslist)                                                                              \
  X(const CategoryData *, catlist)                                                                 \
  X(Class, classrefs)                                                                              \
  X(Class, superrefs)

struct Sections {
#define MINIOBJC_MEMBER(Item, name) Section<Item> name;
  MINIOBJC_APPLE_SECTIONS(MINIOBJC_MEMBER)
#undef MINIOBJC_MEMBER
};

} // namespace miniobjc::apple

MINIOBJC_API void miniobjc_load_apple_image(const miniobjc::apple::Sections *sections);
