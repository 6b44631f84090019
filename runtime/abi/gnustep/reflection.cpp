// libobjc2's own functions for selectors, classes and the encodings of blocks.
#include "abi/gnu/typed_selectors.h"
#include "model/class_table.h"
#include "model/encoding.h"
#include "model/protocol.h"

#include <miniobjc/isa.h>
#include <objc/blocks_runtime.h>
#include <objc/libobjc2.h>

using namespace miniobjc;

SEL sel_registerTypedName_np(const char *name, const char *types) {
  return gnu::registerTypedSelector(name, types);
}

const char *sel_getType_np(SEL selector) { return selector ? selector->types : nullptr; }

unsigned sel_copyTypedSelectors_np(const char *name, SEL *selectors, unsigned capacity) {
  const Vector<SEL> found = gnu::typedSelectorsNamed(name);
  std::copy_n(found.begin(), selectors ? std::min<size_t>(found.size(), capacity) : 0, selectors);
  return static_cast<unsigned>(found.size());
}

unsigned sel_copyTypes_np(const char *name, const char **types, unsigned capacity) {
  const Vector<SEL> found = gnu::typedSelectorsNamed(name);
  for (size_t index = 0; types && index < std::min<size_t>(found.size(), capacity); ++index)
    types[index] = found[index]->types;
  return static_cast<unsigned>(found.size());
}

SEL method_getTypedSelector_np(Method method) {
  if (!method || !method->description.types || !*method->description.types)
    return method_getName(method);
  return internTypedSelector(method->key(), method->description.types);
}

const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL selector, BOOL required,
                                            BOOL instance) {
  if (!protocol || !selector)
    return nullptr;
  const Guard guard(*classesLock);
  const auto *found = findRequirement(protocol, selector->key, required, instance);
  if (!found)
    return nullptr;
  return found->extendedTypes ? found->extendedTypes : found->description.types;
}

BOOL class_registerAlias_np(Class cls, const char *alias) {
  if (!cls || !alias)
    return NO;
  const Guard guard(*classesLock);
  return aliasClass(cls, alias);
}

Class alias_getClass(const char *alias) {
  Class cls = objc_lookUpClass(alias);
  return cls && strcmp(nameOf(cls), alias) != 0 ? cls : nullptr;
}

Class objc_next_class(void **state) {
  if (!state)
    return nullptr;
  auto *left = static_cast<Vector<Class> *>(*state ? *state : make<Vector<Class>>(namedClasses()));
  if (left->empty()) {
    Destroy()(left);
    *state = nullptr;
    return nullptr;
  }
  *state = left;
  Class cls = left->back();
  left->pop_back();
  return cls;
}

BOOL objc_registerSmallObjectClass_np(Class cls, uintptr_t tag) {
  return tag <= TAG_MASK && miniobjc_register_tagged_class(cls, static_cast<unsigned>(tag));
}

const char *block_getType_np(const void *block) {
  return _Block_signature(const_cast<void *>(block));
}

// The block and the receiver become the receiver and the selector, so every offset stays as it is.
char *block_copyIMPTypeEncoding_np(id block) {
  const char *signature = _Block_signature(block);
  if (!signature)
    return nullptr;
  SignatureCursor cursor(signature);
  Type result, itself, receiver;
  if (!cursor.next(result) || !cursor.next(itself) || !cursor.next(receiver) ||
      *receiver.code != '@')
    return nullptr;
  const String types =
      String(signature, itself.code) + '@' + String(itself.end, receiver.code) + ':' + receiver.end;
  return strdup(types.c_str());
}
