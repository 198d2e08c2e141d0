"""Debian's Chromium, without a screen or a network."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
        " --disable-component-update --disable-sync --window-size=1300,800"
    ).split()
    options.arguments.extend([*flags, "--no-sandbox"] if os.geteuid() == 0 else flags)
    driver = shutil.which("chromedriver")
    assert driver, "install the package chromium-driver"
    return webdriver.Chrome(service=Service(driver), options=options)
