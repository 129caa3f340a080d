"""How long the pages take in Chromium, and how much search and `you.html` download first.

    python benchmarks/visitor_browser.py OUT      where OUT holds a build

Each time runs from the visitor's action to the frame after the page has changed. A new list
for eight people in `together.html` should be as quick as a visitor's.
"""

import csv
import gzip
import io
import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import median
from time import sleep
from urllib.parse import urlencode, urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Page, sync_playwright

from nightreel.store.read import open_build

ROWS = 3000
IMPORTS, RATINGS = 5, 15
IMPORT_MS, LIST_MS = 1000, 100  # what each should stay under
FIRST_BYTES = 10**6  # likewise
GROUP = 8
QUERIES = ("the matrix", "harry poter chamber", "qqqq zzzz")

NEXT_FRAME = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
IMPORT = f"""async (text) => {{
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "ratings.csv"));
    const started = performance.now();
    const report = document.getElementById("report");
    await new Promise((done) => {{
        new MutationObserver(done).observe(report, {{ attributes: true }});
        document.dispatchEvent(new DragEvent("drop", {{ dataTransfer }}));
    }});
    {NEXT_FRAME};
    return performance.now() - started;
}}"""
RATE = f"""async (key) => {{
    const stars = document.querySelector("#history .stars");
    const started = performance.now();
    stars.dispatchEvent(new KeyboardEvent("keydown", {{ key }}));
    {NEXT_FRAME};
    return performance.now() - started;
}}"""

# The user changes a field, and waits for a list to follow.
CHANGE = f"""async ([selector, value, list]) => {{
    const field = document.querySelector(selector);
    const started = performance.now();
    await new Promise((done) => {{
        new MutationObserver(done).observe(document.querySelector(list), {{ childList: true }});
        field.value = value;
        field.dispatchEvent(new Event("input", {{ bubbles: true }}));
    }});
    {NEXT_FRAME};
    return performance.now() - started;
}}"""
TYPE = f"""async (text) => {{
    const field = document.querySelector(".search input");
    const started = performance.now();
    field.value = text;
    field.dispatchEvent(new Event("input"));
    {NEXT_FRAME};
    return performance.now() - started;
}}"""


def export_of(out: Path, rows: int) -> str:
    """A Letterboxd file, which has no ids to match by, of the most rated films."""
    with closing(open_build(out)) as db:
        films = db.execute("select title, year from films order by ratings_count desc").fetchall()
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Date", "Name", "Year", "Letterboxd URI", "Rating"])
    writer.writerows(("2024-01-01", *film, n, 5 - n % 8 / 2) for n, film in enumerate(films[:rows]))
    return text.getvalue()


def imported(page: Page, out: Path, export: str) -> float:
    """The milliseconds of a first import, with the loading of its scripts."""
    page.goto((out / "site" / "you.html").as_uri())
    page.evaluate("localStorage.clear()")
    page.reload()
    page.wait_for_selector("#picks[aria-busy=false]")
    return page.evaluate(IMPORT, export)


def report(name: str, times: list[float], limit: float) -> None:
    typical = median(times)
    print(
        f"{name:32} {typical:4.0f} ms, {typical / limit:.2f} of {limit}; slowest {max(times):.0f}"
    )


def first_load(page: Page, address: str, ready: str) -> None:
    """Print what the page asks for, gzipped, when it is opened and its search box is focused."""
    asked = set()
    page.on("request", lambda request: asked.add(url2pathname(urlsplit(request.url).path)))
    page.goto(address)
    page.focus(".search input")
    page.wait_for_selector(ready)
    took = page.evaluate("performance.now()")
    page.wait_for_load_state("networkidle")
    size = sum(len(gzip.compress(Path(path).read_bytes(), 6)) for path in asked)
    name = f"opening {address.rpartition('/')[2]}"
    print(f"{name:32} {took:4.0f} ms, {size / 1000:.0f} KB, {size / FIRST_BYTES:.2f} of 1 MB")


def searches(page: Page) -> None:
    """Of a page whose search box has the focus. Keys are timed once every film is searched."""
    page.evaluate(TYPE, "qqqq")
    page.get_by_text("No film matches that.").wait_for(timeout=120_000)
    for query in QUERIES:
        times = [page.evaluate(TYPE, query[:length]) for length in range(1, len(query) + 1)]
        report(f"a key of {query!r}", times, LIST_MS)


def filtering(page: Page, address: str, list_: str) -> Callable[[], float]:
    """A function that changes the page's filter, and gives the milliseconds of the new list."""
    page.goto(address)
    page.wait_for_selector(f"{list_} > li")
    page.wait_for_load_state("networkidle")
    years = cycle(["1950", "2020"])

    def change() -> float:
        return page.evaluate(CHANGE, ["[name=to_year]", next(years), list_])

    change()  # the first may load the catalogue
    return change


def rating(page: Page) -> Callable[[], float]:
    """Likewise, for one that changes a rating in `you.html`."""
    keys = cycle("23")
    return lambda: page.evaluate(RATE, next(keys))


def after_a_pause(action: Callable[[], float]) -> float:
    """Another page goes on painting after its own frame, and that is not this action's time."""
    sleep(0.1)
    return action()


def repeated(action: Callable[[], float]) -> list[float]:
    return [action() for _ in range(RATINGS)]


def main(out: Path) -> None:
    top = (out / "site").as_uri()
    with closing(open_build(out)) as db:
        users = db.execute("select id, page from users limit ?", [GROUP]).fetchall()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        first_load(browser.new_page(), f"{top}/you.html", "#picks[aria-busy=false]")
        page = browser.new_page()
        first_load(page, f"{top}/index.html", "[role=combobox]")
        searches(page)
        report("the finder", repeated(filtering(page, f"{top}/finder.html", "#found ol")), LIST_MS)
        export = export_of(out, ROWS)
        times = [imported(page, out, export) for _ in range(IMPORTS)]
        report(f"importing {ROWS} rows", times, IMPORT_MS)
        print(page.inner_text("#report h2"))
        for rows in ROWS, 500, 10:
            imported(page, out, export_of(out, rows))
            report(f"a new list after {rows} ratings", repeated(rating(page)), LIST_MS)
        if (out / "site" / "together.html").exists():
            other = browser.new_page()
            own = filtering(other, f"{top}/{users[0][1]}", "#list")
            report("a user's list", repeated(own), LIST_MS)
            company = urlencode([("with", user) for user, _ in users])
            actions = rating(page), filtering(other, f"{top}/together.html?{company}", "#choice ol")
            # They take turns, so that a busy machine slows both.
            turns = [[after_a_pause(action) for action in actions] for _ in range(3 * RATINGS)]
            visitor, group = map(list, zip(*turns, strict=True))
            report(f"a new list for {len(users)} people", group, LIST_MS)
            print(f"  {median(group) / median(visitor):.2f} of a visitor's after 10 ratings")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
