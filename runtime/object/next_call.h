// Reads just enough machine code to tell which function a piece of code calls next.
//
// nextCallee(from, to) takes two return addresses. If the code from the first runs straight into
// the call that returns to the second, it gives the function called, past any stub of the dynamic
// linker's. It gives null for code that does anything else, or that it does not understand.
#pragma once

#include <cstdint>
#include <cstring>

namespace miniobjc {

using Code = const uint8_t *;

// Whether `to` is close enough after `from` to be worth reading.
inline bool isNear(Code from, Code to) {
  return reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from) <= 40;
}

template <class Word> [[gnu::always_inline]] inline Word wordAt(Code code) {
  Word word;
  memcpy(&word, code, sizeof word);
  return word;
}

#ifdef __x86_64__

// The address that an instruction gives in its last four bytes.
inline Code targetBefore(Code end) { return end + wordAt<int32_t>(end - 4); }

// The end of what compilers put between two calls: a move, an adjustment of the stack, or a jump to
// the next instruction. Null for anything else.
inline Code afterMove(Code at) {
  if (at[0] == 0xeb || at[0] == 0xe9) {
    const bool isShort = at[0] == 0xeb;
    return (isShort ? at[1] : wordAt<uint32_t>(at + 1)) ? nullptr : at + (isShort ? 2 : 5);
  }
  at += (*at & 0xf0) == 0x40; // a REX prefix
  if (at[0] == 0x83 && at[1] == 0xc4)
    return at + 3;
  if (at[0] != 0x89 && at[0] != 0x8b && at[0] != 0x8d)
    return nullptr;
  const unsigned mode = at[1] >> 6, indexed = mode != 3 && (at[1] & 7) == 4;
  const bool longOffset = mode == 2 || (mode == 0 && (at[1 + indexed] & 7) == 5);
  return at + 2 + indexed + (longOffset ? 4 : mode == 1);
}

[[gnu::always_inline]] inline const void *pastStub(Code function) {
  Code at = function;
  if (wordAt<uint16_t>(at) != 0x25ff) [[unlikely]] {
    at += at[0] == 0xf3 && wordAt<uint32_t>(at) == 0xfa1e0ff3 ? 4 : 0; // endbr64
    at += wordAt<uint16_t>(at) == 0xbb41 ? 6 : 0; // mold puts the stub's number in r11
    at += at[0] == 0xf2;                          // bnd
    if (wordAt<uint16_t>(at) != 0x25ff)
      return function;
  }
  return wordAt<const void *>(targetBefore(at + 6)); // jmp *slot(%rip)
}

[[gnu::always_inline]] inline const void *nextCallee(Code from, Code to) {
  if (to - from == 8 && wordAt<uint32_t>(from) == 0xe8c78948) [[likely]] // mov %rax, %rdi; call
    return pastStub(targetBefore(to));
  while (from && to - from > 6)
    from = afterMove(from);
  if (from == to - 6 && wordAt<uint16_t>(from) == 0x15ff) // call *slot(%rip)
    return wordAt<const void *>(targetBefore(to));
  const bool calls = (from == to - 5 || (from == to - 6 && *from == 0x67)) && to[-5] == 0xe8;
  return calls ? pastStub(targetBefore(to)) : nullptr;
}

#elif defined(__aarch64__)

// The signed number in `count` bits of an instruction, from bit `first` on.
inline intptr_t signedField(uint32_t instruction, unsigned first, unsigned count) {
  return static_cast<int32_t>(instruction << (32 - first - count)) >> (32 - count);
}

inline bool isHint(uint32_t instruction) { return (instruction & 0xfffff01f) == 0xd503201f; }

// A stub is "adrp x16; ldr x17, [x16, #offset]; add x16, x16, #offset; br x17", with hints. mold
// leaves out the add where binding cannot be lazy.
[[gnu::always_inline]] inline const void *pastStub(Code function) {
  const Code at = function + (isHint(wordAt<uint32_t>(function)) ? 4 : 0);
  const auto nth = [at](size_t index) { return wordAt<uint32_t>(at + 4 * index); };
  if ((nth(0) & 0x9f00001f) != 0x90000010 || (nth(1) & 0xffc003ff) != 0xf9400211)
    return function;
  const size_t jump = (nth(2) & 0xffc003ff) == 0x91000210 ? 3 + isHint(nth(3)) : 2;
  if (nth(jump) != 0xd61f0220)
    return function;
  const intptr_t pages = signedField(nth(0), 5, 19) * 4 + (nth(0) >> 29 & 3);
  const Code page = at - reinterpret_cast<uintptr_t>(at) % 4096 + pages * 4096;
  return wordAt<const void *>(page + (nth(1) >> 10 & 0xfff) * 8);
}

[[gnu::always_inline]] inline const void *nextCallee(Code from, Code to) {
  for (; from < to - 4; from += 4) {
    constexpr uint32_t branchToNext = 0x14000001;
    const auto instruction = wordAt<uint32_t>(from);
    if ((instruction >> 26 & 7) == 5 && !isHint(instruction) && instruction != branchToNext)
      return nullptr;
  }
  if (from != to - 4 || wordAt<uint32_t>(from) >> 26 != 0x25) // bl
    return nullptr;
  return pastStub(from + signedField(wordAt<uint32_t>(from), 0, 26) * 4);
}

#else
#error "this architecture needs code here"
#endif

} // namespace miniobjc
