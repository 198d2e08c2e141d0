"""What the HTML report shows of a run and of each test."""

import pytest
from opened_page import ActionChains, ddtt_script, page
from support.needs import need
from support.project import PASSING_TAP, wait_until
from support.samples import break_every_format, copy_examples, edit, every_status, hostile_tests


def test_failures_come_first_with_their_changed_words(project, page):
    every_status(project)
    page.open()
    assert page.texts(".row .name") == "fails.test flaky.t ignored.t bug.t skips.t passes.t".split()
    assert page.texts(".old mark") == ["brown", "13"] and page.texts(".new mark") == ["red", "12"]
    old, new = page.all(".text.old, .text.new")
    assert old.rect["y"] == new.rect["y"] and old.rect["x"] < new.rect["x"]
    assert page.texts(".command code")[:2] == ["assay run fails.test", "assay accept fails.test"]


def test_hostile_text_stays_text(project, page):
    hostile_tests(project)
    page.open()
    seen = ""
    for _ in range(3):
        seen += page.texts(".detail")[0]
        assert not page.all("img")
        page.press("j")
    page.press("2")
    assert seen.count("<script>window.hacked=1</script>") >= 3 and r"\x1b[31m\x07" in seen
    assert page.driver.execute_script("return window.hacked") is None and not page.all("img")


def test_every_format_shows_its_own_evidence(project, page):
    copy_examples(project)
    project.run()
    break_every_format(project)
    page.open()
    assert page.texts(".track b") == ["expected", "actual", "difference"]
    assert all(path.size["height"] > 10 for path in page.all(".wave path"))
    lengths = "return [...document.querySelectorAll('audio')].map(player => player.duration)"
    wait_until(lambda: page.driver.execute_script(lengths) == [0.05] * 3)
    page.click("errors.py")
    wait_until(lambda: any("soft reboot" in row for row in page.texts(".entries tr:not(.sent)")))
    assert page.value(".history", "[...e.children].map(bar => bar.className)") == ["pass", "fail"]
    page.click("WRITERS.SCR")
    wait_until(lambda: len(page.all(".entries .wrong")) == 3)
    page.click("Thread 2")
    assert set(page.texts(".entries td:nth-child(2)")) == {"thread 2"}
    page.click("API coverage")
    wait_until(lambda: any("strtol" in row and "console.c" in row for row in page.texts("tr")))


def test_variants_and_the_timeline_lead_to_tests(project, page):
    project.script("a.test", "sleep 0.3; echo $TEST_VARIANT", "x\n")
    project.script("b.t", f"sleep 0.3; {PASSING_TAP}")
    page.open("-j2", "--variant", "x,y")
    page.click("Variants")
    page.shows("tbody tr:has(.line)", ["a.test✓passed✕failed", "b.t✓passed✓passed"])
    page.all(".grid a.fail")[0].click()
    page.shows("h2", ["a.test [y]"])
    page.click("Timeline")
    wait_until(lambda: page.texts("h2")[0].startswith("2 job slots"))
    ActionChains(page.driver).move_to_element(page.all("canvas")[0]).move_by_offset(
        300, -15
    ).click().perform()
    wait_until(lambda: page.texts("h2")[0].endswith("[y]"))


def test_dark_and_light(project, page):
    every_status(project)
    page.open()
    red = lambda: int(
        page.all("body")[0].value_of_css_property("background-color")[5:].split(",")[0]
    )
    assert red() > 200
    page.emulate("setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
    wait_until(lambda: red() < 50)
    page.click("Theme")
    assert red() > 200


def test_a_large_run_loads_its_rows_and_details_as_they_are_needed(project, page):
    for number in range(400):
        project.script(f"{number:03}.t", f"seq 3000; echo end of {number}; exit 1")
    page.open()
    assert len(page.all(".row")) < 200 and len(page.all("script")) == 2
    page.driver.execute_script("document.querySelector('.list').scrollTop = 1e6")
    wait_until(lambda: "399.t" in page.texts(".row .name"))
    page.click("399.t")
    wait_until(lambda: "end of 399" in page.texts(".detail")[0])
    assert len(page.all("script")) == 3


def test_search_finds_failed_checks_without_loading_their_details(project, page):
    for number in range(40):
        check = f"echo 1..2; echo not ok 1; echo 'not ok 2 - sum'; echo '# wanted Pear{number}x'"
        project.script(f"{number:02}.t", f"seq 30000 >&2; {check}")
    page.open()
    for number in (0, 39):
        page.visit("#test=00.t")
        page.press("/", f"wanted pear{number}x")
        page.shows(".row .name", [f"{number:02}.t"])
    page.visit("#search=pear39x&test=00.t")
    page.shows(".row .name", ["39.t"])
    assert len(page.all("script[src]")) == 1


def test_search_finds_failed_checks_in_merged_shards(project, page):
    project.script("a.t", "echo 1..1; echo not ok; echo '# wanted a pear'")
    project.script("b.t", "exit 1")
    page.open_with({})
    page.press("/", "pear")
    page.shows(".row .name", ["a.t"])


def test_a_known_bug_shows_its_diff(project, page):
    project.printer("a.test", "wrong\n", "right\n")
    project.run("--accept", "--known-bug")
    page.open()
    assert page.texts(".detail .badge")[0] == "known bug"
    assert page.texts(".text.old, .text.new") == ["right", "wrong"]


def test_the_commands_stand_above_a_long_diff(project, page):
    project.script("a.test", "seq 400", "".join(f"old {n}\n" for n in range(400)))
    page.open()
    assert len(page.all(".diff tr")) > 300 and page.in_sight(".command + .command")


def test_the_history_counts_flaky_runs(project, page):
    every_status(project)
    for _ in range(3):
        project.run("flaky.t")
    page.open("flaky.t")
    page.says(".title", "flaky in 4 of its last 4 runs")


@pytest.mark.parametrize("settings", ["", "# assay: known-bug = 'later'"])
def test_a_long_output_shows_its_first_error_unwrapped(project, page, settings):
    line = "a.c:3: error: " + "no luck  " * 40
    project.script("a.test", f"{settings}\nseq 50000; echo '{line}'; seq 50000; exit 1")
    page.open()
    assert "first error, on line 50001" in page.texts(".title")[0]
    assert page.texts(".card pre")[0].splitlines()[2] == f"  {line}"
    assert page.value(".card pre", "e.scrollWidth > e.clientWidth")
    page.press("/", "luck")
    page.shows(".row .name", ["a.test"])


def test_a_long_log_opens_at_its_first_error(project, page):
    ddtt_script(project, calls_around_error=3000)
    page.open()
    wait_until(lambda: page.in_sight(".wrong"))
    page.says(".title", "the first error and the end of")
    assert len(page.all(".entries .gap")) == 1 and "X=2999" in page.texts(".entries")[0][-300:]


def test_a_long_transcript_opens_at_its_first_error(project, page):
    copy_examples(project)
    need("micro:bit")
    # Many errors, since a pause in the traffic may split one.
    noise = r"""print('FATAL: early\n' * 20)
for i in range(100):
    print('\n' * 99)
"""
    edit(project, "examples/board/cases/errors.py", "try:", noise + "try:")
    page.open("examples/board/cases/errors.py")
    page.says(".title", "the first error and the end of")
    assert len(page.all(".wrong")) == 1 and "FATAL" in page.texts(".wrong")[0]


def test_without_scripts_the_failures_are_plain_text(project, page):
    every_status(project)
    page.emulate("setScriptExecutionDisabled", value=True)
    page.open()
    assert "red fox" in page.all("body")[0].text
