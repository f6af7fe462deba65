//! The computer gunner.

pub mod aim;

use sandtable_core::random::{Stream, battle_seed};

use crate::bots::aim::{Problem, Shot};
use crate::{Aim, Battle, Fixed, Gunner, Method, Order};

/// The shot that a gunner means to fire, before its random error is added.
pub(crate) struct Intent {
    pub(crate) target: usize,
    pub(crate) problem: Problem,
    pub(crate) shot: Shot,
    /// Whether the arc is clear. If not, the shot is the one that lands nearest.
    pub(crate) is_clear: bool,
}

impl Battle {
    /// The active tank's order. It drives only to get a clear arc.
    pub fn gunner_order(&self) -> Order {
        let x = self.tanks()[self.active()].x;
        let Some(target) = self.nearest_enemy(self.active()) else { return Order::Fire(Aim::new(90.0, 0.0)) };
        let problem = self.problem(x, target);
        let shot = self.clear_shot(self.active(), &problem);
        if shot.is_none() && self.drive_left() == self.rules().drive {
            let is_open = |&to: &usize| self.clear_shot(self.active(), &self.problem(to, target)).is_some();
            let stops = [i32::MAX, -i32::MAX].into_iter().filter_map(|way| self.road(way).last());
            if let Some(to) = stops.into_iter().find(is_open) {
                return Order::Drive(to as i32 - x as i32);
            }
        }
        let shot = shot.unwrap_or_else(|| aim::search(&problem, self.terrain(), Fixed::ZERO));
        Order::Fire(self.with_error(Aim::along(shot.velocity)))
    }

    pub(crate) fn intent(&self, tank: usize) -> Option<Intent> {
        let target = self.nearest_enemy(tank)?;
        let problem = self.problem(self.tanks()[tank].x, target);
        let clear = self.clear_shot(tank, &problem);
        let shot = clear.unwrap_or_else(|| aim::search(&problem, self.terrain(), Fixed::ZERO));
        Some(Intent { target, problem, shot, is_clear: clear.is_some() })
    }

    /// The shot from column `x` at a tank, in this turn's wind.
    pub fn problem(&self, x: usize, target: usize) -> Problem {
        let target = self.centre(self.tanks()[target].x);
        Problem { gunner: self.centre(x), target, pull: self.pull(), max_speed: self.max_speed() }
    }

    pub(crate) fn nearest_enemy(&self, tank: usize) -> Option<usize> {
        self.living()
            .filter(|&other| other != tank)
            .min_by_key(|&other| self.tanks()[other].x.abs_diff(self.tanks()[tank].x))
    }

    pub(crate) fn gunner(&self, tank: usize) -> &Gunner {
        &self.scenario().kinds[self.tanks()[tank].kind].1
    }

    fn clear_shot(&self, tank: usize, problem: &Problem) -> Option<Shot> {
        match self.gunner(tank).method {
            Method::Exact => aim::exact(problem, self.terrain()).ok(),
            Method::Series => aim::series(problem, self.terrain()).ok(),
            Method::Search => None,
        }
    }

    /// The error depends on the seed and the turn alone, so the gunner needs no memory.
    fn with_error(&self, aim: Aim) -> Aim {
        let gunner = self.gunner(self.active());
        let mut stream = Stream::new(battle_seed(self.seed(), self.turn().into()), "aim");
        let mut error = |most: f64| most * (stream.fraction() - stream.fraction());
        Aim::new(aim.degrees() + error(gunner.angle_error), aim.power() * (1.0 + error(gunner.power_error)))
    }
}
