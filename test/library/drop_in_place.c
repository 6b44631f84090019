// A program that names a drop-in library and then another blocks runtime, or that opens the
// drop-in.
#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>
#include <string.h>

static void check_is_the_runtimes(void *scope, const char *symbol) {
  Dl_info info;
  CHECK(dladdr(dlsym(scope, symbol), &info) && strstr(info.dli_fname, "/libminiobjc"));
  // The unwinder finds a function's tables this way.
  struct dl_find_object image;
  CHECK(_dl_find_object(info.dli_saddr, &image) == 0);
}

#ifdef OPENED
TEST(a_drop_in_library_can_be_opened_and_closed) {
  for (int round = 0; round < 2; ++round) {
    void *library = dlopen(OPENED, RTLD_NOW);
    CHECK(library);
    check_is_the_runtimes(library, "objc_getClassList");
    check_is_the_runtimes(library, "objc_exception_throw");
    CHECK(((void *(*)(const char *))dlsym(library, "objc_getClass"))("NSObject"));
    CHECK(dlclose(library) == 0);
  }
}
#else
TEST(the_runtime_comes_before_the_libraries_named_after_a_drop_in) {
  check_is_the_runtimes(RTLD_DEFAULT, "_Block_copy");
  check_is_the_runtimes(RTLD_DEFAULT, "_NSConcreteStackBlock");
  CHECK(dlsym(RTLD_DEFAULT, "_NSConcreteFinalizingBlock"));
}
#endif
