//! What `matchups` shows for the dungeon.

use sandtable_core::experiment::{Estimate, Measured, MetricId, MetricKind, Ranking, Results, Verdict, difference};
use sandtable_core::report::{
    Body, Cell, Curves, Keep, LeftOut, Report, Section, Shade, Table, at_most, counted, format_value, listed, thousands,
};
use serde_json::{Map, Value, json};

use super::studies::{Experiment, GAMES, ITEMS, LIVES, StageMetrics, Worths};
use crate::{Item, Key, Maze, Plan, Rules, Tile};

/// A map with more tiles than this on a side is not drawn.
const DRAWN_SIDE_MAX: usize = 100;
/// How many keys of the best route are written out.
const SHOWN_KEYS_MAX: usize = 60;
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
        sections: vec![difficulty.stage_table(), difficulty.lives_table(), difficulty.item_table()],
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
        let chances = Vec::from_iter(self.stages().filter_map(|it| Some((it.stage, self.games.estimate(it.clear)?))));
        if chances.is_empty() {
            return vec!["No game was played.".into()];
        }
        let mut findings = self.chance_findings(&chances);
        findings.extend([self.lives_finding(), self.reach_finding(), self.item_finding()].into_iter().flatten());
        let exact_shares = self.stages().map(|stage| self.games.mean(stage.exact));
        if exact_shares.chain([self.items.mean(self.experiment.items.exact)]).flatten().any(|exact| exact < 1.0) {
            let advice =
                "Some chances are estimates from a good route, and best play may do better: raise `solver_states`.";
            findings.push(advice.into());
        }
        findings
    }

    /// `chances` has each stage with the chance of clearing it.
    fn chance_findings(&self, chances: &[(u32, Estimate)]) -> Vec<String> {
        match *chances {
            [(stage, chance)] if self.experiment.scenario.map.is_none() => {
                vec![format!("With best play, the chance to clear stage {stage} in one try is {}.", share(chance.mean))]
            }
            [] | [_] => Vec::new(),
            [(first, easiest), .., (last, hardest)] => {
                let (from, to) = (share(easiest.mean), share(hardest.mean));
                let mut findings = vec![format!(
                    "With best play, the chance to clear a stage in one try goes from {from} on stage {first} to {to} \
                     on stage {last}."
                )];
                findings.push(steepest_finding(chances));
                findings
            }
        }
    }

    /// Each number of lives with the share of games that it wins. The last has as many as the bot takes.
    fn lives(&self) -> impl Iterator<Item = (Option<u64>, MetricId)> {
        let games = &self.experiment.games;
        [(Some(1), games.flawless)]
            .into_iter()
            .chain(LIVES.map(Some).into_iter().zip(games.lives))
            .chain([(None, games.won)])
    }

    fn tries(&self) -> String {
        match self.experiment.scenario.rules.bot_tries {
            1 => "1 try".into(),
            tries => format!("up to {tries} tries"),
        }
    }

    fn lives_finding(&self) -> Option<String> {
        let games = &self.experiment.games;
        let [_, (three, few), _, (ten, many)] = std::array::from_fn(|index| (LIVES[index], games.lives[index]));
        let [one, few, many, won] = [games.flawless, few, many, games.won].map(|metric| self.games.mean(metric));
        let mut finding = format!("The bot wins {} of its games without dying", share(one?));
        if few < won {
            finding += &format!(", {} with {three} lives and {} with {ten}", share(few?), share(many?));
        } else if one < won {
            finding += &format!(", and {} with {three} lives", share(few?));
        }
        if won? < 1.0 {
            finding += &format!(". With {} at each stage, it still gives up in {}", self.tries(), share(1.0 - won?));
        }
        Some(finding + ".")
    }

    /// Says which games are missing from the later stages' figures.
    fn reach_finding(&self) -> Option<String> {
        let games = self.games.battles();
        let first = self.stages().find(|stage| self.games.weight(stage.clear) < games)?.stage;
        let last = self.stages().next_back()?;
        Some(format!(
            "From stage {first} on, the figures leave out the games in which the bot gave up earlier. It reaches stage \
             {} in {} of {}.",
            last.stage,
            thousands(self.games.weight(last.clear)),
            counted(games, "game")
        ))
    }

    fn item_finding(&self) -> Option<String> {
        let name = |item: Item| format!("a {} ({})", item.name(), item.letter());
        let metrics = Item::ALL.into_iter().zip(self.experiment.items.overall);
        let ranking = Ranking::from_iter(metrics.filter_map(|(item, it)| Some((name(item), self.items.estimate(it)?))));
        if ranking.entries().first()?.1.mean < 0.0005 {
            return Some("One more item of any kind made no difference on the stages that were solved.".into());
        }
        let gain = |(name, worth): &(String, Estimate)| format!("{:.1} for {name}", worth.mean * 100.0);
        let gains = listed(&Vec::from_iter(ranking.entries().iter().map(gain)));
        let best = ranking.best();
        let names = listed(&Vec::from_iter(best.iter().map(|(name, _)| name)));
        let verdict = match best[..] {
            [_] => "",
            [(_, first), (_, second), ..] if Verdict::between(*first, *second) == Verdict::Equal => "a tie between ",
            _ => "too close to call between ",
        };
        Some(format!(
            "Starting a stage with one more item raises the chance, in percentage points, by {gains}. The best is \
             {verdict}{names}."
        ))
    }

    fn lives_table(&self) -> Section {
        let row = |(lives, metric): (Option<u64>, MetricId)| {
            let wins = self.games.estimate(metric);
            let (shade, study) = (wins.map(|wins| Shade::Amount(wins.mean)), wins.map(|_| GAMES));
            [
                Cell::text(lives.map_or("any".into(), |lives| lives.to_string())),
                Cell { shade, study, metric: Some(metric), ..Cell::interval(MetricKind::Share, wins) },
            ]
        };
        let note = format!(
            "The share of the same games that the bot wins, if it has only so many lives for the whole game. With any \
             number, it takes {} at each stage.",
            self.tries()
        );
        Section::new("How many lives it takes", note, Table::new(["lives", "wins"], self.lives().map(row)))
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
                Cell {
                    shade,
                    study: clear.map(|_| GAMES),
                    metric: Some(metrics.clear),
                    ..Cell::interval(MetricKind::Share, clear)
                },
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
            Cell {
                shade,
                study: worth.map(|_| ITEMS),
                metric: Some(rows[row][item]),
                ..Cell::interval(MetricKind::Margin, worth)
            }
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
                "games": self.games.weight(metrics.clear),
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
            "lives": Value::from_iter(self.lives().filter_map(|(lives, metric)| {
                Some(json!({"lives": lives?, "won": self.games.estimate(metric)}))
            })),
        })
    }
}

/// `chances` has each of two or more stages with the chance of clearing it.
fn steepest_finding(chances: &[(u32, Estimate)]) -> String {
    let drops = Ranking::from_iter(chances.windows(2).map(|pair| (pair[1].0, difference(pair[0].1, pair[1].1))));
    if drops.entries().iter().all(|&(_, drop)| Verdict::against(drop, 0.0) != Verdict::Above) {
        return "No stage is clearly harder than the one before it.".into();
    }
    match drops.best()[..] {
        [(stage, drop)] => format!(
            "Difficulty rises most at stage {stage}, where the chance falls by {:.1} percentage points.",
            drop.mean * 100.0
        ),
        ref tied => {
            let tied = tied.iter().map(|(stage, drop)| format!("{:.1} at stage {stage}", drop.mean * 100.0));
            format!(
                "Where difficulty rises most is too close to call: in percentage points, the chance falls by {}.",
                at_most(4, &Vec::from_iter(tied))
            )
        }
    }
}

fn add_route(report: &mut Report, maze: &Maze, rules: &Rules, plan: &Plan) {
    let (chance, route) = (plan.chance(maze, rules), plan.route(maze, rules));
    let keys: String = route.iter().map(|&(key, _)| Key::to_char(key)).collect();
    let play = if chance.is_exact { "best play" } else { "a good route" };
    report.findings.insert(0, format!("With {play}, the chance to clear this map in one try is {chance}."));
    report.json["solver"] = json!({"chance": chance.value, "exact": chance.is_exact, "route": keys});
    let mut left_out = LeftOut::default();
    let keys = left_out.cut(keys.chars(), Keep::First(SHOWN_KEYS_MAX), "keys", "The JSON has them all.");
    let mut lines = vec![format!("keys = \"{}\"", String::from_iter(keys))];
    let mut on_route = vec![false; maze.spots()];
    route.iter().for_each(|&(_, spot)| on_route[spot] = true);
    let letter = |spot| if on_route[spot] && maze.tile(spot) == Tile::Path { '*' } else { maze.tile(spot).letter() };
    let rows = if maze.width().max(maze.height()) <= DRAWN_SIDE_MAX { maze.height() } else { 0 };
    let drawing = maze.draw(letter);
    lines.extend(left_out.cut(
        drawing.lines().map(String::from),
        Keep::First(rows),
        "rows of the map",
        "It is too large.",
    ));
    let note =
        format!("It takes {} turns if no monster lands a hit. After a hit, another route may be better.", route.len());
    report.sections.insert(0, Section::new("The best route", note, Body::Lines(lines)).leaving_out(left_out));
}
