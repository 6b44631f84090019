#include "launch.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sstream>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace miniobjc {
namespace {

namespace fs = std::filesystem;

std::string withReason(const std::string &message) { return message + ": " + strerror(errno); }

template <class Result> Result checked(Result result, const char *action) {
  if (result < 0)
    throw Failure(withReason(action));
  return result;
}

// In an installation, wherever it has been moved to, or else in the build tree.
fs::path findPart(const char *name) {
  const fs::path bin = fs::read_symlink("/proc/self/exe").parent_path();
  const auto under = [&](const char *libdir) {
    return (bin / libdir / "miniobjc" / name).lexically_normal();
  };
  for (const char *libdir : {MINIOBJC_LIBDIR_FROM_BINDIR, "../lib"})
    if (fs::exists(under(libdir)))
      return under(libdir);
  throw Failure("the installation lacks " + under(MINIOBJC_LIBDIR_FROM_BINDIR).string());
}

// The dynamic linker ignores our request for such a program, and the runtime its options.
void warnIfPrivileged(const char *program) {
  const char *search = strchr(program, '/') ? "" : getenv("PATH");
  std::istringstream folders(std::string(search ? search : "") + ':');
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path path = fs::path(folder) / program;
    struct stat file{};
    if (access(path.c_str(), X_OK) != 0 || stat(path.c_str(), &file) != 0)
      continue;
    if (S_ISREG(file.st_mode) && (((file.st_mode & S_ISUID) && file.st_uid != getuid()) ||
                                  ((file.st_mode & S_ISGID) && file.st_gid != getgid())))
      fprintf(stderr,
              "miniobjc: %s is setuid or setgid, so it keeps its own runtime and ignores "
              "the options\n",
              program);
    return;
  }
}

// A terminal signals its whole foreground group, but hangs up only on the leader of its session.
bool hasReachedChild(const siginfo_t &received) {
  return received.si_code == SI_KERNEL && received.si_signo != SIGALRM &&
         (received.si_signo != SIGHUP || getsid(0) != getpid());
}

int waitAndForward(pid_t child, const sigset_t &signals) {
  for (;;) {
    siginfo_t received{};
    const int signal = sigwaitinfo(&signals, &received);
    if (int status = 0; signal == SIGCHLD && waitpid(child, &status, WNOHANG) == child)
      return status;
    if (signal > 0 && signal != SIGCHLD && !hasReachedChild(received) && received.si_pid != child)
      kill(child, signal);
  }
}

// The user's own options come later, and so win.
void addDefault(const char *variable, const std::string &option) {
  const char *own = getenv(variable);
  setenv(variable, (option + ' ' + (own ? own : "")).c_str(), 1);
}

} // namespace

void redirectRuntimes() {
  std::string libraries = findPart("redirect.so");
  if (libraries.find(':') != std::string::npos)
    throw Failure("the dynamic linker cannot use a path with a colon: " + libraries);
  if (const char *others = getenv("LD_AUDIT"); others && *others)
    libraries = strstr(others, libraries.c_str()) ? others : libraries + ':' + others;
  setenv("LD_AUDIT", libraries.c_str(), 1);
  // Once it has loaded any audit library, glibc fails at the cleanup that Valgrind asks of it.
  addDefault("VALGRIND_OPTS", "--run-libc-freeres=no");
  // It also takes libraries' thread-local storage from malloc. Older versions of AddressSanitizer
  // guess the bounds of such a block from its address, and crash at exit if the guess is wrong.
  addDefault("ASAN_OPTIONS", "intercept_tls_get_addr=0");
}

// The file stays open, so that the reader of a pipe does not see its end too soon.
void sendReportsTo(const std::string &path) {
  const bool isFile = path != "-";
  if (isFile && open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) < 0)
    throw Failure(withReason("cannot write to " + path));
  setenv("OBJC_REPORT_FILE", isFile ? fs::absolute(path).c_str() : "-", 1);
}

void printImports(char *const *libraries) {
  std::string program = findPart("imports");
  std::vector<char *> command{program.data()};
  do
    command.push_back(*libraries);
  while (*libraries++);
  execute(command.data());
}

void execute(char *const *command) {
  warnIfPrivileged(command[0]);
  execvp(command[0], command);
  const auto status = errno == ENOENT ? Failure::NotFound : Failure::CannotRun;
  throw Failure(withReason(std::string("cannot run ") + command[0]), status);
}

Outcome supervise(char *const *command) {
  // The program inherits no descriptor: the runtime reaches this one through /proc.
  const int progress = checked(memfd_create(progressFileName, MFD_CLOEXEC), "memfd_create");
  const fs::path path = "/proc" / fs::read_symlink("/proc/self") / "fd" / std::to_string(progress);
  setenv("OBJC_PROGRESS_FILE", path.c_str(), 1);

  sigset_t signals, original;
  sigemptyset(&signals);
  for (const int signal :
       {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT, SIGWINCH})
    sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, &original);
  const auto inherited = std::signal(SIGCHLD, SIG_DFL);

  const pid_t child = checked(fork(), "fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, inherited);
    sigprocmask(SIG_SETMASK, &original, nullptr);
    execute(command);
  }

  Outcome outcome{waitAndForward(child, signals), {}};
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(progress, buffer.data(), buffer.size())) > 0;)
    outcome.progress.append(buffer.data(), count);
  return outcome;
}

void endLike(const Outcome &outcome) {
  if (!WIFSIGNALED(outcome.waitStatus))
    exit(WEXITSTATUS(outcome.waitStatus));
  const int signal = WTERMSIG(outcome.waitStatus);
  prctl(PR_SET_DUMPABLE, 0); // A core of this process would overwrite the program's.
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  exit(128 + signal);
}

} // namespace miniobjc
