// What C pays for the like, with no runtime involved.
#include "harness/harness.h"

#include <stdlib.h>

void emptyFunction(void);

CASE("baseline/calloc", "calloc + free, 48 bytes") {
  TIMED {
    void *block = calloc(1, 48);
    KEEP(block);
    free(block);
  }
}

CASE("baseline/call", "plain call into a shared library") {
  TIMED { emptyFunction(); }
}
