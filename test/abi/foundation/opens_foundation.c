/* A Foundation that is opened later takes the name too. */
#include <objc/runtime.h>

#include <assert.h>
#include <dlfcn.h>

int main(void) {
  Class builtIn = objc_getClass("NSObject");
  void *kit = dlopen("libkit.so", RTLD_NOW);
  assert(builtIn && kit);
  Class root = ((Class(*)(void))dlsym(kit, "foundationsRoot"))();
  assert(root != builtIn && objc_getClass("NSObject") == root);
  assert(class_getSuperclass(objc_getClass("Widget")) == root);
}
