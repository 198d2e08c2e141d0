"""What the HTML report makes of attempts, costs, groups and sanitizers' reports."""

import re

from opened_page import Keys, page
from support.project import PASSING_TAP, wait_until
from support.samples import every_status

MIB = 1 << 20


def scripts(project, names, body):
    for name in names.split():
        project.script(name, body)


def test_every_attempt_counts_in_the_list_and_the_timeline(project, page):
    scripts(project, "a.t b.t", PASSING_TAP)
    times = [
        {"status": "fail", "started": 0, "seconds": 0.002, "node": None},
        {"status": "pass", "started": 3, "seconds": 5, "node": None},
    ]
    retried = {"status": "flaky", "started": 0, "seconds": 0.002, "attempts": 2}
    page.open_with(
        {"a.t": {"started": 1, "seconds": 1}, "b.t": {**retried, "attempt_times": times}}
    )
    page.choose("order", "time")
    page.shows(".row .figure", ["5.0 s", "1.0 s"])
    assert page.texts(".attempts tbody tr") == ["1✕failed0 ms2 ms", "2✓passed3.0 s5.0 s"]
    page.click("Timeline")
    page.says("h2", "1 job slot, 75% busy")
    assert page.texts(".axis span")[-1] == "8.0 s"
    assert page.texts(".timeline td:nth-child(2)") == ["2 of 2", "", "1 of 2"]


def test_a_real_retry_is_on_the_timeline(project, page):
    every_status(project)
    page.open("flaky.t")
    page.click("Timeline")
    wait_until(lambda: sorted(page.texts(".timeline td:nth-child(2)")) == ["1 of 2", "2 of 2"])


def test_costs_are_shown_and_sort_the_list(project, page):
    scripts(project, "a.t b.t c.t", PASSING_TAP)
    doubled = {"cpu_seconds": 1.5, "peak_bytes": 300 * MIB, "usual_peak_bytes": 100 * MIB}
    page.open_with({"b.t": {"peak_bytes_at_most": 9 * MIB}, "c.t": doubled})
    page.choose("order", "memory")
    page.shows(".row .figure", ["300 MiB", "at most 9 MiB", ""])
    page.says(".facts", "CPU 1.5 s · memory 300 MiB")
    page.says(".message", "doubled: 300 MiB, where 100 MiB is usual")
    page.click("b.t")
    page.says(".facts", "memory at most 9 MiB")
    assert "CPU" not in page.texts(".facts")[0]
    page.click("1 with doubled memory")
    page.shows(".row .name", ["c.t"])


def test_recent_runs_show_the_costs_that_are_known(project, page):
    scripts(project, "a.t", PASSING_TAP)
    project.run()
    project.run()
    page.open()
    file = page.folder / "index.html"
    marks = '"recent":"0 pass 5 1500 307200 0,1 pass 5 -1 9216 1,2 pass 5"'
    file.write_text(re.sub('"recent":"[^"]*"', marks, file.read_text()))
    page.visit("")
    assert page.texts("details td:nth-child(4)") == ["1.5 s", "", ""]
    assert page.texts("details td:nth-child(5)") == ["300 MiB", "at most 9 MiB", ""]
    assert len(page.all(".chart")) == 2


def test_failures_that_are_alike_share_a_row_that_leads_to_them(project, page):
    scripts(project, "a.t b.t c.t d.t e.t", "exit 1")
    crash = {"group": {"id": "1f", "title": "SIGSEGV in <b>parse</b>"}}
    alone = {"group": {"id": "2e", "title": "alone"}}
    page.open_with({"a.t": crash, "b.t": alone, "c.t": crash, "e.t": crash})
    folded = ["3 tests fail alike", "b.t", "d.t"]
    assert page.texts(".row .name") == folded
    assert page.texts(".row.group .cut") == ["SIGSEGV in <b>parse</b>"]
    for enter in (lambda: page.press(Keys.ENTER), lambda: page.click("3 tests fail alike")):
        enter()
        page.shows(".row .name", ["a.t", "c.t", "e.t"])
        assert page.fragment == "#group=1f"
        page.driver.back()
        page.shows(".row .name", folded)
    page.visit("#test=b.t")
    assert not page.all(".alike")
    page.visit("#test=e.t")
    assert page.texts("[aria-selected=true] .name") == folded[:1]
    page.click("2 other tests fail alike")
    page.shows(".row .name", ["a.t", "c.t", "e.t"])
    page.click("Fail alike: SIGSEGV")
    page.shows(".row .name", folded)


def test_a_sanitizers_reports_on_a_passing_test_stand_out(project, page):
    scripts(project, "a.t b.t", PASSING_TAP)
    page.open_with({"b.t": {"sanitizer_reports": 2}})
    assert page.texts(".row .name") == ["b.t", "a.t"] and page.texts(".row .alert") == ["sanitizer"]
    page.says(".message", "2 sanitizer reports")
    assert page.texts("h1 a") == ["1 with sanitizer reports"]
    page.all("h1 a")[0].click()
    page.shows(".row .name", ["b.t"])
    page.all(".chip.alert[aria-pressed=true]")[0].click()
    page.shows(".row .name", ["b.t", "a.t"])


def test_the_command_to_repeat_a_test_by_hand_can_be_copied(project, page):
    scripts(project, "a.t b.t", "exit 1")
    command = "cd /x && A='1  2' ./a.t </dev/null"
    page.open_with({"a.t": {"by_hand": command}})
    assert page.texts(".command code") == ["assay run a.t", command]
    page.all(".command button")[1].click()
    page.says(".command button", "Copied")
    assert page.pasted() == command
    page.visit("#test=b.t")
    assert page.texts(".command code") == ["assay run b.t"]
