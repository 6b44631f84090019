// Functions that mean something else in GCC's runtime than in Apple's.
#include "core.h"

#include <objc/encoding.h>
#include <objc/slot.h>

#include <string.h>

// A program whose module is the first to write @selector(name) may compare the two with ==.
SEL sel_registerName(const char *name) { return miniobjc_firstPlainSelector(name); }
SEL sel_getUid(const char *name) { return miniobjc_firstPlainSelector(name); }

const char *object_getClassName(id object) {
  return object ? class_getName(object_getClass(object)) : "Nil";
}

// A registered class lives on, so its instances stay usable.
void objc_disposeClassPair(Class cls) {
  if (!class_isMetaClass(cls) && objc_lookUpClass(class_getName(cls)) != cls)
    CORE(objc_disposeClassPair)(cls);
}

// An inherited method is changed where it is defined, and programs call the IMP that comes back.
IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char *types) {
  if (!types)
    return NULL;
  // Unlike class_getInstanceMethod, this asks no resolver.
  Method method = (Method)objc_get_slot2(cls, selector, NULL);
  return method ? method_setImplementation(method, imp)
                : CORE(class_replaceMethod)(cls, selector, imp, types);
}

// The layouts are for a garbage collector there, and setting one is silently ignored.
void class_setIvarLayout(Class cls, const uint8_t *layout) {
  if (objc_lookUpClass(class_getName(cls)) != cls)
    CORE(class_setIvarLayout)(cls, layout);
}

void class_setWeakIvarLayout(Class cls, const uint8_t *layout) {
  if (objc_lookUpClass(class_getName(cls)) != cls)
    CORE(class_setWeakIvarLayout)(cls, layout);
}

// ---- The types of a method, each of which comes with its frame offset.

typedef struct {
  const char *start; // NULL if there is no such type
  size_t length;
} Text;

// The result is at position 0.
static Text typeAt(Method method, size_t position) {
  const char *type = method_getTypeEncoding(method);
  for (; type && *type && position > 0; --position)
    type = objc_skip_argspec(type);
  const char *end = type && *type ? objc_skip_argspec(type) : NULL;
  return end ? (Text){type, (size_t)(end - type)} : (Text){NULL, 0};
}

static char *copyOut(Text text) { return text.start ? strndup(text.start, text.length) : NULL; }

static void writeOut(Text text, char *buffer, size_t size) {
  for (size_t index = 0; buffer && index < size; ++index)
    buffer[index] = (char)(index < text.length ? text.start[index] : 0);
}

char *method_copyReturnType(Method method) { return copyOut(typeAt(method, 0)); }

char *method_copyArgumentType(Method method, unsigned index) {
  return copyOut(typeAt(method, (size_t)index + 1));
}

void method_getReturnType(Method method, char *buffer, size_t size) {
  writeOut(typeAt(method, 0), buffer, size);
}

void method_getArgumentType(Method method, unsigned index, char *buffer, size_t size) {
  writeOut(typeAt(method, (size_t)index + 1), buffer, size);
}

// ---- Older names, which GCC's runtime exports but no longer declares.

IMP get_imp(Class cls, SEL selector) { return class_getMethodImplementation(cls, selector); }
IMP method_get_imp(Method method) { return method_getImplementation(method); }
