//! Gathering, construction, training and research.

use sandtable_rts::bots::World;
use sandtable_rts::{Battle, End, KindId, Order, UnitId};
use serde_json::json;

use crate::support::{Drive, Placed, at, battle, shipped, try_load};

/// Ids: 0 the command center, 1 a patch, 2 a geyser, 3 the enemy, 4 to 7 workers, then `more`.
fn base(more: &[Placed], toml: &str) -> Battle {
    let fixtures =
        [("command_center", 0, 320, 304), ("minerals", 0, 128, 304), ("geyser", 0, 320, 96), ("pylon", 1, 1900, 1900)];
    battle(&[&fixtures[..], &[270, 300, 330, 360].map(|x| ("scv", 0, x, 370)), more].concat(), toml)
}

fn kind(battle: &Battle, name: &str) -> KindId {
    battle.catalog().find(name).unwrap()
}

/// Minerals and gas in a minute, once the trips have settled.
fn income(battle: &mut Battle) -> [f64; 2] {
    battle.run(500);
    let before = battle.view(0).stock();
    let frames = 176 * 111;
    battle.run(frames);
    let after = battle.view(0).stock();
    [after.minerals - before.minerals, after.gas - before.gas]
        .map(|gain| (f64::from(gain) * 60.0 / 0.042 / f64::from(frames)).round())
}

#[test]
fn one_worker_mines_65_a_minute_and_three_bring_309_gas() {
    let mut battle = base(&[("refinery", 0, 320, 96)], "");
    battle.tell(4, Order::Gather(UnitId(1))).unwrap();
    (5..8).for_each(|id| battle.tell(id, Order::Gather(UnitId(8))).unwrap());
    assert_eq!(income(&mut battle), [65.0, 309.0]);
}

#[test]
fn a_patch_serves_one_at_a_time_and_a_spent_geyser_gives_two() {
    let mut battle = base(&[("refinery", 0, 320, 96)], "rules = { patch_minerals = 9000, geyser_gas = 8 }");
    (4..7).for_each(|id| battle.tell(id, Order::Gather(UnitId(1))).unwrap());
    battle.tell(7, Order::Gather(UnitId(8))).unwrap();
    assert_eq!(income(&mut battle), [143.0, 26.0]);
}

/// Liquipedia's table, read second-hand, has about 585, 820, 970 and 1,280.
#[test]
fn nine_patches_give_each_further_worker_less() {
    for (workers, rate) in [(9, 585.0), (15, 820.0), (19, 970.0), (27, 1280.0)] {
        let mut file = shipped("full-game", "rules.patch_minerals = 100000");
        // The map has eight patches at each start.
        file["units"] = json!([{"kind": "minerals", "at": [96, 304]}]);
        file["bases"] = json!([{"team": 0, "start": 0, "workers": workers}, {"team": 1, "start": 3, "workers": 0}]);
        let mut battle = try_load(file).unwrap().battle(0).unwrap();
        let (home, mineral) = (battle.view(0).home(), kind(&battle, "minerals"));
        let near = (0..).zip(battle.units()).filter(|(_, unit)| unit.kind == mineral && unit.at().distance(home) < 400);
        let patches = Vec::from_iter(near.map(|(id, _)| UnitId(id)));
        (2..2 + workers)
            .zip(patches.iter().cycle())
            .for_each(|(id, &patch)| battle.tell(id, Order::Gather(patch)).unwrap());
        let [mined, _] = income(&mut battle);
        println!("{workers} workers on {} patches: {mined} minerals a minute", patches.len());
        assert!((mined / rate - 1.0).abs() < 0.02, "{workers} workers mine {mined}");
    }
}

#[test]
fn a_patch_gives_what_it_holds_and_is_gone() {
    let mut battle = base(&[], "rules.patch_minerals = 20");
    (4..8).for_each(|id| battle.tell(id, Order::Gather(UnitId(1))).unwrap());
    battle.run(1000);
    assert_eq!((battle.view(0).stock().minerals, battle.unit(1).present), (70, false));
}

#[test]
fn training_takes_cost_and_supply_at_the_start_and_one_unit_at_a_time() {
    let mut battle = base(&[], "rules.start_minerals = 200");
    (0..2).for_each(|_| battle.tell(0, Order::Train(kind(&battle, "scv"))).unwrap());
    battle.run(3);
    let stock = battle.view(0).stock();
    assert_eq!((stock.minerals, stock.supply_used, stock.supply_provided), (150, 10, 20));
    assert_eq!(battle.run_until(|battle| battle.count(0, "scv") == 5), 302);
    assert_eq!(battle.view(0).stock().supply_used, 10);
}

#[test]
fn nothing_is_trained_without_the_price_the_supply_or_the_requirement() {
    for (name, rules) in [("marine", "start_minerals = 49"), ("marine", "supply_cap = 9"), ("medic", "start_gas = 99")]
    {
        let mut battle = base(&[("barracks", 0, 700, 700)], &format!("rules.{rules}"));
        let before = battle.view(0).stock();
        battle.tell(8, Order::Train(kind(&battle, name))).unwrap();
        battle.run(500);
        assert_eq!(battle.view(0).stock(), before, "{rules}");
    }
}

#[test]
fn construction_advances_only_while_its_worker_stays() {
    let mut battle = base(&[], "rules.start_minerals = 300");
    let depot = kind(&battle, "depot");
    battle.tell(4, Order::Build(depot, at(8, 16))).unwrap();
    battle.tell(4, Order::Build(depot, at(20, 16))).unwrap();
    battle.run_until(|battle| battle.units().len() == 9);
    assert_eq!((battle.hp(8), battle.unit(8).at(), battle.view(0).stock().minerals), (50.0, at(304, 544), 200));
    battle.run_until(|battle| battle.hp(8) > 50.0);
    battle.run(297);
    battle.tell(4, Order::Stop).unwrap();
    battle.run(500);
    assert_eq!((battle.hp(8), battle.view(0).stock().supply_provided), (275.0, 20));
    battle.tell(5, Order::Resume(UnitId(8))).unwrap();
    battle.run(400);
    assert_eq!((battle.hp(8), battle.view(0).stock().supply_provided, battle.units().len()), (500.0, 36, 9));
}

#[test]
fn a_builder_steps_out_of_its_site_but_does_not_build_on_others() {
    let mut battle = base(&[("scv", 0, 700, 700), ("egg", 0, 1000, 700)], "rules.start_minerals = 300");
    let depot = kind(&battle, "depot");
    battle.tell(8, Order::Build(depot, at(21, 21))).unwrap();
    battle.tell(4, Order::Build(depot, at(30, 21))).unwrap();
    battle.tell(5, Order::Build(depot, at(9, 9))).unwrap();
    battle.tell(6, Order::Build(kind(&battle, "refinery"), at(30, 30))).unwrap();
    battle.run(1500);
    assert_eq!((battle.count(0, "supply_depot"), battle.view(0).stock().minerals), (1, 200));
}

#[test]
fn a_refinery_takes_the_geysers_place_until_it_falls() {
    let mut battle = base(&[], "rules.start_minerals = 100");
    battle.tell(4, Order::Build(kind(&battle, "refinery"), at(8, 2))).unwrap();
    battle.run_until(|battle| battle.count(0, "refinery") == 1);
    assert!(!battle.unit(2).present);
    battle.run(200);
    assert_eq!(battle.view(0).stock().gas, 8, "its builder starts on gas");
    battle.kill(UnitId(8));
    assert!(battle.unit(2).present);
}

#[test]
fn research_in_a_machine_shop_arms_every_vulture() {
    let mut battle = base(
        &[("factory", 0, 704, 688), ("vulture", 0, 100, 900)],
        "rules = { start_minerals = 150, start_gas = 150 }",
    );
    battle.tell(8, Order::BuildAddon(kind(&battle, "machine_shop"))).unwrap();
    let built = battle.run_until(|battle| battle.count(0, "machine_shop") == 1);
    battle.tell(10, Order::ResearchMines).unwrap();
    assert_eq!((built, battle.run_until(|battle| battle.unit(9).mines == 3)), (602, 602 + 1202));
}

#[test]
fn a_side_with_no_buildings_loses() {
    let mut battle = base(&[], "");
    battle.kill(UnitId(0));
    assert_eq!(battle.end(), Some(End::Win(1)));
}
