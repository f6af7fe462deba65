"""Times the studio in a real browser, from the key that ends an edit to the frame that shows its heat map.

Needs `cargo build --release`, Chromium on PATH and `pip install playwright`. SANDTABLE names another command.
"""

import csv
import io
import os
import statistics
import sys
from pathlib import Path

from playwright.sync_api import Page
from running_studio import CASTLES, ROOT, cell, studio_page, wait_until_finished

COMMAND = Path(os.environ.get("SANDTABLE", ROOT / "target/release/sandtable")).resolve()

#: It notes when Enter is pressed, when the first and the last answer have been painted, and how long the page's one
#: thread was ever too busy to take a key.
WATCH = """() => {
    const pane = document.querySelector("#balance-panel .result");
    const painted = (times, name) => requestAnimationFrame(() => setTimeout(() => (times[name] ??= performance.now())));
    addEventListener("keydown", (event) => (window.times = {key: event.timeStamp, busy: 0}), true);
    new MutationObserver(() => {
        const {state} = pane.dataset;
        if (state !== "refining" && state !== "finished") return;
        const cells = [...pane.querySelector("table.heat").querySelectorAll("td")];
        times.unplayed ??= cells.filter((cell) => cell.textContent.trim() === "-").length;
        painted(times, "first");
        if (state === "finished") painted(times, "last");
    }).observe(pane, {attributeFilter: ["data-state"]});
    new PerformanceObserver((tasks) => {
        if (window.times) times.busy = Math.max(times.busy, ...tasks.getEntries().map((task) => task.duration));
    }).observe({type: "longtask"});
}"""


def many_kinds(count: int) -> str:
    """The twelve kinds again and again, each time with a little more health."""
    headings, *rows = csv.reader(io.StringIO(CASTLES.read_text(encoding="utf-8")))
    text, hp = io.StringIO(), headings.index("HP")
    csv.writer(text).writerow(headings)
    for index in range(count):
        generation, row = index // len(rows), list(rows[index % len(rows)])
        row[0], row[hp] = f"{row[0]} {generation + 1}", str(int(row[hp]) + 3 * generation)
        csv.writer(text).writerow(row)
    return text.getvalue()


def timed_edit(page: Page, row: int, heading: str) -> dict[str, float]:
    """Raises a number by about a fifth."""
    target = cell(page, row, heading)
    value = round(float(target.inner_text() or 0) * 1.2) + 1
    target.click()
    page.keyboard.type(str(value))
    page.keyboard.press("Enter")
    wait_until_finished(page)
    while "last" not in (times := page.evaluate("times")):
        page.wait_for_timeout(20)
    return {**times, "first": times["first"] - times["key"], "last": times["last"] - times["key"]}


def measure(kinds: int, edits: int) -> None:
    with studio_page(COMMAND, many_kinds(kinds)) as page:
        page.evaluate(WATCH)
        headings = ["HP", "Attack", "Gold"]
        runs = [timed_edit(page, edit * 5 % 12, headings[edit % len(headings)]) for edit in range(edits)]
    print(f"{kinds} kinds, {edits} edits: median (worst)")
    titles = {"first": "first heat map", "last": "finished result", "busy": "longest pause of the page"}
    for name, title in titles.items():
        times = [run[name] for run in runs]
        print(f"  {title}: {statistics.median(times):,.0f} ms ({max(times):,.0f} ms)")
    unplayed = [run["unplayed"] for run in runs]
    print(f"  cells with no battle yet in the first heat map: {statistics.median(unplayed):.0f} ({max(unplayed):.0f})")


if __name__ == "__main__":
    for count in [int(word) for word in sys.argv[1:]] or [12, 100]:
        measure(count, 24 if count <= 24 else 2)
