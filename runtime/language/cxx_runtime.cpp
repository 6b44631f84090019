#include "language/cxx_runtime.h"

#include "base/fatal.h"
#include "base/private_library.h"
#include "language/exception_record.h"

#include <atomic>
#include <cxxabi.h>
#include <dlfcn.h>

namespace miniobjc {
namespace {

// The dynamic linker runs one image's constructors at a time.
constinit bool cxxRuntimeIsChosen = false;
constinit std::atomic<bool> cxxRuntimeIsReplaced = false;

void *personalityIn(void *scope) {
  void *personality = dlsym(scope, "__gxx_personality_v0");
  dlerror(); // The program must not find our failure there.
  return personality;
}

void startCxxRuntime() {
  cxxRuntimeIsChosen = personalityIn(RTLD_DEFAULT);
#ifdef _LIBCPP_VERSION
  void *library = dlopen("libc++.so.1", RTLD_LAZY | RTLD_LOCAL);
#else
  void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
#endif
  if (!library)
    fatal("cannot open the C++ library: %s", dlerror());
  // In a C program, what is bound already is a sanitizer's wrapper, which has nothing to call.
  bindReferences(library, cxxRuntimeIsChosen ? Bind::Unbound : Bind::All);
  // Before glibc 2.39, this thread's use of any library's thread-local variables is slow until it
  // has used those of the newest.
  asm volatile("" : : "r"(abi::__cxa_get_globals()));
}
// Ahead of the constructors of the runtime's globals.
[[gnu::used, gnu::section(".init_array.00100")]] void (*cxxInitializer)() = startCxxRuntime;

} // namespace

void considerCxxRuntimeOf(void *image) {
  void *personality = cxxRuntimeIsChosen ? nullptr : personalityIn(image);
  if (!personality)
    return;
  cxxRuntimeIsChosen = true;
  if (personality != reinterpret_cast<void *>(__gxx_personality_v0)) {
    bindReferences(image, Bind::All);
    cxxRuntimeIsReplaced = true;
  }
}

bool cxxRuntimeWasReplaced() { return cxxRuntimeIsReplaced.load(std::memory_order_relaxed); }

} // namespace miniobjc
