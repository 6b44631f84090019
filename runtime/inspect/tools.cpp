#include "inspect/tools.h"

#include "base/options.h"
#include "model/class_table.h"
#include "model/images.h"
#include "model/method.h"

#include <climits>
#include <dlfcn.h>

namespace miniobjc {
namespace {

MINIOBJC_GLOBAL Immortal<Lock> leafLock(Rank::Leaf);

constinit const Core lent{{[] { classesLock->lock(); }, [] { classesLock->unlock(); }},
                          {[] { leafLock->lock(); }, [] { leafLock->unlock(); }},
                          observer,
                          knownSelectors,
                          classOf,
                          realized,
                          findMethod,
                          namedClassesLocked,
                          imageOf,
                          defaultHeapHasMargins,
                          objc_lookUpClass,
                          objc_allocateClassPair,
                          class_addMethod,
                          _objc_rootRetainCount,
                          _objc_rootIsDeallocating,
                          miniobjc_isa_decode,
                          miniobjc_allocated_size,
                          miniobjc_object_zone,
                          miniobjc_zone_default,
                          miniobjc_zone_system};

constinit std::atomic<const Inspector *> inspector = nullptr;

// The runtime may have been found through a symbolic link, or from another working directory.
String pathOfTools() {
  Dl_info unused;
  link_map *runtime = nullptr; // imageOf may not know it yet, if a drop-in library was opened
  dladdr1(&lent, &unused, reinterpret_cast<void **>(&runtime), RTLD_DL_LINKMAP);
  std::array<char, PATH_MAX> folder{}, file{};
  if (!*runtime->l_name || dlinfo(runtime, RTLD_DI_ORIGIN, folder.data()) != 0 ||
      !realpath((String(folder.data()) + '/' + basename(runtime->l_name)).c_str(), file.data()))
    file = {'/'}; // A relative path would load whatever the working directory has.
  return String(file.data(), basename(file.data()) - file.data()) + "miniobjc/inspect.so";
}

bool loadTools() {
  if (void *library = inspector ? nullptr : dlopen(pathOfTools().c_str(), RTLD_NOW))
    inspector =
        reinterpret_cast<decltype(&miniobjc_connect)>(dlsym(library, "miniobjc_connect"))(&lent);
  return inspector;
}

const Inspector &tools() {
  if (!loadTools())
    fatal("the inspection tools cannot be loaded: %s", dlerror());
  return *inspector;
}

// Libraries that use the runtime are finalized before it is, so their last releases are counted.
[[gnu::destructor]] void finishTools() {
  if (observer)
    tools().finish();
}

} // namespace

void startTools() {
  constexpr std::array options{"OBJC_TRACE",       "OBJC_TRACE_CLASS", "OBJC_HEAP",
                               "OBJC_HEAP_STACKS", "OBJC_ZOMBIES",     "OBJC_LAYOUT"};
  if (std::ranges::any_of(options, textOption) || (memoryCheckerPresent() && loadTools()))
    tools().start();
}

} // namespace miniobjc

using namespace miniobjc;

bool miniobjc_heap_start(bool stacks) { return tools().startCensus(stacks); }

miniobjc_heap_usage miniobjc_heap_usage_of(Class cls) { return tools().usageOf(cls); }

char *miniobjc_heap_copy_report(miniobjc_heap_format format) { return tools().copyReport(format); }

char *miniobjc_copy_layout(Class cls) { return tools().copyLayout(cls); }

void miniobjc_zombies_start() { tools().startZombies(); }
