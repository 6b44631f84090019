// What for...in needs of the runtime, and enumerating classes with a block.
#include "language/block.h"
#include "model/class_table.h"
#include "model/images.h"
#include "model/protocol.h"

#include <dlfcn.h>

namespace miniobjc {
namespace {

constinit std::atomic<void (*)(id)> mutationHandler = nullptr;

} // namespace
} // namespace miniobjc

using namespace miniobjc;

void objc_enumerationMutation(id collection) {
  void (*handler)(id) = mutationHandler;
  if (!handler)
    fatal("%s %p was changed while it was being enumerated", object_getClassName(collection),
          static_cast<void *>(collection));
  handler(collection);
}

void objc_setEnumerationMutationHandler(void (*handler)(id)) { mutationHandler = handler; }

void objc_enumerateClasses(const void *image, const char *namePrefix, Protocol *conformingTo,
                           Class subclassing, objc_class_visitor visitor) {
  link_map *wanted = nullptr;
  if (!image)
    wanted = imageOf(__builtin_return_address(0));
  else if (image != OBJC_DYNAMIC_CLASSES &&
           dlinfo(const_cast<void *>(image), RTLD_DI_LINKMAP, static_cast<void *>(&wanted)) != 0)
    return;
  auto *block = static_cast<Block *>(visitor);
  BOOL stop = !block;
  const auto matches = [=](Class cls) {
    return imageOf(cls) == wanted &&
           std::string_view(nameOf(cls)).starts_with(namePrefix ? namePrefix : "") &&
           (!subclassing || inherits(cls->superclass, subclassing));
  };
  for (Class cls : namedClassesInOrder(matches))
    if (!stop && (!conformingTo || conformsOrInherits(cls, conformingTo)))
      reinterpret_cast<void (*)(Block *, Class, BOOL *)>(block->invoke)(block, cls, &stop);
}
