// A plug-in for host.cpp. It exports no entry point: the host finds its classes by their protocol.
#import <objc/NSObject.h>

@protocol Filter
- (double)filter:(double)sample;
@end

@interface Amplifier : NSObject <Filter>
@end

@implementation Amplifier
- (double)filter:(double)sample {
  return 3 * sample;
}
@end

@interface Smoother : NSObject <Filter>
@property double previous;
@end

@implementation Smoother
- (double)filter:(double)sample {
  return self.previous = (self.previous + sample) / 2;
}
@end

// The host passes this one over.
@interface Helper : NSObject
@end

@implementation Helper
@end
