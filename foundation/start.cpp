// When each part of the library takes effect.
#include "glue.h"

#include <miniobjc/zone.h>

#include <cstdio>
#include <cstdlib>

namespace miniobjc::foundation {
namespace {

constinit void *defaultZone = nullptr;

// Under other circumstances the Foundation would free the runtime's objects, and copy blocks by its
// own rules. Only a call from inside the Foundation shows which functions it is bound to.
// The runtime leaves out the class of stack blocks if the Foundation's symbol for it is in front.
void checkThatWeComeFirst() {
  Strong probe = Strong::adopt(send<id>(classNamed("NSMutableArray"), "alloc"_sel));
  if (miniobjc_object_zone(probe.get()) && objc_lookUpClass("_NSConcreteStackBlock"))
    return;
  fputs("miniobjc: the Foundation is not bound to miniobjc and its adapter. Name the flags of "
        "miniobjc-foundation before -lgnustep-base when you link the program. A Foundation that "
        "was itself linked with -Bsymbolic-functions cannot be used.\n",
        stderr);
  abort();
}

[[gnu::constructor]] void start() {
  checkThatWeComeFirst();
  adoptRootClass(classNamed("NSProxy"));
  adoptLiterals();
  adoptForwarding();
  adoptTimers();
  adoptWeakTables();
  adoptWeakArrays();
  objc_setEnumerationMutationHandler([](id collection) {
    raise(NSGenericException,
          std::string(object_getClassName(collection)) + " was mutated while being enumerated");
  });
}

} // namespace
} // namespace miniobjc::foundation

using namespace miniobjc::foundation;

// A +load of the Foundation, or of a library on top of it, may make objects before start() has run.
// The Foundation asks for this zone before it makes any.
MINIOBJC_EXPORT void *NSDefaultMallocZone() {
  if (!defaultZone) [[unlikely]] {
    defaultZone = displaced(NSDefaultMallocZone, "NSDefaultMallocZone")();
    adoptRootClass(classNamed("NSObject"));
    adoptPools();
  }
  return defaultZone;
}
