// Loads an image that clang compiled for gnustep-2.0 or later. Its constructor calls __objc_load.
#include "abi/gnu/typed_selectors.h"
#include "abi/gnustep/foundation.h"
#include "abi/gnustep/literals.h"
#include "abi/gnustep/members.h"
#include "abi/gnustep/redefinition.h"
#include "abi/loading.h"
#include "language/constant_string.h"
#include "model/class_table.h"
#include "model/images.h"
#include "model/protocol.h"

namespace miniobjc::gnustep {
namespace {

constexpr uint64_t currentVersion = 0, loadedVersion = UINT64_MAX;

bool isPlaceholder(const ClassData *data) { return data && !data->isa; }

// Code may reach a protocol's struct through the reference of an image that is not loaded yet, so
// each struct is made a working copy.
Protocol *adoptProtocol(ProtocolData *data) {
  Protocol *protocol = internProtocol(data->name);
  *reinterpret_cast<Protocol *>(data) = *protocol;
  return protocol;
}

void loadProtocols(const ImageData &data) {
  for (ProtocolData &protocol : data.protocols) {
    if (!protocol.name || protocol.isa == protocolClass)
      continue;
    describeProtocol(protocol);
    adoptProtocol(&protocol);
  }
  for (ProtocolData *&reference : data.protocolReferences)
    if (reference)
      reference = reinterpret_cast<ProtocolData *>(adoptProtocol(reference));
}

// The dynamic linker binds a class to any other of that name that stands earlier in its search, and
// whose own image loads it. It may move a class into the program, but never a metaclass.
bool isOverridden(ClassData &data, const link_map *home) {
  const bool adopted = data.asClass()->has(ClassFlag::Adopted);
  if (!adopted && imageOf(data.isa) == home)
    return false;
  warn("class %s is defined twice; the one in %s is not used",
       adopted ? nameOf(data.asClass()) : data.name,
       home && *home->l_name ? home->l_name : "the program");
  return true;
}

void loadClass(ImageLoad &image, ClassData &data) {
  const bool byName = isPlaceholder(data.superclass);
  image.addClass({
      .cls = data.asClass(),
      .meta = data.isa->asClass(),
      .name = data.name,
      .superclass = byName ? nullptr : reinterpret_cast<Class>(data.superclass),
      .superclassName = byName ? data.superclass->name : nullptr,
      .describe = describeClass,
      .classMetadata = nullptr,
      .metaMetadata = nullptr,
      .load = findLoad(data.isa->methods),
  });
}

// Code may read a literal's ivars before any message, and they have no offsets until its class is
// realized.
void finishLiteral(void *subject, Class cls) {
  auto &string = *static_cast<StringData *>(subject);
  if (cls == &stringClass)
    return adoptLiteral(string);
  string.isa = reinterpret_cast<ClassData *>(cls);
  realizeLocked(cls);
}

void loadLiteralsAndAliases(ImageLoad &image, const ImageData &data) {
  const ClassData *awaited = nullptr;
  for (StringData &string : data.strings)
    if (isPlaceholder(string.isa))
      image.await({nullptr, string.isa->name, finishLiteral, &string});
    else if (string.isa && std::exchange(awaited, string.isa) != string.isa)
      image.await({string.isa->asClass(), nullptr, finishLiteral, &string});

  const auto name = [](void *alias, Class cls) { aliasClass(cls, static_cast<char *>(alias)); };
  for (const AliasData &alias : data.aliases)
    if (ClassData *cls = alias.name ? *alias.reference : nullptr)
      image.await({isPlaceholder(cls) ? nullptr : cls->asClass(), cls->name, name,
                   const_cast<char *>(alias.name)});
}

} // namespace
} // namespace miniobjc::gnustep

using namespace miniobjc;
using namespace miniobjc::gnustep;

void __objc_load(ImageData *data) {
  const uint64_t version = std::exchange(data->version, loadedVersion);
  if (version == loadedVersion)
    return;
  if (version != currentVersion)
    fatal("an image has version %lu of the gnustep-2 ABI, which is unknown", version);

  ImageLoad image(data);
  if (image.sees("__objc_class_name_NSAutoreleasePool"))
    fatal("GNUstep's ABI cannot use a Foundation that GCC compiled, which would dereference its "
          "short string literals: compile with the flags of miniobjc-foundation");
  for (objc_selector &selector : data->selectors)
    if (selector.key)
      gnu::loadSelector(selector);
  image.begin();
  provideTinyStrings();
  loadProtocols(*data);
  Redefinitions redefinitions;
  const link_map *home = imageOf(data);
  for (ClassData *cls : data->classes) {
    if (!cls || isOverridden(*cls, home))
      continue;
    loadClass(image, *cls);
    redefinitions.note(cls->asClass());
  }
  for (const CategoryData &category : data->categories)
    if (category.name)
      image.addCategory(
          {category.className, &category, describeCategory, findLoad(category.classMethods)});
  for (ClassData *&reference : data->classReferences)
    if (isPlaceholder(reference))
      image.addReference(reinterpret_cast<Class *>(&reference), reference->name);
  loadLiteralsAndAliases(image, *data);
  image.link();
  redefinitions.apply();
  meetFoundation();
  image.finish();
}
