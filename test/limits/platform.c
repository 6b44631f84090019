/* What depends on the machine's pages and addresses. The arm64 build also runs it with 16K and 64K
   pages, on a processor that enforces landing pads. */
#define _GNU_SOURCE
#include "objects.h"

#include <miniobjc/invoke.h>
#include <miniobjc/zone.h>

#include <stdint.h>
#include <sys/mman.h>

static void give_context(const miniobjc_message *message, void *context) {
  *(void **)message->result = context;
}

TEST(imps_made_at_run_time_work_across_many_pages) {
  enum { count = 5000 };
  static IMP imps[count];
  for (int index = 0; index < count; ++index)
    CHECK(imps[index] = miniobjc_imp_create("^v@:", give_context, (void *)&imps[index], NULL));
  for (int index = 0; index < count; ++index) {
    class_replaceMethod(nsobject(), NAMED("context"), imps[index], "^v@:");
    CHECK(SEND(void *, nsobject(), "context") == (void *)&imps[index]);
  }
}

/* The address is a hint, and a kernel with fewer bits gives the highest that it has. */
static void *map_high(miniobjc_zone *zone IGNORED, size_t size, size_t alignment IGNORED) {
  void *block = mmap((void *)(uintptr_t)0xfff000000000, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block == MAP_FAILED ? NULL : block;
}

static void unmap(miniobjc_zone *zone IGNORED, void *block, size_t size) { munmap(block, size); }

TEST(an_object_can_live_at_the_top_of_the_address_space) {
  static miniobjc_zone zone = {"high", map_high, unmap, NULL};
  id object = class_createInstanceFromZone(mortal_class(), 0, &zone), weak = nil;
  CHECK(objc_initWeak(&weak, object) == object && objc_loadWeakRetained(&weak) == object);
  CHECK(SEND(Class, object, "class") == mortal_class());
  objc_release(object);
  objc_release(object);
  CHECK_EVENTS("dealloc");
  CHECK(!weak);
}

TEST(an_ivar_can_be_aligned_to_the_largest_page) {
  Class cls = begin_class(nsobject(), "Paged");
  CHECK(class_addIvar(cls, "page", 1 << 16, 16, ""));
  objc_registerClassPair(cls);
  id object = objc_alloc(cls);
  CHECK(((uintptr_t)object + ivar_getOffset(class_getInstanceVariable(cls, "page"))) % 65536 == 0);
  objc_release(object);
}
