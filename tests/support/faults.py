"""A C program with a fault for each occasion, and a container that forbids a system call."""

import shutil

from support.needs import need
from support.project import REPOSITORY, output_of

FAULTY = REPOSITORY / "tests/run/faulty.c"
FATAL = 0  # in place of an error: the filter kills the caller
BUILDS = {
    "plain": ["gcc", "-g"],
    "optimised": ["gcc", "-g", "-O2"],
    "clang": ["clang", "-g", "-O1"],
    "static": ["gcc", "-g", "-static"],
    "stripped": ["gcc", "-s"],
    "address": ["gcc", "-g", "-fsanitize=address"],
    "undefined": ["gcc", "-g", "-fsanitize=undefined"],
    "thread": ["gcc", "-g", "-fsanitize=thread"],
}


def add_faulty(project, build="plain"):
    """Puts it on the tests' PATH, as `faulty`."""
    command = [*BUILDS[build], "-w", "-fno-stack-protector", "-pthread", FAULTY, "-o"]
    need(command[0])
    program = project.made_once(f"faulty-{build}", lambda path: output_of(*command, path))
    folder = project.root.parent / "tools"
    folder.mkdir(exist_ok=True)
    shutil.copy(program, folder / "faulty")
    project.env["PATH"] += f":{folder}"
    if build in ("address", "undefined"):
        # The exit code 99 is for faults of assay's own.
        project.script("../tools/faulty", f'unset ASAN_OPTIONS UBSAN_OPTIONS; exec {program} "$@"')


def place_of(mark):
    """FILE:LINE of the line that has this comment."""
    lines = FAULTY.read_text().splitlines()
    (number,) = [n for n, line in enumerate(lines, 1) if f"/* {mark} */" in line]
    return f"faulty.c:{number}"


def without(project, call, error):
    """The words to put before a command."""
    source = REPOSITORY / "tests/run/without_call.c"
    program = project.made_once("without_call", lambda path: output_of("gcc", source, "-o", path))
    project.env["ASAN_OPTIONS"] += ":detect_leaks=0"  # that needs ptrace
    return program, call, error
