/* Declares what libdispatch's Block.h does, includes our headers too, and copies a block. */
extern void *_NSConcreteStackBlock[32], *_NSConcreteGlobalBlock[32];
void *_Block_copy(const void *block);
void _Block_release(const void *block);
#define Block_copy(block) _Block_copy(block)
#define Block_release(block) _Block_release(block)

#include <objc/blocks_runtime.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

/* Both libraries define the class on purpose. */
const char *__asan_default_options(void) { return "detect_odr_violation=0"; }

int main(void) {
  static const unsigned long descriptor[] = {0, 4 * sizeof(void *)};
  const void *const block[] = {(void *)_NSConcreteStackBlock, NULL, NULL, descriptor};
  id copy = Block_copy((const void *)block);
  const bool isObject = object_getClass(copy) == objc_getClass("_NSConcreteMallocBlock") &&
                        _objc_rootRetainCount(copy) == 1;
  Block_release(copy);
  return !isObject;
}
