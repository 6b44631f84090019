#include "collections.h"

namespace miniobjc::foundation {
namespace {

// NSPointerFunctionsOptions. The personalities up to ObjectPointer can stand for objects.
constexpr size_t memoryMask = 0xff, strongMemory = 0, zeroingWeakMemory = 1, weakMemory = 5;
constexpr size_t personalityMask = 0xff00, opaquePersonality = 0x100;
constexpr size_t objectPointerPersonality = 0x200, copyIn = 0x10000;

// No method returns them. They are the last ivar of the cluster's only member.
size_t optionsOf(id functions) {
  static Class concrete = classNamed("NSConcretePointerFunctions");
  if (object_getClass(functions) != concrete)
    return 0;
  return reinterpret_cast<size_t *>(
      functions)[class_getInstanceSize(concrete) / sizeof(size_t) - 1];
}

struct Snapshot {
  std::vector<Item> items;
  size_t position = 0;
};

struct EnumeratorClass {
  ClassBuilder builder{"_NSWeakCollectionEnumerator", classNamed("NSEnumerator")};
  Field<Snapshot> snapshot = builder.ivar<Snapshot>("snapshot");

  EnumeratorClass() {
    builder.method("nextObject", [field = snapshot](id self) {
      auto &[items, position] = field(self);
      return static_cast<id>(position < items.size() ? items[position++].pointer : nullptr);
    });
    builder.finish();
  }
};

const EnumeratorClass &enumeratorClass() {
  static const auto *made = new EnumeratorClass;
  return *made;
}

} // namespace

bool Policy::isWeak(id functions) {
  const size_t options = optionsOf(functions), memory = options & memoryMask;
  return (memory == weakMemory || memory == zeroingWeakMemory) &&
         (options & personalityMask) <= objectPointerPersonality;
}

Policy::Policy(id functions)
    : functions_(functions ? send<Strong>(functions, "copy"_sel)
                           : send<Strong>(classNamed("NSPointerFunctions"),
                                          "pointerFunctionsWithOptions:"_sel, strongMemory)),
      size_(send<Size>(functions_, "sizeFunction"_sel)),
      hash_(send<decltype(hash_)>(functions_, "hashFunction"_sel)),
      equal_(send<decltype(equal_)>(functions_, "isEqualFunction"_sel)),
      acquire_(send<decltype(acquire_)>(functions_, "acquireFunction"_sel)),
      relinquish_(send<decltype(relinquish_)>(functions_, "relinquishFunction"_sel)) {
  const size_t options = optionsOf(functions), personality = options & personalityMask;
  const bool strong = (options & memoryMask) == strongMemory &&
                      personality <= objectPointerPersonality && personality != opaquePersonality;
  memory_ = isWeak(functions) ? Memory::Weak : strong ? Memory::Strong : Memory::Other;
  copies_ = options & copyIn;
}

size_t Policy::hash(const void *item) const {
  return hash_ ? hash_(item, size_) : reinterpret_cast<uintptr_t>(item);
}

bool Policy::equal(const void *one, const void *other) const {
  return one == other || (equal_ && equal_(one, other, size_));
}

// The Foundation's versions disagree on whether their functions retain a strong object.
void *Policy::acquire(void *item) const {
  if (memory_ == Memory::Strong)
    return copies_ ? send<id>(static_cast<id>(item), "copy"_sel)
                   : objc_retain(static_cast<id>(item));
  return acquire_ ? acquire_(item, size_, copies_) : item;
}

void Policy::relinquish(void *item) const {
  if (memory_ == Memory::Strong)
    objc_release(static_cast<id>(item));
  else if (relinquish_)
    relinquish_(item, size_);
}

id enumeratorOf(std::vector<Item> items) {
  Strong enumerator = make(enumeratorClass().builder.cls());
  enumeratorClass().snapshot(enumerator).items = std::move(items);
  return objc_autorelease(static_cast<id>(enumerator.detach()));
}

size_t nextBatch(Enumeration &enumeration, unsigned long &mutations, std::span<void *> buffer) {
  enumeration.state = 1;
  enumeration.items = buffer.data();
  enumeration.mutations = &mutations;
  auto &[items, position] = enumeratorClass().snapshot(enumeration.enumerator);
  const size_t count = std::min(buffer.size(), items.size() - position);
  for (void *&pointer : buffer.first(count))
    pointer = items[position++].pointer;
  return count;
}

} // namespace miniobjc::foundation
