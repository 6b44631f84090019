// The programs that the tools are tried on. The first argument names one.
// Flags: -gdwarf-4 -Wno-unused-parameter
#import <objc/NSObject.h>
#import <objc/blocks_runtime.h>
#import <objc/message.h>
#import <objc/objc-arc.h>
#import <objc/runtime.h>

#include <miniobjc/zone.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

@interface Boy : NSObject {
@public
  id name;
  double height;
  long score;
  int age;
}
@end
@implementation Boy
- (int)age {
  return age;
}
- (void)wave {
}
+ (id)friend {
  return [[self alloc] init];
}
@end

@interface Loose : NSObject {
@public
  char first;
  double second;
  char third;
  double fourth;
  unsigned on : 1, off : 1;
  char bytes[100];
}
@end
@implementation Loose
@end

@interface Custom : NSObject
@end
@implementation Custom
+ (id)alloc {
  return [super alloc];
}
@end

// Its +initialize allocates, and its +alloc does not.
@interface Single : NSObject
@end
@implementation Single
static id single;
+ (void)initialize {
  single = class_createInstance(self, 0);
}
+ (id)alloc {
  return single;
}
@end

@interface Cluster : NSObject
@end
@interface Member : Cluster
@end
@implementation Cluster
+ (id)alloc {
  return class_createInstance([Member class], 0);
}
@end
@implementation Member
@end

static id kept[4];

static void cluster(void) { [[Cluster alloc] release]; }

static void paths(void) {
  [[Custom alloc] release];
  [[Custom alloc] release];
  (void)[Single alloc];
  object_dispose(class_createInstance([Single class], 100));
  [[Boy new] release];
  [[Boy friend] release];
  [((id(*)(Class, SEL))objc_msgSend)([Boy class], @selector(alloc)) release];
  miniobjc_zone *arena = miniobjc_arena_create();
  [class_createInstanceFromZone([Boy class], 0, arena) release];
  printf("%d\n", miniobjc_arena_destroy(arena));
}

static void life(void) {
  Boy *boy = [Boy new];
  errno = 77;
  [boy wave];
  [boy wave];
  objc_retain(boy);
  [boy release];
  objc_release(boy);
  printf("%d\n", errno);
}

static void census(void) {
  id boys[10];
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 10; ++i)
      boys[i] = [Boy friend];
    for (int i = 0; i < 10; ++i)
      [boys[i] release];
  }
  kept[0] = [Boy new];
  kept[1] = [Loose new];
  id changing = class_createInstance([Custom class], 100);
  object_setClass(changing, [Boy class]);
  [changing release];
}

static pthread_barrier_t barrier;
static void *hold(__attribute__((unused)) void *argument) {
  id boys[5];
  for (int i = 0; i < 5; ++i)
    boys[i] = [Boy new];
  pthread_barrier_wait(&barrier);
  for (int i = 0; i < 4; ++i)
    [boys[i] release];
  return boys[4];
}

static void threads(void) {
  pthread_t workers[4];
  pthread_barrier_init(&barrier, NULL, 4);
  for (int i = 0; i < 4; ++i)
    pthread_create(&workers[i], NULL, hold, NULL);
  for (int i = 0; i < 4; ++i) {
    void *leftover;
    pthread_join(workers[i], &leftover);
    [(id)leftover release];
  }
}

static void odd_names(void) {
  for (int round = 0; round < 2; ++round) {
    Class cls = objc_allocateClassPair([NSObject class], "a \"b\";\\\n\xc3\xa9\xff", 0);
    objc_registerClassPair(cls);
    [[cls new] release];
    objc_disposeClassPair(cls);
  }
  Class brief = objc_allocateClassPair([Boy class], "Brief", 0);
  objc_registerClassPair(brief);
  objc_disposeClassPair(brief);
}

static void behind_the_back(void) {
  Class root = objc_allocateClassPair(Nil, "Foreign", 0);
  objc_registerClassPair(root);
  id object = calloc(1, 16);
  object_setClass(object, root);
  free(object);
}

static void forks(void) {
  kept[0] = [Boy new];
  for (int allocates = 0; allocates < 2; ++allocates) {
    if (fork() == 0) {
      kept[1] = allocates ? [Loose new] : nil;
      exit(0);
    }
    wait(NULL);
  }
}

static void closes_stderr(void) {
  kept[0] = [Boy new];
  fclose(stderr);
}

// Every descriptor ends up as a copy of standard output.
static void takes_descriptors(void) {
  kept[0] = [Boy new];
  for (int descriptor = 2; descriptor < 256; ++descriptor)
    dup2(1, descriptor);
}

static void quits(void) { _exit(3); }

static void waits(void) {
  puts("ready");
  fflush(stdout);
  pause();
}

static Boy *dead_boy(void) {
  Boy *boy = [Boy new];
  [boy wave];
  [boy release];
  return boy;
}
static void dead_message(void) { [dead_boy() wave]; }
static void dead_release(void) { objc_release(dead_boy()); }
static void dead_retain(void) { objc_retain(dead_boy()); }
static void dead_autorelease(void) { objc_autorelease(dead_boy()); }
static void dead_dispose(void) { object_dispose(dead_boy()); }
static void dead_ivar(void) { printf("%d\n", dead_boy()->age); }
static void dead_block(void) {
  int captured = 1;
  int (^block)(void) = Block_copy(^{
    return captured;
  });
  Block_release(block);
  Block_release(block);
}

static void leaks(void) {
  for (int i = 0; i < 10; ++i)
    (void)[Boy new];
}

// Each of these is in the runtime's records, or has been.
static void leak_known_objects(void) {
  static id key;
  kept[0] = [Boy new];
  for (int i = 0; i < 3; ++i)
    objc_storeWeak(&[Boy new]->name, kept[0]);
  Boy *narcissus = [Boy new], *popular = [Boy new];
  objc_storeWeak(&narcissus->name, narcissus);
  for (int i = 0; i < 100; ++i)
    [popular retain];
  objc_setAssociatedObject([Boy new], &key, kept[0], OBJC_ASSOCIATION_RETAIN);
  @synchronized([Boy new]) {
  }
  @autoreleasepool {
    [[[Boy new] autorelease] retain];
  }
}

static void leaks_known_objects(void) {
  leak_known_objects();
  // A checker also searches what calls have left on the stack.
  const size_t size = 1 << 16;
  explicit_bzero(__builtin_alloca(size), size);
}

// Leaves objects, classes and table entries that are all still in use.
static void correct(void) {
  static id weak;
  @autoreleasepool {
    kept[0] = [Boy new];
    objc_storeWeak(&weak, kept[0]);
    objc_setAssociatedObject(kept[0], &weak, [[Loose new] autorelease], OBJC_ASSOCIATION_RETAIN);
    __block int shared = 0;
    kept[1] = Block_copy(^{
      return ++shared;
    });
    @synchronized(kept[0]) {
      for (int i = 0; i < 100; ++i)
        [kept[0] retain];
    }
    @try {
      @throw [[Custom new] autorelease];
    } @catch (Custom *caught) {
    }
  }
  kept[2] = [objc_allocateClassPair([Boy class], "Unregistered", 0) new];
  kept[3] = class_createInstanceFromZone([Boy class], 0, miniobjc_zone_system());
  threads();
  odd_names();
  life();
}

static void empty(void) {}

static void stop_here(Boy *boy, id text, Class cls, Class meta, SEL selector, id none) {}
static void debugged(void) {
  Boy *boy = [Boy new];
  boy->name = @"Tom";
  boy->height = 1.5;
  boy->age = 12;
  Loose *loose = [Loose new];
  loose->off = 1;
  stop_here([boy retain], boy -> name, [Boy class], object_getClass([Boy class]), @selector(wave),
            nil);
  [boy wave];
}

int main(int count, char **arguments) {
#define SCENE(name) {#name, name}
  const struct {
    const char *name;
    void (*play)(void);
  } scenes[] = {SCENE(paths),
                SCENE(cluster),
                SCENE(life),
                SCENE(census),
                SCENE(threads),
                SCENE(odd_names),
                SCENE(behind_the_back),
                SCENE(forks),
                SCENE(closes_stderr),
                SCENE(takes_descriptors),
                SCENE(quits),
                SCENE(waits),
                SCENE(dead_message),
                SCENE(dead_release),
                SCENE(dead_retain),
                SCENE(dead_autorelease),
                SCENE(dead_dispose),
                SCENE(dead_ivar),
                SCENE(dead_block),
                SCENE(leaks),
                SCENE(leaks_known_objects),
                SCENE(correct),
                SCENE(empty),
                SCENE(debugged)};
  for (size_t i = 0; count > 1 && i < sizeof scenes / sizeof *scenes; ++i)
    if (strcmp(arguments[1], scenes[i].name) == 0) {
      scenes[i].play();
      return 0;
    }
  return 2;
}
