// Loading many classes: the programs and plug-ins built from startup/ lie beside this program.
#include "harness/harness.h"

#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static char *neighbour(const char *kind, long classes) {
  static char path[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  EXPECT(length > 0);
  snprintf(path + length, sizeof path - length, "-%s-%ld", kind, classes);
  return path;
}

CASE("load/program", "start and end a program, per class", .size = 500) {
  char *arguments[] = {neighbour("program", run->size), NULL};
  TIMED_BATCH(run->size) {
    pid_t child;
    int status;
    EXPECT(posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ) == 0);
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
  }
}

CASE("load/plugin", "dlopen a plug-in, per class", .size = 500, .once = true) {
  const char *path = neighbour("plugin", run->size);
  TIMED_BATCH(run->size) { EXPECT(dlopen(path, RTLD_NOW)); }
}
