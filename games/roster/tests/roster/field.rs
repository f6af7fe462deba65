//! Range, walking, splash and stances.

use sandtable_roster::{End, Outcome};
use serde_json::Value;

use crate::support::{fight, roster, watch, wins};

const MODEL: &str = "
    unit = { hp = 'default(hp, 10)', speed = 'speed', flies = 'flies', start = 0 }
    weapons.main = { damage = 'attack', range = 'range', min_range = 'near', splash = 'blast', reload = 'default(reload, 1)' }
    weapons.mend = { heal = 'heal', range = 3 }
    kinds.post = { hp = 10, speed = 0, flies = 0, attack = 0, range = 0, near = 0, blast = 0, reload = 1, heal = 0 }
";

fn on_map(map: &str, kinds: &str) -> String {
    format!("rules.map = '''\n{}\n'''\n{MODEL}\n{kinds}", map.replace(' ', "\n"))
}

/// A unit with these stats against a post, which one blow kills.
fn raid(map: &str, stats: &str) -> Outcome {
    fight(&roster(&on_map(map, &format!("kinds.a = {{ attack = 10, {stats} }}"))), ["a", "post"], 0)
}

fn milliseconds_to_win(map: &str, stats: &str) -> Option<u32> {
    let outcome = raid(map, stats);
    assert!(matches!(outcome.end, Some(End::Win(0) | End::Stalemate)), "{outcome:?}");
    outcome.is_won_by(0).then_some(outcome.milliseconds)
}

#[test]
fn range_reaches_half_a_tile_further_and_melee_all_eight_neighbours() {
    assert_eq!(milliseconds_to_win("1. .2", "range = 0"), Some(0));
    assert_eq!(milliseconds_to_win("1.2", "range = 1"), None);
    assert_eq!(milliseconds_to_win("1... ...2", "range = 3"), Some(0));
    assert_eq!(milliseconds_to_win("1... .... ...2", "range = 3"), None);
    assert_eq!(milliseconds_to_win("1.2", "range = 5, near = 2.5"), Some(0));
    assert_eq!(milliseconds_to_win("1.2", "range = 5, near = 3"), None);
}

#[test]
fn a_step_takes_its_time_and_longer_diagonally() {
    assert_eq!(milliseconds_to_win("1....2", "speed = 2"), Some(2000));
    assert_eq!(milliseconds_to_win("1... .... .... ...2", "speed = 1"), Some(2828));
}

#[test]
fn walls_stop_walking_but_not_shots_or_flyers() {
    assert_eq!(milliseconds_to_win("1.#.2", "speed = 1"), None);
    assert_eq!(milliseconds_to_win("1.#.2", "speed = 1, range = 3"), Some(1000));
    assert_eq!(milliseconds_to_win("1.#.2", "speed = 1, flies = true"), Some(3000));
}

#[test]
fn a_walker_takes_the_fewest_steps_round_a_wall_but_not_between_two() {
    assert_eq!(milliseconds_to_win("1#2 .#. .#. ...", "speed = 1"), Some(3000 + 2 * 1414));
    assert_eq!(milliseconds_to_win("1#.. #... ...2", "speed = 1"), None);
    assert_eq!(milliseconds_to_win("1#.. .... ...2", "speed = 1"), Some(2828));
}

#[test]
fn a_unit_backs_off_from_an_enemy_inside_its_minimum_range() {
    assert_eq!(milliseconds_to_win("...12", "speed = 1, range = 5, near = 3"), Some(2000));
    assert_eq!(milliseconds_to_win(".12", "speed = 1, range = 5, near = 3"), None);
}

#[test]
fn splash_hits_the_enemies_round_its_target_and_allies_only_with_friendly_fire() {
    let lost = |friendly_fire: bool| {
        let kinds = "kinds.a = { attack = 10, range = 3, blast = 1, reload = 99 }\nkinds.guard.attack = 0.1";
        let toml =
            format!("rules = {{ friendly_fire = {friendly_fire}, time_limit = 1, map = '1122' }}\n{MODEL}{kinds}");
        fight(&roster(&toml), ["a, guard", "2 post"], 0).armies.map(|army| army.lost)
    };
    assert_eq!([lost(false), lost(true)], [[0, 2], [1, 2]]);
    let alone = on_map("111222", "kinds.a = { attack = 10, range = 3, blast = 1, reload = 99 }");
    assert_eq!(fight(&roster(&format!("rules.time_limit = 1\n{alone}")), ["a", "3 post"], 0).armies[1].lost, 2);
}

#[test]
fn a_unit_that_holds_stays_where_it_is() {
    assert_eq!(milliseconds_to_win("1....2", "speed = 1, stance = 'hold'"), None);
}

#[test]
fn a_kiter_beats_a_slower_brute_that_it_would_lose_to_standing() {
    let share = |stance: &str| {
        let kinds = format!(
            "kinds.a = {{ attack = 1, range = 4, speed = 2, reload = 2, stance = '{stance}' }}\nkinds.b = {{ attack = 10, speed = 1, hp = 4 }}"
        );
        wins(&roster(&format!("{MODEL}{kinds}")), ["a", "b"])
    };
    assert_eq!([share("advance"), share("kite")], [0.0, 1.0]);
}

#[test]
fn a_diver_walks_past_the_front_to_its_first_choice() {
    let first_blow = |stance: &str| {
        let kinds = format!(
            "kinds.a = {{ attack = 10, speed = 1, targeting = 'b', stance = '{stance}' }}\nkinds.b.hp = 5\nkinds.guard = {{ attack = 1 }}"
        );
        let (_, log) =
            watch(&format!("armies = ['a', 'guard, b']\n{}", on_map("........ 1..2...2 ........", &kinds)), 0);
        log.into_iter().find(|line| line.starts_with("a 1 hits")).unwrap()
    };
    assert_eq!([first_blow("advance"), first_blow("dive")], ["a 1 hits guard 2 for 10", "a 1 hits b 3 for 10"]);
}

fn x_of(unit: &Value) -> i64 {
    unit["at"][0].as_i64().unwrap()
}

#[test]
fn a_healer_follows_its_army_and_stays_behind_it() {
    let kinds = "kinds.a = { attack = 1, speed = 1 }\nkinds.medic = { heal = 1, speed = 3 }\nkinds.b = { attack = 1, range = 2, hp = 20 }";
    let map = ".................. 11...............2 ..................";
    let (states, log) = watch(&format!("armies = ['a, medic', 'b']\n{}", on_map(map, kinds)), 0);
    assert!(states.iter().all(|state| x_of(&state["units"][1]) <= x_of(&state["units"][0])));
    assert_eq!(log.last().unwrap(), "b 3 dies");
}

#[test]
fn on_open_ground_armies_start_out_of_range_with_short_ranges_in_front() {
    let kinds = "kinds.sword = { attack = 1, speed = 1 }\nkinds.bow = { attack = 1, range = 7, speed = 1 }";
    let places =
        |seed| watch(&format!("armies = ['12 bow, 6 sword', '30 bow']\n{MODEL}{kinds}"), seed).0.swap_remove(0);
    let units = places(0)["units"].as_array().unwrap().clone();
    let xs = |range: std::ops::Range<usize>| units[range].iter().map(x_of);
    assert!(xs(0..12).max() < xs(12..18).min());
    assert!(xs(18..48).min().unwrap() - xs(12..18).max().unwrap() > 7);
    assert_ne!(places(0), places(1));
}

#[test]
fn no_two_walkers_ever_share_a_tile() {
    let kinds = "kinds.a = { attack = 1, speed = 1 }\nkinds.b = { attack = 2, speed = 2, range = 2, stance = 'kite' }";
    let (states, _) = watch(&format!("armies = ['30 a', '15 b']\n{MODEL}{kinds}"), 0);
    assert!(states.len() > 20);
    for state in states {
        let living = Vec::from_iter(state["units"].as_array().unwrap().iter().filter(|unit| unit["hp"] != 0));
        let tiles = std::collections::BTreeSet::from_iter(living.iter().map(|unit| unit["at"].to_string()));
        assert_eq!(tiles.len(), living.len());
    }
}
