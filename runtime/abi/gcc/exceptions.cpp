// GCC's handlers. They start with the object itself and never say when they end, and @catch (id)
// looks just like @catch (...), so no clause can take anything but an object.
#include "abi/gnu/exception_table.h"
#include "language/exception.h"

#include <objc/objc-arc.h>

#include <cxxabi.h>

namespace miniobjc {
namespace {

bool takes(const char *clause, _Unwind_Exception *exception) {
  const std::optional<id> object = objectIn(exception);
  return object && namedClauseTakes(clause, *object);
}

// The exception ends before its handler begins. If it has the last reference, the pool takes over.
void *enter(const char *, _Unwind_Exception *exception) {
  id object = objectIn(exception).value_or(nullptr);
  const bool retained = ExceptionRecord::of(exception)->primary().destructor;
  if (retained && _objc_rootRetainCount(object) == 1)
    objc_retainAutorelease(object);
  abi::__cxa_begin_catch(exception);
  abi::__cxa_end_catch();
  return object;
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

MINIOBJC_EXTERN _Unwind_Reason_Code __gnu_objc_personality_v0(int version, _Unwind_Action actions,
                                                              _Unwind_Exception_Class,
                                                              _Unwind_Exception *exception,
                                                              _Unwind_Context *context) {
  return unwindFrame(version, actions, exception, context, {takes, enter});
}
