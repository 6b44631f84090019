#include "checkers.h"

#include "base/checkers.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#endif

namespace miniobjc {

void checkWithSanitizer(const void *address) {
  if (addressSanitizerPresent())
    __asan_load8(address);
}

#ifdef VALGRIND_MALLOCLIKE_BLOCK
// Valgrind's other tools leave this request unanswered.
bool memcheckPresent() {
  const char byte = 0;
  return VALGRIND_MAKE_MEM_DEFINED(&byte, 1) != 0;
}
void tellMemcheckOfBirth(const void *object, size_t size) {
  VALGRIND_MALLOCLIKE_BLOCK(object, size, 0, true);
}
void tellMemcheckOfDeath(const void *object) { VALGRIND_FREELIKE_BLOCK(object, 0); }
#else
bool memcheckPresent() { return false; }
void tellMemcheckOfBirth(const void *, size_t) {}
void tellMemcheckOfDeath(const void *) {}
#endif

} // namespace miniobjc
