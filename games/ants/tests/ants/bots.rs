use sandtable_ants::{Bot, Defender, End, Scenario};
use sandtable_core::hash::StateHasher;
use serde_json::{Value, json};

fn usual(plan: &str, layout: &str) -> Scenario {
    crate::load(json!({"plan": plan, "layout": {"like": layout}})).unwrap()
}

fn wins(bot: Bot, scenario: &Scenario, seeds: u64) -> usize {
    let defender = Defender::new(bot, scenario.stage());
    (0..seeds).filter(|&seed| defender.play_out(&mut scenario.battle(seed)) == End::Won).count()
}

#[test]
fn the_planner_wins_95_of_100_seeds_on_hard() {
    assert!(wins(Bot::Planner, &usual("hard", "dry"), 100) >= 95);
}

#[test]
fn the_planner_wins_extra_hard_where_the_simple_bot_cannot() {
    let scenario = usual("extra-hard", "wet");
    assert_eq!((wins(Bot::Planner, &scenario, 10), wins(Bot::Simple, &scenario, 10)), (10, 0));
}

#[test]
fn the_simple_bot_wins_normal() {
    assert!(wins(Bot::Simple, &usual("normal", "dry"), 100) >= 95);
}

#[test]
fn the_planner_cannot_see_the_random_stream() {
    // With no cheap biter no routine is safe, so the search decides.
    let scenario = crate::load(json!({"plan": "hard", "kinds": {"hungry": {"cost": 9}}})).unwrap();
    let planner = Defender::new(Bot::Planner, scenario.stage());
    let mut battle = scenario.battle(3);
    for turn in 0..9 {
        battle.open_turn(&mut ());
        let mut other_luck = battle.clone();
        other_luck.reseed(turn);
        assert_ne!(other_luck.state_hash(), battle.state_hash());
        assert_eq!(planner.orders(&other_luck), planner.orders(&battle), "turn {turn}");
        planner.play_turn(&mut battle);
    }
}

#[test]
fn the_search_finds_what_no_routine_knows() {
    // Only a fire ant dropped on the water under the bees kills them all in time.
    let layout = json!({"tunnels": 1, "length": 1, "water_every": 1});
    let scenario = crate::load(json!({"layout": layout, "food": 5, "waves": [{"turn": 0, "bee": "wasp", "count": 5}]}));
    let scenario = scenario.unwrap();
    assert_eq!((wins(Bot::Planner, &scenario, 1), wins(Bot::Simple, &scenario, 1)), (1, 0));
}

#[test]
fn the_bots_take_up_a_designers_better_ant() {
    let scenario = crate::load(json!({"kinds": {"gunner": {"like": "thrower", "damage": 3}}})).unwrap();
    let mut battle = scenario.battle(0);
    Defender::new(Bot::Simple, scenario.stage()).play_out(&mut battle);
    let count = |name| battle.ants().filter(|(_, ant)| scenario.stage().kind(ant.kind).name == name).count();
    assert!(count("gunner") > 0 && count("thrower") == 0);
}

#[test]
fn the_bots_stop_on_free_ants_and_on_huge_boards() {
    let free: Value =
        ["harvester", "thrower", "hungry", "fire"].map(|ant| (ant, json!({"cost": 0}))).into_iter().collect();
    for (layout, max_turns) in [(json!({"like": "wet"}), 6), (json!({"tunnels": 200, "length": 200}), 2)] {
        let scenario = crate::load(json!({"layout": layout, "kinds": free, "max_turns": max_turns})).unwrap();
        assert_eq!(Defender::new(Bot::Planner, scenario.stage()).play_out(&mut scenario.battle(0)), End::Unfinished);
    }
}

#[test]
fn a_turn_allocates_nothing() {
    let scripted =
        crate::cases::cases().into_iter().map(|case| (crate::load(case["scenario"].clone()).unwrap(), Bot::Script));
    let mut turns = 0;
    for (scenario, bot) in scripted.chain([(usual("extra-hard", "wet"), Bot::Simple)]) {
        let (defender, mut battle) = (Defender::new(bot, scenario.stage()), scenario.battle(0).clone());
        let allocations = allocation_counter::measure(|| {
            battle.restart(1);
            defender.play_out(&mut battle);
        });
        assert_eq!(allocations.count_total, 0);
        turns += battle.turn();
    }
    assert!(turns > 500);
    assert!(allocation_counter::measure(|| drop(std::hint::black_box(usual("test", "dry")))).count_total > 0);
}

/// A change of rules or of a bot changes these; a refactoring or a speed-up must not.
#[test]
fn play_keeps_its_fingerprint() {
    let fingerprint = |bot| {
        let mut hasher = StateHasher::default();
        for (seed, plan, layout) in [(1, "easy", "wet"), (2, "normal", "dry"), (3, "extra-hard", "wet")] {
            let scenario = usual(plan, layout);
            let (defender, mut battle) = (Defender::new(bot, scenario.stage()), scenario.battle(seed));
            while battle.end().is_none() {
                defender.play_turn(&mut battle);
                hasher.number(battle.state_hash());
            }
        }
        hasher.finish()
    };
    assert_eq!([Bot::Simple, Bot::Planner].map(fingerprint), [325298439700890735, 11965655480242063731]);
}
