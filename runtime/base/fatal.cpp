#include "base/fatal.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace miniobjc {
namespace {

[[gnu::format(printf, 1, 0)]] void report(const char *format, va_list arguments) {
  flockfile(stderr);
  fputs("objc: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  fflush(stderr);
  funlockfile(stderr);
}

} // namespace

void warn(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(format, arguments);
  va_end(arguments);
}

void fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(format, arguments);
  va_end(arguments);
  abort();
}

} // namespace miniobjc
