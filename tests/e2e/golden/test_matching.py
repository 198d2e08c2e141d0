"""Text that may differ: numbers within a tolerance, white space, and regex lines."""

import random
import re

import pytest


def test_a_number_out_of_bounds_is_pointed_at(project):
    project.printer(
        "a.test", "f 440.001 Hz\ng 0.5 1.75\nend 1e-012\n", "f 440 Hz\ng 0.5 1.5\nend 1e-12\n"
    )
    assert project.run("--tolerance", "0.25").code == 0
    run = project.run("--tolerance", "0.01")
    assert "on line 2, 1.75 should be 1.5: the error is 0.25, the bound 0.01" in run.only["message"]
    assert "    2 | g 0.5 1.75\n      |       ^^^^\n" in run.out
    assert "| f 440.001" not in run.out and "--tolerance 0.01" in run.out
    assert project.run("--tolerance", "nan").code == 2


def test_the_flag_leaves_the_relative_bound(project):
    project.printer("a.test", "1010 0.4\n", "1000 0\n")
    project.suite('tests = ["a.test"]\ntolerance = { rel = 0.01 }')
    assert project.run().code == 1 and project.run("--tolerance", "0.5").code == 0


def test_white_space_counts_as_for_diff_b(project):
    choose = random.Random(1).choice
    gaps = ["", " ", " ", "  ", "\t", " \r"]
    expected = {}
    for number in range(150):
        left, right = (
            f"{choose(gaps)}a{choose(gaps)}b{choose(gaps)}" + choose(["\n", "\n", "\n", "", "\n\n"])
            for _ in range(2)
        )
        name = f"{number}.test"
        project.printer(name, left, right)
        differs = project.command("diff", "-b", f"{name}.ref", f"{name}.data").returncode
        expected[name] = "fail" if differs else "pass"
    project.suite('tests = ["*.test"]\nwhitespace = "amount"')
    assert project.run().statuses == expected and set(expected.values()) == {"pass", "fail"}


@pytest.fixture
def regex(project):
    project.suite('tests = ["a.test"]\nmatch = "regex"')
    return project


def test_regex_lines_show_where_matching_stopped(regex):
    regex.printer("a.test", "pid 12\nx\ny\nsum 5\n", "pid \\d+\n########\nx\ny\nsum [0-4]\n")
    run = regex.run()
    assert "line 5 does not match line 4 of the output" in run.only["message"]
    assert [line.split() for line in run.out.splitlines() if "pid" in line or "sum" in line] == [
        ["1", "pid", "\\d+", "pid", "12"],
        ["5", "sum", "[0-4]", "|", "sum", "5"],
    ]


def python_matches(patterns, lines):
    if not patterns:
        return not lines
    pattern = patterns[0].removeprefix("########")
    repeats = pattern != patterns[0]
    if repeats and python_matches(patterns[1:], lines):
        return True
    fits = lines and (repeats and not pattern or re.fullmatch(pattern, lines[0]))
    return bool(fits) and python_matches(patterns if repeats else patterns[1:], lines[1:])


def test_generated_references_get_pythons_verdict(project):
    rng = random.Random(3)
    # Each piece of a pattern, with text that it matches and text that nearly does.
    pieces = {
        "a": ["a", "A"], "b?": ["b", "", "bb"], r"\d+": ["7", "42", "٣", "x"], ".": ["é", " ", ""],
        r"\.": [".", "x"], "(a|bc)": ["bc", "a", "b"], r"\w{2}": ["é_", "a-"], r"\s*": [" ", "\t", ""],
        "[^a-c]": ["d", "b"], "a{,2}": ["aa", "aaa"], "x|y": ["x", "y", "xy"], "$": ["", "z"], r"\Z": [""],
    }  # fmt: skip
    expected = {}
    for number in range(400):
        patterns, lines = [], []
        for _ in range(rng.randint(1, 4)):
            parts = rng.choices(list(pieces), k=rng.randrange(3))
            repeats = rng.random() < 0.4
            patterns.append("########" * repeats + "".join(parts))
            for _ in range(rng.randrange(3) if repeats else 1):
                lines.append("".join(rng.choice([pieces[p][0]] * 4 + pieces[p]) for p in parts))
        project.printer(
            f"{number}.test", *("".join(f"{line}\n" for line in side) for side in (lines, patterns))
        )
        expected[f"{number}.test"] = "pass" if python_matches(patterns, lines) else "fail"
    project.suite('tests = ["*.test"]\nmatch = "regex"')
    assert project.run().statuses == expected
    assert 80 < list(expected.values()).count("pass") < 320


def test_a_bad_pattern_is_blamed(regex):
    regex.printer("a.test", "a\n", "a\n(b\n")
    run = regex.run()
    assert run.verdict == ("fail", "setup") and "a.test.ref:2: bad pattern" in run.out


def test_accept_keeps_the_patterns_that_still_match(regex):
    regex.script("a.test", "echo pid $$; echo 'sum (5)'", "pid \\d+\nsum 4\n")
    assert regex.run("--accept", "--known-bug").verdict == ("known-bug", None)
    assert regex.run().verdict == ("known-bug", None)
    (regex / "a.test.ref.diff").unlink()
    assert regex.run("--accept").code == 0
    assert regex.read("a.test.ref") == "pid \\d+\nsum \\(5\\)\n"
