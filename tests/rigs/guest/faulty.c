// A module that misbehaves on request: `echo warn >/sys/module/faulty/parameters/do`.
#include <linux/module.h>
#include <linux/string.h>

// Debian's kernel has no KUnit, so this prints what KUnit would.
static void print_suite(const char* name, bool passes) {
  const char* result = passes ? "ok" : "not ok";
  pr_info("KTAP version 1\n");
  pr_info("1..1\n");
  pr_info("    KTAP version 1\n");
  pr_info("    # Subtest: %s\n", name);
  pr_info("    1..2\n");
  pr_info("    ok 1 fills\n");
  if (!passes) pr_info("    # drains: EXPECTATION FAILED at %s.c:7\n", name);
  pr_info("    %s 2 drains\n", result);
  pr_info("%s 1 %s\n", result, name);
}

static noinline void faulty_warn(void) { WARN(1, "faulty: the ring is full\n"); }
static noinline void faulty_oops(int* volatile nowhere) { *nowhere = 1; }

static int act(const char* words, const struct kernel_param* parameter) {
  if (strstr(words, "good")) print_suite("ring", true);
  if (strstr(words, "bad")) print_suite("queue", false);
  if (strstr(words, "warn")) faulty_warn();
  if (strstr(words, "oops")) faulty_oops(NULL);
  if (strstr(words, "hang")) {
    pr_info("faulty: going round for ever\n");
    local_irq_disable();
    for (;;) cpu_relax();
  }
  return 0;
}

static const struct kernel_param_ops actions = {.set = act};
module_param_cb(do, &actions, NULL, 0200);
MODULE_LICENSE("GPL");
