"""The HTML report on screens of several sizes, and the place that its list keeps."""

import pytest
from opened_page import DESKTOP, LANDSCAPE, PORTRAIT, Keys, ddtt_script, page
from support.project import PASSING_TAP, wait_until
from support.samples import every_status


def test_a_narrow_screen_shows_one_pane_and_never_scrolls_sideways(project, page):
    project.printer("x" * 90 + ".test", "new " * 80 + "\n", "old " * 80 + "\n")
    page.resize((360, 700))
    page.open()
    wide = "return [...document.querySelectorAll('html, .list, .detail')].some(e => e.scrollWidth > 360)"
    assert not page.all(".detail")[0].is_displayed() and not page.driver.execute_script(wide)
    page.all(".row")[0].click()
    wait_until(page.all(".detail")[0].is_displayed)
    assert not page.all(".list")[0].is_displayed() and not page.driver.execute_script(wide)
    page.driver.back()
    wait_until(page.all(".list")[0].is_displayed)


PLACE = 48 * 40  # the row of 40.t is at the top


def open_scrolled(project, page, size):
    for number in range(80):
        project.script(f"{number:02}.t", PASSING_TAP)
    page.resize(size)
    page.open()
    page.value(".list", f"e.scrollTop = {PLACE}")


def is_in_place(page):
    page.settle()
    return page.value(".list", "e.clientHeight > 0 && e.scrollTop") == PLACE


@pytest.mark.parametrize("size", [DESKTOP, PORTRAIT])
def test_the_list_keeps_its_place(project, page, size):
    open_scrolled(project, page, size)
    for leave in (page.driver.back, lambda: page.press(Keys.ESCAPE)):
        page.click("43.t")
        wait_until(lambda: page.in_sight("h2") and page.texts("h2") == ["43.t"])
        leave()
        wait_until(lambda: is_in_place(page))
    page.click("Timeline")
    wait_until(lambda: page.all("canvas"))
    page.driver.back()
    wait_until(lambda: is_in_place(page))
    page.press("/", "7")
    wait_until(lambda: len(page.all(".row")) < 80)
    page.driver.back()
    wait_until(lambda: is_in_place(page))


def test_a_resize_leaves_the_list_where_it_was(project, page):
    open_scrolled(project, page, DESKTOP)
    for size in (LANDSCAPE, PORTRAIT, DESKTOP):
        page.resize(size)
        assert is_in_place(page)


def test_the_keys_go_on_from_the_test_that_a_phone_came_back_from(project, page):
    open_scrolled(project, page, PORTRAIT)
    page.visit("#test=70.t")
    page.press(Keys.ESCAPE)
    wait_until(lambda: page.in_sight("[aria-selected=true]"))
    page.press("j")
    page.shows("h2", ["71.t"])


def test_all_tests_returns_to_the_latest_search(project, page):
    every_status(project)
    page.resize(PORTRAIT)
    page.open()
    for letters, search in [("fai", "fai"), ("ls.te", "fails.te")]:
        page.all("input")[0].send_keys(letters)
        page.click("fails.test")
        wait_until(lambda: page.in_sight(".back"))
        page.click("All tests")
        wait_until(lambda: page.fragment == f"#search={search}" and page.in_sight("input"))


def test_a_phone_gives_a_log_its_width_and_opens_it_at_the_error(project, page):
    ddtt_script(project, calls_around_error=100)
    page.resize(PORTRAIT)
    page.open()
    page.settle()
    page.all(".row")[0].click()
    wait_until(lambda: page.in_sight(".back"))
    page.value(".scroll", "e.scrollIntoView()")
    wait_until(lambda: page.in_sight(".wrong"))
    assert page.value(".wrong td:last-child", "e.clientWidth") > 320


def test_a_phone_on_its_side_has_room_for_the_list(project, page):
    every_status(project)
    page.resize(LANDSCAPE)
    page.open()
    assert page.value(".list", "e.clientHeight") >= 4 * 48


def test_a_long_name_keeps_its_variant(project, page):
    project.script(f"{'folder' * 9}/{'name' * 20}.t", PASSING_TAP)
    page.open("--variant", "debug")
    assert page.texts(".variant") == [" [debug]"] and page.in_sight(".variant")
    assert page.value(".variant", "e.scrollWidth <= e.clientWidth")
