//! What training may change of each kind, and the words for it.

use sandtable_core::habit::{Habit, Trainee};

use crate::file::Targeting;
use crate::rules::{Kind, Rules};

pub(crate) fn trainees(rules: &Rules) -> Vec<Trainee> {
    let trainee = |kind: &Kind| Trainee { kind: kind.name.clone(), habits: [aiming(kind), moving(kind)].concat() };
    rules.kinds.iter().map(trainee).collect()
}

fn aiming(kind: &Kind) -> Vec<Habit> {
    let stats = &kind.stats;
    if stats.annihilates || (kind.zone.reach().is_none() && !stats.chases) {
        return Vec::new();
    }
    let targets = [
        ("weakest", "pick the enemy with the least HP"),
        ("strongest", "pick the enemy with the most HP"),
        ("threat", "pick the enemy that can hurt it most"),
        ("harmless", "pick the enemy that can hurt it least"),
    ];
    let present = match stats.targeting {
        Targeting::Weakest => "weakest",
        Targeting::Strongest => "strongest",
        Targeting::Threat => "threat",
        Targeting::Harmless => "harmless",
    };
    let mut habits = vec![
        Habit::new("targeting", &present, targets),
        Habit::switch("leads", stats.leads, "aim ahead of a moving enemy", "aim where an enemy stands"),
        Habit::switch("ambushes", stats.ambushes, "lie in wait for a chaser", "stop lying in wait"),
    ];
    if stats.hits_air && stats.hits_ground {
        let (start, stop) = ("pick air units first", "stop picking air units first");
        habits.push(Habit::switch("prefers_air", stats.prefers_air, start, stop));
    }
    habits
}

/// A kind that never moves is given no way to: that would be another unit, and not a better trained one.
fn moving(kind: &Kind) -> Vec<Habit> {
    let stats = &kind.stats;
    if !kind.can_move() {
        return Vec::new();
    }
    let retreats = [
        (0.0, "never flee"),
        (0.25, "flee below a quarter of its HP"),
        (0.5, "flee below half of its HP"),
        (0.75, "flee below three quarters of its HP"),
    ];
    let mut habits = vec![
        Habit::switch("chases", stats.chases, "chase an enemy that it sees", "stop chasing"),
        Habit::switch("patrols", stats.patrols, "patrol when it is idle", "stop patrolling"),
        Habit::new("flees_below", &stats.flees_below, retreats),
    ];
    // A unit that patrols is never idle enough to go home.
    if !stats.patrols {
        let (start, stop) = ("go back to its starting tile when it is idle", "stop going back to its starting tile");
        habits.push(Habit::switch("returns_home", stats.returns_home, start, stop));
    }
    habits
}
