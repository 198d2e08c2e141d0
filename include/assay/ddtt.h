/* The C interface between assay and a library of DDTT stubs. <assay/ddtt.hpp> is built on it, and
 * stubs in C can use it directly. There is nothing to link.
 *
 * Members are only ever added, at the end, and each addition raises the version. So a library keeps
 * working with every later assay, and an earlier assay refuses it with a message. */
#ifndef ASSAY_DDTT_H
#define ASSAY_DDTT_H

#include <stddef.h> /* NOLINT(modernize-deprecated-headers) */
#include <stdint.h> /* NOLINT(modernize-deprecated-headers) */

#define ASSAY_DDTT_VERSION 2

/* Exports a stub even under -fvisibility=hidden. The name is OS/2's. */
#define _export __attribute__((visibility("default"))) /* NOLINT(bugprone-reserved-identifier) */

#ifdef __cplusplus
extern "C" {
#endif

/* Marks a library as one of stubs, and says which version it needs. */
extern _export __attribute__((weak)) const unsigned assay_ddtt_version;
const unsigned assay_ddtt_version = ASSAY_DDTT_VERSION; /* NOLINT */

/* What a stub returns: 0, or anything else to fail the test and end the thread. */
typedef unsigned long APIRET; /* NOLINT(modernize-use-using) */

/* A stub is `APIRET _export Name(struct assay_ddtt_alias* alias)`. It may use the alias until it
 * returns, from one thread at a time. */
struct assay_ddtt_alias {
  const struct assay_ddtt_api* api;
};

/* The names of keywords and buffers ignore letter case. */
struct assay_ddtt_api {
  unsigned version;

  /* The alias's name in the script. */
  const char* (*name)(const struct assay_ddtt_alias* alias);
  /* How many keywords are set. */
  size_t (*count)(const struct assay_ddtt_alias* alias);

  /* NULL if the keyword is not set. The text has a NUL after it, and lasts until the keyword
   * changes. `size` may be NULL. */
  const char* (*get)(const struct assay_ddtt_alias* alias, const char* keyword, size_t* size);
  /* The 64 bits of a NUM, in two's complement and without its fraction; 0 for anything else. */
  uint64_t (*get_integer)(const struct assay_ddtt_alias* alias, const char* keyword);
  void (*set)(struct assay_ddtt_alias* alias, const char* keyword, const char* value, size_t size);
  void (*unset)(struct assay_ddtt_alias* alias, const char* keyword);

  /* NULL if there is no such buffer. The bytes start at a multiple of 4096, and stay where they are
   * until the buffer is resized. `size` may be NULL. */
  unsigned char* (*buffer)(struct assay_ddtt_alias* alias, const char* name, size_t* size);
  /* Makes or resizes a buffer. Old bytes are kept, and new ones are 0. NULL if it is too large. */
  unsigned char* (*resize_buffer)(struct assay_ddtt_alias* alias, const char* name, size_t size);

  /* Adds one entry to the thread's log. */
  void (*log)(struct assay_ddtt_alias* alias, const char* text, size_t size);

  /* Since version 2. Not 0 if the user gave --allow-write for this path or URL. */
  int (*may_write)(const struct assay_ddtt_alias* alias, const char* device);
};

#ifdef __cplusplus
}
#endif

#endif /* ASSAY_DDTT_H */
