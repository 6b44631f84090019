#include "dispatch/processor.h"

#ifdef __x86_64__
#include <cpuid.h>

extern "C" {
// The XSAVE components above 128 bits, if the processor has them.
[[gnu::visibility("hidden")]] unsigned miniobjc_wideVectors;
// Whether XGETBV can say which components are in use.
[[gnu::visibility("hidden")]] bool miniobjc_canAskVectorUse;
}

void miniobjc::detectVectorRegisters() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx"))
    return;
  constexpr unsigned upperYmm = 1U << 2, upperZmm = 1U << 6, xgetbvOfInUse = 1U << 2;
  miniobjc_wideVectors = upperYmm | upperZmm;
  unsigned eax = 0, unused = 0;
  miniobjc_canAskVectorUse =
      __get_cpuid_count(0xd, 1, &eax, &unused, &unused, &unused) && (eax & xgetbvOfInUse);
}
#elif defined(__aarch64__)
// arm64 passes arguments in 128-bit registers on every processor.
void miniobjc::detectVectorRegisters() {}
#else
#error "this architecture needs code here"
#endif
