//! Getting out of a dead end.
//!
//! A unit cannot flee straight past enemies that could all cut it off. But enemies that run straight at their prey can
//! first be drawn to one side. So a cornered unit keeps a path of several legs, and in each frame it plays out a few
//! variations of that path in a [`Chase`] and keeps the best.

use sandtable_core::random::Stream;

use super::chase::Chase;
use crate::geometry::{COMPASS, ONE, Point, along};

pub(super) const HORIZON_FRAMES: i32 = 72;
/// The variations tried in a frame, and those tried while the way costs less than `CHEAP`.
const TRIES: i32 = 16;
const FEW_TRIES: i32 = 2;
const CHEAP: i32 = 125;
/// A variation moves a corner by up to this many pixels on both axes.
const NUDGE: i32 = 56;
/// A corner this near has been reached.
const REACHED: i32 = 4;
const LEGS: [i32; 6] = [32, 64, 96, 160, 256, 400];
const SHORTEST_LEG: i32 = 16;
const LEG_DRAWS: usize = 8;
/// A new leg heads more than 60 degrees away from the nearest pursuer. This is the cosine, in 256ths.
const BOLDEST: i32 = ONE / 2;

/// A path of straight legs, as the points at which the top left corner of the prey's box turns.
#[derive(Clone, Default)]
pub(super) struct Way(Vec<Point>);

impl Way {
    pub(super) fn first(&self) -> Option<Point> {
        self.0.first().copied()
    }

    /// Varies it for a chase, and returns what it then costs.
    pub(super) fn improve(&mut self, start: &Chase, random: &mut Stream) -> i32 {
        if self.first().is_some_and(|corner| (corner - start.prey().corner()).reach() <= REACHED) {
            self.0.remove(0);
        }
        let mut cost = self.follow(*start, random, i32::MAX);
        let mut variation = Self::default();
        for tried in 0..TRIES {
            if cost < CHEAP && tried >= FEW_TRIES {
                break;
            }
            variation.0.clone_from(&self.0);
            variation.vary(start, random);
            let new_cost = variation.follow(*start, random, cost);
            if new_cost < cost {
                cost = new_cost;
                std::mem::swap(self, &mut variation);
            }
        }
        cost
    }

    fn vary(&mut self, start: &Chase, random: &mut Stream) {
        let (corners, prey) = (&mut self.0, start.prey());
        if corners.is_empty() {
            return;
        }
        let index = random.index(corners.len());
        let from = if index == 0 { prey.corner() } else { corners[index - 1] };
        let (leg, eighths) = (corners[index] - from, 1 + random.index(7) as i32);
        let midway = from + Point::new(leg.x * eighths / 8, leg.y * eighths / 8);
        let nudge = Point::from([0; 2].map(|_| random.between((-NUDGE).into(), NUDGE.into()) as i32));
        let nudged = |corner: Point| start.ground.pushed(prey.shifted(corner - prey.corner()), nudge).corner();
        match random.index(8) {
            0 => corners.clear(),
            1 => corners.truncate(index),
            2 | 3 => {
                corners.truncate(index);
                corners.push(midway);
            }
            4 => _ = corners.remove(index),
            5 => corners.insert(index, nudged(midway)),
            _ => corners[index] = nudged(corners[index]),
        }
    }

    /// Plays it out to the horizon, and returns its cost or gives up at `limit`. Where it ends early or meets a wall,
    /// it gets new legs.
    fn follow(&mut self, mut chase: Chase, random: &mut Stream, limit: i32) -> i32 {
        let mut legs = 0;
        while chase.frame < HORIZON_FRAMES {
            let prey = chase.prey();
            if !self.0.get(legs).is_some_and(|&corner| chase.ground.is_clear(prey, corner - prey.corner())) {
                self.0.truncate(legs);
                self.0.extend(draw_leg(&chase, random));
            }
            let goal = self.0.get(legs).copied();
            legs += 1;
            loop {
                chase.play(goal);
                if chase.penalty() >= limit {
                    return limit;
                }
                if chase.frame >= HORIZON_FRAMES
                    || goal.is_some_and(|goal| (goal - chase.prey().corner()).reach() <= REACHED)
                {
                    break;
                }
            }
        }
        self.0.truncate(legs);
        chase.cost()
    }
}

/// The end of a leg that no wall blocks.
fn draw_leg(chase: &Chase, random: &mut Stream) -> Option<Point> {
    let (prey, danger) = (chase.prey(), chase.danger().with_length(ONE));
    (0..LEG_DRAWS).find_map(|_| {
        let (direction, wish) = (random.index(16), LEGS[random.index(LEGS.len())]);
        if COMPASS[direction].x * danger.x + COMPASS[direction].y * danger.y > BOLDEST * ONE {
            return None;
        }
        let fits = |length: i32| length <= wish && chase.ground.is_clear(prey, along(direction, length));
        let steps = [256, 128, 64, 32, 16, 8, 4, 2].into_iter();
        let length = steps.fold(0, |length, step| if fits(length + step) { length + step } else { length });
        (length >= SHORTEST_LEG).then(|| prey.corner() + along(direction, length))
    })
}
