// Three classes, one from the library of each ABI. ABI is the name of the one being compiled.
#include <objc/NSObject.h>

#if defined(__NEXT_RUNTIME__)
#define ABI apple
#define IS_apple
#elif defined(__clang__)
#define ABI gnustep
#define IS_gnustep
#else
#define ABI gcc
#define IS_gcc
#endif

#define JOIN_EXPANDED(left, right) left##right
#define JOIN(left, right) JOIN_EXPANDED(left, right)
#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)

@protocol Thing <NSObject>
+ (const char *)abi;
+ (Protocol *)thingProtocol;
- (int)weight;
- (void)fail;
// Returns what `other` throws, after a @finally and a rethrow of this ABI.
- (id)catchFrom:(id<Thing>)other;
@end

// A subclass compiled by GCC must see its superclass's ivars. The others need not.
#ifdef IS_gcc
#define THING_IVARS                                                                                \
  {                                                                                                \
    long _weights[3];                                                                              \
  }
#else
#define THING_IVARS
#endif

@interface appleThing : NSObject <Thing>
THING_IVARS
@end
@interface gnustepThing : NSObject <Thing>
THING_IVARS
@end
@interface gccThing : NSObject <Thing>
THING_IVARS
@end
