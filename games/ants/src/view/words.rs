//! Orders and happenings in words.

use sandtable_core::names::{clipped, same};
use sandtable_core::{Action, Diagnostic, Events};

use crate::session::PLAYER;
use crate::{Blow, End, Happening, Insect, Kind, Order, Refusal, Spot, Stage, Tool};

/// An order in a step. A step plays its deployments in order, and then the rest of the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Deploy(Order),
    Pass,
    /// Leaves the turn open, so that each of a person's deployments can be seen, undone and saved.
    Hold,
}

impl Command {
    pub(crate) fn action(self, stage: &Stage) -> Action {
        match self {
            Self::Deploy(Order { tool, at }) => {
                Action::new(PLAYER, format_args!("deploy {} {} {}", stage.tool_name(tool), at.tunnel, at.step))
            }
            Self::Pass => Action::new(PLAYER, "pass"),
            Self::Hold => Action::new(PLAYER, "hold"),
        }
    }

    pub(crate) fn read(action: &Action, stage: &Stage) -> Result<Self, Diagnostic> {
        if action.actor != PLAYER {
            return Err(Diagnostic::new(format!("there is no actor {}", action.actor)).advise("the colony is actor 0"));
        }
        let nonsense = || {
            let cause = format!("`{}` is not an order", clipped(&action.order));
            Diagnostic::new(cause).advise("write `deploy ANT TUNNEL STEP`, `pass` or `hold`")
        };
        match action.order.split_whitespace().collect::<Vec<_>>()[..] {
            [word] if same(word, "pass") => Ok(Self::Pass),
            [word] if same(word, "hold") => Ok(Self::Hold),
            [word, ant, tunnel, step] if same(word, "deploy") => {
                let number = |text: &str| text.parse().map_err(|_| nonsense());
                let at = Spot { tunnel: number(tunnel)?, step: number(step)? };
                Ok(Self::Deploy(Order { tool: stage.find_tool(ant)?, at }))
            }
            _ => Err(nonsense()),
        }
    }
}

/// Health for people: two decimals at most, and never 0 for the living.
pub(super) fn amount(value: f64) -> String {
    if value > 0.0 && value < 0.005 { "<0.01".into() } else { ((value * 100.0).round() / 100.0).to_string() }
}

/// All that an ant does, and its health.
pub(super) fn abilities(ant: &Kind) -> String {
    format!("{}; health {}", ant.effect(), ant.ant_health())
}

pub(crate) fn ending(end: End) -> &'static str {
    match end {
        End::Won => "the ants win",
        End::Lost => "the ants lose",
        End::Unfinished => "the turn limit is reached",
    }
}

pub(super) fn refusal(stage: &Stage, order: Order, refusal: Refusal) -> String {
    let why = match refusal {
        Refusal::OffMap => {
            format!(
                "off the map, which has tunnels 0-{} and steps 0-{}",
                stage.board.tunnels - 1,
                stage.board.length - 1
            )
        }
        Refusal::ShortOfFood { cost, food } => format!("not enough food: it costs {cost} and there is {food}"),
        Refusal::Occupied(kind) => format!("no room: the place is occupied by the {}", stage.kind(kind).name),
        Refusal::SecondRoyal => "the colony has only one queen".into(),
        Refusal::NothingToRemove => "there is no ant to remove".into(),
        Refusal::RoyalStays => "the queen cannot be removed".into(),
        Refusal::GameOver => "the game is over".into(),
    };
    format!("{} at {} refused: {why}", stage.tool_name(order.tool), order.at)
}

pub(crate) fn tell(stage: &Stage, happening: &Happening, events: &mut Events) {
    let name = |insect: Insect| &stage.kind(insect.kind).name;
    let (what, about, text) = match *happening {
        Happening::Refused(order, why) => return events.refuse(None, || refusal(stage, order, why)),
        Happening::Entered(bee) if bee.at.step + 1 < stage.board.length => {
            ("entered", bee, format!("{} enters at {}", name(bee), bee.at))
        }
        Happening::Entered(bee) => ("entered", bee, format!("{} enters tunnel {}", name(bee), bee.at.tunnel)),
        Happening::Deployed(ant) => ("deployed", ant, format!("{} deployed at {}", name(ant), ant.at)),
        Happening::Removed(ant) => ("removed", ant, format!("{} removed from {}", name(ant), ant.at)),
        Happening::Died(insect) => ("died", insect, format!("{} dies at {}", name(insect), insect.at)),
        Happening::Slowed { by, target } => ("slowed", target, format!("{} slows {}", name(by), name(target))),
        Happening::Scared { by, target } => ("scared", target, format!("{} scares {}", name(by), name(target))),
        Happening::Boosted { by, target } => ("boosted", target, format!("{} boosts {}", name(by), name(target))),
        Happening::ReachedBase(bee) => {
            ("reached_base", bee, format!("{} reaches the base by tunnel {}", name(bee), bee.at.tunnel))
        }
        Happening::Hurt { by, target, blow, amount: lost } => {
            let hit = |verb: &str| format!("{} {verb} {} for {}", name(by), name(target), amount(lost));
            let text = match blow {
                Blow::Throw | Blow::Sweep | Blow::Beam => hit("hits"),
                Blow::Bite => hit("bites"),
                Blow::Burn => hit("burns"),
                Blow::Sting => hit("stings"),
                Blow::Water => format!("{} drowns", name(target)),
            };
            ("damaged", target, text)
        }
    };
    events.emit(what, Some(about.id), || text);
}

/// A few deployments as advice.
pub(super) fn advice(stage: &Stage, orders: &[Order]) -> String {
    const SHOWN: usize = 2;
    let describe = |orders: &[Order]| match *orders {
        [_, new] => format!("clear {} for the {}", new.at, stage.tool_name(new.tool)),
        _ => format!("{} at {}", stage.tool_name(orders[0].tool), orders[0].at),
    };
    let moves = orders.chunk_by(|old, new| old.tool == Tool::Remover && old.at == new.at);
    let mut parts: Vec<String> = moves.map(describe).collect();
    if parts.len() > SHOWN {
        let rest = parts.split_off(SHOWN);
        parts.push(format!("{} more", rest.len()));
    }
    if parts.is_empty() { "deploy nothing more, and end the turn".into() } else { parts.join("; then ") }
}
