//! Instants, weapons and effects, with no field.

use sandtable_roster::{End, Outcome};

use crate::support::{assert_has, brawl, fight, roster, warnings, watch, wins};

/// `a` has these weapons against a post with 100 hit points, and `more` adds to the model.
fn against_a_post(weapon: &str, more: &str) -> Outcome {
    let toml = format!(
        "kinds = {{ a = {{ on = 1 }}, post = {{}} }}\nunit.hp = 100\nweapons.main = {{ when = 'on', {weapon} }}\n{more}"
    );
    fight(&brawl(&toml), ["a", "post"], 0)
}

fn duel(kinds: &str, weapon: &str) -> Outcome {
    let toml = format!("kinds = {{ {kinds} }}\nunit = {{ hp = 'hp', start = 'start' }}\nweapons.main = {{ {weapon} }}");
    fight(&brawl(&toml), ["a", "b"], 0)
}

#[test]
fn time_runs_from_one_action_to_the_next() {
    assert_eq!(against_a_post("damage = '100 / 3', reload = 1.8", "").milliseconds, 3600);
    assert_eq!(against_a_post("damage = 34, reload = 1.81", "").milliseconds, 3620);
    assert_eq!(against_a_post("damage = 50, reload = 0.00001", "").milliseconds, 1);
}

#[test]
fn equal_times_mean_simultaneous_blows_and_start_gives_a_first_strike() {
    assert_eq!(duel("a = { hp = 10, start = 0 }, b = { hp = 10 }", "damage = 5").end, Some(End::Draw));
    let first_strike = duel("a = { hp = 10, start = 0.5 }, b = { hp = 10 }", "damage = 5");
    assert_eq!((first_strike.end, first_strike.armies[1].hp), (Some(End::Win(1)), 0.5));
}

#[test]
fn now_is_the_state_when_the_instant_began() {
    let outcome = duel("a = { hp = 10, start = 0 }, b = { hp = 10 }", "damage = 'now.hp / 2', ammo = 1");
    assert_eq!((outcome.end, outcome.armies.map(|army| army.hp)), (Some(End::Stalemate), [0.5, 0.5]));
}

#[test]
fn the_dead_are_not_healed_by_their_own_drain() {
    let outcome = duel("a = { hp = 10, start = 0 }, b = { hp = 10 }", "damage = 10, drain = 'now.dealt'");
    assert_eq!(outcome.end, Some(End::Draw));
}

#[test]
fn drain_is_bounded_by_what_the_target_had_and_by_full_health() {
    let toml = "kinds = { a = { hp = 20, on = 1 }, b = { hp = 3 } }\nunit = { hp = 'hp', start_hp = 'min(hp, 10)' }";
    let drained = |drain| {
        fight(&brawl(&format!("{toml}\nweapons.main = {{ damage = 'on * 50', drain = '{drain}' }}")), ["a", "b"], 0)
            .armies[0]
            .hp
    };
    assert_eq!([drained("now.dealt"), drained("99")], [0.65, 1.0]);
}

#[test]
fn each_strike_picks_anew_but_one_in_flight_is_wasted_on_the_dead() {
    let lost = |delay| {
        let weapon = format!("damage = 'on', strikes = 3, ammo = 1, delay = {delay}");
        fight(
            &brawl(&format!("kinds = {{ a.on = 1, b = {{}} }}\nunit.hp = 1\nweapons.main = {{ {weapon} }}")),
            ["a", "5 b"],
            0,
        )
        .armies[1]
            .lost
    };
    assert_eq!([lost(0), lost(1)], [3, 1]);
}

#[test]
fn a_strike_in_flight_lands_after_its_army_has_fallen() {
    let outcome =
        duel("a = { hp = 5, start = 0, slow = 2 }, b = { hp = 5, start = 1 }", "damage = 5, delay = 'slow', ammo = 1");
    assert_eq!((outcome.end, outcome.milliseconds), (Some(End::Draw), 2000));
}

#[test]
fn shields_go_first_and_come_back_after_their_delay() {
    let shield = "unit.shield = 30\nunit.shield_regen = 10\nunit.shield_delay = 2";
    // Between two blows the shield has one second to come back, so each blow after the first takes 10 off the 100.
    assert_eq!(against_a_post("damage = 20, reload = 3", shield).milliseconds, 33_000);
    assert_eq!(against_a_post("damage = 20, reload = 2", shield).milliseconds, 12_000);
}

#[test]
fn regeneration_can_hold_out_until_the_time_limit() {
    assert_eq!(against_a_post("damage = 10", "unit.regen = 5").milliseconds, 18_000);
    let outcome = against_a_post("damage = 10", "unit.regen = 10\nrules.time_limit = 50");
    assert_eq!((outcome.end, outcome.milliseconds), (Some(End::Limit), 50_000));
}

#[test]
fn the_best_weapon_is_used_until_its_ammo_runs_out() {
    // Two bolts of 30 at 0 and 2 s, and then four stabs of 10 from 4 s on.
    let outcome = against_a_post("damage = 10", "weapons.bolt = { when = 'on', damage = 30, reload = 2, ammo = 2 }");
    assert_eq!(outcome.milliseconds, 7000);
    // A heavier blow with less damage a second is not the best.
    assert_eq!(
        against_a_post("damage = 10", "weapons.bolt = { when = 'on', damage = 30, reload = 4 }").milliseconds,
        9000
    );
}

#[test]
fn poison_ticks_once_a_second_and_does_not_stack() {
    let poison = "effects.poison = { seconds = 3, damage = 7 }";
    let once = against_a_post("applies.poison = 1, ammo = 1", poison);
    assert_eq!((once.end, once.milliseconds, once.armies[1].hp), (Some(End::Stalemate), 3000, 0.79));
    for reload in ["0.3", "1", "3"] {
        assert_eq!(
            against_a_post(&format!("applies.poison = 1, reload = {reload}"), poison).milliseconds,
            15_000,
            "{reload}"
        );
    }
}

#[test]
fn poison_that_has_lapsed_starts_a_new_beat() {
    // Doses at 0 and 1.8 s hurt at 1 and 2.8 s, and not at 2.
    let twice =
        against_a_post("applies.poison = 1, ammo = 2, reload = 1.8", "effects.poison = { seconds = 1.5, damage = 50 }");
    assert_eq!((twice.end, twice.milliseconds), (Some(End::Win(0)), 2800));
}

#[test]
fn text_in_a_formula_is_read_as_a_cell_and_kind_is_always_the_name() {
    let kinds = "kinds.a = { hp = 100, big = 'yes', Kind = 'beast' }\nunit.hp = 'hp'";
    let damage = "10 * (big == 'Yes') + 10 * (target.kind == 'a') + 5 * (target.`kind` == 'beast')";
    let outcome = fight(&brawl(&format!("{kinds}\nweapons.main.damage = \"{damage}\"")), ["a", "a"], 0);
    assert_eq!(outcome.milliseconds, 3000);
}

#[test]
fn a_condition_does_not_hide_that_nobody_is_in_reach() {
    let model = "unit = { hp = 9, speed = 0 }\nweapons.main = { damage = 1, when = 'now.hp > 1' }";
    assert_eq!(fight(&roster(&format!("kinds.a.x = 1\n{model}")), ["a", "a"], 0).end, Some(End::Stalemate));
}

#[test]
fn a_stun_or_a_slow_costs_its_bearer_attacks() {
    let seconds_to_lose = |effect| {
        let kinds = "kinds = { a = { hp = 50, hex = 1 }, b = { hp = 10, attack = 10, start = 0.5 } }\nunit = { hp = 'hp', start = 'start' }";
        let weapons = "weapons = { fist.damage = 'attack', hex = { applies.hexed = 'hex', ammo = 1 } }";
        fight(&brawl(&format!("{kinds}\n{weapons}\neffects.hexed = {{ seconds = 3, {effect} }}")), ["a", "b"], 0)
            .milliseconds
    };
    assert_eq!(["speed = 0", "stuns = 1", "reload = 2"].map(seconds_to_lose), [4500, 7000, 6500]);
}

#[test]
fn a_healer_mends_the_ally_with_the_lowest_share_and_never_itself() {
    let (_, log) = watch(
        "armies = ['healer, scratched, mauled', 'post']
        rules = { field = 'none', time_limit = 3 }
        unit = { hp = 'hp', start_hp = 'left' }
        weapons = { mend.heal = 'heal', poke.damage = 'poke' }
        [kinds]
        healer = { hp = 100, left = 1, heal = 40, poke = 1 }
        scratched = { hp = 10, left = 5 }
        mauled = { hp = 100, left = 20 }
        post = { hp = 100, left = 100 }",
        0,
    );
    let expected = ["heals mauled 3 by 40", "heals scratched 2 by 5", "heals mauled 3 by 40", "hits post 4 for 1"];
    assert_eq!(log, expected.map(|line| format!("healer 1 {line}")));
}

#[test]
fn targeting_narrows_the_targets_entry_by_entry() {
    let first_target = |targeting: &str| {
        let toml = format!(
            "armies = ['a', 'cheap, frail, fierce, dear']
            rules.field = 'none'
            unit = {{ hp = 'hp', cost = 'cost', start = 'attack' }}
            weapons.main.damage = 'max(1, attack)'
            [kinds]
            a = {{ hp = 99, targeting = '{targeting}' }}
            cheap = {{ hp = 20, cost = 1, attack = 1, tags = 'small, loud' }}
            frail = {{ hp = 10, cost = 5, attack = 1 }}
            fierce = {{ hp = 30, cost = 5, attack = 9, tags = 'loud' }}
            dear = {{ hp = 40, cost = 9, attack = 1 }}"
        );
        watch(&toml, 0).1[0].split(' ').nth(3).unwrap().to_owned()
    };
    let lists = ["cheapest", "weakest", "threat", "dearest", "frail", "loud, dearest", "a, Loud, weakest"];
    assert_eq!(lists.map(first_target), ["cheap", "frail", "fierce", "dear", "frail", "fierce", "cheap"]);
}

#[test]
fn focused_fire_beats_spread_fire() {
    let scenario = brawl("kinds = { a.targeting = 'weakest', b = {} }\nunit.hp = 10\nweapons.main.damage = 1");
    assert_eq!(wins(&scenario, ["10 a", "10 b"]), 1.0);
}

#[test]
fn a_patch_to_one_unit_leaves_the_luck_of_the_others_alone() {
    let log_of_a = |chance: f64| {
        let kinds = format!("kinds = {{ a.hit = 0.5, b.hit = {chance}, post = {{}} }}");
        let model = "unit.hp = 1000\nweapons.main = { damage = '1d6', hit = 'hit', ammo = 20 }";
        let (_, log) = watch(&format!("armies = ['b, a', 'post']\nrules.field = 'none'\n{kinds}\n{model}"), 3);
        Vec::from_iter(log.into_iter().filter(|line| line.starts_with("a 2")))
    };
    assert_eq!(log_of_a(0.2).len(), 20);
    assert_eq!(log_of_a(0.2), log_of_a(0.9));
}

#[test]
fn armies_that_cannot_hurt_each_other_end_at_once() {
    for weapon in
        ["damage = 0", "damage = '1d6 - 6'", "damage = 1, hit = 0", "damage = 1, reload = 0", "damage = 1, ammo = 0"]
    {
        let scenario = roster(&format!("kinds.a = {{}}\nunit.hp = 1\nweapons.main = {{ {weapon} }}"));
        let outcome = fight(&scenario, ["9 a", "9 a"], 0);
        assert_eq!((outcome.end, outcome.milliseconds), (Some(End::Stalemate), 0), "{weapon}");
        assert_has(&warnings(&scenario), &["a can hurt or heal nobody"]);
    }
}
