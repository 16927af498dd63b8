"""A browser with no network, for the report's tests and benchmark.

It is Chromium, unless HICDELTA_FIREFOX names Firefox's program; see docs/report.md.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FIREFOX = os.environ.get("HICDELTA_FIREFOX")
LAPTOP, PHONE = (1366, 768), (375, 720)


@contextmanager
def launched() -> Iterator[Browser]:
    """Without WebGL, as on many remote desktops."""
    with sync_playwright() as playwright:
        if FIREFOX:
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs={"webgl.disabled": True}
            )
        else:
            yield playwright.chromium.launch(
                executable_path=CHROMIUM, args=["--disable-3d-apis", "--disable-gpu"]
            )


def new_page(browser: Browser, path: Path, size: tuple[int, int] = LAPTOP) -> tuple[Page, list[str]]:
    """A blank page, and a list that gathers errors, warnings, dialogs and requests for all but `path`."""
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, offline=True)
    faults: list[str] = []
    address = path.resolve().as_uri()
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error.stack)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda asked: asked.url.startswith((address, "data:", "blob:")) or faults.append(asked.url)
    )
    return page, faults


def reach(page: Page, selector: str) -> None:
    """Scrolls to each chart or widget that matches, and waits until it is drawn."""
    for target in page.query_selector_all(selector):
        target.scroll_into_view_if_needed()
        page.wait_for_function("target => 'ready' in target.dataset", arg=target)
