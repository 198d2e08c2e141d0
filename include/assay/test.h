/* Helpers for golden-output tests in C and C++, on Linux and on Windows (MinGW). There is nothing
 * to link, and a test that uses them also runs without assay. */
#ifndef ASSAY_TEST_H
#define ASSAY_TEST_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One flag for the whole program, however many of its files include this header. */
extern int assay_test_has_failed;
#ifdef _WIN32
__declspec(selectany)
#else
__attribute__((weak))
#endif
int assay_test_has_failed = 0;

/* Marks the test as failed, and prints a message in the manner of printf, as one line. */
__attribute__((format(printf, 1, 2))) static __inline__ void test_failedf(const char* format, ...) {
  const size_t length = strlen(format);
  va_list arguments;
  assay_test_has_failed = 1;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  if (length == 0 || format[length - 1] != '\n') putchar('\n');
  fflush(stdout); /* a crash may follow */
}

/* Marks the test as failed, and prints the message just as it is, as one line. */
static __inline__ void test_failed(const char* message) {
  const size_t length = strlen(message);
  test_failedf("%.*s", (int)(length > 0 && message[length - 1] == '\n' ? length - 1 : length),
               message);
}

/* The exit code for main: 1 if the test has failed, else 0. */
static __inline__ int test_result(void) { return assay_test_has_failed; }

static __inline__ const char* assay_test_variable(const char* name) {
  const char* value = getenv(name);
  return value ? value : "";
}

/* The file that takes the test's output, for a child process to append to; "" without assay. */
static __inline__ const char* get_test_out(void) { return assay_test_variable("TEST_OUT"); }

/* 0 if the test may ask the user questions, else 1. Flush each question before waiting. */
static __inline__ int get_test_batch(void) {
  return strcmp(assay_test_variable("TEST_BATCH"), "0") != 0;
}

/* The variant that the test runs under, such as "win98"; "" if there is none. */
static __inline__ const char* get_test_winver(void) { return assay_test_variable("TEST_WINVER"); }

#ifdef __cplusplus
}
#endif

#endif /* ASSAY_TEST_H */
