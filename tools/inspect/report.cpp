#include "report.h"

#include "base/options.h"

#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

namespace miniobjc {
namespace {

// Above the descriptors that programs expect to be given, and below the smallest usual limit.
constexpr int firstPrivateDescriptor = 200;

struct Destination {
  int descriptor = STDERR_FILENO;
  std::optional<std::pair<dev_t, ino_t>> identity;
  const char *path = nullptr;
};
constinit Destination destination;
constinit const char *progressPath = nullptr;

std::optional<std::pair<dev_t, ino_t>> identify(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0)
    return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

int openToAppend(const char *path) {
  return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
}

// False, with errno set, if it fails.
bool writeAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t written = write(descriptor, text.data(), text.size()); written > 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

// A reader that has gone wants no more.
void writeReport(int descriptor, std::string_view text) {
  static constinit std::atomic<bool> warned = false;
  if (!writeAll(descriptor, text) && errno != EPIPE && errno != EBADF && !warned.exchange(true))
    warn("the report cannot be written: %s", strerror(errno));
}

// The length of the well-formed UTF-8 sequence that starts `text`, or 0.
size_t sequenceLength(std::string_view text) {
  const auto first = static_cast<uint8_t>(text[0]);
  const size_t length = std::countl_one(first);
  if (length == 0)
    return 1;
  if (length == 1 || length > 4 || length > text.size())
    return 0;
  uint32_t code = first & 0x7f >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::array<uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

bool isControl(char byte) { return static_cast<uint8_t>(byte) < ' ' || byte == '\x7f'; }

} // namespace

String format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *made = nullptr;
  const int length = vasprintf(&made, pattern, arguments);
  va_end(arguments);
  String text(orOutOfMemory(length < 0 ? nullptr : made));
  free(made);
  return text;
}

String printable(std::string_view name) {
  String text(name);
  std::ranges::replace_if(text, isControl, '?');
  return text;
}

String quoted(std::string_view name) {
  String text = "\"";
  for (size_t length = 0; !name.empty(); name.remove_prefix(std::max<size_t>(length, 1))) {
    length = sequenceLength(name);
    if (!length || isControl(name[0]))
      text += format("\\u%04x", length ? name[0] : 0xfffd);
    else
      text.append(name[0] == '"' || name[0] == '\\' ? "\\" : "").append(name.substr(0, length));
  }
  return text + '"';
}

void openReport() {
  if (static constinit bool opened = false; std::exchange(opened, true))
    return;
  if (const char *path = textOption("OBJC_PROGRESS_FILE"))
    progressPath = copyString(path);
  const char *path = textOption("OBJC_REPORT_FILE");
  const bool toOutput = path && strcmp(path, "-") == 0;
  if (toOutput)
    path = nullptr;
  const int original = path ? openToAppend(path) : toOutput ? STDOUT_FILENO : STDERR_FILENO;
  if (original < 0) {
    warn("OBJC_REPORT_FILE=%s cannot be written: %s", path, strerror(errno));
    _exit(EXIT_FAILURE);
  }
  const int copy = fcntl(original, F_DUPFD_CLOEXEC, firstPrivateDescriptor);
  destination = {copy < 0 ? original : copy, identify(original),
                 path ? realpath(path, nullptr) : nullptr};
  if (path && copy >= 0)
    close(original);
}

void report(std::string_view text) {
  const auto kept = keepingErrno();
  // The program must not see a new cancellation point.
  int cancellation = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  const Finally restore([cancellation] { pthread_setcancelstate(cancellation, nullptr); });
  // It may also have closed our descriptor, and given the number to a file of its own.
  for (const int descriptor : {destination.descriptor, STDERR_FILENO, STDOUT_FILENO})
    if (identify(descriptor) == destination.identity)
      return writeReport(descriptor, text);
  if (const int descriptor = destination.path ? openToAppend(destination.path) : -1;
      descriptor >= 0) {
    writeReport(descriptor, text);
    close(descriptor);
  }
}

void flushOutputBeforeReport() {
  if (identify(STDOUT_FILENO) == destination.identity && ftrylockfile(stdout) == 0) {
    fflush(stdout);
    funlockfile(stdout);
  }
}

// The path leads through /proc to a descriptor of the command. A process that outlives the command
// may find another process's file there.
void tellCommand(Progress progress) {
  const auto kept = keepingErrno();
  std::array<char, 64> target{};
  if (!progressPath || readlink(progressPath, target.data(), target.size() - 1) < 0 ||
      !strstr(target.data(), progressFileName))
    return;
  if (const int descriptor = openToAppend(progressPath); descriptor >= 0) {
    writeAll(descriptor, String(1, static_cast<char>(progress)));
    close(descriptor);
  }
}

} // namespace miniobjc
