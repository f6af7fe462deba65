//! Getting out of a dead end.
//!
//! A straight flight cannot pass enemies that could all cut it off. Those that run straight at their prey can be drawn
//! to one side first, so this plays out flights of two legs against such pursuers.

use super::flight::Threat;
use crate::geometry::{ONE, Point, Rect, along};
use crate::ground::Ground;

/// The frames of one move of the game that is played out.
const MOVE_FRAMES: i32 = 4;
const MOVES: usize = 18;
/// The moves after which a flight may turn.
const TURNS: [usize; 3] = [2, 5, 9];
const PURSUERS: usize = 6;
/// A pursuer this near to having us in range counts as a hit.
const TOO_CLOSE: i32 = 4;
/// What a move within one pursuer's range costs, in pixels of room.
const PAIN: i32 = 150;
const FAR_ENOUGH: i32 = 170;
const ROOM_ENOUGH: i32 = 320;
const ROOM_STEP: i32 = 64;

#[derive(Clone, Copy)]
struct Chase<'a> {
    ground: &'a Ground,
    threats: &'a [Threat],
    stride: i32,
    prey: Rect,
    pursuers: [Rect; PURSUERS],
    pain: i32,
}

impl Chase<'_> {
    fn play(&mut self, direction: usize) {
        let pursuers = &mut self.pursuers[..self.threats.len()];
        let step = along(direction, self.stride);
        let slides =
            [step, Point::new(step.x, 0), Point::new(0, step.y)].into_iter().map(|step| self.prey.shifted(step));
        let mut open =
            slides.filter(|&body| self.ground.is_free(body) && !pursuers.iter().any(|other| other.overlaps(body)));
        self.prey = open.next().unwrap_or(self.prey);
        for (body, threat) in pursuers.iter_mut().zip(self.threats) {
            let (distance, stride) = (body.distance(self.prey), threat.speed * MOVE_FRAMES / ONE);
            let (way, covered) = (body.approach(self.prey), stride.min(distance - threat.range).max(0));
            let share = covered * ONE / distance.max(1);
            *body = body.shifted(Point::new(way.x * share / ONE, way.y * share / ONE));
            self.pain += if distance - covered <= threat.range + TOO_CLOSE { PAIN } else { 0 };
        }
    }

    /// The lead over the nearest pursuer, and the room to run on in, less the pain so far.
    fn score(&self, direction: usize) -> i32 {
        let nearest = self.pursuers[..self.threats.len()].iter().min_by_key(|body| body.distance(self.prey));
        let (lead, away) =
            nearest.map_or((0, Point::ZERO), |body| (body.distance(self.prey), body.approach(self.prey)));
        let step = along(direction, ROOM_STEP);
        let is_open = |&steps: &i32| {
            step.x * away.x + step.y * away.y >= 0 && self.ground.is_free(self.prey.shifted(step.times(steps)))
        };
        let room = (1..=ROOM_ENOUGH / ROOM_STEP).take_while(is_open).count() as i32 * ROOM_STEP;
        lead.min(FAR_ENOUGH) + room - self.pain
    }
}

/// The best first leg among the directions that are `open`.
pub(super) fn dodge(
    ground: &Ground,
    prey: Rect,
    speed: i32,
    threats: &[Threat],
    open: impl Iterator<Item = usize>,
) -> Option<usize> {
    let threats = &threats[..threats.len().min(PURSUERS)];
    let pursuers = std::array::from_fn(|index| threats.get(index).map_or(prey, |threat| threat.body));
    let start = Chase { ground, threats, stride: speed * MOVE_FRAMES / ONE, prey, pursuers, pain: 0 };
    let mut best: Option<(i32, usize)> = None;
    for first in open {
        let mut leg = start;
        for played in 1..=TURNS[TURNS.len() - 1] {
            leg.play(first);
            for second in (first..first + 16).step_by(2).filter(|_| TURNS.contains(&played)) {
                let to_beat = best.map_or(i32::MIN, |(score, _)| score);
                let (mut chase, mut moves) = (leg, played);
                while moves < MOVES && FAR_ENOUGH + ROOM_ENOUGH - chase.pain > to_beat {
                    chase.play(second);
                    moves += 1;
                }
                let score = chase.score(second);
                if score > to_beat {
                    best = Some((score, first));
                }
            }
        }
    }
    best.map(|(_, direction)| direction)
}
