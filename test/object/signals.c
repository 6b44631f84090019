/* Sending and counting take no lock and wait for no thread, so signals cannot make them hang. */
#define _GNU_SOURCE
#include "objects.h"

#include <objc/objc-sync.h>

#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_int handled, finished;
static pthread_t target;

/* Signals the target again as soon as it has run the handler. */
static void *pester(void *times) {
  for (int sent = 0; sent < (intptr_t)times; ++sent) {
    pthread_kill(target, SIGUSR1);
    while (handled <= sent)
      usleep(10);
  }
  finished = 1;
  return NULL;
}

static void interrupt(void (*work)(void), void (*handler)(int), intptr_t times) {
  pthread_t thread;
  target = pthread_self();
  signal(SIGUSR1, handler);
  CHECK(pthread_create(&thread, NULL, pester, (void *)times) == 0);
  while (!finished)
    work();
  pthread_join(thread, NULL);
}

enum { selector_count = 400 };
static SEL selectors[selector_count];
static id object;

static SEL own_selector(METHOD) { return selector; }

static void send_all(int signal IGNORED) {
  for (int index = 0; index < selector_count; ++index) {
    SEL selector = selectors[index];
    CHECK(((SEL(*)(id, SEL))objc_msgSend)(object, selector) == selector);
    CHECK(objc_msg_lookup(object, selector) == MINIOBJC_IMP(own_selector));
  }
  ++handled;
}

static void hold_the_lock_of_classes(void) { class_getInstanceMethod(nsobject(), selectors[0]); }

TEST(a_handler_can_send_cached_messages_that_collide) {
  char name[32];
  for (int index = 0, number = 0; index < selector_count; ++number) {
    snprintf(name, sizeof name, "scattered%d", number);
    SEL selector = NAMED(name);
    if (random() % 50 == 0) {
      ADD_METHOD(nsobject(), name, own_selector);
      selectors[index++] = selector;
    }
  }
  object = objc_alloc(nsobject());
  send_all(0);
  handled = 0;
  interrupt(hold_the_lock_of_classes, send_all, 500);
}

static void count_up_and_down(void) { objc_release(objc_retain(object)); }

static void add_or_drop_a_reference(int signal IGNORED) {
  CHECK(_objc_rootRetainCount(object) - handled % 8 - 1 <= 1);
  if (handled % 8 < 7)
    objc_retain(object);
  else
    for (int dropped = 0; dropped < 7; ++dropped)
      objc_release(object);
  ++handled;
}

TEST(a_handler_can_count_the_object_that_its_thread_is_counting) {
  object = objc_alloc(nsobject());
  interrupt(count_up_and_down, add_or_drop_a_reference, 2000);
  CHECK_EQUAL(_objc_rootRetainCount(object), 1);
}

enum { visit_count = 300 };
static id visited[visit_count];

static void visit(id any, int way) {
  id weak = nil;
  if (way == 0)
    objc_initWeak(&weak, any);
  else if (way == 1)
    objc_setAssociatedObject(any, visited, (id)nsobject(), OBJC_ASSOCIATION_ASSIGN);
  else if (way == 2)
    CHECK(objc_sync_enter(any) == 0 && objc_sync_exit(any) == 0);
  else if (way == 3)
    objc_setProperty_atomic(any, NULL, (id)nsobject(), sizeof(id));
  objc_destroyWeak(&weak);
  CHECK_EQUAL(_objc_rootRetainCount(objc_retain(any)), 2);
}

static atomic_int parkings;

static void park(int signal IGNORED) {
  for (const int turn = parkings++; handled <= turn;)
    poll(NULL, 0, 1);
}

static void *visit_parked_owner(void *unused) {
  for (int index = 0; index < visit_count; ++index, ++handled) {
    usleep(300); /* The owner opens its gate again. */
    pthread_kill(target, SIGUSR1);
    while (parkings <= index)
      sched_yield();
    visit(visited[index], index % 5);
  }
  finished = 1;
  return unused;
}

TEST(no_write_waits_for_an_owner_that_is_parked) {
  object = objc_alloc(nsobject());
  for (int index = 0; index < visit_count; ++index)
    visited[index] = class_createInstance(nsobject(), sizeof(id));
  pthread_t visitor;
  target = pthread_self();
  signal(SIGUSR1, park);
  CHECK(pthread_create(&visitor, NULL, visit_parked_owner, NULL) == 0);
  while (!finished)
    count_up_and_down();
  pthread_join(visitor, NULL);
  CHECK_EQUAL(_objc_rootRetainCount(object), 1);
}
