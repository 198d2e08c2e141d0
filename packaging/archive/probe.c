/* Succeeds on a system whose C library is at least as new as the one that assay was built with. It
 * is linked to the C++ library too, so that it does not start where that is missing. */
#include <gnu/libc-version.h>
#include <string.h>

int main(void) { return strverscmp(gnu_get_libc_version(), BUILT_WITH) < 0; }
