// For linking.sh: a program that knows nothing of Objective-C until it opens a library.
#include <dlfcn.h>

int main(void) {
  void *library = dlopen("./liblinked.so", RTLD_NOW);
  return library ? ((int (*)(void))dlsym(library, "main"))() : 1;
}
