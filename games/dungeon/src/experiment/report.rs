//! What `matchups` shows for the dungeon.

use sandtable_core::Sort;
use sandtable_core::experiment::{Measured, MetricId, MetricKind, Results};
use sandtable_core::report::{Body, Cell, Curves, Report, Section, Shade, Table, counted, format_value, listed};
use serde_json::{Map, Value, json};

use super::studies::{Experiment, GAMES, ITEMS, StageMetrics, Worths};
use crate::{Item, Key, Maze, Plan, Rules, Tile};

/// A map with more tiles than this on a side is not drawn.
const DRAWN_SIDE_MAX: usize = 100;
/// The greatest worth gets the full shade, if it is at least this.
const SHADED_WORTH_MIN: f64 = 0.1;

/// An experiment with the results of its two studies.
struct Difficulty<'a> {
    experiment: &'a Experiment,
    games: &'a Measured,
    items: &'a Measured,
}

pub(super) fn report(experiment: &Experiment, results: &Results) -> Report {
    let difficulty = Difficulty { experiment, games: &results.studies[GAMES], items: &results.studies[ITEMS] };
    let mut report = Report {
        title: "Dungeon: how hard each stage is".into(),
        findings: difficulty.findings(),
        sections: vec![difficulty.stage_table(), difficulty.item_table()],
        json: difficulty.json(),
        ..Report::default()
    };
    match experiment.scenario.map.as_deref().zip(experiment.map_plan()) {
        Some((maze, plan)) => add_route(&mut report, maze, &experiment.scenario.rules, plan),
        None => report.sections.insert(0, difficulty.curve()),
    }
    report
}

fn share(value: f64) -> String {
    format_value(MetricKind::Share, value)
}

impl Difficulty<'_> {
    fn stages(&self) -> std::slice::Iter<'_, StageMetrics> {
        self.experiment.games.stages.iter()
    }

    fn findings(&self) -> Vec<String> {
        let chances = Vec::from_iter(self.stages().filter_map(|it| Some((it.stage, self.games.mean(it.clear)?))));
        if chances.is_empty() {
            return vec!["No game was played.".into()];
        }
        let mut findings = self.chance_findings(&chances);
        findings.extend(self.item_finding());
        let metrics = &self.experiment.games;
        if let Some((won, flawless)) = self.games.mean(metrics.won).zip(self.games.mean(metrics.flawless)) {
            findings.push(format!("The bot wins {} of its games, and {} without dying.", share(won), share(flawless)));
        }
        let exact_shares = self.stages().map(|stage| self.games.mean(stage.exact));
        if exact_shares.chain([self.items.mean(self.experiment.items.exact)]).flatten().any(|exact| exact < 1.0) {
            let advice =
                "Some chances are estimates from a good route, and best play may do better: raise `solver_states`.";
            findings.push(advice.into());
        }
        findings
    }

    /// `chances` has each stage with the chance of clearing it.
    fn chance_findings(&self, chances: &[(u32, f64)]) -> Vec<String> {
        match *chances {
            [(stage, chance)] if self.experiment.scenario.map.is_none() => {
                vec![format!("With best play, the chance to clear stage {stage} in one try is {}.", share(chance))]
            }
            [] | [_] => Vec::new(),
            [(first, easiest), .., (last, hardest)] => {
                let (from, to) = (share(easiest), share(hardest));
                let mut findings = vec![format!(
                    "With best play, the chance to clear a stage in one try goes from {from} on stage {first} to {to} \
                     on stage {last}."
                )];
                let drops = chances.windows(2).map(|pair| (pair[1].0, pair[0].1 - pair[1].1));
                if let Some((stage, drop)) = drops.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, drop)| drop >= 0.01)
                {
                    findings.push(format!(
                        "Difficulty rises most at stage {stage}, where the chance falls by {:.0} percentage points.",
                        drop * 100.0
                    ));
                }
                findings
            }
        }
    }

    fn item_finding(&self) -> Option<String> {
        let metrics = Item::ALL.into_iter().zip(self.experiment.items.overall);
        let mut worths = Vec::from_iter(metrics.filter_map(|(item, worth)| Some((item, self.items.mean(worth)?))));
        worths.order_by(|a, b| b.1.total_cmp(&a.1));
        if worths.first()?.1 < 0.0005 {
            return Some("One more item of any kind makes no difference.".into());
        }
        let gain =
            |(item, worth): &(Item, f64)| format!("{:.1} for a {} ({})", worth * 100.0, item.name(), item.letter());
        let gains = listed(&Vec::from_iter(worths.iter().map(gain)));
        Some(format!("Starting a stage with one more item raises the chance, in percentage points, by {gains}."))
    }

    fn curve(&self) -> Section {
        let series = |label: &str, metric: fn(&StageMetrics) -> MetricId| {
            (label.to_owned(), self.stages().map(|stage| self.games.estimate(metric(stage))).collect())
        };
        let curves = Curves {
            x_label: "stage".into(),
            kind: MetricKind::Share,
            xs: self.stages().map(|metrics| metrics.stage.into()).collect(),
            series: vec![series("best play", |it| it.clear), series("the bot's first try", |it| it.first_try)],
            flags: Vec::new(),
        };
        let note = "The chance of clearing a stage in one try.";
        Section::new("The difficulty curve", note, Body::Curves(curves)).page_only()
    }

    fn stage_table(&self) -> Section {
        let row = |metrics: &StageMetrics| {
            let monster_hp = self.experiment.scenario.rules.monster_hp_on(metrics.stage);
            let clear = self.games.estimate(metrics.clear);
            let shade = clear.map(|chance| Shade::Amount(chance.mean));
            [
                Cell::text(metrics.stage.to_string()),
                Cell::number(monster_hp.into(), monster_hp.to_string()),
                Cell { shade, study: Some(GAMES), ..Cell::interval(MetricKind::Share, clear) },
                Cell::mean(MetricKind::Share, self.games.estimate(metrics.exact)),
                Cell::mean(MetricKind::Share, self.games.estimate(metrics.first_try)),
                Cell::mean(MetricKind::Amount, self.games.estimate(metrics.turns)),
                Cell::mean(MetricKind::Amount, self.games.estimate(metrics.deaths)),
            ]
        };
        let columns = ["stage", "monster HP", "clear chance", "exact", "first try", "turns", "deaths"];
        let note = format!(
            "From {}. \"clear chance\" is the chance of clearing the stage in one try with best play, given the items \
             that the bot arrives with. \"exact\" is how often the solver works that out exactly, and does not \
             estimate it. The last three columns are the bot's: how often its first try succeeds, and its turns and \
             deaths over all tries.",
            counted(self.games.battles(), "game")
        );
        Section::new("Stage by stage", note, Table::new(columns, self.stages().map(row)))
    }

    fn item_table(&self) -> Section {
        let metrics = &self.experiment.items;
        let (mut labels, mut rows): (Vec<String>, Vec<Worths>) =
            metrics.by_stage.iter().map(|(stage, &worths)| (stage.to_string(), worths)).unzip();
        let most = rows.iter().flatten().filter_map(|&worth| self.items.mean(worth)).fold(SHADED_WORTH_MIN, f64::max);
        if rows.len() > 1 {
            labels.push("all".into());
            rows.push(metrics.overall);
        }
        let headings = Item::ALL.map(|item| format!("{} ({})", item.name(), item.letter()));
        let table = Table::grid("stage", &labels, &headings, |row, item| {
            let worth = self.items.estimate(rows[row][item]);
            let shade = worth.map(|worth| Shade::Amount((worth.mean / most).clamp(0.0, 1.0)));
            Cell { shade, study: Some(ITEMS), ..Cell::interval(MetricKind::Margin, worth) }
        });
        let note = "How much the chance of clearing the stage rises if the player enters it with the starting \
                    inventory and one more of the item.";
        Section::new("What each item is worth", note, table)
    }

    fn json(&self) -> Value {
        let Experiment { games, items, .. } = self.experiment;
        let worths = |worths: Worths| -> Map<String, Value> {
            let letters = Item::ALL.map(|item| String::from(item.letter()));
            letters.into_iter().zip(worths.map(|worth| json!(self.items.estimate(worth)))).collect()
        };
        let stage = |metrics: &StageMetrics| {
            json!({
                "stage": metrics.stage,
                "clear": self.games.estimate(metrics.clear),
                "exact": self.games.mean(metrics.exact),
                "first_try": self.games.estimate(metrics.first_try),
                "turns": self.games.estimate(metrics.turns),
                "deaths": self.games.estimate(metrics.deaths),
                "worth": worths(items.by_stage[&metrics.stage]),
            })
        };
        json!({
            "games": self.games.battles(),
            "stages": Value::from_iter(self.stages().map(stage)),
            "worth": worths(items.overall),
            "won": self.games.estimate(games.won),
            "flawless": self.games.estimate(games.flawless),
        })
    }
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
    let note =
        format!("It takes {} turns if no monster lands a hit. After a hit, another route may be better.", route.len());
    report.sections.insert(0, Section::new("The best route", note, Body::Lines(lines)));
}
