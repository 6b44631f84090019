#include "abi/loading.h"

#include "language/cxx_runtime.h"
#include "model/class_table.h"
#include "model/images.h"
#include "object/autorelease.h"
#include "object/counting.h"

#include <miniobjc/import.h>
#include <objc/hooks.h>

#include <dlfcn.h>

namespace miniobjc {
namespace {

// The waiters of all images. Those that have been tried are parked under the name that they lack,
// so that the parts of an image do not each try them again.
class Queue {
public:
  void add(const Waiter &waiter) { ready_.push_back(waiter); }
  bool isEmpty() const { return parked_.empty(); }
  void run();

  // They go to the front, because they were declared earlier.
  void wake(const char *name) {
    if (const auto found = parked_.find(name); found != parked_.end()) {
      ready_.insert(ready_.begin(), found->second.begin(), found->second.end());
      parked_.erase(found);
    }
  }

  void wakeAll() {
    for (const auto &[name, waiters] : std::exchange(parked_, {}))
      ready_.insert(ready_.end(), waiters.begin(), waiters.end());
  }

private:
  Vector<Waiter> ready_;
  FlatMap<std::string_view, Vector<Waiter>> parked_;
};
// Classes go first, because one may take the name that the others wait for from a built-in class.
MINIOBJC_GLOBAL Immortal<Queue> waitingClasses, otherWaiters;

// What is linked, and has yet to have its +load called.
struct Linked {
  Vector<Class> classes;
  Vector<std::pair<Class, CategorySource>> categories;
};
MINIOBJC_GLOBAL Immortal<Linked> linked;
MINIOBJC_GLOBAL PerThread<Linked *> runningLoads;
constinit size_t classesAdded = 0;

// Returns the name of the class that is missing, "" if that is in an image that has yet to be
// loaded, or null if the class is now linked.
const char *linkClassAndAncestors(Class cls) {
  Vector<Class> chain;
  for (; cls; cls = cls->superclass) {
    if (!cls->has(ClassFlag::Adopted))
      return "";
    if (pairOf(cls).linked)
      break;
    if (const char *name = pairOf(cls).superclassName;
        name && !cls->superclass && !(cls->superclass = findClassLocked(name)))
      return name;
    if (chain.size() == classesAdded)
      fatal("class %s is its own superclass", nameOf(cls));
    chain.push_back(cls);
  }
  for (Class each : backwards(chain)) {
    linkClass(each, each->superclass);
    nameClass(each);
    linked->classes.push_back(each);
    waitingClasses->wake(nameOf(each));
    otherWaiters->wake(nameOf(each));
  }
  return nullptr;
}

void Queue::run() {
  while (!ready_.empty())
    for (const Waiter &waiter : std::exchange(ready_, {})) {
      Class cls = waiter.cls ? waiter.cls : findClassLocked(waiter.name);
      if (const char *missing = cls ? linkClassAndAncestors(cls) : waiter.name)
        parked_[missing].push_back(waiter);
      else if (waiter.resume)
        waiter.resume(waiter.subject, cls);
    }
}

void attachCategory(void *source, Class cls) {
  const Unique<CategorySource> category(static_cast<CategorySource *>(source));
  if (cls->has(ClassFlag::Realized))
    addCategory(cls, *category);
  else
    pairOf(cls).categories.push_back(*category);
  linked->categories.emplace_back(cls, *category);
}

void *pinImage(const void *address) {
  // Neither the program, whose name is empty, nor a JIT compiler's memory can be closed.
  const link_map *image = imageOf(address);
  return image && *image->l_name ? dlopen(image->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)
                                 : RTLD_DEFAULT;
}

void callLoad(Class cls, IMP load) {
  callImp<void>(load, asObject(realized(cls)), known(Known::Load));
}

// Calls every +load at or above `cls` that has not begun.
void loadClassAndAncestors(Class cls) {
  Vector<std::pair<Class, IMP>> loads;
  {
    const Guard guard(*classesLock);
    for (; cls && !std::exchange(pairOf(cls).loaded, true); cls = cls->superclass)
      if (pairOf(cls).load)
        loads.emplace_back(cls, pairOf(cls).load);
  }
  for (; !loads.empty(); loads.pop_back())
    callLoad(loads.back().first, loads.back().second);
}

// An image that a +load opens has its turn after that method has returned.
void callLoads(Linked due, bool inPool) {
  Linked *&running = *runningLoads;
  if (running) {
    std::ranges::copy(due.classes, std::back_inserter(running->classes));
    std::ranges::copy(due.categories, std::back_inserter(running->categories));
    return;
  }
  running = &due;
  const Finally end([&] { running = nullptr; });
  // A pushed pool would commit the thread to our pools, though a Foundation may yet bring its own.
  const size_t pool = pools.objects.size();
  for (size_t classes = 0, categories = 0;;) {
    if (classes < due.classes.size()) {
      loadClassAndAncestors(due.classes[classes++]);
    } else if (categories < due.categories.size()) {
      if (const auto [cls, category] = due.categories[categories++]; category.load)
        callLoad(cls, category.load);
    } else if (inPool && pools.objects.size() > pool) {
      release(pools.objects.pop());
    } else {
      return;
    }
  }
}

} // namespace

ImageLoad::ImageLoad(const void *address)
    : handle_(pinImage(address)), isPart_(false), hasFoundation_(exports("NSObject")) {
  considerCxxRuntimeOf(handle_);
}

bool ImageLoad::sees(const char *symbol) const {
  const bool found = dlsym(RTLD_DEFAULT, symbol) || (handle_ && dlsym(handle_, symbol));
  dlerror(); // The program must not find our failure there.
  return found;
}

bool ImageLoad::exports(const char *className) const {
  return std::ranges::any_of(
      std::array{MINIOBJC_SYMBOL_gcc, MINIOBJC_SYMBOL_gnustep, MINIOBJC_SYMBOL_apple},
      [&](const char *prefix) { return sees((String(prefix) + className).c_str()); });
}

bool ImageLoad::foundationDefines(const char *className) const {
  return hasFoundation_ && exports(className);
}

void ImageLoad::begin() {
  guard_.lock();
  if (hasFoundation_)
    yieldToFoundation();
  // Since the last image, the program may have made a class or an alias with an awaited name.
  if (!isPart_) {
    waitingClasses->wakeAll();
    otherWaiters->wakeAll();
  }
}

void ImageLoad::addClass(const ClassSource &source) {
  ClassPair &pair = adoptClass(source.cls, source.meta, source.name, Origin::Compiled);
  source.cls->superclass.store(source.superclass, std::memory_order_relaxed);
  pair.superclassName = source.superclassName;
  pair.describe = source.describe;
  pair.instanceSide.metadata = source.classMetadata;
  pair.classSide.metadata = source.metaMetadata;
  pair.load = source.load;
  ++classesAdded;
  waitingClasses->add({source.cls, nullptr, nullptr, nullptr});
}

void ImageLoad::addCategory(const CategorySource &source) {
  await({source.cls, source.className, attachCategory, make<CategorySource>(source)});
}

void ImageLoad::addReference(Class *pointer, const char *name, bool toMeta) {
  const auto pointToClass = [](void *to, Class cls) { *static_cast<Class *>(to) = cls; };
  const auto pointToMeta = [](void *to, Class cls) { *static_cast<Class *>(to) = cls->isa; };
  await({nullptr, name, toMeta ? +pointToMeta : +pointToClass, pointer});
}

void ImageLoad::await(const Waiter &waiter) { otherWaiters->add(waiter); }

void ImageLoad::link() {
  waitingClasses->run();
  otherWaiters->run();
}

void ImageLoad::finish(bool alwaysInPool) {
  const bool inPool = alwaysInPool || !findClassLocked("NSAutoreleasePool");
  Linked due = std::exchange(*linked, {});
  guard_.unlock();
  const auto announce = [](Class cls, const void *category) {
    if (_objc_load_callback)
      _objc_load_callback(cls, static_cast<objc_category *>(const_cast<void *>(category)));
  };
  for (Class cls : due.classes)
    announce(cls, nullptr);
  for (const auto &[cls, category] : due.categories)
    announce(cls, category.metadata);
  callLoads(std::move(due), inPool);
}

void ImageLoad::finishPart() { waitingClasses->isEmpty() ? finish() : guard_.unlock(); }

} // namespace miniobjc
