// What AddressSanitizer and Valgrind need beyond objects from malloc.
#pragma once

#include <cstddef>

namespace miniobjc {

// The sanitizer checks the program's reads but not the runtime's, so by itself it would miss a
// message to a freed object. With it present, an object takes the zombie class as it is freed, and
// the runtime has the sanitizer check any receiver of that class.

// Has the sanitizer, if there is one, report this address if it has been freed.
void checkWithSanitizer(const void *address);

// Valgrind calls a block "possibly lost" if every pointer leads past its start, as those to an
// object with a header do. So it is told of such objects themselves.

// Always false in a build that had no Valgrind headers.
bool memcheckPresent();
void tellMemcheckOfBirth(const void *object, size_t size);
void tellMemcheckOfDeath(const void *object);

} // namespace miniobjc
