"""cram itself judges the same generated transcripts."""

import random
import re

import pytest

# Each command, with lines that it may be expected to print.
COMMANDS = {
    "true": [""],
    "false": ["[1]", "[2]", "[?] (glob)", r"\[\d\] (re)"],
    "echo ab": [
        "ab",
        "a (re)",
        "a. (re)",
        "a|b (re)",
        "x|  ab (re)",
        "x|ab (re)",
        "ab ",
        "(?i)AB (re)",
    ],
    "echo ab >&2": [
        "a* (glob)",
        "? (glob)",
        r"\x61b (esc)",
        r"\141b (esc)",
        r"a\hb|  ab (re)",
        "*** (re)",
    ],
    "echo '*?\\'": [r"\*\?\\ (glob)", r"\*\? (glob)", "*?\\"],
    "echo 'x (re)'": ["x (re)", "x", r"x \(re\) (re)"],
    "printf ab": ["ab", "ab (no-eol)", "a* (glob)", r"ab \(no-eol\) (re)"],
    r"printf 'a\tb\n'": [
        r"a\tb (esc)",
        "a\tb",
        r"a\x09b (esc)",
        "a?b (glob)",
        r"a\\tb \(esc\) (re)",
    ],
    r"printf 'a\r\n'": [r"a\r (esc)", "a"],
    r"printf 'a\rb\n'": [r"a\rb (esc)", "a\\r (no-eol) (esc)\n  b"],
    "echo é": ["é", r"\xc3\xa9 (esc)", ". (re)", "* (glob)"],
    "echo; echo a": ["\n  a", "a", "\nprose\n  a"],
    "cat <<E\n  > $TESTFILE\n  > E": ["*.t (glob)", "a.t"],
    "cat": [""],
    "no_such_program": ["/bin/sh: *: no_such_program: not found (glob)\n  [127]", "[127]"],
    "no_such_program 2>&1 | tr -dc 0-9": ["2 (no-eol)", "4 (no-eol)", "6 (no-eol)"],
    "echo $?": ["0", "1"],
    "if false; then": [""],
    "fi": [""],
    "set -e": [""],
    "echo a; exit": ["a", "a (no-eol)"],
    "exit 3": ["[3]"],
    "exit 80": [""],
    "trap 'echo bye' EXIT": ["bye"],
    "exec >/dev/null": [""],
}


def random_transcript(rng):
    text = rng.choice(["", "", "Prose.\n", "\n"])
    for command in rng.choices(list(COMMANDS), k=rng.choice([1, 1, 2, 2, 3])):
        text += f"  $ {command}\n"
        expected = rng.choice(COMMANDS[command])
        text += f"  {expected}\n" if expected and rng.random() < 0.9 else ""
        text += rng.choice(["", "", "", "\n", "Prose.\n", " $ false\n"])
    return text.removesuffix("\n") if rng.random() < 0.1 else text


def cram_statuses(project):
    words = {"passed": "pass", "failed": "fail", "skipped": "skip"}
    report = project.command("cram3", "-qv", "t").stdout.decode()
    return {name: words[word] for name, word in re.findall(r"^(t/\S+): (\w+)$", report, re.M)}


@pytest.mark.parametrize("seed", range(3))
def test_the_verdicts_are_crams_before_and_after_accepting(project, seed):
    rng = random.Random(seed)
    for number in range(200):
        project.write(f"t/{number}.t", random_transcript(rng))
    before = project.files()
    statuses = project.run().statuses
    assert project.files() == before
    differing = {name for name, status in cram_statuses(project).items() ^ statuses.items()}
    assert [project.read(name) for name in differing] == []
    assert 50 < list(statuses.values()).count("pass") < 150

    accepted = re.findall(r"^updated (\S+)$", project.assay("accept").out, re.M)
    assert len(accepted) > 30
    statuses |= dict.fromkeys(accepted, "pass")
    assert cram_statuses(project) == statuses == project.run().statuses
    for name, text in before.items():
        fixed = re.compile(r"^(?:  [$>] .*|(?!  ).+)$", re.M)
        assert fixed.findall(project.read(name)) == fixed.findall(text.decode())
