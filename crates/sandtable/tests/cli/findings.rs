//! A finding of `matchups` says no more than its table supports.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

const OVERKILL: &str = include_str!("../faults/overkill.toml");
const TWELVE_V_TEN: &str = include_str!("../faults/twelve-v-ten.toml");

/// The report with one space between words, so that no test depends on where a line breaks.
fn words(report: &str) -> String {
    Vec::from_iter(report.split_whitespace()).join(" ")
}

#[track_caller]
fn assert_says(report: &str, parts: &[&str]) {
    for part in parts {
        assert!(words(report).contains(part), "no `{part}` in:\n{report}");
    }
}

fn mean(report: &Value, metric: &str) -> f64 {
    report["metrics"][metric]["mean"].as_f64().unwrap_or_else(|| panic!("no {metric}"))
}

/// A kind's share of wins over all its pairs.
fn row_average(duels: &Value, kind: &Value) -> f64 {
    let own = |duel: &Value| {
        let side = ["a", "b"].into_iter().find(|&side| duel[side] == *kind)?;
        Some(duel[format!("{side}_wins")].as_f64()? / duel["battles"].as_f64()?)
    };
    let shares = Vec::from_iter(duels.as_array().unwrap().iter().filter_map(own));
    shares.iter().sum::<f64>() / shares.len() as f64
}

#[test]
fn the_royale_and_the_meta_say_whom_they_leave_out() {
    let small = "matchups --battles 50 --set width=4 --set height=2";
    let who = "leaves out destroyer, which would annihilate the rest.";
    assert_says(&sandtable(small).ok(), &[&format!("The royale {who}"), &format!("The meta {who}")]);
    assert!(!sandtable(&format!("{small} --kinds marine,destroyer")).ok().contains("leaves out"));
}

#[test]
fn twins_tie_in_the_arenas_findings() {
    let folder = Folder::new().with("twin.toml", "[rules]\nwidth = 4\nheight = 2\n[kinds.twin]\nlike = \"marine\"\n");
    let report = folder.run("matchups twin.toml --kinds marine,twin,mine --battles 200").ok();
    assert_says(&report, &["is too close to call between marine (", "ties with twin"]);
    let report = folder.run("matchups twin.toml --kinds marine,twin,turret --battles 20").ok();
    assert_says(&report, &["In duels, marine and twin tie for the best record."]);
}

#[test]
fn equal_armies_are_too_close_to_call_and_unequal_ones_are_not() {
    let fight = |game: &str, first: &str, second: &str| {
        sandtable(&format!("matchups {game} --army '{first}' --army '{second}' --battles 20")).ok()
    };
    assert_says(&fight("rts", "6 zealot", "6 zealot"), &["- Too close to call: in 20 battles, Army"]);
    assert_says(&fight("rts", "1 zealot", "3 zealot"), &["- Army 2 (3 zealot) wins 100% of 20 battles."]);
    assert_says(&fight("roster", "6 lancer", "6 lancer"), &["- Too close to call: army 1 wins"]);
    assert_says(&fight("arena --set width=5 --set height=3", "4 marine", "4 marine"), &["- Too close to call: in 20"]);
}

#[test]
fn the_rts_headline_is_read_from_its_table_and_names_ties() {
    let line = "matchups rts --battles 8 --kinds marine,zealot,vulture,wraith --set duel_budget=500";
    let report = sandtable(&format!("{line} --json")).json();
    let kinds = report["kinds"].as_array().unwrap();
    assert_eq!(kinds.len(), 4);
    for kind in kinds {
        assert!((kind["wins"]["mean"].as_f64().unwrap() - row_average(&report["duels"], &kind["kind"])).abs() < 1e-12);
    }
    let most = kinds.iter().map(|kind| row_average(&report["duels"], &kind["kind"])).fold(0.0, f64::max);
    let text = sandtable(line).ok();
    assert_says(
        &text,
        &["the kind that wins most often is too close to call between", &format!("({:.1}%)", most * 100.0)],
    );
}

#[test]
fn the_artillery_headline_is_read_from_its_table_and_names_ties() {
    let report = sandtable("matchups artillery --battles 8 --json").json();
    for gunner in report["gunners"].as_array().unwrap() {
        let wins = gunner["wins"]["mean"].as_f64().unwrap();
        assert!((wins - row_average(&report["duels"], &gunner["kind"])).abs() < 1e-12, "{gunner}");
        assert!(gunner["hits"].is_object(), "{gunner}");
    }
    let text = sandtable("matchups artillery --battles 8").ok();
    assert_says(&text, &["the best gunner is too close to call between ace (100%), classic (50.0%)"]);
    assert_says(&sandtable("matchups artillery --battles 8 --kinds veteran,classic").ok(), &["is not settled"]);
    let text = sandtable("matchups artillery --battles 8 --kinds rookie,ace").ok();
    assert_says(&text, &["the best gunner is ace (100%). The worst is rookie (0%).", "(the meta) is ace 100%."]);
}

#[test]
fn draws_are_shown_wherever_wins_are() {
    let folder = Folder::new().with("archers.toml", TWELVE_V_TEN);
    let report = folder.run("matchups archers.toml --army '12 archer' --army '10 archer' --battles 20").ok();
    assert_says(
        &report,
        &["Nobody wins in 20 battles: every one ends in a draw.", "wins draws stalemates", "%) 100% 0% "],
    );
    let report = folder.run("matchups archers.toml --army '12 archer' --army '10 archer' --battles 20 --json").json();
    assert_eq!(mean(&report, "draws"), 1.0);

    let short = "matchups rts --set frame_limit=5 --battles 2";
    let report = sandtable(&format!("{short} --army '1 marine' --army '1 zealot'")).ok();
    assert_says(&report, &["every one ends in a draw.", "side wins draws margin"]);
    let report = sandtable(&format!("{short} --kinds marine,zealot")).ok();
    assert_says(&report, &["no kind wins: every battle ends in a draw.", "marine (m) 24 0% (100%)"]);
    assert_says(&sandtable(short).ok(), &["and draws 100%.", "open 0% (100%)", "idle 0% (100%)"]);

    let report = sandtable("matchups artillery --kinds rookie,veteran --set turn_limit=1 --battles 4").ok();
    assert_says(&report, &["rookie - 0% (100%)", "gunner wins draws losses", "100% end in a draw"]);
    let report = sandtable("matchups ants --kinds wall,bee --set max_turns=1 --battles 1").ok();
    assert_says(&report, &["100% end in a draw at the turn limit", ", draws 100%"]);
    assert_says(
        &sandtable("matchups roster --army '1 lancer' --army '1 slinger' --battles 2").ok(),
        &["wins draws HP"],
    );
}

#[test]
fn the_rts_table_prints_its_sizes_and_one_budget_holds_at_any_price() {
    let table = |more: &str| sandtable(&format!("matchups rts --kinds vulture,zealot,dragoon --battles 1 {more}"));
    assert_says(&table("").ok(), &["on a budget of 1,200", "vulture (v) 16 ", "zealot (z) 12 ", "dragoon (d) 6.9 "]);
    let report = table("--set vulture.cost=96 --json").json();
    let sizes = |duel: &Value| json!([duel["a_units"], duel["b_units"], duel["a_cost"], duel["b_cost"]]);
    assert_eq!((sizes(&report["duels"][0]), &report["budget"]), (json!([12.5, 12, 1200, 1200]), &json!(1200)));
    assert_says(&table("--units 3").ok(), &["Army sizes", "vulture (v) 4 7 zealot (z) 3 "]);
}

#[test]
fn a_harvester_is_judged_by_its_food() {
    let line = "matchups ants --kinds harvester,thrower,wall,bee --battles 1";
    let [usual, richer] =
        ["", "--set harvester.harvest=2"].map(|set| sandtable(&format!("{line} {set} --json")).json());
    assert!(mean(&usual, "food.harvester.bee") > 1.0);
    assert_eq!(mean(&richer, "food.harvester.bee"), 2.0 * mean(&usual, "food.harvester.bee"));
    let text = sandtable(line).ok();
    assert_says(&text, &["The harvester ant repays its cost in 2 turns", "left out of the best buys"]);
    assert!(!text[text.find("Worth: damage").unwrap()..text.find("Harvest: food").unwrap()].contains("\nharvester"));
}

#[test]
fn the_dungeon_counts_wins_by_the_lives_that_they_take() {
    let report = sandtable("matchups dungeon --battles 10 --json").json();
    let deaths = |battle| {
        let states = sandtable(&format!("run dungeon --study games --battle {battle} --format jsonl")).ok();
        serde_json::from_str::<Value>(states.lines().last().unwrap()).unwrap()["outcome"]["deaths"].as_u64().unwrap()
    };
    let deaths = Vec::from_iter((0..10).map(deaths));
    for lives in [2, 3, 5, 10] {
        let won = deaths.iter().filter(|&&deaths| deaths < lives).count();
        assert_eq!(mean(&report, &format!("lives.{lives}")), won as f64 / 10.0);
    }
    let text = sandtable("matchups dungeon --battles 10 --set bot_tries=1 --set first_stage=4 --set stages=3").ok();
    assert_says(
        &text,
        &["of its games without dying", "With 1 try at each stage, it still gives up in", "leave out the games"],
    );
}

#[test]
fn overkill_is_the_damage_beyond_the_victims_hp_on_both_arena_engines() {
    let folder = Folder::new().with("guns.toml", OVERKILL);
    let fight = |more: &str| {
        folder.run(&format!("matchups guns.toml --army '3 gun' --army '1 post' --battles 9 --json {more}")).json()
    };
    for engine in ["fast", "reference"] {
        let report = fight(&format!("--engine {engine}"));
        let figures = ["damage.gun", "overkill.gun", "friendly_damage.gun"].map(|metric| mean(&report, metric));
        assert_eq!(figures, [10.0, 19.0 / 3.0, 0.0]);
    }
    // Each gun then hits its two allies as well.
    assert_eq!(mean(&fight("--set friendly_fire=true"), "friendly_damage.gun"), 20.0);
    let sweep = "sweep guns.toml --army '3 gun' --army '1 post' --vary post.hp=24,30 --metric overkill.gun --json";
    let points = folder.run(sweep).json()["points"].take();
    assert_eq!([0, 1].map(|point| mean(&points[point], "overkill.gun")), [2.0, 0.0]);
}

#[test]
fn the_other_games_that_measure_damage_measure_its_waste() {
    // One shot of 20 kills a zergling of 5 HP.
    let duel = "matchups rts --kinds vulture,zergling --units 1 --battles 2 --json";
    let report = sandtable(&format!("{duel} --set zergling.hp=5 --set zergling.cost=75")).json();
    assert_eq!(["overkill.vulture", "friendly_damage.vulture"].map(|metric| mean(&report, metric)), [3.0, 0.0]);
    let report = sandtable("matchups rts --kinds sieged_tank,zealot --battles 2 --json").json();
    assert!(mean(&report, "friendly_damage.sieged_tank") > 0.0);

    let duels = |set: &str| sandtable(&format!("matchups artillery --kinds classic --battles 4 --json {set}")).json();
    let [sturdy, frail] = [60000, 1].map(|hp| duels(&format!("--set classic.hp={hp} --set turn_limit=1")));
    assert_eq!(["overkill.classic", "friendly_damage.classic"].map(|metric| mean(&sturdy, metric)), [0.0, 0.0]);
    assert!(mean(&frail, "overkill.classic") > 0.0);
    assert_eq!(mean(&frail, "overkill.classic") + mean(&frail, "damage.classic"), mean(&sturdy, "damage.classic"));
    assert!(mean(&duels("--set blast_radius=4000"), "friendly_damage.classic") > 0.0);
}

#[test]
fn a_page_has_a_battle_for_each_stage_and_item() {
    let page = sandtable("matchups dungeon --battles 4 --set stages=2 --set width=11 --set height=9 --html -").ok();
    for label in [
        "A typical battle for stage 2",
        "A typical stage 1, with one more potion",
        "A typical stage 2, with one more boost",
    ] {
        assert!(page.contains(label), "{label}");
    }
}
