/* Messages whose types are known only at run time, for language bindings and interpreters.

   Arguments are passed as an array of pointers to their values, without the receiver and the
   selector. Nothing is retained or released. Exceptions pass through every function here, and every
   function may be called from any thread. */
#ifndef MINIOBJC_INVOKE_H
#define MINIOBJC_INVOKE_H

#include <objc/objc.h>

/* Why a call failed. Where you pass NULL for one, the message goes to standard error. */
typedef struct miniobjc_error {
  char message[256];
} miniobjc_error;

/* Sends a message with the types of the method that the receiver, or its forwarding target, has for
   it. `result` may be NULL; a message to nil zeroes it. Returns false, having sent nothing, if
   there is no such method, its encoding is unusable, it takes other than `argument_count` arguments
   or its result is larger than `result_size`. */
MINIOBJC_API bool miniobjc_invoke(id receiver, SEL selector, void *const *arguments,
                                  size_t argument_count, void *result, size_t result_size,
                                  miniobjc_error *error);

/* ---- Signatures ---- */

typedef struct miniobjc_type {
  const char *encoding; /* of this type alone, without qualifiers */
  size_t size;          /* 0 for void; that of a pointer for an array argument */
  size_t alignment;
} miniobjc_type;

/* Only the runtime makes these. They never change and are never freed. */
typedef struct miniobjc_signature {
  const char *encoding;
  miniobjc_type result;
  size_t argument_count;
  const miniobjc_type *arguments;
} miniobjc_signature;

/* The signature for a method's encoding, such as "d@:i". Equal encodings give the same signature,
   and after the first time no lock is taken. NULL if the encoding is malformed, has a type that
   cannot be passed, more than 1,024 arguments, or more than 1 MiB of arguments and result. */
MINIOBJC_API const miniobjc_signature *miniobjc_signature_get(const char *encoding,
                                                              miniobjc_error *error);

/* Sends a message as compiled code with this signature would, forwarding included. For a variadic
   method, list the promoted types of the actual arguments. `result` may be NULL. */
MINIOBJC_API void miniobjc_send(const miniobjc_signature *signature, id receiver, SEL selector,
                                void *const *arguments, void *result);
/* The same, but calls `imp`: a superclass's method, for example. */
MINIOBJC_API void miniobjc_call(const miniobjc_signature *signature, IMP imp, id receiver,
                                SEL selector, void *const *arguments, void *result);

/* ---- Methods that are callbacks ---- */

/* A message as it arrived. It and all it points to are valid until the callback returns. */
typedef struct miniobjc_message {
  OBJC_UNRETAINED id receiver;
  SEL selector;
  const miniobjc_signature *signature;
  void *const *arguments;
  void *result; /* signature->result.size bytes, which start as zero */
} miniobjc_message;

typedef void (*miniobjc_callback)(const miniobjc_message *message, void *context);

/* An IMP with this encoding that calls `callback`. NULL on failure. */
MINIOBJC_API IMP miniobjc_imp_create(const char *encoding, miniobjc_callback callback,
                                     void *context, miniobjc_error *error);
/* Frees such an IMP, which nothing may call afterwards. False for any other IMP. */
MINIOBJC_API bool miniobjc_imp_destroy(IMP imp);

/* ---- Unhandled messages ---- */

typedef struct miniobjc_catcher {
  /* The encoding of a message, or NULL to leave the message alone. Without this function, the
     encoding is the one that the sender was compiled with, or else the one that every method of
     that name has; a message with neither is left alone. */
  const char *(*encoding)(id receiver, SEL selector, void *context);
  miniobjc_callback callback;
  void *context;
} miniobjc_catcher;

/* Catches the messages that a resolver, a Foundation and -forwardingTargetForSelector: have all
   declined, ahead of the forward handler. `catcher` is not copied; NULL removes it. Returns the one
   before. */
MINIOBJC_API const miniobjc_catcher *miniobjc_set_catcher(const miniobjc_catcher *catcher);

#endif
