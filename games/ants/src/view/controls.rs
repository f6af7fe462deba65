//! A person's controls: a menu of ants and a cursor.

use sandtable_core::controls::{Choice, Controls, Input, Reply};

use super::picture;
use super::words::{self, Command};
use crate::session::opened;
use crate::{Arrival, Battle, Bot, Defender, Order, Side, Spot, Stage, Tool};

const KEYS: [(&str, &str); 8] = [
    ("tab", "next ant"),
    ("arrows", "move"),
    ("enter", "place"),
    ("space", "end turn"),
    ("h", "hint"),
    ("x", "remove"),
    ("A-Z", "pick an ant"),
    ("a", "computer plays this turn"),
];
const WAVES_SHOWN: usize = 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cursor {
    /// The index of the chosen one of [`Stage::tools`].
    selected: usize,
    at: Spot,
}

impl Cursor {
    fn tool(&self, stage: &Stage) -> Tool {
        stage.tools().nth(self.selected).unwrap_or(Tool::Remover)
    }

    pub(super) fn controls(&self, battle: &Battle) -> Controls {
        let (stage, seen) = (battle.stage(), opened(battle));
        let entry = |(index, tool)| {
            let (label, detail, available) = match tool {
                Tool::Ant(kind) => {
                    let kind = stage.kind(kind);
                    let available = u64::from(kind.cost) <= battle.food() && !(kind.royal && battle.had_royal());
                    (format!("{} {}", kind.symbol, kind.name), format!("{:>2} {}", kind.cost, kind.role()), available)
                }
                Tool::Remover => ("x remover".into(), " 0 clears".into(), true),
            };
            Choice { label, detail, selected: index == self.selected, available }
        };
        let first_arrival = (stage.arrivals.len() - battle.hive().len()) as u32;
        let arriving = seen.bees().filter(|bee| bee.id >= first_arrival);
        let kind = match self.tool(stage) {
            Tool::Ant(kind) => Some(stage.kind(kind)),
            Tool::Remover => None,
        };
        let ground = match kind {
            _ if !stage.board.is_water(self.at.step) => String::new(),
            Some(kind) if !kind.waterproof => ", and drowns".into(),
            _ => ", on water".into(),
        };
        Controls {
            keys: KEYS.into(),
            cursor: Some(picture::tile(self.at, Side::Ant)),
            menu: stage.tools().enumerate().map(entry).collect(),
            lines: vec![
                match kind {
                    Some(kind) => format!("{}: {}", kind.name, words::abilities(kind)),
                    None => "remover: takes an ant away, with no refund".into(),
                },
                format!("costs {} food at {}{ground}", kind.map_or(0, |kind| kind.cost), self.at),
                coming(&seen),
            ],
            marks: kind.and_then(|kind| picture::reach(stage, kind, self.at)).into_iter().collect(),
            ghosts: arriving.map(|bee| picture::bee_piece(stage, bee)).collect(),
            real_time: None,
        }
    }

    pub(super) fn press(&mut self, battle: &Battle, input: Input) -> Reply {
        let stage = battle.stage();
        let (tools, cursor) = (stage.tools().count(), &mut self.at);
        match input {
            Input::Up => cursor.tunnel = cursor.tunnel.saturating_sub(1),
            Input::Down => cursor.tunnel = (cursor.tunnel + 1).min(stage.board.tunnels - 1),
            Input::Left => cursor.step = cursor.step.saturating_sub(1),
            Input::Right => cursor.step = (cursor.step + 1).min(stage.board.length - 1),
            Input::Tab => self.selected = (self.selected + 1) % tools,
            Input::BackTab => self.selected = (self.selected + tools - 1) % tools,
            Input::Choose(index) if index < tools => self.selected = index,
            Input::Choose(_) | Input::RightClick(_) | Input::Drag(_) => return Reply::Ignored,
            Input::Enter => return self.place(battle, self.tool(stage)),
            Input::Delete | Input::Char('x') => return self.place(battle, Tool::Remover),
            Input::Click(point) => {
                let Some(at) = picture::spot(stage.board, point) else {
                    return Reply::Say("that is off the map: ants go in the tunnels".into());
                };
                self.at = at;
                return self.place(battle, self.tool(stage));
            }
            Input::Char(' ') => return Reply::Step(vec![Command::Pass.action(stage)]),
            Input::Char('h') => return self.hint(battle),
            Input::Char('a') => {
                let commands = plan(battle).into_iter().map(Command::Deploy).chain([Command::Pass]);
                return Reply::Step(commands.map(|command| command.action(stage)).collect());
            }
            Input::Char(letter) => {
                // Kinds may share a symbol, so the search starts after the selected one.
                let ants: Vec<_> = stage.kinds_of(Side::Ant).map(|(_, kind)| kind).collect();
                let mut onwards = (1..=tools).map(|offset| (self.selected + offset) % tools);
                match onwards.find(|&index| ants.get(index).is_some_and(|kind| kind.symbol.starts_with(letter))) {
                    Some(index) => self.selected = index,
                    None => return missed_shift(stage, letter),
                }
            }
        }
        Reply::Handled
    }

    fn place(&self, battle: &Battle, tool: Tool) -> Reply {
        let order = Order { tool, at: self.at };
        match battle.check(order) {
            Ok(()) => Reply::Step([Command::Deploy(order), Command::Hold].map(|it| it.action(battle.stage())).into()),
            Err(why) => Reply::Say(words::refusal(battle.stage(), order, why)),
        }
    }

    /// Readies the planner's first deployment, so that Enter makes it.
    fn hint(&mut self, battle: &Battle) -> Reply {
        let orders = plan(battle);
        if let Some(first) = orders.first() {
            self.at = first.at;
            self.selected = battle.stage().tools().position(|tool| tool == first.tool).unwrap_or(self.selected);
        }
        let key = if orders.is_empty() { "space" } else { "enter" };
        Reply::Say(format!("hint ({key} follows it): {}", words::advice(battle.stage(), &orders)))
    }
}

/// Tells a person who typed a small letter that the capital picks an ant. `q` and `u` are left to the terminal player.
fn missed_shift(stage: &Stage, letter: char) -> Reply {
    let capital = letter.to_ascii_uppercase();
    match stage.kinds_of(Side::Ant).find(|(_, kind)| kind.symbol.starts_with(capital)) {
        Some((_, kind)) if letter.is_ascii_lowercase() && !matches!(letter, 'q' | 'u') => {
            Reply::Say(format!("hold Shift: a capital {capital} picks the {}", kind.name))
        }
        _ => Reply::Ignored,
    }
}

fn plan(battle: &Battle) -> Vec<Order> {
    Defender::new(Bot::Planner, battle.stage()).orders(&opened(battle))
}

/// The next waves, which the planner knows too.
fn coming(battle: &Battle) -> String {
    let waves = battle.hive().chunk_by(|a, b| (a.turn, a.kind, a.step) == (b.turn, b.kind, b.step)).take(WAVES_SHOWN);
    let describe = |wave: &[Arrival]| {
        let place = wave[0].step.map_or_else(String::new, |step| format!(" at step {step}"));
        format!("{} x{} on turn {}{place}", battle.stage().kind(wave[0].kind).name, wave.len(), wave[0].turn)
    };
    let waves: Vec<String> = waves.map(describe).collect();
    if waves.is_empty() { "the hive is empty".into() } else { format!("next: {}", waves.join(", ")) }
}
