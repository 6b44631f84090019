// What @"", @[] and @{} need.
#include "glue.h"

#include <array>
#include <atomic>

// clang compiles @[] and @{} to loads from these.
extern "C" {
[[gnu::visibility("default")]] constinit id __NSArray0__ = nullptr;
[[gnu::visibility("default")]] constinit id __NSDictionary0__ = nullptr;
}

// The class of every string literal under Apple's ABI, which the runtime defines.
extern char literalClass[] asm("OBJC_CLASS_$_NSConstantString");

namespace miniobjc::foundation {
namespace {

// GCC's literals have this layout too.
struct Literal {
  void *isa;
  const char *bytes;
  unsigned size;
};

constinit Class constantStringClass = nullptr;

// The Foundation's strings compare quickly with a literal only if it has exactly their class, so
// they are shown such a copy. Each use has its own `Tag`, to get an IMP with no trampoline.
template <class Tag = decltype([] {})> void speedUp(const char *className, const char *name) {
  Class cls = classNamed(className);
  const Implementation<BOOL(id)> original(cls, sel_registerName(name));
  replaceMethod(cls, name, [original](id self, id other) -> BOOL {
    if (self == other)
      return YES;
    if (!other || reinterpret_cast<Literal *>(other)->isa != literalClass)
      return original(self, other);
    Literal copy = *reinterpret_cast<Literal *>(other);
    copy.isa = constantStringClass;
    return original(self, reinterpret_cast<id>(&copy));
  });
}

// A literal never changes or goes away, and its hash has 28 bits. So one word holds that and the
// part of the literal's address that the word's index does not give.
void rememberHashes(Class cls) {
  constexpr unsigned hashBits = 28;
  static constinit std::array<std::atomic<uint64_t>, 1024> known{};
  const Implementation<size_t()> original(cls, "hash"_sel);
  replaceMethod(cls, "hash", [original](id self) -> size_t {
    const uint64_t place = reinterpret_cast<uintptr_t>(self) / alignof(Literal);
    const uint64_t tag = place / known.size() + 1;
    std::atomic<uint64_t> &word = known[place % known.size()];
    if (const uint64_t seen = word.load(std::memory_order_relaxed); seen >> hashBits == tag)
      return seen % (1U << hashBits);
    const size_t hash = original(self);
    if (hash >> hashBits == 0)
      word.store(tag << hashBits | hash, std::memory_order_relaxed);
    return hash;
  });
}

// By itself the runtime gives literals only the few methods that any NSString can build on.
void inheritFromConstantString(Class cls) {
  class_setSuperclass(cls, constantStringClass);
  Method *methods = class_copyMethodList(cls, nullptr);
  for (Method *own = methods; *own; ++own)
    if (Method inherited = class_getInstanceMethod(constantStringClass, method_getName(*own)))
      method_setImplementation(*own, method_getImplementation(inherited));
  free(static_cast<void *>(methods));
}

} // namespace

void adoptLiterals() {
  constantStringClass = classNamed("NSConstantString");
  inheritFromConstantString(reinterpret_cast<Class>(literalClass));
  rememberHashes(reinterpret_cast<Class>(literalClass));
  speedUp("NSConstantString", "isEqual:");
  speedUp("NSConstantString", "isEqualToString:");
  speedUp("GSCString", "isEqual:");
  speedUp("GSCString", "isEqualToString:");
  speedUp("GSUnicodeString", "isEqual:");
  speedUp("GSUnicodeString", "isEqualToString:");
  speedUp("GSMutableString", "isEqual:");
  speedUp("GSMutableString", "isEqualToString:");
  __NSArray0__ = send<id>(classNamed("NSArray"), "new"_sel);
  __NSDictionary0__ = send<id>(classNamed("NSDictionary"), "new"_sel);
}

} // namespace miniobjc::foundation
