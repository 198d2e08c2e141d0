"""Processor time and memory. tests/rigs/test_cgroups.py has the kernel kill a test for memory."""

import re

from support.faults import add_faulty
from support.project import PASSING_TAP
from support.puppets import Puppet
from support.schema import validate

MEBIBYTE = 1 << 20


def test_the_figures_are_those_of_gnu_time(project):
    add_faulty(project)
    work = "sh -c 'faulty compute; faulty memory 400'"
    project.script(
        "a.t", f"/usr/bin/time -f '%U %S %M' -o measured {work}; sleep 0.5; {PASSING_TAP}"
    )
    test = project.run().only
    user, system, kibibytes = map(float, project.read("measured").split())
    assert test["peak_bytes"] == kibibytes * 1024 > 400 * MEBIBYTE
    assert (
        0.25 <= test["cpu_seconds"]
        and user + system - 0.02 <= test["cpu_seconds"] < test["seconds"] - 0.4
    )
    stored = project.asked("history", "a.t")["tests"][0]["results"][0]
    assert (stored["peak_bytes"], stored["cpu_seconds"]) == (
        test["peak_bytes"],
        test["cpu_seconds"],
    )
    assert re.search(r"cpu +memory\n.* [\d.]+s +40\d MiB", project.assay("history", "a.t").out)


def test_memory_that_has_doubled_is_named_once(project):
    add_faulty(project)
    project.script("a.t", f"faulty memory $SIZE; {PASSING_TAP}")
    runs = [project.run(env={"SIZE": size}) for size in ("200", "300", "700", "700")]
    assert ["more memory" in run.out for run in runs] == [False, False, True, False]
    assert re.search(r"more memory: a.t  \(70\d MiB, usually 30\d MiB\)", runs[2].out)
    assert runs[2].code == 0 and runs[2].only["usual_peak_bytes"] == runs[1].only["peak_bytes"]
    validate(runs[2].report)


def test_what_cannot_be_measured_is_given_as_a_bound(project):
    Puppet(project, "gtest").write(["pass S.a", "pass S.b"])
    for test in project.run("-j1", "prog").report["tests"]:
        assert (
            "cpu_seconds" not in test
            and "peak_bytes" not in test
            and test["peak_bytes_at_most"] > 0
        )
    assert all("cpu_seconds" in test for test in project.run("prog", "--batch=1").report["tests"])


def test_another_sigkill_is_not_blamed_on_memory(project):
    project.script("a.t", "kill -KILL $$")
    assert project.run().only["message"] == "killed by signal 9 (SIGKILL)"


def test_each_attempt_has_its_time(project):
    project.script("a.t", f"mkdir once && exit 1; sleep 0.3; {PASSING_TAP}")
    first, second = project.run("--retries=1").only["attempt_times"]
    assert (first["status"], second["status"]) == ("fail", "pass") and second["seconds"] >= 0.3
    assert second["started"] >= first["started"] + first["seconds"]
