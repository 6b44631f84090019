/* Allocation, classes, methods, ivars, properties and protocols.

   Unless a comment says otherwise, a function given nil or NULL does nothing and returns nil, NULL,
   NO or zero. What a function with "copy" in its name returns is the caller's to free(). Its lists
   end in NULL, have their length stored through `count` if that is not NULL, and are NULL when
   empty. Every other result belongs to the runtime and lives as long as its class. */
#ifndef MINIOBJC_OBJC_RUNTIME_H
#define MINIOBJC_OBJC_RUNTIME_H

#include <objc/encoding.h>
#include <objc/message.h>
#include <objc/objc.h>

typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct objc_property *objc_property_t;
typedef struct objc_category *Category;
#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_protocol Protocol;
#endif

struct objc_method_description {
  SEL name;
  const char *types;
};

/* One item of a property's attribute string, such as {"T", "i"} or {"N", ""}. */
typedef struct {
  const char *name;
  const char *value;
} objc_property_attribute_t;

/* ---- Allocation. The caller owns one reference to each new object. ---- */

/* [cls alloc] and [cls allocWithZone:nil], with no message unless the class overrides one. */
MINIOBJC_API id objc_alloc(Class cls) OBJC_RETURNS_RETAINED;
MINIOBJC_API id objc_allocWithZone(Class cls) OBJC_RETURNS_RETAINED;
/* [[cls alloc] init] and [cls new], likewise. */
MINIOBJC_API id objc_alloc_init(Class cls) OBJC_RETURNS_RETAINED;
MINIOBJC_API id objc_opt_new(Class cls) OBJC_RETURNS_RETAINED;

/* The bodies of +alloc, +allocWithZone: (which ignores its zone), -init and -dealloc. `cls` must
   not be Nil. */
MINIOBJC_API id _objc_rootAlloc(Class cls) OBJC_RETURNS_RETAINED;
MINIOBJC_API id _objc_rootAllocWithZone(Class cls, void *zone) OBJC_RETURNS_RETAINED;
MINIOBJC_API id _objc_rootInit(id object);
MINIOBJC_API void _objc_rootDealloc(id object);

/* Sets what the calls above return when allocation fails. The default, which NULL restores, aborts
   with a message that names the class. */
MINIOBJC_API void _objc_setBadAllocHandler(id (*handler)(Class cls));

/* A zeroed instance followed by `extraBytes`, with its C++ ivars constructed. nil on failure. */
MINIOBJC_API id class_createInstance(Class cls, size_t extraBytes) OBJC_RETURNS_RETAINED;
/* The same from a miniobjc_zone (<miniobjc/zone.h>). NULL stands for the default zone. */
MINIOBJC_API id class_createInstanceFromZone(Class cls, size_t extraBytes,
                                             void *zone) OBJC_RETURNS_RETAINED;
/* Makes an instance in the caller's zeroed, aligned `bytes`. nil if a constructor fails. End it
   with objc_destructInstance, never with its last release. */
MINIOBJC_API id objc_constructInstance(Class cls, void *bytes) OBJC_ARC_UNAVAILABLE;
/* Destroys the ivars, associations and weak references, frees nothing, and returns `object`. */
MINIOBJC_API void *objc_destructInstance(id object) OBJC_ARC_UNAVAILABLE;
/* objc_destructInstance, then returns the memory to its zone. Returns nil. */
MINIOBJC_API id object_dispose(id object) OBJC_ARC_UNAVAILABLE;
/* A bytewise copy, `extraBytes` included, that retains strong ivars and registers weak ones. It
   runs no constructor. Only Apple's ABI says which objects in a struct are owned. Under the others,
   a class with a destructor and an ivar of such a struct gets a message and nil. Below a root
   class that was compiled for gnustep-2.x, object_copy takes the whole size, as in libobjc2. */
MINIOBJC_API id object_copy(id object, size_t extraBytes) OBJC_RETURNS_RETAINED;
MINIOBJC_API id object_copyFromZone(id object, size_t extraBytes, void *zone) OBJC_RETURNS_RETAINED;

/* ---- Objects ---- */

MINIOBJC_API Class object_getClass(id object);
/* Changes the object's class and returns the old one. A tagged pointer keeps its class. */
MINIOBJC_API Class object_setClass(id object, Class cls);
/* Whether `object` is a class or a metaclass. */
MINIOBJC_API BOOL object_isClass(id object);

/* [object self], [object class], -isKindOfClass: and -respondsToSelector:, with no message unless
   the class overrides one of them. */
MINIOBJC_API id objc_opt_self(id object);
MINIOBJC_API Class objc_opt_class(id object);
MINIOBJC_API BOOL objc_opt_isKindOfClass(id object, Class cls);
MINIOBJC_API BOOL objc_opt_respondsToSelector(id object, SEL selector);

/* Read and write an object ivar as its strong or weak ownership asks. An ivar whose ownership is
   unknown is written unretained, or as a strong one by the "WithStrongDefault" forms. */
MINIOBJC_API id object_getIvar(id object, Ivar ivar);
MINIOBJC_API void object_setIvar(id object, Ivar ivar, id value);
MINIOBJC_API void object_setIvarWithStrongDefault(id object, Ivar ivar, id value);
/* The same by name. They return the ivar, or NULL if there is none. */
MINIOBJC_API Ivar object_getInstanceVariable(id object, const char *name, void **value);
MINIOBJC_API Ivar object_setInstanceVariable(id object, const char *name, void *value);
MINIOBJC_API Ivar object_setInstanceVariableWithStrongDefault(id object, const char *name,
                                                              void *value);

typedef uintptr_t objc_AssociationPolicy;
enum {
  OBJC_ASSOCIATION_ASSIGN = 0,
  OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
  OBJC_ASSOCIATION_COPY_NONATOMIC = 3,
  OBJC_ASSOCIATION_RETAIN = 01401,
  OBJC_ASSOCIATION_COPY = 01403
};

/* Attaches `value` to `object` until the object is destroyed. nil removes the key. Keys are
   compared as addresses, except that selectors of one name are one key. */
MINIOBJC_API void objc_setAssociatedObject(id object, const void *key, id value,
                                           objc_AssociationPolicy policy);
/* The value under `key`; retained and autoreleased if its policy is atomic. */
MINIOBJC_API id objc_getAssociatedObject(id object, const void *key);
MINIOBJC_API void objc_removeAssociatedObjects(id object);

/* See <objc/objc-arc.h>. */
MINIOBJC_API id objc_loadWeak(id *location);
MINIOBJC_API id objc_storeWeak(id *location, id object);

/* ---- Finding classes ---- */

/* The registered class with this name or alias. If there is none, the hook is asked, unless this
   thread is already asking it for that name. */
MINIOBJC_API Class objc_getClass(const char *name);
MINIOBJC_API Class objc_getMetaClass(const char *name);
/* objc_getClass without the hook. */
MINIOBJC_API Class objc_lookUpClass(const char *name);
/* objc_getClass, but a missing class aborts. */
MINIOBJC_API Class objc_getRequiredClass(const char *name);
/* Fills `buffer` with at most `capacity` classes and returns how many are registered. */
MINIOBJC_API int objc_getClassList(OBJC_UNRETAINED Class *buffer, int capacity);
MINIOBJC_API OBJC_UNRETAINED Class *objc_copyClassList(unsigned int *count);

/* A hook stores its answer and returns YES, or passes the question to the hook it replaced, which
   the setter stores through `previous` and which is never NULL. */
typedef BOOL (*objc_hook_getClass)(const char *name, OBJC_UNRETAINED Class *result);
typedef BOOL (*objc_hook_getImageName)(Class cls, const char **result);
MINIOBJC_API void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass *previous);
MINIOBJC_API void objc_setHook_getImageName(objc_hook_getImageName hook,
                                            objc_hook_getImageName *previous);

/* The path of the program or library that defines the class; NULL for one made at run time. */
MINIOBJC_API const char *class_getImageName(Class cls);
/* The paths of the images that define classes, and one image's classes or their names, in the order
   of their definitions. Free the list only, not the strings. */
MINIOBJC_API const char **objc_copyImageNames(unsigned int *count);
MINIOBJC_API const char **objc_copyClassNamesForImage(const char *image, unsigned int *count);
MINIOBJC_API OBJC_UNRETAINED Class *objc_copyClassesForImage(const char *image,
                                                             unsigned int *count);

/* Calls `block`, of type void (^)(Class, BOOL *stop), for each class of an image that passes the
   filters which are not NULL, in the order of their definitions. `image` is a dlopen handle, NULL
   for the caller's own image, or OBJC_DYNAMIC_CLASSES for the classes made at run time. */
#define OBJC_DYNAMIC_CLASSES ((const void *)-1)
#ifdef __BLOCKS__
typedef void (^objc_class_visitor)(Class cls, BOOL *stop);
#else
typedef void *objc_class_visitor;
#endif
#ifdef __clang__
/* A jump would hide the caller. */
__attribute__((not_tail_called))
#endif
MINIOBJC_API void
objc_enumerateClasses(const void *image, const char *namePrefix, Protocol *conformingTo,
                      Class subclassing, objc_class_visitor block);

/* ---- Making classes ---- */

/* A new class and metaclass, each followed by `extraBytes`. Nil makes a root class. Returns Nil if
   the name is taken or the superclass is not a registered class. */
MINIOBJC_API Class objc_allocateClassPair(Class superclass, const char *name, size_t extraBytes);
/* Adds an ivar aligned to 2 to the power `log2Alignment`. NO if the class is registered or a
   metaclass, if it has an ivar of that name, or if an instance would reach 4 GiB. */
MINIOBJC_API BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2Alignment,
                                const char *types);
/* Fixes the layout and makes the class visible by name. */
MINIOBJC_API void objc_registerClassPair(Class cls);
/* Frees a class made at run time, which must have no instances. One that has subclasses or was
   compiled is refused with a message. */
MINIOBJC_API void objc_disposeClassPair(Class cls);
/* A registered class with the superclass, ivars, properties and protocols of `original`, and copies
   of its instance methods. The two share one metaclass, so disposing of `original` afterwards frees
   only its name. Nil if the name is taken or `original` is not registered. */
MINIOBJC_API Class objc_duplicateClass(Class original, const char *name, size_t extraBytes);

/* ---- Classes ---- */

/* "nil" for Nil. */
MINIOBJC_API const char *class_getName(Class cls);
MINIOBJC_API BOOL class_isMetaClass(Class cls);
MINIOBJC_API Class class_getSuperclass(Class cls);
/* Changes what the class inherits, but not its layout, and returns the old superclass. A cycle is
   refused with a message, and Nil is returned. */
MINIOBJC_API Class class_setSuperclass(Class cls, Class superclass);
MINIOBJC_API int class_getVersion(Class cls);
MINIOBJC_API void class_setVersion(Class cls, int version);
/* The end of the last ivar, rounded up to 8. */
MINIOBJC_API size_t class_getInstanceSize(Class cls);

/* ---- Ivars ---- */

/* Searches the class, then its superclasses. */
MINIOBJC_API Ivar class_getInstanceVariable(Class cls, const char *name);
/* The same for the metaclass, which inherits the root class's ivars. */
MINIOBJC_API Ivar class_getClassVariable(Class cls, const char *name);
/* The class's own ivars, in order. */
MINIOBJC_API Ivar *class_copyIvarList(Class cls, unsigned int *count);
MINIOBJC_API const char *ivar_getName(Ivar ivar);
MINIOBJC_API const char *ivar_getTypeEncoding(Ivar ivar);
MINIOBJC_API ptrdiff_t ivar_getOffset(Ivar ivar);

/* Which words of the class's own ivars are strong, or weak. Each byte skips as many words as its
   high half says, then marks as many as its low half says; zero ends the string. NULL if none is.
   The setters apply only before objc_registerClassPair, to the ivars added so far. */
MINIOBJC_API const uint8_t *class_getIvarLayout(Class cls);
MINIOBJC_API const uint8_t *class_getWeakIvarLayout(Class cls);
MINIOBJC_API void class_setIvarLayout(Class cls, const uint8_t *layout);
MINIOBJC_API void class_setWeakIvarLayout(Class cls, const uint8_t *layout);

/* ---- Methods. A change reaches every thread before the call that makes it returns. ---- */

/* Search the class, then its superclasses, then ask +resolveInstanceMethod: or its kin. */
MINIOBJC_API Method class_getInstanceMethod(Class cls, SEL selector);
MINIOBJC_API Method class_getClassMethod(Class cls, SEL selector);
MINIOBJC_API BOOL class_respondsToSelector(Class cls, SEL selector);
/* What a message would call, after +initialize. If there is no such method, _objc_msgForward or
   what a Foundation's forwarding hook gives. */
MINIOBJC_API IMP class_getMethodImplementation(Class cls, SEL selector);
MINIOBJC_API IMP class_getMethodImplementation_stret(Class cls, SEL selector);
/* The same for the class of an object. */
MINIOBJC_API IMP object_getMethodImplementation(id object, SEL selector);
MINIOBJC_API IMP object_getMethodImplementation_stret(id object, SEL selector);
/* Older names of class_getMethodImplementation and class_respondsToSelector. */
MINIOBJC_API IMP class_lookupMethod(Class cls, SEL selector);
MINIOBJC_API BOOL class_respondsToMethod(Class cls, SEL selector);
/* The class's own methods. Those of a category, or from class_addMethod, come before older ones,
   and those that they hide are listed too. A category's properties and protocols also come first.
 */
MINIOBJC_API Method *class_copyMethodList(Class cls, unsigned int *count);

/* Adds a method, or overrides an inherited one. NO if the class has its own. Copies `types`.
   A NULL `imp` hides an inherited method, unless the runtime itself sends that selector. */
MINIOBJC_API BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char *types);
/* Changes the class's own method and returns its old IMP, or adds one and returns NULL. */
MINIOBJC_API IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char *types);
/* Returns the old IMP. */
MINIOBJC_API IMP method_setImplementation(Method method, IMP imp);
MINIOBJC_API void method_exchangeImplementations(Method first, Method second);
/* Looks up again whatever the class and its subclasses have cached; every class for Nil. */
MINIOBJC_API void _objc_flush_caches(Class cls);

MINIOBJC_API SEL method_getName(Method method);
MINIOBJC_API IMP method_getImplementation(Method method);
MINIOBJC_API const char *method_getTypeEncoding(Method method);
MINIOBJC_API struct objc_method_description *method_getDescription(Method method);
/* <objc/encoding.h> has the functions that take a method's encoding apart. */

/* An IMP that calls a copy of `block` with the receiver and then the message's arguments, without
   the selector. NULL for nil, or if memory has run out. */
MINIOBJC_API IMP imp_implementationWithBlock(id block);
/* The block behind such an IMP, not retained; nil for any other IMP. */
MINIOBJC_API id imp_getBlock(IMP imp);
/* Releases the block and frees the IMP, which nothing may call afterwards. NO for any other IMP. */
MINIOBJC_API BOOL imp_removeBlock(IMP imp);

/* ---- Forwarding and other handlers ---- */

/* Sets the IMPs that receive a message, with its arguments, once the receiver's resolver and
   -forwardingTargetForSelector: have declined it. The second serves struct returns on x86-64. With
   none set, the receiver gets -doesNotRecognizeSelector:. */
MINIOBJC_API void objc_setForwardHandler(void *handler, void *structHandler);

/* Called by for...in when the collection has changed. Aborts unless a handler is set. */
MINIOBJC_API void objc_enumerationMutation(id collection);
MINIOBJC_API void objc_setEnumerationMutationHandler(void (*handler)(id collection));

/* ---- Properties ---- */

/* Searches the class, then its superclasses. Class properties are the metaclass's. */
MINIOBJC_API objc_property_t class_getProperty(Class cls, const char *name);
MINIOBJC_API objc_property_t *class_copyPropertyList(Class cls, unsigned int *count);
/* NO if the class has or inherits a property of that name. Copies the strings. */
MINIOBJC_API BOOL class_addProperty(Class cls, const char *name,
                                    const objc_property_attribute_t *attributes,
                                    unsigned int count);
/* Changes the attributes of the class's own property, or adds one. */
MINIOBJC_API void class_replaceProperty(Class cls, const char *name,
                                        const objc_property_attribute_t *attributes,
                                        unsigned int count);
MINIOBJC_API const char *property_getName(objc_property_t property);
MINIOBJC_API const char *property_getAttributes(objc_property_t property);
/* One free() releases the list and its strings. */
MINIOBJC_API objc_property_attribute_t *property_copyAttributeList(objc_property_t property,
                                                                   unsigned int *count);
/* "" for an attribute with no value; NULL for one that is absent. */
MINIOBJC_API char *property_copyAttributeValue(objc_property_t property, const char *name);

/* What compilers call for synthesized accessors. `offset` is the ivar's. `copy` is 0 to retain the
   value, 1 to send it -copyWithZone: and 2 for -mutableCopyWithZone:. Below a root class that
   was compiled for gnustep-2.x, 1 sends -copy, as in libobjc2. */
MINIOBJC_API id objc_getProperty(id object, SEL selector, ptrdiff_t offset, BOOL atomic);
MINIOBJC_API void objc_setProperty(id object, SEL selector, ptrdiff_t offset, id value, BOOL atomic,
                                   signed char copy);
MINIOBJC_API void objc_setProperty_atomic(id object, SEL selector, id value, ptrdiff_t offset);
MINIOBJC_API void objc_setProperty_nonatomic(id object, SEL selector, id value, ptrdiff_t offset);
MINIOBJC_API void objc_setProperty_atomic_copy(id object, SEL selector, id value, ptrdiff_t offset);
MINIOBJC_API void objc_setProperty_nonatomic_copy(id object, SEL selector, id value,
                                                  ptrdiff_t offset);
/* Copy a struct, or assign a C++ object through `assign`, to or from an ivar. */
MINIOBJC_API void objc_copyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic,
                                  BOOL hasStrong);
MINIOBJC_API void objc_copyCppObjectAtomic(void *to, const void *from,
                                           void (*assign)(void *to, const void *from));

/* ---- Protocols ---- */

MINIOBJC_API Protocol *objc_getProtocol(const char *name);
MINIOBJC_API Protocol *OBJC_UNRETAINED *objc_copyProtocolList(unsigned int *count);
/* Whether the class itself adopts the protocol, or one that includes it. Superclasses do not
   count. */
MINIOBJC_API BOOL class_conformsToProtocol(Class cls, Protocol *protocol);
MINIOBJC_API Protocol *OBJC_UNRETAINED *class_copyProtocolList(Class cls, unsigned int *count);
/* NO if the class conforms already. */
MINIOBJC_API BOOL class_addProtocol(Class cls, Protocol *protocol);

MINIOBJC_API const char *protocol_getName(Protocol *protocol);
MINIOBJC_API BOOL protocol_isEqual(Protocol *first, Protocol *second);
MINIOBJC_API BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other);
MINIOBJC_API Protocol *OBJC_UNRETAINED *protocol_copyProtocolList(Protocol *protocol,
                                                                  unsigned int *count);
/* Search the protocol and those it includes. A missing method gives {NULL, NULL}. */
MINIOBJC_API struct objc_method_description
protocol_getMethodDescription(Protocol *protocol, SEL selector, BOOL required, BOOL instance);
MINIOBJC_API objc_property_t protocol_getProperty(Protocol *protocol, const char *name,
                                                  BOOL required, BOOL instance);
/* List the protocol's own members. protocol_copyPropertyList is for required instance ones. */
MINIOBJC_API struct objc_method_description *
protocol_copyMethodDescriptionList(Protocol *protocol, BOOL required, BOOL instance,
                                   unsigned int *count);
MINIOBJC_API objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned int *count);
MINIOBJC_API objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned int *count,
                                                         BOOL required, BOOL instance);

/* A new protocol, to fill in and then register. NULL if the name is taken. Adding to a registered
   protocol, or including an unregistered one, is refused with a message. */
MINIOBJC_API Protocol *objc_allocateProtocol(const char *name);
MINIOBJC_API void protocol_addMethodDescription(Protocol *protocol, SEL selector, const char *types,
                                                BOOL required, BOOL instance);
MINIOBJC_API void protocol_addProperty(Protocol *protocol, const char *name,
                                       const objc_property_attribute_t *attributes,
                                       unsigned int count, BOOL required, BOOL instance);
MINIOBJC_API void protocol_addProtocol(Protocol *protocol, Protocol *included);
MINIOBJC_API void objc_registerProtocol(Protocol *protocol);

#include <objc/libobjc2.h>
#include <objc/runtime-gcc.h>

#endif
