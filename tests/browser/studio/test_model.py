"""The model of a roster, the screen with no file, and the other games."""

import re

import pytest
from driver import UNITS
from playwright.sync_api import expect


def test_an_error_is_shown_at_its_place_in_the_formula(studio):
    studio.finished()
    model = studio.tab("Model")
    damage = model.get_by_label("weapons.main.damage", exact=True)
    damage.fill("max(1, atack - target.armor)")
    expect(model.locator(".wrong mark")).to_have_text("atack")
    expect(model.locator(".wrong .problem")).to_contain_text("did you mean attack?")
    # Without its bonus, the pikeman no longer beats the knight.
    damage.fill("max(1, attack - target.armor)")
    expect(model.locator(".wrong")).to_have_count(0)
    studio.finished()
    expect(studio.heat("Knight", "Pikeman")).to_contain_text("100%")


def test_another_column_is_chosen_for_a_meaning(studio):
    model = studio.tab("Model")
    model.get_by_label("The column that weapons.main.damage reads as armor").select_option(label="Speed")
    expect(model.get_by_label("weapons.main.damage", exact=True)).to_have_value(re.compile(r"attack - target\.speed"))
    expect(model).to_contain_text("No formula reads Armor")


def test_a_sheet_with_no_known_heading_is_given_its_model(tmp_path, serve, screen):
    (tmp_path / "units.csv").write_text("Name,Foo,Bar\nBig,90,9\nSmall,20,2\n")
    studio = screen(serve("units.csv"))
    studio.page.locator("#errors").get_by_role("button", name="unit.hp").click()
    studio.page.get_by_label("The column that means unit.hp").select_option(label="Foo")
    studio.page.get_by_label("The column that means weapons.main.damage").select_option(label="Bar")
    studio.finished()
    expect(studio.heat("Big", "Small")).to_contain_text("100%")


def test_with_no_file_an_example_or_a_dropped_sheet_is_opened(serve, screen):
    studio = screen(serve())
    page = studio.page
    page.get_by_role("link", name=re.compile("^tabletop")).click()
    expect(page.locator("#file-name")).to_have_text("tabletop.toml")
    expect(page.locator("#balance-panel table.heat").first).to_be_visible()
    page.get_by_role("link", name="sandtable").click()
    expect(page.locator("#drop")).to_be_visible()
    page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "mine.csv"));
            document.querySelector("#drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        UNITS,
    )
    studio.type("Knight", "HP", "120")
    page.reload()
    expect(studio.cell("Knight", "HP")).to_have_text("120")
    with page.expect_download() as saved:
        studio.press("Download")
    assert saved.value.suggested_filename == "mine.csv"
    assert saved.value.path().read_text() == UNITS.replace("135,100", "135,120")


def test_a_file_that_cannot_be_opened_is_explained(serve, screen):
    page = screen(serve()).page
    for name, contents, cause in [
        ("big.csv", b"x" * (16 * 2**20 + 1), "over the limit of 16 MiB"),
        ("bad.toml", b"game = \n", "bad.toml:1"),
    ]:
        page.locator("#chooser").set_input_files({"name": name, "mimeType": "text/plain", "buffer": contents})
        expect(page.locator("#start-problems")).to_contain_text(cause)


@pytest.mark.parametrize("game", ["arena", "ants", "artillery", "rts", "dungeon"])
def test_a_built_in_game_has_its_fields_results_and_battles(game, serve, screen):
    server = serve()
    studio = screen(server)
    page = studio.page
    page.get_by_role("link", name=re.compile(f"^{game}")).click()
    page.locator("#balance-panel td:has([data-study])").first.click()
    expect(page.locator("#clock")).to_contain_text("Frame")

    # Every value is read back as it is shown.
    view = server.call(type="open", document=game)
    fields = [cell for kind in view["kinds"][:3] for cell in kind["cells"] if cell] + view["rules"]
    checked = server.call(type="check", draft=server.draft({field["name"]: field["saved"] for field in fields}, game))
    assert (checked["type"], checked.get("values")) == ("checked", {}), checked
    assert bool(view["kinds"]) == (game != "dungeon")


def test_an_edit_of_a_built_in_kind_moves_its_results(serve, screen):
    studio = screen(serve("arena"))
    studio.type("marine", "hp", "0")
    expect(studio.page.locator("#errors")).to_contain_text("marine hp")
    studio.type("marine", "hp", "400")
    expect(studio.finished().locator("table.heat ins.up").first).to_be_visible()


def test_names_stay_text(tmp_path, serve, screen):
    names = ["<script>alert(1)</script>", "<img src=x onerror=alert(2)>"]
    (tmp_path / "<b>.csv").write_text(f"Unit,HP,Attack,<u>Foo\n{names[0]},90,9,<i>x\n{names[1]},20,2,\n")
    studio = screen(serve("<b>.csv"))
    studio.type(names[0], "HP", "<s>1")
    expect(studio.page.locator("#errors")).to_contain_text("<s>1")
    studio.type(names[0], "HP", "95")
    studio.finished()
    expect(studio.page.locator("#file-name")).to_have_text("<b>.csv")
    for tab in ["Changes", "Sweep", "Armies", "Balance"]:
        studio.tab(tab)
        studio.finished(tab.lower())
    studio.heat(*names).click()
    expect(studio.page.locator("#viewer-title")).to_have_text(" against ".join(names))
    assert studio.page.locator("script").count() == 1
    assert studio.page.locator("img, #inputs :is(u, i, s), #bar b").count() == 0
