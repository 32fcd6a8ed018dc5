"""Headless Chromium, for the tests, the benchmarks and the pictures of reports."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--disable-dev-shm-usage"]


@contextmanager
def chromium(width: int = 1400, height: int = 900) -> Iterator[Chrome]:
    options = ChromeOptions()
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.arguments.append(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options) as browser:
        resize(browser, width, height)
        yield browser


def resize(browser: Chrome, width: int, height: int) -> None:
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})


def open_view(browser: Chrome, report: Path, view: str = "") -> None:
    """Returns once the view has been painted."""
    browser.get("about:blank")
    browser.get(f"{report.resolve().as_uri()}#{view}")
    browser.execute_cdp_cmd("Runtime.evaluate", {
        "expression": "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))",
        "awaitPromise": True})
    check_console(browser)


def check_console(browser: Chrome) -> None:
    if messages := browser.execute("getLog", {"type": "browser"})["value"]:
        raise AssertionError(f"the console is not empty: {messages}")


def evaluate(browser: Chrome, expression: str) -> Any:
    result = browser.execute_cdp_cmd("Runtime.evaluate", {"expression": expression, "returnByValue": True})
    return result["result"].get("value")
