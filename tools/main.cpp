// The miniobjc command. It turns its arguments into the runtime's environment options, and starts
// the program.
#include "launch.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <string_view>
#include <sys/wait.h>

namespace miniobjc {
namespace {

constexpr const char *help = R"(Usage: miniobjc COMMAND [OPTION...] -- PROGRAM [ARGUMENT...]
       miniobjc imports LIBRARY...

Runs an Objective-C program on miniobjc, and shows what the runtime does with its objects. The
program may be linked against miniobjc, libobjc2 or GCC's libobjc, or be a script that starts one.
It keeps its arguments, streams and exit status.

Commands:
  run           Only run the program.
  trace         Show each allocation: its path through the runtime, why, sizes, zone and isa.
  heap          Show live, peak and total objects and bytes by class at exit, largest first.
  layout CLASS  Draw an instance's bytes, and look for a better order of its ivars.
  zombies       Stop at a message to, or a release of, a dead object, and show where it died.
  imports       Print the source file that lets clang's code use libraries that GCC compiled.

Options:
  --zone NAME        Allocate objects with mimalloc or system.
  -o, --output FILE  Report to FILE (- is standard output), not standard error. Not for run.
  -h, --help         Print this text.
  --version          Print the version.

Options of trace:
  --class NAME       Only this class. Repeat it, or separate names with commas, for several.
  --messages         Show messages too.
  --retains          Show retains, releases and frees too.

Options of heap:
  --stacks           Print the allocating stacks, folded for flame graphs and weighed in bytes.
  --live-stacks      The same, for the objects that are live at exit.
  --json             Print JSON, one line for each process. It includes any stacks.

Examples:
  miniobjc trace --class Boy -- ./program
  miniobjc heap --stacks -o stacks.folded -- ./program input.txt

Each tool is also an environment variable: OBJC_HELP=1 makes a program list them.
)";

constexpr std::array<std::string_view, 6> tools{"run",    "trace",   "heap",
                                                "layout", "zombies", "imports"};

struct Option {
  std::string_view name;
  std::string_view tool; // empty for all
  bool takesValue = false;
};
constexpr std::array<Option, 8> options{{{"--zone", "", true},
                                         {"--output", "", true},
                                         {"--class", "trace", true},
                                         {"--messages", "trace"},
                                         {"--retains", "trace"},
                                         {"--stacks", "heap"},
                                         {"--live-stacks", "heap"},
                                         {"--json", "heap"}}};

struct Request {
  std::string tool, className;
  std::map<std::string_view, std::string> options;
  char *const *command = nullptr;

  bool has(std::string_view option) const { return options.contains(option); }
};

[[noreturn]] void refuse(const std::string &message) {
  throw Failure(message + "\nTry 'miniobjc --help'.");
}

std::string lowered(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char each) { return tolower(each); });
  return text;
}

// Takes the option at `next`, and its value.
void parseOption(Request &request, char *const *&next) {
  const std::string word = *next++;
  const size_t equals = word.find('=');
  std::string name = lowered(word.substr(0, equals));
  if (name == "-h" || name == "--help" || name == "--version") {
    fputs(name == "--version" ? "miniobjc " MINIOBJC_VERSION "\n" : help, stdout);
    exit(EXIT_SUCCESS);
  }
  if (name == "-o")
    name = "--output";
  const auto *option = std::ranges::find(options, name, &Option::name);
  if (option == options.end())
    refuse("unknown option " + word);
  if (!option->takesValue && equals != word.npos)
    refuse(name + " takes no value");

  std::string value;
  if (option->takesValue) {
    value = equals != word.npos ? word.substr(equals + 1) : *next ? *next++ : "";
    if (value.empty() || value == "--")
      refuse(name + " needs a value");
  }
  std::string &stored = request.options[option->name];
  stored = name == "--class" && !stored.empty() ? stored + ',' + value : value;
}

// The program starts after "--", or at the first word that means nothing to us.
Request parse(char *const *next) {
  Request request;
  while (*next && !request.command) {
    if (strcmp(*next, "--") == 0)
      request.command = next + 1;
    else if (**next == '-')
      parseOption(request, next);
    else if (request.tool.empty())
      request.tool = lowered(*next++);
    else if (request.tool == "layout" && request.className.empty())
      request.className = *next++;
    else
      request.command = next;
  }
  if (request.tool == "help") {
    fputs(help, stdout);
    exit(EXIT_SUCCESS);
  }
  if (std::ranges::find(tools, request.tool) == tools.end())
    refuse((request.tool.empty() ? "no command" : "unknown command " + request.tool) +
           ": choose run, trace, heap, layout, zombies or imports");
  for (const Option &option : options)
    if (request.has(option.name) && !option.tool.empty() && option.tool != request.tool)
      refuse(std::string(option.name) + " is an option of " + std::string(option.tool));
  if (request.tool == "run" && request.has("--output"))
    refuse("run has no report for --output");
  if (request.tool == "layout" && request.className.empty())
    refuse("layout needs the name of a class");
  if (request.tool == "imports" && !request.options.empty())
    refuse("imports takes no options");
  if (!request.command || !*request.command)
    refuse(request.tool +
           (request.tool == "imports" ? " needs a library" : " needs a program to run"));
  return request;
}

void setOptions(const Request &request) {
  const auto set = [](const char *variable, const std::string &value) {
    setenv(variable, value.c_str(), 1);
  };
  if (request.has("--zone")) {
    const std::string zone = lowered(request.options.at("--zone"));
    if (zone != "mimalloc" && zone != "system")
      refuse("--zone " + zone + " is not one of: mimalloc, system");
    set("OBJC_ZONE", zone);
  }
  if (request.tool == "trace") {
    const bool messages = request.has("--messages"), counts = request.has("--retains");
    set("OBJC_TRACE", messages && counts ? "all"
                      : messages         ? "messages"
                      : counts           ? "counts"
                                         : "yes");
    if (request.has("--class"))
      set("OBJC_TRACE_CLASS", request.options.at("--class"));
  } else if (request.tool == "heap") {
    set("OBJC_HEAP", request.has("--json") ? "json" : "yes");
    if (request.has("--live-stacks") || request.has("--stacks"))
      set("OBJC_HEAP_STACKS", request.has("--live-stacks") ? "live" : "yes");
  } else if (request.tool == "layout") {
    set("OBJC_LAYOUT", request.className);
  } else if (request.tool == "zombies") {
    set("OBJC_ZOMBIES", "yes");
  }
  if (request.has("--output"))
    sendReportsTo(request.options.at("--output"));
}

// Silence must not pass for a clean result.
void explainSilence(const Request &request, const Outcome &outcome) {
  const int status = outcome.waitStatus;
  const bool neverRan = WIFEXITED(status) && (WEXITSTATUS(status) == Failure::CannotRun ||
                                              WEXITSTATUS(status) == Failure::NotFound);
  const bool reportsAtExit = request.tool == "heap" || request.tool == "layout";
  if (!outcome.reached(Progress::Started) && !neverRan)
    fprintf(stderr,
            "miniobjc: %s never started the Objective-C runtime, so there is nothing to report\n",
            request.command[0]);
  else if (outcome.reached(Progress::Started) && reportsAtExit &&
           !outcome.reached(Progress::Exited) && !outcome.reached(Progress::LayoutShown))
    fprintf(stderr, "miniobjc: there is no report, because the program %s\n",
            WIFSIGNALED(status)
                ? ("died by a signal: " + std::string(strsignal(WTERMSIG(status)))).c_str()
                : "did not end by calling exit() or returning from main()");
}

int run(char *const *arguments) {
  const Request request = parse(arguments);
  if (request.tool == "imports")
    printImports(request.command);
  redirectRuntimes();
  setOptions(request);
  if (request.tool == "run")
    execute(request.command);
  const Outcome outcome = supervise(request.command);
  explainSilence(request, outcome);
  if (request.tool == "layout" && !outcome.reached(Progress::LayoutShown) && !outcome.waitStatus)
    return EXIT_FAILURE;
  endLike(outcome);
}

} // namespace
} // namespace miniobjc

int main(int, char **arguments) {
  using miniobjc::Failure;
  try {
    return miniobjc::run(arguments + 1);
  } catch (const std::exception &error) {
    fprintf(stderr, "miniobjc: %s\n", error.what());
    const auto *failure = dynamic_cast<const Failure *>(&error);
    return failure ? failure->status : Failure::OwnFault;
  }
}
