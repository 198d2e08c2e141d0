"""The HTML report, opened from disk in Chromium, as its tests see it."""

import json
import shutil

import pytest
from support.needs import need

need("selenium", "chromedriver")

from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from support.browser import chromium
from support.project import wait_until

DESKTOP, PORTRAIT, LANDSCAPE = (1300, 700), (390, 844), (844, 390)


def ddtt_script(project, calls_around_error):
    """One whose log has a single error, in its middle."""
    grammar = 'ABS $DLL=libc.so.6 $FUNC=abs $CALL="int R(int X)" $EXPECTED R=NUM'
    calls = "".join(f"c ABS X={n} EV_R={n}\n" for n in range(calls_around_error))
    project.write("C.GRA", grammar)
    project.write("A.SCR", f"@THREAD a.log @NEWALIAS c C.GRA\n{calls}c ABS X=1 EV_R=2\n{calls}")


class Page:
    def __init__(self, driver, project):
        self.driver, self.project = driver, project

    def open(self, *arguments):
        """From another folder than the one it was written to, as after a download from CI."""
        self.project.assay(*arguments, "--html", "report")
        self.folder = self.project.root.parent / "down load"
        shutil.move(self.project / "report", self.folder)
        self.visit("")

    def open_with(self, facts):
        """Runs the tests, and adds keys to their JSON entries, by id."""
        report = self.project.run("--shard", "1/1").report
        for test in report["tests"]:
            for key in ("cpu_seconds", "peak_bytes", "peak_bytes_at_most", "group", "by_hand"):
                test.pop(key, None)
            test.update(facts.get(test["id"], {}))
        self.open("report", "--merge", self.project.write("shard.json", json.dumps(report)))

    def visit(self, fragment):
        self.driver.get("about:blank")
        self.driver.get((self.folder / "index.html").as_uri() + fragment)

    @property
    def fragment(self):
        return self.driver.execute_script("return location.hash")

    def value(self, selector, expression):
        """Of an expression about `e`, the first such element. None if there is none."""
        script = f"const e = document.querySelector(arguments[0]); return e && ({expression})"
        return self.driver.execute_script(script, selector)

    def in_sight(self, selector):
        """Nothing clips or covers the element's left end or its right end."""
        return self.value(
            selector,
            "(box => [box.left + 2, box.right - 2].every(x =>"
            " e.contains(document.elementFromPoint(x, box.top + 8))))(e.getBoundingClientRect())",
        )

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def shows(self, selector, texts):
        wait_until(lambda: self.texts(selector) == texts)

    def says(self, selector, text):
        wait_until(lambda: any(text in each for each in self.texts(selector)))

    def choose(self, menu, value):
        Select(self.all(f"select[aria-label={menu}]")[0]).select_by_value(value)

    def click(self, text):
        path = f'//*[self::a or self::button][contains(., "{text}")]'

        def clicked():
            try:
                self.driver.find_element("xpath", path).click()
            except (NoSuchElementException, StaleElementReferenceException):
                return False  # the page is still drawing what the last step asked for
            return True

        wait_until(clicked)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def pasted(self):
        """What the clipboard holds."""
        field = self.value("body", "e.appendChild(document.createElement('textarea'))")
        field.send_keys(Keys.CONTROL, "v")
        wait_until(lambda: field.get_property("value"))
        text = field.get_property("value")
        self.driver.execute_script("arguments[0].remove()", field)
        return text

    def resize(self, size):
        width, height = size
        self.emulate(
            "setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        wait_until(lambda: self.value("html", "[innerWidth, innerHeight]") == [width, height])
        self.settle()

    def settle(self):
        """Lets the page hear of a scroll or a resize, which it does before a frame is drawn."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def emulate(self, command, **parameters):
        self.driver.execute_cdp_cmd(f"Emulation.{command}", parameters)


@pytest.fixture
def page(project):
    with chromium() as driver:
        yield Page(driver, project)
        # This also holds whatever the page's policy kept from reaching the network.
        assert driver.get_log("browser") == []
