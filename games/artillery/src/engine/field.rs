//! A shell's way over the field, among the tanks.

use super::flight::Shell;
use super::obstacles::{is_above, strike};
use super::{Battle, Flight};
use crate::{Fixed, Vector};

/// The ticks of the first leap that is tried. Each that succeeds is followed by one twice as long, up to the longest.
const FIRST_LEAP: u32 = 8;
const LONGEST_LEAP: u32 = 256;

impl Battle {
    /// A shell bursts on the ground or on a tank. That of its `gunner` counts once the shell has left it.
    pub(crate) fn fly(&self, gunner: usize, launched: Shell) -> Flight {
        self.fly_with_leaps(gunner, launched, FIRST_LEAP)
    }

    /// With a `first_leap` of 0, every tick is played.
    fn fly_with_leaps(&self, gunner: usize, launched: Shell, first_leap: u32) -> Flight {
        let radius = Fixed::whole(self.rules().tank_radius as i32);
        let hulls: Vec<(usize, Vector)> = self.living().map(|tank| (tank, self.centre(self.tanks[tank].x))).collect();
        let right_edge = Fixed::whole(self.rules().width as i32) + radius;
        let (mut shell, mut ticks, mut is_armed) = (launched, 0, false);
        loop {
            let mut leap = if is_armed { first_leap } else { 0 };
            while leap > 1 {
                match self.leap(shell, leap, &hulls) {
                    Some(later) => (shell, ticks, leap) = (later, ticks + leap, LONGEST_LEAP.min(2 * leap)),
                    None => leap /= 4,
                }
            }
            let from = shell.at;
            shell.tick();
            ticks += 1;
            let ground = strike(&self.terrain, from, shell.at);
            let targets = hulls.iter().filter(|&&(tank, _)| is_armed || tank != gunner);
            let touches = targets.filter_map(|&(_, hull)| touch(from, ground.unwrap_or(shell.at), hull, radius));
            let blast = touches.min_by_key(|&at| (at - from).dot(at - from)).or(ground);
            let drift = [shell.velocity.x, shell.pull.x];
            let is_gone_left = shell.at.x < -radius && drift.iter().all(|&push| push <= Fixed::ZERO);
            let is_gone_right = shell.at.x > right_edge && drift.iter().all(|&push| push >= Fixed::ZERO);
            if blast.is_some() || shell.at.y < Fixed::ZERO || is_gone_left || is_gone_right {
                return Flight { shell: launched, ticks, blast: blast.filter(|at| at.y > Fixed::ZERO) };
            }
            is_armed = is_armed || !(shell.at - launched.at).is_within(radius);
        }
    }

    /// The shell some ticks later, if it stays over the field and touches nothing until then. An arc is lowest at one
    /// of its ends, and stays between them unless the wind turns it back.
    #[inline]
    fn leap(&self, shell: Shell, ticks: u32, hulls: &[(usize, Vector)]) -> Option<Shell> {
        let later = shell.later(ticks);
        let (west, east, low) = (shell.at.x.min(later.at.x), shell.at.x.max(later.at.x), shell.at.y.min(later.at.y));
        let radius = Fixed::whole(self.rules().tank_radius as i32);
        let is_clear = (shell.velocity.x < Fixed::ZERO) == (later.velocity.x < Fixed::ZERO)
            && west >= Fixed::ZERO
            && east < Fixed::whole(self.rules().width as i32)
            && is_above(&self.terrain, shell.at, later.at)
            && hulls.iter().all(|(_, hull)| west > hull.x + radius || east < hull.x - radius || low > hull.y + radius);
        is_clear.then_some(later)
    }
}

/// The point of a segment that is nearest to a tank's centre, if that is inside the tank.
fn touch(from: Vector, to: Vector, centre: Vector, radius: Fixed) -> Option<Vector> {
    let is_beside = |a: Fixed, b: Fixed, middle: Fixed| a.min(b) > middle + radius || a.max(b) < middle - radius;
    if is_beside(from.x, to.x, centre.x) || is_beside(from.y, to.y, centre.y) {
        return None;
    }
    let step = to - from;
    // Both products drop the same low bits, so that they fit 64 bits and keep their ratio.
    let [along, whole] = [step.dot(centre - from), step.dot(step)].map(|product| (product >> 48) as i64);
    let nearest = from + step.share(along.clamp(0, whole), whole.max(1));
    (nearest - centre).is_within(radius).then_some(nearest)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use sandtable_core::random::Stream;
    use serde_json::json;

    use super::*;
    use crate::{Aim, Scenario};

    #[test]
    fn a_flight_in_leaps_ends_as_one_of_single_ticks() {
        for seed in 0..200 {
            let mut random = Stream::new(seed, "leaps");
            let (gravity, wind) = ([-0.05, -0.01, -1.0][random.index(3)], [0.0, 0.02, 0.2][random.index(3)]);
            let rules = json!({"gravity": gravity, "max_wind": wind, "players": 2 + random.index(6)});
            let battle = Battle::new(Arc::new(Scenario::load(&json!({"rules": rules})).unwrap()), seed);
            for _ in 0..50 {
                let velocity =
                    Aim::new(180.0 * random.fraction(), 12.0 * random.fraction()).velocity(battle.max_speed());
                let shell = Shell { at: battle.centre(battle.tanks[1].x), velocity, pull: battle.pull() };
                assert_eq!(battle.fly(1, shell), battle.fly_with_leaps(1, shell, 0), "seed {seed}");
            }
        }
    }
}
