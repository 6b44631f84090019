// For linking.sh. It uses each kind of symbol that miniobjc-foundation provides or displaces.
// Needs: arc
#import <Foundation/Foundation.h>

int main(void) {
  __weak id weak;
  __block int total = 0;
  @autoreleasepool {
    NSArray *list = [@[] arrayByAddingObject:@{@"key" : @3, @"empty" : @{}}];
    weak = list;
    [[NSBlockOperation blockOperationWithBlock:^{
      total += [list[0][@"key"] intValue];
    }] start];
  }
  return total != 3 || weak;
}
