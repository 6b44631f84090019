// Loads an image that clang compiled for macosx-10.15. image/register.cpp makes the call.
#include "abi/apple/members.h"
#include "abi/apple/placeholder.h"
#include "abi/apple/sections.h"
#include "model/images.h"
#include "model/protocol.h"

// Every compiled class points to this until it is loaded. Nothing reads it.
MINIOBJC_EXTERN const uintptr_t _objc_empty_cache[2] = {};

namespace miniobjc::apple {
namespace {

void loadSelectors(const Sections &sections) {
  for (const void *&reference : sections.selrefs)
    reference = SEL{internSelector(static_cast<const char *>(reference))};
}

void loadProtocols(const Sections &sections) {
  for (const ProtocolData *protocol : sections.protolist)
    describeProtocol(*protocol);
  for (const void *&reference : sections.protorefs)
    reference = internProtocol(static_cast<const ProtocolData *>(reference)->name);
}

// Whether the class descends from one that is weakly imported and missing. Such a class is never
// adopted, and is missing too.
bool isOrphan(Class cls) {
  for (; cls && !asPlaceholder(cls) && !cls->has(ClassFlag::Adopted); cls = cls->superclass)
    if (!cls->superclass)
      return !(reinterpret_cast<const CompiledClass *>(cls)->data->flags & ClassData::isRoot);
  return false;
}

// Spares most programs the search above. Under classesLock.
constinit bool hasOrphans = false;

void loadClass(ImageLoad &image, const link_map *home, Class cls, bool hasLoad) {
  const auto &compiled = *reinterpret_cast<const CompiledClass *>(cls);
  // The dynamic linker may have bound the symbol to another image's class of the same name.
  if (cls->has(ClassFlag::Adopted) || imageOf(compiled.data) != home ||
      (hasOrphans && isOrphan(cls)))
    return;
  const Placeholder *named = asPlaceholder(compiled.superclass);
  image.addClass({
      .cls = cls,
      .meta = cls->isa,
      .name = compiled.data->name,
      .superclass = named ? nullptr : compiled.superclass,
      .superclassName = named ? named->name : nullptr,
      .describe = describeClass,
      .classMetadata = compiled.data,
      .metaMetadata = compiled.isa->data,
      .load = hasLoad ? findLoad(compiled.isa->data->methods) : nullptr,
  });
}

void loadClasses(ImageLoad &image, const Sections &sections) {
  const link_map *home = imageOf(&sections);
  for (Class cls : sections.classlist)
    hasOrphans |= !cls->superclass && isOrphan(cls);
  for (Class cls : sections.nlclslist)
    loadClass(image, home, cls, true);
  for (Class cls : sections.classlist)
    if (cls->has(ClassFlag::Adopted)) // for its +load, ahead of its turn
      numberClass(cls);
    else
      loadClass(image, home, cls, false);
}

void loadCategories(ImageLoad &image, const Sections &sections) {
  for (const CategoryData *category : sections.catlist) {
    if (!category->cls || (hasOrphans && isOrphan(category->cls)))
      continue;
    const Placeholder *named = asPlaceholder(category->cls);
    image.addCategory({
        .className = named ? named->name : nullptr,
        .metadata = category,
        .describe = describeCategory,
        .load = findLoad(category->classMethods),
        .cls = named ? nullptr : category->cls,
    });
  }
}

void loadReferences(ImageLoad &image, const Sections &sections) {
  for (const Section<Class> &section : {sections.classrefs, sections.superrefs})
    for (Class &reference : section)
      if (const Placeholder *named = asPlaceholder(reference))
        image.addReference(&reference, named->name, named->isMeta);
      else if (hasOrphans && isOrphan(reference))
        reference = nullptr;
}

} // namespace
} // namespace miniobjc::apple

using namespace miniobjc;
using namespace miniobjc::apple;

void miniobjc_load_apple_image(const Sections *sections) {
  ImageLoad image(sections);
  const bool hasNSString = image.foundationDefines("NSString");
  loadSelectors(*sections);
  image.begin();
  addLiteralClass(image, hasNSString);
  loadProtocols(*sections);
  loadClasses(image, *sections);
  loadCategories(image, *sections);
  loadReferences(image, *sections);
  image.link();
  image.finish(/*alwaysInPool=*/true);
}
