// The owner's load and store, as restartable sequences. The kernel aborts one that is preempted,
// interrupted by a signal, or overtaken by abortAllSequences, before its last instruction.
//
// Each goes ahead only if the byte at `owner` equals the byte at `gate`. An aborted one fails, and
// is never tried again in a loop: under a debugger that single-steps, it would not get through.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sys/rseq.h>

namespace miniobjc {

// __rseq_offset, which is one load further away.
[[gnu::visibility("hidden")]] inline constinit ptrdiff_t sequenceAreaOffset = 0;

// The C library registers each thread, unless the kernel or an emulator has refused.
inline bool threadHasSequences() {
  const char *area = static_cast<char *>(__builtin_thread_pointer()) + __rseq_offset;
  return __rseq_size && static_cast<int32_t>(reinterpret_cast<const rseq *>(area)->cpu_id) >= 0;
}

// A sequence runs from label 1 to label 2. Label 3 describes it, and is stored in the thread's area
// to arm it. An abort goes to label 4, in front of which the kernel expects the signature.
// clang-format off
#define MINIOBJC_SEQUENCE(body, failure)                                                           \
  MINIOBJC_ARM_AND_TEST(failure) body "\n2:\n"                                                     \
  ".pushsection .data.rel.ro.sequences, \"aw?\", %%progbits\n"                                     \
  ".balign 32\n"                                                                                   \
  "3: .quad 0, 1b, 2b - 1b, 4f\n"                                                                  \
  ".popsection\n"                                                                                  \
  ".pushsection .text.unlikely.sequences, \"ax?\", %%progbits\n"                                   \
  ".balign 4\n"                                                                                    \
  ".long " MINIOBJC_TEXT_OF(RSEQ_SIG) "\n"                                                              \
  "4: " MINIOBJC_JUMP failure "\n"                                                                 \
  ".popsection"
#define MINIOBJC_TEXT_OF(macro) __STRING(macro)

#ifdef __x86_64__
#define MINIOBJC_ARM_AND_TEST(failure)                                                             \
  "leaq 3f(%%rip), %%r11\n"                                                                        \
  "movq %%r11, %%fs:8(%[area])\n"                                                                  \
  "1: movzbl %[owner], %%r11d\n"                                                                   \
  "cmpb %%r11b, %[gate]\n"                                                                         \
  "jne " failure "\n"
#define MINIOBJC_LOAD "movq (%[word]), %[value]"
#define MINIOBJC_REPLACE "cmpq %[old], (%[word])\n jne %l[failed]\n movq %[next], (%[word])"
#define MINIOBJC_JUMP "jmp "
#define MINIOBJC_AREA sequenceAreaOffset
#define MINIOBJC_SCRATCH "r11"
#elif defined(__aarch64__)
#define MINIOBJC_ARM_AND_TEST(failure)                                                             \
  "adrp x16, 3f\n"                                                                                 \
  "add x16, x16, :lo12:3f\n"                                                                       \
  "str x16, [%[area], #8]\n"                                                                       \
  "1: ldrb w16, %[owner]\n"                                                                        \
  "ldrb w17, %[gate]\n"                                                                            \
  "cmp w16, w17\n"                                                                                 \
  "b.ne " failure "\n"
#define MINIOBJC_LOAD "ldar %[value], [%[word]]"
#define MINIOBJC_REPLACE                                                                           \
  "ldr x16, [%[word]]\n cmp x16, %[old]\n b.ne %l[failed]\n stlr %[next], [%[word]]"
#define MINIOBJC_JUMP "b "
#define MINIOBJC_AREA (static_cast<char *>(__builtin_thread_pointer()) + sequenceAreaOffset)
#define MINIOBJC_SCRATCH "x16", "x17"
#else
#error "this architecture needs code here"
#endif
// clang-format on
static_assert(offsetof(rseq, rseq_cs) == 8);

struct Sequence {
  const uint8_t &gate, &owner;

  // An acquiring load. Zero if it fails, and then the word has not been touched.
  [[gnu::always_inline]] uintptr_t load(const void *word) const {
    uintptr_t value = 0;
    asm volatile(MINIOBJC_SEQUENCE(MINIOBJC_LOAD, ".Lloaded%=") "\n.Lloaded%=:"
                 : [value] "+r"(value)
                 : [area] "r"(MINIOBJC_AREA), [gate] "m"(gate), [owner] "m"(owner), [word] "r"(word)
                 : MINIOBJC_SCRATCH, "cc", "memory");
    return value;
  }

  // A releasing store. It compares first, because a signal handler may have changed the word.
  [[gnu::always_inline]] bool replace(void *word, uintptr_t old, uintptr_t next) const {
    asm goto(MINIOBJC_SEQUENCE(MINIOBJC_REPLACE, "%l[failed]")
             :
             : [area] "r"(MINIOBJC_AREA), [gate] "m"(gate), [owner] "m"(owner), [word] "r"(word),
               [old] "r"(old), [next] "r"(next)
             : MINIOBJC_SCRATCH, "cc", "memory"
             : failed);
    return true;
  failed:
    return false;
  }
};

} // namespace miniobjc
