// Apple's handlers, whose tables are those of C++ in both Objective-C and Objective-C++.
#include "abi/apple/placeholder.h"
#include "language/exception.h"

namespace miniobjc {
namespace {

struct ClassClause : ClauseType {
  Class cls; // null if it is weakly imported and missing
};

bool takesClass(const ClauseType &clause, id object) {
  Class cls = static_cast<const ClassClause &>(clause).cls;
  return clauseTakes(apple::asPlaceholder(cls) ? objc_lookUpClass(clause.name) : cls, object);
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

MINIOBJC_EXTERN const ClauseVtable objc_ehtype_vtable = ClauseVtable::of<takesClass>();
MINIOBJC_EXTERN const ClauseType OBJC_EHTYPE_id = anyObjectClause;

MINIOBJC_EXTERN _Unwind_Reason_Code __objc_personality_v0(int version, _Unwind_Action actions,
                                                          _Unwind_Exception_Class exceptionClass,
                                                          _Unwind_Exception *exception,
                                                          _Unwind_Context *context) {
  return __gxx_personality_v0(version, actions, exceptionClass, exception, context);
}
