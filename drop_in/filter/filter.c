// All the code of libobjc.so.4 and libobjc.so.4.6 themselves.
#include <dlfcn.h>

// When a program opens a filter, glibc does not tell the unwinder of the libraries that it names,
// so no exception could pass through them. Opening the first of them makes up for that.
__attribute__((constructor)) static void announceFilteredLibraries(void) {
  dlopen(FIRST_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
}
