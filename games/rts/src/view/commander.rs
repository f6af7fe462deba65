//! A person's controls in a skirmish: which units are selected, and the orders that keys and clicks give them.

use std::sync::Arc;

use sandtable_core::Action;
use sandtable_core::controls::{Controls, Input, RealTime, Reply};
use sandtable_core::picture::{Ink, Mark};
use sandtable_core::report::counted;

use super::briefing::Par;
use super::picture::{line, ring};
use crate::engine::order::{Command, Order, UnitId};
use crate::engine::{Battle, Task, Unit};
use crate::geometry::{Point, Rect, TILE};
use crate::rules::catalog::Kind;
use crate::rules::spec::Trait;
use crate::session::Session;

const KEYS: [(&str, &str); 10] = [
    ("arrows", "run"),
    ("f", "fire"),
    ("s", "stop"),
    ("space", "pause"),
    ("click", "select or order"),
    ("tab", "next unit"),
    ("e", "everyone"),
    ("t", "target"),
    ("a", "attack-move"),
    ("1 3 7 9", "run aslant"),
];
/// How far a key sends a unit along each axis, in pixels.
const RUN: i32 = 12 * TILE;
/// At more pixels than this to a character, one can no longer judge a weapon's range.
const GRAIN: u32 = 40;
/// The ranges of up to this many selected units are drawn.
const RANGES_DRAWN: usize = 3;
const GAUGE_CELLS: u32 = 8;

#[derive(Clone)]
pub(super) struct Commander {
    pub(super) team: u8,
    pub(super) par: Arc<Par>,
    /// If none of these is alive, the whole team is selected.
    chosen: Vec<UnitId>,
    /// The enemy to fire at. Without one, each unit takes the nearest.
    target: Option<UnitId>,
    /// Whether the next move is an attack-move.
    is_attack_moving: bool,
    /// The latest orders and their frame. They are drawn until they take effect, which in a pause may be long.
    latest: (u32, Vec<Command>),
}

impl Commander {
    pub(super) fn new(team: u8, start: Session) -> Self {
        let (chosen, target, is_attack_moving, latest) = Default::default();
        Self { team, par: Arc::new(Par::new(start)), chosen, target, is_attack_moving, latest }
    }

    /// The units that take orders, by id.
    fn army<'a>(&self, battle: &'a Battle) -> impl Iterator<Item = (UnitId, &'a Unit)> {
        let takes_orders = |kind: &Kind| !kind.is(Trait::Mine) && (kind.is_armed() || !kind.is_fixture());
        battle
            .active()
            .filter(move |(_, unit)| unit.team() == Some(self.team) && takes_orders(&battle.catalog()[unit.kind]))
    }

    fn enemies<'a>(&self, battle: &'a Battle) -> impl Iterator<Item = (UnitId, &'a Unit)> {
        battle.active().filter(|&(id, unit)| unit.is_foe_of(self.team) && battle.sees(self.team, id))
    }

    fn selection<'a>(&self, battle: &'a Battle) -> Vec<(UnitId, &'a Unit)> {
        let chosen = Vec::from_iter(self.army(battle).filter(|(id, _)| self.chosen.binary_search(id).is_ok()));
        if chosen.is_empty() { self.army(battle).collect() } else { chosen }
    }

    fn marked<'a>(&self, battle: &'a Battle) -> Option<(UnitId, &'a Unit)> {
        self.enemies(battle).find(|&(id, _)| Some(id) == self.target)
    }

    /// The enemy that a unit would fire at: the marked one if it can hit that, or else the nearest that it can.
    fn quarry<'a>(&self, battle: &'a Battle, unit: &Unit) -> Option<(UnitId, &'a Unit)> {
        let catalog = battle.catalog();
        let hittable =
            self.enemies(battle).filter(|(_, foe)| catalog[unit.kind].weapon_against(&catalog[foe.kind]).is_some());
        hittable.min_by_key(|&(id, foe)| (Some(id) != self.target, unit.body.distance(foe.body)))
    }

    pub(super) fn controls(&self, battle: &Battle) -> Controls {
        let selection = self.selection(battle);
        let mut keys = Vec::from(KEYS);
        if self.army(battle).any(|(_, unit)| unit.mines > 0) {
            keys.insert(3, ("x", "lay a mine"));
        }
        Controls {
            keys,
            lines: self.lines(battle, &selection),
            marks: self.marks(battle, &selection),
            real_time: Some(RealTime { selection: selection.iter().map(|(id, _)| id.0).collect(), grain: GRAIN }),
            ..Controls::default()
        }
    }

    /// The first selected unit's weapon and quarry, which is what it takes to time a shot.
    fn lines(&self, battle: &Battle, selection: &[(UnitId, &Unit)]) -> Vec<String> {
        let Some(&(id, unit)) = selection.first() else { return Vec::new() };
        let catalog = battle.catalog();
        let mut lines = vec![match selection.len() {
            1 => format!("{} takes orders", battle.title(id)),
            count => format!("{} take orders", counted(count as u64, "unit")),
        }];
        let quarry = self.quarry(battle, unit);
        let weapon = quarry.and_then(|(_, foe)| catalog[unit.kind].weapon_against(&catalog[foe.kind]));
        if let Some(((foe_id, foe), weapon)) = quarry.zip(weapon) {
            let empty = (battle.cooldown(unit) * GAUGE_CELLS).div_ceil(weapon.cooldown.max(1)).min(GAUGE_CELLS);
            let gauge = "■".repeat((GAUGE_CELLS - empty) as usize) + &"·".repeat(empty as usize);
            lines.push(format!("{gauge} {}", if empty == 0 { "ready" } else { "reloading" }));
            let reach = if unit.body.distance(foe.body) <= weapon.range { "in range" } else { "out of range" };
            lines.push(format!("{} is {reach}", battle.title(foe_id)));
        }
        lines
    }

    fn marks(&self, battle: &Battle, selection: &[(UnitId, &Unit)]) -> Vec<Mark> {
        let mut marks = Vec::from_iter(self.marked(battle).map(|(_, foe)| ring(foe, TILE / 2, Ink::Attack)));
        let (given_at, latest) = &self.latest;
        let is_pending = (*given_at..=given_at + battle.battlefield().rules.latency).contains(&battle.frame());
        for (_, unit) in selection.iter().filter(|_| selection.len() <= RANGES_DRAWN) {
            let weapons = battle.catalog()[unit.kind].weapons;
            marks.extend(weapons.iter().flatten().map(|weapon| ring(unit, weapon.range, Ink::Zone)));
        }
        for (id, unit) in self.army(battle) {
            let pending = latest.iter().rfind(|command| is_pending && command.unit == id).map(|command| command.order);
            match (pending, unit.task) {
                (Some(Order::Move(to) | Order::AttackMove(to)), _) | (None, Task::Move(to) | Task::AttackMove(to)) => {
                    marks.push(line(unit.at(), to, Ink::Path));
                }
                (Some(Order::Attack(foe)), _) | (None, Task::Attack(foe)) => {
                    marks.push(line(unit.at(), battle.units()[foe.index()].at(), Ink::Zone));
                }
                _ => {}
            }
        }
        marks
    }

    pub(super) fn press(&mut self, battle: &Battle, input: Input) -> Reply {
        match input {
            Input::Up => self.run(battle, Point::new(0, -1)),
            Input::Down => self.run(battle, Point::new(0, 1)),
            Input::Left => self.run(battle, Point::new(-1, 0)),
            Input::Right => self.run(battle, Point::new(1, 0)),
            Input::Click(point) => self.click(battle, point.into(), true),
            Input::RightClick(point) => self.click(battle, point.into(), false),
            Input::Drag([from, to]) => {
                let area = Rect::from(Point::from(from)).union(Point::from(to).into());
                self.choose(self.army(battle).filter(|(_, unit)| unit.body.overlaps(area)).map(|(id, _)| id).collect())
            }
            Input::Tab | Input::BackTab => {
                let mut army = Vec::from_iter(self.army(battle).map(|(id, _)| id));
                if input == Input::BackTab {
                    army.reverse();
                }
                let present = Some(&self.chosen).filter(|chosen| chosen.len() == 1).map(|chosen| chosen[0]);
                self.choose(Vec::from_iter(after(&army, present).or(army.first().copied())))
            }
            Input::Char(typed) => self.press_letter(battle, typed.to_ascii_lowercase()),
            Input::Enter | Input::Delete | Input::Choose(_) => Reply::Ignored,
        }
    }

    fn press_letter(&mut self, battle: &Battle, letter: char) -> Reply {
        match letter {
            'f' => {
                let attack = |this: &Self, unit: &Unit| this.quarry(battle, unit).map(|(foe, _)| Order::Attack(foe));
                self.order(battle, attack, "No enemy that they can hit is in sight.")
            }
            's' | '5' => self.order_all(battle, |_| Order::Stop),
            'x' => {
                let lay = |_: &Self, unit: &Unit| (unit.mines > 0).then(|| Order::LayMine(unit.at()));
                self.order(battle, lay, "They have no mines.")
            }
            'a' => {
                self.is_attack_moving = !self.is_attack_moving;
                Reply::Say(match self.is_attack_moving {
                    true => "Attack-move: press an arrow or click a place, and they fight their way there.".into(),
                    false => "The attack-move is called off.".into(),
                })
            }
            'e' => {
                self.chosen.clear();
                Reply::Handled
            }
            't' => {
                self.target = after(&Vec::from_iter(self.enemies(battle).map(|(id, _)| id)), self.target);
                let target = self.target.map_or_else(|| "the nearest enemy".into(), |id| battle.title(id));
                Reply::Say(format!("f now fires at {target}."))
            }
            // The digits lie as on a number pad.
            '1'..='9' => {
                let index = letter as i32 - '1' as i32;
                self.run(battle, Point::new(index % 3 - 1, 1 - index / 3))
            }
            _ => Reply::Ignored,
        }
    }

    fn choose(&mut self, units: Vec<UnitId>) -> Reply {
        if units.is_empty() {
            return Reply::Say("None of your units is there.".into());
        }
        self.chosen = units;
        Reply::Handled
    }

    /// An enemy is attacked, and any other place is moved to, unless the click `may_select` a unit there.
    fn click(&mut self, battle: &Battle, at: Point, may_select: bool) -> Reply {
        let nearest = |units: &mut dyn Iterator<Item = (UnitId, &Unit)>| {
            let hit = units.filter(|(_, unit)| unit.body.contains(at.into()));
            hit.map(|(id, unit)| (unit.body.centre().distance(at), id)).min()
        };
        let own = nearest(&mut self.army(battle)).filter(|_| may_select && !self.is_attack_moving);
        let foe = nearest(&mut self.enemies(battle));
        match (own, foe) {
            (Some(own), _) if foe.is_none_or(|foe| own < foe) => self.choose(vec![own.1]),
            (_, Some((_, foe))) => {
                self.target = Some(foe);
                self.order_all(battle, |_| Order::Attack(foe))
            }
            _ => self.go(battle, |_| at),
        }
    }

    fn run(&mut self, battle: &Battle, direction: Point) -> Reply {
        self.go(battle, |unit| unit.at() + direction.times(RUN))
    }

    fn go(&mut self, battle: &Battle, place: impl Fn(&Unit) -> Point) -> Reply {
        let bounds = battle.battlefield().map.walls.bounds();
        let order = if self.is_attack_moving { Order::AttackMove } else { Order::Move };
        self.order_all(battle, |unit| {
            let Point { x, y } = place(unit);
            order(Point::new(x.clamp(bounds.left, bounds.right), y.clamp(bounds.top, bounds.bottom)))
        })
    }

    fn order_all(&mut self, battle: &Battle, order: impl Fn(&Unit) -> Order) -> Reply {
        self.order(battle, |_, unit| Some(order(unit)), "You have no unit that takes orders.")
    }

    /// Gives each selected unit its order, if it has one and would take it. If none does, the reply says why.
    fn order(&mut self, battle: &Battle, order: impl Fn(&Self, &Unit) -> Option<Order>, if_none: &str) -> Reply {
        self.is_attack_moving = false;
        let (mut trial, mut taken, mut refusal) = (battle.clone(), Vec::new(), None);
        for (id, unit) in self.selection(battle) {
            let Some(command) = order(self, unit).map(|order| Command { unit: id, order }) else { continue };
            match trial.order(self.team, command) {
                Ok(()) => taken.push(command),
                Err(why) => refusal = Some(why),
            }
        }
        if taken.is_empty() {
            return Reply::Say(refusal.map_or_else(|| if_none.into(), |why| format!("No order is given: {why}.")));
        }
        let actions =
            taken.iter().map(|command| Action::new(self.team.into(), command.format(battle.catalog()))).collect();
        if self.latest.0 != battle.frame() {
            self.latest = (battle.frame(), Vec::new());
        }
        self.latest.1.extend(taken);
        Reply::Queue(actions)
    }
}

/// The unit that follows `present` in a list, or the first if that is not in it. There is none after the last.
fn after(units: &[UnitId], present: Option<UnitId>) -> Option<UnitId> {
    units.get(units.iter().position(|&id| Some(id) == present).map_or(0, |index| index + 1)).copied()
}
