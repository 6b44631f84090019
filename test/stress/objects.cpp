// Steps that count, share and destroy objects. Counts are exact, nobody is handed a dead object,
// and each object gets one -dealloc.
#include "stress.h"

#include <miniobjc/isa.h>
#include <miniobjc/zone.h>
#include <objc/objc-sync.h>

#include <array>
#include <csignal>
#include <string>
#include <thread>
#include <utility>

namespace stress {
namespace {

constexpr uint64_t alive = 0xa11fe, dead = 0xdead;

// An instance of any class here.
struct Body {
  uintptr_t isa;
  uint64_t state;
  std::atomic<unsigned> *deaths; // of this object, if somebody is watching
  id property;
  unsigned guarded; // by the object's monitor
};
Body &bodyOf(id object) { return *reinterpret_cast<Body *>(object); }

enum Kind : uint8_t {
  Packed,
  PackedWithOverrides,
  RawFromZone,
  RawRoot,
  RawWithOverrides,
  Plain, // with no -dealloc, which is the quickest way to die
  KindCount,
};
// A class whose instances often change threads has them born with no owner. So the objects that
// must have one come from a second set.
using Classes = std::array<Class, KindCount>;
Classes commonClasses, ownedClasses;

std::atomic<uint64_t> births, deaths;
std::array<std::atomic<id>, 16> mailboxes;
std::array<id, 8> weakReferences;
struct Holder {
  id object;
  std::atomic<unsigned> entries;
};
std::array<Holder, Plain> holders;

void deallocate(id self, SEL) {
  Body &body = bodyOf(self);
  REQUIRE(std::exchange(body.state, dead) == alive);
  deaths.fetch_add(1, relaxed);
  if (body.deaths)
    body.deaths->fetch_add(1, relaxed);
  objc_release(objc_retain(self));
  objc_release(body.property);
  _objc_rootDealloc(self);
}

Class defineClass(const std::string &name, Class superclass, bool mortal, bool overridesCounting) {
  Class cls = objc_allocateClassPair(superclass, name.c_str(), 0);
  REQUIRE(class_addIvar(cls, "body", sizeof(Body) - sizeof(Body::isa), 3, ""));
  const auto add = [cls](const char *selector, auto method) {
    REQUIRE(class_addMethod(cls, sel_registerName(selector), MINIOBJC_IMP(+method), nullptr));
  };
  if (mortal)
    add("dealloc", deallocate);
  if (overridesCounting) {
    add("retain", [](id self, SEL) { return _objc_rootRetain(self); });
    add("release", [](id self, SEL) { _objc_rootRelease(self); });
    add("retainWeakReference", [](id self, SEL) -> BOOL { return _objc_rootTryRetain(self); });
  }
  objc_registerClassPair(cls);
  return cls;
}

Classes defineClasses(const std::string &prefix) {
  Classes classes{};
  Class root = objc_getRequiredClass("NSObject");
  classes[Packed] = classes[RawFromZone] = defineClass(prefix + "Mortal", root, true, false);
  classes[PackedWithOverrides] = defineClass(prefix + "Counter", root, true, true);
  classes[RawRoot] = defineClass(prefix + "Root", nullptr, true, false);
  classes[RawWithOverrides] = defineClass(prefix + "CountingRoot", nullptr, true, true);
  classes[Plain] = defineClass(prefix + "Plain", root, false, false);
  return classes;
}

id make(unsigned kind, const Classes &classes = commonClasses) {
  id object = class_createInstanceFromZone(classes[kind], 0,
                                           kind == RawFromZone ? miniobjc_zone_system() : nullptr);
  bodyOf(object).state = alive;
  births.fetch_add(kind != Plain, relaxed);
  return object;
}

id makeAny(Random &random) { return make(random.below(KindCount)); }

id checked(id object) {
  REQUIRE(!object || bodyOf(object).state == alive);
  return object;
}

// Far enough, at times, to need the side table.
void countUpAndDown(id object, unsigned height) {
  for (unsigned step = 0; step < height; ++step)
    objc_retain(object);
  for (unsigned step = 0; step < height; ++step)
    objc_release(object);
}

// A reference to an object that is new, or that another thread made. It may be nil.
id obtain(Random &random) {
  return random.below(2) ? makeAny(random) : checked(random.among(mailboxes).exchange(nullptr));
}

void replaceProperty(id holder, id value) {
  checked(objc_getProperty(holder, nullptr, offsetof(Body, property), YES));
  objc_setProperty_atomic(holder, nullptr, value, offsetof(Body, property));
  objc_release(value);
}

void incrementGuarded(id object) {
  REQUIRE(objc_sync_enter(object) == OBJC_SYNC_SUCCESS);
  ++bodyOf(object).guarded;
  REQUIRE(objc_sync_exit(object) == OBJC_SYNC_SUCCESS);
}

unsigned ownerOf(id object) { return miniobjc_isa_decode(miniobjc_isa_word(object)).owner; }

// Keeps a thread in a signal handler, as a garbage collector or a profiler may.
struct Parking {
  enum : uint8_t { Free, Parked };

  // `place` is the thread's `ownPlace`. It stays until that is made free.
  static void park(pthread_t thread, std::atomic<int> &place) {
    pthread_kill(thread, SIGUSR1);
    while (place.load(relaxed) != Parked)
      sched_yield();
    totals->parkings.fetch_add(1, relaxed);
  }
  static void stay(int) {
    for (ownPlace.store(Parked, relaxed); ownPlace.load(relaxed) == Parked;)
      sched_yield();
  }
  static inline thread_local std::atomic<int> ownPlace = Free;
};

// One object, which its owner counts without a pause while a visitor writes to it.
class HandOver {
public:
  void own(Random &random) {
    object_ = objc_retain(make(random.below(Plain), ownedClasses));
    bodyOf(object_).deaths = &deaths_;
    // Enough atomic steps to open the gate that the last visitor closed.
    for (unsigned step = 0; step < 600; ++step)
      countUpAndDown(object_, 1);
    const bool owned = ownerOf(object_);
    const unsigned activity = random.below(8), height = random.below(4) ? 2 : 40;
    // The other activities take locks, which a parked thread would keep.
    if (activity > 4 && height == 2)
      place_ = &Parking::ownPlace;
    owner_ = pthread_self();
    offered_.release();
    counting_.store(true, relaxed);
    unsigned entries = 0;
    for (unsigned turn = 1; !visited_.load(std::memory_order_acquire); ++turn) {
      countUpAndDown(object_, height);
      if (activity == 0) {
        incrementGuarded(object_);
        ++entries;
      } else if (activity == 1) {
        replaceProperty(object_, make(Packed));
      }
      if (turn % 1024 == 0)
        std::this_thread::yield();
    }
    REQUIRE(_objc_rootRetainCount(object_) == 2 + added_);
    REQUIRE(bodyOf(object_).guarded == entries + visitorsEntries_);
    REQUIRE(ownerOf(object_) == 0);
    totals->takenFromOwner.fetch_add(owned, relaxed);
    counted_.release();
    objc_release(object_);
    released_.release();
  }

  void visit(Random &random) {
    offered_.acquire();
    while (!counting_.load(relaxed))
      std::this_thread::yield();
    if (place_)
      Parking::park(owner_, *place_);
    // Any of these may be the write that takes the object away.
    std::atomic<unsigned> associationDeaths = 0;
    const unsigned first = random.below(12);
    if (first == 0) {
      objc_storeWeak(&weak_, object_);
    } else if (first == 1) {
      id value = make(Packed);
      bodyOf(value).deaths = &associationDeaths;
      objc_setAssociatedObject(object_, this, value, OBJC_ASSOCIATION_RETAIN);
      objc_release(value);
    } else if (first == 2) {
      incrementGuarded(object_);
      ++visitorsEntries_;
    } else if (first == 3) {
      void *pool = objc_autoreleasePoolPush();
      replaceProperty(object_, make(Packed));
      objc_autoreleasePoolPop(pool);
    } else if (first == 4) {
      object_setClass(object_, object_getClass(object_));
    }
    added_ = 1 + random.below(40);
    for (unsigned step = 0; step < added_; ++step)
      objc_retain(object_);
    if (place_)
      place_->store(Parking::Free, relaxed);
    visited_.store(true, std::memory_order_release);

    // Both threads now let go together, and whichever is last deallocates before it returns.
    counted_.acquire();
    for (unsigned step = 0; step <= added_; ++step) {
      REQUIRE(deaths_.load(relaxed) == 0);
      objc_release(object_);
    }
    released_.acquire();
    REQUIRE(deaths_ == 1 && associationDeaths == (first == 1) && !weak_);
    totals->handOvers.fetch_add(1, relaxed);
  }

private:
  // Not a semaphore, which in libstdc++ 12 can miss its wake-up.
  class Signal {
  public:
    void release() {
      state_ = 1;
      state_.notify_one();
    }
    void acquire() const { state_.wait(0); }

  private:
    std::atomic<int> state_ = 0;
  };

  id object_ = nullptr, weak_ = nullptr;
  pthread_t owner_{};
  std::atomic<int> *place_ = nullptr;
  unsigned added_ = 0, visitorsEntries_ = 0;
  std::atomic<unsigned> deaths_ = 0;
  std::atomic<bool> counting_ = false, visited_ = false;
  Signal offered_, counted_, released_;
};

} // namespace

void prepareObjects() {
  signal(SIGUSR1, Parking::stay);
  commonClasses = defineClasses("Common");
  ownedClasses = defineClasses("Owned");
  for (unsigned kind = 0; kind < holders.size(); ++kind)
    holders[kind].object = make(kind);
}

void checkEveryObjectHasDied() {
  for (std::atomic<id> &mailbox : mailboxes)
    objc_release(mailbox);
  for (Holder &holder : holders) {
    REQUIRE(bodyOf(holder.object).guarded == holder.entries);
    REQUIRE(_objc_rootRetainCount(holder.object) == 1);
    objc_release(holder.object);
  }
  REQUIRE(births == deaths);
  for (id reference : weakReferences)
    REQUIRE(!reference);
  totals->deaths += deaths;
}

bool hasOwnerId() {
  id object = objc_alloc(objc_getRequiredClass("NSObject"));
  const bool owned = ownerOf(object);
  objc_release(object);
  return owned;
}

void passObject(Worker &worker) {
  Random &random = worker.random;
  id object = obtain(random);
  // With two references on their way, several threads may be counting at once.
  objc_release(checked(random.among(mailboxes).exchange(objc_retain(object))));
  countUpAndDown(object, random.below(8) ? 2 : 70);
  objc_release(checked(random.among(mailboxes).exchange(checked(object))));
}

void useWeakReference(Worker &worker) {
  id *shared = &worker.random.among(weakReferences);
  objc_release(checked(objc_loadWeakRetained(shared)));
  if (worker.random.below(4))
    return;
  id copy = nullptr, moved = nullptr;
  objc_copyWeak(&copy, shared);
  objc_moveWeak(&moved, &copy);
  checked(objc_loadWeak(&moved));
  objc_destroyWeak(&moved);
}

void raceLastRelease(Worker &worker) {
  id object = obtain(worker.random);
  id *shared = &worker.random.among(weakReferences);
  REQUIRE(objc_storeWeak(shared, object) == object);
  countUpAndDown(object, worker.random.below(16));
  // A load may still be under way when the object has lost its last weak reference.
  if (worker.random.below(2))
    objc_storeWeak(shared, nullptr);
  objc_release(object);
}

void useProperty(Worker &worker) {
  replaceProperty(worker.random.among(holders).object, obtain(worker.random));
}

void useAssociation(Worker &worker) {
  Random &random = worker.random;
  id holder = random.among(holders).object;
  const void *key = &random.among(mailboxes);
  checked(objc_getAssociatedObject(holder, key));
  id value = obtain(random);
  objc_setAssociatedObject(holder, key, value, OBJC_ASSOCIATION_RETAIN);
  // The value gets one too, which only its own death releases.
  objc_setAssociatedObject(value, key, objc_autorelease(makeAny(random)), OBJC_ASSOCIATION_RETAIN);
  objc_release(value);
  if (random.below(64) == 0)
    objc_removeAssociatedObjects(holder);
}

void useMonitor(Worker &worker) {
  Holder &holder = worker.random.among(holders);
  objc_sync_enter(holder.object);
  const unsigned before = bodyOf(holder.object).guarded;
  countUpAndDown(holder.object, worker.random.below(40));
  incrementGuarded(holder.object);
  REQUIRE(bodyOf(holder.object).guarded == before + 1);
  objc_sync_exit(holder.object);
  holder.entries.fetch_add(1, relaxed);
}

// A gate that has often been closed stays closed for long, so the owner is a new thread.
void takeObjectsFromTheirOwner(Worker &worker) {
  std::array<HandOver, 3> handOvers;
  const std::jthread owner([&handOvers, random = worker.random.split()]() mutable {
    for (HandOver &handOver : handOvers) {
      void *pool = objc_autoreleasePoolPush();
      handOver.own(random);
      objc_autoreleasePoolPop(pool);
    }
  });
  for (HandOver &handOver : handOvers)
    handOver.visit(worker.random);
}

void exitThreadWithFullPool(Worker &worker) {
  constexpr unsigned count = 100;
  std::atomic<unsigned> drained = 0;
  std::thread([&] {
    objc_autoreleasePoolPush();
    for (unsigned made = 0; made < count; ++made) {
      bodyOf(objc_autorelease(make(worker.random.below(Plain)))).deaths = &drained;
      passObject(worker);
    }
  }).join();
  REQUIRE(drained == count);
}

} // namespace stress
