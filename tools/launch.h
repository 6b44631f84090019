// Starting a program on miniobjc, and passing on how it ends.
#pragma once

#include "inspect/progress.h"

#include <stdexcept>
#include <string>

namespace miniobjc {

// A message for the user, with the status that the command ends with. They are those of env(1).
struct Failure : std::runtime_error {
  enum Status : unsigned char { OwnFault = 125, CannotRun = 126, NotFound = 127 };
  explicit Failure(const std::string &message, Status why = OwnFault)
      : runtime_error(message), status(why) {}
  Status status;
};

// Makes every program started from now on load this command's own runtime.
void redirectRuntimes();

// Empties the file and has the tools write to it.
void sendReportsTo(const std::string &path);

// Replaces this process. `command` ends in a null pointer.
[[noreturn]] void execute(char *const *command);

// Replaces this process with the one that does so. `libraries` ends in a null pointer.
[[noreturn]] void printImports(char *const *libraries);

struct Outcome {
  int waitStatus = 0;
  std::string progress;

  bool reached(Progress point) const {
    return progress.find(static_cast<char>(point)) != std::string::npos;
  }
};

// Runs the program as a child, which gets the signals that are sent to this process.
Outcome supervise(char *const *command);

// Ends this process with the program's status, or by its signal.
[[noreturn]] void endLike(const Outcome &outcome);

} // namespace miniobjc
