//! The meta of a table of contests: what players who know it would pick.

use std::collections::{BTreeSet, VecDeque};

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use sandtable_core::experiment::{MetricKind, Payoffs, Verdict};
use sandtable_core::report::{
    Body, Cell, Keep, LeftOut, Report, Section, Shade, Table, at_most, format_value, some_of,
};
use serde_json::{Value, json};

use crate::results::MatchupsResult;

/// In a cycle, a side's share of wins must exceed its share of losses by this much, as 55% does 45%.
const CLEAR_GAIN: f64 = 0.1;
/// What the solver may be off by.
const TOLERANCE: f64 = 1e-7;
const MOST_CYCLES: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Meta {
    /// The shares of a mix that nothing beats. Of several such mixes it is the most even, so clones split a share.
    pub mix: Option<Vec<f64>>,
    /// What each one gains against that mix.
    pub gains: Vec<f64>,
    /// For each one, those that do at least as well against everyone, and clearly better against someone.
    pub dominators: Vec<Vec<usize>>,
    /// Each member clearly beats the next, and the last beats the first.
    pub cycles: Vec<Vec<usize>>,
    /// The cycles that were found beyond those.
    more_cycles: LeftOut,
}

impl Meta {
    pub fn of(payoffs: &Payoffs) -> Self {
        let everyone = || 0..payoffs.names.len();
        let gains = &payoffs.gains;
        let table: Vec<Vec<f64>> = gains.iter().map(|row| row.iter().map(|gain| gain.mean).collect()).collect();
        let dominates = |a: usize, b: usize| {
            everyone().all(|other| table[a][other] >= table[b][other])
                && everyone().any(|other| Verdict::between(gains[a][other], gains[b][other]) == Verdict::Above)
        };
        let beats = |a: usize, b: usize| table[a][b] >= CLEAR_GAIN && Verdict::against(gains[a][b], 0.0).is_clear();
        let mut more_cycles = LeftOut::default();
        let cycles = cycles(table.len(), beats);
        let cycles = more_cycles.cut(cycles, Keep::First(MOST_CYCLES), "cycles", "The shortest come first.");
        let mix = equilibrium(&table);
        Self {
            gains: mix.as_deref().map_or_else(Vec::new, |mix| gains_against(&table, mix)),
            mix,
            dominators: everyone().map(|b| everyone().filter(|&a| dominates(a, b)).collect()).collect(),
            cycles,
            more_cycles,
        }
    }

    /// The most that any one gains against the mix. It is 0 at an equilibrium.
    pub fn exploitability(&self) -> f64 {
        self.gains.iter().copied().fold(0.0, f64::max)
    }

    pub(crate) fn add_to(&self, report: &mut Report, result: &mut MatchupsResult, payoffs: &Payoffs) {
        let names = &payoffs.names;
        let named = |members: &[usize]| -> Vec<&str> { members.iter().map(|&member| names[member].as_str()).collect() };
        result.equilibrium = names.iter().cloned().zip(self.mix.clone().unwrap_or_default()).collect();
        result.cycles = self.cycles.iter().map(|cycle| named(cycle).into_iter().map(String::from).collect()).collect();
        let dominated = self.dominators.iter().zip(names).filter(|(dominators, _)| !dominators.is_empty());
        let shares =
            |mix: &Vec<f64>| names.iter().cloned().zip(mix.iter().map(|&share| json!(share))).collect::<Value>();
        report.json["meta"] = json!({
            "equilibrium": self.mix.as_ref().map(shares),
            "exploitability": self.exploitability(),
            "dominated": dominated.map(|(by, name)| json!({"kind": name, "by": named(by)})).collect::<Value>(),
            "cycles": self.cycles.iter().map(|cycle| json!(named(cycle))).collect::<Value>(),
        });

        let row = |(index, name): (usize, &String)| {
            let number = |kind, value: Option<&f64>| {
                value.map_or(Cell::text("-"), |&value| Cell::number(value, format_value(kind, value)))
            };
            let share = number(MetricKind::Share, self.mix.as_ref().map(|mix| &mix[index]));
            vec![
                Cell::text(name),
                Cell { shade: share.number.map(Shade::Amount), ..share },
                number(MetricKind::Margin, self.gains.get(index)),
                Cell::text(named(&self.dominators[index]).join(", ")),
            ]
        };
        let columns = ["", "equilibrium", "against the mix", "dominated by"];
        let mut note =
            "The equilibrium is the mix of picks that no single pick beats one on one. A pick's score against \
                        the mix is its share of wins minus its share of losses. A pick is dominated by one that did \
                        at least as well against everything, and clearly better against something."
                .to_owned();
        if self.cycles.is_empty() {
            note += " No rock-paper-scissors cycle was found.";
        }
        note += &left_out(payoffs);
        let table = Table::new(columns, names.iter().enumerate().map(row));
        report.sections.push(Section::new("The meta", note, Body::Table(table)));

        let format_cycle = |cycle: &Vec<usize>| format!("{} beats {}", named(cycle).join(" beats "), names[cycle[0]]);
        if !self.cycles.is_empty() {
            let lines = self.cycles.iter().map(format_cycle).collect();
            let note = "Each kind's share of wins against the next is at least 10 percentage points above its share \
                        of losses, and not too close to call.";
            let section = Section::new("Rock-paper-scissors cycles", note, Body::Lines(lines));
            report.sections.push(section.leaving_out(self.more_cycles.clone()));
        }
        report.findings.extend(self.mix.as_ref().map(|mix| mix_finding(mix, payoffs)));
    }
}

fn mix_finding(mix: &[f64], payoffs: &Payoffs) -> String {
    let names = &payoffs.names;
    let picks = mix.iter().zip(names).filter(|(share, _)| **share > 0.0);
    let picks =
        Vec::from_iter(picks.map(|(&share, name)| format!("{name} {}", format_value(MetricKind::Share, share))));
    let pairs = (0..names.len()).flat_map(|a| (a + 1..names.len()).map(move |b| (a, b)));
    // A pair of which neither is picked has no bearing on the mix.
    let is_open = |&(a, b): &(usize, usize)| {
        mix[a] + mix[b] > 0.0 && Verdict::against(payoffs.gains[a][b], 0.0) == Verdict::TooClose
    };
    let open = Vec::from_iter(pairs.filter(is_open).map(|(a, b)| format!("{} v {}", names[a], names[b])));
    let (picks, left_out) = (some_of(&picks), left_out(payoffs));
    if open.is_empty() {
        return format!("One on one, the best mix of picks (the meta) is {picks}.{left_out}");
    }
    format!(
        "One on one, the best mix of picks (the meta) is not settled, since {} {} too close to call. These battles \
         suggest {picks}.{left_out}",
        at_most(3, &open),
        if open.len() == 1 { "is" } else { "are" }
    )
}

fn left_out(payoffs: &Payoffs) -> String {
    payoffs.left_out.as_ref().map_or_else(String::new, |who| format!(" The meta leaves out {who}."))
}

fn gains_against(table: &[Vec<f64>], mix: &[f64]) -> Vec<f64> {
    table.iter().map(|row| tidy(row.iter().zip(mix).map(|(gain, share)| gain * share).sum())).collect()
}

/// Drops the solver's last digits, and the sign of a zero.
pub(crate) fn tidy(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

/// Raises the smallest share as far as it goes, then the next smallest, and so on. Every round ends in an equilibrium,
/// and each is checked, since the solver does not promise one.
fn equilibrium(table: &[Vec<f64>]) -> Option<Vec<f64>> {
    let mut settled = vec![None; table.len()];
    let mut best = None;
    while settled.contains(&None) {
        let Some(mix) = raise_smallest_share(table, &mut settled) else { break };
        if gains_against(table, &mix).iter().all(|&gain| gain <= TOLERANCE) {
            best = Some(mix);
        }
    }
    best
}

/// Settles at least one more share: those that hold the smallest down.
fn raise_smallest_share(table: &[Vec<f64>], settled: &mut [Option<f64>]) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let smallest = problem.add_var(1.0, (-1.0, 2.0));
    let shares: Vec<_> =
        settled.iter().map(|floor| problem.add_var(0.0, (floor.unwrap_or(0.0), f64::INFINITY))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for row in table {
        problem.add_constraint(shares.iter().copied().zip(row.iter().copied()), ComparisonOp::Le, 0.0);
    }
    let open: Vec<usize> = (0..shares.len()).filter(|&index| settled[index].is_none()).collect();
    let mut hold =
        |&index: &usize| problem.add_constraint([(shares[index], 1.0), (smallest, -1.0)], ComparisonOp::Ge, 0.0);
    let holds: Vec<_> = open.iter().map(&mut hold).collect();

    let solution = problem.solve().ok()?.into_solution().ok()?;
    let mut progressed = false;
    for (index, hold) in open.into_iter().zip(holds) {
        if solution.dual(hold)?.abs() > TOLERANCE {
            settled[index] = Some((solution.var_value(smallest) - 1e-12).max(0.0));
            progressed = true;
        }
    }
    progressed.then(|| shares.iter().map(|&share| tidy(solution.var_value(share).max(0.0))).collect())
}

/// The shortest cycle through each win, the shortest first.
fn cycles(count: usize, beats: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let beaten_by = Vec::from_iter((0..count).map(|a| Vec::from_iter((0..count).filter(|&b| beats(a, b)))));
    let mut found = BTreeSet::new();
    for start in 0..count {
        let mut reached_from = vec![None; count];
        let mut frontier = VecDeque::from([start]);
        while let Some(winner) = frontier.pop_front() {
            for &loser in &beaten_by[winner] {
                if loser == start {
                    let mut cycle: Vec<usize> =
                        std::iter::successors(Some(winner), |&member| reached_from[member]).collect();
                    cycle.reverse();
                    let first = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
                    cycle.rotate_left(first);
                    found.insert((cycle.len(), cycle));
                } else if reached_from[loser].is_none() {
                    reached_from[loser] = Some(winner);
                    frontier.push_back(loser);
                }
            }
        }
    }
    found.into_iter().map(|(_, cycle)| cycle).collect()
}
