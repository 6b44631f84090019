// The life of an object in Objective-C: the four ways to allocate it, its sizes and its isa. boy.c
// is the same program in C.
#import <miniobjc/isa.h>
#import <miniobjc/zone.h>
#import <objc/NSObject.h>
#import <objc/runtime.h>
#import <stdio.h>

@interface Boy : NSObject
@property const char *name;
@property const char *nickname;
@property double height;
@property int age;
@end

@implementation Boy
@end

@interface LoudBoy : Boy
@end

@implementation LoudBoy
+ (instancetype)allocWithZone:(NSZone *)zone {
  printf("+[%s %s] is honoured\n", class_getName(self), sel_getName(_cmd));
  return [super allocWithZone:zone];
}
@end

static void allocateFourWays(void) {
  Boy *allocated = [Boy alloc];
  Boy *initialized = [[Boy alloc] init];
  Boy *zoned = [Boy allocWithZone:NULL];
  Boy *fresh = [Boy new];
  printf("alloc           %p\n", (__bridge void *)allocated);
  printf("alloc + init    %p\n", (__bridge void *)initialized);
  printf("allocWithZone:  %p\n", (__bridge void *)zoned);
  printf("new             %p\n", (__bridge void *)fresh);

  bool distinct = allocated != initialized && allocated != zoned && allocated != fresh &&
                  initialized != zoned && initialized != fresh && zoned != fresh;
  printf("the four objects are distinct: %s\n", distinct ? "yes" : "no");
  printf("init returns its receiver: %s\n\n", [allocated init] == allocated ? "yes" : "no");
}

static void describe(__unsafe_unretained id object) {
  printf("pointer size    %zu\n", sizeof(id));
  printf("instance size   %zu\n", class_getInstanceSize([object class]));
  printf("allocated size  %zu, from the %s zone\n", miniobjc_allocated_size(object),
         miniobjc_object_zone(object)->name);

  uintptr_t word = miniobjc_isa_word(object);
  miniobjc_isa isa = miniobjc_isa_decode(word);
  printf("isa             0x%016lx: %s, class %s, count %u, %s destructor\n\n", word,
         isa.packed ? "packed" : "raw", class_getName(isa.cls), isa.inline_count,
         isa.has_destructor ? "a" : "no");
}

int main(void) {
  allocateFourWays();
  describe([Boy new]);
  (void)[[LoudBoy alloc] init];
}
