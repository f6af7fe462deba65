//! The shot of fewest ticks that ends on the target. Floating point only skips candidates; integers decide.

use super::family::Family;
use super::{NoShot, Problem, Shot};
use crate::engine::flight::Shell;
use crate::engine::obstacles::{Column, Obstacles, first_entered, is_above, strike};
use crate::{Fixed, Vector};

pub fn exact(problem: &Problem, obstacles: &impl Obstacles) -> Result<Shot, NoShot> {
    exact_from(problem, obstacles, 1)
}

/// As [`exact`], of the shots that take at least `fewest_ticks`.
#[inline]
pub(crate) fn exact_from(problem: &Problem, obstacles: &impl Obstacles, fewest_ticks: u32) -> Result<Shot, NoShot> {
    let family = Family::new(problem);
    let (lowest, last) = family.within_limits().into_inner();
    let mut reason = NoShot::OutOfReach;
    let mut ticks = lowest.max(fewest_ticks);
    while ticks <= last {
        let shell = problem.shell(launch(problem, ticks));
        let mut next = ticks + 1;
        if problem.allows(shell.velocity) {
            let Some(column) = blocker(&shell, ticks, obstacles) else {
                return Ok(Shot { ticks, velocity: shell.velocity, end: shell.after(ticks) });
            };
            if reason == NoShot::OutOfReach {
                next = next.max(family.ticks_to_clear(obstacles));
            }
            (reason, next) = (NoShot::Blocked, next.max(family.ticks_to_pass(column)));
        }
        ticks = next;
    }
    Err(reason)
}

/// The plain version of [`exact`], which tests compare it with: it tries each number of ticks, and flies the shot.
pub fn exact_by_trial(problem: &Problem, obstacles: &impl Obstacles) -> Result<Shot, NoShot> {
    let mut reason = NoShot::OutOfReach;
    let mut previous_vy = Fixed::MAX;
    for ticks in 1.. {
        let velocity = launch(problem, ticks);
        // Once `vy` starts to rise with the number of ticks it never falls again, so no later shot is within the limit.
        if velocity.y > problem.max_speed.max(previous_vy) {
            break;
        }
        previous_vy = velocity.y;
        if problem.allows(velocity) {
            let path = || problem.shell(velocity).path();
            let mut segments = path().zip(path().skip(1)).take(ticks as usize);
            match segments.try_fold(problem.gunner, |_, (from, to)| strike(obstacles, from, to).is_none().then_some(to))
            {
                Some(end) => return Ok(Shot { ticks, velocity, end }),
                None => reason = NoShot::Blocked,
            }
        }
    }
    Err(reason)
}

/// The velocity that reaches the target in exactly this many ticks. It is rounded so that the shell ends very slightly
/// short and high, which lets it hit a target on the face or the top of a wall.
#[inline]
fn launch(problem: &Problem, ticks: u32) -> Vector {
    let (offset, ticks) = (problem.target - problem.gunner, i64::from(ticks));
    Vector {
        x: Fixed(offset.x.0 / ticks - (ticks - 1) * (problem.pull.x.0 / 2)),
        y: Fixed(-(-offset.y.0).div_euclid(ticks) - (ticks - 1) * (problem.pull.y.0 / 2)),
    }
}

/// A column that the shell enters in its first `ticks`.
fn blocker(shell: &Shell, ticks: u32, obstacles: &impl Obstacles) -> Option<Column> {
    let stop = |tick| (tick, shell.after(tick));
    let (speed, wind) = (shell.velocity.x.0, shell.pull.x.0);
    let turns_back = (speed < 0) != (speed + wind * i64::from(ticks) < 0);
    let turn = if turns_back { speed.unsigned_abs().div_ceil(wind.unsigned_abs()) as u32 } else { ticks };
    blocker_between(shell, stop(0), stop(turn), obstacles)
        .or_else(|| blocker_between(shell, stop(turn), stop(ticks), obstacles))
}

/// As [`blocker`], over a stretch in which the shell does not turn back. An arc is lowest at one of its ends, so a
/// stretch whose ends are above all the ground beneath it is clear. Any other stretch is halved and tried again.
fn blocker_between(
    shell: &Shell,
    from: (u32, Vector),
    to: (u32, Vector),
    obstacles: &impl Obstacles,
) -> Option<Column> {
    let ((first, start), (last, end)) = (from, to);
    match last - first {
        0 => return None,
        1 => return first_entered(obstacles, start, end),
        _ => {}
    }
    if is_above(obstacles, start, end) {
        return None;
    }
    let middle = first.midpoint(last);
    let middle = (middle, shell.after(middle));
    blocker_between(shell, from, middle, obstacles).or_else(|| blocker_between(shell, middle, to, obstacles))
}
