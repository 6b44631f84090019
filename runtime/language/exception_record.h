// The C++ runtime's record of an exception, as the Itanium C++ ABI lays it out. The runtime is
// libstdc++ or libc++abi: see cxx_runtime.h.
#pragma once

#include <objc/objc.h>

#include <cstdint>
#include <optional>
#include <typeinfo>
#include <unwind.h>

extern "C" _Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions,
                                                    _Unwind_Exception_Class exceptionClass,
                                                    _Unwind_Exception *exception,
                                                    _Unwind_Context *context);

namespace miniobjc {

// __cxa_exception. The thrown value follows it.
struct ExceptionRecord {
  const std::type_info *type;
  void *destructor, *unexpectedHandler, *terminateHandler, *older;
  int handlerCount; // negated while the exception is being thrown again
  // These four belong to the personality of the frame that has the handler.
  int handlerSwitchValue;
  const char *clause;
  void *languageSpecificData;
  uintptr_t landingPad;
  void *caughtValue; // what __cxa_begin_catch returns
  _Unwind_Exception unwind;

  // Null for a foreign exception: one of another language, or a thread's exit.
  static ExceptionRecord *of(_Unwind_Exception *exception);

  // The thrown value, if it is a T.
  template <class T> T *valueAs() {
    ExceptionRecord &owner = primary();
    return *owner.type == typeid(T) ? reinterpret_cast<T *>(&owner + 1) : nullptr;
  }

  // The record that the value follows: this one, unless it came from std::rethrow_exception.
  ExceptionRecord &primary();
};

// The object that an exception carries, which may be nil.
inline std::optional<id> objectIn(_Unwind_Exception *exception) {
  ExceptionRecord *record = ExceptionRecord::of(exception);
  const id *object = record ? record->valueAs<id>() : nullptr;
  return object ? std::optional(*object) : std::nullopt;
}
// The same from the arguments of type_info::__do_catch.
std::optional<id> objectIn(const std::type_info &thrownType, void *thrown);

// The exception of this thread's innermost handler, or null.
_Unwind_Exception *caughtException();

// What std::uncaught_exceptions reads.
unsigned &uncaughtCount();

// Called in a handler: keeps its exception alive past the handler's end, ready to be caught again.
_Unwind_Exception *detachCaughtException();

// An exception that is in flight, although it is on its way to no handler yet.
template <class T, class Argument> _Unwind_Exception *makeException(Argument argument) {
  try {
    throw T{argument};
  } catch (...) {
    return detachCaughtException();
  }
}

} // namespace miniobjc
