/* Plain C functions, for $CALL. */
#include <stdbool.h>
#include <stdint.h>

/* Each returns what the pointer held, and leaves its first argument there. */
#define SWAP(name, type)                                                    \
  type name(type in, type* held) { /* NOLINT(bugprone-macro-parentheses) */ \
    const type old = *held;                                                 \
    *held = in;                                                             \
    return old;                                                             \
  }

SWAP(swap_int8_t, int8_t)
SWAP(swap_uint8_t, uint8_t)
SWAP(swap_int16_t, int16_t)
SWAP(swap_uint16_t, uint16_t)
SWAP(swap_int32_t, int32_t)
SWAP(swap_uint32_t, uint32_t)
SWAP(swap_int64_t, int64_t)
SWAP(swap_uint64_t, uint64_t)
SWAP(swap_bool, bool)
SWAP(swap_float, float)
SWAP(swap_double, double)

int zero(void) { return 0; }
