// GNUstep's handlers. Objective-C names a clause's class with a string and brackets the handler
// with objc_begin_catch and objc_end_catch. Objective-C++ has the tables and the calls of C++.
#include "abi/gnu/exception_table.h"
#include "dispatch/send.h"
#include "language/exception.h"

#include <objc/objc-exception.h>

#include <cxxabi.h>

Class (*_objc_class_for_boxing_foreign_exception)(int64_t) = nullptr;

namespace miniobjc {
namespace {

constexpr const char *boxingSelector = "exceptionWithForeignException:";

Class boxClassFor(const _Unwind_Exception *exception) {
  const auto hook = _objc_class_for_boxing_foreign_exception;
  return hook ? hook(static_cast<int64_t>(exception->exception_class)) : nullptr;
}

void rethrowIfBox(id object) {
  Class cls = classOf(object);
  SEL rethrow = sel_registerName("rethrow");
  if (class_respondsToSelector(cls, rethrow) &&
      class_respondsToSelector(cls->isa, sel_registerName(boxingSelector)))
    send<void>(object, rethrow);
}

// Hands an exception over to a box, and returns one that carries the box.
_Unwind_Exception *box(_Unwind_Exception *exception) {
  hooks.willThrow = rethrowIfBox;
  if (ExceptionRecord::of(exception))
    --uncaughtCount();
  return makeException<id>(
      send(asObject(boxClassFor(exception)), sel_registerName(boxingSelector), exception));
}

bool takes(const char *clause, _Unwind_Exception *exception) {
  if (const std::optional<id> object = objectIn(exception))
    return namedClauseTakes(clause, *object);
  if (!clause)
    return true;
  Class boxClass = boxClassFor(exception);
  return boxClass && boxClass == objc_lookUpClass(clause);
}

void *enter(const char *clause, _Unwind_Exception *exception) {
  if (clause && !objectIn(exception))
    exception = box(exception);
  if (ExceptionRecord *record = ExceptionRecord::of(exception))
    record->caughtValue = objectIn(exception).value_or(reinterpret_cast<id>(record + 1));
  return exception;
}

bool takesNamedClass(const ClauseType &clause, id object) {
  return namedClauseTakes(clause.name, object);
}

// Whether an exception is in flight although the C++ runtime takes it to be at rest in a handler.
bool isRethrownUnannounced(_Unwind_Exception *exception) {
  if (exception != caughtException())
    return false;
  const ExceptionRecord *record = ExceptionRecord::of(exception);
  return !record || record->handlerCount > 0;
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

MINIOBJC_EXTERN _Unwind_Reason_Code __gnustep_objc_personality_v0(int version,
                                                                  _Unwind_Action actions,
                                                                  _Unwind_Exception_Class,
                                                                  _Unwind_Exception *exception,
                                                                  _Unwind_Context *context) {
  return unwindFrame(version, actions, exception, context, {takes, enter});
}

MINIOBJC_EXTERN _Unwind_Reason_Code __gnustep_objcxx_personality_v0(
    int version, _Unwind_Action actions, _Unwind_Exception_Class exceptionClass,
    _Unwind_Exception *exception, _Unwind_Context *context) {
  // clang ends a @finally with a bare _Unwind_Resume_or_Rethrow, after which __cxa_end_catch would
  // free the exception in flight. Nothing has been unwound yet, so the throw can start afresh.
  if (isRethrownUnannounced(exception))
    abi::__cxa_rethrow();
  return __gxx_personality_v0(version, actions, exceptionClass, exception, context);
}

// The vtable of gnustep::libobjc::__objc_class_type_info.
MINIOBJC_EXTERN const ClauseVtable classClauseVtable asm(
    "_ZTVN7gnustep7libobjc22__objc_class_type_infoE") = ClauseVtable::of<takesNamedClass>();
MINIOBJC_EXTERN const ClauseType __objc_id_type_info = anyObjectClause;

int objc_set_apple_compatible_objcxx_exceptions(int enabled) {
  static constinit std::atomic<bool> choice = true;
  return choice.exchange(enabled != 0);
}
