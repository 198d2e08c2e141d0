"""Input past a limit fails with a message that names it, in bounded memory and time."""

import os

import pytest
from support.project import ASSAY, PASSING_TAP

DEEP = 100_000


def capped_run(project):
    # AddressSanitizer needs far more address space, and has a cap of its own.
    cap = [] if "sanitize" in ASSAY else [f"--as={1 << 30}"]
    return project.run(
        "-j1",
        under=("prlimit", "--cpu=60", *cap),
        env={"ASAN_OPTIONS": "exitcode=99:hard_rss_limit_mb=1000"},
    )


def regex_test(reference, output):
    return {
        "a.test": '#!/bin/sh\n# assay: match = "regex"\ncat data',
        "a.test.ref": reference,
        "data": output,
    }


def tap_test(output):
    return {"a.t": "#!/bin/sh\ncat data", "data": output}


def settings(text):
    return {"assay.toml": text, "a.t": f"#!/bin/sh\n{PASSING_TAP}"}


CASES = {
    "tap-line": (lambda: tap_test(f"1..1\nnot ok # TODO {'x' * (2 << 20)}\n"), "limit of 1 MiB"),
    "tap-indent": (
        lambda: tap_test(f"TAP version 14\n1..1\n{' ' * (2 << 20)}not ok\nok\n"),
        "limit of 1 MiB",
    ),
    "subtests": (lambda: tap_test(f"TAP version 14\n1..1\n{'    ' * 200}not ok\nok\n"), "100"),
    "yaml": (
        lambda: tap_test("TAP version 13\n1..1\nok\n  ---\n" + "  a: b\n" * (2 << 20) + "  ...\n"),
        "8 MiB",
    ),
    "regex-steps": (lambda: regex_test("(a|aa)+[bc]\n", "a" * 200 + "\n"), "steps"),
    "regex-time": (
        lambda: regex_test("########(a|aa)+[bc]|a*\n", ("a" * 27 + "\n") * 20_000),
        "limit on regex work",
    ),
    "regex-nesting": (lambda: regex_test("(" * DEEP + ")" * DEEP, "\n"), "nested"),
    "scrub": (
        lambda: {
            "a.test": "#!/bin/sh\n# assay: scrub = [{ pattern = '(a|aa)+[bc]', with = '' }]\ncat data",
            "a.test.ref": "b\n",
            "data": "a" * 200,
        },
        "steps",
    ),
    "blocks": (lambda: {"A.SCR": "@LOOP 1\n" * DEEP + "@ENDLOOP\n" * DEEP}, "64"),
    "json": (lambda: {"a.json": '{"tst-proc": ' + "[" * DEEP + "]" * DEEP + "}"}, "limit of 100"),
    "toml-arrays": (lambda: settings("a = " + "[" * DEEP + "]" * DEEP), "256"),
    "toml-keys": (lambda: settings("a." * DEEP + "a = 1"), "limit"),
    "glob": (lambda: settings(f'[[suite]]\ntests = ["{"{a,b}" * 60}"]'), "matches no"),
}


@pytest.mark.parametrize("case", CASES)
def test_past_a_limit(project, case):
    files, message = CASES[case]
    for name, text in files().items():
        project.write(name, text).chmod(0o755)
    run = capped_run(project)
    assert run.code in (1, 2) and message in run.out + run.err, (run.out + run.err)[:1000]
    assert len(run.out + run.err) < 10_000


@pytest.mark.parametrize("last, code", [("x", 0), ("y", 1)])
def test_a_line_too_long_to_be_text_is_still_compared(project, last, code):
    line = "x" * (20 << 20)
    project.printer("a.test", f"{line}{last}\n", f"{line}x\n")
    assert capped_run(project).code == code


def test_read_only_folders_of_a_test_are_removed(project):
    under = (
        ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    )
    locks = "for d in . {tmp}; do mkdir $d/ro; touch $d/ro/file; chmod 0 $d/ro; done"
    project.suite(f'tests = "*.test"\nisolate = true\ncommand = "{locks}"')
    for name in "ab":
        project.script(f"{name}.test", "", "")
    assert project.run("-j1", under=under).code == 0
    assert list((project / ".assay").rglob("ro")) == []
