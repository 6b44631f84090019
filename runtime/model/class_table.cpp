#include "model/class_table.h"

#include "base/thread.h"
#include "model/method.h"

#include <miniobjc/isa.h>

namespace miniobjc {
namespace {

MINIOBJC_GLOBAL Immortal<FlatMap<std::string_view, Class>> classes;
MINIOBJC_GLOBAL Immortal<Vector<const char *>> aliases;

// Names that have been looked up, for readers that take no lock. An entry is never freed, so a
// class made at run time, which may be one of millions that come and go, has to earn one.
struct FrequentName {
  Name name;
  std::atomic<Class> cls;
};
constinit NameTable<FrequentName> frequentNames;
constexpr uint8_t lookupsToEarnAnEntry = 32;

constinit std::atomic<objc_hook_getClass> missingClassHook =
    +[](const char *, Class *) -> BOOL { return NO; };

// The key of the map is not copied, so an entry is replaced whole.
void bind(const char *name, Class cls) {
  classes->erase(name);
  if (cls)
    classes->emplace(name, cls);
  if (FrequentName *frequent = frequentNames.find(Name(name)))
    frequent->cls.store(cls, std::memory_order_release);
}

[[gnu::noinline]] Class findRareClass(const char *name) {
  const Guard guard(*classesLock);
  Class cls = findClassLocked(name);
  if (!cls)
    return nullptr;
  ClassPair &pair = pairOf(cls);
  const bool earned = pair.origin != Origin::Dynamic || ++pair.lookups >= lookupsToEarnAnEntry;
  // ThreadSanitizer learns from the lock that a class is found after it was made.
  if (earned && !threadSanitizerPresent() && !frequentNames.find(Name(name)))
    frequentNames.insert(make<FrequentName>(Name(name).persisted(), cls));
  return cls;
}

[[gnu::always_inline]] inline Class findClass(const char *name) {
  if (!name)
    return nullptr;
  const FrequentName *frequent = frequentNames.find(Name(name));
  return frequent ? frequent->cls.load(std::memory_order_acquire) : findRareClass(name);
}

MINIOBJC_GLOBAL PerThread<Vector<const char *>> namesAskedFor;

// A hook may look for the class that it is being asked for, and then finds none.
[[gnu::noinline]] Class askHook(const char *name) {
  Vector<const char *> &open = *namesAskedFor;
  if (!name || std::ranges::find(open, std::string_view(name)) != open.end())
    return nullptr;
  open.push_back(name);
  const Finally close([&] { open.pop_back(); });
  Class cls = nullptr;
  return missingClassHook.load()(name, &cls) ? cls : nullptr;
}

} // namespace

Class findClassLocked(const char *name) {
  const auto found = classes->find(name);
  return found == classes->end() ? nullptr : found->second;
}

void nameClass(Class cls) {
  Class holder = findClassLocked(nameOf(cls));
  if (holder && pairOf(holder).origin != Origin::BuiltIn)
    warn("class %s is defined twice; the first keeps the name", nameOf(cls));
  else
    bind(nameOf(cls), cls);
}

bool aliasClass(Class cls, const char *alias) {
  if (Class holder = findClassLocked(alias))
    return holder == cls;
  bind(aliases->emplace_back(copyString(alias)), cls);
  return true;
}

void unnameClass(Class cls) {
  if (findClassLocked(nameOf(cls)) == cls)
    bind(nameOf(cls), nullptr);
  for (const char *alias : *aliases)
    if (findClassLocked(alias) == cls)
      bind(alias, nullptr);
}

void yieldToFoundation() {
  for (const char *name : {"NSObject", "NSConstantString"})
    if (Class cls = findClassLocked(name); cls && pairOf(cls).origin == Origin::BuiltIn)
      unnameClass(cls);
}

Vector<Class> namedClassesLocked() {
  Vector<Class> named;
  for (const auto &[name, cls] : *classes)
    if (name.data() == nameOf(cls))
      named.push_back(cls);
  return named;
}

Vector<Class> namedClasses() {
  const Guard guard(*classesLock);
  return namedClassesLocked();
}

} // namespace miniobjc

using namespace miniobjc;

Class objc_lookUpClass(const char *name) { return findClass(name); }

Class objc_getClass(const char *name) {
  Class cls = findClass(name);
  return cls ? cls : askHook(name);
}

Class objc_getMetaClass(const char *name) { return classOf(asObject(objc_getClass(name))); }

Class objc_getRequiredClass(const char *name) {
  Class cls = objc_getClass(name);
  if (!cls)
    fatal("class %s is required but missing", name ? name : "(null)");
  return cls;
}

void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass *previous) {
  replaceHook(missingClassHook, hook, previous);
}

int objc_getClassList(Class *buffer, int capacity) {
  const Vector<Class> named = namedClasses();
  const int count = static_cast<int>(named.size());
  if (buffer && capacity > 0)
    std::copy_n(named.begin(), std::min(count, capacity), buffer);
  return count;
}

Class *objc_copyClassList(unsigned *count) { return copyList<Class>(namedClasses(), count); }

void _objc_flush_caches(Class cls) {
  const Guard guard(*classesLock);
  for (Class each : cls ? Vector<Class>{cls} : namedClassesLocked())
    if (each->has(ClassFlag::Realized) && (cls || !each->superclass))
      refreshCaches(each);
}

bool miniobjc_register_tagged_class(Class cls, unsigned tag) {
  if (!cls || tag == 0 || tag > TAG_MASK)
    return false;
  const Guard guard(*classesLock);
  Class holder = miniobjc_taggedClasses[tag];
  if (holder && holder != cls && pairOf(holder).origin != Origin::BuiltIn)
    return false;
  miniobjc_taggedClasses[tag] = cls;
  return true;
}
