"""What a test needs from the system. Where that is missing the test is left out, and the run says
so; in CI and on Debian 12, which has everything, the test fails instead."""

import os
import platform
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

LEFT_OUT = "this system lacks "
FIRMWARE = Path("/usr/share/firmware-microbit-micropython/firmware.hex")
MODULES = ["aiosmtpd", "jsonschema", "junitparser", "selenium"]


def everything_is_due():
    system = platform.freedesktop_os_release()
    on_debian_12 = (system["ID"], system.get("VERSION_ID")) == ("debian", "12")
    return on_debian_12 or bool(os.environ.get("ASSAY_CI"))


def lack_of(thing):
    """A thing is a program, a path, one of MODULES, "micro:bit", "root", or a PART of assay."""
    if thing == "micro:bit":
        firmware = None if FIRMWARE.exists() else "the firmware in firmware-microbit-micropython"
        return firmware or lack_of("qemu-system-arm")
    if thing == "root":
        return None if os.geteuid() == 0 else "root's rights"
    if thing in MODULES:
        return None if find_spec(thing) else f"the Python module {thing}"
    if thing.isupper():
        parts = Path(os.environ.get("ASSAY", "")).parent.parent / "generated/build_parts.hpp"
        is_off = parts.exists() and f"ASSAY_WITHOUT_{thing} " in parts.read_text()
        return f"the library for assay's part {thing}" if is_off else None
    if thing.startswith("/"):
        return None if Path(thing).exists() else thing
    on_path = shutil.which(thing, path=f"{os.environ['PATH']}:/usr/sbin")
    return None if on_path else f"the program {thing}"


def need(*things):
    """In a test, a fixture, or at the top of a file."""
    for lack in filter(None, map(lack_of, things)):
        if everything_is_due():
            pytest.fail(LEFT_OUT + lack, pytrace=False)
        pytest.skip(LEFT_OUT + lack, allow_module_level=True)


def report_left_out(terminal):
    by_reason = {}
    for report in terminal.stats.get("skipped", []):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if reason.startswith(LEFT_OUT):
            by_reason.setdefault(reason, set()).add(report.nodeid)
    for reason, tests in sorted(by_reason.items()):
        terminal.section(f"left out, since {reason}", sep="-")
        for test in sorted(tests):
            terminal.line(test)
