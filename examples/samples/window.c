/* A test that opens a window, draws in it and reads the pixels back. assay.toml tags it `gui`, so
 * it runs on a private display.
 *
 * @START_TEST_COVERAGE@
 * X11.XFillRectangle
 * X11.XDrawLine
 * X11.XGetImage
 * @END_TEST_COVERAGE@
 */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <assay/test.h>

enum { width = 12, height = 6 };

static Window open_window(Display* display, unsigned long background) {
  /* Keep a window manager, if there is one, from resizing it. */
  XSetWindowAttributes attributes = {
      .background_pixel = background, .override_redirect = True, .event_mask = ExposureMask};
  const Window window =
      XCreateWindow(display, DefaultRootWindow(display), 0, 0, width, height, 0, CopyFromParent,
                    InputOutput, NULL, CWBackPixel | CWOverrideRedirect | CWEventMask, &attributes);
  XEvent shown;
  XMapRaised(display, window);
  XWindowEvent(display, window, ExposureMask, &shown);
  return window;
}

int main(void) {
  Display* display = XOpenDisplay(NULL);
  if (!display) {
    test_failed("cannot open the display");
    return test_result();
  }
  const unsigned long paper = WhitePixel(display, DefaultScreen(display));
  const unsigned long ink = BlackPixel(display, DefaultScreen(display));
  const Window window = open_window(display, paper);

  GC pen = XCreateGC(display, window, GCForeground, &(XGCValues){.foreground = ink});
  XFillRectangle(display, window, pen, 1, 1, 4, 3);
  XDrawLine(display, window, pen, 7, 1, 10, 4);

  /* Printing the pixels makes the diff of a failure a picture of it. */
  XImage* image = XGetImage(display, window, 0, 0, width, height, AllPlanes, ZPixmap);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const unsigned long pixel = XGetPixel(image, x, y);
      if (pixel != ink && pixel != paper) test_failedf("pixel %d,%d is %#lx", x, y, pixel);
      putchar(pixel == ink ? '#' : '.');
    }
    putchar('\n');
  }
  XDestroyImage(image);
  XFreeGC(display, pen);
  XCloseDisplay(display);
  return test_result();
}
