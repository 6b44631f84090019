// A class caches nothing and takes no fast path until it is marked initialized, so every other
// thread's message ends up waiting here. No lock is held while +initialize runs.
#include "dispatch/initialize.h"

#include "base/barrier.h"
#include "base/thread.h"
#include "model/cache.h"
#include "model/method.h"
#include "model/overrides.h"

namespace miniobjc {

// A thread, as other threads see it under classesLock.
struct Initializer {
  ClassPair *awaited;
};

namespace {

MINIOBJC_GLOBAL PerThread<Initializer> thisThread;
MINIOBJC_GLOBAL Immortal<Vector<ClassPair *>> running;

using Held = std::unique_lock<Lock>;

bool waitingWouldDeadlock(const ClassPair *pair) {
  while (pair && pair->initializer && pair->initializer != &*thisThread)
    pair = pair->initializer->awaited;
  return pair && pair->initializer;
}

void await(ClassPair &pair, Held &held) {
  (*thisThread).awaited = &pair;
  held.unlock();
  pair.initialization.wait(Initialization::Running);
  held.lock();
  (*thisThread).awaited = nullptr;
}

void run(ClassPair &pair, Held &held) {
  Class meta = pair.classSide.cls;
  if (pair.original || !overrides(meta, setOf(Known::Initialize))) {
    pair.initialization.store(Initialization::Finished, std::memory_order_relaxed);
    return;
  }
  const IMP imp = findImp(meta, known(Known::Initialize));
  pair.initialization = Initialization::Running;
  pair.initializer = &*thisThread;
  running->push_back(&pair);
  // One that throws has still had its turn.
  const Finally finish([&] {
#ifdef __aarch64__
    // A jump orders no loads, so a method could otherwise read what +initialize wrote before
    // objc_msgSend has read the cache.
    fenceAllThreads();
#endif
    held.lock();
    std::erase(*running, &pair);
    pair.initializer = nullptr;
    pair.initialization = Initialization::Finished;
    pair.initialization.notify_all();
  });
  held.unlock();
  const UncheckedWrites unchecked;
  callImp<void>(imp, asObject(pair.instanceSide.cls), known(Known::Initialize));
}

void markInitialized(Class cls) {
  Class meta = metaclassOf(cls);
  meta->set(ClassFlag::Initialized);
  cls->set(ClassFlag::Initialized);
  updateFlags(cls);
  // Each subclass will look for it, however far down.
  if (overrides(meta, setOf(Known::Initialize)))
    addToCache(meta, known(Known::Initialize), findImp(meta, known(Known::Initialize)));
}

} // namespace

void initializeSlowly(Class cls) {
  Held held(*classesLock);
  realizeLocked(cls);
  Vector<Class> chain;
  for (cls = instanceClassOf(cls); cls && !cls->has(ClassFlag::Initialized);
       cls = pairOf(cls).original ? pairOf(cls).original : cls->superclass.load())
    chain.push_back(cls);

  // A subclass that finishes inside its superclass's +initialize is not marked, so that other
  // threads still wait for the superclass. Its next message marks it.
  for (bool aboveFinished = true; !chain.empty(); chain.pop_back()) {
    ClassPair &pair = pairOf(chain.back());
    if (pair.initialization == Initialization::NotStarted)
      run(pair, held);
    else if (pair.initialization == Initialization::Running && !waitingWouldDeadlock(&pair))
      await(pair, held);
    aboveFinished &= pair.initialization == Initialization::Finished;
    if (aboveFinished)
      markInitialized(chain.back());
  }
}

void protectInitializationAcrossFork() {
  // The child has lost the other threads, so it starts afresh what they were in the middle of.
  pthread_atfork(nullptr, nullptr, [] {
    std::erase_if(*running, [](ClassPair *pair) {
      if (pair->initializer == &*thisThread)
        return false;
      pair->initializer = nullptr;
      pair->initialization = Initialization::NotStarted;
      return true;
    });
  });
}

} // namespace miniobjc

using namespace miniobjc;

Class class_setSuperclass(Class cls, Class superclass) {
  if (!cls || !superclass)
    return nullptr;
  // No later message to an initialized class would set off its new superclass's +initialize.
  if (pairOf(cls).initialization != Initialization::NotStarted)
    initialized(superclass);
  return changeSuperclass(cls, superclass);
}
