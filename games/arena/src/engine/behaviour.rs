//! The places at which a library user's own code takes part in a battle.

use super::{Order, Scene};
use crate::geometry::Tile;

/// Code that steers the units of a kind, on top of its traits.
pub trait Behaviour: Send + Sync {
    /// When it has just been placed: the tile and the HP that it starts with.
    fn on_spawn(&self, scene: &Scene<'_>, unit: usize) -> (Tile, u16);

    /// Phase 1: an order in place of what its traits decide. If the rules refuse that order, the unit waits.
    fn think(&self, scene: &Scene<'_>, unit: usize) -> Option<Order>;

    /// Phase 2, if it moves: where it ends up, given where the step leads. A tile off the board is moved to the edge.
    fn travel(&self, scene: &Scene<'_>, unit: usize, to: Tile) -> Tile;

    /// Phase 3, if it shares its tile with `others`: whether it explodes.
    fn collide(&self, scene: &Scene<'_>, unit: usize, others: &[usize]) -> bool;

    /// Phase 5: the damage that it takes from one hit. With 0 it is not hit.
    fn on_attacked(&self, scene: &Scene<'_>, unit: usize, hit: Hit) -> u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub by: usize,
    /// The attack's damage on the victim's tile.
    pub power: u32,
    /// What the victim's armor, mode and traits make of that.
    pub damage: u32,
}
