//! What beats this army?
//!
//! Every army that spends the budget plays a few battles. If there are too many such armies, the search starts from
//! simple ones and trades units in the best of them. Then the best quarter plays four times as many battles, round
//! after round, and the last few are measured on battles that the search never saw.

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_core::army::{self, Army, margin_metric, wins_metric};
use sandtable_core::experiment::{CellBattles, Estimate, ExperimentOptions, MetricKind, Record, Study, Verdict};
use sandtable_core::report::{Body, Cell, Report, Section, Table, listed, thousands};
use sandtable_core::tally::Tally;
use sandtable_core::{Diagnostic, Document, Sort, names};
use serde_json::{Value, json};

use crate::answer::{Answer, Highlight, figure, figures};
use crate::job::RuleSet;
use crate::matchups;
use crate::measure::{Focus, Plan, Sampling, named};
use crate::results::{CounterArmy, CounterResult};
use crate::runner::Lab;
use crate::statistics::Reading;

const MOST_ARMIES: usize = 500;
const FINALISTS: usize = 5;
const WAVE: usize = 64;

/// How many units of each kind in the shop.
type Counts = Vec<u32>;

pub fn counter(
    lab: &Lab,
    document: &Document,
    against: &Army,
    budget: u32,
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<CounterResult>, Diagnostic> {
    let shop = Shop::new(document, &options.kinds, budget)?;
    let rules_for = |counts: &Counts| {
        let options = ExperimentOptions {
            kinds: Vec::new(),
            armies: vec![shop.army(counts), against.clone()],
            ..options.clone()
        };
        RuleSet::new(document.clone(), &options)
    };
    let metrics = [wins_metric(1), wins_metric(2), margin_metric(1)];
    let [wins, losses, margin] = metrics.each_ref();
    let focus = Focus::on(metrics.clone());
    // The best first, by wins and then by margin.
    let rank = |armies: Vec<Counts>, round: u32| -> Result<Vec<(Counts, [f64; 2])>, Diagnostic> {
        let size = |study: &Study| (study.pilot_battles / 2).max(8).saturating_mul(4u64.pow(round)).min(study.battles);
        let plan = Plan { size: Some(&size), ..Plan::new(&focus, sampling.fixed()) };
        let mut scores = Vec::new();
        for wave in armies.chunks(WAVE) {
            let measured = lab.measure(&wave.iter().map(rules_for).collect::<Result<Vec<_>, _>>()?, &plan)?;
            let score = |readings: &Vec<Reading>| {
                [wins, margin].map(|name| named(readings, name).and_then(Reading::mean).unwrap_or(-1.0))
            };
            scores.extend(measured.iter().map(score));
        }
        Ok(best_first(armies.into_iter().zip(scores).collect()))
    };

    let every = shop.every_army();
    let is_exhaustive = every.is_some();
    let mut tried = BTreeMap::new();
    let mut fresh = every.unwrap_or_else(|| shop.simple_armies());
    while !fresh.is_empty() {
        // The later rounds and the confirmation cost about twice as much again.
        lab.progress().forecast(tried.len() + fresh.len(), 3 * if is_exhaustive { fresh.len() } else { MOST_ARMIES });
        tried.extend(rank(fresh, 0)?);
        let leaders = best_first(tried.clone().into_iter().collect()).into_iter().take(3);
        fresh =
            leaders.flat_map(|(counts, _)| shop.trades(&counts)).filter(|counts| !tried.contains_key(counts)).collect();
        let mut seen = std::collections::BTreeSet::new();
        fresh.retain(|counts| seen.insert(counts.clone()));
        fresh.truncate(if lab.progress().is_stopped() {
            0
        } else {
            MOST_ARMIES.saturating_sub(tried.len()).min(2 * WAVE)
        });
    }

    let count = tried.len();
    let mut field: Vec<Counts> =
        best_first(tried.into_iter().collect()).into_iter().map(|(counts, _)| counts).collect();
    for round in 1.. {
        if field.len() <= FINALISTS {
            break;
        }
        lab.progress().forecast(round as usize + 1, 4);
        field.truncate((field.len() / 4).max(2 * FINALISTS));
        let ranked = rank(field.clone(), round)?.into_iter().map(|(counts, _)| counts);
        if !lab.progress().is_stopped() {
            field = ranked.collect();
        }
        if field.len() <= 2 * FINALISTS {
            field.truncate(FINALISTS);
        }
    }

    lab.progress().forecast(1, 1);
    let unseen = sampling.unseen(0);
    let rule_sets = field.iter().map(rules_for).collect::<Result<Vec<_>, _>>()?;
    let measured = lab.measure(&rule_sets, &Plan::new(&focus, unseen))?;
    let finalist = |(counts, readings): (&Counts, &Vec<Reading>)| {
        let battles = named(readings, wins).map_or(0, |reading| reading.battles);
        let [wins, losses, margin] = [wins, losses, margin].map(|name| named(readings, name)?.estimate());
        Finalist { army: shop.army(counts), cost: price(shop.cost(counts)), wins, losses, margin, battles }
    };
    let finalists: Vec<Finalist> = field.iter().zip(&measured).map(finalist).collect();
    let report = report(against, &shop, &finalists, count, is_exhaustive, unseen.seed);
    let armies = finalists.iter().map(Finalist::summary).collect();
    let result = CounterResult { armies, tried: count, exhaustive: is_exhaustive };
    // A cell links to its finalist's place, since each has its own rule set.
    let highlights = move |indices: &[usize]| {
        indices.iter().flat_map(|&place| highlights(&rule_sets[place], &measured[place], place, unseen.seed)).collect()
    };
    Ok(Answer { highlights: Box::new(highlights), ..Answer::new(lab, result, report, document, sampling) })
}

fn best_first(mut scored: Vec<(Counts, [f64; 2])>) -> Vec<(Counts, [f64; 2])> {
    scored.order_by(|(_, a), (_, b)| b[0].total_cmp(&a[0]).then(b[1].total_cmp(&a[1])));
    scored
}

/// `readings` are those of the finalist's confirmation.
fn highlights(rules: &Arc<RuleSet>, readings: &[Reading], place: usize, seed: u64) -> Vec<Highlight> {
    let Some(index) = rules.studies().iter().position(|study| study.name == army::STUDY) else { return Vec::new() };
    let study = &rules.studies()[index];
    let sums = study.metrics.iter().map(|metric| named(readings, &metric.name).map(|it| it.sums).unwrap_or_default());
    let battles = readings.first().map_or(0, |reading| reading.battles);
    let tally = Tally { battles, sums: sums.collect(), ..Tally::new(study) };
    let found = matchups::highlights(rules, &CellBattles { study: index, seed, tally: &tally, metric: None }, place);
    found.into_iter().map(|highlight| Highlight { place: None, ..highlight }).collect()
}

/// The kinds that the budget can buy, the dearest first.
struct Shop {
    /// Prices and the budget are in parts, so that sums of fractional prices are exact.
    kinds: Vec<(String, u64)>,
    budget: u64,
}

const PARTS: u64 = 10_000;

/// A sum of parts as the number that it is, with no `.0`.
fn price(parts: u64) -> Value {
    if parts.is_multiple_of(PARTS) { (parts / PARTS).into() } else { (parts as f64 / PARTS as f64).into() }
}

impl Shop {
    fn new(document: &Document, chosen: &[String], budget: u32) -> Result<Self, Diagnostic> {
        let in_parts = |(kind, cost): (String, f64)| (kind, (cost * PARTS as f64).round() as u64);
        let scenario = document.load()?;
        let mut kinds: Vec<(String, u64)> = scenario.prices().into_iter().map(in_parts).collect();
        if kinds.is_empty() {
            return Err(Diagnostic::new(format!("{} has no armies to counter", document.game().name())));
        }
        let find = |name: &String| names::find("kind", name, kinds.iter().map(|(kind, _)| kind.as_str()));
        let chosen = chosen.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        kinds = kinds
            .into_iter()
            .enumerate()
            .filter(|(place, _)| chosen.is_empty() || chosen.contains(place))
            .map(|(_, kind)| kind)
            .collect();
        kinds.order_by_key(|&(_, cost)| std::cmp::Reverse(cost));
        let (cheapest, least) = kinds[kinds.len() - 1].clone();
        if least == 0 {
            let advice = format!("set {cheapest}.cost to 1 or more, or leave that kind out");
            return Err(Diagnostic::new(format!("{cheapest} costs nothing, so a budget buys any number"))
                .advise(advice)
                .see("kinds"));
        }
        let parts = u64::from(budget) * PARTS;
        if least > parts {
            return Err(Diagnostic::new(format!(
                "a budget of {budget} buys nothing: the cheapest kind, {cheapest}, costs {}",
                price(least)
            )));
        }
        if parts / least > scenario.army_room() as u64 {
            return Err(Diagnostic::new(format!(
                "a budget of {budget} buys more than the limit of {} units",
                scenario.army_room()
            )));
        }
        kinds.retain(|&(_, cost)| cost <= parts);
        Ok(Self { kinds, budget: parts })
    }

    fn cost(&self, counts: &[u32]) -> u64 {
        self.kinds.iter().zip(counts).map(|((_, cost), &count)| cost * u64::from(count)).sum()
    }

    /// How many units of a kind this sum buys. The budget was checked to buy no more than fit an army.
    fn buys(&self, parts: u64, kind: usize) -> u32 {
        (parts / self.kinds[kind].1) as u32
    }

    fn army(&self, counts: &[u32]) -> Army {
        let mut groups: Vec<(u32, String)> =
            counts.iter().zip(&self.kinds).map(|(&count, (kind, _))| (count, kind.clone())).collect();
        groups.retain(|&(count, _)| count > 0);
        groups.order_by_key(|&(count, _)| std::cmp::Reverse(count));
        Army(groups)
    }

    /// Spends what is left on `kind`, then on the army's other kinds, and then on any.
    fn topped_up(&self, mut counts: Counts, kind: usize) -> Counts {
        let held: Vec<usize> = (0..counts.len()).filter(|&kind| counts[kind] > 0).collect();
        for kind in std::iter::once(kind).chain(held).chain(0..self.kinds.len()) {
            counts[kind] += self.buys(self.budget - self.cost(&counts), kind);
        }
        counts
    }

    /// All armies that can afford no more, unless they are too many.
    fn every_army(&self) -> Option<Vec<Counts>> {
        let cheapest = self.kinds.len() - 1;
        let mut armies = vec![vec![0; self.kinds.len()]];
        for kind in 0..cheapest {
            let choices = |counts: Counts| {
                let most = self.buys(self.budget - self.cost(&counts), kind);
                (0..=most).map(move |count| [&counts[..kind], &[count], &counts[kind + 1..]].concat())
            };
            armies = armies.into_iter().flat_map(choices).take(MOST_ARMIES + 1).collect();
        }
        (armies.len() <= MOST_ARMIES)
            .then(|| armies.into_iter().map(|counts| self.topped_up(counts, cheapest)).collect())
    }

    /// Those of one kind, and of two that share the budget.
    fn simple_armies(&self) -> Vec<Counts> {
        let kinds = self.kinds.len();
        let pairs = (0..kinds).flat_map(|gap| (gap..kinds).map(move |second| (second - gap, second)));
        let split = |(first, second): (usize, usize)| {
            let mut counts = vec![0; kinds];
            counts[first] = self.buys(self.budget / 2, first);
            self.topped_up(counts, second)
        };
        let mut armies: Vec<Counts> = pairs.take(kinds.max(MOST_ARMIES / 2)).map(split).collect();
        armies.sort();
        armies.dedup();
        armies
    }

    /// The armies that trade some units of one kind for another kind: half of them, or the fewest that buy one.
    fn trades(&self, counts: &Counts) -> Vec<Counts> {
        let mut armies = Vec::new();
        for sold in (0..counts.len()).filter(|&kind| counts[kind] > 0) {
            for bought in (0..counts.len()).filter(|&kind| kind != sold) {
                for number in [counts[sold].div_ceil(2), self.kinds[bought].1.div_ceil(self.kinds[sold].1) as u32] {
                    let mut traded = counts.clone();
                    traded[sold] = traded[sold].saturating_sub(number);
                    armies.push(self.topped_up(traded, bought));
                }
            }
        }
        armies
    }
}

struct Finalist {
    army: Army,
    cost: Value,
    wins: Option<Estimate>,
    losses: Option<Estimate>,
    margin: Option<Estimate>,
    battles: u64,
}

impl Finalist {
    fn summary(&self) -> CounterArmy {
        CounterArmy {
            army: self.army.to_string(),
            units: self.army.0.iter().map(|(count, kind)| (kind.clone(), *count)).collect(),
            cost: self.cost.as_f64().unwrap_or_default(),
            wins: self.wins,
            losses: self.losses,
            margin: self.margin,
        }
    }
}

fn report(against: &Army, shop: &Shop, finalists: &[Finalist], tried: usize, is_exhaustive: bool, seed: u64) -> Report {
    let best = &finalists[0];
    let [wins, losses] = [best.wins, best.losses].map(|share| Cell::interval(MetricKind::Share, share).text);
    let mut findings = vec![match best.wins.zip(best.losses) {
        None => format!("The best so far is {}, which is not confirmed.", best.army),
        Some((won, lost)) if Verdict::between(won, lost) == Verdict::Above => {
            format!("{} beats it: it wins {wins} of the battles, and loses {losses}.", best.army)
        }
        Some(_) => format!(
            "No army was found that beats it. The best is {}: it wins {wins} of the battles, and loses {losses}.",
            best.army
        ),
    }];
    if best.wins.zip(best.losses).is_some_and(|(won, lost)| won.mean + lost.mean < 0.9) {
        findings[0] += " The rest have no winner.";
    }
    if shop.kinds.len() > 1 && shop.kinds.iter().all(|&(_, cost)| cost == PARTS) {
        findings.push(
            "Every kind costs 1, so the budget is a head count. Give each kind a `cost` for a fairer answer.".into(),
        );
    }
    let prices: Vec<String> = shop.kinds.iter().map(|(kind, cost)| format!("{kind} {}", price(*cost))).collect();
    let note = format!(
        "The search ranked {} {tried} armies that spend the budget. The figures are from {} battles that it never saw (seed {seed}). Prices: {}.",
        if is_exhaustive { "all" } else { "a choice of" },
        thousands(best.battles),
        listed(&prices),
    );
    let row = |(place, Finalist { army, cost, wins, losses, margin, .. }): (usize, &Finalist)| {
        let [wins, draws, losses] = Record::columns(Record::of(*wins, *losses));
        vec![
            Cell::text(army.to_string()),
            figure(cost.as_f64()),
            Cell { study: Some(place), ..wins },
            draws,
            losses,
            Cell::mean(MetricKind::Margin, *margin),
        ]
    };
    let table = Table::new(["army", "cost", "wins", "draws", "loses", "margin"], finalists.iter().enumerate().map(row));
    let bars = Body::Intervals {
        kind: MetricKind::Share,
        rows: finalists.iter().map(|finalist| (finalist.army.to_string(), finalist.wins)).collect(),
    };

    let finalist_json = |Finalist { army, cost, wins, losses, margin, .. }: &Finalist| {
        let units: Value = army.0.iter().map(|(count, kind)| (kind.clone(), json!(count))).collect();
        json!({"army": army.to_string(), "units": units, "cost": cost, "wins": wins, "losses": losses, "margin": margin})
    };
    let sheet_row = |Finalist { army, cost, wins, losses, margin, .. }: &Finalist| {
        let estimates = [wins, losses, margin].into_iter().flat_map(|&estimate| figures(estimate));
        [Cell::text(army.to_string()), figure(cost.as_f64())].into_iter().chain(estimates).collect::<Vec<_>>()
    };
    let estimates = ["wins", "losses", "margin"]
        .into_iter()
        .flat_map(|name| ["", " low", " high"].map(|end| format!("{name}{end}")));
    Report {
        title: format!("What beats {against}, on a budget of {}", thousands(shop.budget / PARTS)),
        findings,
        sections: vec![
            Section::new("The best armies", note, Body::Table(table)),
            Section::new("Wins", "", bars).page_only(),
        ],
        json: json!({
            "against": against.to_string(),
            "budget": price(shop.budget),
            "armies": finalists.iter().map(finalist_json).collect::<Value>(),
            "tried": tried,
            "exhaustive": is_exhaustive,
            "confirmation_seed": seed,
        }),
        sheet: Table::new(
            ["army", "cost"].map(String::from).into_iter().chain(estimates),
            finalists.iter().map(sheet_row),
        ),
    }
}
