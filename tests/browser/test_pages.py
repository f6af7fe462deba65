"""The report and the battle viewer, as a reader uses them."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

Run = Callable[..., str]
Visit = Callable[[Path], Page]

UNDER_WAY = re.compile(r"Frame [1-9]")
#: The words that a viewer has for each end of an outcome.
ENDINGS = {
    "win": re.compile(r"^(?!Nobody).* wins?\.$"),
    "won": re.compile("The ants win"),
    "lost": re.compile("The bees win"),
    "cleared": re.compile("The player wins"),
    "draw": re.compile("A draw"),
    "stalemate": re.compile("Nobody wins"),
}
HOSTILE = {
    "</script><b>x": "</script><b>x",
    "=1+1": "=1+1",
    "해병": "해병",
    "\x1b[31mred": r"\u{1b}[31mred",
    '"><img/src=x>': '"><img/src=x>',
}


def board(page: Page) -> str:
    return str(page.locator("#board").evaluate("canvas => canvas.toDataURL()"))


def test_a_click_on_a_cell_starts_a_replay(visit: Visit, report: Path) -> None:
    page = visit(report)
    expect(page.locator(".findings li").first).to_be_in_viewport()
    expect(page.locator("#stage")).to_be_hidden()
    row = page.locator("table.heat").first.locator("tbody tr").filter(has=page.locator("th", has_text="marine"))
    row.locator("td").nth(1).click()

    expect(page.locator("#viewer-title")).to_have_text("marine against tank")
    expect(page.locator("#clock")).to_contain_text(UNDER_WAY)
    expect(page.locator("#units button")).to_contain_text(["marine", "tank"])
    page.keyboard.press("Home")
    start = board(page)
    page.keyboard.press("End")
    assert board(page) != start
    expect(page.locator("#log li").last).to_be_visible()


def test_the_keyboard_does_all_that_the_mouse_does(visit: Visit, report: Path) -> None:
    page = visit(report)
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.locator("table.heat :focus").count():
            break
    page.keyboard.press("ArrowDown")
    expect(page.locator("table.heat tbody tr:nth-child(2) :focus")).to_have_count(1)
    expect(page.locator("#tip")).to_be_visible()

    page.keyboard.press("Enter")
    expect(page.locator("#clock")).to_contain_text(UNDER_WAY)
    for key, frame in [("Home", 0), ("ArrowRight", 1), (".", 2), ("ArrowLeft", 1)]:
        page.keyboard.press(key)
        expect(page.locator("#clock")).to_contain_text(f"Frame {frame} of")
    page.keyboard.press("+")
    expect(page.locator("#speed")).to_have_value("2")
    page.keyboard.press("Space")
    expect(page.locator("#clock")).not_to_contain_text("Frame 1 of")
    page.keyboard.press("Escape")
    expect(page.locator("#stage")).to_be_hidden()
    expect(page.locator("table.heat tbody tr:nth-child(2) :focus")).to_have_count(1)


def test_it_fits_a_phone_in_light_and_dark(visit: Visit, report: Path) -> None:
    page = visit(report)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", light)
    page.locator("table.heat button").first.click()
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
    expect(page.locator("#play")).to_be_in_viewport(ratio=1)


def test_hostile_names_stay_text(visit: Visit, sandtable: Run, folder: Path) -> None:
    kinds = {name: {"like": "marine"} for name in HOSTILE}
    (folder / "hostile.json").write_text(json.dumps({"game": "arena", "kinds": kinds}))
    sandtable("matchups", "hostile.json", "--kinds", ",".join(HOSTILE), "--battles", "500", "--html", "hostile.html")
    page = visit(folder / "hostile.html")
    table = page.locator("table.heat").first
    expect(table.locator("tbody th")).to_contain_text(list(HOSTILE.values()))

    table.locator("tbody tr", has=page.locator("th", has_text="</script>")).locator("button").first.click()
    expect(page.locator("#units")).to_contain_text("</script><b>x")
    page.keyboard.press("End")
    expect(page.locator("#log")).to_contain_text("</script><b>x")
    expect(page.locator("img, #stage b")).to_have_count(0)
    assert "\x1b" not in page.content()


@pytest.mark.parametrize("game", ["roster", "arena", "ants", "artillery", "rts", "dungeon"])
def test_a_replay_plays_to_the_end_that_run_printed(visit: Visit, sandtable: Run, folder: Path, game: str) -> None:
    (folder / f"{game}.toml").write_text(sandtable("new", game))
    lines = sandtable("run", f"{game}.toml", "--format", "jsonl", "--record", f"{game}.replay").splitlines()
    sandtable("replay", f"{game}.replay", "--html", f"{game}.html")
    page = visit(folder / f"{game}.html")

    page.locator("#speed").select_option("32")
    expect(page.locator("#clock")).to_contain_text(UNDER_WAY)
    scrubber = page.locator("#scrubber")
    scrubber.fill(str(int(scrubber.get_attribute("max") or 0) // 2))
    unselected = board(page)
    page.locator("#units button:not(.dead)").first.click()
    assert board(page) != unselected, "the selected unit is ringed"
    page.keyboard.press("End")
    expect(page.locator(".ending")).to_contain_text(ENDINGS[json.loads(lines[-1])["outcome"]["end"]])


def test_a_sweep_has_curves_that_can_be_read_off(visit: Visit, sandtable: Run, folder: Path) -> None:
    sandtable("sweep", "--vary", "marine.hp=80..95:5", "--battles", "500", "--html", "sweep.html")
    page = visit(folder / "sweep.html")
    plot = page.locator(".plot").first
    plot.locator(".area").hover(position={"x": 1, "y": 50})
    expect(page.locator("#tip")).to_contain_text("marine.hp = 80")
    plot.locator(".legend button").first.click()
    expect(plot.locator(".area g:not(.faded)")).to_have_count(1)


def test_a_breakpoint_is_flagged_at_the_first_value_past_it(visit: Visit, sandtable: Run, folder: Path) -> None:
    sandtable("sweep", "--vary", "marine.hp=80..95:5", "--metric", "duel.marine.wraith", "--html", "flag.html")
    page = visit(folder / "flag.html")
    expect(page.locator(".flags dd").first).to_contain_text("90 to 95")
    expect(page.locator(".flags dt").first).to_have_text("95")


def test_backticks_are_set_as_code(visit: Visit, sandtable: Run, folder: Path) -> None:
    printed = sandtable("compare", "--set", "marine.hp=60", "--battles", "300", "--html", "code.html")
    page = visit(folder / "code.html")
    assert "`royale`" in printed
    expect(page.locator(".findings code").first).to_have_text("royale")
    assert "`" not in page.locator("main").inner_text()


def test_the_theme_outlasts_a_reload(visit: Visit, report: Path) -> None:
    page = visit(report)
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.locator("#theme").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)
