"""A disk that really is full: a small tmpfs, in a mount namespace of the test's own."""

import pytest
from support.needs import need
from support.project import ASSAY, Run
from support.samples import FORMATS, shell_test

need("root")


def on_a_small_disk(project, commands):
    """The project is copied there. `fill` takes all the room that is left."""
    script = f"""mkdir ../disk && mount -t tmpfs -o size=2m small ../disk || exit 90
        cp -a . ../disk; cd ../disk
        fill() {{ cat /dev/zero >filler 2>/dev/null; }}
        assay() {{ {ASSAY} "$@"; }}
        {commands}"""
    return Run(project.command("unshare", "--mount", "sh", "-c", script))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("before", ["", "assay run >/dev/null;"])
def test_a_failure_stays_one(project, format, before):
    test = shell_test(project, format, "false")
    run = on_a_small_disk(project, f"{before} fill; assay run --format {format} {test}")
    assert run.code == 1 and "1 failed" in run.out, run.out + run.err


def test_output_that_was_lost_does_not_match_an_empty_reference(project):
    project.script("a.test", "cat /dev/zero >filler 2>/dev/null; echo wrong; exit 0", "")
    run = on_a_small_disk(project, "assay run")
    assert run.code == 1 and "the disk is full" in run.out


def test_accept_keeps_the_old_reference(project):
    project.script("a.test", "seq 10000", "old\n")
    run = on_a_small_disk(project, "assay run >/dev/null; fill; assay accept >&2 || cat a.test.ref")
    assert run.out == "old\n", run.err


def test_the_history_opens_once_there_is_room_again(project):
    shell_test(project, "tap", "true")
    run = on_a_small_disk(
        project, "assay run; fill; assay run; rm filler; assay run && assay history"
    )
    assert run.code == 0 and run.out.count("1 passed") >= 3 and "damaged" not in run.err


def test_output_is_not_lost_while_the_disk_is_full_for_a_moment(project):
    project.script("a.test", "cat /dev/zero >big 2>/dev/null; echo ERROR 2>&-; rm big", "")
    run = on_a_small_disk(project, "assay run")
    assert run.code == 1 and "ERROR" in run.out, run.out
