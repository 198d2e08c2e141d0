"""One project with a suite in each format. Every suite has the same tests, by their names, and the
test NAME of the suite FORMAT passes if `check FORMAT NAME` does."""

import json
import re
import sys

from support.harnesses import automake, cmake, meson
from support.kselftests import install_kselftests
from support.kyua import atf_program, kyuafile
from support.puppets import FRAMEWORKS, Puppet

NAMES = ["first", "second", "third"]
WINE_SUMMARY = "0020:$1: 1 tests executed (0 marked as todo, 0 as flaky, $? failures), 0 skipped."
SYSTEM = 'RUN $DLL=libc.so.6 $FUNC=system $CALL="int R(char* LINE)" LINE=STRING $EXPECTED R=NUM'

# A file for each test: its extension, its text, and its reference's extension and text.
FILES = {
    "tap": (".t", "#!/bin/sh\necho 1..1; CHECK && echo ok || echo not ok\n"),
    "golden": (".test", "#!/bin/sh\nCHECK; echo code $?\n", ".ref", "code 0\n"),
    "exit": (".sh", "#!/bin/sh\nCHECK\n"),
    "cram": (".t", "  $ CHECK; echo code $?\n  code 0\n"),
    "ktap": (".sh", "#!/bin/sh\necho KTAP version 1; CHECK && echo ok 1 a || echo not ok 1 a\n"),
    "board": (".json", json.dumps({"protocol": "host-process", "tst-proc": ["CHECK"]})),
    "ddtt": (".SCR", '@NEWALIAS c C.GRA\nc RUN LINE="CHECK" EV_R=0\n'),
    "micropython": (".py", "import os\nprint('code', os.system('CHECK'))\n", ".exp", "code 0\n"),
}
OTHERS = ["list", "ctest", "meson", "automake", *FRAMEWORKS, "atf", "kselftest", "winetest"]
SUITES = [*FILES, *OTHERS]
AT_HOME_ONLY = ["ddtt", "ctest", "meson", "automake", "board", "micropython", "winetest"]
ACCEPTABLE = ["golden", "cram", "list", "micropython"]


def add_files(project, suite, checks):
    extension, text, *reference = FILES[suite]
    for name, check in checks.items():
        project.write(f"{suite}/{name}{extension}", text.replace("CHECK", check)).chmod(0o755)
        if reference:
            project.write(f"{suite}/{name}{extension}{reference[0]}", reference[1])
    if suite == "ddtt":
        project.write("ddtt/C.GRA", SYSTEM)
    interpreter = f'\ninterpreter = "{sys.executable}"' * (suite == "micropython")
    return f'tests = "{suite}/*{extension}"\nformat = "{suite}"{interpreter}'


def add_tests(project, suite):
    """Returns the suite's settings."""
    checks = {name: f"check {suite} {name}" for name in NAMES}
    if suite in FILES:
        return add_files(project, suite, checks)
    if suite == "list":
        for name in NAMES:
            project.write(f"list/{name}.txt", "code 0\n")
        lines = [f"{check}; echo code $?\t{name}.txt\n" for name, check in checks.items()]
        project.write("list/a-text.txt", "".join(lines))
        return 'tests = "list/a-text.txt"'
    if suite in FRAMEWORKS:
        Puppet(project, suite).write([f"check {suite}.{name}" for name in NAMES], f"{suite}/prog")
        return f'tests = "{suite}/prog"\nfiles = "{suite}/prog.plan"'
    if suite == "winetest":
        units = "".join(f"    {name}\\n" for name in NAMES)
        listing = f'[ "$1" != --list ] || exec printf "Valid test names:\\n{units}"'
        project.script("winetest/a.exe", f'{listing}\ncheck winetest $1; echo "{WINE_SUMMARY}"')
        return 'tests = "winetest/a.exe"\nformat = "winetest"'
    if suite == "ctest":
        lines = [f"add_test(NAME {name} COMMAND {check})" for name, check in checks.items()]
        cmake(project, "\n".join(lines), folder="ctest")
    elif suite == "meson":
        lines = [f"test('{name}', sh, args: ['-c', '{check}'])" for name, check in checks.items()]
        meson(project, "\n".join(lines), folder="meson")
    elif suite == "automake":
        for name, check in checks.items():
            project.script(name, check)
        automake(project, f"TESTS = {' '.join(NAMES)}", folder="automake")
    elif suite == "atf":
        atf_program(project, "atf/prog", **{n: f"{c} || atf_fail no" for n, c in checks.items()})
        kyuafile(project, 'atf_test_program{name="prog"}', "atf")
    else:
        tests = {f"a:{name}": (check, "pass") for name, check in checks.items()}
        install_kselftests(project, tests, "kselftest")
    return f'tests = "{suite}"'


class AllFormats:
    def __init__(self, project, suites=SUITES, settings=""):
        self.project, self.suites = project, suites
        top = project.root.parent
        project.script("../bin/check", f'. "{top}/checks/$2"')
        project.env["PATH"] += f":{top}/bin"
        self.set(**dict.fromkeys(NAMES, "true"))
        for suite in suites:
            project.suite(f"{add_tests(project, suite)}\n{settings}", suite)

    def set(self, **checks):
        """Each is shell code, in which $1 is the suite and $TOP the folder above the project."""
        for name, code in checks.items():
            self.project.write(f"../checks/{name}", f'TOP="{self.project.root.parent}"\n{code}\n')

    def due(self, first, second, third):
        """These statuses in every suite, but for those that are None."""
        statuses = zip(NAMES, [first, second, third])
        return {(suite, name): own for name, own in statuses for suite in self.suites if own}


def results_in(*runs, key="status"):
    """By suite and name. The variants of a test must agree."""
    results = {}
    for run in runs:
        assert run.report, run.err
        for test in run.report["tests"]:
            place = test["suite"], re.search("|".join(NAMES), test["id"])[0]
            assert results.setdefault(place, test[key]) == test[key], run.out
    return results
