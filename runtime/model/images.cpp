#include "model/images.h"

#include "model/class_table.h"

#include <cerrno>
#include <dlfcn.h>

namespace miniobjc {
namespace {

BOOL askDynamicLinker(Class cls, const char **name) {
  const link_map *image = imageOf(cls);
  *name = !image ? nullptr : *image->l_name ? image->l_name : program_invocation_name;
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
  for (Class cls : namedClasses())
    if (const char *name = nullptr; image && askDynamicLinker(cls, &name) && !strcmp(name, image))
      names.push_back(nameOf(cls));
  return copyList<const char *>(names, count);
}
