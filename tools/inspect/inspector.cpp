// Starts the tools that the environment or the program asks for, and ends them at exit.
#include "base/options.h"
#include "checkers.h"
#include "events.h"
#include "heap_report.h"
#include "layout.h"
#include "report.h"
#include "zombies.h"

namespace miniobjc {
namespace {

constinit std::optional<miniobjc_heap_format> reportAtExit;
// In the child of a fork, the births that its parent reports.
constinit std::optional<uint64_t> inheritedBirths;

void chooseTrace() {
  const auto chosen = chooseOption("OBJC_TRACE", {"yes", "no", "messages", "counts", "all"});
  const char *names = textOption("OBJC_TRACE_CLASS");
  trace->allocations = chosen ? chosen != "no" : names != nullptr;
  trace->messages = chosen == "messages" || chosen == "all";
  trace->counting = chosen == "counts" || chosen == "all";
  while (trace->allocations && names && *(names += strspn(names, ",")))
    names += trace->classNames.emplace_back(names, strcspn(names, ",")).size();
}

void chooseCensus() {
  const auto style = chooseOption("OBJC_HEAP", {"yes", "no", "json"});
  const auto stacks = chooseOption("OBJC_HEAP_STACKS", {"yes", "no", "live"}).value_or("no");
  if (style ? style == "no" : stacks == "no")
    return;
  tools.census = true;
  tools.stacks = stacks != "no";
  reportAtExit = style == "json"    ? MINIOBJC_HEAP_JSON
                 : stacks == "live" ? MINIOBJC_HEAP_LIVE_STACKS
                 : tools.stacks     ? MINIOBJC_HEAP_STACKS
                                    : MINIOBJC_HEAP_TABLE;
}

void complainOfMissingClass(const char *name) {
  report(printable(format("objc: %s has no class named %s", program_invocation_short_name, name)) +
         '\n');
}

void finish() {
  if (const char *name = tools.layoutToShow; name && !inheritedBirths) {
    if (Class cls = core().lookUpClass(name))
      offerLayout(cls);
    if (tools.layoutToShow)
      complainOfMissingClass(name);
  }
  for (const String &name : trace->classNames)
    if (!inheritedBirths && !core().lookUpClass(name.c_str()) &&
        std::ranges::find(trace->disposedNames, name) == trace->disposedNames.end())
      complainOfMissingClass(name.c_str());
  if (const auto style = reportAtExit) {
    const Census census = takeCensus();
    if (census.births() == inheritedBirths)
      return;
    flushOutputBeforeReport();
    report(describeCensus(census, *style));
    // The folded format has no place for a remark.
    if (const String note = placedObjectsNote(census);
        !note.empty() && style != MINIOBJC_HEAP_TABLE && style != MINIOBJC_HEAP_JSON)
      warn("%.*s", static_cast<int>(note.size() - 1), note.c_str());
  }
  tellCommand(Progress::Exited);
}

void startZombies() {
  if (std::exchange(tools.zombies, true))
    return;
  openReport();
  defineZombieClass();
  observe();
}

void start() {
  chooseTrace();
  chooseCensus();
  const bool zombies = switchOption("OBJC_ZOMBIES");
  if (const char *name = textOption("OBJC_LAYOUT"))
    tools.layoutToShow = copyString(name);
  tools.sanitizer = core().defaultHeapHasMargins();
  tools.memcheck = memcheckPresent() && core().defaultZone() == core().systemZone();
  if (tools.sanitizer)
    defineZombieClass();
  if (tools.sanitizer || tools.memcheck)
    observe();
  if (!trace->allocations && !tools.census && !zombies && !tools.layoutToShow)
    return;

  openReport();
  tellCommand(Progress::Started);
  pthread_atfork(nullptr, nullptr, [] { inheritedBirths = takeCensus().births(); });
  if (zombies)
    startZombies();
  observe();
}

bool startCensus(bool stacks) {
  if (tools.census)
    return tools.stacks || !stacks;
  tools.census = true;
  tools.stacks = stacks;
  observe();
  return true;
}

char *copyReport(miniobjc_heap_format format) {
  const bool folded = format == MINIOBJC_HEAP_STACKS || format == MINIOBJC_HEAP_LIVE_STACKS;
  const bool possible =
      folded ? tools.stacks
             : tools.census && (format == MINIOBJC_HEAP_TABLE || format == MINIOBJC_HEAP_JSON);
  return possible ? copyString(describeCensus(takeCensus(), format)) : nullptr;
}

char *copyLayout(Class cls) {
  return cls && !cls->has(ClassFlag::Meta) ? copyString(describeLayout(cls)) : nullptr;
}

} // namespace

const Inspector *miniobjc_connect(const Core *core) {
  static constexpr Inspector inspector{start,      finish,     startCensus, usageOf,
                                       copyReport, copyLayout, startZombies};
  connectedCore = core;
  return &inspector;
}

} // namespace miniobjc
