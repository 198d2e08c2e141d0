/* Its output depends on the version of Windows, so each variant has a reference of its own.
 *
 * @START_TEST_COVERAGE@
 * ntdll.RtlGetNtVersionNumbers
 * @END_TEST_COVERAGE@
 */
#include <assay/test.h>
#include <windows.h>

void WINAPI RtlGetNtVersionNumbers(DWORD* major, DWORD* minor, DWORD* build);

int main(void) {
  DWORD major = 0;
  DWORD minor = 0;
  RtlGetNtVersionNumbers(&major, &minor, NULL);
  printf("%s is NT %lu.%lu\n", get_test_winver(), major, minor);
  return test_result();
}
