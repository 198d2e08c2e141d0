"""Finding one's way in the HTML report: its address, Back, the keys and the clipboard."""

import pytest
from opened_page import Keys, page
from support.project import PASSING_TAP, wait_until
from support.samples import every_status


def test_search_filters_and_links_survive_a_reload(project, page):
    every_status(project)
    page.open()
    page.press("/", "NETWORK")
    page.shows(".row .name", ["skips.t"])
    page.press(Keys.BACKSPACE * 7)
    page.click("1 failed")
    page.click("1 passed")
    page.shows(".row .name", ["fails.test", "passes.t"])
    page.choose("format", "tap")
    page.driver.refresh()
    page.shows(".row .name", ["passes.t"])
    page.visit("#test=passes.t")
    assert page.texts("h2") == ["passes.t"] and len(page.all(".row")) == 6


def test_the_keyboard_is_enough(project, page):
    every_status(project)
    page.open()
    for keys, title in [("jj", "ignored.t"), (Keys.UP, "flaky.t"), ("jjp", "fails.test")]:
        page.press(keys)
        page.shows("h2", [title])
    page.press(Keys.ENTER)
    while page.value("body", "document.activeElement.textContent") != "Unified":
        assert page.value(".detail", "e.contains(document.activeElement)")
        page.press(Keys.TAB)
    page.press(Keys.ENTER)
    assert page.texts(".card [aria-pressed=true]") == ["Unified"]
    page.press("2")
    wait_until(lambda: page.all("canvas"))
    page.press("?")
    assert page.all("dialog")[0].is_displayed()


def test_back_undoes_a_whole_search_or_one_filter(project, page):
    every_status(project)
    page.open()
    page.press("/", "pass")
    page.click("1 passed")
    page.choose("order", "time")
    for fragment in ["#search=pass&status=pass", "#search=pass", ""]:
        page.driver.back()
        wait_until(lambda: page.fragment == fragment)
    wait_until(lambda: len(page.all(".row")) == 6)
    assert page.value("input", "e.value") == ""


def test_a_test_that_the_filters_hide_is_not_called_missing(project, page):
    every_status(project)
    page.open()
    page.visit("#status=fail&search=passes")
    assert "no such" not in page.texts("main")[0] and "hide 1 test" in page.texts(".empty")[0]
    page.click("Clear them")
    page.shows("h2", ["passes.t"])
    page.visit("#status=fail&test=passes.t")
    assert page.texts("h2") == ["passes.t"] and page.in_sight(".unlisted")
    page.visit("#test=passes.t")
    assert not page.all(".unlisted")[0].is_displayed()
    page.visit("#test=gone.t")
    page.says(".detail", "no test called gone.t")


def test_the_coverage_filters_are_in_the_address(project, page):
    project.script("a.t", f"# @START_TEST_COVERAGE@ m.read @END_TEST_COVERAGE@\n{PASSING_TAP}")
    project.write("m.txt", "read\nreadv\nwrite\n")
    page.open("--exports", "m.txt")
    page.visit("#tab=coverage")
    page.all("input")[0].send_keys("read")
    page.click("Untested")
    page.driver.refresh()
    page.shows(".apis td:first-child", ["readv"])
    page.driver.back()
    page.shows(".apis td:first-child", ["read", "readv"])


NO_CLIPBOARD = "delete Navigator.prototype.clipboard"


@pytest.mark.parametrize("browser", ["", NO_CLIPBOARD])
def test_a_command_and_a_link_with_its_filters_are_copied(project, page, browser):
    every_status(project)
    page.open()
    page.driver.execute_script(browser)
    page.all(".command button")[0].click()
    page.says(".command button", "Copied")
    assert page.pasted() == "assay run fails.test"
    page.click("1 failed")
    page.click("Copy link")
    page.shows(".own", ["Copied"])
    assert page.pasted().endswith("index.html#status=fail&test=fails.test")


def test_a_browser_that_will_not_copy_gets_the_command_selected(project, page):
    every_status(project)
    page.open()
    page.driver.execute_script(f"{NO_CLIPBOARD}; document.execCommand = () => false")
    page.all(".command button")[0].click()
    page.says(".command button", "Press Ctrl+C")
    assert page.value("body", "getSelection().toString()").strip() == "assay run fails.test"
