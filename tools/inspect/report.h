// The tools' output, and where it goes.
#pragma once

#include "base/containers.h"
#include "base/lifetime.h"
#include "progress.h"

namespace miniobjc {

[[gnu::format(printf, 1, 2)]] String format(const char *pattern, ...);

// A user's name with its control characters replaced, so that it stays on one line.
String printable(std::string_view name);
// The same as a JSON string, with its quotes. A byte that is not UTF-8 becomes U+FFFD.
String quoted(std::string_view name);

// Takes hold of OBJC_REPORT_FILE or standard error, which the program may close later.
void openReport();
// Writes in one piece, so that threads and processes do not interleave.
void report(std::string_view text);
// For a report at exit, which comes before libc writes what is left of the program's output.
void flushOutputBeforeReport();

void tellCommand(Progress progress);

} // namespace miniobjc
