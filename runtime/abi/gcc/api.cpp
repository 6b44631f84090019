// <objc/runtime-gcc.h>: GCC's names for typed selectors, hooks and allocation.
#include "abi/gnu/typed_selectors.h"
#include "model/class.h"

#include <objc/hooks.h>
#include <objc/runtime-gcc.h>

namespace miniobjc::gcc {
namespace {

void *orAbort(void *memory, bool wanted, const char *function) {
  if (!memory && wanted)
    fatal("%s: out of memory", function);
  return memory;
}

} // namespace
} // namespace miniobjc::gcc

using namespace miniobjc;
using gcc::orAbort;

SEL sel_registerTypedName(const char *name, const char *types) {
  return gnu::registerTypedSelector(name, types);
}

const char *sel_getTypeEncoding(SEL selector) { return selector ? selector->types : nullptr; }

SEL sel_getTypedSelector(const char *name) {
  const Vector<SEL> typed = gnu::typedSelectorsNamed(name);
  return typed.size() == 1 ? typed.front() : nullptr;
}

SEL *sel_copyTypedSelectorList(const char *name, unsigned *count) {
  Vector<SEL> selectors = gnu::typedSelectorsNamed(name);
  if (name)
    selectors.push_back(internSelector(name));
  return copyList<SEL>(selectors, count);
}

objc_get_unknown_class_handler
objc_setGetUnknownClassHandler(objc_get_unknown_class_handler handler) {
  return std::exchange(_objc_lookup_class, handler);
}

void *objc_malloc(size_t size) { return orAbort(malloc(size), size != 0, __func__); }

void *objc_atomic_malloc(size_t size) { return objc_malloc(size); }

void *objc_calloc(size_t count, size_t size) {
  return orAbort(calloc(count, size), count && size, __func__);
}

void *objc_realloc(void *memory, size_t size) {
  return orAbort(realloc(memory, size), size != 0, __func__);
}

void objc_free(void *memory) { free(memory); }

// No header declares this any longer, but Debian's libsope1 imports it.
MINIOBJC_API BOOL __objc_responds_to(id object, SEL selector) {
  return class_respondsToSelector(classOf(object), selector);
}

void class_ivar_set_gcinvisible(Class, const char *, BOOL) {}
