/* The handshake of runtime/object/owner.h. An owner and one or two other threads count one
   object and then let go of it. The owner may hold its monitor throughout, past its last reference.
   No write may be lost, and the object must die once, when nobody has a reference. The last
   release of a plain object writes nothing. No other thread has a step that waits for the owner.

   Each of these breaks the protocol:
     NO_ABORT         the barrier orders memory, but lets a sequence run on
     NO_BARRIER       it aborts a sequence, but leaves a finished one's store in the buffer
     TRUSTS_CLOSER    a thread that finds the gate closed does not ask whether that has reached the owner
     IGNORES_TAKERS   the owner opens its gate while an object is being taken
     IGNORES_MONITOR  the last release of a locked object skips the handshake */

#define WORD 0
#define CELLS 1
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
#define ENDS_PLAINLY(action, word) (isPlain && !(word & SHARED) && NEEDS_NO_OWNER(action, word))
#ifdef IGNORES_TAKERS
#define MAY_OPEN true
#else
#define MAY_OPEN (takers == 0)
#endif

/* The seat, which changes only by compare-and-swap. */
bool closed, mayBeStoring = true;
byte takers;

bool inSequence; /* The owner has seen its gate open, and has not been aborted since. */
bool isPlain;    /* The object has no destructor, and nothing in any table. */
bool freed;      /* by a plain last release, after which nothing may be written */
byte references, deaths, finished;

inline begin(action) { references = references - (action == release) }

inline commit(action, old) {
  assert(!freed);
  references = references + (action == retain);
  if
  :: IS_LAST(action, old) -> assert(references == 0); deaths++
  :: else
  fi;
  done = true
}

inline endPlainly(action) { atomic { commit(action, old); freed = true } }

inline compareAndSwap(action) {
  if
  :: memory[WORD] == old -> memory[WORD] = AFTER(action, old); commit(action, old)
  :: else
  fi
}

inline asOwner(action) {
  begin(action);
  do
  :: atomic { done -> done = false; old = 0; seen = 0 }; break
  :: !done ->
    loadOwn(WORD, old);
    if
    :: ENDS_PLAINLY(action, old) -> endPlainly(action)
    :: else ->
      atomic { loadOwn(WORD, seen); inSequence = !closed && seen == old && !(old & SHARED) }
      if
      :: atomic {
           inSequence && buffered < ROOM ->
           store(WORD, AFTER(action, old), true); commit(action, old); inSequence = false
         }
      :: inSequence = false; /* It has failed, or is preempted. */
        if /* Its patience may have run out. */
        :: atomic { !(old & SHARED) && MAY_OPEN && buffered == 0 -> closed = false; mayBeStoring = true }
        :: skip
        fi;
        atomic { buffered == 0 -> compareAndSwap(action) }
      fi
    fi
  od
}

inline takeOver() {
  atomic {
#ifdef TRUSTS_CLOSER
    mustAbort = !closed;
#else
    mustAbort = mayBeStoring;
#endif
    closed = true;
    takers++
  }
  if
  :: mustAbort ->
    atomic {
#ifndef NO_BARRIER
      buffered == 0;
#endif
#ifndef NO_ABORT
      inSequence = false;
#endif
      mustAbort = false
    }
    mayBeStoring = false
  :: else
  fi;
  memory[WORD] = memory[WORD] | SHARED;
  takers--
}

inline asOther(action) {
  begin(action);
  do
  :: atomic { done -> done = false; old = 0 }; break
  :: !done ->
    old = memory[WORD];
    if
    :: ENDS_PLAINLY(action, old) -> endPlainly(action)
    :: else ->
      if
      :: (old & SHARED) || NEEDS_NO_OWNER(action, old) -> atomic { compareAndSwap(action) }
      :: else -> takeOver()
      fi
    fi
  od
}

proctype owner(bool locks) {
  byte old, seen;
  bool done;
  if
  :: locks -> asOwner(lock); asOwner(release); asOwner(unlock)
  :: else -> asOwner(retain); asOwner(release); asOwner(release)
  fi;
  finished++
}

proctype other(bool counts) {
  byte old;
  bool done, mustAbort;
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
    :: isPlain = true
    :: skip
    fi;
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
  assert(deaths == 1 && (freed || memory[WORD] == (DEAD | SHARED)))
}
