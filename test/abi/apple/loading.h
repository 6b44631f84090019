// What the program and its plug-in both see. The program's Base is larger than this says.
#include <objc/NSObject.h>

@protocol Named
- (NSObject *)name:(void (^)(int))block;
+ (int)count;
@property int rank;
@property(class) int limit;
@optional
- (char)initial;
+ (long)total;
@end

@interface Base : NSObject
- (int)answer;
@end

void note(const char *step);
