"""assay init, and completion."""

import re
import tomllib

import pytest
from support.harnesses import cmake, sh_tests
from support.project import ASSAY, PASSING_TAP, REPOSITORY


def init(project):
    run = project.assay("init")
    assert run.code == 0, run.err
    return {s["name"]: s for s in tomllib.loads(project.read("assay.toml")).get("suite", [])}


def test_the_same_tests_are_found_afterwards(project):
    for name in ("top.t", "t/a.t", "t/deep/b.t", "mixed/c.t", 'odd [x] {a,b} "é"/d.t'):
        project.script(name, PASSING_TAP)
    project.script("mixed/tool", "echo 1", "1\n")
    project.script("mixed/more/e.test", "echo Test Ok")
    project.write("mixed/f.py", "print(1)")
    project.write("mixed/f.py.exp", "1")
    project.write("mixed/setup.py", "")
    project.write("jobs/one/__job__.json", "{}")
    project.write("api/A.SCR", "")
    project.write("l-text.txt", "echo 1\tmixed/tool.ref\n")
    project.write("notes.txt", "")
    before = project.listed()
    suites = init(project)
    assert project.listed() == before and len(before) == 11
    assert sorted(suites) == ["board", "ddtt", "golden", "list", "tap"]
    assert "t" in suites["tap"]["tests"]


def test_pairs_become_tests_that_run(project):
    project.write("cases/sum.awk", "{ print $1 + $2 }")
    project.write("cases/sum.in", "1 2\n")
    project.write("cases/sum.ok", "3\n")
    project.write("cases/wrong.awk", "BEGIN { print 1 }")
    project.write("cases/wrong.ok", "2\n")
    project.write("cases/helper.awk", "")
    init(project)
    assert project.run().statuses == {"cases/sum.awk": "pass", "cases/wrong.awk": "fail"}


@pytest.mark.parametrize("pairs", [True, False])
def test_a_suite_that_needs_a_command_works_once_that_is_filled_in(project, pairs):
    files = {"cases/a.txt": "x\n", "cases/a.expected": "x\n"}
    for name in files if pairs else []:
        project.write(name, files[name])
    assert init(project) == {}
    for name in files:
        project.write(name, files[name])
    suite = "# [[suite]]" + project.read("assay.toml").partition("# [[suite]]")[2]
    project.write("assay.toml", suite.replace("# ", "").replace("PROGRAM", "cat"))
    assert project.run().statuses == {"cases/a.txt": "pass"}


@pytest.mark.parametrize(
    "files, reference",
    [
        ({"x/{}.tests": "a", "x/{}.wish": "b", "x/run-{}": "diff out {}.wish"}, ".wish"),
        ({"tests/{}.sh": "echo $HOME\n", "tests/{}.says": "home\n"}, ".says"),
        ({"tests/{}.in": "a", "tests/{}.then": "b"}, ".then"),
        ({"x/{}.c": "int a;", "x/{}.c.expected": "b"}, ".c.expected"),
        ({"tests/{}.c": "#include <a.h>\nint a;", "tests/{}.h": "#pragma once"}, None),
        ({"tests/{}.c": "int a;", "tests/{}.o": "\0"}, None),
        ({"tests/{}.sh": "wc <{}.text", "tests/{}.text": "data"}, None),
        (
            {
                "t/{}.sh": "",
                "t/{}.std": "",
                "t/{}.out": "",
                "t/run": "a >$t.out; diff $t.std $t.out",
            },
            ".std",
        ),
        ({"t/{}.sh": "", "t/{}.want": "", "t/{}.out": "", "t/{}.actual": ""}, ".want"),
        ({"doc/{}.txt": "a", "doc/{}.rst": "a"}, None),
    ],
)
def test_pairs_are_found_by_what_they_are(project, files, reference):
    for stem in ("one", "two"):
        for name, text in files.items():
            project.write(name.format(stem), text.replace("{}", stem))
    draft = project.assay("init", "-n").out
    assert (f'"{{dir}}/{{stem}}{reference}"' if reference else "No tests were found") in draft


@pytest.mark.parametrize("folder, other", [("tools", "notes"), ("tests", "txt"), ("tests", "out")])
def test_what_may_be_notes_data_or_leftovers_is_not_used_unasked(project, folder, other):
    project.write(".gitignore", "*.out\n")
    for stem in ("deploy", "wipe"):
        project.script(f"{folder}/{stem}.sh", "exit 1")
        project.write(f"{folder}/{stem}.{other}", "Think first.")
    assert init(project) == {}


def test_perl_tests_find_their_modules(project):
    project.write("lib/My/Sum.pm", "package My::Sum; 1;")
    project.write("t/a.t", 'use My::Sum; print "1..1\\nok\\n";')
    init(project)
    assert project.run().code == 0


def test_every_suggested_key_is_a_real_one(project):
    for name in ("a.t", "b.test", "c.py", "c.py.exp", "D.SCR"):
        project.write(name, "")
    project.write("e-text.txt", "true\ta.t\n")
    init(project)
    lines = project.read("assay.toml").splitlines()
    project.write("assay.toml", "\n".join(l.removeprefix("# ") if " = " in l else l for l in lines))
    assert len(project.listed()) == 5 and "\nlib-path" in project.read("assay.toml")


def test_it_never_replaces_a_file(project):
    project.write("assay.toml", "# mine")
    assert project.assay("init").code == 2 and "[[suite]]" in project.assay("init", "-n").out
    assert project.read("assay.toml") == "# mine"


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("rep", ["report", "reports"]),
        ("run --ju", ["--junit"]),
        ("reports --ju", ["--junit"]),
        ("ddtt s", ["stubs"]),
        ("ddtt stubs --o", ["--output"]),
        ("prove --rec", ["--recurse"]),
        ("list --suite u", ["unit"]),
        ("run --format g", ["golden", "gtest"]),
    ],
)
def test_bash_completes(project, typed, offered):
    project.script("reports/a.t", "")
    project.suite('tests = ["reports"]', "unit")
    script = (
        'source $1; shift; COMP_WORDS=("$@") COMP_CWORD=$(($#-1)); _assay; echo ${COMPREPLY[@]}'
    )
    source = REPOSITORY / "share/completions/assay.bash"
    process = project.command("bash", "-c", script, "bash", source, ASSAY, *typed.split())
    assert process.stdout.decode().split() == offered


@pytest.mark.parametrize("reference", [None, "1\n"])
def test_files_without_references_are_left_to_the_build_folder(project, reference):
    project.script("tests/a.test", "echo 1", reference)
    cmake(project, sh_tests(a="true"))
    assert sorted(init(project)) == (["ctest", "golden"] if reference else ["ctest"])
    assert project.run().code == 0


def test_a_build_folder_without_tests_gets_no_suite(project):
    project.script("a.t", PASSING_TAP)
    cmake(project, "")
    assert list(init(project)) == ["tap"] and project.run().code == 0


def test_a_perl_distribution_runs_as_under_make_test(project):
    project.write("Makefile.PL", "")
    project.write("lib/Own/Module.pm", "1;")
    project.write("t/a.t", r'use Own::Module; print "1..1\nok\n"')
    project.write("xt/author.t", "die")
    assert "lib/Own/Module.pm is there; `assay init`" in project.run().out
    init(project)
    assert project.run().statuses == {"t/a.t": "pass"}
    assert "no tests found in xt: assay.toml excludes them all" in project.assay("xt").err


def test_the_commonest_flags_fit_on_one_screen(project):
    brief, full = (project.assay("run", flag).out for flag in ["-h", "--help"])
    lines = brief.splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80 and "--failed" in brief
    assert full.startswith(brief.rpartition("\n\n")[0]) and "\nMany machines:\n" in full
    offered = project.assay("complete", "--", "run", "--").out.splitlines()
    shown = re.findall(r"^  (?:-\w, )?(--[\w-]+)", full, re.M)
    assert sorted(shown) == sorted(line.split("\t")[0] for line in offered)


def test_later_tests_are_found_in_a_folder_of_tap_and_transcripts(project):
    project.script("t/a.t", PASSING_TAP)
    project.write("t/b.t", "  $ echo 1\n  1\n")
    init(project)
    project.script("t/c.t", "exit 1")
    assert project.run().statuses == {"t/a.t": "pass", "t/b.t": "pass", "t/c.t": "fail"}
