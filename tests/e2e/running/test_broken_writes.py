"""A write that fails or is cut off never changes a verdict, and never leaves half a reference."""

import random
import time

import pytest
from support.project import PASSING_TAP, PATIENCE

SMALL_FILES = ("prlimit", "--fsize=100000")


def test_a_kill_during_accept_leaves_each_reference_old_or_new(project):
    old, new = ("old" * 1000 + "\n") * 130, ("new" * 1000 + "\n") * 130
    names = [f"{n}.test" for n in range(20)]
    rng = random.Random(1)
    mixed = 0
    for _ in range(5):
        for name in names:
            project.printer(name, new, old)
        project.run()
        accept = project.start("accept")
        while (project / "0.test.ref").read_text() == old:
            assert accept.poll() is None or project.read("0.test.ref") == new
        time.sleep(rng.random() / 200)
        accept.kill()
        accept.communicate(timeout=PATIENCE)
        references = {project.read(f"{name}.ref") for name in names}
        assert references <= {old, new}
        mixed += len(references) == 2
        assert sorted(project.listed()) == sorted(names)
    assert mixed > 0


def test_a_reference_that_cannot_be_written_stays(project):
    project.printer("a.test", "new\n" * 100_000, "old\n")
    project.run()
    before = project.files()
    run = project.assay("accept", under=SMALL_FILES)
    assert run.code != 0 and "a.test.ref" in run.out + run.err and project.files() == before


@pytest.mark.parametrize("last, code", [("ok", 0), ("not ok", 1)])
def test_output_that_cannot_be_kept_is_still_judged(project, last, code):
    project.script("a.t", f"echo 1..1; yes '# filler' | head -n 1000000; echo {last}")
    assert project.run(under=SMALL_FILES).code == code


def test_a_report_that_cannot_be_written_is_an_error(project):
    project.script("a.t", PASSING_TAP)
    run = project.assay("run", "--json", "/dev/full")
    assert run.code == 2 and "No space left" in run.err
