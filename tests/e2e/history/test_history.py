"""What assay remembers, and what it makes of it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.project import PASSING_TAP, REPOSITORY, wait_until
from support.repository import commit, svn_commit

FAILING_TAP = "echo 1..1; echo not ok 1 - the sum"


def store(project):
    return closing(sqlite3.connect(project / ".assay/history.db", isolation_level=None))


def make_schema(database, schema):
    for number in range(1, schema + 1):
        database.executescript((REPOSITORY / f"src/store/schema/{number}.sql").read_text())
    database.executescript(f"PRAGMA user_version = {schema}; PRAGMA application_id = 0x41535359")


def changes(run):
    return {test["id"]: test["change"] for test in run.report["tests"]}


def test_the_summary_tells_new_failures_from_old_and_names_fixes(project):
    project.script("old.t", FAILING_TAP)
    project.script("new.t", PASSING_TAP)
    project.script("fix.t", FAILING_TAP)
    project.run()
    project.run()
    project.script("new.t", FAILING_TAP)
    project.script("fix.t", PASSING_TAP)
    run = project.run()
    assert changes(run) == {"old.t": "old-failure", "new.t": "new-failure", "fix.t": "fixed"}
    assert (
        "fixed: fix.t\nfailed: old.t  (check, since run 1)\nfailed: new.t  (check, new)\n"
        in run.out
    )


def test_a_test_that_became_much_slower_is_named(project):
    project.script("a.t", f"sleep $PAUSE; {PASSING_TAP}")
    usual = project.run(env={"PAUSE": "0"}).only["seconds"]
    run = project.run(env={"PAUSE": str(2 * usual + 0.3)})
    assert run.only["change"] == "slower" and "slower: a.t" in run.out and run.code == 0


def test_show_gives_a_failure_again_even_once_the_test_is_gone(project):
    project.printer("d/a.test", "new\n", "old\n")
    project.script("b.t", PASSING_TAP)
    project.run()
    assert "old" in project.assay("show").out
    project.run("b.t")
    assert "a.test" not in project.assay("show").out
    (project / "d/a.test").unlink()
    shown = project.asked("show", "d/a.test")
    assert shown["run"]["number"] == 1 and "| new" in shown["tests"][0]["details"]
    assert "run 2 had no such test" in project.assay("show", "d/a.test", "--run", "2").err
    assert "no stored run has this test" in project.assay("show", "d/a").err


def test_a_stored_run_gives_the_json_that_it_gave(project):
    project.script("a.t", PASSING_TAP)
    project.script("b.t", FAILING_TAP)
    project.script("c.t", "echo '1..0 # SKIP no'")
    assert project.run("--variant", "x,y").report == project.asked("report")


def test_history_lists_results_with_their_revisions(project):
    project.script("a.t", PASSING_TAP)
    first = commit(project)
    project.run()
    project.script("a.t", FAILING_TAP)
    project.run()
    (test,) = project.asked("history", "a.t")["tests"]
    assert [(r["status"], r["run"]["revision"], r["run"]["edited"]) for r in test["results"]] == [
        ("fail", first, True),
        ("pass", first, False),
    ]
    assert f"{first[:10]} with edits  fail (check)" in project.assay("history", "a.t").out
    assert [run["summary"]["failed"] for run in project.asked("history")["runs"]] == [1, 0]
    assert len(project.asked("history", "-n", "1", "a.t")["tests"][0]["results"]) == 1


def test_a_subversion_revision_is_stored(project):
    project.script("a.t", PASSING_TAP)
    svn_commit(project)
    assert project.run().report["run"]["revision"] == "r1"


def test_compare_sets_two_runs_side_by_side(project):
    for name in ("same.t", "broken.t", "removed.t"):
        project.script(name, PASSING_TAP)
    project.script("fixed.t", FAILING_TAP)
    first = commit(project)
    project.run()
    (project / "removed.t").rename(project / "added.t")
    project.script("broken.t", FAILING_TAP)
    project.script("fixed.t", PASSING_TAP)
    commit(project)
    project.run()
    tests = project.asked("report", "--compare", first[:12], "last")["tests"]
    found = {test["id"][:-2]: test["change"] for test in tests}
    assert found.pop("same") in (None, "slower", "faster")
    assert found == {word: word for word in ("added", "broken", "fixed", "removed")}
    assert "1 added, 1 broken" in project.assay("report", "--compare", "last~1", "2").out
    assert 'no run "9" is stored' in project.assay("report", "--compare", "1", "9").err


def test_failed_reruns_what_failed_when_it_last_ran(project):
    project.script("a.t", FAILING_TAP)
    project.script("b.t", FAILING_TAP)
    project.script("c.t", PASSING_TAP)
    assert project.run("--failed").code == 2
    project.run()
    project.script("a.t", PASSING_TAP)
    project.run("a.t")
    assert project.run("--failed").statuses == {"b.t": "fail"}
    run = project.run("--failed", "c.t")
    assert (run.code, run.report["tests"]) == (0, []) and "no such test failed" in run.err


def test_failures_start_first_and_then_the_longest(project):
    note = "basename $0 .t >>../order;"
    project.script("a.t", f"{note} {PASSING_TAP}")
    project.script("b.t", f"{note} {PASSING_TAP}")
    project.script("c.t", f"{note} {FAILING_TAP}")
    project.run("-j1")
    with store(project) as database:
        database.execute("UPDATE tests SET seconds = 100 WHERE name = 'b.t'")
    project.run("-j1")
    project.run("-j1", "--in-order")
    assert project.read("../order").split() == list("abc" + "cba" + "abc")


def test_old_runs_are_pruned_by_the_rule_in_the_settings(project):
    project.write("assay.toml", "[history]\nkeep-runs = 3\nkeep-outputs = 2\n")
    project.script("gone.t", PASSING_TAP)
    project.script("a.t", FAILING_TAP)
    project.run()
    for _ in range(4):
        run = project.run("a.t")
    assert run.only["failing_since"] == 1
    assert [run["number"] for run in project.asked("history")["runs"]] == [5, 4, 3]
    assert sorted(os.listdir(project / ".assay/runs")) == ["4", "5"]
    assert "the sum" in project.assay("show", "--run", "3").out
    with store(project) as database:
        assert database.execute("SELECT name FROM tests").fetchall() == [("a.t",)]


def test_runs_at_once_all_keep_their_results(project):
    for number in range(4):
        project.script(
            f"{number}.t", f"touch {number}; until [ -e go ]; do sleep 0.01; done; {PASSING_TAP}"
        )
    runs = [project.start("run", f"{number}.t") for number in range(4)]
    wait_until(lambda: all((project / str(number)).exists() for number in range(4)))
    project.write("go", "")
    for run in runs:
        run.communicate()
    stored = project.asked("history")["runs"]
    assert [(run["state"], run["summary"]["passed"]) for run in stored] == [("complete", 1)] * 4


def test_a_killed_run_keeps_what_it_finished_and_is_incomplete(project):
    project.script("a.t", PASSING_TAP)
    project.script("b.t", "exec sleep 60")
    running = project.start("run", "-j1")
    wait_until(lambda: "1 passed" in project.assay("show").out)
    assert project.asked("show")["run"]["state"] == "running"
    running.kill()
    running.communicate()
    wait_until(lambda: project.asked("show")["run"]["state"] == "incomplete")
    assert [test["status"] for test in project.asked("show")["tests"]] == ["pass", "not-run"]


@pytest.mark.parametrize("schema", [1, 2, 3])
def test_a_store_of_an_earlier_schema_is_migrated_whole(project, schema):
    project.printer("a.test", "new\n", "old\n")
    project.script("b.t", PASSING_TAP)
    project.run()
    before = project.asked("show")
    for column in ("cpu_seconds", "peak_bytes_at_most"):  # no earlier schema has these
        del before["tests"][1][column]
    (project / ".assay/history.db").rename(project / "rows.db")
    with store(project) as database:
        make_schema(database, schema)
        database.execute("ATTACH ? AS rows", [str(project / "rows.db")])
        for table in ("runs", "plans", "tests", "results"):
            columns = ", ".join(c[1] for c in database.execute(f"PRAGMA main.table_info({table})"))
            database.execute(f"INSERT INTO {table} SELECT {columns} FROM rows.{table}")
    assert project.asked("show") == before
    assert project.assay("accept").code == 0 and project.run().code == 0
    with store(project) as database:
        assert database.execute("SELECT count(*) FROM dailies").fetchone() == (0,)


def test_records_with_absolute_paths_follow_the_project(project):
    """The rows are those that a released assay wrote for these files in /old/p."""
    project.script("a.test", "echo new", "old\n")
    project.script("b.t", "echo '1..0 # SKIP no disk'")
    project.script("c.t", PASSING_TAP)
    project.write(".assay/runs/1/lock", "")
    project.write(".assay/runs/1/1/a.test.out", "new\n")
    with store(project) as database:
        make_schema(database, 3)
        database.executescript(Path(__file__).with_name("schema3_rows.sql").read_text())
    stored = [
        (test["id"], test["status"], test["message"]) for test in project.asked("report")["tests"]
    ]
    assert stored == [
        ("a.test", "fail", "output differs from a.test.ref"),
        ("b.t", "skip", "no disk"),
        ("c.t", "pass", ""),
    ]
    assert project.assay("accept").out == "updated a.test.ref\n"
    assert project.run().code == 0


OLD_SETTINGS = """\
[[suite]]
name = "one"
tests = ["a.c", "l-text.txt"]
coffee-dir = "coffee"
scrub = { pattern = "0x.*", with = "ADDR" }

[[suite.override]]
tests = "a.c"
command = "cat {test}; exit 3"
exit = 3
reference = "{stem}.expect"

[[suite]]
name = "two"
tests = "l-text.txt"
skip = "later"
"""


def test_old_records_keep_their_ids_and_settings(project):
    """The rows are those that schema 4 has for these files."""
    line = "one:l-text.txt::x-e6c30f"
    project.write("assay.toml", OLD_SETTINGS)
    project.write("a.c", "at 0x1\n")
    project.write("l-text.txt", "echo new\t%CD/x.txt\n")
    for name in ("a.expect", "coffee/x.txt"):
        project.write(name, "old\n")
    project.write(".assay/runs/1/lock", "")
    project.write(".assay/runs/1/1/1/a.c.out", "at 0x1\n")
    project.write(f".assay/runs/1/1/2/{line}.out", "new\n")
    with store(project) as database:
        make_schema(database, 4)
        database.executescript(Path(__file__).with_name("schema4_rows.sql").read_text())
    assert project.listed("--failed") == ["a.c", line]
    assert project.asked("show", "two:l-text.txt::x")["tests"][0]["message"] == "later"
    assert project.assay("accept", "a.c", line).code == 0
    assert (project.read("a.expect"), project.read("coffee/x.txt")) == ("at ADDR\n", "new\n")


@pytest.mark.parametrize(
    "change, words",
    [("user_version = 999", "a newer assay wrote it"), ("application_id = 7", "not assay's")],
)
def test_a_store_that_is_not_this_assay_s_is_left_untouched(project, change, words):
    project.script("a.t", FAILING_TAP)
    project.run()
    with store(project) as database:
        database.execute(f"PRAGMA {change}")
    before = (project / ".assay/history.db").read_bytes()
    run = project.run()
    assert run.verdict == ("fail", "check") and words in run.err
    assert project.assay("history").code == 2
    assert (project / ".assay/history.db").read_bytes() == before


@pytest.mark.parametrize("intact", [0, 100, 8192])
def test_a_damaged_store_is_kept_and_changes_no_verdict(project, intact):
    project.script("a.t", FAILING_TAP)
    project.script("b.t", PASSING_TAP)
    project.run()
    whole = (project / ".assay/history.db").read_bytes()
    damaged = whole[:intact].ljust(len(whole), b"\xff")
    project.write(".assay/history.db", damaged)
    run = project.run()
    assert run.statuses == {"a.t": "fail", "b.t": "pass"} and "is kept as" in run.err
    assert (project / ".assay/history.db.damaged-1").read_bytes() == damaged
    assert changes(project.run())["a.t"] == "old-failure"


def test_a_locked_store_costs_a_warning_and_nothing_stale_is_accepted(project):
    project.printer("a.test", "first\n", "old\n")
    project.run()
    project.printer("a.test", "second\n")
    with store(project) as database:
        database.execute("BEGIN EXCLUSIVE")
        run = project.run()
    assert run.verdict == ("fail", "mismatch") and "could not be stored" in run.err
    assert "were not stored" in project.assay("accept").err
    assert project.read("a.test.ref") == "old\n"


def test_a_name_with_quotes_stays_text_in_the_store(project):
    name = "x'); DROP TABLE runs; -- é.t"
    project.script(name, FAILING_TAP)
    project.run()
    assert project.asked("history", name)["tests"][0]["id"] == name
