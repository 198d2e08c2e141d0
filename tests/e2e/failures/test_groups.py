"""Failures that are alike are shown once."""

from support.faults import add_faulty, place_of
from support.samples import page_data
from support.schema import validate


def groups_in(run):
    groups = {}
    for test in run.report["tests"]:
        groups.setdefault(test.get("group", {"id": test["id"]})["id"], []).append(test["id"])
    return sorted(groups.values())


def changed_banner(project):
    """Three with the same changed line, in different places, and one with a further change."""
    for number in range(3):
        before = f"own {number}\n" * number
        project.printer(f"t{number}.test", f"{before}version 2\n", f"{before}version 1\n")
    project.printer("t1x.test", "version 2\nsame\nwrong\n", "version 1\nsame\nright\n")


def test_the_same_changed_lines_are_shown_once_with_their_names(project):
    changed_banner(project)
    run = project.run("-j1", "--html=page")
    assert groups_in(run) == [["t0.test", "t1.test", "t2.test"], ["t1x.test"]]
    validate(run.report)
    assert page_data(project, "page")["tests"][0]["group"] == run.report["tests"][0]["group"]
    for out in (run.out, project.assay("show").out):
        assert out.count("expected (") == 2 and out.count("(like t0.test)") == 2
        assert (
            '3 tests fail alike: "version 1" became "version 2"\n      t0.test  t1.test  t2.test\n'
            in out
        )
    assert project.run("-v").out.count("expected (") == 4


def test_a_difference_past_the_rows_that_are_kept_parts_a_group(project):
    lines = [f"{number}\n" for number in range(1000)]
    for name, last in [("a", "x"), ("b", "x"), ("c", "y")]:
        project.printer(
            f"{name}.test", "".join("new " + line for line in lines) + last, "".join(lines)
        )
    assert groups_in(project.run()) == [["a.test", "b.test"], ["c.test"]]


def test_the_same_top_frames_make_a_group(project):
    add_faulty(project)
    for name, fault in [("a", "null"), ("b", "assert"), ("c", "thread"), ("d", "wild")]:
        project.script(f"{name}.t", f"exec faulty {fault}")
    run = project.run()
    assert groups_in(run) == [["a.t", "c.t"], ["b.t"], ["d.t"]]
    assert f"2 tests fail alike: SIGSEGV in peek at {place_of('peek')}" in run.out


def test_joined_shards_keep_their_groups(project):
    changed_banner(project)
    for shard in "12":
        project.assay("run", f"--shard={shard}/2", f"--json={shard}.json")
    assert "3 tests fail alike" in project.assay("report", "--merge", "1.json", "2.json").out


def test_review_accepts_a_group_and_nothing_else(project):
    changed_banner(project)
    project.run()
    terminal = project.terminal("review")
    terminal.expect("accept the [g]roup of 3")
    terminal.type("g")
    terminal.expect("[4/4]")
    terminal.expect("[q]uit?")
    terminal.type("gl")
    assert terminal.finish() == 0 and "3 accepted, 0 known bugs, 1 left" in terminal.text
    assert [id for id, status in project.run().statuses.items() if status != "pass"] == ["t1x.test"]
    assert (
        project.assay("accept", "--undo").code == 0
        and project.run().report["summary"]["failed"] == 4
    )


def test_review_offers_no_group_of_crashes_whose_outputs_differ(project):
    add_faulty(project)
    for name in "ab":
        project.script(f"{name}.test", f"echo {name}; faulty null; true", "")
    assert groups_in(project.run()) == [["a.test", "b.test"]]
    terminal = project.terminal("review")
    terminal.expect("[q]uit?")
    terminal.type("q")
    assert terminal.finish() == 0 and "[g]roup" not in terminal.text


def test_a_test_with_a_known_bug_joins_no_group(project):
    project.printer("a.test", "new\n", "old\n")
    project.printer("b.test", "old\nsame\nbug\n", "old\nsame\nright\n")
    assert project.run("b.test", "--accept", "--known-bug").code == 0
    project.printer("b.test", "new\nsame\nbug\n")
    assert groups_in(project.run()) == [["a.test"], ["b.test"]]
