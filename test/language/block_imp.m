// Needs: blocks
#include "check.h"

#include <miniobjc/invoke.h>
#include <objc/NSObject.h>
#include <objc/blocks_runtime.h>
#include <objc/runtime.h>

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

typedef struct {
  long values[5];
} Large;

@interface Host : NSObject
@end
@interface Host (Blocks)
- (double)a:(int)a b:(double)b c:(long)c d:(long)d e:(long)e f:(long)f g:(long)g h:(long)h;
- (Large)shift:(Large)large by:(long)amount;
@end

static int deaths;

@implementation Host
- (void)dealloc {
  ++deaths;
  [super dealloc];
}
@end

static long call(IMP imp) { return ((long (*)(id, SEL))(void (*)(void))imp)(nil, NULL); }

TEST(a_block_gets_the_receiver_and_every_argument) {
  Host *host = [[Host new] autorelease];
  IMP imp = imp_implementationWithBlock(
      ^(id self, int a, double b, long c, long d, long e, long f, long g, long h) {
        CHECK(self == host);
        return a + b + (double)(c + d + e + f + g + h);
      });
  class_addMethod([Host class], @selector(a:b:c:d:e:f:g:h:), imp, "d@:idqqqqqq");
  CHECK([host a:1 b:0.5 c:2 d:4 e:8 f:16 g:32 h:64] == 127.5);
}

TEST(a_block_returns_a_struct_in_memory) {
  Host *host = [[Host new] autorelease];
  IMP imp = imp_implementationWithBlock(^(id self, Large large, long amount) {
    CHECK(self == host);
    large.values[4] += amount;
    return large;
  });
  class_addMethod([Host class], @selector(shift:by:), imp, "{?=[5q]}@:{?=[5q]}q");
  const Large result = [host shift:(Large) { {1, 2, 3, 4, 5} } by:10];
  CHECK(result.values[0] == 1 && result.values[4] == 15);
  CHECK(imp_getBlock(imp) && imp_removeBlock(imp));
}

TEST(an_imp_keeps_its_block_until_it_is_removed) {
  Host *captured = [Host new];
  IMP imp = imp_implementationWithBlock(^{
    return (long)captured;
  });
  [captured release];
  CHECK_EQUAL(call(imp), captured);
  CHECK_EQUAL(((long (^)(void))imp_getBlock(imp))(), captured);
  CHECK_EQUAL(deaths, 0);
  CHECK(imp_removeBlock(imp));
  CHECK_EQUAL(deaths, 1);
  CHECK(!imp_getBlock(imp) && !imp_removeBlock(imp));
}

TEST(other_imps_have_no_block) {
  IMP ordinary = class_getMethodImplementation([Host class], @selector(dealloc));
  CHECK(!imp_getBlock(ordinary) && !imp_removeBlock(ordinary));
  CHECK(!imp_getBlock(NULL) && !imp_removeBlock(NULL));
  CHECK(!imp_implementationWithBlock(nil));
}

static long receiverOf(void *block, id self) { return block ? (long)self : 0; }

// Before blocks had signatures, the bit that now means a result in memory was always set.
TEST(a_block_with_no_signature_returns_in_registers) {
  static const size_t descriptor[2] = {0, 32};
  struct {
    Class isa;
    int flags, reserved;
    long (*invoke)(void *, id);
    const size_t *descriptor;
  } block = {object_getClass(^{
             }),
             1 << 28 | 1 << 29, 0, receiverOf, descriptor};
  IMP imp = imp_implementationWithBlock((id)&block);
  CHECK_EQUAL(((id(*)(id, SEL))imp)([Host class], NULL), [Host class]);
}

static void makeMany(int thread) {
  enum { count = 3000 };
  IMP imps[count];
  for (long index = 0; index < count; ++index)
    imps[index] = imp_implementationWithBlock(^{
      return thread * count + index;
    });
  for (long index = 0; index < count; ++index) {
    CHECK_EQUAL(call(imps[index]), thread * count + index);
    CHECK(imp_removeBlock(imps[index]));
  }
}

TEST(threads_make_more_imps_than_a_page_holds) { run_threads(3, makeMany); }

// As systemd's MemoryDenyWriteExecute does.
static void forbid_making_memory_executable(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    SKIP("seccomp is not available");
}

static void give_context(const miniobjc_message *message, void *context) {
  *(void **)message->result = context;
}

TEST(imps_are_made_where_written_memory_may_not_become_executable) {
  forbid_making_memory_executable();
  for (long index = 0; index < 5000; ++index) {
    IMP plain = imp_implementationWithBlock(^{
      return index;
    });
    IMP in_memory = imp_implementationWithBlock(^{
      return (Large){{index}};
    });
    IMP callback = miniobjc_imp_create("^v@:", give_context, (void *)index, NULL);
    CHECK(plain && in_memory && callback && call(plain) == index && call(callback) == index);
    CHECK_EQUAL(((Large(*)(id, SEL))(void (*)(void))in_memory)(nil, NULL).values[0], index);
  }
}
