"""assay coverage, and assay run --covering."""

import json

import pytest
from support.project import PASSING_TAP


def block(*names):
    return "".join(
        f"# {line}\n" for line in ["@START_TEST_COVERAGE@", *names, "@END_TEST_COVERAGE@"]
    )


@pytest.fixture
def tree(project):
    project.script("dlls/box/tests/open.test", block("Open", "gdi.Draw") + "echo Test Ok")
    project.script("dlls/box/tests/built.test", "echo Test Ok")
    project.write(
        "dlls/box/tests/built.c", "/*\n" + block("BOX.Open", "Shutt").replace("#", " *") + " */"
    )
    project.script("gdi/draw.t", block("Draw") + PASSING_TAP)
    project.script("gdi/silent.t", PASSING_TAP)
    return project


def test_api_lists_the_tests_that_cover_it(tree):
    assert tree.assay("coverage", "--api", "box.Open").out.split() == [
        "dlls/box/tests/built.test",
        "dlls/box/tests/open.test",
    ]
    assert tree.assay("coverage", "--api", "Draw", "gdi").out == "gdi/draw.t\n"
    run = tree.assay("coverage", "--api", "gdi.Open")
    assert run.out == "" and "no test covers gdi.Open" in run.err


def test_covering_runs_just_those_tests(tree):
    assert list(tree.run("--covering", "gdi.Draw").statuses) == [
        "dlls/box/tests/open.test",
        "gdi/draw.t",
    ]
    assert tree.run("--covering", "gdi.Erase").code == 2


def shared_library(project, name):
    project.write(
        "box.c",
        "#include <stdio.h>\nstatic int own; int Count;\n"
        'int Open(void) { return puts("") + own; } int Shut(void) { return 0; }',
    )
    project.command("cc", "-shared", "-fPIC", "box.c", "-o", name)


@pytest.mark.parametrize(
    "name, text",
    [
        (
            "box.spec",
            "@ stdcall Open(str)\n@ stdcall -arch=win64 Open(ptr)\n@ cdecl Shut()\n@ extern Count\n",
        ),
        ("any.DEF", "LIBRARY box\r\nEXPORTS\r\nOpen\r\nShut\r\nCount DATA\r\n"),
        ("box.txt", "Open\nShut\nCount\n"),
        ("libbox.so.1", None),
    ],
)
def test_untested_lists_the_exports_that_no_test_covers(tree, name, text):
    tree.write(name, text) if text else shared_library(tree, name)
    run = tree.assay("coverage", "--exports", name, "--untested")
    names, table = run.out.split("\n\n")
    assert [line.split(".")[1] for line in names.splitlines()] == ["Count", "Shut"]
    assert table.splitlines()[1].split()[1:] == ["2", "1", "2", "3", "33%"]
    assert (
        "built.c:4: " in run.err and "Shutt is claimed, but is not exported; is it Shut?" in run.err
    )


def test_a_module_can_be_given_its_name(tree):
    shared_library(tree, "libother.so")
    assert "--exports BOX=FILE" in tree.assay("coverage", "--exports", "libother.so").err
    assert "33%" in tree.assay("coverage", "--exports", "box=libother.so").out


def test_json(tree):
    tree.write("gdi.spec", "@ stdcall Draw()\n@ stub Erase\n")
    report = json.loads(tree.assay("coverage", "gdi", "--exports", "gdi.spec", "--json", "-").out)
    assert report == {
        "schema": 1,
        "modules": [
            {"name": "gdi", "tests": 1, "tested": 1, "untested": 1, "exported": 2, "stubs": 1}
        ],
        "apis": [
            {
                "module": "gdi",
                "name": "Draw",
                "exported": True,
                "stub": False,
                "tests": ["gdi/draw.t"],
            },
            {"module": "gdi", "name": "Erase", "exported": True, "stub": True, "tests": []},
        ],
        "warnings": [],
    }


def test_an_unclosed_block_is_an_error_for_coverage_but_not_for_a_run(tree):
    tree.script("bad.t", f"\n# @START_TEST_COVERAGE@\n{PASSING_TAP}")
    for run in [tree.assay("coverage"), tree.run("--covering", "Draw")]:
        assert run.code == 2 and "bad.t:3: this coverage block is never closed" in run.err
    assert tree.run().code == 0


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("x.spec", b"@ stub A\nnonsense\n", "x.spec:2: expected"),
        ("x.so", b"\x7fELF\2\1\1\0torn", "x.so: no dynamic symbols"),
        ("x.dll", b"MZ\0\0", "give its .def or .spec"),
        ("absent", None, "cannot read absent"),
    ],
)
def test_an_unreadable_export_list(tree, name, content, message):
    if content:
        tree.write(name, content)
    run = tree.assay("coverage", "--exports", name)
    assert run.code == 2 and message in run.err


def test_untested_needs_something_to_list(tree):
    run = tree.assay("coverage", "--untested")
    assert run.code == 2 and "--untested requires --exports" in run.err
