// ffi_closure_alloc can return memory that is writable and executable at once, and Debian's does.
// libffi's "Go" closures are plain data, so we enter them from trampolines of our own.
#include "ffi/closure.h"

#include "dispatch/forward.h"
#include "dispatch/trampoline.h"
#include "ffi/signature.h"

#include <bit>
#include <cerrno>

namespace miniobjc {

extern "C" [[gnu::visibility("hidden")]] const StubTable miniobjc_closureStubs;

namespace {

struct Target {
  const Signature *signature;
  miniobjc_callback callback;
  void *context;
};

// A trampoline's slot.
struct Closure {
  ffi_go_closure entry;
  Target *target;
};

MINIOBJC_GLOBAL Immortal<TrampolinePool> closures(&miniobjc_closureStubs);
constinit std::atomic<const miniobjc_catcher *> currentCatcher = nullptr;

template <class Narrow> void widen(void *result) {
  Narrow narrow;
  memcpy(&narrow, result, sizeof narrow);
  *static_cast<ffi_sarg *>(result) = narrow; // NOLINT(bugprone-signed-char-misuse): a number
}

void receive(ffi_cif *cif, void *result, void **values, void *closure) {
  // A copy, because the callback may destroy its own IMP.
  const Target target = *static_cast<Closure *>(closure)->target;
  const size_t size = target.signature->result.size;
  // libffi takes an integer result as a whole register.
  if (size > sizeof(ffi_arg))
    memset(result, 0, size);
  else if (size)
    *static_cast<ffi_arg *>(result) = 0;

  const miniobjc_message message{*static_cast<id *>(values[0]), *static_cast<SEL *>(values[1]),
                                 target.signature, values + 2, result};
  target.callback(&message, target.context);

  if (cif->rtype == &ffi_type_sint8)
    widen<int8_t>(result);
  else if (cif->rtype == &ffi_type_sint16)
    widen<int16_t>(result);
  else if (cif->rtype == &ffi_type_sint32)
    widen<int32_t>(result);
}

IMP makeImp(const Target &wanted, miniobjc_error *error) {
  Unique<Target> target(make<Target>(wanted));
  Closure closure{{}, target.get()};
  if (ffi_prep_go_closure(&closure.entry, wanted.signature->incoming(), receive) != FFI_OK) {
    fail(error, "libffi refused a closure for \"%.120s\"", wanted.signature->encoding);
    return nullptr;
  }
  const IMP imp = closures->add(std::bit_cast<TrampolinePool::Slot>(closure));
  if (imp)
    std::ignore = target.release();
  else
    fail(error, "no executable memory for an IMP: %s", strerror(errno));
  return imp;
}

void giveToCatcher(const miniobjc_message *message, void *) {
  const miniobjc_catcher *catcher = currentCatcher.load(std::memory_order_acquire);
  if (!catcher || !catcher->callback) // removed since the message was looked up
    rejectMessage(message->receiver, message->selector);
  catcher->callback(message, catcher->context);
}

} // namespace

const char *catcherEncoding(id receiver, SEL selector) {
  const miniobjc_catcher *catcher = currentCatcher.load(std::memory_order_acquire);
  if (!catcher || !catcher->callback)
    return nullptr;
  return catcher->encoding ? catcher->encoding(receiver, selector, catcher->context)
                           : presumedTypes(selector);
}

// The IMP that gives this message to the catcher, or null.
static IMP catchingImp(id receiver, SEL selector, bool stret) {
  const char *encoding = catcherEncoding(receiver, selector);
  if (!encoding)
    return nullptr;
  miniobjc_error error;
  const Signature *signature = Signature::get(encoding, &error);
  if (signature && signature->isStret() !=
                       needsStret(stret ? Passing::Place::Memory : Passing::Place::Registers)) {
    fail(&error, "it was sent for another kind of result than \"%.120s\" has", encoding);
  } else if (signature) {
    IMP imp = signature->catchingImp.load(std::memory_order_acquire);
    if (imp)
      return imp;
    if (IMP made = makeImp({signature, giveToCatcher, nullptr}, &error)) {
      if (signature->catchingImp.compare_exchange_strong(imp, made))
        return made;
      miniobjc_imp_destroy(made);
      return imp;
    }
  }
  warn("cannot catch %s: %s", sel_getName(selector), error.message);
  return nullptr;
}

} // namespace miniobjc

using namespace miniobjc;

IMP miniobjc_imp_create(const char *encoding, miniobjc_callback callback, void *context,
                        miniobjc_error *error) {
  if (!callback) {
    fail(error, "miniobjc_imp_create needs a callback");
    return nullptr;
  }
  const Signature *signature = Signature::get(encoding, error);
  return signature ? makeImp({signature, callback, context}, error) : nullptr;
}

bool miniobjc_imp_destroy(IMP imp) {
  const auto slot = closures->remove(imp);
  if (slot)
    Destroy()(std::bit_cast<Closure>(*slot).target);
  return slot.has_value();
}

const miniobjc_catcher *miniobjc_set_catcher(const miniobjc_catcher *catcher) {
  hooks.catchMessage = catchingImp;
  return currentCatcher.exchange(catcher);
}
