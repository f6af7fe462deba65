//! The outcomes of many scenarios. Those with equal rules share one engine.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use sandtable_core::experiment::Engine;
use sandtable_core::game::Until;
use sandtable_core::scenario::Warn;
use sandtable_core::{Diagnostic, Document};
use serde_json::Value;

use crate::Scenario;
use crate::engine::runner::{Demand, Isa, Job, Runner};
use crate::engine::{End, Placement};
use crate::rules::Rules;
use crate::session::outcome;

/// A scenario's index in the batch, and its units.
type Line = (usize, Vec<Placement>);

pub(crate) fn outcomes(
    documents: &[Document],
    until: Until,
    engine: Engine,
    warn: Warn,
) -> Vec<Result<Value, Diagnostic>> {
    // The map is only looked up, never walked, so its order decides nothing.
    let (mut group_of, mut groups) = (HashMap::new(), Vec::<Vec<usize>>::new());
    for (index, document) in documents.iter().enumerate() {
        let group = *group_of.entry(RulesKey::of(document.body())).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(index);
    }
    let frames = match until {
        Until::End => None,
        Until::Frame(frames) => Some(frames),
    };
    let mut batch = Batch { frames, outcomes: vec![Ok(Value::Null); documents.len()] };
    for members in &groups {
        let rules = Rules::load(documents[members[0]].body()).map(Arc::new);
        let mut unsaid = rules.as_ref().map_or_else(
            |_| Vec::new(),
            |rules| [rules.warnings(), rules.doubts(&documents[members[0]].body()["kinds"])].concat(),
        );
        let mut lines = Vec::with_capacity(members.len());
        for &index in members {
            match rules.clone().and_then(|rules| Scenario::place(rules, documents[index].body())) {
                Ok(mut scenario) => {
                    unsaid.append(&mut scenario.doubts);
                    warn(index, std::mem::take(&mut unsaid));
                    lines.push((index, scenario.units));
                }
                Err(diagnostic) => batch.outcomes[index] = Err(diagnostic),
            }
        }
        if let Ok(rules) = rules {
            batch.play(&rules, &lines, engine);
        }
    }
    batch.outcomes
}

/// The parts of a document that decide its rules.
#[derive(PartialEq, Eq, Hash)]
struct RulesKey<'a> {
    rules: &'a Value,
    /// Kinds are numbered in the order that the file gives them, which comparing their tables would ignore.
    kinds: Vec<(&'a String, &'a Value)>,
}

impl<'a> RulesKey<'a> {
    fn of(body: &'a Value) -> Self {
        Self { rules: &body["rules"], kinds: body["kinds"].as_object().into_iter().flatten().collect() }
    }
}

struct Batch {
    frames: Option<u64>,
    outcomes: Vec<Result<Value, Diagnostic>>,
}

impl Batch {
    fn play(&mut self, rules: &Rules, lines: &[Line], engine: Engine) {
        let units = || lines.iter().flat_map(|(_, units)| units);
        let kinds = Vec::from_iter(units().map(|unit| unit.kind).collect::<BTreeSet<_>>());
        let demand = Demand {
            units: lines.iter().map(|(_, units)| units.len()).max().unwrap_or(0),
            count: units().map(|unit| unit.steps.max(unit.detect)).max().unwrap_or(1),
        };
        let runner = Runner::new(rules.only(&kinds), demand, engine, Isa::best());
        let teams = units().any(|unit| unit.team.is_some());
        let job = Job { battles: 0..lines.len() as u64, teams, frames: self.frames, attribution: false };
        let renumber = |unit: &Placement| Placement { kind: kinds.partition_point(|&kind| kind < unit.kind), ..*unit };
        let lineup = |battle: u64| lines[battle as usize].1.iter().map(renumber);
        runner.play(&job, lineup, |ending| {
            let (index, units) = &lines[ending.battle as usize];
            let living = units.iter().enumerate().filter(|(id, _)| ending.hp[*id] > 0);
            let stalemate = (job.frames.is_none() && !ending.at_limit).then_some(End::Stalemate);
            let end = End::by_sides(living.map(|(id, unit)| unit.side(id))).or(stalemate);
            self.outcomes[*index] = Ok(outcome(end, ending.hp.iter().copied()));
        });
    }
}
