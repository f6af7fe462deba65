"""From a number to its cause: battles, sweeps, armies, proposals and fair prices."""

import re

from playwright.sync_api import expect


def test_a_cell_of_the_heat_map_plays_its_battle(studio):
    studio.finished()
    studio.heat("Archer", "Knight").click()
    expect(studio.page.locator("#viewer-title")).to_have_text("Archer against Knight")
    studio.page.keyboard.press("End")
    expect(studio.page.locator("#stage")).to_contain_text(re.compile("knight.* wins?", re.IGNORECASE))


def test_a_point_of_a_sweep_is_taken_by_a_click(studio):
    studio.cell("Knight", "HP").click()
    studio.press("Sweep this stat")
    pane = studio.finished("sweep")
    expect(pane.locator(".flags").first).to_contain_text("duel.knight.")
    area = pane.locator(".area").first
    area.click(position={"x": area.bounding_box()["width"] * 0.8, "y": 40})
    expect(studio.cell("Knight", "HP")).to_have_text("130")
    studio.finished("sweep").get_by_role("button", name="70", exact=True).click()
    expect(studio.cell("Knight", "HP")).to_have_text("70")


def test_two_armies_fight_and_a_counter_is_found(studio):
    armies = studio.tab("Armies")
    for number, (count, kind) in enumerate([("2", "Archer"), ("4", "Knight")], 1):
        armies.get_by_label(f"Army {number}: kind").select_option(label=kind)
        armies.get_by_label(f"Army {number}: how many").fill(count)
        armies.get_by_label(f"Army {number}: how many").press("Enter")
    expect(armies).to_contain_text("4 units, costing 540")
    expect(studio.finished("armies").locator(".findings li").first).to_contain_text(re.compile("4 knight.*100%", re.I))
    studio.press("Find a counter to army 2")
    best = armies.locator(".counter .points button").first
    expect(best).to_contain_text("Pikeman")
    best.click()
    expect(studio.finished("armies").locator(".findings li").first).to_contain_text(re.compile("pikeman", re.I))
    expect(armies.get_by_label("Army 1: kind").first).to_have_value("pikeman")


def test_a_proposal_changes_nothing_until_it_is_accepted(studio):
    studio.cell("Knight", "HP").click()
    tune = studio.tab("Tune")
    tune.get_by_label("Part 3 of the metric").select_option(label="Pikeman")
    for label, value in [("At least", "90"), ("At most", ""), ("To", "300")]:
        tune.get_by_label(label, exact=True).fill(value)
    studio.press("Find the smallest change")
    proposed = studio.finished("tune").locator(".proposal strong").inner_text()
    assert int(proposed) > 100
    expect(studio.cell("Knight", "HP")).to_have_text("100")
    studio.press("Accept")
    expect(studio.cell("Knight", "HP")).to_have_text(proposed)
    studio.tab("Balance")
    studio.finished()
    expect(studio.heat("Knight", "Pikeman")).to_contain_text(re.compile(r"^(9\d|>99|100)%"))


def test_the_fair_prices_are_taken_with_one_click(studio):
    prices = studio.finished().locator("table.list").first
    fair = {
        row.locator("th").inner_text(): row.locator("td").nth(1).inner_text()
        for row in prices.locator("tbody tr").all()
    }
    studio.press("Take the fair prices")
    expect(studio.page.locator("#file-state")).to_have_text("3 unsaved edits")
    for kind, price in fair.items():
        assert abs(float(studio.cell(kind, "Gold").inner_text()) - float(price.split()[0])) <= 0.55
    studio.press("Undo")
    expect(studio.page.locator("#file-state")).to_have_text("No unsaved edits")


def test_a_cost_of_several_resources_keeps_its_mix(tmp_path, serve):
    (tmp_path / "units.csv").write_text("Unit,Food,Gold,HP,Attack\nOgre,100,50,200,20\nImp,150,,60,8\n")
    server = serve("units.csv")
    offer = server.call(type="ask", draft=server.draft({}), question={"name": "matchups", "armies": []})["offer"]
    edits = {edit["field"]: float(edit["text"]) for edit in offer["edits"]}
    assert set(edits) == {"ogre.food", "ogre.gold", "imp.food"}
    assert abs(edits["ogre.food"] - 2 * edits["ogre.gold"]) <= 1 and edits["ogre.food"] > 100

    squared = server.draft({"unit.cost": "food * food / 100"})
    offer = server.call(type="ask", draft=squared, question={"name": "matchups", "armies": []})["offer"]
    assert offer["edits"] == [] and "does not give the fair price" in offer["note"]
