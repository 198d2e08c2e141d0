"""The device scripts that come with assay."""

import subprocess
from pathlib import Path

from support.project import ASSAY

DEVICES = Path(subprocess.check_output([ASSAY, "--device-dir"], text=True).strip())


def by_script(report):
    """Each status, by names such as dasd/READ."""
    return {test["id"].partition("devices/")[2][:-4]: test["status"] for test in report["tests"]}


def line_of(script, text):
    """The place of the first line that has this text, as a report gives it."""
    lines = (DEVICES / script).read_text().splitlines()
    return f"{script}:{1 + [text in line for line in lines].index(True)}"


def write_script(project, grammar, body):
    return project.write("T.SCR", f"@NEWALIAS d {grammar}.GRA\nd SET EV_STATUS=OK\n{body}\n")
