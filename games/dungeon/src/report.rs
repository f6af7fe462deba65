//! What `matchups` shows for the dungeon.

use sandtable_core::experiment::{MetricKind, Results};
use sandtable_core::report::{Body, Cell, Curves, Report, Section, Shade, Table, format_value, listed, thousands};
use serde_json::{Map, Value, json};

use crate::experiment::{Experiment, GAMES, ITEMS};
use crate::{Item, Key, Maze, Plan, Rules, Scenario, Tile};

/// A map with more tiles than this on a side is not drawn.
const DRAWN_SIDE_MAX: usize = 100;
/// The greatest worth gets the full shade, if it is at least this.
const SHADED_WORTH_MIN: f64 = 0.1;

pub(crate) fn report(difficulty: &Experiment, results: &Results) -> Report {
    let scenario = &*difficulty.scenario;
    let games = results.studies[GAMES].tally.battles;
    let mut report = Report {
        title: "Dungeon: how hard each stage is".into(),
        findings: findings(scenario, results),
        sections: vec![stage_table(scenario, results, games), item_table(scenario, results)],
        json: as_json(scenario, results, games),
        ..Report::default()
    };
    match scenario.map.as_deref().zip(difficulty.map_plan()) {
        Some((maze, plan)) => add_route(&mut report, maze, &scenario.rules, plan),
        None => report.sections.insert(0, curve(scenario, results)),
    }
    report
}

fn findings(scenario: &Scenario, results: &Results) -> Vec<String> {
    let mean = |metric: String| results.get(&metric).map(|estimate| estimate.mean);
    let share = |value| format_value(MetricKind::Share, value);
    let chances: Vec<(u32, f64)> =
        scenario.stages().filter_map(|stage| Some((stage, mean(format!("clear.{stage}"))?))).collect();
    let mut findings = Vec::new();
    match chances[..] {
        [] => return vec!["No game was played.".into()],
        [(stage, chance)] if scenario.map.is_none() => {
            findings.push(format!("With best play, a try at stage {stage} clears it {} of the time.", share(chance)));
        }
        [_] => {}
        [(first, easiest), .., (last, hardest)] => {
            let (from, to) = (share(easiest), share(hardest));
            findings.push(format!(
                "With best play, the chance to clear goes from {from} on stage {first} to {to} on stage {last}."
            ));
            let drops = chances.windows(2).map(|pair| (pair[1].0, pair[0].1 - pair[1].1));
            if let Some((stage, drop)) = drops.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, drop)| drop >= 0.01) {
                findings.push(format!(
                    "The steepest step is stage {stage}, {:.0} points harder than the one before.",
                    drop * 100.0
                ));
            }
        }
    }
    let mut worths: Vec<(Item, f64)> =
        Item::ALL.into_iter().filter_map(|item| Some((item, mean(format!("worth.{}", item.letter()))?))).collect();
    worths.sort_by(|a, b| b.1.total_cmp(&a.1));
    let gain = |(item, worth): &(Item, f64)| format!("{:.1} for a {} ({})", worth * 100.0, item.name(), item.letter());
    match worths.first() {
        Some(&(_, most)) if most < 0.0005 => findings.push("One more item of any kind makes no difference.".into()),
        Some(_) => {
            let gains: Vec<String> = worths.iter().map(gain).collect();
            findings.push(format!("One more item adds these points to the chance: {}.", listed(&gains)));
        }
        None => {}
    }
    if let Some((won, flawless)) = mean("won".into()).zip(mean("flawless".into())) {
        findings.push(format!("The bot wins {} of its games, and {} without dying.", share(won), share(flawless)));
    }
    let exact_shares = scenario.stages().map(|stage| format!("exact.{stage}")).chain(["exact.worth".into()]);
    if exact_shares.filter_map(mean).any(|exact| exact < 1.0) {
        let advice =
            "Some chances are estimates from a good route, and best play may do better: raise `solver_states`.";
        findings.push(advice.into());
    }
    findings
}

fn curve(scenario: &Scenario, results: &Results) -> Section {
    let series = [("best play", "clear"), ("the bot's first try", "first_try")].map(|(label, family)| {
        (label.to_owned(), scenario.stages().map(|stage| results.get(&format!("{family}.{stage}"))).collect())
    });
    let xs = scenario.stages().map(f64::from).collect();
    let curves =
        Curves { x_label: "stage".into(), kind: MetricKind::Share, xs, series: series.into(), flags: Vec::new() };
    Section::new("The difficulty curve", "The chance of clearing a stage in one try.", Body::Curves(curves)).page_only()
}

fn stage_table(scenario: &Scenario, results: &Results, games: u64) -> Section {
    let row = |stage: u32| {
        let get = |family: &str| results.get(&format!("{family}.{stage}"));
        let shade = get("clear").map(|chance| Shade::Amount(chance.mean));
        vec![
            Cell::text(stage.to_string()),
            Cell::number(scenario.rules.monster_hp_on(stage).into(), scenario.rules.monster_hp_on(stage).to_string()),
            Cell { shade, study: Some(GAMES), ..Cell::interval(MetricKind::Share, get("clear")) },
            Cell::mean(MetricKind::Share, get("exact")),
            Cell::mean(MetricKind::Share, get("first_try")),
            Cell::mean(MetricKind::Amount, get("turns")),
            Cell::mean(MetricKind::Amount, get("deaths")),
        ]
    };
    let columns = ["stage", "monster HP", "clear chance", "exact", "first try", "turns", "deaths"];
    let note = format!(
        "Over {} games. The chance is the solver's, for one try with the items carried in, and the next column is how \
         often it is exact and no estimate. The rest is what the bot did, over all its tries.",
        thousands(games)
    );
    let table = Table { columns: columns.map(String::from).into(), rows: scenario.stages().map(row).collect() };
    Section::new("Stage by stage", note, Body::Table(table))
}

fn item_table(scenario: &Scenario, results: &Results) -> Section {
    let worths = scenario.stages().flat_map(|stage| Item::ALL.map(|item| format!("worth.{}.{stage}", item.letter())));
    let most =
        worths.filter_map(|metric| results.get(&metric)).map(|worth| worth.mean).fold(SHADED_WORTH_MIN, f64::max);
    let row = |label: String, suffix: String| {
        let cells = Item::ALL.map(|item| {
            let worth = results.get(&format!("worth.{}{suffix}", item.letter()));
            let shade = worth.map(|worth| Shade::Amount((worth.mean / most).clamp(0.0, 1.0)));
            Cell { shade, study: Some(ITEMS), ..Cell::interval(MetricKind::Margin, worth) }
        });
        [Cell::text(label)].into_iter().chain(cells).collect()
    };
    let mut rows: Vec<Vec<Cell>> = scenario.stages().map(|stage| row(stage.to_string(), format!(".{stage}"))).collect();
    if rows.len() > 1 {
        rows.push(row("all".into(), String::new()));
    }
    let headings = Item::ALL.map(|item| format!("{} ({})", item.name(), item.letter()));
    let table = Table { columns: ["stage".into()].into_iter().chain(headings).collect(), rows };
    let note = "What one more item adds to the chance of a player who enters with the starting inventory.";
    Section::new("What each item is worth", note, Body::Table(table))
}

fn as_json(scenario: &Scenario, results: &Results, games: u64) -> Value {
    let worth = |suffix: &str| -> Map<String, Value> {
        let entry =
            |item: Item| (item.letter().into(), json!(results.get(&format!("worth.{}{suffix}", item.letter()))));
        Item::ALL.into_iter().map(entry).collect()
    };
    let stage = |stage: u32| {
        let get = |family: &str| results.get(&format!("{family}.{stage}"));
        json!({
            "stage": stage,
            "clear": get("clear"),
            "exact": get("exact").map(|share| share.mean),
            "first_try": get("first_try"),
            "turns": get("turns"),
            "deaths": get("deaths"),
            "worth": worth(&format!(".{stage}")),
        })
    };
    json!({
        "games": games,
        "stages": Value::from_iter(scenario.stages().map(stage)),
        "worth": worth(""),
        "won": results.get("won"),
        "flawless": results.get("flawless"),
    })
}

fn add_route(report: &mut Report, maze: &Maze, rules: &Rules, plan: &Plan) {
    let (chance, route) = (plan.chance(maze, rules), plan.route(maze, rules));
    let keys: String = route.iter().map(|&(key, _)| Key::to_char(key)).collect();
    let play = if chance.is_exact { "best play" } else { "a good route" };
    report.findings.insert(0, format!("With {play}, the chance to clear this map in one try is {chance}."));
    report.json["solver"] = json!({"chance": chance.value, "exact": chance.is_exact, "route": keys});
    let mut lines = vec![format!("keys = \"{}\"", sandtable_core::names::clipped(&keys))];
    if maze.width().max(maze.height()) <= DRAWN_SIDE_MAX {
        let mut on_route = vec![false; maze.spots()];
        route.iter().for_each(|&(_, spot)| on_route[spot] = true);
        let letter =
            |spot| if on_route[spot] && maze.tile(spot) == Tile::Path { '*' } else { maze.tile(spot).letter() };
        lines.extend(maze.draw(letter).lines().map(String::from));
    }
    let note = format!("{} turns, if no monster hits. After a hit, another way may be better.", route.len());
    report.sections.insert(0, Section::new("The best route", note, Body::Lines(lines)));
}
