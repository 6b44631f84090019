#include "events.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t advanced = PTHREAD_COND_INITIALIZER;
static char events[4096];
static int current_stage;

void log_event(const char *event) {
  pthread_mutex_lock(&lock);
  const size_t used = strlen(events), left = sizeof events - used;
  CHECK((size_t)snprintf(events + used, left, "%s%s", used ? " " : "", event) < left);
  pthread_mutex_unlock(&lock);
}

const char *take_events(void) {
  static char taken[sizeof events];
  pthread_mutex_lock(&lock);
  memcpy(taken, events, sizeof events);
  events[0] = '\0';
  pthread_mutex_unlock(&lock);
  return taken;
}

void reach_stage(int stage) {
  pthread_mutex_lock(&lock);
  if (stage > current_stage)
    current_stage = stage;
  pthread_cond_broadcast(&advanced);
  pthread_mutex_unlock(&lock);
}

void await_stage(int stage) {
  pthread_mutex_lock(&lock);
  while (current_stage < stage)
    pthread_cond_wait(&advanced, &lock);
  pthread_mutex_unlock(&lock);
}

void let_others_run(void) { usleep(20000); }

static void *call(void *work) {
  ((void (*)(void))work)();
  return NULL;
}

pthread_t start_thread(void (*work)(void)) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, call, (void *)work) == 0);
  return thread;
}

void join_thread(pthread_t thread) { CHECK(pthread_join(thread, NULL) == 0); }
