// The weak members of the class clusters NSHashTable and NSMapTable.
#include "weak_table.h"

namespace miniobjc::foundation {
namespace {

using Pair = WeakTable::Pair;
using Storage = std::optional<WeakTable>;

constinit Class hashTableClass = nullptr, mapTableClass = nullptr;

// Neither abstract class has ivars, so the two members have theirs in the same place.
constinit std::optional<Field<Storage>> storage;

// NOLINTBEGIN(bugprone-unchecked-optional-access): start-up sets the one, and makeTable the other.
WeakTable &tableOf(id self) { return *(*storage)(self); }

Strong makeTable(Class cls, id keyFunctions, id valueFunctions) {
  Strong table = Strong::adopt(send<id>(cls, "alloc"_sel));
  (*storage)(table).emplace(keyFunctions, valueFunctions);
  return table;
}
// NOLINTEND(bugprone-unchecked-optional-access)

id copyTable(id self) {
  WeakTable &table = tableOf(self);
  Strong copy = makeTable(object_getClass(self), table.keys.functions().get(),
                          table.values.functions().get());
  for (const Pair &pair : table.pairs())
    tableOf(copy.get()).set(pair.key.pointer, pair.value.pointer);
  return static_cast<id>(copy.detach());
}

id enumerate(id self, Item Pair::*half) {
  std::vector<Item> items;
  for (Pair &pair : tableOf(self).pairs())
    items.push_back(std::move(pair.*half));
  return enumeratorOf(std::move(items));
}

bool isNil(const Policy &policy, id item) { return !item && policy.holdsObjects(); }

std::optional<Pair> find(id self, id key) {
  return isNil(tableOf(self).keys, key) ? std::nullopt : tableOf(self).find(key);
}

id lookUp(id self, id key, Item Pair::*half) {
  std::optional<Pair> pair = find(self, key);
  Item item = pair ? std::move((*pair).*half) : Item(nullptr);
  return static_cast<id>(std::move(item).give());
}

void set(id self, id key, id value) {
  if (isNil(tableOf(self).keys, key))
    raise(NSInvalidArgumentException, "nil cannot be a key of a table");
  tableOf(self).set(key, value);
}

void remove(id self, id key) {
  if (!isNil(tableOf(self).keys, key))
    tableOf(self).remove(key);
}

void addCommonMembers(ClassBuilder &builder) {
  storage = builder.ivar<Storage>("table");
  builder.method("count", [](id self) { return tableOf(self).count(); });
  builder.method("removeAllObjects", [](id self) { tableOf(self).clear(); });
  builder.method("copyWithZone:", [](id self, void *) { return copyTable(self); });
  builder.method("countByEnumeratingWithState:objects:count:",
                 [](id self, Enumeration *enumeration, void **buffer, size_t size) {
                   if (!enumeration->state)
                     enumeration->enumerator = enumerate(self, &Pair::key);
                   return nextBatch(*enumeration, tableOf(self).mutations, {buffer, size});
                 });
}

Class makeHashTableClass() {
  ClassBuilder builder("_NSWeakHashTable", classNamed("NSHashTable"));
  addCommonMembers(builder);
  builder.method("addObject:", [](id self, id object) { set(self, object, nullptr); });
  builder.method("removeObject:", [](id self, id object) { remove(self, object); });
  builder.method("member:", [](id self, id object) { return lookUp(self, object, &Pair::key); });
  builder.method(
      "containsObject:", [](id self, id object) -> BOOL { return find(self, object).has_value(); });
  builder.method("objectEnumerator", [](id self) { return enumerate(self, &Pair::key); });
  builder.method("pointerFunctions", [](id self) { return tableOf(self).keys.functions(); });
  return builder.finish();
}

Class makeMapTableClass() {
  ClassBuilder builder("_NSWeakMapTable", classNamed("NSMapTable"));
  addCommonMembers(builder);
  builder.method("setObject:forKey:", [](id self, id value, id key) {
    isNil(tableOf(self).values, value) ? remove(self, key) : set(self, key, value);
  });
  builder.method("removeObjectForKey:", [](id self, id key) { remove(self, key); });
  builder.method("objectForKey:", [](id self, id key) { return lookUp(self, key, &Pair::value); });
  builder.method("keyEnumerator", [](id self) { return enumerate(self, &Pair::key); });
  builder.method("objectEnumerator", [](id self) { return enumerate(self, &Pair::value); });
  builder.method("keyPointerFunctions", [](id self) { return tableOf(self).keys.functions(); });
  builder.method("valuePointerFunctions", [](id self) { return tableOf(self).values.functions(); });
  return builder.finish();
}

// The result of an initializer that gives up `self`.
id inPlaceOf(id self, Strong table) {
  objc_release(self);
  return static_cast<id>(table.detach());
}

bool isOurs(id table) {
  Class cls = object_getClass(table);
  return cls && (cls == hashTableClass || cls == mapTableClass);
}

} // namespace

void adoptWeakTables() {
  hashTableClass = makeHashTableClass();
  Class concrete = classNamed("NSConcreteHashTable");
  const char *name = "initWithPointerFunctions:capacity:";
  const Implementation<id(id, size_t)> initHashTable(concrete, sel_registerName(name));
  replaceMethod(concrete, name, [=](id self, id functions, size_t capacity) {
    return Policy::isWeak(functions)
               ? inPlaceOf(self, makeTable(hashTableClass, functions, nullptr))
               : initHashTable(self, functions, capacity);
  });

  mapTableClass = makeMapTableClass();
  concrete = classNamed("NSConcreteMapTable");
  name = "initWithKeyPointerFunctions:valuePointerFunctions:capacity:";
  const Implementation<id(id, id, size_t)> initMapTable(concrete, sel_registerName(name));
  replaceMethod(concrete, name, [=](id self, id keys, id values, size_t capacity) {
    return Policy::isWeak(keys) || Policy::isWeak(values)
               ? inPlaceOf(self, makeTable(mapTableClass, keys, values))
               : initMapTable(self, keys, values, capacity);
  });
}

} // namespace miniobjc::foundation

// The Foundation's other C functions send messages to a table that is not its own. These do not.

using namespace miniobjc::foundation;

MINIOBJC_EXPORT id NSCopyHashTableWithZone(id table, void *zone) {
  static auto *const original = displaced(NSCopyHashTableWithZone, __func__);
  return isOurs(table) ? copyTable(table) : original(table, zone);
}

MINIOBJC_EXPORT id NSCopyMapTableWithZone(id table, void *zone) {
  static auto *const original = displaced(NSCopyMapTableWithZone, __func__);
  return isOurs(table) ? copyTable(table) : original(table, zone);
}

MINIOBJC_EXPORT BOOL NSMapMember(id table, id key, void **foundKey, void **foundValue) {
  static auto *const original = displaced(NSMapMember, __func__);
  if (!isOurs(table))
    return original(table, key, foundKey, foundValue);
  std::optional<Pair> pair = find(table, key);
  if (pair && foundKey)
    *foundKey = std::move(pair->key).give();
  if (pair && foundValue)
    *foundValue = std::move(pair->value).give();
  return pair.has_value();
}

MINIOBJC_EXPORT void *NSMapInsertIfAbsent(id table, id key, id value) {
  static auto *const original = displaced(NSMapInsertIfAbsent, __func__);
  if (!isOurs(table))
    return original(table, key, value);
  if (std::optional<Pair> pair = find(table, key))
    return std::move(pair->key).give();
  set(table, key, value);
  return nullptr;
}

MINIOBJC_EXPORT void NSMapInsertKnownAbsent(id table, id key, id value) {
  static auto *const original = displaced(NSMapInsertKnownAbsent, __func__);
  if (!isOurs(table))
    original(table, key, value);
  else if (NSMapInsertIfAbsent(table, key, value))
    raise(NSInvalidArgumentException, "NSMapInsertKnownAbsent: the key is not absent");
}
