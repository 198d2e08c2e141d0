"""Numbers that have no error to measure, and patterns on text that is not ASCII."""

import pytest


@pytest.mark.parametrize(
    "expected, actual, reason",
    [
        ("inf", "-inf", "an infinity matches only an infinity of the same sign"),
        ("2", "Infinity", "an infinity matches only an infinity of the same sign"),
        ("NaN", "2", "NaN matches only NaN"),
        ("1e99999", "2e99999", "the difference is too large to measure"),
        ("1.0000D+10", "1.0009D+10", "the error is 9e+06, the bound 1"),
    ],
)
def test_a_bad_number_is_explained(project, expected, actual, reason):
    project.printer("a.test", f"x = {actual}\n", f"x = {expected}\n")
    message = project.run("a.test", "--tolerance", "1").only["message"]
    assert message.endswith(f"{actual} should be {expected}: {reason}")


def test_scrub_replaces_any_bytes_and_keeps_the_others(project):
    project.suite("""tests = ["a.test"]\nscrub = [{ pattern = '/home/\\S+', with = "PATH" }]""")
    project.printer("a.test", "/home/josé/x é\n".encode() + b"\xe0 /home/jos\xe9/x \xff\n", "old\n")
    assert project.run("--accept").code == 0
    assert (project / "a.test.ref").read_bytes() == "PATH é\n".encode() + b"\xe0 PATH \xff\n"


def test_regex_lines_match_any_bytes(project):
    project.suite('tests = ["*.test"]\nmatch = "regex"')
    reference = b"\\S+ .*\ncaf\xe9 \\d+\n"
    project.printer("same.test", "josé ".encode() + b"\xe9!\ncaf\xe9 12\n", reference)
    project.printer("other.test", b"a b\ncaf\xe8 12\n", reference)
    assert project.run().statuses == {"same.test": "pass", "other.test": "fail"}


def test_a_filter_matches_outside_ascii(project):
    project.suite('tests = ["*.test"]')
    for name in ("josé.test", "jo se.test"):
        project.script(name, "true", "")
    assert project.listed("--filter", r"^\S+$") == ["josé.test"]
