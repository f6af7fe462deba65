//! The orders that the bot has given. The world shows none of them until the latency has passed.

use std::collections::BTreeMap;

use super::world::{Activity, Seen};
use crate::engine::order::{Command, Order, UnitId};
use crate::geometry::Point;

/// What the bot last decided for a fighting unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intent {
    pub target: UnitId,
    pub priority: u32,
    /// It attacks once its cooldown is down to this.
    pub wait: u32,
    /// Where it flees to, if it does.
    pub flight: Option<Point>,
    pub frame: u32,
}

#[derive(Clone, Default)]
pub(super) struct Ledger {
    frame: u32,
    latency: u32,
    /// Each unit's last order, and the frame of it.
    last: BTreeMap<UnitId, (Order, u32)>,
    intents: BTreeMap<UnitId, Intent>,
    commands: Vec<Command>,
    /// For each of those commands, the last order that it replaced.
    replaced: Vec<Option<(Order, u32)>>,
    /// The latest order of each unit that refused it.
    refused: BTreeMap<UnitId, Order>,
}

impl Ledger {
    pub(super) fn open(&mut self, frame: u32, latency: u32) {
        (self.frame, self.latency) = (frame, latency);
        self.commands.clear();
        self.replaced.clear();
    }

    pub(super) fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// A unit's last order, and how many frames ago it was given.
    pub(super) fn last(&self, unit: &Seen) -> Option<(Order, u32)> {
        self.last.get(&unit.id).map(|&(order, frame)| (order, self.frame.saturating_sub(frame)))
    }

    /// A unit's latest order, even if it refused that.
    pub(super) fn last_tried(&self, unit: &Seen) -> Option<Order> {
        self.refused.get(&unit.id).copied().or(self.last(unit).map(|(order, _)| order))
    }

    /// The order that is on its way to a unit.
    pub(super) fn pending(&self, unit: &Seen) -> Option<Order> {
        self.last(unit).filter(|&(_, age)| age <= self.latency).map(|(order, _)| order)
    }

    /// The order that a unit is carrying out, or is about to.
    pub(super) fn standing(&self, unit: &Seen) -> Option<Order> {
        let last = self.last(unit).filter(|&(_, age)| age <= self.latency || unit.activity != Activity::Idle);
        last.map(|(order, _)| order)
    }

    /// Whether a unit has no order, and none on its way.
    pub(super) fn is_idle(&self, unit: &Seen) -> bool {
        unit.activity == Activity::Idle && self.pending(unit).is_none()
    }

    pub(super) fn is_building(&self, worker: &Seen) -> bool {
        match self.pending(worker) {
            Some(order) => matches!(order, Order::Build(..) | Order::Resume(_)),
            None => matches!(worker.activity, Activity::GoingToBuild | Activity::Constructing(_)),
        }
    }

    /// Gives an order, unless the unit is already carrying it out.
    pub(super) fn give(&mut self, unit: &Seen, order: Order) {
        if self.standing(unit) != Some(order) {
            self.repeat(unit, order);
        }
    }

    pub(super) fn repeat(&mut self, unit: &Seen, order: Order) {
        self.refused.remove(&unit.id);
        self.replaced.push(self.last.insert(unit.id, (order, self.frame)));
        self.commands.push(Command { unit: unit.id, order });
    }

    /// Notes an order that a unit has taken up by itself.
    pub(super) fn assume(&mut self, unit: &Seen, order: Order) {
        self.last.insert(unit.id, (order, self.frame));
    }

    /// Takes back one of this frame's commands, as if it had never been given.
    pub(super) fn retract(&mut self, command: Command) {
        let Some(index) = self.commands.iter().position(|&given| given == command) else { return };
        self.commands.remove(index);
        self.refused.insert(command.unit, command.order);
        let before = self.replaced.remove(index);
        match (self.commands[index..].iter().position(|later| later.unit == command.unit), before) {
            (Some(later), _) => self.replaced[index + later] = before,
            (None, Some(before)) => _ = self.last.insert(command.unit, before),
            (None, None) => _ = self.last.remove(&command.unit),
        }
    }

    pub(super) fn intend(&mut self, unit: &Seen, intent: Option<Intent>) {
        match intent {
            Some(intent) => self.intents.insert(unit.id, intent),
            None => self.intents.remove(&unit.id),
        };
    }

    pub(super) fn intent(&self, unit: UnitId) -> Option<Intent> {
        self.intents.get(&unit).copied()
    }
}
