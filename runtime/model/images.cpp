#include "model/images.h"

#include "model/class_table.h"

#include <cerrno>
#include <dlfcn.h>

namespace miniobjc {
namespace {

// The dynamic linker has no name for the program, and its first argument may be anything.
const char *pathOf(const link_map &image) {
  if (*image.l_name)
    return image.l_name;
  static const char *const program = realpath("/proc/self/exe", nullptr);
  return program ? program : program_invocation_name;
}

// dladdr calls the program by its first argument.
bool hasName(const link_map &image, std::string_view name) {
  return name == pathOf(image) || (!*image.l_name && name == program_invocation_name);
}

Vector<Class> classesOfImageNamed(const char *name) {
  return namedClassesInOrder([name](Class cls) {
    const link_map *image = imageOf(cls);
    return image && name && hasName(*image, name);
  });
}

BOOL askDynamicLinker(Class cls, const char **name) {
  const link_map *image = imageOf(cls);
  *name = image ? pathOf(*image) : nullptr;
  return image != nullptr;
}

constinit std::atomic<objc_hook_getImageName> imageNameHook = askDynamicLinker;

} // namespace

link_map *imageOf(const void *address) {
  dl_find_object found;
  return _dl_find_object(const_cast<void *>(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

} // namespace miniobjc

using namespace miniobjc;

const char *class_getImageName(Class cls) {
  const char *name = nullptr;
  return cls && imageNameHook.load()(cls, &name) ? name : nullptr;
}

void objc_setHook_getImageName(objc_hook_getImageName hook, objc_hook_getImageName *previous) {
  replaceHook(imageNameHook, hook, previous);
}

const char **objc_copyImageNames(unsigned *count) {
  FlatSet<const void *> seen;
  Vector<const char *> names;
  for (Class cls : namedClasses())
    if (const char *name = nullptr; askDynamicLinker(cls, &name) && seen.insert(name).second)
      names.push_back(name);
  return copyList<const char *>(names, count);
}

const char **objc_copyClassNamesForImage(const char *image, unsigned *count) {
  Vector<const char *> names;
  for (Class cls : classesOfImageNamed(image))
    names.push_back(nameOf(cls));
  return copyList<const char *>(names, count);
}

Class *objc_copyClassesForImage(const char *image, unsigned *count) {
  return copyList<Class>(classesOfImageNamed(image), count);
}
