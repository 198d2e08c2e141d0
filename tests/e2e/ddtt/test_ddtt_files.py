"""Finding and reading DDTT's files, the stub SDK, and the commands that run nothing."""

import json
import os

import pytest
from support.ddtt_project import FIXTURES, built, ddtt  # noqa: F401
from support.docs import blocks
from support.project import compile_library

MEMBERS = '"<-010>1 -10 18446744073709551606 -10 42 110 0.1 0.1 18446744073709551615 011"'


def test_the_samples_in_the_manual(ddtt):
    grammar, script, *_ = blocks("docs/ddtt.md", "")
    prototype = blocks("docs/ddtt-calls.md", "")[0]
    (stub,), (stub_in_c,) = blocks("docs/ddtt-calls.md", "cpp"), blocks("docs/ddtt-calls.md", "c")
    compile_library(ddtt.write("files.cpp", stub), ddtt / "FILES.so")
    compile_library(ddtt.write("c.c", stub_in_c), ddtt / "C.so", "-std=c89", compiler="gcc")
    ddtt.write(
        "MATH.GRA",
        f"{grammar}{prototype}Ready $DLL=C $EXPECTED STATE=ALPHA\n"
        "FileSize $DLL=FILES PATH=STRING $EXPECTED SIZE=NUM",
    )
    run = ddtt.play(
        f"{script}m READY EV_STATE=ready\nm FILESIZE PATH=c.c EV_SIZE={len(stub_in_c)}\n"
        "m CHDIR EV_RC=-1 EV_ERRNO=20"
    )
    assert run.code == 0 and run.only["checks"]["total"] == 6, run.out


def test_every_member_of_the_sdk(ddtt):
    assert ddtt.play(f"p MEMBERS IN=-010 EV_S={MEMBERS}").code == 0


def test_stubs_from_another_compiler_and_an_older_standard(ddtt):
    compile_library(FIXTURES / "probe.cpp", ddtt / "PROBE.so", "-std=c++11", compiler="clang++")
    assert ddtt.play(f"p MEMBERS IN=-010 EV_S={MEMBERS}\np CHATTER").code == 0


@pytest.mark.parametrize("version, message", [(1, ""), (99, "was built for a later release")])
def test_the_versions_of_the_interface(ddtt, version, message):
    compile_library(
        FIXTURES / "version1.c", ddtt / "old.so", f"-DVERSION={version}", compiler="gcc"
    )
    ddtt.write("OLD.GRA", "Old $DLL=old IN=NUM $EXPECTED OUT=NUM")
    run = ddtt.play("@NEWALIAS o OLD.GRA o OLD IN=12 EV_OUT=12")
    assert run.code == bool(message) and message in run.only["message"]
    assert message or ddtt.log()[0] == "o"


@pytest.mark.parametrize("name", ["PROBE.DLL", "probe.dll", "libProbe.so", "lib/probe.so"])
def test_the_names_that_a_library_may_have(ddtt, name):
    (ddtt / "lib").mkdir()
    os.rename(ddtt / "PROBE.so", ddtt / name)
    assert ddtt.play("p COUNT", "--lib-path", "lib").code == 0


def test_the_library_path_serves_grammars_and_what_stubs_link_to(ddtt, built):
    ddtt.write("far é/Z.GRA", "ZERO $DLL=zero")
    source = "#include <assay/ddtt.h>\nint zero(void); APIRET ZERO(void) { return zero(); }"
    link = ["-Wl,--no-as-needed", f"-L{built}", "-lplain"]
    compile_library(ddtt.write("z.c", source), ddtt / "far é/zero.so", *link, compiler="gcc")
    ddtt.suite('tests = ["T.SCR"]\nlib-path = ["{dir}/far é"]')
    run = ddtt.play("@NEWALIAS z z.gra z ZERO")
    assert "cannot load zero: libplain.so: cannot open" in run.only["message"]
    assert ddtt.play("@NEWALIAS z z.gra z ZERO", "--lib-path", ".").code == 0
    assert "no such folder" in ddtt.play("", "--lib-path", "none").err


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").upper() + "\x1a",
        lambda text: "\ufeff" + text.replace("\n", " \t\n").lower(),
        lambda text: text.replace("\n", "\r"),
    ],
)
def test_files_as_they_are_really_saved(ddtt, save):
    ddtt.write("G.GRA", save("* one\nCount \\\n* two\n $DLL=Probe $EXPECTED TIMES=NUM\n"))
    ddtt.write("A.SCR", save("* one\n@NEWALIAS a G.gra\n\na COUNT \\\n EV_TIMES=1\na COUNT\n"))
    assert ddtt.run().only["message"].startswith("1 of 2 checks failed, at A.SCR:6: ")


@pytest.mark.parametrize(
    "grammar, statement, message",
    [
        ("", "x COUNT", 'T.SCR:3:1: unknown alias "x"'),
        ("", "p CUONT", 'T.SCR:3:3: PROBE.GRA has no function "CUONT"; is it COUNT?'),
        ("", "@IMPORT none.inc", "T.SCR:3:9: cannot find none.inc: looked in ./"),
        ("", "@IMPORT here/t.scr", "T.SCR:3:9: an import cycle: T.SCR -> here/T.SCR"),
        ("", "@IMPORT twin", "T.SCR:3:9: twin could be TWIN or Twin"),
        ("F $DLL=PROBE X=INT", "", 'G.GRA:1:16: unknown type "INT"'),
        (
            "F $DLL=NONE",
            "g F",
            "G.GRA:1:8: cannot find the library NONE: looked for NONE.DLL, NONE.so, libNONE.so in ./",
        ),
        ("F $DLL=OS2", "g F", "G.GRA:1:8: cannot load OS2: "),
        (
            "F $DLL=PROBE $FUNC=_Gone",
            "g F",
            "G.GRA:1:20: cannot find the stub _Gone in PROBE.so: looked for _Gone, Gone",
        ),
        ("SYNC $DLL=PROBE", "g SYNC", "G.GRA:1:1: cannot find the stub SYNC"),
        (
            "ZERO $DLL=plain",
            "g ZERO",
            "G.GRA:1:11: libplain.so was not built with <assay/ddtt.hpp>",
        ),
    ],
)
def test_bad_input_is_found_before_anything_runs(ddtt, grammar, statement, message):
    for name in ["TWIN", "Twin", "OS2.DLL"]:
        ddtt.write(name, "MZ")
    (ddtt / "here").symlink_to(".")
    ddtt.write("G.GRA", grammar)
    run = ddtt.play(f"@NEWALIAS g G.GRA p MISBEHAVE HOW=crash\n{statement}")
    assert run.verdict == ("fail", "setup") and run.only["message"].startswith(message)
    assert "^" in run.out and not (ddtt / "logs").exists()
    checked = ddtt.assay("ddtt", "check", "T.SCR")
    assert checked.code == 1 and f"error: {message}" in checked.err


def test_a_suites_command_is_refused(ddtt):
    ddtt.suite('tests = ["T.SCR"]\nformat = "ddtt"\ncommand = ["true"]')
    assert ddtt.play("").verdict == ("fail", "setup")


def test_check_calls_nothing_and_finds_every_missing_symbol_of_a_grammar(ddtt):
    ddtt.write("G.GRA", "@IMPORT PROBE.GRA\nONE $DLL=PROBE\nTWO $DLL=PROBE")
    ddtt.write("A.SCR", "@NEWALIAS g G.GRA g MISBEHAVE HOW=crash")
    before = ddtt.files()
    run = ddtt.assay("ddtt", "check")
    assert (run.code, run.out, run.err) == (0, "1 file checked, 0 errors\n", "")
    run = ddtt.assay("ddtt", "check", "A.SCR", "G.GRA")
    assert (run.code, run.out) == (1, "2 files checked, 2 errors\n")
    assert "G.GRA:2:1: " in run.err and "G.GRA:3:1: " in run.err and ddtt.files() == before


def test_a_skeleton_compiles_and_fails_until_it_is_written(ddtt):
    ddtt.write(
        "x\n#error.GRA",
        "OPEN $DLL=NEW $BUFFER=STRING INT=NUM 2D=ALPHA $EXPECTED RC=NUM\n"
        "delete $DLL=NEW\nEOF $DLL=NEW\n3D $DLL=NEW\nA $DLL=NEW $FUNC=_Both\nB $DLL=NEW $FUNC=Both\n"
        'ABS $DLL=libc.so.6 $CALL="int R(int X)"',
    )
    arguments = ["ddtt", "stubs", "x\n#error.GRA"]
    assert ddtt.assay(*arguments, "-o", "new.cpp").code == 0
    assert ddtt.assay(*arguments).out == ddtt.read("new.cpp")
    assert "may hold your work" in ddtt.assay(*arguments, "-o", "new.cpp").err
    compile_library(ddtt / "new.cpp", ddtt / "NEW.so")
    os.rename(ddtt / "x\n#error.GRA", ddtt / "N.GRA")
    assert ddtt.assay("ddtt", "check", "N.GRA").code == 0
    assert "B returned 1" in ddtt.play("@NEWALIAS n N.GRA n B").only["message"]
    ddtt.write("N.GRA", 'F $DLL=NEW $FUNC="a(); b"')
    assert "N.GRA:1:18: this cannot be the name" in ddtt.assay("ddtt", "stubs", "N.GRA").err


def test_coverage_lists_the_functions_that_no_script_calls(ddtt):
    ddtt.write("lib/G.GRA", 'One $DLL=x\nTWO $DLL=x\nNIL $DLL=plain $FUNC=zero $CALL="int R()"')
    ddtt.write("A.SCR", "@NEWALIAS g G.GRA\ng ONE\n* g TWO")
    ddtt.write("B.SCR", "@NEWALIAS g g.gra\ng nil")
    ask = ["coverage", "--lib-path", "lib"]
    names, table = ddtt.assay(*ask).out.split("\n\n")
    assert names == "lib/G.GRA.TWO  (no script calls it)"
    assert table.splitlines()[1].split() == ["lib/G.GRA", "2", "2", "1", "3", "66%"]
    (untested,) = json.loads(ddtt.assay(*ask, "--untested", "--json", "-").out)["apis"]
    assert untested["name"] == "TWO"
    for name, ids in [
        ("ONE", "A.SCR\n"),
        ("g.one", "A.SCR\n"),
        ("lib/G.GRA.One", "A.SCR\n"),
        ("h.One", ""),
    ]:
        assert ddtt.assay(*ask, "--api", name).out == ids
    listed = ddtt.assay(*ask, "--untested", "--exports", "libplain.so").out
    assert "libplain.swap_bool" in listed and "libplain.zero" not in listed
    assert list(ddtt.run("--lib-path", "lib", "--covering", "plain.zero").statuses) == ["B.SCR"]
    assert ddtt.assay("coverage").code == 2


def test_a_script_may_be_named_without_its_extension(ddtt):
    ddtt.write("Part.scr", "p NUMBER IN=1 EV_N=1")
    ddtt.write("LIST.SCR", "@NEWALIAS p PROBE.GRA\n@IMPORT PART")
    assert ddtt.run("LIST").only["checks"]["total"] == 1
    assert ddtt.assay("ddtt", "check", "LIST").code == 0
    ddtt.write("ran.scr", "")
    assert ddtt.assay("ran").code == 0


def test_a_fragment_that_cannot_run_alone_is_no_test(ddtt):
    ddtt.write("sub/INNER.SCR", "p NUMBER IN=1 EV_N=1")
    ddtt.write("OUTER.SCR", "p SET X=1\n@IMPORT sub/INNER")
    ddtt.write("WHOLE.SCR", "@NEWALIAS p PROBE.GRA\n@IMPORT OUTER.SCR")
    ddtt.write("AGAIN.SCR", "@IMPORT WHOLE")
    ddtt.write("STRAY.SCR", "p SET X=1")
    due = {"AGAIN.SCR": "pass", "STRAY.SCR": "fail", "WHOLE.SCR": "pass"}
    assert ddtt.run().statuses == ddtt.run("OUTER.SCR", *due).statuses == due
    ddtt.suite('tests = ["."]')
    assert ddtt.run().statuses == due
    assert ddtt.run("OUTER.SCR").verdict == ("fail", "setup")
