/* For tests of order: a log of events, and stages at which threads wait for each other. */
#ifndef MINIOBJC_TEST_EVENTS_H
#define MINIOBJC_TEST_EVENTS_H

#include "check.h"

#include <pthread.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Appends a word to the log, from any thread. */
void log_event(const char *event);
/* The words logged since the last call, with spaces between them. */
const char *take_events(void);

/* Stages only go up. */
void reach_stage(int stage);
void await_stage(int stage);
/* Long enough for a thread that is wrongly not blocked to show it. */
void let_others_run(void);

pthread_t start_thread(void (*work)(void));
void join_thread(pthread_t thread);

#ifdef __cplusplus
}
#endif

#define CHECK_EVENTS(wanted) CHECK_TEXT(take_events(), wanted)
#define COUNT_ONE(counter) __atomic_add_fetch(&(counter), 1, __ATOMIC_SEQ_CST)
#define CURRENT(variable) __atomic_load_n(&(variable), __ATOMIC_SEQ_CST)

#endif
