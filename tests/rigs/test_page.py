"""The HTML report, opened from disk in Chromium."""

import shutil

import pytest
from support.needs import need

need("selenium", "chromedriver")

from support.browser import chromium
from support.project import PASSING_TAP, wait_until
from support.samples import break_every_format, copy_examples, every_status, hostile_tests
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select


class Page:
    def __init__(self, driver, project):
        self.driver, self.project = driver, project

    def open(self, *arguments):
        """From another folder than the one it was written to, as after a download from CI."""
        self.project.assay(*arguments, "--html", "report")
        moved = self.project.root.parent / "down load"
        shutil.move(self.project / "report", moved)
        self.driver.get((moved / "index.html").as_uri())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def shows(self, selector, texts):
        wait_until(lambda: self.texts(selector) == texts)

    def click(self, text):
        self.driver.find_element(
            "xpath", f'//*[self::a or self::button][contains(., "{text}")]'
        ).click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def emulate(self, command, **parameters):
        self.driver.execute_cdp_cmd(f"Emulation.{command}", parameters)


@pytest.fixture
def page(project):
    with chromium() as driver:
        yield Page(driver, project)
        # This also holds whatever the page's policy kept from reaching the network.
        assert driver.get_log("browser") == []


def test_failures_come_first_with_their_changed_words(project, page):
    every_status(project)
    page.open()
    assert page.texts(".row .name") == "fails.test flaky.t ignored.t bug.t skips.t passes.t".split()
    assert page.texts(".old mark") == ["brown", "13"] and page.texts(".new mark") == ["red", "12"]
    old, new = page.all(".text.old, .text.new")
    assert old.rect["y"] == new.rect["y"] and old.rect["x"] < new.rect["x"]
    assert page.texts(".command code") == ["assay run fails.test", "assay accept fails.test"]


def test_search_filters_and_links_survive_a_reload(project, page):
    every_status(project)
    page.open()
    page.press("/", "NETWORK")
    page.shows(".row .name", ["skips.t"])
    page.press(Keys.BACKSPACE * 7)
    page.click("1 failed")
    page.click("1 passed")
    page.shows(".row .name", ["fails.test", "passes.t"])
    Select(page.all("[aria-label=format]")[0]).select_by_value("tap")
    page.driver.refresh()
    page.shows(".row .name", ["passes.t"])
    link = page.driver.find_element("link text", "Link").get_attribute("href")
    page.driver.get("about:blank")
    page.driver.get(link)
    assert page.texts("h2") == ["passes.t"] and len(page.all(".row")) == 6


def test_the_keyboard_is_enough(project, page):
    every_status(project)
    page.open()
    for keys, title in [("jj", "ignored.t"), (Keys.UP, "flaky.t"), ("jjp", "fails.test")]:
        page.press(keys)
        page.shows("h2", [title])
    page.press(Keys.ENTER, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert page.texts(".card [aria-pressed=true]") == ["Unified"]
    page.press("2")
    wait_until(lambda: page.all("canvas"))
    page.press("?")
    assert page.all("dialog")[0].is_displayed()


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
    assert [bar.get_attribute("class") for bar in page.all(".history span")] == ["pass", "fail"]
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


def test_a_narrow_screen_shows_one_pane_and_never_scrolls_sideways(project, page):
    project.printer("x" * 90 + ".test", "new " * 80 + "\n", "old " * 80 + "\n")
    page.emulate(
        "setDeviceMetricsOverride", width=360, height=700, deviceScaleFactor=1, mobile=False
    )
    page.open()
    wide = "return [...document.querySelectorAll('html, .list, .detail')].some(e => e.scrollWidth > 360)"
    assert not page.all(".detail")[0].is_displayed() and not page.driver.execute_script(wide)
    page.all(".row")[0].click()
    wait_until(page.all(".detail")[0].is_displayed)
    assert not page.all(".list")[0].is_displayed() and not page.driver.execute_script(wide)
    page.driver.back()
    wait_until(page.all(".list")[0].is_displayed)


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


def test_without_scripts_the_failures_are_plain_text(project, page):
    every_status(project)
    page.emulate("setScriptExecutionDisabled", value=True)
    page.open()
    assert "red fox" in page.all("body")[0].text
