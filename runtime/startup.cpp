// Start-up, which the dynamic linker runs before any image that uses the runtime. Globals marked
// MINIOBJC_GLOBAL are built by then.
#include "base/options.h"
#include "dispatch/initialize.h"
#include "dispatch/processor.h"
#include "inspect/tools.h"
#include "language/built_in.h"
#include "object/pin.h"

namespace miniobjc {
namespace {

[[gnu::constructor(102)]] void start() {
  offerHelp();
  chooseDefaultHeap();
  detectVectorRegisters();
  registerKnownSelectors();
  startOwners();
  Lock::protectAcrossFork();
  Pin::protectAcrossFork();
  protectInitializationAcrossFork();
  startTools();

  const Guard guard(*classesLock);
  defineRootClass();
  defineProtocolClass();
  defineStringClass();
  defineBlockClasses();
}

} // namespace
} // namespace miniobjc
