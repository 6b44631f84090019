// The trace keeps the allocation messages out of the caches, to hear of every step. The path that
// runs and is shown is the one that the program takes with the trace off.
#include "trace.h"

#include "model/overrides.h"
#include "report.h"
#include "trail.h"

namespace miniobjc {
namespace {

using enum ClassFlag;

constexpr KnownSet allocationSelectors = setOf(Known::Alloc, Known::AllocWithZone);

bool asksForInstance(Class cls, const Selector *key) {
  return cls->has(Meta) && (key == keyOf(Known::Alloc) || key == keyOf(Known::AllocWithZone) ||
                            key == keyOf(Known::New));
}

String describe(id object) {
  return printable(format("%s %p", nameOf(core().classOf(object)), static_cast<void *>(object)));
}

// By the class that defines it. Empty if there is none.
String nameOfMethod(Class cls, SEL selector) {
  core().realized(cls);
  const CoreGuard guard(core().classesLock);
  Method method = core().findMethod(cls, selector->key);
  return method ? methodName(method->owner, selector) : "";
}

String whyMessageIsNeeded(Class cls, ClassFlag flags) {
  if (!cls->has(Initialized))
    return printable(nameOf(cls)) + " has no fast path until its +initialize has ended";
  const auto suspects = flags == DefaultCore
                            ? Vector<Known>{Known::New, Known::Self, Known::Class,
                                            Known::IsKindOfClass, Known::RespondsToSelector}
                            : Vector<Known>{Known::Alloc, Known::AllocWithZone};
  for (const Known suspect : suspects)
    for (Class side : {cls->isa.load(), cls})
      if (overrides(side, setOf(suspect)))
        return nameOfMethod(side, keyOf(suspect)) + " overrides or replaces the standard method";
  return printable(nameOf(cls)) + " lacks the standard methods";
}

const char *sendingFunction(bool toSuper, bool inTwoSteps) {
  if (inTwoSteps)
    return toSuper ? "objc_msg_lookup_super" : "objc_msg_lookup";
  // objc_msgSendSuper and objc_msgSendSuper2 leave the same traces.
  return toSuper ? "objc_msgSendSuper(2)" : "objc_msgSend";
}

String describePath(Class cls, Vector<Step> steps) {
  String path, why, function = "_objc_rootAllocWithZone";
  if (!steps.empty() && steps.back().kind == Step::Kind::Creation) {
    function = steps.back().functions;
    steps.pop_back();
  }
  for (const Step &step : steps) {
    path += step.functions + " -> ";
    if (why.empty())
      why = step.slowBecause;
  }
  // Whoever sends the message, an override is the better explanation.
  if (!steps.empty() && steps[0].kind != Step::Kind::Decision &&
      overrides(cls->isa, allocationSelectors))
    why += ", and " + whyMessageIsNeeded(cls, DefaultAlloc);
  why = !why.empty()    ? "slow: " + why
        : steps.empty() ? "direct: the caller asked for an instance with no message"
                        : "fast: the class is initialized and has the standard +alloc and "
                          "+allocWithZone:";
  return "  path  " + path + function + "\n  why   " + why + '\n';
}

String describeIsa(id object) {
  const uintptr_t word = isaOf(object).word();
  const miniobjc_isa isa = core().decodeIsa(word);
  const String name = printable(nameOf(isa.cls));
  if (!isa.packed)
    return format("  isa   0x%016zx raw: class %s, with its count in a header\n", word,
                  name.c_str());
  return format("  isa   0x%016zx packed: class %s, count %u, %s%s\n", word, name.c_str(),
                isa.inline_count, isa.owner ? format("owner %u", isa.owner).c_str() : "shared",
                isa.has_destructor ? ", has a destructor" : "");
}

} // namespace

bool Trace::covers(Class cls) const {
  return allocations &&
         (classNames.empty() || std::ranges::find(classNames, nameOf(cls)) != classNames.end());
}

// Absence is cached as usual, or resolvers would run more often.
bool Trace::mayCache(Class cls, const Selector *key) const {
  return !((allocations && asksForInstance(cls, key)) || (messages && covers(cls))) ||
         !core().findMethod(cls, key);
}

// The steps towards an instance are followed for every class, because they may start at a
// superclass.
void Trace::enters(Class cls, const char *function) const {
  const auto kept = keepingErrno();
  const std::string_view name = function;
  if (name != "_objc_rootAlloc" && !name.starts_with("objc_"))
    return addStep({Step::Kind::Creation, cls, function, ""});
  const ClassFlag flag =
      name == "objc_opt_new" && !cls->has(DefaultCore) ? DefaultCore : DefaultAlloc;
  addStep(
      {Step::Kind::Decision, cls, function, cls->has(flag) ? "" : whyMessageIsNeeded(cls, flag)});
}

void Trace::sent(id receiver, SEL selector, Class cls, IMP imp, bool inTwoSteps) const {
  Class own = core().classOf(receiver);
  if (!own || !allocations)
    return;
  if (messages && covers(own) && covers(cls))
    report(format("send %s to %p%s\n", methodName(own, selector).c_str(),
                  static_cast<void *>(receiver),
                  !imp         ? ", forwarded"
                  : cls != own ? ", to super"
                               : ""));
  if (imp && asksForInstance(cls, selector->key))
    addStep({inTwoSteps ? Step::Kind::Lookup : Step::Kind::Message, instanceClassOf(own),
             sendingFunction(cls != own, inTwoSteps) + (" -> " + nameOfMethod(cls, selector)),
             format("the caller sent +%s as an ordinary message", nameOf(selector))});
}

void Trace::born(id object, size_t size) const {
  Class cls = core().classOf(object);
  const Vector<Step> steps = allocations ? takeSteps(cls) : Vector<Step>();
  if (!covers(cls))
    return;
  String sizes = format("%u used, %zu instance size, %zu allocated", pairOf(cls).usedSize,
                        instanceSizeOf(cls), size);
  if (const size_t block = core().allocatedSize(object); block > size)
    sizes += format(" in a block of %zu", block);
  const miniobjc_zone *zone = core().zoneOf(object);
  report("alloc " + describe(object) + '\n' + describePath(cls, steps) + "  size  " + sizes +
         "\n  zone  " + printable(zone && zone->name ? zone->name : "unnamed") + '\n' +
         describeIsa(object));
}

void Trace::placed(id object) const {
  Class cls = core().classOf(object);
  const Vector<Step> steps = allocations ? takeSteps(cls) : Vector<Step>();
  if (!covers(cls))
    return;
  String path;
  for (const Step &step : steps)
    path += step.functions + " -> ";
  report("alloc " + describe(object) + "\n  path  " + path +
         "object_setClass\n  why   the memory was allocated behind the runtime's back\n" +
         format("  size  %u used, %zu instance size\n", pairOf(cls).usedSize, instanceSizeOf(cls)));
}

void Trace::counts(id object, int change) const {
  if (!counting || !covers(core().classOf(object)))
    return;
  const String event = (change > 0 ? "retain " : "release ") + describe(object);
  const size_t count = core().referenceCount(object);
  report(event + (core().isDeallocating(object)
                      ? ": deallocating\n"
                      : format(": count %zu -> %zu\n", count, count + change)));
}

void Trace::died(id object) const {
  if (Class cls = core().classOf(object); counting && hasIsa(asObject(cls)) && covers(cls))
    report("free " + describe(object) + '\n');
}

} // namespace miniobjc
