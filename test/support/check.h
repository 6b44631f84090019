/* The harness of the test programs in C and Objective-C. Each TEST runs in a process of its own, so
   it starts with no class initialized and may crash, hang or swizzle as it likes. A program runs
   all its tests, or those whose names are given as arguments. Its status is 77 if every one of
   them is skipped. */
#ifndef MINIOBJC_TEST_CHECK_H
#define MINIOBJC_TEST_CHECK_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void check_register(const char *name, void (*test)(void));
__attribute__((noreturn)) void check_fail(const char *file, int line, const char *what);
__attribute__((noreturn)) void check_skip(const char *reason);
void check_equal(const char *file, int line, const char *what, long long actual, long long wanted);
void check_text(const char *file, int line, const char *what, const char *actual,
                const char *wanted);
/* Returns true in a child whose standard error is captured, and false in the parent once the child
   has ended as expected. */
bool check_child(const char *file, int line, bool dies, const char *message);
void check_end_child(void);

/* Calls `work` with 0 to count - 1, each on a thread of its own, all starting together. */
void run_threads(int count, void (*work)(int index));
/* The path of this test's plug-in `name`, valid until the next call. */
const char *plugin_path(const char *name);

#ifdef __cplusplus
}
#endif

#define TEST(name)                                                                                 \
  static void test_##name(void);                                                                   \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    check_register(#name, test_##name);                                                            \
  }                                                                                                \
  static void test_##name(void)

/* Ends a test that cannot run here, and reports why. */
#define SKIP(reason) check_skip(reason)
/* Stands in the #else of tests that this compiler cannot build. */
#define SKIPPED_TEST(name, reason)                                                                 \
  TEST(name) { SKIP(reason); }

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : check_fail(__FILE__, __LINE__, #__VA_ARGS__))
#define CHECK_EQUAL(actual, wanted)                                                                \
  check_equal(__FILE__, __LINE__, #actual, (long long)(actual), (long long)(wanted))
#define CHECK_TEXT(actual, wanted) check_text(__FILE__, __LINE__, #actual, actual, wanted)

#define CHECK_IN_CHILD(dies, message, ...)                                                         \
  do {                                                                                             \
    if (check_child(__FILE__, __LINE__, dies, message)) {                                          \
      __VA_ARGS__;                                                                                 \
      check_end_child();                                                                           \
    }                                                                                              \
  } while (0)
/* The statements abort, or finish, with `message` on standard error. They run in a child process.
 */
#define CHECK_DIES(message, ...) CHECK_IN_CHILD(true, message, __VA_ARGS__)
#define CHECK_WARNS(message, ...) CHECK_IN_CHILD(false, message, __VA_ARGS__)

#endif
