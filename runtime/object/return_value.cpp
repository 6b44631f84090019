// The return-value handshake. A function returns an autoreleased object, and an ARC caller claims
// it at once, so the object comes straight back out of the pool.
//
// Any other caller may rely on the pool to keep the object alive. So a claim counts only if it is
// the very next call that the code makes to which the object was returned.
#include "object/autorelease.h"
#include "object/counting.h"
#include "object/next_call.h"

#include <dlfcn.h>

using namespace miniobjc;

namespace {

// What the program calls by these names, which may be a preloaded wrapper.
constinit const void *programsRetainingClaim = nullptr, *programsUnsafeClaim = nullptr;
[[gnu::constructor(102)]] void findClaims() {
  programsRetainingClaim = dlsym(RTLD_DEFAULT, "objc_retainAutoreleasedReturnValue");
  programsUnsafeClaim = dlsym(RTLD_DEFAULT, "objc_unsafeClaimAutoreleasedReturnValue");
}

// For the exported function that this is inlined into.
[[gnu::always_inline]] inline bool claimResult(id object, id (*own)(id), const void *&programs) {
  const auto *here = static_cast<Code>(__builtin_return_address(0));
  const Code returnedTo = std::exchange(pools.returnedTo, nullptr);
  if (!isNear(returnedTo, here) || !pools.objects.size() || pools.objects.back() != object)
    return false;
  const void *callee = nextCallee(returnedTo, here);
  if (callee != reinterpret_cast<void *>(own) && (!callee || callee != programs)) [[unlikely]]
    return false;
  pools.objects.pop();
  return true;
}

// Whether the code that a result is returned to goes straight on to this claim. On both processors,
// such a call ends eight bytes later.
bool leadsTo(Code returnedTo, id (*claim)(id)) {
  return nextCallee(returnedTo, returnedTo + 8) == reinterpret_cast<void *>(claim);
}

// A class with its own -retain hears nothing of a result that the caller is about to drop.
[[gnu::noinline]] id retainResultSlowly(id object, Code returnedTo) {
  const bool isDropped = needsMessage(object, Known::Retain) &&
                         leadsTo(returnedTo, objc_unsafeClaimAutoreleasedReturnValue);
  if (isDropped) {
    pools.returnedTo = nullptr;
    return object;
  }
  return autoreleaseResult(retainSlowly(object), returnedTo);
}

} // namespace

// Nor does it hear of an -autorelease that a claim is about to undo.
id miniobjc::autoreleaseResultSlowly(id object) {
  const Code returnedTo = pools.returnedTo;
  const bool isClaimed =
      !hooks.pools && (leadsTo(returnedTo, objc_retainAutoreleasedReturnValue) ||
                       leadsTo(returnedTo, objc_unsafeClaimAutoreleasedReturnValue));
  return isClaimed && needsMessage(object, Known::Autorelease) ? _objc_rootAutorelease(object)
                                                               : autoreleaseSlowly(object);
}

id objc_autoreleaseReturnValue(id object) { return autoreleaseResult(object); }

id objc_retainAutoreleaseReturnValue(id object) {
  if (retainQuickly(object)) [[likely]]
    return autoreleaseResult(object);
  return retainResultSlowly(object, static_cast<Code>(__builtin_return_address(0)));
}

id objc_retainAutoreleasedReturnValue(id object) {
  if (claimResult(object, objc_retainAutoreleasedReturnValue, programsRetainingClaim))
    return object;
  return retain(object);
}

[[gnu::alias("objc_retainAutoreleasedReturnValue")]] id objc_claimAutoreleasedReturnValue(id);

id objc_unsafeClaimAutoreleasedReturnValue(id object) {
  if (claimResult(object, objc_unsafeClaimAutoreleasedReturnValue, programsUnsafeClaim))
    objc_release(object);
  return object;
}
