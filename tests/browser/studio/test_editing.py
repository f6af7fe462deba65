"""One screen: the table, and the results that follow it."""

import re
import shlex
import subprocess

from playwright.sync_api import expect

EDITED = re.compile(r"\bedited\b")


def table_texts(table):
    """What each cell says, without its change from the baseline."""
    return table.evaluate(
        """table => [...table.cloneNode(true).querySelectorAll("th, td")].map(cell => {
            cell.querySelector("ins")?.remove();
            return cell.textContent.trim();
        })"""
    )


def test_the_results_follow_an_edit_and_are_never_current_before_that(studio):
    pane = studio.finished()
    expect(studio.heat("Knight", "Pikeman")).to_contain_text("0%")
    expect(pane.locator(".findings li").first).to_be_visible()
    pane.evaluate(
        """pane => new MutationObserver(() => (window.states ??= []).push(pane.dataset.state))
            .observe(pane, {attributeFilter: ["data-state"]})"""
    )
    studio.type("Knight", "HP", "400")
    studio.finished()
    expect(studio.heat("Knight", "Pikeman")).to_contain_text("100%")
    states = studio.page.evaluate("window.states")
    assert (states[0], states[-1], states.count("finished")) == ("working", "finished", 1)


def test_finished_figures_are_those_of_the_copied_command(studio, command, sheet, visit):
    studio.type("Knight", "HP", "131")
    studio.type("Archer", "Gold", "64")
    pane = studio.finished()
    studio.press("Copy command")
    expect(studio.page.locator("#toasts")).to_contain_text("Copied")
    words = shlex.split(studio.page.evaluate("navigator.clipboard.readText()"))
    assert words == ["sandtable", "matchups", "units.csv", "--set", "knight.hp=131", "--set", "archer.gold=64"]
    subprocess.run([command, *words[1:], "--html", "own.html"], cwd=sheet.parent, check=True, capture_output=True)
    with studio.page.expect_download() as export:
        studio.press("Export report")
    export.value.save_as(sheet.parent / "exported.html")
    for name in ["own.html", "exported.html"]:
        report = visit(sheet.parent / name)
        for table in ["table.heat", "table.list"]:
            assert table_texts(pane.locator(table).first) == table_texts(report.locator(table).first)
        findings = [page.locator(".findings").first.locator("li").all_text_contents() for page in (pane, report)]
        assert findings[0] == findings[1] != []


def test_the_keys_are_those_of_a_spreadsheet(studio):
    keys = studio.page.keyboard
    expect(studio.cell("Pikeman", "Class")).to_be_focused()
    for key in ["ArrowRight", "Tab", "7", "0", "Enter", "4", "0", "ArrowRight", "Enter", "End", "0", "Tab"]:
        keys.press(key)
    for kind, column, text in [("Pikeman", "HP", "70"), ("Archer", "HP", "40"), ("Archer", "Attack", "60")]:
        expect(studio.cell(kind, column)).to_have_text(text)
    for key in ["9", "Escape", "ArrowDown", "Alt+ArrowUp", "End", "ArrowLeft", "Alt+ArrowDown"]:
        keys.press(key)
    for kind, column, text in [("Archer", "Armor", "0"), ("Knight", "Armor", "3"), ("Knight", "Speed", "1.3")]:
        expect(studio.cell(kind, column)).to_have_text(text)
    keys.press("Delete")
    expect(studio.cell("Knight", "Speed")).to_have_text("")


def test_a_block_is_pasted_and_copied_and_undone_as_one(studio):
    keys = studio.page.keyboard
    studio.cell("Archer", "HP").click()
    studio.page.evaluate(r"navigator.clipboard.writeText('41\t7\r\n111\t12\r\n')")
    keys.press("Control+v")
    expect(studio.cell("Knight", "Attack")).to_have_text("12")
    for key in ["Shift+ArrowUp", "Shift+ArrowRight", "Control+c"]:
        keys.press(key)
    assert studio.page.evaluate("navigator.clipboard.readText()") == "55\t5\n41\t7"
    keys.press("Control+z")
    expect(studio.page.locator("#file-state")).to_have_text("No unsaved edits")
    expect(studio.cell("Archer", "HP")).to_have_text("35")
    studio.press("Redo")
    expect(studio.page.locator("#file-state")).to_have_text("4 unsaved edits")


def test_a_bad_value_marks_its_cell_and_keeps_the_last_good_result(studio):
    studio.type("Knight", "HP", "400")
    pane = studio.finished()
    studio.type("Archer", "HP", "lots")
    studio.type("Pikeman", "Attack", "6")
    expect(studio.cell("Archer", "HP")).to_have_attribute("aria-invalid", "true")
    expect(studio.page.locator("#errors")).to_contain_text(re.compile("Archer HP: .*lots"))
    expect(pane.locator(".status")).to_contain_text("last good result")
    expect(studio.page.locator("td.wrong")).to_have_count(1)
    expect(studio.heat("Knight", "Pikeman")).to_contain_text("100%")
    studio.type("Archer", "HP", "35")
    studio.finished()
    expect(studio.page.locator("td.wrong")).to_have_count(0)


def test_fifty_quick_edits_leave_no_work_behind(sheet, serve, screen):
    server = serve(sheet.name)
    studio = screen(server)
    studio.cell("Knight", "HP").click()
    for _ in range(50):
        studio.page.keyboard.press("Alt+ArrowUp")
    studio.finished()
    expect(studio.cell("Knight", "HP")).to_have_text("150")
    assert server.call(type="poll", document="file")["running"] == 0
    expect(studio.page.get_by_role("button", name="Copy command")).to_have_attribute("title", re.compile("hp=150$"))


def test_a_dropped_request_ends_its_work(sheet, serve, screen):
    server = serve(sheet.name)
    studio = screen(server)
    studio.finished()
    sweep = studio.tab("Sweep")
    sweep.get_by_label("To", exact=True).fill("20000")
    sweep.get_by_label("To", exact=True).press("Enter")
    expect(sweep.locator("progress")).to_have_attribute("value", re.compile("."))
    assert server.call(type="poll", document="file")["running"] > 0
    studio.press("Stop")
    expect(sweep.get_by_role("button", name="Start again")).to_be_focused()
    for _ in range(100):
        if server.call(type="poll", document="file")["running"] == 0:
            return
        studio.page.wait_for_timeout(100)
    raise AssertionError("the sweep goes on")


def test_edits_and_changes_are_marked_against_the_file_as_opened(studio):
    studio.type("Knight", "HP", "400")
    studio.finished()
    expect(studio.cell("Knight", "HP")).to_have_class(EDITED)
    expect(studio.cell("Knight", "Attack")).not_to_have_class(EDITED)
    expect(studio.heat("Knight", "Pikeman").locator("ins.up")).to_have_text("+100")
    expect(studio.heat("Pikeman", "Knight").locator("ins.down")).to_have_text("−100")
    expect(studio.heat("Archer", "Pikeman").locator("ins")).to_have_count(0)

    changes = studio.tab("Changes")
    expect(changes.locator(".differences tbody tr")).to_have_text([re.compile("Knight HP.*100.*400.*unsaved")])
    expect(studio.finished("changes")).to_contain_text("duel.knight.pikeman")
    studio.press("Watch a battle that went differently")
    expect(studio.page.locator("#stage canvas")).to_have_count(2)
    studio.page.keyboard.press("Escape")
    studio.press("Revert Knight HP")
    expect(changes).to_contain_text("Nothing differs from the baseline")


def test_other_battles_of_the_same_rules_are_noise(studio):
    studio.finished()
    studio.tab("Rules").get_by_label("seed").fill("7")
    expect(studio.page.locator("#file-state")).to_have_text("1 unsaved edit")
    pane = studio.finished()
    expect(pane.locator("td ins.noise").first).to_have_text("noise")
    expect(pane.locator("td ins.up, td ins.down")).to_have_count(0)


def test_a_kind_that_is_like_another_can_be_given_its_old_value(tmp_path, serve, screen):
    (tmp_path / "a.toml").write_text('game = "arena"\nrules = {width = 3, height = 2}\nkinds.b.like = "marine"\n')
    studio = screen(serve("a.toml"))
    studio.type("marine", "hp", "60")
    expect(studio.cell("b", "hp")).to_have_text("60")
    studio.type("b", "hp", "50")
    studio.type("b", "hp", "35")
    expect(studio.page.locator("#file-state")).to_have_text("2 unsaved edits")
    expect(studio.cell("b", "hp")).to_have_text("35")


def test_a_decimal_comma_is_read(studio):
    studio.type("Knight", "Speed", "1,25")
    expect(studio.cell("Knight", "Speed")).to_have_text("1.25")
