//! Orders, events and reasons in words.

use sandtable_core::report::listed;
use sandtable_core::{Diagnostic, Events, names};

use crate::Scenario;
use crate::engine::{Attack, Event, Intent, Order, Reason, Scene};
use crate::file::Targeting;
use crate::geometry::{Direction, Tile};

pub(crate) fn name(scenario: &Scenario, id: usize) -> String {
    format!("{} {id}", scenario.rules.kinds[scenario.units[id].kind].name)
}

pub(crate) fn format_order(order: Order) -> String {
    match order {
        Order::Wait => "wait".into(),
        Order::Step(way) => format!("move {}", way.name()),
        Order::Patrol => "patrol".into(),
        Order::Attack(Tile { x, y }) => format!("attack {x} {y}"),
        Order::ChangeMode => "change mode".into(),
        Order::Explode => "explode".into(),
    }
}

pub(crate) fn parse_order(text: &str) -> Result<Order, Diagnostic> {
    let order = match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["wait"] => Some(Order::Wait),
        ["move", way] => Direction::ALL.into_iter().find(|known| known.name() == way).map(Order::Step),
        ["patrol"] => Some(Order::Patrol),
        ["attack", x, y] => x.parse().ok().zip(y.parse().ok()).map(|(x, y)| Order::Attack(Tile { x, y })),
        ["change", "mode"] => Some(Order::ChangeMode),
        ["explode"] => Some(Order::Explode),
        _ => None,
    };
    order.ok_or_else(|| {
        Diagnostic::new(format!("unknown order `{}`", names::clipped(text)))
            .advise("write wait, move north (east, south, west), patrol, attack X Y, change mode or explode")
    })
}

pub(crate) fn log(scenario: &Scenario, event: Event, events: &mut Events) {
    let name = |id| name(scenario, id);
    let (what, unit, deed) = match event {
        Event::ChangedMode { unit, sieged: true } => ("sieged", unit, "enters siege mode".into()),
        Event::ChangedMode { unit, sieged: false } => ("unsieged", unit, "leaves siege mode".into()),
        Event::Moved { unit, to, .. } => ("moved", unit, format!("moves to {to}")),
        Event::Attacked(Attack { by, at, explosion: true }) => ("exploded", by, format!("explodes at {at}")),
        Event::Attacked(Attack { by, .. }) if scenario.rules.kinds[scenario.units[by].kind].stats.annihilates => {
            ("attacked", by, "attacks the whole board".into())
        }
        Event::Attacked(Attack { by, at, .. }) => ("attacked", by, format!("attacks {at}")),
        Event::Missed(Attack { by, .. }) => ("missed", by, "misses".into()),
        Event::Burned { unit, amount } => ("burned", unit, format!("takes {amount} from the ring")),
        Event::Damaged { unit, by, amount } => ("damaged", unit, format!("takes {amount} from {}", name(by))),
        Event::Shielded { unit, by } => ("shielded", unit, format!("is shielded from {}", name(by))),
        Event::Killed { .. } => return,
        Event::Died { unit } => ("died", unit, "dies".into()),
    };
    events.emit(what, Some(unit as u32), || format!("{} {deed}", name(unit)));
}

/// Whom a unit sees, what it will do in the next frame, and why.
pub(super) fn explain(scenario: &Scenario, scene: &Scene<'_>, id: usize, intent: Intent) -> [String; 2] {
    const NAMED: usize = 4;
    let (unit, seen) = (&scene.units[id], scene.seen_by(id));
    let mut sees: Vec<String> = seen.iter().take(NAMED).map(|&other| name(scenario, other)).collect();
    if seen.len() > NAMED {
        sees.push(format!("{} more", seen.len() - NAMED));
    }
    let deed = match (intent.order, intent.reason) {
        (Order::Wait, Reason::Targets(_) | Reason::Annihilates) => "waits for its cooldown".into(),
        (
            Order::Wait,
            Reason::Flees(_) | Reason::LeavesRing | Reason::Chases(_) | Reason::Patrols | Reason::ReturnsHome,
        ) if unit.rest_frames > 0 => "waits to move again".into(),
        (Order::Wait, _) => "waits".into(),
        (Order::Step(way), _) => format!("steps {}", way.name()),
        (Order::Patrol, _) => "patrols".into(),
        (Order::Attack(_), Reason::Annihilates) => "attacks the whole board".into(),
        (Order::Attack(tile), _) => format!("aims at {tile}"),
        (Order::ChangeMode, _) => if unit.sieged { "leaves siege mode" } else { "enters siege mode" }.into(),
        (Order::Explode, _) => "explodes".into(),
    };
    let why = match intent.reason {
        Reason::Detects => format!("it sees {}, and {} set it off", seen.len(), unit.placed.detect),
        Reason::Annihilates => "it annihilates".into(),
        Reason::Flees(danger) => format!("it is wounded, and runs from {}", name(scenario, danger)),
        Reason::LeavesRing => "the ring has closed over its tile".into(),
        Reason::Ambushes(chaser) => format!("it lets {} come", name(scenario, chaser)),
        Reason::Targets(pick) => format!("{} is {} in its zone", name(scenario, pick), merit(scene, id, pick, &seen)),
        Reason::Chases(pick) => format!("{} is {} in sight", name(scenario, pick), merit(scene, id, pick, &seen)),
        Reason::ReturnsHome if unit.at == unit.placed.at => "it is home".into(),
        Reason::ReturnsHome => format!("its home is {}", unit.placed.at),
        Reason::Custom => "its own behaviour says so".into(),
        Reason::Sieges if !seen.is_empty() => "it sees a unit".into(),
        Reason::Idle if scene.kind_of(id).stats.triggered => {
            format!("it has been stepped on {} of {} times", unit.count, unit.placed.steps)
        }
        _ if seen.is_empty() => "it sees nobody".into(),
        _ => "nobody is in its zone".into(),
    };
    [
        format!("Sees {}.", if seen.is_empty() { "nobody".into() } else { listed(&sees) }),
        format!("Next it {deed}: {why}."),
    ]
}

/// Words for why `pick` was chosen: the preference that set it apart from its closest rival.
fn merit(scene: &Scene<'_>, id: usize, pick: usize, seen: &[usize]) -> String {
    let kind = scene.kind_of(id);
    let offset = |other: usize| scene.expected_tile(kind, other) - scene.units[id].at;
    let aims = kind.zone.contains(offset(pick));
    let rivals = seen.iter().filter(|&&other| other != pick && kind.zone.contains(offset(other)) == aims);
    let decided_by = |&rival: &usize| {
        let differs = [
            kind.stats.prefers_air && scene.kind_of(rival).stats.flies != scene.kind_of(pick).stats.flies,
            scene.appeal(kind, rival).0 != scene.appeal(kind, pick).0,
            !aims && offset(rival).manhattan() != offset(pick).manhattan(),
            scene.units[rival].hp != scene.units[pick].hp,
        ];
        differs.iter().take_while(|differs| !**differs).count()
    };
    let best = match (rivals.map(decided_by).max(), kind.stats.targeting) {
        (None, _) => return "the only unit".into(),
        (Some(0), _) => return "the only air unit".into(),
        (Some(1), Targeting::Threat) => return "the greatest threat".into(),
        (Some(1), _) => return "the least threat".into(),
        (Some(2), _) => return "the nearest".into(),
        (Some(3), Targeting::Strongest) => "the strongest",
        (Some(3), _) => "the weakest",
        (Some(_), _) => return "the first clockwise of the equally good targets".into(),
    };
    if aims { best.into() } else { format!("{best} of the nearest") }
}
