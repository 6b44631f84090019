/* The built-in root class, for programs with no Foundation. From C, reach it with objc_getClass. */
#ifndef MINIOBJC_OBJC_NSOBJECT_H
#define MINIOBJC_OBJC_NSOBJECT_H

#include <objc/NSObjCRuntime.h>
#include <objc/objc.h>

#ifdef __OBJC__

@class NSString, Protocol;
typedef struct _NSZone NSZone;

#ifdef __clang__
#define MINIOBJC_INSTANCETYPE instancetype
#else
#define MINIOBJC_INSTANCETYPE id
#endif

@protocol NSObject
/* NSObject compares and hashes addresses. */
- (BOOL)isEqual:(id)other;
@property(readonly) NSUInteger hash;

@property(readonly) Class superclass;
- (Class)class;
- (MINIOBJC_INSTANCETYPE)self;
- (BOOL)isProxy;
- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol *)protocol;
- (BOOL)respondsToSelector:(SEL)selector;

- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)object;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

- (MINIOBJC_INSTANCETYPE)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (MINIOBJC_INSTANCETYPE)autorelease OBJC_ARC_UNAVAILABLE;
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;
/* The miniobjc_zone that the object came from. */
- (NSZone *)zone OBJC_ARC_UNAVAILABLE;

/* "<Name: address>", and for a class its name. With no Foundation the result answers the messages
   of MiniobjcLiteral, below, once it is converted to id. */
@property(readonly, copy) NSString *description;
@optional
/* NSObject's sends -description. */
@property(readonly, copy) NSString *debugDescription;
@end

OBJC_ROOT_CLASS
@interface NSObject <NSObject> {
  Class isa;
}

/* Runs when the class's image is loaded: superclasses first, then categories. */
+ (void)load;
/* Runs once for each class, before its first message. Other threads wait for it. */
+ (void)initialize;

+ (MINIOBJC_INSTANCETYPE)alloc;
+ (MINIOBJC_INSTANCETYPE)allocWithZone:(NSZone *)zone;
+ (MINIOBJC_INSTANCETYPE)new;
- (MINIOBJC_INSTANCETYPE)init;
- (void)dealloc;

/* These send -copyWithZone: and -mutableCopyWithZone:, which a subclass supplies. */
- (id)copy;
- (id)mutableCopy;
+ (id)copyWithZone:(NSZone *)zone OBJC_ARC_UNAVAILABLE;
+ (id)mutableCopyWithZone:(NSZone *)zone OBJC_ARC_UNAVAILABLE;

/* Override these to refuse weak references, or if the class counts references itself. */
- (BOOL)allowsWeakReference;
- (BOOL)retainWeakReference;

+ (Class)class;
+ (Class)superclass;
+ (NSUInteger)hash;
+ (NSString *)description;
+ (NSString *)debugDescription;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol *)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;
- (IMP)methodForSelector:(SEL)selector;

/* The steps of forwarding, in order. The last aborts. */
+ (BOOL)resolveClassMethod:(SEL)selector;
+ (BOOL)resolveInstanceMethod:(SEL)selector;
- (id)forwardingTargetForSelector:(SEL)selector;
- (void)doesNotRecognizeSelector:(SEL)selector;
@end

/* What a string literal answers. Literals are equal when their text is, and are never deallocated.
   For GNUstep's ABI clang gives them the type NSString *, so convert one to id first. */
@protocol MiniobjcLiteral
/* The text, which lives as long as the string. */
- (const char *)UTF8String;
/* The number of UTF-16 units, and one of them. An index past the end aborts. */
- (NSUInteger)length;
- (unsigned short)characterAtIndex:(NSUInteger)index;
@end

/* The other ABIs need the class for any literal. Under GNUstep's, a program may define its own. */
#ifndef __OBJC_GNUSTEP_RUNTIME_ABI__
#include <objc/NSConstantString.h>
#endif

#endif

#endif
