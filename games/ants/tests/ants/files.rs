use sandtable_ants::{Board, GAME};
use sandtable_core::{Document, Scenario};
use serde_json::json;

use crate::cases::run;
use crate::load;

#[test]
fn the_built_in_plans_have_their_bees_and_tunnels() {
    for (plan, tunnels, bees, health) in [
        ("test", 1, 2, 6),
        ("easy", 2, 11, 45),
        ("normal", 3, 37, 128),
        ("hard", 4, 46, 210),
        ("Extra-Hard", 4, 49, 295),
    ] {
        let scenario = load(json!({"plan": plan, "layout": {"like": "wet"}})).unwrap();
        let stage = scenario.stage();
        assert_eq!((stage.board, stage.arrivals.len()), (Board { tunnels, length: 10, water_every: 3 }, bees));
        assert_eq!(stage.arrivals.iter().map(|bee| bee.health).sum::<f64>(), f64::from(health));
    }
}

#[test]
fn a_file_adds_an_ant_a_bee_a_plan_and_a_layout() {
    let (frames, end) = run(&json!({
        "kinds": {"Frost": {"like": "thrower", "slows": 2}, "drone": {"side": "bee", "actions": 3}},
        "plans": {"rush": {"health": 2, "waves": [{"bee": "drone", "turn": 0, "until": 4, "every": 4}]}},
        "layouts": {"lane": {"length": 7}},
        "plan": "rush", "layout": {"like": "lane"}, "food": 3,
        "deploy": [{"turn": 0, "ant": "frost", "tunnel": 0, "step": 0}],
    }));
    assert_eq!(frames[1], json!({"food": 0, "ants": [["frost", 0, 0, 1]], "bees": [["drone", 0, 3, 1]]}));
    assert_eq!((frames.len(), end), (7, json!("won")));
}

#[test]
fn settings_reach_the_battle() {
    let deploy = json!([{"turn": 2, "ant": "thrower", "tunnel": 0, "step": 0}]);
    let mut document = Document::new(GAME, json!({"plan": "test", "food": 3, "deploy": deploy})).unwrap();
    for (name, value) in [("thrower.damage", "2"), ("bee.health", "7"), ("layout.length", "5")] {
        document.set(&document.parameter(name).unwrap(), value.into()).unwrap();
    }
    assert_eq!(run(&document.file()).0[3]["bees"], json!([["bee", 0, 3, 5]]));
    assert!(document.parameter("wasp.cost").is_err());
}

#[test]
fn faults_name_the_key_and_the_cause() {
    let wave = |more| {
        let mut wave = json!({"turn": 3, "bee": "bee"});
        sandtable_core::document::kinds::merge(&mut wave, &more);
        json!({"waves": [wave]})
    };
    for (file, message) in [
        (json!({"plan": "herd"}), "plan: unknown plan `herd`; did you mean `hard`?"),
        (json!({"layout": {"like": "wot"}}), "layout.like: unknown layout `wot`; did you mean `wet`?"),
        (json!({"layout": {"length": 1025}}), "layout.length: 1025 is over the limit of 1024"),
        (wave(json!({"bee": "wall"})), "waves[0].bee: `wall` is an ant, not a bee"),
        (wave(json!({"step": 10})), "waves[0].step: step 10 is off the map"),
        (wave(json!({"tunnel": 1})), "waves[0].tunnel: tunnel 1 is off the map"),
        (wave(json!({"health": 0})), "waves[0].health: 0 is not allowed here"),
        (wave(json!({"until": 2})), "waves[0].until: 2 is before the wave's first turn"),
        (wave(json!({"every": 2})), "waves[0].every: the wave repeats every 2 turns, but has no last turn"),
        (
            wave(json!({"until": 1_000_000, "count": 100_000})),
            "waves[0]: 99999800000 bees are over the limit of 100000",
        ),
        (
            json!({"deploy": [{"turn": 0, "ant": "throwr", "tunnel": 0, "step": 0}]}),
            "deploy[0].ant: unknown ant `throwr`",
        ),
        (json!({"plans": {"easy": {"health_of": {"bos": 3}}}}), "plans.easy.health_of.bos: unknown bee `bos`"),
        (json!({"plans": {"easy": {"health_of": {"boss": 0}}}}), "plans.easy.health_of.boss: 0 is not allowed here"),
        (json!({"kinds": {"remover": {}}}), "kinds.remover: `remover` is the tool"),
        (json!({"kinds": {"wall": {"symbol": "\u{1b}"}}}), "kinds.wall.symbol: `\\u{1b}` is not one visible character"),
    ] {
        let diagnostic = load(file).unwrap_err();
        assert!(diagnostic.starts_with(message), "{diagnostic}");
    }
}

#[test]
fn what_is_probably_not_meant_is_a_warning() {
    let deploy = json!([{"turn": 0, "ant": "wall", "tunnel": 0, "step": 10}]);
    let scenario = load(json!({"deploy": deploy, "kinds": {"wall": {"slows": 1}}})).unwrap();
    assert_eq!(
        Vec::from_iter(scenario.warnings().iter().map(ToString::to_string)),
        [
            "deploy[0].step: step 10 is off the map, so this deployment will be refused; write 0 to 9",
            "kinds.wall.slows: `slows` does nothing here: it needs `throws = true`"
        ]
    );
}

#[test]
fn extremes_play_to_an_end() {
    let (frames, end) = run(&json!({
        "layout": {"length": 1}, "food": u32::MAX,
        "kinds": {"bee": {"damage": 0}, "harvester": {"harvest": 65_535, "health": 65_535}},
        "waves": [{"turn": 0, "bee": "bee", "health": 65_535}],
        "deploy": [{"turn": 0, "ant": "harvester", "tunnel": 0, "step": 0}],
    }));
    assert_eq!((&frames[200]["food"], end), (&json!(u64::from(u32::MAX) - 2 + 200 * 65_535), json!("unfinished")));
    assert_eq!(run(&json!({"max_turns": 0})).0.len(), 1);
}
