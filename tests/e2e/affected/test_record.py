"""The record of traces: damaged, moved, and written by several runs."""

import shutil

import pytest
from support.tracing import affected, check, reasons, settle

BOTH = {"a.t": "pass", "b.t": "pass"}


@pytest.fixture
def traced(project):
    project.write("data", "yes")
    check(project, "a.t", "grep -q yes $DATA", 'env = { DATA = "{root}/data" }')
    check(project, "b.t", "cd $(pwd -P); [ ! -e flag ]")
    project.env["HERE"] = str(project.root)
    settle(project)
    return project


def move(project, name, how=shutil.move):
    how(project.root, project.root.parent / name)
    project.root = project.root.parent / name
    project.env["HERE"] = str(project.root)


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda old: b"", "is damaged, or is not assay's"),
        (lambda old: old[:-1], "is damaged"),
        (lambda old: old.replace(b"./data", b"./dat_"), "is damaged"),
        (lambda old: old.replace(b"traces 1", b"traces 9"), "is from another version of assay"),
    ],
)
def test_a_record_that_cannot_be_used_selects_every_test_and_is_replaced(traced, damage, cause):
    traced.write(".assay/traces", damage((traced / ".assay/traces").read_bytes()))
    assert f".assay/traces {cause}" in reasons(traced, "a.t")
    run = traced.run("--affected")
    assert run.statuses == BOTH and f"note: .assay/traces {cause}" in run.err
    assert affected(traced) == {}


def test_without_its_history_the_record_does_not_count(traced):
    (traced / ".assay/history.db").unlink()
    run = traced.run("--affected")
    assert run.statuses == BOTH and "every test is affected" in run.err


def test_the_record_of_another_project_gets_a_note(traced):
    for name in "ab":
        (traced / f"{name}.t").rename(traced / f"other-{name}.t")
    run = traced.run("--affected")
    assert len(run.statuses) == 2 and "has only other tests" in run.err
    assert b"\x03\0\0\0a.t" not in (traced / ".assay/traces").read_bytes()


def test_a_record_that_cannot_be_written_costs_a_warning(traced):
    (traced / ".assay/traces").unlink()
    traced.write(".assay/traces/file", "")
    run = traced.run("--affected")
    assert run.code == 0 and run.statuses == BOTH and "are not stored" in run.err


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_the_record_serves_in_another_place(traced, how):
    move(traced, "né w/deeper", lambda old, new: new.parent.mkdir() or how(old, new))
    assert affected(traced) == {}
    traced.write("data", "no")
    assert affected(traced) == {"a.t": "fail"}


def test_a_test_that_knows_the_old_place_is_affected_by_a_move(project):
    project.write("data", "")
    (project / "link").symlink_to(project / "data")
    check(project, "a.t", f"cat {project / 'data'}")
    check(project, "b.t", "cat link")
    project.write("../place", str(project / "data"))
    check(project, "c.t", "cat $(cat ../place)")
    check(project, "d.t", "cat ../project/data")
    settle(project)
    shutil.move(project.root, project.root.parent / "moved")
    project.root = project.root.parent / "moved"
    assert affected(project) == {f"{name}.t": "fail" for name in "abcd"}


def test_what_lay_beside_the_project_is_looked_for_beside_its_copy(traced):
    traced.write("../near", "")
    check(traced, "b.t", "cat ../near")
    settle(traced)
    move(traced, "far/copy", shutil.copytree)
    assert affected(traced) == {"b.t": "fail"}


def test_runs_at_once_keep_each_others_traces(project):
    for name, other in ("ab", "ba"):
        wait = f"[ -z $WAIT ] || {{ : >../{name}; until [ -e ../{other} ]; do sleep 0.01; done; }}"
        check(project, f"{name}.t", wait)
    project.env["WAIT"] = "1"
    for each in [project.start("--trace", "a.t"), project.start("--trace", "b.t")]:
        each.communicate()
    assert all(
        f"{name}.t" in project.asked("why", f"{name}.t")["tests"][0]["read"] for name in "ab"
    )
