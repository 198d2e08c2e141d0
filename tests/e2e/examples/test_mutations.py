"""Whatever an example expects, it fails once that is changed by the least amount that matters."""

import random
import re
import struct
import subprocess

import pytest
from support.all_formats import SUITES, AllFormats
from support.needs import need
from support.puppets import FRAMEWORKS
from support.samples import copy_examples


def changed_bytes(data, rng):
    places = [match.start() for match in re.finditer(rb"[a-z]", data)] or [0]
    for place in rng.sample(places, min(3, len(places))):
        yield data[:place] + (b"q" if data[place : place + 1] != b"q" else b"z") + data[place + 1 :]


def changed_lines(data, rng):
    lines = data.splitlines(keepends=True)
    for place in {0, rng.randrange(len(lines)), len(lines) - 1}:
        yield b"".join(lines[:place] + lines[place + 1 :])
    yield data + lines[-1]


def changed_text(data, rng):
    return [*changed_bytes(data, rng), *changed_lines(data, rng)]


def changed_keywords(data, rng):
    for match in re.finditer(rb'^[^*\n].*\bEV_\w+="?', data, re.M):
        yield data[: match.end()] + b"1" + data[match.end() :]


def changed_exit(data, rng):
    yield data.replace(b"\n", b"\ntrap 'exit 3' EXIT\n", 1)


def replaced(old, new):
    return lambda data, rng: [data.replace(old, new)]


@pytest.mark.parametrize(
    "files, change, tests",
    [
        ("golden/*.ref", changed_text, "golden"),
        ("golden/*.test", changed_exit, "golden"),
        ("golden/*.diff", replaced(b"+cr-me", b"+cr-ma"), "golden"),
        ("tap/sort.t", changed_exit, "tap"),
        ("tap/paths.t", replaced(b"'a/b/c'", b"'a/b/d'"), "tap"),
        ("tap/paths.t", replaced(b"done_testing;", b""), "tap"),
        ("filters/*.out", changed_text, "filters"),
        ("samples/console.c.ref", changed_text, "samples/console.c"),
        ("samples/window.c.ref", changed_text, "samples/window.c"),
        ("audio/answers/*.txt", changed_text, "audio/sanity-text.txt"),
        (
            "audio/sanity-audio.txt",
            replaced(b"--info duet", b"--info duel"),
            "audio/sanity-audio.txt",
        ),
        (
            "board/cases/checksum.py",
            replaced(b"65521", b"len(__import__('sys').platform)"),
            "board/cases/checksum.py",
        ),
        ("board/cases/uptime.py.exp", changed_bytes, "board/cases/uptime.py"),
        ("board/cases/reboot.json", replaced(b'"CTRL-D", ', b""), "board/cases/reboot.json"),
        ("board/cases/pair/*.exp", changed_lines, "board/cases/pair"),
        ("board/cases/errors.py.exp", changed_text, "board/cases/errors.py"),
        ("ddtt/zlib/*.SCR", changed_keywords, "ddtt/zlib"),
        ("ddtt/sqlite/*.INC", changed_keywords, "ddtt/sqlite"),
    ],
)
def test_every_change_is_noticed(project, files, change, tests):
    if files.startswith("board/"):
        need("micro:bit")
    copy_examples(project)
    rng = random.Random(1)
    tried = 0
    for path in sorted((project / "examples").glob(files)):
        original = path.read_bytes()
        for mutant in change(original, rng):
            path.write_bytes(mutant)
            assert project.run(f"examples/{tests}").code == 1, (path.name, mutant[:1000])
            tried += 1
        path.write_bytes(original)
    assert tried > 0 and project.run(f"examples/{tests}").code == 0


@pytest.mark.parametrize(
    "answer, step",
    [
        ("reverse.au", 2**-15),
        ("swap.au", 2**-15),
        ("trim.flac", 2**-15),
        ("lowpass.wav", 2e-4),
        ("resample.au", 2e-4),
    ],
)
def test_one_changed_sample_is_noticed(project, answer, step):
    copy_examples(project)
    path = project / "examples/audio/answers" / answer
    data = subprocess.check_output(["sox", path, "-t", "au", "-e", "float", "-b", "32", "-"])
    (start,) = struct.unpack_from(">I", data, 4)
    for place in (start, random.Random(1).randrange(start, len(data), 4), len(data) - 4):
        (sample,) = struct.unpack_from(">f", data, place)
        path.write_bytes(data[:place] + struct.pack(">f", sample + step) + data[place + 4 :])
        run = project.run("examples/audio")
        assert run.code == 1 and f"{answer}: 1 of " in run.out


def check_fails(data, rng):
    for ending in [b"false", b"exit 3", b"kill -SEGV $$"]:
        yield data.replace(b"true", ending)


def changed_output(data, rng):
    command, output = data.splitlines(keepends=True)
    return [command + b"  " + text for text in changed_bytes(output[2:], rng)] + [data + output]


def case_ends_badly(data, rng):
    for action in [b"fail", b"crash", b"exit", b"throw", b"leak"]:
        yield data.replace(b"check", action, 1)


@pytest.mark.parametrize(
    "suite, file, change",
    [
        *[(suite, "../checks/second", check_fails) for suite in SUITES],
        *[(suite, f"{suite}/prog.plan", case_ends_badly) for suite in FRAMEWORKS],
        ("exit", "exit/first.sh", changed_exit),
        ("cram", "cram/first.t", changed_output),
        ("cram", "cram/first.t", replaced(b"code 0\n", b"code 0\n  [1]\n")),
        ("ktap", "ktap/first.sh", replaced(b"version 1;", b"version 1; echo 1..2;")),
        ("ktap", "ktap/first.sh", replaced(b"echo ok 1", b"echo ok 2")),
        (
            "kselftest",
            "kselftest/a/first",
            replaced(b"\ncheck", b"\necho not ok 1; check"),
        ),
        ("micropython", "micropython/first.py.exp", changed_text),
        ("ctest", "ctest/CTestTestfile.cmake", replaced(b'"third")', b'"fourth")')),
        ("meson", "../bin/check", changed_exit),
        ("automake", "first", changed_exit),
        (
            "atf",
            "atf/prog",
            replaced(b"atf_fail no", b"atf_fail no; atf_expect_fail bug"),
        ),
        ("winetest", "winetest/a.exe", replaced(b"$? failures", b"1 failure")),
        ("winetest", "winetest/a.exe", replaced(b"0020:$1", b"0020:other")),
    ],
)
def test_every_change_is_noticed_in_each_format(project, suite, file, change):
    AllFormats(project, [suite])
    assert project.run().code == 0
    for mutant in change((project / file).read_bytes(), random.Random(1)):
        project.write(file, mutant)
        assert project.run("--stacks", "never").code == 1, mutant
