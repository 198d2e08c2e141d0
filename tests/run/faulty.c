/* faulty FAULT: does the wrong thing of that name. Tests find its lines by their comments. */
// NOLINTBEGIN(bugprone-*,misc-static-assert)
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static volatile int* volatile nowhere;
static volatile int shared;

static inline __attribute__((always_inline)) int peek(const volatile int* place) {
  return *place; /* peek */
}

__attribute__((noinline)) int parse(void) {
  const int value = peek(nowhere); /* parse */
  return value + 1;
}

int descend(int depth) {
  volatile char room[100] = {0};
  return descend(depth + 1) + room[0];
}

void smash(void) {
  char room[8];
  volatile size_t length = 200;
  memset(room, 'A', length);
}

void* wait_for_lock(void* unused) {
  pthread_mutex_lock(&lock); /* lock */
  return unused;
}

void* crash_in_thread(void* unused) {
  shared = parse();
  return unused;
}

void* race(void* unused) {
  ++shared; /* race */
  return unused;
}

void raise_again(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

void leave(int number) { _exit(128 + number); }

void in_threads(void* (*work)(void*), int count) {
  pthread_t threads[4];
  for (int i = 0; i < count; ++i) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < count; ++i) pthread_join(threads[i], NULL); /* join */
}

void take_memory(size_t mebibytes) {
  volatile char* room = malloc(mebibytes << 20);
  for (size_t at = 0; at < mebibytes << 20; at += 4096) room[at] = 1;
}

int use_freed(void) {
  volatile char* room = malloc(4);
  free((void*)room);
  shared = room[1]; /* freed */
  return 0;
}

void leak(void) {
  for (int i = 0; i < 10; ++i) nowhere = malloc(40); /* leak */
  nowhere = NULL;
}

int main(int count, char** words) {
  const char* fault = count > 1 ? words[1] : "";
#define IS(name) (strcmp(fault, name) == 0)
  if (IS("reraise")) signal(SIGSEGV, raise_again);
  if (IS("leave")) signal(SIGSEGV, leave);
  for (int i = 0; IS("deaths") && i < 60; ++i) {
    if (fork() == 0) abort();
    wait(NULL);
  }
  if (IS("null") || IS("deaths") || IS("reraise") || IS("leave")) shared = parse(); /* main */
  if (IS("assert")) assert(count == 99);                                            /* assert */
  if (IS("wild")) ((void (*)(void))nowhere)();                                      /* wild */
  if (IS("deep")) return descend(0);
  if (IS("smash")) smash();
  if (IS("thread")) in_threads(crash_in_thread, 1);
  if (IS("race")) in_threads(race, 2);
  if (IS("deadlock") && pthread_mutex_lock(&lock) == 0) in_threads(wait_for_lock, 4);
  while (IS("spin")) ++shared;
  while (IS("compute") && clock() < CLOCKS_PER_SEC / 4) ++shared;
  if (IS("overflow")) shared = INT_MAX - 1 + count; /* overflow */
  if (IS("freed")) return use_freed();
  if (IS("leak")) leak();
  if (IS("memory")) take_memory(strtoul(words[2], NULL, 10));
  return 0;
}
// NOLINTEND(bugprone-*,misc-static-assert)
