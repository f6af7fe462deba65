//! The computer gunner.

pub mod aim;
mod forecast;

use sandtable_core::Events;
use sandtable_core::random::{Stream, battle_seed};

use crate::bots::aim::{Problem, Shot};
use crate::bots::forecast::{Forecast, Prospect};
use crate::{Aim, Battle, Fixed, Gunner, Method, Order};

/// The angles at which a gunner may throw a shot away.
const WASTED_DEGREES: [f64; 4] = [45.0, 75.0, 105.0, 135.0];

/// The shot that a gunner means to fire, before its random error is added.
pub(crate) struct Intent {
    pub(crate) target: usize,
    pub(crate) problem: Problem,
    pub(crate) shot: Shot,
    /// Whether the arc is clear. If not, the shot is the one that lands nearest.
    pub(crate) is_clear: bool,
    prospect: Prospect,
}

/// The best of some shots.
#[derive(Default)]
struct Choice(Option<(Shot, Prospect)>);

impl Choice {
    /// Ties go to the first, which is the quickest. Past the best arc, higher ones only magnify an error, so it stops
    /// after two that are no better, unless the best is a danger to the gunner.
    fn consider(&mut self, shots: impl IntoIterator<Item = Shot>, forecast: &Forecast) {
        let mut no_better = 0;
        for shot in shots {
            let prospect = forecast.of(shot.velocity);
            if self.0.is_none_or(|(_, best)| prospect.worth > best.worth) {
                (self.0, no_better) = (Some((shot, prospect)), 0);
            } else if !self.prospect().may_hurt_itself {
                no_better += 1;
            }
            if no_better == 2 {
                break;
            }
        }
    }

    fn prospect(&self) -> Prospect {
        self.0.map(|(_, prospect)| prospect).unwrap_or_default()
    }
}

impl Battle {
    /// The active tank's order. It drives only to get a clear arc, or away from its own blast.
    pub fn gunner_order(&self) -> Order {
        let Some(intent) = self.intent(self.active()) else { return Order::Fire(Aim::new(90.0, 0.0)) };
        let drive = if self.drive_left() == self.rules().drive { self.better_place(&intent) } else { None };
        drive.unwrap_or_else(|| Order::Fire(self.with_error(Aim::along(intent.shot.velocity))))
    }

    /// The drive to either end of the active tank's road, if it can shoot better from there.
    fn better_place(&self, intent: &Intent) -> Option<Order> {
        let (tank, x) = (self.active(), self.tanks()[self.active()].x);
        let stops = || [i32::MAX, -i32::MAX].into_iter().filter_map(|way| self.road(way).last());
        let drive_to = |stop: usize| Order::Drive(stop as i32 - x as i32);
        let is_open = |&stop: &usize| self.clear_shots(tank, &self.problem(stop, intent.target)).next().is_some();
        let is_safer = |&drive: &Order| {
            let mut driven = self.clone();
            driven.step(drive, &mut Events::default());
            driven.intent(tank).is_some_and(|there| there.prospect.worth > intent.prospect.worth)
        };
        let to_a_clear_arc = if intent.is_clear { None } else { stops().find(is_open).map(drive_to) };
        to_a_clear_arc.or_else(|| intent.prospect.may_hurt_itself.then(|| stops().map(drive_to).find(is_safer))?)
    }

    /// Of its method's arcs, the one that is worth most once its error and its own blast are allowed for.
    pub(crate) fn intent(&self, tank: usize) -> Option<Intent> {
        let target = self.nearest_enemy(tank)?;
        let problem = self.problem(self.tanks()[tank].x, target);
        let (forecast, mut choice) = (Forecast::new(self, tank, problem.target), Choice::default());
        choice.consider(self.clear_shots(tank, &problem), &forecast);
        let is_clear = choice.0.is_some();
        if !is_clear {
            choice.consider([aim::search(&problem, self.terrain(), Fixed::ZERO)], &forecast);
        }
        if choice.prospect().may_hurt_itself {
            for beyond in self.places_beyond(&problem) {
                let nearest = (!is_clear).then(|| aim::search(&beyond, self.terrain(), Fixed::ZERO));
                choice.consider(self.clear_shots(tank, &beyond).chain(nearest), &forecast);
            }
        }
        if choice.prospect().may_kill_itself {
            choice.consider(WASTED_DEGREES.map(|degrees| self.wasted_shot(&problem, degrees)), &forecast);
        }
        let (shot, prospect) = choice.0?;
        Some(Intent { target, problem, shot, is_clear, prospect })
    }

    /// The same problem for points behind the target, where a blast still reaches it but is farther from the gunner.
    fn places_beyond(&self, problem: &Problem) -> impl Iterator<Item = Problem> {
        let (rules, away) = (self.rules(), if problem.target.x < problem.gunner.x { -1 } else { 1 });
        [0, 1, 2].into_iter().filter_map(move |thirds| {
            let column = problem.target.x.floor() + away * (rules.tank_radius + rules.blast_radius * thirds / 3) as i32;
            (0..rules.width as i32)
                .contains(&column)
                .then(|| Problem { target: self.centre(column as usize), ..*problem })
        })
    }

    /// A shot at full power, for a gunner that has to fire and would rather hit nothing.
    fn wasted_shot(&self, problem: &Problem, degrees: f64) -> Shot {
        let velocity = Aim::new(degrees, 2.0 * self.rules().max_speed).velocity(problem.max_speed);
        let landing = problem.shell(velocity).fly(self.terrain(), Fixed::ZERO);
        Shot { ticks: landing.ticks, velocity, end: landing.at }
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

    fn clear_shots<'a>(&'a self, tank: usize, problem: &'a Problem) -> Box<dyn Iterator<Item = Shot> + 'a> {
        match self.gunner(tank).method {
            Method::Exact => Box::new(aim::exact_arcs(problem, self.terrain())),
            Method::Series => Box::new(aim::series_arcs(problem, self.terrain())),
            Method::Search => Box::new(std::iter::empty()),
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
