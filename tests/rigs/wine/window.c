/* Opens a window, fills part of it and reads the pixels back.
 *
 * @START_TEST_COVERAGE@
 * user32.FillRect
 * gdi32.GetPixel
 * @END_TEST_COVERAGE@
 */
#include <assay/test.h>
#include <windows.h>

int main(void) {
  HWND window =
      CreateWindowA("static", "", WS_POPUP | WS_VISIBLE, 0, 0, 40, 40, NULL, NULL, NULL, NULL);
  if (!window) {
    test_failedf("CreateWindowA gave error %lu", GetLastError());
    return test_result();
  }
  HDC canvas = GetDC(window);
  FillRect(canvas, &(RECT){0, 0, 40, 40}, GetStockObject(WHITE_BRUSH));
  FillRect(canvas, &(RECT){10, 10, 20, 20}, CreateSolidBrush(RGB(255, 0, 0)));
  for (int place = 9; place <= 20; ++place) {
    const COLORREF wanted = place >= 10 && place < 20 ? RGB(255, 0, 0) : RGB(255, 255, 255);
    const COLORREF found = GetPixel(canvas, place, place);
    if (found != wanted) test_failedf("pixel %d is %06lx, not %06lx", place, found, wanted);
  }
  DestroyWindow(window);
  if (test_result() == 0) puts("Test Ok");
  return test_result();
}
