"""assay/test.h, assay/test.sh, and interactive runs."""

import pytest

FIRST = r"""
#include <assay/test.h>
void elsewhere(void);
int main(void) {
  printf("%d [%s] %d %d\n", get_test_batch(), get_test_winver(), *get_test_out() == '/', test_result());
  elsewhere();
  return test_result();
}
"""
SECOND = '#include <assay/test.h>\nvoid elsewhere(void) { test_failed("100%s\\n"); test_failedf("%d", 7); }\n'
SHELL = """. "$ASSAY_INCLUDE/assay/test.sh"
get_test_batch && batch=1 || batch=0
test_result
before=$?
echo "$batch [$(get_test_winver)] $(get_test_out | grep -c ^/) $before"
test_failed '100%s'; test_failed 7
test_result"""


@pytest.mark.parametrize("compiler", ["cc -std=c89", "cc -std=c17", "c++ -xc++ -std=c++20", None])
def test_the_five_helpers(project, compiler):
    if compiler:
        project.write("first.c", FIRST)
        project.write("second.c", SECOND)
        include = project.assay("--include-dir").out.strip()
        flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-I", include]
        built = project.command(*compiler.split(), *flags, "first.c", "second.c", "-o", "a.test")
        assert built.returncode == 0, built.stderr
        assert project.command("./a.test", env={"TEST_BATCH": "0"}).stdout.startswith(b"0 [] 0 0\n")
    else:
        project.script("a.test", SHELL)
    run = project.run("--variant", "win98")
    assert run.verdict == ("fail", "exit-code")
    assert "        1 [win98] 1 0\n        100%s\n        7\n      rerun" in run.out


def test_interactive_tests_take_turns_on_the_terminal(project):
    for name in "ab":
        project.script(
            f"{name}.test",
            f'[ -t 0 ] && printf "{name} asks $TEST_BATCH: " && read -r answer && echo "$answer"',
            f"{name} asks 0: yes\n",
        )
    terminal = project.terminal("run", "--interactive", "-j4", env={"NO_COLOR": "1"})
    terminal.expect("a asks 0: ")
    terminal.type("yes\n")
    terminal.expect("PASS  a.test")
    terminal.expect("b asks 0: ")
    terminal.type("no\n")
    assert terminal.finish() == 1 and "1 passed, 1 failed" in terminal.text


def test_ctrl_c_ends_an_interactive_run(project):
    project.script("a.test", "echo waiting; read -r answer")
    project.script("b.test", "touch ran")
    terminal = project.terminal("run", "--interactive")
    terminal.expect("waiting")
    terminal.type("\x03")
    assert terminal.finish() == 130 and "2 not run" in terminal.text
    assert not (project / "ran").exists()
