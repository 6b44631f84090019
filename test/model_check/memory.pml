/* Memory, as one writing thread and its readers see it. The including model defines CELLS.

   The writer's stores wait in a buffer, where it alone sees them. They leave in any order, as on
   arm64, except that a release store and a store to the same cell wait for those before them.
   Every order that x86-64 allows is among these. */

#define ROOM 4

typedef Store { byte cell; byte value; bool releases };

byte memory[CELLS];
Store buffer[ROOM];
byte buffered;
hidden byte at;

inline store(to, new, isRelease) {
  d_step {
    buffered < ROOM;
    buffer[buffered].cell = to;
    buffer[buffered].value = new;
    buffer[buffered].releases = isRelease;
    buffered++
  }
}

inline loadOwn(from, result) {
  d_step {
    result = memory[from];
    for (at : 0 .. ROOM - 1) {
      if
      :: at < buffered && buffer[at].cell == from -> result = buffer[at].value
      :: else
      fi
    }
    skip
  }
}

#define FOLLOWS(n, m) (m < n && buffer[m].cell == buffer[n].cell)
#define MAY_LEAVE(n) (n < buffered && (n == 0 || !buffer[n].releases) && \
                      !FOLLOWS(n, 0) && !FOLLOWS(n, 1) && !FOLLOWS(n, 2))

inline leave(n) {
  d_step {
    MAY_LEAVE(n);
    memory[buffer[n].cell] = buffer[n].value;
    buffered--;
    for (at : n .. ROOM - 2) {
      buffer[at].cell = buffer[at + 1].cell;
      buffer[at].value = buffer[at + 1].value;
      buffer[at].releases = buffer[at + 1].releases
    }
    buffer[ROOM - 1].cell = 0;
    buffer[ROOM - 1].value = 0;
    buffer[ROOM - 1].releases = false
  }
}

active proctype drain() {
end:
  do
  :: leave(0)
  :: leave(1)
  :: leave(2)
  :: leave(3)
  od
}
