/* A stub library as built against version 1 of <assay/ddtt.h>, which it therefore does not include.
 * Never change this file: every release must run it. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef VERSION
#define VERSION 1
#endif

const unsigned assay_ddtt_version = VERSION;

struct alias {
  const struct {
    unsigned version;
    const char* (*name)(struct alias*);
    size_t (*count)(struct alias*);
    const char* (*get)(struct alias*, const char*, size_t*);
    uint64_t (*get_integer)(struct alias*, const char*);
    void (*set)(struct alias*, const char*, const char*, size_t);
    void (*unset)(struct alias*, const char*);
    unsigned char* (*buffer)(struct alias*, const char*, size_t*);
    unsigned char* (*resize_buffer)(struct alias*, const char*, size_t);
    void (*log)(struct alias*, const char*, size_t);
  }* api;
};

unsigned long Old(struct alias* a) {
  size_t size = 0;
  const char* in = a->api->get(a, "IN", &size);
  a->api->set(a, "OUT", in, size);
  a->api->log(a, a->api->name(a), strlen(a->api->name(a)));
  const unsigned char* made = a->api->resize_buffer(a, "B", a->api->get_integer(a, "IN"));
  const size_t count = a->api->count(a);
  a->api->unset(a, "IN");
  return a->api->buffer(a, "B", &size) != made || size != 12 || a->api->count(a) != count - 1;
}
