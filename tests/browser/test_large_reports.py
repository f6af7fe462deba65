"""Reports of many kinds with long names stay readable, on a laptop and on a phone."""

import re
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Page, expect

Run = Callable[..., str]
Visit = Callable[[Path], Page]

SHEET = Path(__file__).resolve().parents[2] / "crates/sandtable/tests/faults/thirty-kinds.csv"
#: The sheet's kinds and the arena's own seven.
KINDS = 37

#: Scrolls each chosen cell to just past the fixed headings, as a reader would, and lists whatever is wrong. A text can
#: be read if every one of its letters is in the window, is not clipped, and has nothing drawn over it.
UNREADABLE = """(table, step) => {
    const faults = [], box = table.parentElement, rows = [...table.tBodies[0].rows];
    const isReadable = (element) => {
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
        while (walker.nextNode()) {
            for (let at = 0; at < walker.currentNode.length; at++) {
                if (!walker.currentNode.data[at].trim()) continue;
                range.setStart(walker.currentNode, at);
                range.setEnd(walker.currentNode, at + 1);
                const { x, y, width, height } = range.getBoundingClientRect();
                if (!element.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return false;
            }
        }
        return parseFloat(getComputedStyle(element).fontSize) >= 10;
    };
    box.scrollIntoView({ block: "center" });
    const cells = rows.flatMap((row) => [...row.cells].slice(1));
    for (const cell of cells.filter((_, index) => index % step === 0 || index === cells.length - 1)) {
        const [row, column] = [cell.parentElement.cells[0], table.rows[0].cells[cell.cellIndex]];
        const corner = table.rows[0].cells[0].getBoundingClientRect(), at = cell.getBoundingClientRect();
        box.scrollBy(at.left - corner.right - 20, at.top - corner.bottom - 20);
        const [own, across, down] = [cell, row, column].map((element) => element.getBoundingClientRect());
        const isLinedUp = Math.abs(own.top - across.top) < 1 && Math.abs(own.left - down.left) < 1;
        if (isLinedUp && [cell, row, column].every(isReadable)) continue;
        faults.push(`${row.textContent}, ${column.textContent}`);
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def thirty(sandtable: Run, folder: Path) -> Path:
    sandtable(
        "matchups", str(SHEET), "--set", "width=8", "--set", "height=4", "--battles", "100", "--html", "thirty.html"
    )
    return folder / "thirty.html"


def section(page: Page, title: str) -> Locator:
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def visit_at(visit: Visit, file: Path, width: int) -> Page:
    page = visit(file)
    page.set_viewport_size({"width": width, "height": 800})
    return page


@pytest.mark.parametrize("width", [1280, 390])
def test_the_row_and_the_column_of_any_cell_can_be_read(visit: Visit, thirty: Path, width: int) -> None:
    page = visit_at(visit, thirty, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("document.documentElement.scrollHeight") < 25_000
    for index, table in enumerate(page.locator("table.heat").all()):
        assert table.evaluate("table => table.offsetWidth") < 2_400
        # A step of one more than a row follows the diagonal, which meets every row and every column.
        assert table.evaluate(UNREADABLE, 173 if index else KINDS + 1) == []
    expect(section(page, "Who beats whom").locator("td")).to_have_count(KINDS * KINDS)


@pytest.mark.parametrize("width", [1280, 390])
def test_a_hundred_kinds_keep_their_whole_heat_map(visit: Visit, sandtable: Run, folder: Path, width: int) -> None:
    if not (folder / "hundred.html").exists():
        rows = [f"a_kind_with_a_rather_long_name_{number},marine,{20 + number}" for number in range(93)]
        (folder / "hundred.csv").write_text("\n".join(["kind,like,hp", *rows]))
        small = ["--set", "width=4", "--set", "height=2", "--battles", "50"]
        sandtable("matchups", "hundred.csv", *small, "--html", "hundred.html")
    duels = section(visit_at(visit, folder / "hundred.html", width), "Who beats whom")
    expect(duels.locator("td")).to_have_count(100 * 100)
    assert duels.locator("table").evaluate(UNREADABLE, 331) == []
    linked = duels.locator("td button").count()
    expect(duels.locator(".cut")).to_contain_text(f"Only {linked:,} of 10,000 battles behind these cells are shown.")


def test_a_table_of_twelve_kinds_fits_a_laptop(visit: Visit, sandtable: Run, folder: Path) -> None:
    sandtable("matchups", "rts", "--units", "1", "--battles", "2", "--html", "twelve.html")
    duels = section(visit(folder / "twelve.html"), "Who beats whom")
    expect(duels.locator("tbody tr")).to_have_count(12)
    expect(duels.locator("thead")).to_contain_text("hydralisk")
    assert duels.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert duels.locator("table").evaluate(UNREADABLE, 1) == []


def test_a_filter_finds_rows_and_columns_and_a_tip_names_both(visit: Visit, thirty: Path) -> None:
    page = visit(thirty)
    duels = section(page, "Who beats whom")
    duels.get_by_label("Filter rows").fill("northern siege, imperial_siege")
    duels.get_by_label("Filter columns").fill("TURRET")
    rows = ["imperial_siege_breaker_artillery", "northern_siege_breaker_artillery"]
    expect(duels.locator("tbody th:visible")).to_have_text(rows)
    expect(duels.locator("output")).to_have_text("2 of 37 rows, 1 of 37 columns")
    duels.locator("td:visible").last.hover()
    expect(page.locator("#tip")).to_contain_text(re.compile(f"{rows[1]} against turret.*They fight in.*{rows[1]} wins"))

    duels.locator("td:visible button").first.focus()
    page.keyboard.press("ArrowDown")
    expect(duels.locator("td:visible button").last).to_be_focused()


def test_a_long_table_is_folded_and_its_filter_searches_all_of_it(visit: Visit, thirty: Path) -> None:
    pairs = section(visit(thirty), "How often and by how much")
    rows, count = pairs.locator("tbody tr:visible"), pairs.locator("tbody tr").count()
    expect(rows).to_have_count(10)
    late = pairs.locator("tbody th").nth(count - 2).text_content() or ""
    pairs.get_by_label("Filter rows").fill(late)
    expect(rows.filter(has_text=late)).to_have_count(1)
    pairs.get_by_label("Filter rows").fill("")
    pairs.get_by_role("button", name=f"Show all {count} rows").click()
    expect(rows).to_have_count(count)


def test_every_cell_has_a_battle_and_every_kind_its_own_marker(visit: Visit, thirty: Path) -> None:
    page = visit(thirty)
    duels = section(page, "Who beats whom")
    expect(duels.locator("td button")).to_have_count(KINDS * KINDS)
    expect(duels.locator(".cut")).to_have_count(0)
    markers = page.locator(".cards .symbol").all_text_contents()
    assert len(set(markers)) == len(markers) == KINDS

    # These two are both like the marine, and are eight apart, which is how many colours there are.
    duels.locator("tbody tr").nth(11).locator("td").nth(19).click()
    symbols = page.locator("#units .symbol")
    expect(symbols).to_have_text([markers[11], markers[19]])
    assert markers[11][0] == markers[19][0] == "M"
    colours = "() => [...document.querySelectorAll('#units .symbol')].map((it) => getComputedStyle(it).backgroundColor)"
    assert len(set(page.evaluate(colours))) == 2
