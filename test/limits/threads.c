/* What many threads cost the mimalloc zone, and what a fork finds them doing. */
#define _GNU_SOURCE
#include "objects.h"

#include <miniobjc/zone.h>

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { megabyte = 1 << 20 };

static long resident_megabytes(void) {
  char text[100];
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file && fgets(text, sizeof text, file) && fclose(file) == 0);
  return strtol(strchr(text, ' '), NULL, 10) * getpagesize() / megabyte;
}

static pthread_t start(void *(*work)(void *), intptr_t argument) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  CHECK(pthread_create(&thread, &attributes, work, (void *)argument) == 0);
  return thread;
}

/* Objects with `extra` bytes, each of which holds the one before. */
static id make_chain(long count, size_t extra) {
  id newest = nil;
  while (count--) {
    id next = class_createInstance(nsobject(), extra);
    CHECK(next && miniobjc_allocated_size(next) >= extra + 8);
    *(id *)object_getIndexedIvars(next) = newest;
    newest = next;
  }
  return newest;
}

static void release_chain(id newest) {
  for (id older; newest; newest = older) {
    older = *(id *)object_getIndexedIvars(newest);
    objc_release(newest);
  }
}

static sem_t finished;

static void *keep_objects_of_many_sizes(void *each) {
  for (size_t extra = 8; extra < 500; extra += 16)
    make_chain((intptr_t)each, extra);
  sem_post(&finished);
  pause();
  return NULL;
}

static void start_keepers(int count, int each) {
  sem_init(&finished, 0, 0);
  for (int index = 0; index < count; ++index) {
    start(keep_objects_of_many_sizes, each);
    sem_wait(&finished);
  }
}

TEST(a_thread_with_few_objects_takes_little_memory) {
  const long before = resident_megabytes();
  start_keepers(500, 1);
  CHECK(resident_megabytes() - before < 20);
}

TEST(busy_threads_leave_room_in_a_limited_address_space) {
  const struct rlimit limit = {2048L * megabyte, 2048L * megabyte};
  CHECK(mallopt(M_ARENA_MAX, 2) && setrlimit(RLIMIT_AS, &limit) == 0);
  start_keepers(80, 80);
  CHECK(mmap(NULL, 1024L * megabyte, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
}

static id batch;

static void *produce_and_rest(void *extra) {
  batch = make_chain(20L * megabyte / (intptr_t)extra, (size_t)extra);
  sem_post(&finished);
  pause();
  return NULL;
}

/* A chain is made from the bottom up and released from the top down, which would leave the top of
   malloc's memory in use. */
static id reversed(id chain) {
  id result = nil;
  while (chain) {
    id *link = (id *)object_getIndexedIvars(chain), older = *link;
    *link = result;
    result = chain;
    chain = older;
  }
  return result;
}

TEST(idle_producers_do_not_keep_what_a_consumer_has_freed) {
  sem_init(&finished, 0, 0);
  const long before = resident_megabytes();
  for (intptr_t extra = 200; extra < 4000; extra += 300) {
    start(produce_and_rest, extra);
    sem_wait(&finished);
    release_chain(reversed(batch));
  }
  CHECK(resident_megabytes() - before < 120);
}

static sem_t turn;

static void *earn_a_heap_then_produce(void *extra) {
  release_chain(make_chain(4000, 200));
  sem_post(&finished);
  sem_wait(&turn);
  return produce_and_rest(extra);
}

TEST(nor_do_producers_that_already_have_a_heap) {
  enum { count = 12 };
  sem_init(&finished, 0, 0);
  sem_init(&turn, 0, 0);
  const long before = resident_megabytes();
  for (int index = 0; index < count; ++index) {
    start(earn_a_heap_then_produce, 200);
    sem_wait(&finished);
  }
  for (int index = 0; index < count; ++index) {
    sem_post(&turn);
    sem_wait(&finished);
    release_chain(reversed(batch));
  }
  CHECK(resident_megabytes() - before < 120);
}

/* These stand in for mimalloc's functions, and one thread dwells in the one that is named. */
static _Thread_local const char *where_to_dwell;
static atomic_bool dwelling;

static void *enter(const char *function) {
  if (where_to_dwell && strcmp(where_to_dwell, function) == 0) {
    where_to_dwell = NULL;
    dwelling = true;
    sem_post(&finished);
    usleep(50000);
    dwelling = false;
  }
  return dlsym(dlopen(MIMALLOC, RTLD_LAZY | RTLD_NOLOAD), function);
}

void *mi_zalloc_aligned(size_t size, size_t alignment) {
  return ((void *(*)(size_t, size_t))enter(__func__))(size, alignment);
}

void mi_thread_done(void) { ((void (*)(void))enter(__func__))(); }

static void *earn_a_heap_and_use_it(void *function) {
  where_to_dwell = function;
  miniobjc_zone *zone = miniobjc_zone_mimalloc();
  for (int round = 0; round < 10; ++round)
    zone->deallocate(zone, zone->allocate(zone, 100000, 64), 100000);
  return NULL;
}

TEST(a_fork_waits_for_threads_that_are_in_mimalloc) {
  alarm(60);
  sem_init(&finished, 0, 0);
  const char *const functions[] = {"mi_zalloc_aligned", "mi_thread_done"};
  for (int index = 0; index < 2; ++index) {
    const pthread_t thread = start(earn_a_heap_and_use_it, (intptr_t)functions[index]);
    sem_wait(&finished);
    CHECK_WARNS("", CHECK(!dwelling); pthread_join(start(earn_a_heap_and_use_it, 0), NULL));
    pthread_join(thread, NULL);
  }
}
