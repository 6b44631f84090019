#include "language/exception.h"

#include "base/thread.h"
#include "language/built_in.h"
#include "language/cxx_runtime.h"

#include <objc/objc-arc.h>
#include <objc/objc-exception.h>

#include <cxxabi.h>
#include <exception>
#include <utility>

// Each frame costs the unwinder a fifth of a throw, so these are reached by tail calls. Compilers
// make none where they see "noreturn", and so both ends go by names that lack it.
extern "C" void cxxThrow(void *value, const std::type_info *type,
                         void (*destroy)(void *)) asm("__cxa_throw");
extern "C" void cxxRethrow() asm("__cxa_rethrow");
MINIOBJC_EXTERN void throwObject(id object) asm("objc_exception_throw");
MINIOBJC_EXTERN void rethrowCaught() asm("objc_exception_rethrow");

void (*_objc_unexpected_exception)(id) = nullptr;

namespace miniobjc {

namespace {

id throwUnchanged(id object) { return object; }
int matchByClass(Class cls, id object) { return inherits(classOf(object), cls); }

constinit std::atomic<objc_exception_preprocessor> preprocessor = throwUnchanged;
constinit std::atomic<objc_exception_matcher> matcher = matchByClass;

constinit std::atomic<std::terminate_handler> programsTerminateHandler = abort;
MINIOBJC_GLOBAL PerThread<bool> inHandler;

// Every way of going uncaught ends in std::terminate: no handler, a noexcept function, a rethrow.
void reportUncaughtObject() {
  if (const std::optional<id> object = objectIn(caughtException())) {
    // The handler may itself throw.
    const Finally report(
        [&] { warn("uncaught exception of class %s", object_getClassName(*object)); });
    const auto handler = std::atomic_ref(_objc_unexpected_exception).load();
    if (handler && !std::exchange(*inHandler, true))
      handler(*object);
  }
  programsTerminateHandler.load()();
}

std::terminate_handler replaceTerminateHandler() {
  return programsTerminateHandler = std::set_terminate(reportUncaughtObject);
}

// Done at the first throw, so that a program that throws no object keeps its terminate handler.
void watchForUncaughtObjects() { oncePerCxxRuntime<replaceTerminateHandler>(); }

// The C++ runtime cannot catch a foreign exception while it is in another handler, as when a thread
// is cancelled in a @finally inside a @catch. It is given this in its place.
struct ForeignStandIn {
  _Unwind_Exception *exception;

  ~ForeignStandIn() {
    if (exception)
      _Unwind_DeleteException(exception);
  }
};

// Apple's runtime retains every object. The GNU runtimes retain none, and their programs throw
// objects that cannot count or free one inside its handler.
bool isRetainedWhenThrown(id object) { return inherits(classOf(object), &rootClass); }

// In the GNU ABIs, "@throw;" throws whatever the start of its handler returned, object or not.
bool standsForCaughtException(id object) {
  _Unwind_Exception *caught = caughtException();
  if (!caught)
    return false;
  if (const ExceptionRecord *record = ExceptionRecord::of(caught))
    return object == record->caughtValue && objectIn(caught) != object;
  return !object || object == static_cast<void *>(caught + 1);
}

} // namespace

bool clauseTakes(Class cls, id object) { return cls && matcher.load()(cls, object); }

} // namespace miniobjc

using namespace miniobjc;

void throwObject(id object) {
  if (standsForCaughtException(object))
    return rethrowCaught();
  if (const auto willThrow = hooks.willThrow.load())
    willThrow(object);
  object = preprocessor.load()(object);
  watchForUncaughtObjects();

  void (*release)(void *) = nullptr;
  if (isRetainedWhenThrown(object)) {
    objc_retain(object);
    release = [](void *value) { objc_release(*static_cast<id *>(value)); };
  }
  cxxThrow(new (abi::__cxa_allocate_exception(sizeof(id))) id(object), &typeid(id), release);
}

void rethrowCaught() {
  ExceptionRecord *record = ExceptionRecord::of(caughtException());
  if (ForeignStandIn *standIn = record ? record->valueAs<ForeignStandIn>() : nullptr) {
    _Unwind_Resume_or_Rethrow(std::exchange(standIn->exception, nullptr));
    std::terminate();
  }
  cxxRethrow();
}

id objc_begin_catch(void *record) {
  auto *exception = static_cast<_Unwind_Exception *>(record);
  if (!ExceptionRecord::of(exception) && caughtException())
    exception = makeException<ForeignStandIn>(exception);
  return static_cast<id>(abi::__cxa_begin_catch(exception));
}

void objc_end_catch() { abi::__cxa_end_catch(); }

void objc_terminate() { std::terminate(); }

objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor function) {
  return preprocessor.exchange(function ? function : throwUnchanged);
}

objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher function) {
  return matcher.exchange(function ? function : matchByClass);
}

objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler) {
  // C++ may throw an `id` before Objective-C has thrown anything.
  watchForUncaughtObjects();
  return std::atomic_ref(_objc_unexpected_exception).exchange(handler);
}
