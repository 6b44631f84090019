// Messages for the user. Each goes to standard error as one line that starts with "objc:".
#pragma once

namespace miniobjc {

[[gnu::cold, gnu::format(printf, 1, 2)]] void warn(const char *format, ...);
[[noreturn, gnu::cold, gnu::format(printf, 1, 2)]] void fatal(const char *format, ...);

} // namespace miniobjc
