// What the library does to a C program that links it, or that opens it later.
#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void *find(const char *symbol) {
  static void *library;
  if (!library)
    library = dlopen(LIBRARY, RTLD_NOW | RTLD_GLOBAL);
  void *address = dlsym(RTLD_DEFAULT, symbol);
  if (!library || !address)
    check_fail(__FILE__, __LINE__, symbol);
  return address;
}

TEST(the_hosts_allocator_is_not_replaced) {
  const char *const symbols[] = {"malloc", "calloc",         "realloc",      "free",
                                 "strdup", "posix_memalign", "aligned_alloc"};
  for (size_t index = 0; index < sizeof symbols / sizeof *symbols; ++index) {
    Dl_info info;
    CHECK(dladdr(find(symbols[index]), &info));
    if (strstr(info.dli_fname, "libmimalloc") || strstr(info.dli_fname, "libminiobjc"))
      check_fail(info.dli_fname, 0, symbols[index]);
  }
}

TEST(the_names_of_mimalloc_and_the_cxx_library_stay_free) {
  find("objc_getClass");
  const char *const symbols[] = {"reallocf", "malloc_size", "mi_malloc", "__gxx_personality_v0",
                                 "_ZSt17current_exceptionv"};
  for (size_t index = 0; index < sizeof symbols / sizeof *symbols; ++index)
    if (dlsym(RTLD_DEFAULT, symbols[index]))
      check_fail(__FILE__, __LINE__, symbols[index]);
}

static void make_an_object(int thread) {
  void *cls = ((void *(*)(const char *))find("objc_getClass"))("NSObject");
  void *object = ((void *(*)(void *))find("objc_opt_new"))(cls);
  CHECK(thread >= 0 && ((void *(*)(void *))find("objc_opt_class"))(object) == cls);
  ((void (*)(void *))find("objc_autorelease"))(object);
}

TEST(objects_can_be_made_on_any_thread) {
  make_an_object(0);
  run_threads(2, make_an_object);
}

TEST(what_a_copy_function_returns_is_the_hosts_to_free) {
  void **classes = ((void **(*)(unsigned *))find("objc_copyClassList"))(NULL);
  void *first = classes[0];
  void **grown = realloc((void *)classes, 1 << 16);
  CHECK(grown && grown[0] == first);
  free((void *)grown);
}
