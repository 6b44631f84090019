#include "language/exception_record.h"

#include "language/cxx_runtime.h"

#include <cstddef>
#include <cxxabi.h>

namespace miniobjc {
namespace {

// __cxa_eh_globals.
struct ThreadExceptions {
  char *innermostCaught;
  unsigned uncaught;
};

ThreadExceptions &threadExceptions() {
  return *reinterpret_cast<ThreadExceptions *>(abi::__cxa_get_globals());
}

// Where the two C++ runtimes differ.
struct CxxRuntime {
  _Unwind_Exception_Class exceptionClass;
  ptrdiff_t unwindOffset; // libc++abi puts two words before the record

  bool isGnu() const { return unwindOffset == offsetof(ExceptionRecord, unwind); }
};

[[gnu::noinline]] CxxRuntime observeThrow() {
  try {
    throw 0;
  } catch (int &value) {
    _Unwind_Exception *unwind = reinterpret_cast<_Unwind_Exception *>(&value) - 1;
    return {unwind->exception_class,
            reinterpret_cast<char *>(unwind) - threadExceptions().innermostCaught};
  }
}

const CxxRuntime &cxxRuntime() { return oncePerCxxRuntime<observeThrow>(); }

// std::rethrow_exception throws a record with this bit in its class, which refers to the first.
constexpr _Unwind_Exception_Class dependent = 1;

} // namespace

ExceptionRecord *ExceptionRecord::of(_Unwind_Exception *exception) {
  if (!exception || (exception->exception_class & ~dependent) != cxxRuntime().exceptionClass)
    return nullptr;
  return reinterpret_cast<ExceptionRecord *>(exception + 1) - 1;
}

ExceptionRecord &ExceptionRecord::primary() {
  if (!(unwind.exception_class & dependent))
    return *this;
  // The address of the value is in the record's first word, or in libc++abi the word before it.
  return reinterpret_cast<ExceptionRecord **>(this)[cxxRuntime().isGnu() ? 0 : -1][-1];
}

std::optional<id> objectIn(const std::type_info &thrownType, void *thrown) {
  if (thrownType != typeid(id))
    return std::nullopt;
  // libstdc++ passes a thrown pointer itself, and libc++abi its address.
  return cxxRuntime().isGnu() ? static_cast<id>(thrown) : *static_cast<id *>(thrown);
}

_Unwind_Exception *caughtException() {
  char *caught = threadExceptions().innermostCaught;
  return caught ? reinterpret_cast<_Unwind_Exception *>(caught + cxxRuntime().unwindOffset)
                : nullptr;
}

unsigned &uncaughtCount() { return threadExceptions().uncaught; }

_Unwind_Exception *detachCaughtException() {
  ExceptionRecord *record = ExceptionRecord::of(caughtException());
  record->handlerCount = -record->handlerCount;
  ++uncaughtCount();
  return &record->unwind;
}

} // namespace miniobjc
