"""Projects that the tests of several features share."""

import json
import shutil

from support.needs import need
from support.project import PASSING_TAP, REPOSITORY

# What would be markup, a command or no text at all, in some report.
HOSTILE = (
    b'</script><script>window.hacked=1</script><img src=x onerror="window.hacked=1">]]>&amp;"\''
    b"\x1b[31m\x07\x01\xff\xfe\xef\xbf\xbe\xed\xa0\x80 # TODO %0A ##[error]x\r::error::x"
)
HOSTILE_NAME = "<img src=x onerror=hacked=1>]]>&,\x1b[1m\udcff\n::error::x # SKIP\\.test"

STATUSES = {
    "bug.t": "known-bug",
    "fails.test": "fail",
    "flaky.t": "flaky",
    "ignored.t": "ignored",
    "passes.t": "pass",
    "skips.t": "skip",
}


def every_status(project):
    project.script("bug.t", "echo 1..1; echo 'not ok # TODO later'")
    project.printer("fails.test", "one\nthe quick red fox 12\n", "one\nthe quick brown fox 13\n")
    project.script(
        "flaky.t", f"# assay: retries = 1\nrm once || {{ touch once; exit 1; }}\n{PASSING_TAP}"
    )
    project.script("ignored.t", "# assay: ignore = true\nexit 1")
    project.script("passes.t", PASSING_TAP)
    project.script("skips.t", "echo '1..0 # SKIP no network'")


def hostile_tests(project):
    """Three that fail."""
    project.printer(HOSTILE_NAME, HOSTILE + b"\n", "plain\n")
    project.printer(
        "checks.t", b"1..1\nnot ok 1 - " + HOSTILE.replace(b"#", b"") + b"\n#" + HOSTILE
    )
    project.write("lines", b"::error::x\n \xc2\xa0::add-mask::x\nBail out!\nok 9\n\x00" + HOSTILE)
    project.script("stderr.t", "cat lines >&2; exit 1")


def copy_examples(project):
    need("sox", "perl", "Xvfb")
    shutil.copytree(REPOSITORY / "examples", project / "examples")
    shutil.copy(REPOSITORY / "assay.toml", project.root)


def edit(project, name, old, new):
    assert old in project.read(name)
    project.write(name, project.read(name).replace(old, new))


def break_every_format(project):
    """In the examples. Five tests then fail, and all but the TAP and DDTT ones can be accepted."""
    need("micro:bit")
    edit(project, "examples/tap/sort.t", "'2 9 10' -n", "'2 9 10' -r")
    edit(project, "examples/filters/join-lines.in", "-g", "-s")
    edit(project, "examples/audio/filters-audio.txt", "lowpass 600", "lowpass 900")
    edit(project, "examples/board/cases/errors.py", "0x10", "0x11")
    edit(project, "examples/ddtt/sqlite/WRITER.INC", "EV_RC=19", "EV_RC=5")


def page_data(project, folder="report"):
    text = project.read(f"{folder}/index.html")
    return json.loads(text.partition('id="data">')[2].partition("</script>")[0])


def every_format(project):
    """Six tests that need only assay and a shell. Returns the command that runs them."""
    project.script("a.t", PASSING_TAP)
    project.script("b.test", '. "$ASSAY_INCLUDE/assay/test.sh"; get_test_batch && echo 1', "1\n")
    shutil.copy(REPOSITORY / "examples/audio/answers/swap.au", project / "sound.au")
    project.write("c-audio.txt", "cp sound.au out.au\tsound.au\n")
    case = {"protocol": "host-process", "tst-proc": ["echo 1"], "exp-value": ["1"]}
    project.write("d.json", json.dumps(case))
    grammar = 'POW $DLL=libm.so.6 $FUNC=pow $CALL="double R(double X, double Y)" $EXPECTED R=NUM'
    project.write("M.GRA", grammar)
    project.write("E.SCR", "@NEWALIAS m M.GRA\nm POW X=2 Y=10 EV_R=1024")
    project.write("disk.img", bytes(1 << 20))
    disk = '--set DISK=disk.img "$(assay --device-dir)/dasd/READ.SCR"'
    return f"assay run --html report --junit r.xml . {disk}"


FORMATS = ["tap", "golden", "list", "board", "ddtt", "exit", "cram", "ktap"]


def shell_test(project, format, body, folder="t"):
    """Makes a test in that format which passes if the shell commands do, and returns its file."""
    project.script("bin/check", body)
    project.env["PATH"] += f":{project / 'bin'}"
    case = {"protocol": "host-process", "tst-proc": ["check"]}
    grammar = (
        'RUN $DLL=libc.so.6 $FUNC=system $CALL="int R(char* LINE)" LINE=STRING $EXPECTED R=NUM'
    )
    files = {
        "tap": {"a.t": f"#!/bin/sh\ncheck && {{ {PASSING_TAP}; }}\n"},
        "golden": {"a.test": "#!/bin/sh\ncheck && echo 1\n", "a.test.ref": "1\n"},
        "exit": {"a.sh": "#!/bin/sh\ncheck\n"},
        "ktap": {"a.sh": "#!/bin/sh\necho KTAP version 1; check && echo ok 1 || echo not ok 1\n"},
        "cram": {"a.t": "  $ check\n"},
        "list": {"a-text.txt": "check\n"},
        "board": {"a.json": json.dumps(case)},
        "ddtt": {"A.SCR": "@NEWALIAS c C.GRA\nc RUN LINE=check EV_R=0\n", "C.GRA": grammar},
    }[format]
    for name, text in files.items():
        project.write(f"{folder}/{name}", text).chmod(0o755)
    return f"{folder}/{next(iter(files))}"


def suite_of(project, file, format, settings=""):
    project.suite(f'tests = "{file}"\nformat = "{format}"\n{settings}')
