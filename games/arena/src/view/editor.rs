//! The controls at which a person places, changes and removes units before the first frame.

use sandtable_core::controls::{Choice, Controls, Input, Reply};
use sandtable_core::{document, limits};
use serde_json::{Value, json};

use super::words;
use crate::engine::Placement;
use crate::experiment::lineup;
use crate::file::{GlobalRules, Team, UnitEntry};
use crate::geometry::{Direction, Tile};
use crate::{GAME, Scenario};

/// `t` goes through the scenario's own teams, and numbered ones up to this many in all.
const TEAMS_OFFERED: usize = 4;
/// `n` and `d` count up to this and start again at 1.
const COUNT_OFFERED: u32 = 9;
/// The size of a random battle, and of the patch in the middle of the board on which it starts.
const RANDOM_UNITS: usize = 10;
const RANDOM_WIDTH: u32 = 12;
const RANDOM_HEIGHT: u32 = 8;
/// So many random battles are tried, for so many frames each, to find one that has a winner.
const RANDOM_DRAWS: u64 = 500;
const RANDOM_FRAMES: u64 = 200;

#[derive(Clone)]
pub(crate) struct Editor {
    cursor: Tile,
    kind: usize,
    /// Decides the random battles.
    seed: u64,
}

impl Editor {
    pub(crate) fn new(scenario: &Scenario, seed: u64) -> Self {
        let board = scenario.rules.board;
        Self { cursor: Tile::new(board.width as i32 / 2, board.height as i32 / 2), kind: 0, seed }
    }

    pub(super) fn controls(&self, scenario: &Scenario) -> Controls {
        let mut keys = vec![("space", "start"), ("enter", "place"), ("tab", "kind"), ("arrows", "move")];
        let mut lines = vec![format!("{} is empty", self.cursor)];
        if let Some(id) = self.unit_here(scenario) {
            let stats = &scenario.rules.kinds[scenario.units[id].kind].stats;
            keys.splice(2..2, [("x", "remove"), ("t", "team")]);
            keys.extend(stats.triggered.then_some(("n", "steps")));
            keys.extend(stats.detects.then_some(("d", "detect")));
            keys.push(("HJKL", "push"));
            lines[0] = format!("{} has {}", self.cursor, words::name(scenario, id));
        }
        let offers = [("e", "example"), ("r", "random battle")];
        if scenario.units.is_empty() {
            keys.splice(..0, offers);
            lines = vec![
                "The board is empty. Place units with enter, or press e for an example or r for a random battle."
                    .into(),
            ];
        } else {
            keys.extend(offers);
        }
        let menu = scenario.rules.kinds.iter().enumerate().map(|(index, kind)| Choice {
            label: format!("{} {}", kind.stats.symbol, kind.name),
            detail: match kind.stats.annihilates {
                true => format!("{} HP, lethal", kind.stats.hp),
                false => format!("{} HP, hits {}", kind.stats.hp, kind.stats.ap),
            },
            selected: index == self.kind,
            available: true,
        });
        Controls { keys, cursor: Some(self.cursor.into()), menu: menu.collect(), lines, ..Controls::default() }
    }

    pub(super) fn press(&mut self, scenario: &Scenario, input: Input) -> Reply {
        let (board, kinds) = (scenario.rules.board, scenario.rules.kinds.len());
        let moved = |way: Direction| board.clamp(self.cursor + way.offset());
        match input {
            Input::Up | Input::Char('k') => self.cursor = moved(Direction::North),
            Input::Right | Input::Char('l') => self.cursor = moved(Direction::East),
            Input::Down | Input::Char('j') => self.cursor = moved(Direction::South),
            Input::Left | Input::Char('h') => self.cursor = moved(Direction::West),
            Input::Click(point) => self.cursor = board.clamp(point.into()),
            Input::Tab => self.kind = (self.kind + 1) % kinds,
            Input::BackTab => self.kind = (self.kind + kinds - 1) % kinds,
            Input::Choose(kind) => self.kind = kind.min(kinds - 1),
            Input::Char(digit @ '1'..='9') => self.kind = (digit as usize - '1' as usize).min(kinds - 1),
            Input::Char(' ') if scenario.battle().decision().is_some() => {
                return Reply::Say("A battle needs two sides: enter places a unit, and r a random battle.".into());
            }
            Input::Char(' ') => return Reply::Step(Vec::new()),
            Input::Enter => return self.place(scenario),
            Input::Delete => return self.change(scenario, 'x'),
            Input::Char(key @ ('x' | 't' | 'n' | 'd' | 'H' | 'J' | 'K' | 'L')) => return self.change(scenario, key),
            Input::Char('e') => return self.edit(&example(scenario)),
            Input::Char('r') => return self.edit(&self.random_battle(scenario)),
            Input::Char(_) | Input::RightClick(_) | Input::Drag(_) => return Reply::Ignored,
        }
        Reply::Handled
    }

    /// The unit that was placed last on the cursor's tile.
    fn unit_here(&self, scenario: &Scenario) -> Option<usize> {
        scenario.units.iter().rposition(|unit| unit.at == self.cursor)
    }

    /// A new unit joins the team of the one before it, so that an army is placed in one go.
    fn place(&self, scenario: &Scenario) -> Reply {
        let mut units = scenario.entries();
        if units.len() == limits::UNITS {
            return Reply::Say(format!("The limit is {} units.", limits::UNITS));
        }
        let (kind, team) =
            (scenario.rules.kinds[self.kind].name.clone(), units.last().and_then(|unit| unit.team.clone()));
        units.push(UnitEntry { kind, at: self.cursor.into(), hp: None, steps: 1, detect: 1, team });
        self.edit(&units)
    }

    fn change(&mut self, scenario: &Scenario, key: char) -> Reply {
        let Some(id) = self.unit_here(scenario) else { return Reply::Say(format!("No unit is on {}.", self.cursor)) };
        let (mut units, stats) = (scenario.entries(), &scenario.rules.kinds[scenario.units[id].kind].stats);
        match key {
            'x' => drop(units.remove(id)),
            't' => units[id].team = next_team(scenario, units[id].team.as_ref()),
            'n' if stats.triggered => units[id].steps = units[id].steps % COUNT_OFFERED + 1,
            'd' if stats.detects => units[id].detect = units[id].detect % COUNT_OFFERED + 1,
            'n' => return Reply::Say("Only a triggered unit, such as a mine, counts steps.".into()),
            'd' => return Reply::Say("Only a unit that detects, such as a smart mine, has that number.".into()),
            _ => {
                self.press(scenario, Input::Char(key.to_ascii_lowercase()));
                units[id].at = self.cursor.into();
            }
        }
        self.edit(&units)
    }

    /// Most line-ups end in a stalemate, so this takes the first that leaves one unit, or else the fewest. They are
    /// drawn from the units that they replace as well, so that each press gives another.
    fn random_battle(&self, scenario: &Scenario) -> Vec<UnitEntry> {
        let (board, kinds) = (scenario.rules.board, Vec::from_iter(scenario.rules.ordinary_kinds()));
        let patch =
            GlobalRules { width: board.width.min(RANDOM_WIDTH), height: board.height.min(RANDOM_HEIGHT), ..board };
        let [left, top] = [board.width - patch.width, board.height - patch.height].map(|spare| spare as i32 / 2);
        let place = |unit: Placement| {
            Some(Placement { kind: *kinds.get(unit.kind)?, at: Tile::new(left + unit.at.x, top + unit.at.y), ..unit })
        };
        let mut battle = scenario.battle();
        let seed = self.seed ^ battle.state_hash();
        let mut best = (usize::MAX, Vec::new());
        for draw in 0..RANDOM_DRAWS {
            let units = lineup::royale(patch, kinds.len(), RANDOM_UNITS, seed, draw);
            let units = Vec::from_iter(units.filter_map(place));
            battle.restart(units.iter().copied());
            battle.play(Some(RANDOM_FRAMES), &mut |_| {});
            let rivals = battle.living().count().abs_diff(1);
            if rivals < best.0 {
                best = (rivals, units);
            }
            if rivals == 0 {
                break;
            }
        }
        best.1.iter().map(|unit| scenario.entry(unit)).collect()
    }

    fn edit(&self, units: &[UnitEntry]) -> Reply {
        let fields = vec![("units", units.iter().map(UnitEntry::brief).collect::<Value>())];
        Reply::Edit { fields, inputs: vec![Input::Choose(self.kind), Input::Click(self.cursor.into())] }
    }
}

/// The starter's units, moved onto the board if it is a smaller one.
fn example(scenario: &Scenario) -> Vec<UnitEntry> {
    let units: Vec<UnitEntry> = document::typed(&document::builtin(GAME.starter())["units"]).unwrap_or_default();
    units.into_iter().map(|unit| UnitEntry { at: scenario.rules.board.clamp(unit.at.into()).into(), ..unit }).collect()
}

fn next_team(scenario: &Scenario, team: Option<&Team>) -> Option<Team> {
    let mut teams = scenario.teams.clone();
    let numbers = (1..).map(Team::Number).filter(|number| !scenario.teams.contains(number));
    teams.extend(numbers.take(TEAMS_OFFERED.saturating_sub(scenario.teams.len())));
    teams.sort();
    teams.into_iter().find(|next| Some(next) > team)
}

impl UnitEntry {
    /// The entry as a person would write it, leaving out the defaults.
    pub(crate) fn brief(&self) -> Value {
        let mut entry = json!(self);
        if let Value::Object(fields) = &mut entry {
            fields.retain(|key, value| !value.is_null() && (key == "team" || key == "hp" || *value != 1));
        }
        entry
    }
}
