// A personality for the GNU ABIs, whose unwinding tables name a clause's class with a string. The
// C++ personality would take that for a std::type_info.
#pragma once

#include <objc/objc.h>

#include <unwind.h>

namespace miniobjc {

// What an ABI's handlers expect. `clause` is a class name, "@id", or null.
struct HandlerRules {
  bool (*takes)(const char *clause, _Unwind_Exception *exception);
  // Returns the value that the chosen handler starts with.
  void *(*enter)(const char *clause, _Unwind_Exception *exception);
};

// Whether a clause takes an object. "@id" and null take every one.
bool namedClauseTakes(const char *clause, id object);

_Unwind_Reason_Code unwindFrame(int version, _Unwind_Action actions, _Unwind_Exception *exception,
                                _Unwind_Context *context, const HandlerRules &rules);

} // namespace miniobjc
