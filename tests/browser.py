"""Opening a report in a real browser."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def chromium():
    for name in ("chromium", "chromium-browser", "google-chrome", "chrome"):
        if path := shutil.which(name):
            return path
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop("No Chromium is on the PATH.")


@contextmanager
def opened(path, width=1100):
    """The playwright page of an HTML file, once it has proved whole, quiet and self-contained."""
    from playwright.sync_api import sync_playwright

    address, faults = Path(path).resolve().as_uri(), []

    def note_request(request):
        if request.url != address and not request.url.startswith(("data:", "blob:")):
            faults.append(f"request for {request.url}")

    executable = chromium()
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=QUIET) as browser,
    ):
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("console", lambda line: line.type == "error" and faults.append(f"console error: {line.text}"))
        page.goto(address)
        faults += page.evaluate(
            "[...document.images].filter(i => !i.naturalWidth).map(i => 'broken image: ' + i.alt)"
        )
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append("the page is wider than the window")
        assert not faults, faults
        yield page
        assert not faults, faults


def check_page(path, screenshot=None):
    """The text that a reader sees on the page. `screenshot` names a PNG file for all of it."""
    with opened(path) as page:
        if screenshot:
            page.screenshot(path=screenshot, full_page=True)
        return page.inner_text("body")
