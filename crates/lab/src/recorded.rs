//! Who beats whom, from matches that were played elsewhere.

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, Metric, MetricKind, Payoffs, Ranking, Record, Verdict, place_words};
use sandtable_core::matches::{Matches, Score};
use sandtable_core::report::{
    Body, Cell, Keep, LeftOut, Report, Section, Table, counted, counted_each, some_of, thousands,
};
use sandtable_core::tally::Sums;
use serde_json::{Value, json};

use crate::answer::{count, figures};
use crate::meta::{Meta, tidy};
use crate::results::{MatchupsResult, Metrics};
use crate::statistics::Reading;

/// Wins that come from a rate need not be whole, so they are counted in parts.
const SCALE: u64 = 1_000_000;
/// The most picks whose table a terminal shows, and the most pairs that are listed.
const PICKS_IN_TEXT: usize = 12;
const PAIRS_IN_TEXT: usize = 15;
const PAIRS_ON_PAGE: usize = 500;
const REST: &str = "The JSON and the CSV have them all.";

pub fn recorded(matches: &Matches) -> Report {
    let log = Log::new(matches);
    let mut report = Report {
        title: format!("Match-ups of {}{}", counted(matches.picks.len() as u64, "pick"), log.sample(" in ")),
        findings: log.findings(),
        sections: [vec![log.overall_table(), log.square()], log.pair_tables()].concat(),
        json: log.json(),
        sheet: log.sheet(),
    };
    match log.payoffs() {
        Some(payoffs) => {
            let mut result = MatchupsResult::default();
            Meta::of(&payoffs).add_to(&mut report, &mut result, &payoffs);
            let first_cycle =
                result.cycles.first().map(|cycle| format!("{} beats {}", cycle.join(" beats "), cycle[0]));
            report.findings.extend(first_cycle.map(|cycle| format!("There is a cycle: {cycle}.")));
        }
        None => report.json["meta"] = Value::Null,
    }
    report.findings.extend(matches.doubts.iter().map(|doubt| format!("Take care: {doubt}.")));
    report.findings.push(matches.reading.clone());
    report
}

struct Log<'a> {
    matches: &'a Matches,
    /// Each pick's score against all the others.
    totals: Vec<Score>,
}

impl<'a> Log<'a> {
    fn new(matches: &'a Matches) -> Self {
        let mut totals = vec![Score::default(); matches.picks.len()];
        for (&[a, b], &score) in &matches.pairs {
            totals[a].add(score);
            totals[b].add(score.reversed());
        }
        Self { matches, totals }
    }

    fn name(&self, pick: usize) -> &str {
        &self.matches.picks[pick]
    }

    /// `1,200 matches` after `before`, or nothing if they were not counted.
    fn sample(&self, before: &str) -> String {
        self.count(self.matches.pairs.values().map(|score| score.matches).sum())
            .map_or_else(String::new, |all| format!("{before}{}", matches_in_words(all)))
    }

    fn count(&self, matches: f64) -> Option<u64> {
        self.matches.are_counted.then_some(matches as u64)
    }

    /// The share of the matches that the first side won.
    fn share(&self, score: Score) -> Option<Estimate> {
        if !self.matches.are_counted {
            return (score.matches > 0.0).then(|| Estimate::exact(tidy(score.wins[0] / score.matches)));
        }
        let (value, weight) = ((score.wins[0] * SCALE as f64).round() as i128, score.matches as i128);
        let value_squared = value * i128::from(SCALE);
        let sums = Sums { value, weight, value_squared, value_weight: value, weight_squared: weight };
        let metric = Metric::new("duel", MetricKind::Share, "").scaled(SCALE);
        Reading { metric, sums, battles: score.matches as u64, exact: false }.estimate()
    }

    fn record(&self, score: Score) -> Option<Record> {
        Record::of(self.share(score), self.share(score.reversed()))
    }

    fn between(&self, a: usize, b: usize) -> Option<Record> {
        self.record(self.matches.score(a, b)?)
    }

    fn ranking(&self) -> Ranking<usize> {
        self.totals.iter().enumerate().filter_map(|(pick, &score)| Some((pick, self.share(score)?))).collect()
    }

    fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        if !self.matches.are_counted {
            findings.push(
                "The file does not say how many matches its rates are from, so they have no intervals, and what \
                 follows takes them as exact."
                    .to_owned(),
            );
        }
        let ranking = Ranking::from_iter(self.ranking().entries().iter().map(|&(pick, wins)| (self.name(pick), wins)));
        findings.push(format!("The highest win rate is {}.", place_words(&ranking.best(), MetricKind::Share)));
        if ranking.best().len() < ranking.entries().len() && ranking.entries().len() > 2 {
            findings.push(format!("The lowest is {}.", place_words(&ranking.worst(), MetricKind::Share)));
        }
        let pairs = self.pairs();
        let clear = Vec::from_iter(pairs.iter().filter(|pair| pair.record.verdict().is_clear()));
        findings.extend(clear.first().map(|Pair { picks: [a, b], record, .. }| {
            format!("The clearest match-up is {} against {}: it {}.", self.name(*a), self.name(*b), record.words())
        }));
        let close = pairs.iter().filter(|pair| pair.record.verdict() == Verdict::TooClose).count();
        let picks = self.matches.picks.len();
        let (all, unmet) = (picks * (picks - 1) / 2, picks * (picks - 1) / 2 - pairs.len());
        let gaps = [(close, "too close to call"), (unmet, "never played")];
        let gaps = Vec::from_iter(gaps.iter().filter(|(count, _)| *count > 0).map(|&(count, what)| {
            format!("{} {} {what}", thousands(count as u64), if count == 1 { "is" } else { "are" })
        }));
        if !gaps.is_empty() {
            findings.push(format!("Of {}, {}.", counted(all as u64, "match-up"), gaps.join(" and ")));
        }
        if self.matches.mirrors > 0 {
            findings.push(format!(
                "Every figure leaves out {} of a pick against itself.",
                matches_in_words(self.matches.mirrors)
            ));
        }
        findings
    }

    fn overall_table(&self) -> Section {
        let row = |&(pick, _): &(usize, Estimate)| {
            let cells =
                [Cell::text(self.name(pick))].into_iter().chain(Record::columns(self.record(self.totals[pick])));
            Vec::from_iter(cells.chain(self.count_cell(self.totals[pick])))
        };
        let note = match self.matches.are_counted {
            true => "Over all of a pick's matches, so it also depends on which opponents it met most.",
            false => "The average over the opponents that a pick has a rate against.",
        };
        Section::new("Picks", note, Table::new(self.columns(""), self.ranking().entries().iter().map(row)))
    }

    fn columns<'c>(&self, first: &'c str) -> impl Iterator<Item = &'c str> {
        [first, "wins", "draws", "losses"].into_iter().chain(self.matches.are_counted.then_some("matches"))
    }

    fn count_cell(&self, score: Score) -> Option<Cell> {
        self.count(score.matches).map(|count| Cell::number(count as f64, thousands(count)))
    }

    fn square(&self) -> Section {
        let order = Vec::from_iter(self.ranking().entries().iter().map(|&(pick, _)| pick));
        let cell = |a: usize, b: usize| match self.matches.score(a, b).zip(self.between(a, b)) {
            Some((score, record)) => {
                let sample =
                    self.count(score.matches).map_or_else(String::new, |it| format!(", in {}", matches_in_words(it)));
                record.cell(&format!("{} against {}{sample}", self.name(a), self.name(b)))
            }
            None => Cell::text("-"),
        };
        let mut note = "The row's share of wins against the column".to_owned();
        if self.matches.are_counted {
            let sizes = counted_each(self.matches.pairs.values().map(|score| score.matches as u64), "result");
            note += &format!(", from {sizes} each");
        }
        let names = Vec::from_iter(order.iter().map(|&pick| self.name(pick).to_owned()));
        let table = Table::square("", &names, |row, column| cell(order[row], order[column]));
        let page_only = self.matches.picks.len() > PICKS_IN_TEXT;
        Section { page_only, ..Section::new("Who beats whom", format!("{note}. {}", Record::CELL_NOTE), table) }
    }

    /// Each pair that has met, with its leader first. The clearest lead comes first.
    fn pairs(&self) -> Vec<Pair> {
        let pair = |(&[a, b], &score): (&[usize; 2], &Score)| {
            let (picks, score) =
                if score.wins[0] < score.wins[1] { ([b, a], score.reversed()) } else { ([a, b], score) };
            Some(Pair { picks, score, record: self.record(score)? })
        };
        let mut pairs = Vec::from_iter(self.matches.pairs.iter().filter_map(pair));
        pairs.order_by(|a, b| b.record.gain().low.total_cmp(&a.record.gain().low));
        pairs
    }

    fn pair_tables(&self) -> Vec<Section> {
        let pairs = self.pairs();
        let row = |Pair { picks: [a, b], score, record }: &Pair| {
            let name = Cell::text(format!("{} v {}", self.name(*a), self.name(*b)));
            let verdict = Cell::text(if record.verdict() == Verdict::TooClose { "too close to call" } else { "" });
            let cells = [name].into_iter().chain(Record::columns(Some(*record))).chain(self.count_cell(*score));
            Vec::from_iter(cells.chain([verdict]))
        };
        let section = |most: usize| {
            let mut left_out = LeftOut::default();
            let rows = left_out.cut(&pairs, Keep::First(most), "match-ups", REST).into_iter().map(row);
            let table = Body::Table(Table::new(self.columns("").chain([""]), rows));
            Section::new("Match-ups", "As the first pick sees each one. The clearest come first.", table)
                .leaving_out(left_out)
        };
        match pairs.len() {
            ..=PAIRS_IN_TEXT => vec![section(PAIRS_IN_TEXT)],
            _ => vec![section(PAIRS_IN_TEXT).text_only(), section(PAIRS_ON_PAGE).page_only()],
        }
    }

    /// The meta needs every pair of its picks, so the pick that has met the fewest is left out until that holds.
    fn payoffs(&self) -> Option<Payoffs> {
        let all = 0..self.matches.picks.len();
        let strangers =
            |pick: usize| all.clone().filter(move |&other| other != pick && self.matches.score(pick, other).is_none());
        let mut unmet = Vec::from_iter(all.clone().map(|pick| strangers(pick).count()));
        let (mut kept, mut dropped) = (Vec::from_iter(all.clone()), Vec::new());
        while let Some(&pick) = kept
            .iter()
            .filter(|&&pick| unmet[pick] > 0)
            .max_by_key(|&&pick| (unmet[pick], -(self.totals[pick].matches as i64)))
        {
            kept.retain(|&other| other != pick);
            strangers(pick).for_each(|other| unmet[other] -= 1);
            dropped.push(self.name(pick));
        }
        let names = kept.iter().map(|&pick| self.name(pick).to_owned()).collect();
        let payoffs = Payoffs::new(names, |a, b| self.between(kept[a], kept[b])).filter(|_| kept.len() > 1)?;
        let verb = if dropped.len() == 1 { "has" } else { "have" };
        let left_out =
            (!dropped.is_empty()).then(|| format!("{}, which {verb} not met every other pick", some_of(&dropped)));
        Some(Payoffs { left_out, ..payoffs })
    }

    /// Each metric's name, with the score that it is the share of wins of.
    fn metrics(&self) -> impl Iterator<Item = (String, Score)> {
        let wins = self.totals.iter().enumerate().map(|(pick, &score)| (format!("win.{}", self.name(pick)), score));
        let duels = self.matches.pairs.iter().flat_map(|(&[a, b], &score)| [(a, b, score), (b, a, score.reversed())]);
        wins.chain(duels.map(|(a, b, score)| (format!("duel.{}.{}", self.name(a), self.name(b)), score)))
    }

    fn json(&self) -> Value {
        let pair = |Pair { picks: [a, b], score, record }: &Pair| {
            json!({
                "a": self.name(*a),
                "b": self.name(*b),
                "battles": self.count(score.matches),
                "wins": record.wins,
                "losses": record.losses,
                "draws": record.draws(),
                "is_clear": record.verdict().is_clear(),
            })
        };
        json!({
            "game": "results",
            "picks": self.matches.picks,
            "battles": self.count(self.matches.pairs.values().map(|score| score.matches).sum()),
            "mirrors": self.matches.mirrors,
            "reading": self.matches.reading,
            "doubts": self.matches.doubts,
            "pairs": self.pairs().iter().map(pair).collect::<Value>(),
            "metrics": Metrics(self.metrics().map(|(name, score)| (name, self.share(score))).collect()),
        })
    }

    fn sheet(&self) -> Table {
        let row = |(name, score): (String, Score)| {
            let battles = self.count(score.matches).map_or_else(Cell::default, count);
            Vec::from_iter([Cell::text(name)].into_iter().chain(figures(self.share(score))).chain([battles]))
        };
        Table::new(["metric", "mean", "low", "high", "battles"], self.metrics().map(row))
    }
}

struct Pair {
    picks: [usize; 2],
    score: Score,
    record: Record,
}

fn matches_in_words(count: u64) -> String {
    format!("{} match{}", thousands(count), if count == 1 { "" } else { "es" })
}
