// How libobjc2 finds a message's method. A selector's types are part of its identity there, so a
// method overrides or replaces only one whose types are the same.
#include "core.h"

#include <objc/blocks_runtime.h>
#include <objc/hooks.h>
#include <objc/libobjc2.h>
#include <objc/message.h>
#include <objc/slot.h>

#include <string.h>

// Takes the next character that tells types apart. Qualifiers and numbers do not, and a pointer to
// characters has three spellings.
static int nextCode(const char **types) {
  const char *at = *types + strspn(*types, "rnNoORVA!0123456789");
  const bool isString = at[0] == '^' && (at[1] == 'c' || at[1] == 'C');
  *types = at + 1 + isString;
  return isString ? '*' : (unsigned char)*at;
}

// Absent types match any.
static bool typesMatch(const char *first, const char *second) {
  if (!first || !second || first == second)
    return true;
  for (;;) {
    const int one = nextCode(&first), other = nextCode(&second);
    if (!one || !other)
      return true;
    if (one != other)
      return false;
  }
}

BOOL sel_isEqual(SEL first, SEL second) {
  if (first == second || !first || !second)
    return first == second;
  // A selector's record is its dispatch key and its types.
  const char *const *one = (const char *const *)first, *const *other = (const char *const *)second;
  return one[0] == other[0] && typesMatch(one[1], other[1]);
}

static IMP askMismatchHook(Class cls, SEL selector, Method method) {
  if (_objc_selector_type_mismatch2)
    return _objc_selector_type_mismatch2(cls, selector, (struct objc_slot2 *)method);
  if (_objc_selector_type_mismatch)
    return _objc_selector_type_mismatch(cls, selector, objc_get_slot(cls, selector))->method;
  return method_getImplementation(method);
}

static IMP chooseByTypes(Class cls, SEL selector, const Method *methods, size_t count) {
  bool typesMatter = _objc_selector_type_mismatch2 || _objc_selector_type_mismatch;
  for (size_t index = 1; index < count && !typesMatter; ++index)
    typesMatter =
        !typesMatch(method_getTypeEncoding(methods[0]), method_getTypeEncoding(methods[index]));
  if (!typesMatter)
    return NULL;
  for (size_t index = 0; index < count; ++index)
    if (typesMatch(sel_getType_np(selector), method_getTypeEncoding(methods[index])))
      return method_getImplementation(methods[index]);
  return askMismatchHook(cls, selector, methods[0]);
}

static void *keep(void *pointer) { return pointer; }
static long long returnZero(void) { return 0; }

__attribute__((constructor)) static void start(void) {
  miniobjc_replaceLibobjc2(chooseByTypes);
  // Retaining a stack block copies it.
  Class stackBlock = objc_lookUpClass("_NSConcreteStackBlock");
  class_addMethod(stackBlock, sel_registerName("retain"), MINIOBJC_IMP(_Block_copy), "@16@0:8");
  class_addMethod(stackBlock, sel_registerName("release"), MINIOBJC_IMP(keep), "Vv16@0:8");
  class_addMethod(stackBlock, sel_registerName("autorelease"), MINIOBJC_IMP(keep), "@16@0:8");
  // A message that nothing handles returns zero, or the address of its result in memory.
  objc_setForwardHandler(__extension__(void *) returnZero, __extension__(void *) keep);
}
