#include "trail.h"

#include "base/thread.h"

namespace miniobjc {
namespace {

// The most code between the call that looks a method up and the call of the method.
constexpr uintptr_t lookupReach = 96;

MINIOBJC_GLOBAL PerThread<Vector<Step>> threadTrail;

bool isUnderWay(const Step &step, const Vector<Frame> &frames) {
  if (step.kind != Step::Kind::Lookup)
    return std::ranges::find(frames, step.caller) != frames.end();
  const auto above = std::ranges::find(frames, step.callersCaller);
  if (above == frames.end())
    return false;
  // The caller has moved on to call the method, or has jumped to it and is gone.
  return above == frames.begin() || above[-1].function != step.caller.function ||
         above[-1].returnAddress - step.caller.returnAddress <= lookupReach;
}

Vector<Step> &stepsUnderWay(const Vector<Frame> &frames) {
  std::erase_if(*threadTrail, [&](const Step &step) { return !isUnderWay(step, frames); });
  return *threadTrail;
}

Frame frameAt(const Vector<Frame> &frames, size_t depth) {
  return depth < frames.size() ? frames[depth] : Frame{};
}

} // namespace

void addStep(Step step) {
  const Vector<Frame> frames = callers();
  step.caller = frameAt(frames, 0);
  step.callersCaller = frameAt(frames, 1);
  Vector<Step> &trail = stepsUnderWay(frames);
  // The same step from the same call: the earlier one ended with no allocation.
  trail.erase(std::ranges::find_if(trail,
                                   [&](const Step &old) {
                                     return old.caller == step.caller &&
                                            old.functions == step.functions;
                                   }),
              trail.end());
  trail.push_back(std::move(step));
}

Vector<Step> takeSteps(Class cls) {
  const Vector<Frame> frames = callers();
  Vector<Step> &trail = stepsUnderWay(frames);
  auto first = trail.end();
  // A decision from further up the stack is waiting for +initialize, which allocates for itself.
  for (Frame next = frameAt(frames, 0); first != trail.begin(); next = (--first)->caller)
    if (const Step &step = first[-1];
        !inherits(cls, step.cls) || (step.kind == Step::Kind::Decision && step.caller != next))
      break;
  Vector<Step> steps(first, trail.end());
  trail.erase(first, trail.end());
  return steps;
}

} // namespace miniobjc
