// The steps that a thread has taken towards an allocation.
//
// They are mostly tail calls, which leave nothing on the stack, and nobody says when one returns.
// So each step remembers the program's frame that it was called from, and counts for as long as
// that frame is still at that call.
#pragma once

#include "stack.h"

namespace miniobjc {

struct Step {
  enum class Kind : uint8_t {
    Decision, // the runtime goes on to the next step itself
    Creation, // the runtime makes the instance with no decision
    Message,  // a method runs next
    Lookup,   // the caller gets the method, and then calls it
  };

  Kind kind;
  Class cls;
  String functions;
  String slowBecause; // empty if the step is no detour
  Frame caller{}, callersCaller{};
};

void addStep(Step step);

// Removes and returns the steps that have led to the instance of `cls` that is being made now. In a
// class cluster, they were asked of a superclass.
Vector<Step> takeSteps(Class cls);

} // namespace miniobjc
