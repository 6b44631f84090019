#include "base/checkers.h"

#include <cstdlib>
#include <cstring>

// Every sanitizer with an allocator of its own defines this.
extern "C" [[gnu::weak, gnu::visibility("default")]] size_t
__sanitizer_get_allocated_size(const volatile void *block);
extern "C" [[gnu::weak, gnu::visibility("default")]] void *__asan_get_current_fake_stack();
extern "C" [[gnu::weak, gnu::visibility("default")]] void *
__asan_addr_is_in_fake_stack(void *stack, void *address, void **begin, void **end);

namespace miniobjc {

bool memoryCheckerPresent() {
  // Valgrind's memory tools announce themselves by the library they preload.
  const char *preload = secure_getenv("LD_PRELOAD");
  return __sanitizer_get_allocated_size || (preload && strstr(preload, "/vgpreload_"));
}

bool isOnSanitizersStack(void *address) {
  return __asan_get_current_fake_stack &&
         __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), address, nullptr, nullptr);
}

} // namespace miniobjc
