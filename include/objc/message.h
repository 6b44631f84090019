/* Sending messages. These are trampolines: cast one to the type of the method, then call it.

     double area = ((double (*)(id, SEL))objc_msgSend)(shape, sel_registerName("area"));

   A message to nil returns zero. A message that nothing handles aborts, naming the class and the
   selector. */
#ifndef MINIOBJC_OBJC_MESSAGE_H
#define MINIOBJC_OBJC_MESSAGE_H

#include <objc/objc.h>

/* A receiver, and the class at which the search for its method starts. */
struct objc_super {
  OBJC_UNRETAINED id receiver;
  OBJC_UNRETAINED Class super_class;
};

/* clang knows these names as built-ins with variadic types, which no method really has. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif

/* (id receiver, SEL selector, arguments...) */
MINIOBJC_API void objc_msgSend(void);
/* (struct objc_super *, SEL selector, arguments...): calls the method even if the receiver is nil.
 */
MINIOBJC_API void objc_msgSendSuper(void);
/* As objc_msgSendSuper, but the search starts at the superclass of `super_class`. */
MINIOBJC_API void objc_msgSendSuper2(void);
/* (id receiver, Method method, arguments...): calls the method with no search, even for nil. */
MINIOBJC_API void method_invoke(void);
/* An IMP that treats the message as one the receiver does not implement. */
MINIOBJC_API void _objc_msgForward(void);

/* For methods that return a struct through a hidden pointer. A message to nil leaves the struct as
   it was: compilers zero it themselves. On arm64 these are the same as the plain forms. */
MINIOBJC_API void objc_msgSend_stret(void);
MINIOBJC_API void objc_msgSendSuper_stret(void);
MINIOBJC_API void objc_msgSendSuper2_stret(void);
MINIOBJC_API void method_invoke_stret(void);
MINIOBJC_API void _objc_msgForward_stret(void);

/* For methods that return `long double` and `_Complex long double`, likewise. */
MINIOBJC_API void objc_msgSend_fpret(void);
MINIOBJC_API void objc_msgSend_fp2ret(void);

#ifdef __clang__
#pragma clang diagnostic pop
#endif

#if defined(__clang__) || defined(__cplusplus)
/* A call with no cast gets the variadic type that other runtimes' headers declare. */
#define objc_msgSend(...) ((id(*)(id, SEL, ...))objc_msgSend)(__VA_ARGS__)
#define objc_msgSend_stret(...) ((void (*)(id, SEL, ...))objc_msgSend_stret)(__VA_ARGS__)
#define objc_msgSend_fpret(...) ((long double (*)(id, SEL, ...))objc_msgSend_fpret)(__VA_ARGS__)
#else
/* GCC's C compiler warns of every call through a cast of a function's name, and no flag turns that
   off. It accepts an element of a constant array, which it folds to the same code and allows in
   static initializers. The weak reference keeps an unused array from needing the library. */
#define MINIOBJC_CASTABLE(function)                                                                \
  static void function##_weak(void) __attribute__((weakref(#function), noplt));                    \
  static void (*const function##_castable[])(void) __attribute__((unused)) = {function##_weak}
MINIOBJC_CASTABLE(objc_msgSend);
MINIOBJC_CASTABLE(objc_msgSend_stret);
MINIOBJC_CASTABLE(objc_msgSend_fpret);
MINIOBJC_CASTABLE(objc_msgSend_fp2ret);
MINIOBJC_CASTABLE(objc_msgSendSuper);
MINIOBJC_CASTABLE(objc_msgSendSuper_stret);
MINIOBJC_CASTABLE(objc_msgSendSuper2);
MINIOBJC_CASTABLE(objc_msgSendSuper2_stret);
MINIOBJC_CASTABLE(method_invoke);
MINIOBJC_CASTABLE(method_invoke_stret);
#define objc_msgSend (*objc_msgSend_castable[0])
#define objc_msgSend_stret (*objc_msgSend_stret_castable[0])
#define objc_msgSend_fpret (*objc_msgSend_fpret_castable[0])
#define objc_msgSend_fp2ret (*objc_msgSend_fp2ret_castable[0])
#define objc_msgSendSuper (*objc_msgSendSuper_castable[0])
#define objc_msgSendSuper_stret (*objc_msgSendSuper_stret_castable[0])
#define objc_msgSendSuper2 (*objc_msgSendSuper2_castable[0])
#define objc_msgSendSuper2_stret (*objc_msgSendSuper2_stret_castable[0])
#define method_invoke (*method_invoke_castable[0])
#define method_invoke_stret (*method_invoke_stret_castable[0])
#endif

/* The two-step send of the GNU ABIs: the IMP to call with the same receiver and selector. Never
   NULL. For nil it is a function that returns zero. */
MINIOBJC_API IMP objc_msg_lookup(id receiver, SEL selector);
MINIOBJC_API IMP objc_msg_lookup_super(struct objc_super *target, SEL selector);

/* If set, gives the IMP for a message that the receiver and its resolver have declined, or NULL.
   class_getMethodImplementation asks with a nil receiver. <objc/hooks.h> has its companions. */
MINIOBJC_EXTERN IMP (*__objc_msg_forward2)(id receiver, SEL selector);
/* If set, gives the IMP for a message that __objc_msg_forward2 has declined, or NULL. */
MINIOBJC_EXTERN IMP (*__objc_msg_forward)(SEL selector);

#endif
