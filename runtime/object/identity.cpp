// An object's class, and the questions that depend on it.
#include "dispatch/send.h"

namespace miniobjc {
namespace {

bool answersCoreMessagesItself(id object) {
  Class cls = classOf(object);
  if (cls && cls->has(ClassFlag::Meta))
    cls = instanceClassOf(cls);
  return !cls || !cls->has(ClassFlag::DefaultCore);
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

Class object_getClass(id object) {
  Class cls = classOf(object);
  while (cls && cls->has(ClassFlag::Hidden)) [[unlikely]]
    cls = cls->superclass;
  return cls;
}

const char *object_getClassName(id object) { return class_getName(classOf(object)); }

BOOL object_isClass(id object) { return class_isMetaClass(classOf(object)); }

void *object_getIndexedIvars(id object) {
  return hasIsa(object) ? reinterpret_cast<char *>(object) + class_getInstanceSize(classOf(object))
                        : nullptr;
}

id objc_opt_self(id object) {
  return answersCoreMessagesItself(object) ? send(object, Known::Self) : object;
}

Class objc_opt_class(id object) {
  if (answersCoreMessagesItself(object))
    return send<Class>(object, Known::Class);
  return object_isClass(object) ? reinterpret_cast<Class>(object) : classOf(object);
}

BOOL objc_opt_isKindOfClass(id object, Class cls) {
  return answersCoreMessagesItself(object) ? send<BOOL>(object, Known::IsKindOfClass, cls)
                                           : inherits(classOf(object), cls);
}

BOOL objc_opt_respondsToSelector(id object, SEL selector) {
  return answersCoreMessagesItself(object) ? send<BOOL>(object, Known::RespondsToSelector, selector)
                                           : class_respondsToSelector(classOf(object), selector);
}
