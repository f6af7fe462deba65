//! The simulation. It takes orders and plays frames; it runs no bot.

mod bodies;
mod combat;
pub mod damage;
mod deploy;
mod gathering;
pub(crate) mod ground;
mod hash;
mod healing;
mod impact;
pub(crate) mod motion;
mod movement;
pub(crate) mod order;
mod orders;
pub(crate) mod paths;
mod production;
mod sight;
mod unit;
mod vector;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use sandtable_core::Events;
use sandtable_core::names::printable;

use self::bodies::{AIR, BAIT, Bodies, GROUND, SOLID, Tags};
use self::combat::Senses;
pub use self::combat::Shot;
use self::motion::Motion;
use self::movement::Stride;
use self::sight::Sight;
pub use self::unit::Unit;
use self::unit::{Care, Cargo, Deposit, NEUTRAL, Route};
pub(crate) use self::unit::{Stage, Task};
pub use self::view::View;
use crate::engine::damage::Health;
use crate::engine::ground::Ground;
use crate::engine::order::{Command, UnitId};
use crate::engine::paths::Paths;
use crate::geometry::{ONE, Point, Rect};
use crate::rules::Defeat;
use crate::rules::battlefield::Battlefield;
use crate::rules::catalog::{Catalog, KindId};
use crate::rules::spec::Trait;

/// How often the index of bodies is sorted again.
const SORT_FRAMES: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Win(u8),
    /// The last sides fell in the same frame.
    Draw,
    /// The frame limit was reached, which is also a draw.
    FrameLimit,
}

#[derive(Clone, Debug, Default)]
struct Side {
    minerals: u32,
    gas: u32,
    supply_used: u32,
    supply_provided: u32,
    mines_researched: bool,
    /// How many units it has of those that a side loses without.
    vital: u32,
    home: Point,
    waste: Waste,
    /// A bit for each team of which it has seen a building. It serves only the log, so the state's hash leaves it out.
    scouted: u8,
}

/// The damage of a team's attacks that did it no good, in 256ths. No rule reads it, so the state's hash leaves it out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Waste {
    /// Dealt to enemies beyond the health that they had left.
    pub overkill: i64,
    /// Taken from its own units.
    pub friendly: i64,
}

#[derive(Clone)]
pub struct Battle {
    battlefield: Arc<Battlefield>,
    frame: u32,
    end: Option<End>,
    /// Every unit by id, including the dead.
    units: Vec<Unit>,
    sides: Vec<Side>,
    /// Orders on their way: when each is due, and from which team.
    pending: VecDeque<(u32, u8, Command)>,
    sight: Option<Sight>,
    /// The speed of the fastest unit that there has been, in 256ths.
    top_speed: i32,
    /// The last frame at which a new target appeared, which makes every unit look for enemies again.
    alarm: u32,

    // What follows is derived from the above, or lasts for one frame.
    /// The living units that have a team, by id.
    active: Vec<UnitId>,
    mines: Vec<UnitId>,
    detectors: Vec<UnitId>,
    resources: Vec<UnitId>,
    starts: Vec<Point>,
    /// Indexed by kind.
    senses: Vec<Senses>,
    ground: Arc<Ground>,
    paths: Paths,
    bodies: Bodies,
    strides: Vec<Stride>,
    shots: Vec<Shot>,
    dying: Vec<UnitId>,
    /// The units with work to do in the economy step.
    busy: Vec<UnitId>,
    neighbours: Vec<Rect>,
}

impl Battle {
    #[inline]
    pub fn frame(&self) -> u32 {
        self.frame
    }

    #[inline]
    pub fn end(&self) -> Option<End> {
        self.end
    }

    #[inline]
    pub fn catalog(&self) -> &Catalog {
        &self.battlefield.catalog
    }

    pub(crate) fn battlefield(&self) -> &Battlefield {
        &self.battlefield
    }

    /// Every unit that there has been. A [`UnitId`] is an index into it.
    #[inline]
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The living units that have a team, by id.
    #[inline]
    pub fn active(&self) -> impl Iterator<Item = (UnitId, &Unit)> + Clone {
        self.active.iter().map(|&id| (id, &self.units[id.index()]))
    }

    pub fn active_count(&self) -> usize {
        self.active.len()
    }

    /// How many teams there are. They are numbered from 0.
    pub fn teams(&self) -> u8 {
        self.sides.len() as u8
    }

    pub(crate) fn waste(&self, team: usize) -> Waste {
        self.sides[team].waste
    }

    /// The attacks of the last frame.
    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    /// Frames until a unit can fire.
    #[inline]
    pub fn cooldown(&self, unit: &Unit) -> u32 {
        unit.ready_at.saturating_sub(self.frame)
    }

    /// What one team knows.
    pub fn view(&self, team: u8) -> View<'_> {
        View::new(self, team)
    }

    /// Plays one frame, unless the game is over.
    pub fn step(&mut self, events: &mut Events) {
        if self.end.is_some() {
            return;
        }
        self.carry_out_due_orders(events);
        // A cooldown is stored as the frame at which it ends, so advancing the frame counts them all down.
        self.frame += 1;
        if self.frame.is_multiple_of(SORT_FRAMES) && self.bodies.is_large() {
            self.bodies.sort(|id| self.units[id.index()].team);
        }
        self.bodies.refit();
        self.decide();
        self.walk();
        self.land_shots(events);
        self.bury(events);
        self.regenerate();
        self.work(events);
        self.update_sight();
        self.report_bases(events);
        self.judge();
    }

    /// Removes a unit from outside the rules, to see how a bot copes with the loss.
    pub fn kill(&mut self, id: UnitId) {
        if self.active.contains(&id) {
            self.dying.push(id);
            self.bury(&mut Events::default());
            self.judge();
        }
    }

    /// Every unit chooses from where all stood when the frame began, so a low id is no advantage.
    fn decide(&mut self) {
        self.shots.clear();
        for index in 0..self.active.len() {
            let id = self.active[index];
            let task = self.units[id.index()].task;
            match task {
                Task::Idle => _ = self.engage(id),
                Task::AttackMove(_) if self.engage(id) => {}
                Task::AttackMove(goal) | Task::Move(goal) => self.head_for(id, goal),
                Task::Attack(target) => self.pursue(id, target),
                Task::Arming { .. } | Task::Hidden | Task::Chase(_) => self.play_mine(id),
                _ => {
                    self.go_to_work(id, task);
                    self.busy.push(id);
                }
            }
        }
    }

    /// Takes a step toward where a task is done, unless the unit is there.
    fn go_to_work(&mut self, id: UnitId, task: Task) {
        match task {
            Task::Gather { source: place, stage: Stage::Going }
            | Task::Gather { stage: Stage::Returning { depot: place }, .. }
            | Task::Construct(place)
                if !self.is_beside(id, place) =>
            {
                self.close_in(id, place)
            }
            Task::Build { stand: goal, .. } | Task::Lay(goal) => self.head_for(id, goal),
            _ => {}
        }
    }

    fn work(&mut self, events: &mut Events) {
        for index in 0..self.busy.len() {
            let id = self.busy[index];
            match self.units[id.index()].task {
                Task::Gather { source, stage } => self.gather(id, source, stage),
                task => self.produce(id, task, events),
            }
        }
        self.busy.clear();
    }

    fn judge(&mut self) {
        let mut standing = (0..).zip(&self.sides).filter(|(_, side)| side.vital > 0);
        self.end = match (standing.next(), standing.next()) {
            (None, _) => Some(End::Draw),
            (Some((team, _)), None) => Some(End::Win(team)),
            _ => (self.frame >= self.battlefield.mode.frame_limit).then_some(End::FrameLimit),
        };
    }

    /// Adds a finished unit. A caller that adds a fixture then calls [`Battle::survey`].
    fn spawn(&mut self, kind_id: KindId, team: u8, at: Point) -> UnitId {
        let (id, rules, kind) =
            (UnitId(self.units.len() as u32), &self.battlefield.rules, &self.battlefield.catalog[kind_id]);
        let side = self.sides.get_mut(usize::from(team));
        let has_mines = kind.lays.is_some() && side.as_ref().is_some_and(|side| side.mines_researched);
        let vital = match self.battlefield.mode.defeat {
            Defeat::Buildings => kind.is(Trait::Building),
            // A side with nothing left but the mines that it laid has lost.
            Defeat::Units => self.frame == 0 || !kind.is(Trait::Mine),
        };
        let amount = if kind.is(Trait::Minerals) { rules.patch_minerals } else { rules.geyser_gas };
        self.units.push(Unit {
            kind: kind_id,
            team,
            present: true,
            position: at.times(ONE),
            body: kind.body_at(at),
            motion: Motion::default(),
            health: Health::full(kind),
            energy: kind.energy.min(rules.start_energy * ONE),
            task: if kind.is(Trait::Mine) {
                Task::Arming { until: self.frame + rules.mine_hide_frames }
            } else {
                Task::Idle
            },
            target: None,
            ready_at: 0,
            look_at: 0,
            exposed_to: if team == NEUTRAL { 0 } else { !(1 << team) },
            route: Route::default(),
            unbuilt: 0,
            mines: if has_mines { rules.mines_carried } else { 0 },
            vital,
            care: Care::default(),
            cargo: Cargo::default(),
            deposit: Deposit { amount, ..Deposit::default() },
            attached: None,
            sees_from: None,
        });
        let Some(side) = side else {
            self.resources.push(id);
            return id;
        };
        side.vital += u32::from(vital);
        side.supply_used += kind.spec.supply_used;
        side.supply_provided += kind.spec.supply_provided;
        self.top_speed = self.top_speed.max(kind.speed);
        self.alarm = self.frame;
        self.active.push(id);
        self.bodies.insert(id, kind.body_at(at), self.tags(id));
        self.enlist_for_sight(id);
        id
    }

    fn tags(&self, id: UnitId) -> Tags {
        let unit = &self.units[id.index()];
        let kind = &self.battlefield.catalog[unit.kind];
        let solid = self.senses[usize::from(unit.kind.0)].solid && !matches!(unit.task, Task::Gather { .. });
        let layer = if kind.is(Trait::Flyer) { AIR } else { GROUND };
        Tags::from(unit.exposed_to) | layer | if solid { SOLID } else { 0 } | if kind.trips_mines() { BAIT } else { 0 }
    }

    /// Gives a unit a new task, and gives up what the old one held.
    fn assign(&mut self, id: UnitId, task: Task) {
        let unit = &mut self.units[id.index()];
        let old = std::mem::replace(&mut unit.task, task);
        (unit.target, unit.look_at, unit.route) = (None, 0, Route::default());
        if let Task::Gather { source, stage } = old {
            let deposit = &mut self.units[source.index()].deposit;
            deposit.crew -= 1;
            if matches!(stage, Stage::Working { until } if until > self.frame) {
                deposit.free_at = 0;
            }
        }
        if let Task::Gather { source, .. } = task {
            self.units[source.index()].deposit.crew += 1;
        }
        if matches!(old, Task::Gather { .. }) != matches!(task, Task::Gather { .. }) {
            self.bodies.tag(id, self.tags(id));
        }
    }

    fn bury(&mut self, events: &mut Events) {
        if self.dying.is_empty() {
            return;
        }
        self.dying.sort_unstable();
        self.dying.dedup();
        let mut ground_changed = false;
        for index in 0..self.dying.len() {
            let id = self.dying[index];
            events.emit("died", Some(id.0), || format!("{} dies", self.title(id)));
            self.abandon_production(id);
            self.assign(id, Task::Idle);
            self.bodies.remove(id);
            let unit = &mut self.units[id.index()];
            let (kind, side) = (&self.battlefield.catalog[unit.kind], &mut self.sides[usize::from(unit.team)]);
            (unit.present, unit.exposed_to, unit.health) = (false, 0, Health::default());
            side.vital -= u32::from(unit.vital);
            side.supply_used -= kind.spec.supply_used;
            side.supply_provided -= if unit.is_finished() { kind.spec.supply_provided } else { 0 };
            if let Some(sight) = &mut self.sight {
                sight.move_view(unit, kind, None);
            }
            ground_changed |= kind.is_fixture();
            if kind.is(Trait::Refinery) {
                self.uncover_geyser(id);
            }
        }
        self.dying.clear();
        for list in [&mut self.active, &mut self.mines, &mut self.detectors] {
            list.retain(|id| self.units[id.index()].present);
        }
        if ground_changed {
            self.survey();
        }
    }

    /// Brings the ground up to date with the buildings and resources.
    fn survey(&mut self) {
        let fixtures =
            self.units.iter().filter(|unit| unit.present && self.battlefield.catalog[unit.kind].is_fixture());
        self.ground = Arc::new(Ground::clone(&self.battlefield.map.walls).with(fixtures.map(|unit| unit.body)));
        self.paths = Paths::default();
    }

    /// A unit's kind and id, such as `vulture 3`.
    pub(crate) fn title(&self, id: UnitId) -> String {
        format!("{} {id}", printable(&self.catalog()[self.units[id.index()].kind].name))
    }
}
