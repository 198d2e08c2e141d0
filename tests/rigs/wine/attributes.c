/* Wine reports every file as due for archiving, whatever was set: a known bug.
 *
 * @START_TEST_COVERAGE@
 * kernel32.GetFileAttributesA
 * kernel32.SetFileAttributesA
 * @END_TEST_COVERAGE@
 */
#include <assay/test.h>
#include <windows.h>

static void show(const char* path, const char* name, DWORD attributes) {
  if (!SetFileAttributesA(path, attributes)) test_failedf("cannot set %s", name);
  const DWORD found = GetFileAttributesA(path);
  printf("%s: read-only %d, archive %d\n", name, (found & FILE_ATTRIBUTE_READONLY) != 0,
         (found & FILE_ATTRIBUTE_ARCHIVE) != 0);
}

int main(void) {
  char path[MAX_PATH];
  if (!GetTempFileNameA(".", "att", 0, path)) test_failed("cannot make a file");
  show(path, "read-only and archive", FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_ARCHIVE);
  show(path, "normal", FILE_ATTRIBUTE_NORMAL);
  DeleteFileA(path);
  return test_result();
}
