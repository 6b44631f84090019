#include "model/ivar.h"

namespace miniobjc {
namespace {

using Ownership = objc_ivar::Ownership;

constexpr size_t word = sizeof(id);
constexpr size_t maxInstanceSize = UINT32_MAX - 15;
constexpr size_t longestRun = 15; // of words, in half a byte

size_t ownIvarsStart(Class cls) { return cls->superclass ? pairOf(cls->superclass).usedSize : 0; }

// A duplicate is described by the very ivars of its original.
const Vector<Unique<objc_ivar>> &reflectedIvars(Class cls) {
  return pairOf(pairOf(cls).original ? pairOf(cls).original : cls).ivars;
}

String encodeLayout(Class cls, Ownership ownership) {
  String layout;
  size_t position = roundUp(ownIvarsStart(cls), word);
  for (const Unique<objc_ivar> &ivar : pairOf(cls).ivars) {
    for (size_t index = 0; index < ivar->wordCount(); ++index) {
      if (ivar->ownershipOfWord(index) != ownership)
        continue;
      const size_t at = ivar->offset + index * word;
      size_t skip = (at - position) / word;
      for (; skip > longestRun; skip -= longestRun)
        layout.push_back(static_cast<char>(longestRun << 4));
      if (skip || layout.empty() || (layout.back() & longestRun) == longestRun)
        layout.push_back(static_cast<char>(skip << 4));
      ++layout.back();
      position = at + word;
    }
  }
  return layout;
}

// Gives `ownership` to what lies of the ivar from offset `first` up to `end`.
void markWords(objc_ivar &ivar, size_t first, size_t end, Ownership ownership) {
  if (ivar.types.find_first_of("{(") == String::npos) {
    if (ivar.offset >= first)
      ivar.ownership = ownership;
    return;
  }
  ivar.words.resize(ivar.wordCount(), ivar.ownership);
  for (size_t at = std::max(first, roundUp(ivar.offset, word)); at < end; at += word)
    if (const size_t index = (at - ivar.offset) / word; index < ivar.words.size())
      ivar.words[index] = ownership;
}

const uint8_t *getLayout(Class cls, Ownership ownership) {
  if (!cls || cls->has(ClassFlag::Meta))
    return nullptr;
  const ClassGuard guard(cls);
  auto &layouts = pairOf(cls).ivarLayouts;
  if (!layouts)
    layouts.reset(make<std::array<String, 2>>());
  String &layout = (*layouts)[ownership == Ownership::Weak];
  if (String current = encodeLayout(cls, ownership); current != layout)
    layout = std::move(current);
  return layout.empty() ? nullptr : reinterpret_cast<const uint8_t *>(layout.c_str());
}

void setLayout(Class cls, const uint8_t *layout, Ownership ownership) {
  if (!cls || cls->has(ClassFlag::Meta))
    return;
  const ClassGuard guard(cls);
  if (pairOf(cls).registered) {
    warn("cannot set the ivar layout of class %s: it is registered", nameOf(cls));
    return;
  }
  for (const Unique<objc_ivar> &ivar : pairOf(cls).ivars) {
    if (ivar->ownership == ownership)
      ivar->ownership = Ownership::Unknown;
    std::ranges::replace(ivar->words, ownership, Ownership::Unknown);
  }
  applyIvarLayout(cls, layout, ownIvarsStart(cls), ownership);
}

} // namespace

void defineIvar(Class cls, objc_ivar ivar) {
  pairOf(cls).ivars.emplace_back(make<objc_ivar>(std::move(ivar)));
}

void reserveInstanceSpace(Class cls, size_t usedSize, size_t alignment) {
  ClassPair &pair = pairOf(cls);
  if (usedSize > maxInstanceSize)
    fatal("instances of class %s would take 4 GiB or more", pair.name);
  pair.usedSize = std::max(pair.usedSize, static_cast<uint32_t>(usedSize));
  pair.alignment = std::max(pair.alignment, static_cast<uint32_t>(alignment));
}

void applyIvarLayout(Class cls, const uint8_t *layout, size_t start, Ownership ownership) {
  std::span<const Unique<objc_ivar>> ivars = pairOf(cls).ivars;
  for (size_t position = roundUp(start, word); layout && *layout; ++layout) {
    const size_t first = position + (*layout >> 4) * word;
    position = first + (*layout & longestRun) * word;
    for (; !ivars.empty() && ivars[0]->offset < position; ivars = ivars.subspan(1)) {
      markWords(*ivars[0], first, position, ownership);
      if (size_t{ivars[0]->offset} + ivars[0]->size > position)
        break; // A later run may reach it too.
    }
  }
}

} // namespace miniobjc

using namespace miniobjc;

BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2Alignment,
                   const char *types) {
  if (!cls || !name || cls->has(ClassFlag::Meta) || size > maxInstanceSize || log2Alignment > 31)
    return NO;
  const ClassGuard guard(cls);
  const ClassPair &pair = pairOf(cls);
  // A root class may declare its isa, which is there already.
  const bool isIsa = !cls->superclass && pair.ivars.empty() && strcmp(name, "isa") == 0;
  const uint32_t alignment = uint32_t{1} << log2Alignment;
  const size_t offset = isIsa ? 0 : roundUp(pair.usedSize, alignment);
  if (pair.registered || offset + size > maxInstanceSize || findNamed(pair.ivars, name))
    return NO;
  defineIvar(cls, {name, types ? types : "", static_cast<uint32_t>(offset),
                   static_cast<uint32_t>(size), alignment, Ownership::Unknown});
  reserveInstanceSpace(cls, offset + size, alignment);
  return YES;
}

Ivar class_getInstanceVariable(Class cls, const char *name) {
  if (!cls || !name)
    return nullptr;
  const ClassGuard guard(cls);
  for (; cls; cls = cls->superclass)
    if (Ivar ivar = cls->has(ClassFlag::Meta) ? nullptr : findNamed(reflectedIvars(cls), name))
      return ivar;
  return nullptr;
}

Ivar class_getClassVariable(Class cls, const char *name) {
  return class_getInstanceVariable(classOf(asObject(cls)), name);
}

Ivar *class_copyIvarList(Class cls, unsigned *count) {
  if (!cls || cls->has(ClassFlag::Meta))
    return emptyList(count);
  const ClassGuard guard(cls);
  return copyMembers(reflectedIvars(cls), count);
}

const char *ivar_getName(Ivar ivar) { return ivar ? ivar->name.c_str() : nullptr; }
const char *ivar_getTypeEncoding(Ivar ivar) { return ivar ? ivar->types.c_str() : nullptr; }
ptrdiff_t ivar_getOffset(Ivar ivar) { return ivar ? ivar->offset : 0; }

const uint8_t *class_getIvarLayout(Class cls) { return getLayout(cls, Ownership::Strong); }
const uint8_t *class_getWeakIvarLayout(Class cls) { return getLayout(cls, Ownership::Weak); }

void class_setIvarLayout(Class cls, const uint8_t *layout) {
  setLayout(cls, layout, Ownership::Strong);
}
void class_setWeakIvarLayout(Class cls, const uint8_t *layout) {
  setLayout(cls, layout, Ownership::Weak);
}
