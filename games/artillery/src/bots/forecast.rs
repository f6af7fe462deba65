//! What a shot is worth to a gunner whose hand is not steady.
//!
//! The shot is flown with each of a few typical errors, by the duel's own rules, and the results are averaged.

use crate::engine::flight::Shell;
use crate::engine::order::within_limits;
use crate::geometry::trigonometry::Heading;
use crate::{Battle, Fixed, Vector};

/// Errors of angle and of power, as shares of the largest, each with its weight. Together they have about the spread of
/// the real errors, and the last four stand for their tails.
const ERRORS: [([f64; 2], f64); 8] = [
    ([-0.3, -0.3], 3.0 / 16.0),
    ([-0.3, 0.3], 3.0 / 16.0),
    ([0.3, -0.3], 3.0 / 16.0),
    ([0.3, 0.3], 3.0 / 16.0),
    ([-0.8, 0.0], 1.0 / 16.0),
    ([0.8, 0.0], 1.0 / 16.0),
    ([0.0, -0.8], 1.0 / 16.0),
    ([0.0, 0.8], 1.0 / 16.0),
];
/// What the gunner's own death costs, in direct hits.
const DEATH: f64 = 10.0;
/// What a near miss is worth at most, in direct hits. It stands for the hits that so few trials overlook.
const NEAR_MISS: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospect {
    /// The harm to the others less that to the gunner, in direct hits.
    pub(super) worth: f64,
    pub(super) may_hurt_itself: bool,
    pub(super) may_kill_itself: bool,
}

pub(super) struct Forecast<'a> {
    battle: &'a Battle,
    tank: usize,
    target: Vector,
    /// Each error as the complex number that multiplies a launch velocity, with its weight.
    errors: Vec<([f64; 2], f64)>,
}

impl<'a> Forecast<'a> {
    pub(super) fn new(battle: &'a Battle, tank: usize, target: Vector) -> Self {
        let gunner = battle.gunner(tank);
        let factor = |([angle, power], weight): ([f64; 2], f64)| {
            let turn = Heading::new((angle.abs() * gunner.angle_error * 1e3).round() as u32);
            let [cosine, sine] = turn.times(Fixed::from_f64(1.0 + power * gunner.power_error)).to_f64();
            ([cosine, sine.copysign(angle)], weight)
        };
        let is_steady = gunner.angle_error == 0.0 && gunner.power_error == 0.0;
        Self {
            battle,
            tank,
            target,
            errors: if is_steady { vec![([1.0, 0.0], 1.0)] } else { ERRORS.map(factor).into() },
        }
    }

    pub(super) fn of(&self, velocity: Vector) -> Prospect {
        let (battle, [x, y]) = (self.battle, velocity.to_f64());
        let mut total = Prospect::default();
        for &([real, imaginary], weight) in &self.errors {
            let erring = Vector::from_f64(x * real - y * imaginary, (x * imaginary + y * real).max(0.0));
            let velocity = within_limits(erring, battle.max_speed());
            let shell = Shell { at: battle.centre(battle.tanks()[self.tank].x), velocity, pull: battle.pull() };
            let one = battle.fly(self.tank, shell).blast.map(|at| self.of_blast(at)).unwrap_or_default();
            total.worth += weight * one.worth;
            total.may_hurt_itself |= one.may_hurt_itself;
            total.may_kill_itself |= one.may_kill_itself;
        }
        total
    }

    fn of_blast(&self, at: Vector) -> Prospect {
        let (battle, rules) = (self.battle, self.battle.rules());
        let miss = ((at - self.target).length().to_f64() - f64::from(rules.tank_radius)).max(0.0);
        let miss = miss / f64::from(rules.blast_radius);
        let mut prospect = Prospect { worth: NEAR_MISS / (1.0 + miss * miss), ..Prospect::default() };
        for index in battle.living() {
            let tank = &battle.tanks()[index];
            let falls = battle.terrain().height_after_digging(tank.x, at, rules.crater_radius) == 0;
            let lost = if falls { tank.hp } else { battle.blow(index, at).min(tank.hp) };
            let (harm, dies) = (f64::from(lost) / f64::from(rules.damage.max(1)), lost == tank.hp);
            if index == self.tank {
                prospect.worth -= harm + if dies { DEATH } else { 0.0 };
                (prospect.may_hurt_itself, prospect.may_kill_itself) = (lost > 0, dies);
            } else {
                // A kill spares the gunner the answering shot.
                prospect.worth += if dies { 2.0 } else { harm.min(1.0) };
            }
        }
        prospect
    }
}
