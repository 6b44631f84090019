// Two runtimes in one process would each get some of the calls, and misread each other's classes.
#include "base/fatal.h"
#include "model/images.h"

#include <dlfcn.h>

namespace miniobjc::gnu {
namespace {

// Every runtime for Linux defines this, and a tool that wraps the public API has no reason to.
constexpr const char *probe = "objc_msg_lookup_super";
constexpr const char *advice = "put miniobjc's drop-in folder on LD_LIBRARY_PATH";

// The program itself may hold a stub for the function, and is no runtime.
const char *otherRuntime(void *scope, const char *symbol = probe) {
  const link_map *image = imageOf(dlsym(scope, symbol));
  const bool other = image && image != imageOf(probe) && *image->l_name;
  return other ? image->l_name : nullptr;
}

[[gnu::constructor(103)]] void lookForOtherRuntimes() {
  if (const char *name = otherRuntime(RTLD_DEFAULT))
    fatal("%s is another Objective-C runtime, and was loaded first: %s", name, advice);
  // Ours hides every function that both have, so the program may well work.
  if (const char *name = otherRuntime(RTLD_NEXT))
    warn("%s is another Objective-C runtime, and should not be loaded: %s", name, advice);
  // libdispatch brings one. Its heap blocks have no room for an object's count. A mere wrapper of
  // _Block_copy would not define the second symbol. A program for GCC's runtime, whose drop-in
  // library is then in front, has to get its blocks from elsewhere.
  if (const char *name = otherRuntime(RTLD_DEFAULT, "_Block_copy");
      name && name == otherRuntime(RTLD_DEFAULT, "_NSConcreteFinalizingBlock") &&
      !otherRuntime(RTLD_DEFAULT, "sel_getUid"))
    warn("%s is another blocks runtime, whose blocks are not objects: link miniobjc ahead of it",
         name);
  dlerror(); // The program must not find our failure there.
}

} // namespace
} // namespace miniobjc::gnu
