/* Something to interpose on: 100,000 objects from objc_alloc, and as many from +new. */
#include <objc/objc-arc.h>
#include <objc/runtime.h>

int main(void) {
  Class cls = objc_getClass("NSObject");
  for (int i = 0; i < 100000; ++i) {
    objc_release(objc_alloc(cls));
    objc_release(objc_opt_new(cls));
  }
}
