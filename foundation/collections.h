// What the weak collections share. The Foundation's own do not zero their references under GCC's
// runtime, or else move them behind the runtime's back. So its class clusters get a member each,
// and an initializer that is asked for weak memory returns one of those.
#pragma once

#include "glue.h"

#include <span>
#include <vector>

namespace miniobjc::foundation {

// What an NSPointerFunctions says about a collection's items.
class Policy {
public:
  // nil stands for strong objects.
  explicit Policy(id functions);

  static bool isWeak(id functions);

  bool isWeak() const { return memory_ == Memory::Weak; }
  bool holdsObjects() const { return memory_ != Memory::Other; }
  Strong functions() const { return send<Strong>(functions_, "copy"_sel); }

  size_t hash(const void *item) const;
  bool equal(const void *one, const void *other) const;
  // For items that are not weak.
  void *acquire(void *item) const;
  void relinquish(void *item) const;

private:
  enum class Memory : uint8_t { Weak, Strong, Other };
  using Size = size_t (*)(const void *);

  Strong functions_;
  Memory memory_;
  bool copies_;
  Size size_;
  size_t (*hash_)(const void *, Size);
  BOOL (*equal_)(const void *, const void *, Size);
  void *(*acquire_)(const void *, Size, BOOL);
  void (*relinquish_)(const void *, Size);
};

// An item that was read from a collection. A weak one is kept alive.
struct Item {
  Item(void *unowned) : pointer(unowned) {}
  Item(Strong object) : pointer(object.address()), keeper(std::move(object)) {}

  // As a method's result.
  void *give() && {
    return keeper ? objc_autoreleaseReturnValue(static_cast<id>(keeper.detach())) : pointer;
  }

  void *pointer;
  Strong keeper;
};

// An autoreleased NSEnumerator, which keeps the items.
id enumeratorOf(std::vector<Item> items);

// NSFastEnumerationState.
struct Enumeration {
  unsigned long state;
  void **items;
  unsigned long *mutations;
  id enumerator;
};

// The body of -countByEnumeratingWithState:objects:count:, once `enumerator` is set.
size_t nextBatch(Enumeration &enumeration, unsigned long &mutations, std::span<void *> buffer);

} // namespace miniobjc::foundation
