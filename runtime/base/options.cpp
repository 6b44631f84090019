#include "base/options.h"

#include "base/containers.h"

#include <array>
#include <cstdio>
#include <strings.h>
#include <unistd.h>

namespace miniobjc {
namespace {

constexpr const char *help = R"(objc: these environment variables are miniobjc's options.
  OBJC_HELP=yes               Print this list.
  OBJC_ZONE=mimalloc|system   The allocator of objects. Under a memory checker it is system.
  OBJC_COUNTING=owned|atomic  Whether a thread counts references to its objects without atomics.
  OBJC_TRACE=yes|messages|counts|all
                              Show each allocation, and also messages, retains and releases, or both.
  OBJC_TRACE_CLASS=NAME,...   Trace only these classes.
  OBJC_HEAP=yes|json          Report live, peak and total objects by class at exit.
  OBJC_HEAP_STACKS=yes|live   Report the stacks that allocated all objects, or those still live.
  OBJC_LAYOUT=NAME            Draw the bytes of this class's instances.
  OBJC_ZOMBIES=yes            Keep dead objects, and stop at any use of one.
  OBJC_REPORT_FILE=PATH       Append these tools' output to a file, or - for standard output.
  OBJC_PROGRESS_FILE=PATH     Set by the miniobjc command, to learn whether the tools ran.
Letter case is ignored except in names and paths. 1, on and true mean yes; 0, off and false mean no.
)";

const char *withoutSynonym(const char *value) {
  const auto matches = [value](const char *word) { return strcasecmp(value, word) == 0; };
  return std::ranges::any_of(std::array{"1", "on", "true"}, matches)     ? "yes"
         : std::ranges::any_of(std::array{"0", "off", "false"}, matches) ? "no"
                                                                         : value;
}

} // namespace

const char *textOption(const char *variable) {
  const char *value = secure_getenv(variable);
  return value && *value ? value : nullptr;
}

std::optional<std::string_view> chooseOption(const char *variable,
                                             std::initializer_list<const char *> choices) {
  const char *value = textOption(variable);
  if (!value)
    return std::nullopt;
  String listed;
  for (const char *choice : choices) {
    if (strcasecmp(withoutSynonym(value), choice) == 0)
      return choice;
    listed.append(listed.empty() ? "" : ", ").append(choice);
  }
  warn("%s=%s is not one of: %s", variable, value, listed.c_str());
  _exit(EXIT_FAILURE);
}

void offerHelp() {
  if (switchOption("OBJC_HELP"))
    fputs(help, stderr);
}

} // namespace miniobjc
