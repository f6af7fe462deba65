//! What training may change of each kind, and the words for it.

use sandtable_core::Sort;
use sandtable_core::habit::{Habit, Trainee};

use crate::Scenario;
use crate::rules::{Rules, Stance};
use crate::stats::{STANCE, TARGETING};

/// How many kinds are tried as a first choice of target. Trying them all would grow as the square of the roster.
const PREY: usize = 2;

const PREFERENCES: [(&str, &str); 6] = [
    ("nearest", "attack the nearest enemy"),
    ("weakest", "attack the enemy with the least HP left"),
    ("cheapest", "attack the cheapest enemy"),
    ("dearest", "attack the dearest enemy"),
    ("threat", "attack the enemy that threatens it most"),
    ("random", "attack enemies at random"),
];

pub(crate) fn trainees(scenario: &Scenario) -> Vec<Trainee> {
    let rules = &scenario.rules;
    let trainee = |(kind, name): (usize, &String)| {
        let habits = [targeting(scenario, kind), stance(rules, kind)];
        Trainee { kind: name.clone(), habits: habits.into_iter().flatten().collect() }
    };
    rules.kinds().iter().enumerate().map(trainee).collect()
}

fn targeting(scenario: &Scenario, kind: usize) -> Option<Habit> {
    let rules = &scenario.rules;
    let mut targets = Vec::from_iter(scenario.priced_kinds().filter(|&target| rules.can_harm(kind, target)));
    if targets.is_empty() {
        return None;
    }
    targets.order_by(|&a, &b| cost_destroyed(rules, kind, b).total_cmp(&cost_destroyed(rules, kind, a)));
    let prey = targets.iter().take(PREY.min(targets.len() - 1)).map(|&target| {
        let name = &rules.kinds()[target];
        (name.clone(), format!("attack {name} first"))
    });
    let choices = PREFERENCES.into_iter().map(|(value, advice)| (value.to_owned(), advice.to_owned())).chain(prey);
    let written = rules.stats.get(kind, rules.stats.find(TARGETING)?).words().join(", ");
    let present = if written.is_empty() { "nearest".to_owned() } else { written };
    Some(Habit::new(TARGETING, &present, choices))
}

/// How much of the enemy's budget a unit destroys in a second, while it attacks this kind.
fn cost_destroyed(rules: &Rules, kind: usize, target: usize) -> f64 {
    let rate = rules.best_arm(0, kind, target).map_or(0.0, |(_, rate)| rate);
    let [hp, shield] = [rules.model.unit.hp, rules.model.unit.shield].map(|formula| rules.unit_mean(formula, target));
    rate * rules.cost(target) / (hp + shield)
}

fn stance(rules: &Rules, kind: usize) -> Option<Habit> {
    let advice = |stance| match stance {
        Stance::Advance => "advance on the nearest enemy",
        Stance::Hold => "hold its ground",
        Stance::Kite => "back away while it reloads",
        Stance::Dive => "walk past other enemies to its first choice of target",
    };
    let choices = Stance::ALL.map(|stance| (stance.name(), advice(stance)));
    let moves = rules.has_field() && rules.unit_mean(rules.model.unit.speed, kind) > 0.0;
    moves.then(|| Habit::new(STANCE, &rules.tactics[kind].stance.name(), choices))
}
