/* Exceptions. A thrown object travels as a C++ exception of type `id`, so C++ can catch it with
   `catch (id)` and keep it in a std::exception_ptr, and @catch sees an `id` that C++ throws. */
#ifndef MINIOBJC_OBJC_OBJC_EXCEPTION_H
#define MINIOBJC_OBJC_OBJC_EXCEPTION_H

#include <objc/objc.h>

/* What @throw does. An instance of the built-in NSObject is retained until the last handler ends;
   any other object must outlive the exception by other means. `exception` may be nil. */
MINIOBJC_API void objc_exception_throw(id exception) __attribute__((noreturn));
/* Throws again what the innermost handler caught, whatever its language. */
MINIOBJC_API void objc_exception_rethrow(void) __attribute__((noreturn));
/* Compilers put these two around a handler. The first takes the unwinder's record and returns the
   object; if no object was thrown, the result is good only as the argument of a throw. */
MINIOBJC_API id objc_begin_catch(void *record);
MINIOBJC_API void objc_end_catch(void);
/* Calls std::terminate. */
MINIOBJC_API void objc_terminate(void) __attribute__((noreturn));

/* Each setter is safe on any thread and returns the function it replaces. NULL restores the
   default. */

/* Sees each object before it is thrown, and returns the one to throw. */
typedef id (*objc_exception_preprocessor)(id exception);
MINIOBJC_API objc_exception_preprocessor
objc_setExceptionPreprocessor(objc_exception_preprocessor preprocessor);

/* Says whether a @catch clause for `cls` takes `exception`, which may be nil. By default it takes
   instances of that class and its subclasses. @catch (id) takes every object without asking. */
typedef int (*objc_exception_matcher)(Class cls, id exception);
MINIOBJC_API objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher matcher);

/* Runs when nothing catches an object; the default is NULL. If it returns, the runtime prints the
   object's class and the program ends through its C++ terminate handler. */
typedef void (*objc_uncaught_exception_handler)(id exception);
MINIOBJC_API objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler);

/* The rest is libobjc2's. */

/* The variable behind objc_setUncaughtExceptionHandler. */
MINIOBJC_EXTERN void (*_objc_unexpected_exception)(id exception);

/* Names the class, or Nil, that stands for another language's exceptions in Objective-C compiled
   for GNUstep's ABI. A @catch clause for exactly that class gets the result of
   +exceptionWithForeignException:, which takes over the _Unwind_Exception. Throwing that object
   sends it -rethrow. */
MINIOBJC_EXTERN Class (*_objc_class_for_boxing_foreign_exception)(int64_t exceptionClass);

#endif
