// The structs that GCC emits for its own runtime, and clang for -fobjc-runtime=gcc. Each source
// file is a module, and refers to every class by name.
#pragma once

#include "model/class.h"

#include <span>

namespace miniobjc::gcc {

// The items after a list's header.
template <class List> std::span<typename List::Item> itemsOf(List *list) {
  if (!list)
    return {};
  return {reinterpret_cast<typename List::Item *>(list + 1), static_cast<size_t>(list->count)};
}

// The items of an array that ends in a null pointer.
template <class Item> std::span<Item *> untilNull(Item **items) {
  size_t count = 0;
  while (items && items[count])
    ++count;
  return {items, count};
}

struct MethodListData {
  struct Item {
    union {
      const char *name;
      SEL selector; // once the module is loaded
    };
    const char *types;
    IMP imp;
  };
  MethodListData *next; // always null as emitted
  int count;
};

struct alignas(void *) IvarListData {
  struct Item {
    const char *name, *types;
    int offset; // final: the compiler saw the ivars of every superclass
  };
  int count;
};

struct alignas(void *) RequirementListData {
  struct Item {
    const char *name, *types;
  };
  int count;
};

struct ProtocolData;
struct ProtocolListData {
  using Item = ProtocolData *;
  ProtocolListData *next; // always null as emitted
  size_t count;
};

// Each module has a copy of each protocol that it mentions.
struct ProtocolData {
  Class isa; // a version number until the module is loaded
  const char *name;
  ProtocolListData *included;
  RequirementListData *instanceMethods, *classMethods;
  RequirementListData *optionalInstanceMethods, *optionalClassMethods; // from clang only
};

// The runtime takes over the first five words.
struct ClassData {
  ClassData *isa;
  const char *superclassName, *name;
  long version, info, instanceSize;
  IvarListData *ivars;
  MethodListData *methods;
  void *unused[3];
  ProtocolListData *protocols;

  Class asClass() { return reinterpret_cast<Class>(this); }
  static const ClassData &of(Class cls) { return *reinterpret_cast<const ClassData *>(cls); }
};

struct CategoryData {
  const char *name, *className;
  MethodListData *instanceMethods, *classMethods;
  ProtocolListData *protocols;

  // clang gives every module one of these, on no real class, to list the module's protocols.
  bool onlyHoldsProtocols() const {
    return std::string_view(className) == "__ObjC_Protocol_Holder_Ugly_Hack";
  }
};

// String literals or protocols, which have yet to get their isa.
struct InstanceListData {
  const char *className;

  std::span<id> instances() { return untilNull(reinterpret_cast<id *>(this + 1)); }
};

// The classes, the categories and a pointer to the instance lists follow it.
struct SymbolsData {
  unsigned long selectorCount; // GCC leaves it zero
  objc_selector *selectors;    // they end with a null name
  unsigned short classCount, categoryCount;

  std::span<ClassData *> classes() { return {definitions<ClassData *>(0), classCount}; }
  std::span<CategoryData *> categories() {
    return {definitions<CategoryData *>(classCount), categoryCount};
  }
  std::span<InstanceListData *> instanceLists() {
    return untilNull(*definitions<InstanceListData **>(classCount + categoryCount));
  }

private:
  template <class Pointer> Pointer *definitions(size_t first) {
    return reinterpret_cast<Pointer *>(this + 1) + first;
  }
};

struct ModuleData {
  unsigned long version, size;
  const char *sourceName;
  SymbolsData *symbols;
};

} // namespace miniobjc::gcc

// The constructor of each module calls this.
MINIOBJC_EXTERN void __objc_exec_class(miniobjc::gcc::ModuleData *module);
