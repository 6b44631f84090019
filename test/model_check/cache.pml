/* The method cache of runtime/model/cache.h. A writer adds two selectors that collide, grows the
   table between them, and replaces the first one's method. A reader sends either, with no lock. It
   must stay in bounds, and get a miss or a method of its selector that is not out of date.

   Each of these breaks the protocol:
     RELAXED_KEY      a key is stored without release
     RELAXED_MASK     the mask is stored without release
     EARLY_IMP        the load of the IMP does not depend on the key
     EARLY_BUCKETS    the load of the buckets does not depend on the mask */

#define MASK 0
#define BUCKETS 1
#define REPLACED 2 /* stands for the return from method_setImplementation */
#define KEY(bucket) (3 + 2 * (bucket))
#define IMP(bucket) (4 + 2 * (bucket))
#define CELLS 15
#include "memory.pml"

/* The tables, by their first bucket. */
#define SMALL 0
#define LARGE 2
#define CAPACITY(table) (table == SMALL -> 2 : 4)

/* Both keys start at a table's last bucket. A method is ten times its key, plus its version. */
#define FIRST 3
#define SECOND 7

#ifndef RELAXED_KEY
#define RELAXED_KEY false
#endif
#ifndef RELAXED_MASK
#define RELAXED_MASK false
#endif

inline fill(bucket, selector, version) {
  store(IMP(bucket), 10 * selector + version, true);
  store(KEY(bucket), selector, !RELAXED_KEY)
}

proctype writer() {
  fill(SMALL + 1, FIRST, 0);
  fill(LARGE + 3, FIRST, 0);
  store(BUCKETS, LARGE, true);
  store(MASK, 3, !RELAXED_MASK);
  fill(LARGE, SECOND, 0);
  fill(LARGE + 3, FIRST, 1);
  store(REPLACED, true, true)
}

proctype reader(byte wanted) {
  byte mask, table, index, key, imp;
  bool replaced;
  replaced = memory[REPLACED];
#ifdef EARLY_BUCKETS
  table = memory[BUCKETS];
  mask = memory[MASK];
#else
  mask = memory[MASK];
  table = memory[BUCKETS];
#endif
  index = wanted & mask;
  do
  :: assert(index < CAPACITY(table));
#ifdef EARLY_IMP
    imp = memory[IMP(table + index)];
#endif
    key = memory[KEY(table + index)];
    if
    :: key == wanted ->
#ifndef EARLY_IMP
      imp = memory[IMP(table + index)];
#endif
      assert(imp / 10 == wanted);
      assert(!(replaced && wanted == FIRST) || imp % 10 == 1);
      break
    :: key == 0 -> assert(!replaced); break
    :: else -> index = (index + 1) % CAPACITY(table)
    fi
  od
}

init {
  atomic {
    memory[MASK] = 1;
    run writer();
    if
    :: run reader(FIRST)
    :: run reader(SECOND)
    fi
  }
}
