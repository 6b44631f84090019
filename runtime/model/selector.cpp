#include "model/selector.h"

#include "base/lock.h"

#include <span>

namespace miniobjc {

constinit Selector knownSelectors[static_cast<size_t>(Known::Count)]{};
constinit decltype(selectorMarks) selectorMarks;

namespace {

MINIOBJC_GLOBAL Immortal<Lock> selectorsLock(Rank::Selectors);
constinit NameTable<Selector> selectors;
MINIOBJC_GLOBAL Immortal<FlatSet<std::string_view>> encodings;
// The typed selectors that are too far down their name's list to be searched for there.
MINIOBJC_GLOBAL
Immortal<FlatMap<const Selector *, FlatMap<std::string_view, const TypedSelector *>>>
    crowds;
constexpr unsigned searchedInList = 8;

// Every block of records, newest last, and what is left of the newest.
MINIOBJC_GLOBAL Immortal<Vector<std::span<Selector>>> blocks;
constinit std::span<Selector> unused;

void publish(Selector *place, const Name &name) {
  selectors.insert(new (place) Selector{{place, nullptr}, name, nullptr});
}

[[gnu::noinline]] const Selector *addSelector(const char *text) {
  const Name name(text);
  const Guard guard(*selectorsLock);
  if (const Selector *raced = selectors.find(name))
    return raced;
  const UncheckedWrites unchecked;
  if (unused.empty()) {
    const size_t count = std::max<size_t>(blocks->back().size() * 2, 512);
    unused = blocks->emplace_back(Allocator<Selector>().allocate(count), count);
  }
  Selector *selector = unused.data();
  unused = unused.subspan(1);
  publish(selector, name.persisted());
  return selector;
}

// A few encodings serve most methods.
const char *internEncoding(std::string_view types) {
  const auto found = encodings->find(types);
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): copyString ends it.
  return (found != encodings->end() ? found : encodings->insert(copyString(types)).first)->data();
}

// Among the newest, of which `beyond` becomes the first that was not looked at.
const TypedSelector *findTyped(const Selector *key, const char *types,
                               const TypedSelector *&beyond) {
  beyond = key->typed.load(std::memory_order_acquire);
  for (unsigned seen = 0; beyond && seen < searchedInList; ++seen, beyond = beyond->older)
    if (strcmp(beyond->types, types) == 0)
      return beyond;
  return nullptr;
}

} // namespace

void registerKnownSelectors() {
  blocks->emplace_back(knownSelectors);
  Selector *next = knownSelectors;
#define MINIOBJC_PUBLISH(enumerator, name) publish(next++, Name(name));
  MINIOBJC_KNOWN_SELECTORS(MINIOBJC_PUBLISH)
}

const Selector *internSelector(const char *name) {
  const Selector *selector = selectors.find(Name(name));
  return selector ? selector : addSelector(name);
}

const TypedSelector *internTypedSelector(const Selector *key, const char *types) {
  const TypedSelector *beyond = nullptr;
  if (const TypedSelector *typed = findTyped(key, types, beyond))
    return typed;
  const Guard guard(*selectorsLock);
  if (const TypedSelector *raced = findTyped(key, types, beyond))
    return raced;
  if (beyond) {
    auto &crowd = (*crowds)[key];
    while (beyond && crowd.emplace(beyond->types, beyond).second)
      beyond = beyond->older;
    if (const auto found = crowd.find(std::string_view(types)); found != crowd.end())
      return found->second;
  }
  const UncheckedWrites unchecked;
  const auto *typed =
      make<TypedSelector>(objc_selector{key, internEncoding(types)}, key->typed.load());
  markSelector(typed);
  key->typed.store(typed, std::memory_order_release);
  return typed;
}

} // namespace miniobjc

using namespace miniobjc;

[[gnu::flatten]] SEL sel_registerName(const char *name) {
  return name ? internSelector(name) : nullptr;
}

SEL sel_getUid(const char *name) { return sel_registerName(name); }

SEL sel_lookUpByName(const char *name) { return name ? selectors.find(Name(name)) : nullptr; }

const char *sel_getName(SEL selector) {
  return selector ? selector->key->name.text() : "<null selector>";
}

BOOL sel_isEqual(SEL first, SEL second) {
  return first == second || (first && second && first->key == second->key);
}

BOOL sel_isMapped(SEL selector) {
  if (!selector)
    return NO;
  const Guard guard(*selectorsLock);
  return std::ranges::any_of(*blocks, [key = selector->key](std::span<Selector> block) {
    return !std::less<>()(key, block.data()) && std::less<>()(key, block.data() + block.size());
  });
}
