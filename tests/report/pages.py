"""What a reader does with the page, and what it then says."""

import html
import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from benchmarks.browser import FIREFOX

EVERYTHING = "[data-chart], [data-widget]"
CATCH_DOWNLOAD = """() => {
  window.caught = new Promise((resolve) => {
    URL.createObjectURL = (blob) => {
      HTMLAnchorElement.prototype.click = async function () { resolve([this.download, await blob.text()]); };
    };
  });
}"""


def words(results, part="main"):
    """The text of a part of the page, read without a browser."""
    markup = re.search(rf"(?s)<{part}\b.*</{part}>", (results / "report.html").read_text()[:400_000])[0]
    return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", markup).split()))


def place(row):
    return f"{row['chrom']}:{row['start']}-{row['end']}"


def settled(page):
    page.wait_for_selector(".explorer[aria-busy=false]")


def go(page, **state):
    """Follows a link to a state of the explorer."""
    follow = "hash => { history.pushState(null, '', hash); dispatchEvent(new PopStateEvent('popstate')); }"
    page.evaluate(follow, f"#explore?{urlencode(state)}")
    settled(page)


def listed(page, column="start"):
    """A value of each row on the list's page."""
    settled(page)
    return page.locator(".list tbody tr").evaluate_all("(rows, key) => rows.map(tr => tr.row[key])", column)


def search(page, query):
    page.fill("input[type=search]", query)
    return sorted(listed(page))


def expect_chosen(page, row):
    expect(page.locator(".detail h4")).to_contain_text(f"{row['chrom']}:{row['start']:,}–{row['end']:,}")


def saved(page, button):
    """The name and the text of the file that a button saves."""
    if FIREFOX:  # Playwright is not told of its downloads
        page.evaluate(CATCH_DOWNLOAD)
        page.locator(button).first.click()
        return page.evaluate("caught")
    with page.expect_download() as download:
        page.locator(button).first.click()
    return download.value.suggested_filename, download.value.path().read_text()
