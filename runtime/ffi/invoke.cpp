// Sends a message from an array of arguments.
#include "dispatch/forward.h"
#include "dispatch/lookup.h"
#include "ffi/closure.h"
#include "ffi/signature.h"
#include "model/method.h"

namespace miniobjc {
namespace {

// Forwarding targets that lead in a circle would otherwise be followed for ever.
constexpr unsigned maxForwardingHops = 1024;

const Signature &prepared(const miniobjc_signature *signature) {
  if (!signature) [[unlikely]]
    fatal("a message was sent with a null miniobjc_signature");
  return *static_cast<const Signature *>(signature);
}

// The encoding for a message, or null if nothing would take it. Follows forwarding targets.
const char *findEncoding(id &receiver, SEL selector) {
  for (unsigned hops = 0; hops <= maxForwardingHops; ++hops) {
    Class cls = receiverClass(receiver, selector);
    if (lookUp(cls, selector)) [[likely]] {
      const ClassGuard guard(cls);
      if (Method method = findMethod(cls, selector->key))
        return method->description.types ? method->description.types : "";
    }
    id target = forwardingTarget(receiver, selector);
    if (!target)
      return catcherEncoding(receiver, selector);
    receiver = target;
  }
  return nullptr;
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

bool miniobjc_invoke(id receiver, SEL selector, void *const *arguments, size_t count, void *result,
                     size_t resultSize, miniobjc_error *error) {
  if (!selector)
    return fail(error, "miniobjc_invoke needs a selector");
  if (!receiver) {
    if (result)
      memset(result, 0, resultSize);
    return true;
  }
  const auto refuse = [&](const char *reason) {
    Class cls = classOf(receiver);
    return fail(error, "%c[%.60s %.80s]: %s", cls->has(ClassFlag::Meta) ? '+' : '-', nameOf(cls),
                sel_getName(selector), reason);
  };

  const char *encoding = findEncoding(receiver, selector);
  if (!encoding)
    return refuse("unrecognized selector");
  miniobjc_error reason;
  const Signature *signature = Signature::get(encoding, &reason);
  if (!signature)
    return refuse(reason.message);
  if (count != signature->argument_count) {
    fail(&reason, "takes %zu arguments, not %zu", signature->argument_count, count);
    return refuse(reason.message);
  }
  if (count &&
      (!arguments || std::find(arguments, arguments + count, nullptr) != arguments + count))
    return refuse("an argument's address is null");
  if (result && resultSize < signature->result.size) {
    fail(&reason, "returns %zu bytes, not %zu", signature->result.size, resultSize);
    return refuse(reason.message);
  }
  miniobjc_send(signature, receiver, selector, arguments, result);
  return true;
}

void miniobjc_send(const miniobjc_signature *signature, id receiver, SEL selector,
                   void *const *arguments, void *result) {
  const Signature &types = prepared(signature);
  if (!selector) [[unlikely]]
    fatal("miniobjc_send needs a selector");
  if (receiver)
    types.call(sendingImp(types.isStret()), receiver, selector, arguments, result);
  else if (result)
    memset(result, 0, types.result.size);
}

void miniobjc_call(const miniobjc_signature *signature, IMP imp, id receiver, SEL selector,
                   void *const *arguments, void *result) {
  const Signature &types = prepared(signature);
  if (!imp) [[unlikely]]
    fatal("miniobjc_call needs an IMP for %s", sel_getName(selector));
  // class_getMethodImplementation gives the plain form whatever the result is.
  types.call(imp == forwardingImp(false) ? forwardingImp(types.isStret()) : imp, receiver, selector,
             arguments, result);
}
