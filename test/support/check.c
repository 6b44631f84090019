#define _GNU_SOURCE
#include "check.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { most_tests = 256, most_threads = 512, seconds_for_a_test = 120, skip_status = 77 };

static struct {
  const char *name;
  void (*run)(void);
} tests[most_tests];
static int test_count;

void check_register(const char *name, void (*test)(void)) {
  CHECK(test_count < most_tests);
  tests[test_count].name = name;
  tests[test_count++].run = test;
}

void check_fail(const char *file, int line, const char *what) {
  printf("%s:%d: failed: %s\n", file, line, what);
  fflush(stdout);
  _exit(EXIT_FAILURE);
}

void check_skip(const char *reason) {
  printf("skipped: %s\n", reason);
  fflush(stdout);
  _exit(skip_status);
}

void check_equal(const char *file, int line, const char *what, long long actual, long long wanted) {
  if (actual == wanted)
    return;
  printf("got %lld, wanted %lld\n", actual, wanted);
  check_fail(file, line, what);
}

void check_text(const char *file, int line, const char *what, const char *actual,
                const char *wanted) {
  if (actual && strcmp(actual, wanted) == 0)
    return;
  printf("got \"%s\", wanted \"%s\"\n", actual ? actual : "(null)", wanted);
  check_fail(file, line, what);
}

static pid_t start_child(void) {
  fflush(NULL);
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0)
    alarm(seconds_for_a_test);
  return child;
}

static int wait_for(pid_t child) {
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child);
  return status;
}

bool check_child(const char *file, int line, bool dies, const char *message) {
  FILE *errors = tmpfile();
  CHECK(errors);
  const pid_t child = start_child();
  if (child == 0)
    return dup2(fileno(errors), STDERR_FILENO) >= 0;
  const int status = wait_for(child);
  char text[4096] = "";
  CHECK(pread(fileno(errors), text, sizeof text - 1, 0) >= 0);
  fclose(errors);
  const bool aborted = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
  if ((dies ? aborted : status == 0) && strstr(text, message))
    return false;
  printf("got status %#x and \"%s\"\n", (unsigned)status, text);
  check_fail(file, line, message);
}

void check_end_child(void) { _exit(EXIT_SUCCESS); }

struct team {
  pthread_barrier_t start;
  void (*work)(int);
  int joined;
};

static void *run_member(void *context) {
  struct team *team = context;
  const int index = __atomic_fetch_add(&team->joined, 1, __ATOMIC_RELAXED);
  pthread_barrier_wait(&team->start);
  team->work(index);
  return NULL;
}

void run_threads(int count, void (*work)(int)) {
  struct team team = {.work = work};
  pthread_t threads[most_threads];
  CHECK(count <= most_threads && pthread_barrier_init(&team.start, NULL, count) == 0);
  for (int index = 0; index < count; ++index)
    CHECK(pthread_create(&threads[index], NULL, run_member, &team) == 0);
  for (int index = 0; index < count; ++index)
    CHECK(pthread_join(threads[index], NULL) == 0);
  pthread_barrier_destroy(&team.start);
}

const char *plugin_path(const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s.%s.so", program_invocation_name, name);
  return path;
}

static bool is_chosen(const char *name, int argc, char **argv) {
  for (int index = 1; index < argc; ++index)
    if (strcmp(name, argv[index]) == 0)
      return true;
  return argc == 1;
}

int main(int argc, char **argv) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  int run = 0, failed = 0, skipped = 0;
  for (int index = 0; index < test_count; ++index) {
    if (!is_chosen(tests[index].name, argc, argv))
      continue;
    const pid_t child = start_child();
    if (child == 0) {
      tests[index].run();
      exit(EXIT_SUCCESS);
    }
    const int status = wait_for(child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == skip_status) {
      printf("SKIPPED %s\n", tests[index].name);
      ++skipped;
      continue;
    }
    printf("%s %s%s%s\n", status ? "FAILED" : "passed", tests[index].name,
           WIFSIGNALED(status) ? ": " : "", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    ++run;
    failed += status != 0;
  }
  printf("%d of %d tests passed, and %d more were skipped\n", run - failed, run, skipped);
  if (run == 0 && skipped > 0)
    return skip_status;
  return run > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
