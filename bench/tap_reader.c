/* A small compiled test: it counts the lines of the file beside it, which has its name and ".in".
 */
#include <stdio.h>

int main(int argc, char** argv) {
  char path[4096];
  if (argc < 1 || snprintf(path, sizeof path, "%s.in", argv[0]) >= (int)sizeof path) return 1;
  FILE* file = fopen(path, "r");
  if (file == NULL) return 1;
  int lines = 0;
  for (int byte = getc(file); byte != EOF; byte = getc(file)) lines += byte == '\n';
  printf("1..1\n%s 1\n", lines == 3 ? "ok" : "not ok");
  return fclose(file);
}
