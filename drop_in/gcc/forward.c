// What GCC's runtime does with a message that no hook takes. It sends -forward:: the selector and
// the arguments in the form that __builtin_apply takes, or else it sends -doesNotRecognize:.
#include <objc/message.h>
#include <objc/runtime.h>

#include <stdio.h>
#include <stdlib.h>

#pragma GCC visibility push(hidden)
// The trampolines, for a result in registers and in memory.
void forwardInRegisters(void);
void forwardInMemory(void);
// They call this, and return the registers in the block that it returns, or zeros for NULL.
void *sendForward(id receiver, SEL selector, void *arguments);
#pragma GCC visibility pop

static void *sendIfKnown(bool *known, id receiver, const char *name, SEL missing, void *arguments) {
  SEL selector = sel_registerName(name);
  *known = class_respondsToSelector(object_getClass(receiver), selector);
  void *(*send)(id, SEL, SEL, void *) = (void *(*)(id, SEL, SEL, void *))objc_msgSend;
  return *known ? send(receiver, selector, missing, arguments) : NULL;
}

void *sendForward(id receiver, SEL selector, void *arguments) {
  bool known = false;
  void *result = sendIfKnown(&known, receiver, "forward::", selector, arguments);
  if (known)
    return result;
  // GCC's runtime reads a block of registers from this result too, but the methods return an object
  // or nothing.
  sendIfKnown(&known, receiver, "doesNotRecognize:", selector, NULL);
  if (known)
    return NULL;
  sendIfKnown(&known, receiver, "doesNotRecognizeSelector:", selector, NULL);
  const bool toClass = object_isClass(receiver);
  fprintf(stderr, "objc: %c[%s %s]: unrecognized selector sent to %s %p\n", toClass ? '+' : '-',
          object_getClassName(receiver), sel_getName(selector), toClass ? "class" : "instance",
          (void *)receiver);
  abort();
}

__attribute__((constructor)) static void takeUnhandledMessages(void) {
  objc_setForwardHandler(__extension__(void *) forwardInRegisters,
                         __extension__(void *) forwardInMemory);
}
