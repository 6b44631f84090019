/* The handshake of runtime/object/owner.h. An owner and one or two other threads count one
   object and then let go of it. The owner may hold its monitor throughout, past its last reference.
   No write may be lost, and the object must die once, when nobody has a reference.

   Each of these breaks the protocol:
     NO_BARRIER       membarrier does nothing
     NO_WAIT          the taker does not wait for the busy flag
     IGNORES_MONITOR  the last release of a locked object skips the handshake */

#define WORD 0
#define CLOSED 1
#define BUSY 2
#define CELLS 3
#include "memory.pml"

#define COUNT 15
#define SHARED 16
#define LOCKED 32
#define DEAD 64

mtype = { retain, release, lock, unlock };
#define IS_LAST(action, word) (action == release && (word & COUNT) == 1)
#define AFTER(action, word) \
  ((word + (action == retain) - (action == release)) ^ (action == lock || action == unlock) * LOCKED \
   | IS_LAST(action, word) * (DEAD | SHARED))
#ifdef IGNORES_MONITOR
#define NEEDS_NO_OWNER(action, word) IS_LAST(action, word)
#else
#define NEEDS_NO_OWNER(action, word) (IS_LAST(action, word) && !(word & LOCKED))
#endif

bool seatLocked;
/* The owner's processor may load the gate ahead of its turn, but not across an interrupt. */
bool loadedEarly, closedEarly;
byte references, deaths, finished;

inline begin(action) { references = references - (action == release) }

inline commit(action, old) {
  references = references + (action == retain);
  if
  :: IS_LAST(action, old) -> assert(references == 0); deaths++
  :: else
  fi;
  done = true
}

inline compareAndSwap(action) {
  if
  :: memory[WORD] == old -> memory[WORD] = AFTER(action, old); commit(action, old)
  :: else
  fi
}

inline asOwner(action) {
  begin(action);
  do
  :: atomic { done -> done = false; old = 0; closed = false }; break
  :: !done ->
    if
    :: atomic { loadedEarly = true; closedEarly = memory[CLOSED] }
    :: skip
    fi;
    loadOwn(WORD, old);
    store(BUSY, true, false);
    atomic {
      closed = closedEarly || !loadedEarly && memory[CLOSED];
      loadedEarly = false;
      closedEarly = false
    }
    if
    :: !closed && !(old & SHARED) -> store(WORD, AFTER(action, old), true); commit(action, old)
    :: else
    fi;
    store(BUSY, false, true);
    if
    :: !done ->
      if /* Its patience may have run out. */
      :: atomic { !(old & SHARED) && !seatLocked && buffered == 0 -> memory[CLOSED] = false }
      :: skip
      fi;
      atomic { buffered == 0 -> compareAndSwap(action) }
    :: else
    fi
  od
}

inline takeOver() {
  atomic { !seatLocked -> seatLocked = true }
  if
  :: !memory[CLOSED] ->
    memory[CLOSED] = true;
#ifndef NO_BARRIER
    atomic { buffered == 0 -> loadedEarly = false; closedEarly = false }
#endif
#ifndef NO_WAIT
    !memory[BUSY]
#endif
  :: else
  fi;
  memory[WORD] = memory[WORD] | SHARED;
  seatLocked = false
}

inline asOther(action) {
  begin(action);
  do
  :: atomic { done -> done = false; old = 0 }; break
  :: !done ->
    old = memory[WORD];
    if
    :: (old & SHARED) || NEEDS_NO_OWNER(action, old) -> atomic { compareAndSwap(action) }
    :: else -> takeOver()
    fi
  od
}

proctype owner(bool locks) {
  byte old;
  bool done, closed;
  if
  :: locks -> asOwner(lock); asOwner(release); asOwner(unlock)
  :: else -> asOwner(retain); asOwner(release); asOwner(release)
  fi;
  finished++
}

proctype other(bool counts) {
  byte old;
  bool done;
  if
  :: counts -> asOther(retain); asOther(release)
  :: else
  fi;
  asOther(release);
  finished++
}

init {
  byte threads;
  atomic {
    if
    :: threads = 2; run owner(true); run other(false)
    :: threads = 2; run owner(true); run other(true)
    :: threads = 2; run owner(false); run other(true)
    :: threads = 3; run owner(false); run other(false); run other(false)
    fi;
    references = threads;
    memory[WORD] = threads
  }
  finished == threads && buffered == 0;
  assert(deaths == 1 && memory[WORD] == (DEAD | SHARED))
}
