"""The user's file stays theirs: following it, saving it, and keeping edits that are not saved."""

import base64
import re
import subprocess

from driver import UNITS
from playwright.sync_api import expect

MODEL = """\
# My model.
game = "roster"
sheet = "units.csv"

[unit]
hp = "hp"     # as in the sheet
cost = "gold"

[weapons.main]
damage = "attack"

[kinds.archer]
hp = 36
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_nothing_is_written_until_save_which_changes_only_the_edited_cell(sheet, serve, screen):
    original = b"\xef\xbb\xbf" + UNITS.replace(",", ";").replace("\n", "\r\n").encode()
    sheet.write_bytes(original)
    studio = screen(serve(sheet.name))
    studio.type("Knight", "HP", "120")
    studio.finished()
    assert contents(sheet.parent) == {"units.csv": original}
    studio.page.keyboard.press("Control+s")
    expect(studio.page.locator("#file-state")).to_have_text("No unsaved edits")
    assert contents(sheet.parent) == {"units.csv": original.replace(b"135;100", b"135;120")}

    # The baseline is still the file as it was opened.
    expect(studio.cell("Knight", "HP")).to_have_class(re.compile(r"\bmoved\b"))
    studio.tab("Changes")
    studio.press("Make the saved file the baseline")
    expect(studio.page.locator("#changes-panel")).to_contain_text("Nothing differs")
    studio.press("Undo")
    expect(studio.cell("Knight", "HP")).to_have_text("100")
    expect(studio.page.locator("#file-state")).to_have_text("1 unsaved edit")


def test_the_studio_follows_the_file_and_asks_about_a_collision(studio, sheet):
    studio.type("Knight", "HP", "120")
    studio.type("Pikeman", "HP", "58")
    sheet.write_text(UNITS.replace("70,35", "70,44"))
    expect(studio.cell("Archer", "HP")).to_have_text("44")
    expect(studio.cell("Knight", "HP")).to_have_text("120")
    expect(studio.page.locator("#collision")).to_be_hidden()

    for value, answer, kept in [("111", "Keep my edits", "120"), ("99", "Take the file's values", "99")]:
        sheet.write_text(UNITS.replace("135,100", f"135,{value}"))
        expect(studio.page.locator("#collision tbody tr")).to_have_text([re.compile(f"Knight HP.*120{value}")])
        studio.press(answer)
        expect(studio.cell("Knight", "HP")).to_have_text(kept)
    expect(studio.cell("Pikeman", "HP")).to_have_text("58")


def test_a_file_that_is_gone_for_a_while_is_not_saved_over(studio, sheet):
    studio.type("Knight", "HP", "120")
    sheet.unlink()
    expect(studio.page.locator("#banners")).to_contain_text("cannot be read")
    studio.press("Save")
    expect(studio.page.locator("#toasts")).to_contain_text("Nothing was saved")
    assert not sheet.exists()
    sheet.write_text(UNITS)
    expect(studio.page.locator("#banners")).to_be_empty()
    expect(studio.cell("Knight", "HP")).to_have_text("120")


def test_edits_outlast_the_page_and_the_server(sheet, serve, screen, complaints):
    server = serve(sheet.name)
    studio = screen(server)
    studio.type("Knight", "HP", "120")
    studio.page.reload()
    expect(studio.cell("Knight", "HP")).to_have_text("120")
    studio.finished()
    assert complaints == []

    server.stop()
    expect(studio.page.locator("#banners")).to_contain_text("The studio has stopped")
    studio.type("Archer", "HP", "40")
    expect(studio.page.locator("#balance-panel .result")).to_have_attribute("data-state", "stale")
    studio.page.close()
    # The browser itself logs each request that fails.
    assert all("Failed to load resource" in complaint for complaint in complaints)
    complaints.clear()
    studio = screen(serve(sheet.name, "--port", str(server.port)))
    expect(studio.page.locator("#file-state")).to_have_text("2 unsaved edits")
    expect(studio.cell("Archer", "HP")).to_have_text("40")


def test_a_save_of_edits_to_an_older_file_is_refused(sheet, serve):
    server = serve(sheet.name)
    draft = server.draft({"knight.hp": "120"})
    sheet.write_text(UNITS.replace("70,35", "70,36"))
    assert server.call(type="save", draft=draft) == {"type": "outdated"}
    assert sheet.read_text() == UNITS.replace("70,35", "70,36")


def test_each_edit_goes_to_the_file_that_holds_its_value(sheet, serve):
    model = sheet.with_name("model.toml")
    model.write_bytes(MODEL.replace("\n", "\r\n").encode())
    saved = serve(model.name).save({"knight.hp": "120", "archer.hp": "40", "unit.hp": "hp * 2"})
    assert saved["written"] == ["units.csv", "model.toml"]
    assert contents(sheet.parent) == {
        "units.csv": UNITS.replace("135,100", "135,120").encode(),
        "model.toml": MODEL.replace("36", "40").replace('"hp"', '"hp * 2"').replace("\n", "\r\n").encode(),
    }


def test_a_workbook_gets_a_toml_file_beside_it(workbook, serve, command):
    workbook.with_suffix(".toml").write_text("# Someone's work.\n")
    before = contents(workbook.parent)
    server = serve(workbook.name)
    view = server.call(type="open", document="file")
    field = next(cell["name"] for cell in view["kinds"][0]["cells"] if cell["name"].endswith(".hp"))
    for value in ["321", "322"]:
        assert server.save({field: value})["written"] == ["units-2.toml"]
    after = contents(workbook.parent)
    assert 'sheet = "units.xlsx"' in after.pop("units-2.toml").decode()
    assert after == before
    listed = subprocess.run([command, "rules", "units-2.toml"], cwd=workbook.parent, capture_output=True, text=True)
    assert f"{field}=322" in listed.stdout


def test_formulas_that_a_csv_file_cannot_hold_are_downloaded(sheet, serve):
    saved = serve(sheet.name).save({"knight.hp": "120", "unit.hp": "hp * 2"})
    assert contents(sheet.parent) == {"units.csv": UNITS.replace("135,100", "135,120").encode()}
    (download,) = saved["downloads"]
    sheet.with_name(download["name"]).write_bytes(base64.b64decode(download["base64"]))
    view = serve("units.toml").call(type="open", document="file")
    values = {field["name"]: field["saved"] for field in view["model"] + view["kinds"][2]["cells"]}
    assert (values["unit.hp"], values["knight.hp"], values["unit.cost"]) == ("hp * 2", "120", "gold")


def test_a_built_in_games_files_keep_all_but_the_edit(tmp_path, serve):
    files = {"rules.toml": "# Mine.\n[kinds.marine]\nhp = 40 # was 35\n", "kinds.csv": "kind,hp,ap\nmarine,40,7\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        assert serve(name).save({"marine.hp": "41"})["written"] == [name]
        assert (tmp_path / name).read_text() == text.replace("40", "41")


def test_each_line_of_a_toml_file_keeps_its_own_end(tmp_path, serve):
    text = 'game = "arena"\n[kinds.marine]\r\nhp = 40\r\n[kinds.tank]\nhp = 90'
    (tmp_path / "a.toml").write_bytes(text.encode())
    serve("a.toml").save({"marine.hp": "41"})
    assert (tmp_path / "a.toml").read_bytes().decode() == text.replace("40", "41")


def test_a_typo_on_disk_that_changes_the_guess_is_announced(studio, sheet):
    studio.finished()
    sheet.write_text(sheet.read_text().replace("70,35", "70,3o"))
    expect(studio.page.locator("#banners")).to_contain_text("changed the guessed model: unit.hp is now")
