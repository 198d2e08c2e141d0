"""--shard, and report --merge."""

import json
import shutil

import pytest
from support.project import PASSING_TAP
from support.repository import commit
from support.samples import every_status, page_data


def shards(project, count, *flags):
    names = [f"{number}.json" for number in range(1, count + 1)]
    for number, name in enumerate(names, 1):
        project.assay("--shard", f"{number}/{count}", "--json", name, *flags)
    return names


def verdicts(report):
    return [(t["id"], t["status"], t["cause"], t["message"], t["checks"]) for t in report["tests"]]


@pytest.mark.parametrize("count", [1, 3, 9])
def test_merged_shards_are_the_whole_run(project, count):
    every_status(project)
    whole = project.run().report
    flags = "--json - --html report --junit r.xml".split()
    run = project.assay("report", "--merge", *reversed(shards(project, count)), *flags)
    assert run.code == 1 and verdicts(json.loads(run.out)) == verdicts(whole)
    for text in (run.err, project.read("r.xml"), str(page_data(project))):
        assert "red fox" in text


def test_neither_the_history_nor_the_checkout_s_path_matters(project):
    for number in range(7):
        project.script(f"t/{number}.t", f"sleep 0.0{number}; {PASSING_TAP}; exit {number % 2}")
    shutil.copytree(project / "t", project / "other/place/t")
    fresh = project.listed("--shard", "2/3", cwd="other/place")
    project.run("t")
    assert list(project.run("--shard", "2/3", "t").statuses) == fresh and len(fresh) == 2


def test_timings_balance_the_shards(project):
    for name in "abcde":
        project.script(f"{name}.t", PASSING_TAP)
    report = project.run().report
    for test, seconds in zip(report["tests"], [1, 1, 4, 1, 1]):
        test["seconds"] = seconds
    project.write("times.json", "\ufeff" + json.dumps(report, indent=1).replace("\n", "\r\n"))
    assert project.listed("--shard", "1/2", "--timings", "times.json") == ["c.t"]
    names = shards(project, 2, "--timings", "times.json")
    assert project.assay("report", "--merge", *names).code == 0


def test_a_stored_shard_can_be_merged(project):
    project.script("a.t", PASSING_TAP)
    project.run("--shard", "1/1")
    project.assay("report", "--json", "1.json")
    assert project.assay("report", "--merge", "1.json").code == 0


def test_stages_stay_in_one_shard(project):
    for name in "abc":
        project.script(f"{name}.t", PASSING_TAP)
    project.suite('tests = ["*.t"]\nstages = [["a"], ["b"]]')
    assert [len(project.listed("--shard", f"{k}/2")) for k in (1, 2)] == [3, 0]


def test_merge_refuses_what_is_not_the_whole_run(project):
    def refusal(*names):
        run = project.assay("report", "--merge", *names, "--junit", "r.xml")
        assert run.code == 2 and not (project / "r.xml").exists()
        return run.err

    for name in "abc":
        project.script(f"{name}.t", PASSING_TAP)
    commit(project)
    one, two, three = shards(project, 3)
    assert "one is missing: 2" in refusal(one, three)
    assert "is shard 1, and so is" in refusal(one, one, two, three)
    whole = project.read(two)
    for damage, words in [
        (whole[:-20], "2.json: not the --json of a run: parse error at line"),
        (whole.replace('"pass"', '"fine"'), '"fine" is no status'),
        (json.dumps({**json.loads(whole), "tests": []}), "not those that its shard lists"),
    ]:
        project.write(two, damage)
        assert words in refusal(one, two, three)
    for flags, words in [
        ([], "not made with --shard"),
        (["--shard", "2/4"], "one of 4 shards"),
        (["--shard", "2/3", "a.t", "b.t"], "divides the tests otherwise"),
    ]:
        project.assay(*flags, "--json", two)
        assert words in refusal(one, two, three)
    commit(project)
    project.assay("--shard", "2/3", "--json", two)
    assert "it tested" in refusal(one, two, three)


@pytest.mark.parametrize("flags", ["0/2", "3/2", "1", "1/2x", "1/2 --failed", "1/2 --timings no"])
def test_bad_shards_are_refused(project, flags):
    project.script("a.t", PASSING_TAP)
    assert project.assay("--shard", *flags.split()).code == 2
