"""What the viewer says of a battle, and how it answers to keys and to the browser's own buttons."""

import re
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Page, expect

Run = Callable[..., str]
Visit = Callable[[Path], Page]

BLUE, ORANGE = "rgb(0, 114, 178)", "rgb(199, 84, 0)"


def cell(page: Page, row: str, column: str) -> Locator:
    """A cell of the first heat map that has battles."""
    table = page.locator("table.heat:has(button)").first
    index = [heading.strip() for heading in table.locator("thead th").all_text_contents()].index(column)
    return table.locator(f'tbody tr:has(th:text-is("{row}")) > *').nth(index)


def marker(page: Page, kind: str) -> Locator:
    return page.locator("#units button", has=page.locator(".name", has_text=re.compile(f"^{kind}"))).first.locator(
        ".symbol"
    )


def close(page: Page) -> None:
    page.keyboard.press("Escape")
    expect(page.locator("#stage")).to_be_hidden()


@pytest.mark.parametrize(
    ("game", "kinds", "ending"),
    [
        ("rts", ("dragoon", "vulture"), r"The (dragoon|vulture)s win\."),
        ("arena", ("tank", "turret"), r"The tank wins\."),
        ("artillery", ("rookie", "ace"), r"Tank [01] \((ace|rookie)\) wins\."),
        ("roster", ("Lancer", "Slinger"), r"The (Lancer|Slinger)s win\."),
    ],
)
def test_the_rows_side_is_blue_in_every_battle_and_the_winner_is_named(
    visit: Visit, sandtable: Run, folder: Path, game: str, kinds: tuple[str, str], ending: str
) -> None:
    sandtable("matchups", game, "--kinds", ",".join(kinds), "--battles", "16", "--html", f"sides-{game}.html")
    page = visit(folder / f"sides-{game}.html")
    for row, column in [kinds, kinds[::-1]]:
        cell(page, row, column).click()
        expect(page.locator("#viewer-title")).to_have_text(f"{row} against {column}")
        # The typical battle comes last, so that its ending is the one that is read.
        for take in page.locator("#takes button").all()[::-1]:
            take.click()
            page.keyboard.press("Home")
            expect(page.locator(".ending")).to_be_empty()
            expect(marker(page, row)).to_have_css("background-color", BLUE)
            expect(marker(page, column)).to_have_css("background-color", ORANGE)
        page.keyboard.press("End")
        expect(page.locator(".ending")).to_have_text(re.compile(ending))
        survivor = page.locator("#units .name").first.inner_text()
        assert next(kind for kind in kinds if survivor.startswith(kind)) in page.locator(".ending").inner_text()
        close(page)


def test_a_comparison_shows_old_and_new_side_by_side_with_the_unit_marked(
    visit: Visit, sandtable: Run, folder: Path
) -> None:
    sandtable("compare", "--set", "marine.hp=95", "--metric", "duel.marine.wraith", "--html", "flip.html")
    page = visit(folder / "flip.html")
    expect(page.locator(".screen figcaption")).to_have_text(["Before the patch", "After the patch"])
    expect(page.locator(".ending")).to_have_text(["The wraith wins.", "The marine wins."])
    expect(page.locator("#viewer-about")).to_contain_text("The ringed unit is marine 0. It dies before the patch")
    old, new = (canvas.bounding_box() for canvas in page.locator(".screen canvas").all())
    assert old and new and old["y"] == new["y"] and old["x"] + old["width"] <= new["x"]
    # Nothing but the ring is drawn in the colour of the text.
    has_ink = """canvas => {
        const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
        return new Uint32Array(pixels.buffer).includes(0xff1b2022);
    }"""
    assert [canvas.evaluate(has_ink) for canvas in page.locator(".screen canvas").all()] == [True, True]

    page.locator("#scrubber").fill("0")
    expect(page.locator(".ending")).to_have_text(["", ""])
    expect(page.locator("#units")).to_contain_text("95/95")
    page.get_by_role("button", name="Before the patch").click()
    expect(page.locator("#units")).to_contain_text("35/35")


def test_space_plays_and_pauses_whatever_was_clicked_last(visit: Visit, report: Path) -> None:
    page = visit(report)
    cell(page, "marine", "tank").click()
    page.locator("#speed").select_option("0.25")
    for clicked in ["#forward", "#back", "#units button"]:
        page.keyboard.press("Home")
        page.locator(clicked).first.click()
        pressed = page.locator("#units [aria-pressed=true]").count()
        for label in ["Pause", "Play"]:
            page.keyboard.press("Space")
            expect(page.locator("#play")).to_have_text(label)
            expect(page.locator("#units [aria-pressed=true]")).to_have_count(pressed)

    # A button that was reached with the tab key is still pressed with Space.
    page.keyboard.press("Home")
    page.locator("#play").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#clock")).to_contain_text("Frame 1 of")
    expect(page.locator("#play")).to_have_text("Play")


def test_back_closes_the_viewer_and_stays_in_the_report(visit: Visit, report: Path) -> None:
    page = visit(report)
    page.set_viewport_size({"width": 390, "height": 800})
    cell(page, "marine", "tank").click()
    expect(page.locator("#board")).to_be_visible()
    page.go_back()
    expect(page.locator("#stage")).to_be_hidden()
    expect(cell(page, "marine", "tank")).to_be_in_viewport()

    # Closing it in another way leaves no step behind, so Back then leaves the report.
    for _ in range(2):
        cell(page, "marine", "tank").click()
        page.locator("#close").click()
    page.wait_for_function("navigation.currentEntry.index === 0")
    page.go_back()
    assert page.url == "about:blank"
