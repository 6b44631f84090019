// Functions made at run time: copies of a small stub, each of which reads a slot of its own.
//
// A block of stubs is written, then made executable, and never written again. Its slots lie in the
// writable block right after it, so every stub finds its slot at the same distance.
#pragma once

#define TRAMPOLINE_SIZE 32
#define TRAMPOLINE_DISTANCE 65536 // a multiple of every page size

#ifdef __ASSEMBLER__
// clang-format off

// A stub is only ever copied, so it is data. Within it, `.Lslot_NAME` is the address of its slot.
.macro STUB name
  .section .rodata
  .p2align 5
  .globl \name
  .hidden \name
  .type \name, %object
\name:
.Lstart_\name:
  .set .Lslot_\name, .Lstart_\name + TRAMPOLINE_DISTANCE
  LANDING_PAD
#ifdef __aarch64__
  dmb ishld // or the slot could be read before the cache entry that led here
#endif
.endm

.macro END_STUB name
  .org .Lstart_\name + TRAMPOLINE_SIZE
  .size \name, TRAMPOLINE_SIZE
.endm

// clang-format on
#else

#include "base/containers.h"

#include <objc/objc.h>

#include <array>
#include <optional>

namespace miniobjc {

using Stub = std::array<char, TRAMPOLINE_SIZE>;

// The trampolines of one stub. Any thread may call these.
class TrampolinePool {
public:
  using Slot = std::array<void *, TRAMPOLINE_SIZE / sizeof(void *)>;

  explicit TrampolinePool(const Stub *stub) : stub_(stub) {}

  // Null, with errno set, if the system gives no executable memory.
  IMP add(const Slot &contents);
  // These give nothing unless `imp` came from add() and is still in use.
  std::optional<Slot> find(IMP imp);
  std::optional<Slot> remove(IMP imp);

private:
  bool grow();

  const Stub *stub_;
  Vector<Stub *> unused_;
  FlatMap<const void *, Slot> used_; // a copy of each slot, where leak checkers look
};

} // namespace miniobjc

#endif
