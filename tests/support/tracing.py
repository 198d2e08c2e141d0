"""What the tests of --trace and --affected share."""

import shutil

from support.project import PASSING_TAP, REPOSITORY, output_of


def check(project, name, commands, comment=""):
    """A TAP test that passes if the commands do."""
    settings = f"# assay: {comment}\n" if comment else ""
    project.script(name, f"{settings}set -e\n{commands}\n{PASSING_TAP}")


def affected(project, *arguments, **options):
    """The statuses of the tests that ran."""
    run = project.run("--affected", *arguments, **options)
    assert run.report, run.err
    return run.statuses


def settle(project, *arguments):
    """All tests pass, and are unaffected from then on."""
    for _ in range(5):
        run = project.run("--affected", "-j1", *arguments)
        assert run.code == 0 and run.statuses, run.out + run.err
        why = project.assay("why", *arguments).out
        if "got a signal while" not in why:  # as a shell may, at any time, from its pipeline
            break
    assert project.listed("--affected", *arguments) == [], why


def reasons(project, test, *arguments):
    (entry,) = project.asked("why", test, *arguments)["tests"]
    assert entry["affected"] == bool(entry["reasons"])
    return "\n".join(entry["reasons"])


def add_odd_calls(project):
    """A static program, as ./odd."""
    source = REPOSITORY / "tests/trace/odd_calls.c"
    built = project.made_once("odd", lambda path: output_of("gcc", "-static", source, "-o", path))
    shutil.copy(built, project / "odd")
