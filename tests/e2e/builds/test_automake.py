"""What the random projects leave out: order, drivers, rules of one's own, and libtool."""

import pytest
from support.harnesses import automake, automake_verdicts, by_name, succeed
from support.needs import need


@pytest.mark.parametrize("options, text", [("serial-tests", ""), ("", ".NOTPARALLEL:")])
def test_serial_tests_stay_serial_and_in_order(project, options, text):
    for name, wait in [("z", 0.3), ("a", 0.1), ("m", 0)]:
        project.script(name, f"sleep {wait}; echo {name} >> order")
    automake(project, f"TESTS = z a m\n{text}", options=options)
    assert project.run("-j4").code == project.run("-j4", "--shuffle").code == 0
    assert project.read("build/order").split() == list("zamzam")


def test_a_test_brings_those_that_its_log_depends_on_and_can_read_theirs(project):
    project.script("a.sh", "sleep 0.2; echo from a")
    project.script("b.sh", "grep -q 'from a' a.log")
    project.script("c.sh", "false")
    automake(project, "TEST_EXTENSIONS = .sh\nTESTS = b.sh a.sh c.sh\nb.log: a.log")
    assert by_name(project.run("-j4", "build::b.sh")) == {"a.sh": "pass", "b.sh": "pass"}


def test_a_driver_of_ones_own_is_run_and_its_results_are_read(project):
    project.script(
        "driver",
        "while [ $1 != -- ]; do case $1 in --log-file) log=$2;; --trs-file) trs=$2;; esac; shift; done\n"
        'echo said by the driver > "$log"; . "$2"',
    )
    results = {
        "good": "PASS SKIP",
        "bad": "PASS FAIL",
        "known": "XFAIL",
        "fixed": "XPASS",
        "none": "SKIP",
    }
    for name, words in results.items():
        project.write(name, f'printf ":test-result: %s\\n" {words} > "$trs"\n')
    project.write("silent", "")
    project.write("dies", 'echo ":test-result: PASS" > "$trs"; exit 1\n')
    automake(project, f"TESTS = {' '.join(results)} silent dies\nLOG_DRIVER = $(srcdir)/driver")
    before = project.files()
    run = project.run()
    assert list(by_name(run).values()) == "pass fail known-bug fail skip fail fail".split()
    assert "said by the driver" in run.out and project.files() == before


def test_an_edited_test_driver_is_run(project):
    project.script("t", "exit 0")
    automake(project, "TESTS = t")
    driver = project.read("test-driver").replace("estatus=$?", "estatus=1")
    (project / "test-driver").unlink()
    project.write("test-driver", driver)
    assert by_name(project.run()) == automake_verdicts(project) == {"t": "fail"}


@pytest.mark.parametrize("code", ["exit 0;", "exit 77;", "true ||", "false &&"])
def test_an_environment_that_never_starts_the_test_is_no_pass(project, code):
    project.script("t", "exit 0")
    automake(project, f"TESTS = t\nXFAIL_TESTS = t\nAM_TESTS_ENVIRONMENT = {code}")
    assert project.run().verdict == ("fail", "setup")


def test_a_script_fails_while_the_program_that_it_names_is_not_built(project):
    project.write("true.c", "int main(void) { return 0; }\n")
    project.script("t", "PATH=.:$PATH env true")
    automake(project, "bin_PROGRAMS = true\nTESTS = t\ncheck-local:\n\tfalse", checks="AC_PROG_CC")
    run = project.run()
    assert run.code == 1 and "build/true is not built" in run.out
    assert "`make -C build check-local`" in run.err
    assert project.run("--build").code == 0


def test_libtool_wrappers_run_in_a_tree_with_several_makefiles(project):
    need("libtoolize")
    project.write("lib/code.c", "int code(void) { return 77; }\n")
    project.write("tests/t.c", "int code(void);\nint main(void) { return code(); }\n")
    below = {
        "lib": "lib_LTLIBRARIES = libcode.la\nlibcode_la_SOURCES = code.c",
        "tests": "check_PROGRAMS = t\nt_LDADD = ../lib/libcode.la\nTESTS = t",
    }
    automake(project, "SUBDIRS = lib tests", ".", checks="AC_PROG_CC\nLT_INIT", below=below)
    assert project.run("--build").statuses == {".::tests/t": "skip"}
    assert "libtool" in project.read("tests/t")
    assert succeed(project, "make", "-s", "check").count("SKIP: t") == 1


def test_no_test_is_lost_when_make_remakes_a_file_that_it_includes(project):
    project.script("t/bad", "exit 1")
    below = {"t": "TESTS = bad\n-include made.mk\nmade.mk:\n\techo V=1 > $@"}
    automake(project, "SUBDIRS = $(LATE)\nDIST_SUBDIRS = t\ncheck $(none): LATE = t", below=below)
    assert by_name(project.run()) == automake_verdicts(project) == {"t/bad": "fail"}


def test_what_the_project_adds_to_check_is_built_or_named(project):
    project.write("tool.c", "int main(void) { return 0; }\n")
    project.script("t", "./tool")
    rules = "check-am $(none): tool lint\nlint:\n\tfalse"
    automake(project, f"EXTRA_PROGRAMS = tool\nTESTS = t\n{rules}", checks="AC_PROG_CC")
    run = project.run("--build")
    assert run.code == 0 and "`make -C build lint`" in run.err
    project.write("tool.c", "int main(void) { return 1; }\n")
    assert project.run("--build").code == 1


def test_serial_tests_may_be_named_by_a_wildcard(project):
    project.script("t/a.sh", "exit 0")
    project.script("t/b.sh", "exit 1")
    automake(project, "TESTS = t/*.sh", ".", "serial-tests")
    assert by_name(project.run()) == automake_verdicts(project, ".")


def test_the_rules_that_gnulib_adds_get_no_warning(project):
    project.script("t", "true")
    rules = ".PHONY: public-submodule-commit\ncheck: public-submodule-commit\n"
    rules += "public-submodule-commit:\n\ttrue\n"
    automake(project, "TESTS = t")
    project.write("build/GNUmakefile", f"include Makefile\n{rules}")
    assert project.run().err == ""
    project.write("build/GNUmakefile", f"include Makefile\n{rules.replace('public', 'other')}")
    assert "other-submodule-commit" in project.run().err
