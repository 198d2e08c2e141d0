"""The examples pass, and fail when something that matters changes."""

import pytest
from support.needs import need
from support.project import ASSAY
from support.samples import copy_examples, edit


@pytest.fixture
def examples(project):
    copy_examples(project)
    return project


def test_they_pass(examples):
    need("micro:bit")
    run = examples.run("examples")
    assert run.code == 0 and run.report["summary"]["known_bugs"] == 1, run.out
    assert run.report["summary"]["skipped"] == 0


def test_the_board_example_is_skipped_without_its_emulator(examples):
    run = examples.run("examples/board", env={"PATH": "/nowhere"})
    assert set(run.statuses.values()) == {"skip"} and "install qemu-system-arm" in run.out


@pytest.mark.parametrize(
    "file, old, new, test",
    [
        ("tap/sort.t", "'2 9 10' -n", "'2 9 10' -r", "tap/sort.t"),
        ("tap/paths.t", "'../lib'", "'lib'", "tap/paths.t"),
        ("golden/bin/slug", "\\L", "\\U", "golden/titles.test"),
        ("golden/bin/slug", "A-Za-z0-9", "a-z", "golden/accents.test"),
        ("golden/bin/slug", "exit 2", "exit 0", "golden/usage.test"),
        ("filters/join-lines.in", "-g", "-s", "filters/join-lines.sed"),
        ("samples/console.c", "&rest, 0", "&rest, 10", "samples/console.c"),
        ("samples/window.c", "1, 1, 4, 3", "1, 1, 4, 2", "samples/window.c"),
        ("audio/make-inputs", "triangle 500", "triangle 501", "audio/sanity-audio.txt:2"),
        ("audio/filters-audio.txt", "lowpass 600", "lowpass 601", "audio/filters-audio.txt:2"),
        ("audio/make-inputs", "gain -6", "gain -6.1", "audio/sanity-text.txt:1"),
        ("board/cases/errors.py", "0x10", "0x11", "board/cases/errors.py"),
        ("board/cases/uptime.py", "range(3)", "range(0)", "board/cases/uptime.py"),
        ("board/cases/pair/receiver.py", "209", "208", "board/cases/pair"),
    ],
)
def test_each_notices_a_change(examples, file, old, new, test):
    if file.startswith("board/"):
        need("micro:bit")
    edit(examples, f"examples/{file}", old, new)
    assert examples.run(f"examples/{test}").only["cause"] in ("check", "mismatch", "exit-code")


@pytest.mark.parametrize(
    "target, expected",
    [
        ("cui-tests", ["console.c"]),
        ("gui-tests", ["window.c"]),
        ("tests", ["console.c", "window.c"]),
    ],
)
def test_the_samples_makefile(examples, target, expected):
    made = examples.command("make", "-s", target, f"ASSAY={ASSAY}", cwd="examples/samples")
    passed = [
        line.split()[1] for line in made.stdout.decode().splitlines() if line.startswith("PASS")
    ]
    assert made.returncode == 0 and passed == [f"examples/samples/{name}" for name in expected]
