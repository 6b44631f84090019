// Functions made at run time: copies of a small stub, each of which reads a slot of its own.
//
// The library has a table full of each stub. A copy of the table is followed by a writable one of
// slots, so every stub finds its slot at the same distance.
#pragma once

#define TRAMPOLINE_SIZE 32
// A table has whole pages to itself, whatever their size.
#ifdef __x86_64__
#define TRAMPOLINE_DISTANCE 16384
#define TRAMPOLINE_ALIGNMENT 4096
#elif defined(__aarch64__)
#define TRAMPOLINE_DISTANCE 65536
#define TRAMPOLINE_ALIGNMENT 65536
#else
#error "this architecture needs code here"
#endif

#ifdef __ASSEMBLER__
// clang-format off

// Within a stub, the address of its slot.
#define SLOT (1b + TRAMPOLINE_DISTANCE)

// `body` is a macro with the stub's instructions.
.macro STUB_TABLE name, body
  .text
  .balign TRAMPOLINE_ALIGNMENT
  .globl \name
  .hidden \name
\name:
  .rept TRAMPOLINE_DISTANCE / TRAMPOLINE_SIZE
1:
  LANDING_PAD
#ifdef __aarch64__
  dmb ishld // or the slot could be read before the cache entry that led here
#endif
  \body
  .org 1b + TRAMPOLINE_SIZE
  .endr
  .size \name, TRAMPOLINE_DISTANCE
.endm

// clang-format on
#else

#include "base/containers.h"

#include <objc/objc.h>

#include <array>
#include <optional>

namespace miniobjc {

using Stub = std::array<char, TRAMPOLINE_SIZE>;
using StubTable = std::array<Stub, TRAMPOLINE_DISTANCE / TRAMPOLINE_SIZE>;

// The trampolines of one stub. Any thread may call these.
class TrampolinePool {
public:
  using Slot = std::array<void *, TRAMPOLINE_SIZE / sizeof(void *)>;

  explicit TrampolinePool(const StubTable *table) : table_(table) {}

  // Null, with errno set, if the system gives no memory for it.
  IMP add(const Slot &contents);
  // These give nothing unless `imp` came from add() and is still in use.
  std::optional<Slot> find(IMP imp);
  std::optional<Slot> remove(IMP imp);

private:
  bool grow();

  const StubTable *table_;
  Vector<Stub *> unused_;
  FlatMap<const void *, Slot> used_; // a copy of each slot, where leak checkers look
};

} // namespace miniobjc

#endif
