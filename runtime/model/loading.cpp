#include "model/loading.h"

#include "model/class_table.h"
#include "model/images.h"

#include <dlfcn.h>

namespace miniobjc {

void (*loadObserver)(Class, const void *) = nullptr;

namespace {

MINIOBJC_GLOBAL Immortal<Vector<Class>> waitingClasses;
MINIOBJC_GLOBAL Immortal<Vector<CategorySource>> waitingCategories;
MINIOBJC_GLOBAL Immortal<Vector<ClassReference>> waitingReferences;
MINIOBJC_GLOBAL Immortal<ImageLoad::Linked> postponed;

// What waits for a name is set aside under it, so that the parts of an image do not each retry it.
template <class Item> using Parked = FlatMap<std::string_view, Vector<Item>>;
MINIOBJC_GLOBAL Immortal<Parked<Class>> parkedClasses;
MINIOBJC_GLOBAL Immortal<Parked<CategorySource>> parkedCategories;

// The items go to the front, because they were declared earlier.
template <class Item> void wake(Parked<Item> &parked, const char *name, Vector<Item> &waiting) {
  if (const auto found = parked.find(name); found != parked.end()) {
    waiting.insert(waiting.begin(), found->second.begin(), found->second.end());
    parked.erase(found);
  }
}

template <class Item> void wakeAll(Parked<Item> &parked, Vector<Item> &waiting) {
  for (const auto &[name, items] : parked)
    waiting.insert(waiting.end(), items.begin(), items.end());
  parked.clear();
}

bool park(Class cls) {
  const char *missing = cls->superclass ? nullptr : pairOf(cls).superclassName;
  if (missing)
    (*parkedClasses)[missing].push_back(cls);
  return missing;
}

void *pinImage(const void *address) {
  // Neither the program, whose name is empty, nor a JIT compiler's memory can be closed.
  const link_map *image = imageOf(address);
  return image && *image->l_name ? dlopen(image->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)
                                 : RTLD_DEFAULT;
}

bool isLinked(Class cls) { return cls->has(ClassFlag::Adopted) && pairOf(cls).linked; }

void callLoad(Class cls, IMP load) {
  callImp<void>(load, asObject(realized(cls)), known(Known::Load));
}

// Calls every +load at or above `cls` that has not begun. One may call dlopen and so come here
// again.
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

} // namespace

ImageLoad::ImageLoad(const void *address) : handle_(pinImage(address)), isPart_(false) {}

void ImageLoad::begin() {
  guard_.lock();
  std::swap(linked_, *postponed);
  // Since the last image, the program may have made a class or an alias with an awaited name.
  if (!isPart_) {
    wakeAll(*parkedClasses, *waitingClasses);
    wakeAll(*parkedCategories, *waitingCategories);
  }
}

bool ImageLoad::exports(const char *symbol) const {
  const bool found = dlsym(RTLD_DEFAULT, symbol) || (handle_ && dlsym(handle_, symbol));
  dlerror(); // The program must not find our failure there.
  return found;
}

void ImageLoad::addClass(const ClassSource &source) {
  ClassPair &pair = adoptClass(source.cls, source.meta, source.name, Origin::Compiled);
  source.cls->superclass.store(source.superclass, std::memory_order_relaxed);
  pair.superclassName = source.superclassName;
  pair.describe = source.describe;
  pair.instanceSide.metadata = source.classMetadata;
  pair.classSide.metadata = source.metaMetadata;
  pair.load = source.load;
  waitingClasses->push_back(source.cls);
}

void ImageLoad::addCategory(const CategorySource &source) { waitingCategories->push_back(source); }

void ImageLoad::addReference(const ClassReference &reference) {
  waitingReferences->push_back(reference);
}

void ImageLoad::linkClassAndAncestors(Class cls) {
  Vector<Class> chain;
  for (; cls && !isLinked(cls); cls = cls->superclass) {
    if (!cls->has(ClassFlag::Adopted))
      return;
    if (const char *superclassName = pairOf(cls).superclassName;
        superclassName && !cls->superclass && !(cls->superclass = findClassLocked(superclassName)))
      return;
    if (chain.size() == waitingClasses->size())
      fatal("class %s is its own superclass", nameOf(cls));
    chain.push_back(cls);
  }
  for (; !chain.empty(); chain.pop_back()) {
    linkClass(chain.back(), chain.back()->superclass);
    nameClass(chain.back());
    linked_.classes.push_back(chain.back());
  }
}

void ImageLoad::link() {
  // A class that is linked late in one pass may be the named superclass of an earlier one.
  for (size_t before = SIZE_MAX; before != linked_.classes.size();) {
    before = linked_.classes.size();
    for (Class cls : *waitingClasses)
      linkClassAndAncestors(cls);
    std::erase_if(*waitingClasses, [](Class cls) { return isLinked(cls) || park(cls); });
    for (Class cls : std::span(linked_.classes).subspan(before)) {
      wake(*parkedClasses, nameOf(cls), *waitingClasses);
      wake(*parkedCategories, nameOf(cls), *waitingCategories);
    }
  }

  std::erase_if(*waitingReferences, [](const ClassReference &reference) {
    Class cls = findClassLocked(reference.name);
    if (cls)
      *reference.pointer = reference.toMeta ? cls->isa.load() : cls;
    return cls;
  });

  std::erase_if(*waitingCategories, [&](const CategorySource &category) {
    Class cls = category.cls ? category.cls : findClassLocked(category.className);
    if (!cls) {
      (*parkedCategories)[category.className].push_back(category);
      return true;
    }
    if (!isLinked(cls))
      return false;
    if (cls->has(ClassFlag::Realized))
      category.describe(category.metadata, cls);
    else
      pairOf(cls).categories.push_back(category);
    linked_.categories.emplace_back(cls, category);
    return true;
  });
}

void ImageLoad::finish() {
  guard_.unlock();
  for (Class cls : linked_.classes) {
    if (loadObserver)
      loadObserver(cls, nullptr);
    loadClassAndAncestors(cls);
  }
  for (const auto &[cls, category] : linked_.categories) {
    if (loadObserver)
      loadObserver(cls, category.metadata);
    loadClassAndAncestors(cls);
    if (category.load)
      callLoad(cls, category.load);
  }
}

void ImageLoad::finishPart() {
  if (parkedClasses->empty())
    return finish();
  std::swap(linked_, *postponed);
  guard_.unlock();
}

} // namespace miniobjc
