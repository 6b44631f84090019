// The weak member of the class cluster NSPointerArray.
#include "collections.h"

namespace miniobjc::foundation {
namespace {

struct WeakArray {
  Strong functions;
  std::vector<Weak> items;
  unsigned long mutations = 0;

  // `spare` is 1 where the index may be the count.
  auto at(size_t index, size_t spare = 0) {
    if (index >= items.size() + spare)
      raise(NSRangeException, "index " + std::to_string(index) + " is beyond a pointer array of " +
                                  std::to_string(items.size()));
    return items.begin() + static_cast<ptrdiff_t>(index);
  }

  std::vector<Weak> &changed() {
    ++mutations;
    return items;
  }
};

void addReading(ClassBuilder &builder, Field<WeakArray> array) {
  builder.method("count", [=](id self) { return array(self).items.size(); });
  builder.method("pointerAtIndex:",
                 [=](id self, size_t index) { return Item(array(self).at(index)->lock()).give(); });
  builder.method("pointerFunctions",
                 [=](id self) { return send<Strong>(array(self).functions, "copy"_sel); });
  builder.method("allObjects", [=](id self) {
    Strong objects = make(classNamed("NSMutableArray"));
    for (const Weak &item : array(self).items)
      if (const Strong object = item.lock())
        send(objects, "addObject:"_sel, object);
    return objects;
  });
  builder.method("countByEnumeratingWithState:objects:count:",
                 [=](id self, Enumeration *enumeration, void **buffer, size_t size) {
                   if (!enumeration->state) {
                     std::vector<Item> items;
                     for (const Weak &item : array(self).items)
                       items.emplace_back(item.lock());
                     enumeration->enumerator = enumeratorOf(std::move(items));
                   }
                   return nextBatch(*enumeration, array(self).mutations, {buffer, size});
                 });
  builder.method("isEqual:", [=, cls = builder.cls()](id self, id other) -> BOOL {
    const Policy policy(array(self).functions.get());
    return object_getClass(other) == cls &&
           std::ranges::equal(
               array(self).items, array(other).items,
               [&](const Strong &one, const Strong &another) {
                 return policy.equal(one.address(), another.address());
               },
               &Weak::lock, &Weak::lock);
  });
  builder.method("hash", [=](id self) { return array(self).items.size(); });
  builder.method("copyWithZone:", [=](id self, void *) {
    Strong copy = Strong::adopt(send<id>(object_getClass(self), "alloc"_sel));
    array(copy) = array(self);
    return copy;
  });
}

void addChanging(ClassBuilder &builder, Field<WeakArray> array) {
  builder.method("setCount:", [=](id self, size_t count) { array(self).changed().resize(count); });
  builder.method("insertPointer:atIndex:", [=](id self, void *item, size_t index) {
    array(self).changed().emplace(array(self).at(index, 1), static_cast<id>(item));
  });
  builder.method("removePointerAtIndex:", [=](id self, size_t index) {
    array(self).changed().erase(array(self).at(index));
  });
  builder.method("replacePointerAtIndex:withPointer:", [=](id self, size_t index, void *item) {
    *array(self).at(index) = static_cast<id>(item);
  });
  builder.method("compact", [=](id self) {
    std::erase_if(array(self).changed(), [](const Weak &item) { return !item.lock(); });
  });
}

} // namespace

void adoptWeakArrays() {
  ClassBuilder builder("_NSWeakPointerArray", classNamed("NSPointerArray"));
  const Field<WeakArray> array = builder.ivar<WeakArray>("array");
  addReading(builder, array);
  addChanging(builder, array);
  Class cls = builder.finish(), concrete = classNamed("NSConcretePointerArray");

  const Implementation<id(id)> original(concrete, "initWithPointerFunctions:"_sel);
  replaceMethod(concrete, "initWithPointerFunctions:", [=](id self, id functions) {
    if (!Policy::isWeak(functions))
      return original(self, functions);
    objc_release(self);
    self = send<id>(cls, "alloc"_sel);
    array(self).functions = send<Strong>(functions, "copy"_sel);
    return self;
  });
}

} // namespace miniobjc::foundation
