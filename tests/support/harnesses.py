"""Small CMake, Meson and Automake projects, and the verdicts that their own harnesses give."""

import json
import re

from support.needs import need
from support.project import ASSAY, PASSING_TAP

# As assay has them, by Meson's and Automake's words.
STATUS_OF = {"OK": "pass", "PASS": "pass", "SKIP": "skip"}
STATUS_OF |= {"EXPECTEDFAIL": "known-bug", "XFAIL": "known-bug"}


def succeed(project, *argv, **options):
    process = project.command(*argv, **options)
    assert process.returncode == 0, (process.stdout + process.stderr).decode()[-3000:]
    return process.stdout.decode()


def cmake(project, text, *options, language="NONE", folder="build"):
    head = f"cmake_minimum_required(VERSION 3.20)\nproject(sample {language})\nenable_testing()\n"
    project.write("CMakeLists.txt", head + text + "\n")
    succeed(project, "cmake", "-S", ".", "-B", folder, *options)


def meson(project, text, *options, language=None, folder="build"):
    languages = f", '{language}'" if language else ""
    project.write("meson.build", f"project('sample'{languages})\nsh = find_program('sh')\n{text}\n")
    succeed(project, "meson", "setup", folder, *options)


def automake(project, text, folder="build", options="", checks="", below=None):
    """`below` has the Makefile.am of other folders."""
    need("automake")
    makefiles = {"Makefile": text} | {
        f"{name}/Makefile": own for name, own in (below or {}).items()
    }
    for name, own in makefiles.items():
        project.write(f"{name}.am", own + "\n")
    project.write(
        "configure.ac",
        f"AC_INIT([sample], [1])\nAM_INIT_AUTOMAKE([foreign {options}])\n{checks}\n"
        f"AC_CONFIG_FILES([{' '.join(makefiles)}])\nAC_OUTPUT\n",
    )
    succeed(project, "autoreconf", "-i")
    (project / folder).mkdir(exist_ok=True)
    succeed(project, "./configure" if folder == "." else "../configure", "-q", cwd=folder)


def sh_tests(**tests):
    """For CMake. Each is shell code, or that and its properties."""
    text = ""
    for name, test in tests.items():
        code, properties = (test, "") if isinstance(test, str) else test
        text += f"add_test(NAME {name} COMMAND sh -c [=[{code}]=])\n"
        text += f"set_tests_properties({name} PROPERTIES {properties})\n" * bool(properties)
    return text


def c_project(project, harness):
    """Its tests `one` and `two` are programs that exit with CODE, from code.h. Neither is built."""
    project.write("code.h", "#define CODE 0\n")
    for name in ["one", "two"]:
        project.write(f"{name}.c", '#include "code.h"\nint main(void) { return CODE; }\n')
    project.write(".gitignore", "build\nautom4te.cache\n")
    if harness == "meson":
        text = "foreach t : ['one', 'two']\ntest(t, executable(t, t + '.c'))\nendforeach"
        meson(project, text, language="c")
    elif harness == "automake":
        automake(project, "check_PROGRAMS = one two\nTESTS = one two", checks="AC_PROG_CC")
    else:
        text = "add_executable(one one.c)\nadd_executable(two EXCLUDE_FROM_ALL two.c)\n"
        text += "add_test(NAME one COMMAND one)\nadd_test(NAME two COMMAND two)"
        cmake(project, text, "-G", harness, language="C")


def by_name(run):
    assert run.report, run.err
    return {test.partition("::")[2]: status for test, status in run.statuses.items()}


def ctest_verdicts(project, *options):
    output = project.command("ctest", *options, cwd="build").stdout.decode(errors="replace")
    results = re.findall(r"^ *\d+/\d+ Test +#\d+: (\S+) \.*(.*)", output, re.M)
    # "Not Run" may be either, so the closing list decides.
    failed = re.findall(r"^\s+\d+ - (\S+) \(", output.partition("tests FAILED:")[2], re.M)
    return {
        name: "fail" if name in failed else "pass" if "   Passed " in result else "skip"
        for name, result in results
    }


def meson_verdicts(project, *options):
    project.command("meson", "test", "-C", "build", *options)
    log = max((project / "build/meson-logs").glob("testlog*.json"), key=lambda p: p.stat().st_mtime)
    results = [json.loads(line) for line in log.read_text().splitlines()]
    return {re.split("[ :]", r["name"])[-1]: STATUS_OF.get(r["result"], "fail") for r in results}


def automake_verdicts(project, folder="build"):
    """A test with several results has the worst of them."""
    output = project.command("make", "-k", "-w", "check", cwd=folder).stdout.decode()
    order = ["skip", "pass", "known-bug", "fail"]
    verdicts = {}
    for line in output.splitlines():
        if entered := re.search("Entering directory '(.*)'", line):
            place = f"{entered[1]}/".removeprefix(f"{(project / folder).resolve()}/")
        elif result := re.match(r"(X?PASS|X?FAIL|SKIP|ERROR): (\S+)", line):
            name, status = place + result[2], STATUS_OF.get(result[1], "fail")
            verdicts[name] = max(status, verdicts.get(name, "skip"), key=order.index)
    return verdicts


def check_shared_slots(project, *make_options):
    """Two assays under one `make -j3`, though each is allowed more, run three tests at once."""
    body = "touch run/$$; sleep 0.3; ls run | wc -l >> counts; rm run/$$"
    for name in [f"{suite}/{number}.t" for suite in "ab" for number in range(6)]:
        project.script(name, f'cd "{project.root}"; {body}; {PASSING_TAP}')
    (project / "run").mkdir()
    project.write("Makefile", f".PHONY: a b\nall: a b\na b:\n\t+{ASSAY} -j6 --state-dir .$@ $@\n")
    process = project.command("make", "-j3", *make_options)
    assert (process.returncode, process.stderr) == (0, b"")  # make tells of lost tokens
    assert max(map(int, project.read("counts").split())) == 3
