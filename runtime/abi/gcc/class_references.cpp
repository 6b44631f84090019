#include "abi/gcc/class_references.h"

#include "model/cache.h"
#include "model/images.h"

#include <objc/runtime-deprecated.h>

namespace miniobjc::gcc {
namespace {

struct Range {
  uintptr_t start, size;
  bool contains(const void *address) const {
    return reinterpret_cast<uintptr_t>(address) - start < size;
  }
};
MINIOBJC_GLOBAL Immortal<Vector<Range>> constantRanges; // under classesLock

// A method cache is just the table for this: it maps a word to a word, and readers take no lock.
constinit objc_class literals{};
[[gnu::constructor(103)]] void startLiterals() {
  literals.record = make<ClassRecord>();
  startCache(&literals);
}

const Selector *keyOf(const char *name) {
  return reinterpret_cast<const Selector *>(reinterpret_cast<uintptr_t>(name) * sizeof(Bucket));
}

[[gnu::noinline]] Class findAndRemember(const char *name) {
  Class cls = objc_getRequiredClass(name);
  // Any other class may lose its name, and a hook may answer differently next time.
  if (pairOf(cls).origin != Origin::Compiled || strcmp(nameOf(cls), name) != 0)
    return cls;
  const Guard guard(*classesLock);
  if (std::ranges::any_of(*constantRanges, [name](Range range) { return range.contains(name); }))
    addToCache(&literals, keyOf(name), reinterpret_cast<IMP>(cls));
  return cls;
}

} // namespace

void trustLiteralsNear(const void *address) {
  struct Search {
    const link_map *image;
    Vector<Range> found;
  } search{imageOf(address), {}};
  const auto visit = [](dl_phdr_info *info, size_t, void *context) -> int {
    auto &[image, found] = *static_cast<Search *>(context);
    if (info->dlpi_name != image->l_name)
      return false;
    for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
      if (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))
        found.push_back({info->dlpi_addr + segment.p_vaddr, segment.p_memsz});
    return true;
  };
  if (search.image)
    dl_iterate_phdr(visit, &search);
  const Guard guard(*classesLock);
  constantRanges->insert(constantRanges->end(), search.found.begin(), search.found.end());
}

} // namespace miniobjc::gcc

using namespace miniobjc;

// Compiled code uses the result of these two unchecked.
Class objc_get_class(const char *name) {
  const Selector *key = gcc::keyOf(name);
  if (const Probe found = probeCache(&gcc::literals, key); found.isImplemented()) [[likely]]
    return reinterpret_cast<Class>(found.imp());
  return gcc::findAndRemember(name);
}

Class objc_get_meta_class(const char *name) { return objc_get_class(name)->isa; }
