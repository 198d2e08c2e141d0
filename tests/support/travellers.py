"""Tests whose results on a target or in a guest must be those that they have at home."""

import shutil

from support.kyua import atf_program, kyuafile
from support.project import PASSING_TAP, REPOSITORY
from support.puppets import FRAMEWORKS, Puppet

ODD = 'it\'s a "b" $c\né*'


def add_scripts(project):
    """They need only a shell and busybox's tools."""
    project.script("t/passes.t", PASSING_TAP)
    project.script("t/fails.t", "echo 1..1; echo not ok; echo why >/dev/stderr")
    project.script("t/short.t", "echo 1..2; echo ok")
    project.script("t/late.t", "echo 1..2; echo ok; (sleep 1.5; echo not ok) &")
    project.script("t/ktap.t", "echo KTAP version 1; echo 1..1; echo not ok 1 a")
    project.script("t/hangs.t", f"# assay: timeout = 2\n{PASSING_TAP}; sleep 60")
    project.script("t/floods.t", "# assay: max-output = 100000\nyes ok")
    project.script("t/sources.t", f". t/lib/shared.sh && {PASSING_TAP}")
    project.write("t/lib/shared.sh", "true\n")
    project.script(f"t/{ODD}.t", PASSING_TAP)
    project.suite('tests = "t/*.t"\nfiles = "t/lib"', "tap")

    for name, body in {
        "skips": "exit 77",
        "255": "exit 255",
        "139": "# assay: exit = 139\nexit 139",
        "crashes": "# assay: exit = 139\nkill -SEGV $$",
        "interrupts": "sh -c 'kill -INT $$; exit 0' && exit 1; exit 0",
        "quits": "exec env kill -QUIT $$",
        "list": '# assay: env.L = "{root}/n/1:{root}/n/2"\ntest -e "${L#*:}"',
        "option": '# assay: command = ["sh", "{test}", "-I{root}/n/3"]\ntest -e "${1#-I}"',
        "folder": '# assay: env.D = "{root}/n/folder"\ntest -e "$D/5"',
        "glob": '# assay: command = ["sh", "-c", "test -e ../n/4*"]',
        "env": '[ "$ODD" = "$(cat "$FILE")" ] && [ -z "${HOME+set}" ] && [ -d "$SCRATCH" ]',
        "own-program": '[ "$(cat)" = mine ]',
    }.items():
        project.script(f"x/{name}.sh", body)
    project.write("x/odd.txt", ODD)
    for name in [*"1234", "folder/5"]:
        project.write(f"n/{name}", "")
    project.write("x/no-interpreter.sh", '#!/no/such/shell\n# assay: exit = "any"\n').chmod(0o755)
    project.script("bin/cat", "echo mine")
    project.suite(
        f'tests = "x/*.sh"\nformat = "exit"\nenv.ODD = """{ODD}"""\nenv.HOME = false\n'
        'env.FILE = "{dir}/odd.txt"\nenv.SCRATCH = "{tmp}"\n'
        '[[suite.override]]\ntests = "x/own-program.sh"\npath = "bin"\ncommand = "test $(cat) = mine || exec cat"',
        "exit",
    )

    project.script("g/where.test", "pwd", f"{project / 'g'}\n")
    project.script("g/order.test", 'echo 1; echo 2 >>"$TEST_OUT"; echo 3 >&2', "1\n2\n3\n")
    project.script("g/helped.test", '. "$ASSAY_INCLUDE/assay/test.sh"; echo Test Ok')
    project.script("g/differs.test", "echo new", "old\n")
    project.script("g/input.test", '# assay: stdin = "g/bytes"\ncat', bytes(range(256)) * 900)
    project.write("g/bytes", bytes(range(256)) * 900)
    outputs = '# assay: outputs = { "made.txt" = "g/made.ref" }\n'
    project.script("g/writes.test", outputs + "cp ../t/lib/shared.sh made.txt")
    project.script("g/forgets.test", outputs + "true")
    project.script("g/stale.test", f"# assay: isolate = false\n{outputs}true")
    project.script("g/removes.test", 'echo 1; rm "$TEST_OUT"; echo 2 >>"$TEST_OUT"', "1\n")
    aside = '# assay: outputs = { "../aside/made" = "g/made.ref" }\n'
    project.script("g/aside.test", aside + "echo true >../aside/made")
    (project / "aside").mkdir()
    for name in ("made.txt", "made.ref"):
        project.write(f"g/{name}", "true\n")
    project.suite('tests = "g/*.test"\nfiles = ["g/made.txt", "t/lib"]', "golden")

    project.write("l/input/in.txt", "in\n")
    project.write("l/input/out.txt", "in\n")
    project.write("l/answer.txt", "in\n")
    shutil.copy(REPOSITORY / "examples/audio/answers/swap.au", project / "l/input/sound.au")
    lines = ["cat i*.txt; rm in.txt", "cp in.txt out.txt", "echo x >out.txt", "true out.txt"]
    lines = [f"{line}\t../answer.txt\n" for line in lines] + ["cat sound.au\tsound.au\n"]
    project.write("l/a-text.txt", "".join(lines))
    project.suite('tests = "l/a-text.txt"', "list")

    project.write("c/passes.t", f"  $ echo $TESTDIR; ls\n  {project / 'c'}\n")
    project.write("c/fails.t", "  $ echo 1; false\n  1\n")
    project.suite('tests = "c/*.t"', "cram")

    project.script("f/1.t", f'echo 1 >>"$STATE/log"; {PASSING_TAP}')
    project.script("f/2.t", f'[ "$(cat "$STATE/log")" = "$(echo 0; echo 1)" ] && {PASSING_TAP}')
    project.suite(
        'tests = "f/*.t"\nstages = ["f/1.t", "f/2.t"]\nenv.STATE = "{suite_tmp}"\n'
        "setup = 'echo 0 >\"$STATE/log\"'",
        "fixture",
    )


def add_programs(project):
    """They need this machine's libraries."""
    for framework in FRAMEWORKS:
        cases = ["pass S.a", "fail S.b", "crash S.c", "print S.d", "hang S.e", "exit S.f"]
        Puppet(project, framework).write(cases, f"p/{framework}")
        project.suite(
            f'tests = "p/{framework}"\nfiles = "p/*.plan"\nstacks = "never"\ntimeout = 4', framework
        )
    atf_program(
        project,
        "k/prog",
        passes={"body": "touch here", "cleanup": "test -e here"},
        fails="atf_check -o inline:a echo b",
        dies="atf_expect_signal 11 known; kill -SEGV $$",
        lacks={"body": ":", "require.progs": "no-such-program"},
        has={"body": ":", "require.progs": "sh", "require.memory": "1m", "require.files": "/dev"},
    )
    kyuafile(project, 'atf_test_program{name="prog"}', "k")
    project.suite('tests = "k"', "atf")


def results_of(run):
    assert run.report, run.err
    return {test["id"]: (test["status"], test["cause"]) for test in run.report["tests"]}


def check_same_as_at_home(project, *flags):
    """Returns the run that had the flags."""
    before = project.files()
    away = project.run(*flags)
    assert project.files() == before
    home = project.run("--state-dir", "../home-state", "-j8")
    assert results_of(away) == results_of(home), away.out
    assert {"pass", "fail"} <= set(away.statuses.values())
    assert all(test["node"] for test in away.report["tests"])
    return away
