#import <Foundation/Foundation.h>

@interface Gauge : NSObject {
@protected
  char unit;
  unsigned isOn : 1, spare : 9, mode : 3;
  double level;
}
- (double)reading;
@end
