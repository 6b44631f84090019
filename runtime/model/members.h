// The members of classes and protocols: methods, ivars and properties.
#pragma once

#include "model/selector.h"
#include "zone/heap.h"

#include <objc/runtime.h>

#include <span>

// The first three words are libobjc2's, whose clients treat a Method as a slot that starts with an
// IMP.
struct objc_method {
  std::atomic<IMP> imp;
  objc_method_description description;
  Class owner;

  const miniobjc::Selector *key() const { return description.name->key; }
};

struct objc_ivar {
  enum class Ownership : uint8_t { Unknown, Strong, Weak, Unretained };

  miniobjc::String name, types;
  uint32_t offset, size, alignment;
  Ownership ownership;
  // For an ivar with a struct in it, the ownership of each word, if a layout string gave any.
  miniobjc::Vector<Ownership> words{};

  size_t wordCount() const { return size / sizeof(id); }
  Ownership ownershipOfWord(size_t index) const { return words.empty() ? ownership : words[index]; }
};

// The first two words are Apple's.
struct objc_property {
  const char *name = nullptr, *attributes = nullptr;
  miniobjc::Unique<char> nameCopy{}, attributesCopy{};
};

namespace miniobjc {

// Calls a method's function with the type that its arguments imply.
template <class Result, class... Arguments>
Result callImp(IMP imp, id receiver, SEL selector, Arguments... arguments) {
  using Function = Result (*)(id, SEL, Arguments...);
  return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(imp))(receiver, selector,
                                                                       arguments...);
}

// Methods are most of a class's memory, and malloc would add half to each.
struct FreeMethod {
  void operator()(Method method) const { defaultHeap.deallocate(method); }
};
using UniqueMethod = std::unique_ptr<objc_method, FreeMethod>;

// A class's own methods. One hides any before it that has its selector, and reflection lists them
// from the last to the first.
class MethodList {
public:
  Method find(const Selector *key) const;
  void add(UniqueMethod method);
  void reverseFrom(size_t index) {
    std::reverse(methods_.begin() + static_cast<ptrdiff_t>(index), methods_.end());
  }
  std::span<const UniqueMethod> all() const { return methods_; }

private:
  // Up to here a scan is as fast as an index, and much smaller.
  static constexpr size_t scanLimit = 32;

  Vector<UniqueMethod> methods_;
  Unique<FlatMap<const Selector *, Method>> index_;
};

// A duplicate of a class shares its properties.
using PropertyList = Vector<std::shared_ptr<objc_property>>;

// The first of `members` with this name.
template <class Holder>
typename Holder::element_type *findNamed(const Vector<Holder> &members, std::string_view name) {
  for (const Holder &member : members)
    if (member->name == name)
      return member.get();
  return nullptr;
}

// The result of a "copy" function, for members.
template <class Members> auto copyMembers(const Members &members, unsigned *count) {
  using Pointer = typename Members::value_type::element_type *;
  Vector<Pointer> pointers;
  pointers.reserve(members.size());
  for (const auto &member : members)
    pointers.push_back(member.get());
  return copyList<Pointer>(pointers, count);
}

// The same when there is nothing to list.
inline std::nullptr_t emptyList(unsigned *count) {
  if (count)
    *count = 0;
  return nullptr;
}

} // namespace miniobjc
