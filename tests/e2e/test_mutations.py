"""Whatever an example expects, it fails once that is changed by the least amount that matters."""

import random
import re
import struct

import pytest
from samples import copy_examples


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


def changed_samples(data, rng):
    """Of an AU file of 16 bits: the lowest bit of the first sample, the last, and one between."""
    (start,) = struct.unpack_from(">I", data, 4)
    for place in (start + 1, rng.randrange(start + 1, len(data), 2), len(data) - 1):
        yield data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


def changed_keywords(data, rng):
    for match in re.finditer(rb'^[^*\n].*\bEV_\w+="?', data, re.M):
        yield data[: match.end()] + b"1" + data[match.end() :]


def changed_exit(data, rng):
    yield data.replace(b"\n", b"\ntrap 'exit 3' EXIT\n", 1)


@pytest.mark.parametrize(
    "files, change, tests",
    [
        ("golden/*.ref", changed_text, "golden"),
        ("golden/*.test", changed_exit, "golden"),
        ("tap/sort.t", changed_exit, "tap"),
        ("filters/*.out", changed_text, "filters"),
        ("samples/console.c.ref", changed_text, "samples/console.c"),
        ("audio/answers/*.txt", changed_text, "audio/sanity-text.txt"),
        ("audio/answers/reverse.au", changed_samples, "audio/sanity-audio.txt"),
        ("audio/answers/swap.au", changed_samples, "audio/sanity-audio.txt"),
        ("board/cases/errors.py.exp", changed_text, "board/cases/errors.py"),
        ("ddtt/zlib/*.SCR", changed_keywords, "ddtt/zlib"),
        ("ddtt/sqlite/*.INC", changed_keywords, "ddtt/sqlite"),
    ],
)
def test_every_change_is_noticed(project, files, change, tests):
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
