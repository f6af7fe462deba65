use std::sync::Arc;

use sandtable_artillery::{Aim, Battle, GAME, Order, Scenario};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::game::{Until, play_out};
use sandtable_core::hash::StateHasher;
use sandtable_core::scenario::Controller;
use sandtable_core::tally::Tally;
use sandtable_core::{Action, Document, Events};
use serde_json::{Value, json};

fn duel(file: Value, seed: u64) -> Battle {
    Battle::new(Arc::new(Scenario::load(Document::new(GAME, file).unwrap().body()).unwrap()), seed)
}

fn flat(rules: Value) -> Battle {
    let mut file = json!({"rules": {"wind": 0, "hills": 0, "gunner": "perfect"}, "kinds": {"perfect": {}}, "tanks": [{"x": 100}, {"x": 500}]});
    sandtable_core::document::kinds::merge(&mut file["rules"], &rules);
    duel(file, 0)
}

fn step(duel: &mut Battle, order: Order) -> bool {
    duel.step(order, &mut Events::default())
}

fn finish(mut duel: Battle) -> Battle {
    while !duel.is_over() {
        let order = duel.gunner_order();
        assert_eq!(order.to_string().parse(), Ok(order));
        assert!(step(&mut duel, order));
    }
    duel
}

fn hp(duel: &Battle) -> Vec<u32> {
    duel.tanks().iter().map(|tank| tank.hp).collect()
}

#[test]
fn perfect_gunners_hit_every_time_so_the_first_wins() {
    let end = finish(flat(json!({})));
    assert_eq!((end.winner(), end.turn(), hp(&end)), (Some(0), 5, vec![20, 0]));
}

#[test]
fn a_blast_hurts_the_gunner_digs_a_crater_and_drops_the_tank() {
    let mut duel = flat(json!({}));
    step(&mut duel, Order::Fire(Aim::new(90.0, 0.0)));
    assert_eq!((hp(&duel), duel.terrain().heights()[100], duel.active()), (vec![60, 100], 74, 1));
    assert_eq!(duel.centre(100).to_f64(), [100.5, 82.0]);
}

#[test]
fn damage_falls_off_with_distance() {
    let left = |power| {
        let mut duel = flat(json!({}));
        step(&mut duel, Order::Fire(Aim::new(45.0, power)));
        hp(&duel)[1]
    };
    assert!(left(4.45) == 60 && left(4.45) < left(4.3) && left(4.3) < left(4.22) && left(4.0) == 100);
}

#[test]
fn a_tank_dies_below_the_field_and_the_turn_limit_makes_a_draw() {
    let mut thin = flat(json!({"ground": 5, "damage": 0}));
    step(&mut thin, Order::Fire(Aim::new(90.0, 0.0)));
    assert_eq!(thin.winner(), Some(1));
    let harmless = finish(flat(json!({"damage": 0, "crater_radius": 0, "turn_limit": 7})));
    assert_eq!((harmless.winner(), harmless.turn()), (None, 7));
}

#[test]
fn driving_is_rationed_and_stops_at_a_cliff() {
    let mut duel = duel(json!({"terrain": "..#.\n####", "tanks": [{"x": 390}, {"x": 700}]}), 0);
    assert!(step(&mut duel, Order::Drive(i32::MAX)));
    assert!(!step(&mut duel, Order::Drive(1)));
    assert_eq!((duel.tanks()[0].x, duel.drive_left()), (399, 21));
    assert!(step(&mut duel, Order::Drive(i32::MIN)));
    assert_eq!((duel.tanks()[0].x, duel.drive_left(), duel.turn()), (378, 0, 0));
}

#[test]
fn with_no_clear_arc_a_gunner_digs_through() {
    let terrain = format!("{}{}", "..........#.........\n".repeat(15), "####################\n".repeat(5));
    let rules = json!({"gunner": "ace", "max_speed": 4, "wind": 0});
    let start = duel(json!({"terrain": terrain, "rules": rules, "tanks": [{"x": 300}, {"x": 540}]}), 1);
    assert!(sandtable_artillery::aim::exact(&start.problem(300, 1), start.terrain()).is_err());
    assert!(finish(start).winner().is_some());
}

#[test]
fn at_close_quarters_no_gunner_kills_itself() {
    for (kind, method) in [("ace", "exact"), ("veteran", "exact"), ("ace", "series"), ("ace", "search")] {
        for (seed, gap, drive) in (0..6).map(|seed| (seed, [16, 20, 30][seed as usize % 3], 30 * (seed % 2))) {
            let tanks = [100, 100 + gap].map(|x| json!({"kind": kind, "x": x}));
            let kinds = json!({kind: {"method": method}});
            let file = json!({"terrain": "..\n..\n##", "tanks": tanks, "kinds": kinds, "rules": {"drive": drive}});
            let mut duel = duel(file, seed);
            while !duel.is_over() {
                let (gunner, order) = (duel.active(), duel.gunner_order());
                step(&mut duel, order);
                assert!(duel.tanks()[gunner].hp > 0, "{kind}, {method}, seed {seed}");
            }
            assert!(duel.winner().is_some(), "{kind}, {method}, seed {seed}");
        }
    }
}

#[test]
fn at_equal_error_the_exact_method_holds_its_own_against_the_series() {
    let tanks = ["veteran", "classic"].map(|kind| json!({"kind": kind}));
    let duels = (0..400).map(|seed| finish(duel(json!({"tanks": tanks, "rules": {"first": seed % 2}}), seed)));
    let wins = duels.filter(|end| end.winner() == Some(0)).count();
    assert!((160..240).contains(&wins), "{wins}");
}

#[test]
fn extreme_rules_play_to_an_end() {
    for (gravity, max_wind, max_speed) in [(-0.001, 1.0, 50), (-0.001, 0.0, 1), (-1.0, 1.0, 1), (-1.0, 0.0, 50)] {
        for (width, radius) in [(64, 64), (4096, 1)] {
            let rules = json!({
                "gravity": gravity, "max_wind": max_wind, "max_speed": max_speed, "width": width, "height": 4096,
                "hills": 4096, "tank_radius": radius, "players": 16, "turn_limit": 3, "damage": 65535,
                "blast_radius": 4096 / radius, "crater_radius": 4096 / radius,
            });
            let end = finish(duel(json!({"rules": rules}), 3)).into_game(Controller::Bots);
            assert!(end.is_over() && end.text().contains("winner") && end.picture().width == width);
        }
    }
}

#[test]
fn bad_files_name_their_fault() {
    for (file, message) in [
        (json!({"rules": {"gravity": 0}}), "rules.gravity: 0 is not allowed"),
        (json!({"rules": {"gunner": "aec"}}), "rules.gunner: unknown kind `aec`; did you mean `ace`?"),
        (json!({"tanks": [{}]}), "tanks: a duel needs two or more tanks"),
        (json!({"tanks": [{"x": 800}, {}]}), "tanks[0].x: 800 is off the field"),
        (json!({"tanks": [{"x": 5}, {"x": 9}]}), "tanks[1].x: at 9 it overlaps tank 0"),
        (json!({"terrain": "#.", "tanks": [{}, {"x": 700}]}), "tanks[1].x: there is no ground at 700"),
        (json!({"terrain": "..\n#x"}), "terrain: `x` at row 2, column 2 is not terrain"),
    ] {
        let diagnostic = Document::new(GAME, file).and_then(|document| document.resolved()).unwrap_err().to_string();
        assert!(diagnostic.starts_with(message), "{diagnostic}");
    }
}

#[test]
fn a_senseless_order_changes_nothing() {
    let mut game = flat(json!({})).into_game(Controller::Bots);
    let before = game.state_hash();
    for (actor, order) in [(0, "fire NaN 5"), (0, "fire 181 5"), (0, "fire 45 -1"), (0, "dance"), (2, "drive 1")] {
        assert!(game.step(&[Action::new(actor, order)], &mut Events::default()).is_err(), "{order}");
    }
    assert_eq!(game.state_hash(), before);
}

#[test]
fn four_battles_share_a_terrain_and_each_can_be_played_alone() {
    let options = ExperimentOptions { kinds: vec!["rookie".into(), "ace".into()], ..ExperimentOptions::default() };
    let experiment = Document::builtin(GAME).load().unwrap().experiment(&options).unwrap();
    let mut tally = Tally::with_rows(&experiment.studies()[1]);
    experiment.play(1, 9, 0..4, &mut tally);
    let mut arrangements = Vec::new();
    for (battle, samples) in tally.rows.unwrap() {
        let file = experiment.battle(1, 9, battle);
        let document = Document::new(GAME, file.clone()).unwrap();
        let outcome =
            play_out(&mut *document.load().unwrap().start(document.seed(), Controller::Bots).unwrap(), Until::End)
                .unwrap();
        let rookie = usize::from(file["tanks"][1]["kind"] == "rookie");
        assert_eq!(
            (samples[0].value == 1, samples[2].value == 1),
            (outcome["winner"] == rookie, outcome["winner"] == 1 - rookie)
        );
        assert_eq!(file["seed"], experiment.battle(1, 9, 0)["seed"]);
        arrangements.push((rookie, file["rules"]["first"].as_u64().unwrap()));
    }
    assert_eq!(arrangements, [(0, 0), (1, 0), (0, 1), (1, 1)]);
}

#[test]
fn fingerprint() {
    let mut hasher = StateHasher::default();
    for seed in 0..40 {
        let tanks = ["rookie", "veteran", "ace", "classic"].map(|kind| json!({"kind": kind}));
        hasher.number(finish(duel(json!({"tanks": tanks}), seed)).state_hash());
    }
    assert_eq!(hasher.finish(), 16807353243074162649);
}
