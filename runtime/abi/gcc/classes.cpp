#include "abi/gcc/classes.h"

#include "abi/gcc/image/placeholder.h"
#include "language/built_in.h"
#include "language/constant_string.h"
#include "model/class_table.h"
#include "model/ivar.h"

// A module refers to one of these for each class that it uses, so that a missing class is an error
// at link time. Nothing reads them. For the classes that a Foundation defines too, see image/.
MINIOBJC_EXTERN const long __objc_class_name_Object = 0;
MINIOBJC_EXTERN const long __objc_class_name_Protocol = 0;
MINIOBJC_EXTERN const long __objc_class_name_NXConstantString = 0;

namespace miniobjc::gcc {
namespace {

struct Placeholder {
  std::string_view name;
  bool linked = false; // into any image so far
};
constinit std::array<Placeholder, 2> placeholders{{{"NSObject"}, {"NSConstantString"}}};

Placeholder *findPlaceholder(std::string_view name) {
  auto *found = std::ranges::find(placeholders, name, &Placeholder::name);
  return found == placeholders.end() ? nullptr : found;
}

void describeStringClass(Class cls) {
  using enum objc_ivar::Ownership;
  defineIvar(cls, {"c_string", "*", offsetof(StringLiteral, bytes), 8, 8, Unknown});
  defineIvar(cls, {"len", "I", offsetof(StringLiteral, size), 4, 4, Unknown});
  reserveInstanceSpace(cls, sizeof(StringLiteral), alignof(StringLiteral));
  Members members(cls);
  members.instance("cString", "r*16@0:8", [](StringLiteral *self, SEL) { return self->bytes; });
  members.instance("length", "I16@0:8", [](StringLiteral *self, SEL) { return self->size; });
}

} // namespace

void provideStringClass() {
  static constinit objc_class storage{};
  if (!storage.has(ClassFlag::Adopted) && !findClassLocked("NXConstantString"))
    defineBuiltInClass(storage, {"NXConstantString", findClassLocked("Object"), describeStringClass,
                                 ClassFlag::Uncounted});
}

void noteDefinition(const char *name) {
  if (Class holder = findClassLocked(name); holder && pairOf(holder).origin == Origin::BuiltIn)
    unnameClass(holder);
}

void noteLinkedReference(const char *name) {
  if (const Placeholder *placeholder = findPlaceholder(name); placeholder && !placeholder->linked)
    noteDefinition(name);
}

} // namespace miniobjc::gcc

using namespace miniobjc;

void miniobjc_notePlaceholder(const char *name) {
  const Guard guard(*classesLock);
  if (gcc::Placeholder *placeholder = gcc::findPlaceholder(name))
    placeholder->linked = true;
}
