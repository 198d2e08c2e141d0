"""What the HTML report holds. tests/rigs/test_page.py looks at it in a browser."""

import re

import pytest
from support.needs import need
from support.project import PASSING_TAP
from support.samples import page_data


def block_of(project, *arguments):
    project.assay(*arguments, "--html", "report")
    return page_data(project)["details"]["0"]["blocks"][0]


@pytest.mark.parametrize(
    "expected, actual, marked",
    [
        ("a brown fox, 13\n", "a red fox, 12\n", (["brown", "13"], ["red", "12"])),
        ("one two three\n", "one 2 3\n", (["two three"], ["2 3"])),
        ("1\n", "1 \n", ([""], ["·"])),
        ("tea\n", "tеa\n", (["tea"], [r"t\u{0435}a"])),
    ],
)
def test_the_changed_words_are_marked(project, expected, actual, marked):
    project.printer("a.test", actual, expected)
    ((_, _, left, right, _, _),) = block_of(project)["rows"]
    assert (left[1::2], right[1::2]) == marked


def peak_of(project, path):
    statistics = project.command("sox", path, "-n", "stat").stderr.decode()
    return float(re.search(r"Maximum amplitude: +(\S+)", statistics)[1])


@pytest.fixture
def quieter(project):
    need("sox")
    tone = "sox -D -n -r 8000 -b 16 -c 2 {} synth 0.5 sine 400 vol {}"
    project.command(*tone.format("tone.au", 0.5).split())
    project.write("a-audio.txt", tone.format("out.au", 0.49) + "\ttone.au\n")
    project.assay("--html", "report")
    return project


def waves_of(project):
    return page_data(project)["details"]["0"]["blocks"][1]["waves"]


def test_the_players_hold_both_sounds_and_their_difference_made_louder(quieter):
    tracks = waves_of(quieter)["tracks"]
    assert [track["peak"] for track in tracks] == pytest.approx([0.5, 0.49, 0.01], rel=0.02)
    heard = [peak_of(quieter, f"report/{track['link']}") for track in tracks]
    assert heard == pytest.approx([0.5, 0.49, 0.5], rel=0.02)
    assert [len(track["outlines"]) for track in tracks] == [2, 2, 2]


def test_a_reference_that_has_changed_is_not_drawn_as_the_expected_sound(quieter):
    quieter.write("report/notes.txt", "mine")
    assert quieter.assay("accept").code == quieter.assay("report", "--html", "report").code == 0
    assert waves_of(quieter) is None
    assert sorted(path.name for path in (quieter / "report").iterdir()) == [
        "index.html",
        "notes.txt",
    ]


def test_a_long_output_is_cut_and_linked(project):
    project.script("a.t", "seq 100000; exit 1")
    block = block_of(project)
    assert block["text"].endswith("100000\n") and len(block["text"]) < 200_000
    assert project.read(f"report/{block['link']}").count("\n") == 100_000


def test_a_stored_run_shows_no_history_from_after_it(project):
    for body in (PASSING_TAP, "exit 1", PASSING_TAP):
        project.script("a.t", body)
        project.run()
    project.assay("report", "2", "--html", "report")
    assert re.findall("[a-z]+", page_data(project)["tests"][0]["recent"]) == ["fail", "pass"]


def test_a_broken_coverage_block_costs_only_a_warning_on_the_page(project):
    project.script("a.t", f"# @START_TEST_COVERAGE@ m.f @END_TEST_COVERAGE@\n{PASSING_TAP}")
    project.script("b.t", f"# @START_TEST_COVERAGE@\n{PASSING_TAP}")
    project.write("m.txt", "f\ng\n")
    assert project.assay("--html", "report", "--exports", "m.txt").code == 0
    coverage = page_data(project)["head"]["coverage"]
    assert [api["tests"] for api in coverage["apis"]] == [["a.t"], []]
    assert "never closed" in coverage["warnings"][0]
