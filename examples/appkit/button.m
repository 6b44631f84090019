// A window with a button, under ARC:
//
//   clang -fobjc-arc button.m $(pkg-config --cflags --libs miniobjc-appkit)
#import <AppKit/AppKit.h>

@interface BlockButton : NSButton
@property(copy) void (^handler)(void);
@end

@implementation BlockButton
- (instancetype)initWithFrame:(NSRect)frame {
  self = [super initWithFrame:frame];
  self.target = self;
  self.action = @selector(clicked:);
  return self;
}
- (void)clicked:(id)sender {
  if (sender == self)
    self.handler();
}
@end

int main(void) {
  @autoreleasepool {
    [NSApplication sharedApplication];
    NSWindow *window = [[NSWindow alloc] initWithContentRect:NSMakeRect(100, 100, 240, 80)
                                                   styleMask:NSTitledWindowMask
                                                     backing:NSBackingStoreBuffered
                                                       defer:NO];
    window.title = @"miniobjc";
    BlockButton *button = [[BlockButton alloc] initWithFrame:NSZeroRect];
    button.title = @"Click me";
    window.contentView = button;

    __weak NSButton *weakButton = button;
    __block int clicks = 0;
    button.handler = ^{
      ++clicks;
      weakButton.title =
          [NSString stringWithFormat:@"Clicked %@ time%s", @(clicks), clicks == 1 ? "" : "s"];
      puts(weakButton.title.UTF8String);
      fflush(stdout);
    };
    [window makeKeyAndOrderFront:nil];
    [NSApp run];
  }
}
