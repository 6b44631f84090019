// Flags: -w
// This module is loaded first, and knows the protocols only by name.
#import <objc/Object.h>

@protocol NSObject;
@protocol Late;

@interface Unaware : Object <NSObject, Late>
@end
@implementation Unaware
@end
