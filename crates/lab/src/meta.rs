//! The meta of a table of contests: what players who know it would pick.

use std::collections::{BTreeSet, VecDeque};

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use sandtable_core::experiment::{MetricKind, Payoffs};
use sandtable_core::report::{Body, Cell, Report, Section, Shade, Table, format_value, listed};
use serde_json::{Value, json};

/// One side beats the other if its share of wins exceeds its share of losses by this much, as 55% does 45%.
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
    /// For each one, those that do at least as well against everyone, and better against someone.
    pub dominators: Vec<Vec<usize>>,
    /// Each member beats the next, and the last beats the first.
    pub cycles: Vec<Vec<usize>>,
}

impl Meta {
    pub fn of(payoffs: &Payoffs) -> Self {
        let everyone = || 0..payoffs.names.len();
        // Sampled tables may have measured each pair from both sides.
        let gain = |a: usize, b: usize| (payoffs.gains[a][b] - payoffs.gains[b][a]) / 2.0;
        let table: Vec<Vec<f64>> = everyone().map(|a| everyone().map(|b| gain(a, b)).collect()).collect();
        let dominates =
            |a: usize, b: usize| table[a] != table[b] && table[a].iter().zip(&table[b]).all(|(a, b)| a >= b);
        let mix = equilibrium(&table);
        Self {
            gains: mix.as_deref().map_or_else(Vec::new, |mix| gains_against(&table, mix)),
            mix,
            dominators: everyone().map(|b| everyone().filter(|&a| dominates(a, b)).collect()).collect(),
            cycles: cycles(&table),
        }
    }

    /// The most that any one gains against the mix. It is 0 at an equilibrium.
    pub fn exploitability(&self) -> f64 {
        self.gains.iter().copied().fold(0.0, f64::max)
    }

    pub(crate) fn add_to(&self, report: &mut Report, names: &[String]) {
        let named = |members: &[usize]| -> Vec<&str> { members.iter().map(|&member| names[member].as_str()).collect() };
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
                        the mix is its share of wins minus its share of losses. A pick is dominated by one that does \
                        at least as well against everything."
                .to_owned();
        if self.cycles.is_empty() {
            note += " There is no rock-paper-scissors cycle.";
        }
        let table = Table::new(columns, names.iter().enumerate().map(row));
        report.sections.push(Section::new("The meta", note, Body::Table(table)));

        let format_cycle = |cycle: &Vec<usize>| format!("{} beats {}", named(cycle).join(" beats "), names[cycle[0]]);
        if !self.cycles.is_empty() {
            let lines = self.cycles.iter().map(format_cycle).collect();
            let note = "Each kind's share of wins against the next is at least 10 percentage points above its share of losses.";
            report.sections.push(Section::new("Rock-paper-scissors cycles", note, Body::Lines(lines)));
        }
        let picked = self.mix.iter().flatten().zip(names).filter(|(share, _)| **share > 0.0);
        let picked: Vec<String> =
            picked.map(|(&share, name)| format!("{name} {}", format_value(MetricKind::Share, share))).collect();
        if (1..=8).contains(&picked.len()) {
            report.findings.push(format!("One on one, the best mix of picks (the meta) is {}.", listed(&picked)));
        }
    }
}

fn gains_against(table: &[Vec<f64>], mix: &[f64]) -> Vec<f64> {
    table.iter().map(|row| tidy(row.iter().zip(mix).map(|(gain, share)| gain * share).sum())).collect()
}

/// Drops the solver's last digits, and the sign of a zero.
fn tidy(value: f64) -> f64 {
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
fn cycles(table: &[Vec<f64>]) -> Vec<Vec<usize>> {
    let beaten_by = |winner: usize| (0..table.len()).filter(move |&loser| table[winner][loser] >= CLEAR_GAIN);
    let mut found = BTreeSet::new();
    for start in 0..table.len() {
        let mut reached_from = vec![None; table.len()];
        let mut frontier = VecDeque::from([start]);
        while let Some(winner) = frontier.pop_front() {
            for loser in beaten_by(winner) {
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
    found.into_iter().map(|(_, cycle)| cycle).take(MOST_CYCLES).collect()
}
