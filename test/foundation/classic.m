// For linking.sh: a program for GCC, which succeeds only on miniobjc.
#import <Foundation/Foundation.h>

int main(void) {
  NSAutoreleasePool *pool = [NSAutoreleasePool new];
  const BOOL isRight = [[@"a b" componentsSeparatedByString:@" "] count] == 2;
  [pool drain];
  return !isRight || !NSClassFromString(@"_NSBlock");
}
