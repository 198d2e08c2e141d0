"""The tutorial's commands, from an empty folder, print what it shows."""

import re
from pathlib import Path

from support.docs import FENCE
from support.project import ASSAY, REPOSITORY


def steps():
    """Each command, with its output."""
    for language, text in FENCE.findall((REPOSITORY / "docs/tutorial.md").read_text()):
        if language == "sh":
            yield text, ""
        else:
            for step in re.split(r"(?m)^\$ ", text)[1:]:
                yield step.split("\n", 1)


def without_times(text):
    return re.sub(r"\b\d+\.\d+s\b", "TIME", text)


def test_each_step_prints_what_the_tutorial_shows(project):
    project.env["PATH"] = f"{Path(ASSAY).parent}:{project.env['PATH']}"
    for command, shown in steps():
        process = project.command("sh", "-ec", f"exec 2>&1\n{command}")
        assert without_times(process.stdout.decode()) == without_times(shown), command
        assert process.returncode == shown.startswith("FAIL"), command
    assert project.read("tests/greet.test.ref") == "Hi, Ada!\nHi!\n"
