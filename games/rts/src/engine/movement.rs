//! Walking and flying: along a path around what is fixed, and along the edges of bodies that are in the way.

use super::Battle;
use super::bodies::SOLID;
use super::unit::{Route, Task};
use crate::engine::order::UnitId;
use crate::geometry::{ONE, Point, Rect, along};
use crate::rules::spec::Trait;

/// How often a walker checks its way around walls and buildings.
const PLAN_FRAMES: u32 = 8;
/// A walker that is hemmed in waits this long for the way to clear, and only then backs out.
const WAIT_FRAMES: u8 = 6;
/// It backs out for no longer than this before it tries forward again.
const BACK_OUT_FRAMES: u8 = 48;
/// A unit gives up a move once the frames lost to a crowd exceed this plus (pixels left / 10)². So it gives up soon at
/// a crowded goal, and hardly ever in a queue on the way.
const PATIENCE_FRAMES: i32 = 16;
/// A walker that is this many pixels further on, and in the clear, has made headway.
const HEADWAY: u32 = 64;
/// A worker can work at anything within this many pixels.
const WORK_RANGE: i32 = 4;

/// The move that a unit wants to make in this frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    id: UnitId,
    /// The pixels from where the unit stands to where it wants to.
    by: Point,
    /// The unit that it closes in on, if it does not head for a point.
    toward: Option<UnitId>,
}

impl Battle {
    #[inline]
    pub(super) fn head_for(&mut self, id: UnitId, goal: Point) {
        self.strides.push(Stride { id, by: goal - self.units[id.index()].at(), toward: None });
    }

    #[inline]
    pub(super) fn close_in(&mut self, id: UnitId, other: UnitId) {
        let by = self.units[id.index()].body.approach(self.units[other.index()].body);
        self.strides.push(Stride { id, by, toward: Some(other) });
    }

    pub(super) fn is_beside(&self, id: UnitId, other: UnitId) -> bool {
        self.units[id.index()].body.distance(self.units[other.index()].body) <= WORK_RANGE
    }

    pub(super) fn walk(&mut self) {
        for index in 0..self.strides.len() {
            let stride = self.strides[index];
            let can_go_on = self.take_step(stride);
            if stride.toward.is_none() {
                self.end_move_if_done(stride, can_go_on);
            }
        }
        self.strides.clear();
    }

    fn end_move_if_done(&mut self, Stride { id, by, .. }: Stride, can_go_on: bool) {
        let unit = &mut self.units[id.index()];
        let route = &mut unit.route;
        if route.remaining == 0 || by.reach().abs_diff(route.remaining.into()) >= HEADWAY && route.turned == 0 {
            (route.remaining, route.delay) = (by.reach() as u16, 0);
        }
        let is_hopeless = !can_go_on || i32::from(route.delay) > PATIENCE_FRAMES + (by.reach() / 10).pow(2);
        match unit.task {
            Task::Move(goal) | Task::AttackMove(goal) if unit.at() == goal || is_hopeless => {
                self.assign(id, Task::Idle)
            }
            Task::Lay(goal) if unit.at() != goal && is_hopeless => self.assign(id, Task::Idle),
            _ => {}
        }
    }

    /// Returns false if the unit is as near as the ground lets it come.
    #[inline]
    fn take_step(&mut self, stride: Stride) -> bool {
        let id = stride.id;
        let kind = &self.battlefield.catalog[self.units[id.index()].kind];
        let (agility, flies) = (kind.agility, kind.is(Trait::Flyer));
        if agility.top_speed == 0 {
            return false;
        }
        let by = if flies || self.ground.is_bare() { stride.by } else { self.steer(stride) };
        if by == Point::ZERO {
            return false;
        }
        let speed = self.units[id.index()].motion.drive(self.frame, by, &agility);
        if speed == 0 {
            return true;
        }
        let forward = by.times(ONE).at_most(speed);
        let unit = &self.units[id.index()];
        if flies {
            if self.ground.bounds().contains(self.body_after(id, forward)) {
                self.shift(id, forward);
            }
            return true;
        }
        self.neighbours.clear();
        if self.senses[usize::from(unit.kind.0)].solid && !matches!(unit.task, Task::Gather { .. }) {
            // Bodies that it already overlaps do not block it. That covers its own body, and units that were gathering.
            self.bodies.each_in(unit.body.grown(speed / ONE + 1), SOLID, |_, body| {
                if !body.overlaps(unit.body) {
                    self.neighbours.push(body);
                }
            });
        }
        let mut route = unit.route;
        let step = if route.turned == 0 && self.is_open(id, forward) {
            route.stuck = 0;
            Some(forward)
        } else {
            route.delay = route.delay.saturating_add(1);
            sidestep(&mut route, forward, speed, |step| self.is_open(id, step))
        };
        self.units[id.index()].route = route;
        if let Some(step) = step {
            self.shift(id, step);
        }
        true
    }

    /// The pixels to the next corner of its way.
    fn steer(&mut self, stride: Stride) -> Point {
        let unit = &self.units[stride.id.index()];
        let at = unit.at();
        if self.frame >= unit.route.plan_at || unit.route.waypoint == Some(at) {
            let waypoint = (!self.ground.is_clear(unit.body, stride.by)).then(|| {
                let goal = match stride.toward.map(|other| &self.units[other.index()]) {
                    Some(other) if self.battlefield.catalog[other.kind].is_fixture() => other.body.tiles(),
                    Some(other) => other.body.centre().tile().into(),
                    None => unit.body.shifted(stride.by).centre().tile().into(),
                };
                at + self.paths.next_stretch(&self.ground, unit.body, stride.by, goal)
            });
            let route = &mut self.units[stride.id.index()].route;
            (route.waypoint, route.plan_at) = (waypoint, self.frame + PLAN_FRAMES);
        }
        self.units[stride.id.index()].route.waypoint.map_or(stride.by, |waypoint| waypoint - at)
    }

    #[inline]
    fn body_after(&self, id: UnitId, step: Point) -> Rect {
        let unit = &self.units[id.index()];
        let fraction = Point::new(unit.position.x & (ONE - 1), unit.position.y & (ONE - 1)) + step;
        unit.body.shifted(Point::new(fraction.x >> 8, fraction.y >> 8))
    }

    #[inline(always)]
    fn is_open(&self, id: UnitId, step: Point) -> bool {
        let body = self.body_after(id, step);
        // No early exit: which neighbour is in the way is too hard for the CPU to predict.
        !self.neighbours.iter().fold(false, |blocked, other| blocked | other.overlaps(body))
            && self.ground.is_free(body)
    }

    #[inline]
    fn shift(&mut self, id: UnitId, step: Point) {
        let body = self.body_after(id, step);
        let unit = &mut self.units[id.index()];
        (unit.position, unit.body) = (unit.position + step, body);
        self.bodies.place(id, body);
    }
}

/// The nearest of eight directions, clockwise from +x.
fn octant(step: Point) -> i32 {
    let (x, y) = (step.x.abs(), step.y.abs());
    // 5/12 is the tangent of 22.6 degrees.
    let slant = i32::from(12 * y > 5 * x) + i32::from(5 * y >= 12 * x);
    let clockwise = if step.x < 0 { 4 - slant } else { slant };
    if step.y < 0 { (8 - clockwise) % 8 } else { clockwise }
}

/// A step along the edge of whatever blocks the way `forward`. It keeps the obstacle on the same side until the way is
/// open.
fn sidestep(route: &mut Route, forward: Point, speed: i32, is_open: impl Fn(Point) -> bool) -> Option<Point> {
    let ahead = octant(forward);
    let heading = |turned: i8, turn: i32| (ahead + i32::from(turned) * turn) & 7;
    let step = |turned: i8, turn: i32| along(heading(turned, turn) as usize * 2, speed);
    let widest = if route.stuck >= WAIT_FRAMES { 6 } else { 2 };
    let found = if route.turned == 0 {
        let straight = step(1, 0);
        let leans = if i64::from(straight.x) * i64::from(forward.y) >= i64::from(straight.y) * i64::from(forward.x) {
            1
        } else {
            -1
        };
        (0..=widest)
            .flat_map(|turn| [(leans, turn), (-leans, turn)])
            .skip(1)
            .find(|&(turned, turn)| is_open(step(turned, turn)))
    } else {
        let turned = ((i32::from(route.heading) - ahead) * i32::from(route.turned)) & 7;
        let least = if turned == 7 { 0 } else { (turned - 2).max(0) };
        if least == 0 && is_open(forward) {
            (route.turned, route.stuck) = (0, 0);
            return Some(forward);
        }
        (least..=widest).map(|turn| (route.turned, turn)).find(|&(turned, turn)| is_open(step(turned, turn)))
    };
    route.stuck = if found.is_some_and(|(_, turn)| turn < 2) {
        0
    } else {
        route.stuck + u8::from(found.is_none_or(|(_, turn)| turn > 2))
    };
    if route.stuck > WAIT_FRAMES + BACK_OUT_FRAMES {
        (route.turned, route.stuck) = (0, 0);
        return None;
    }
    let (turned, turn) = found?;
    (route.turned, route.heading) =
        (if turn == 0 && route.turned == 0 { -turned } else { turned }, heading(turned, turn) as u8);
    Some(step(turned, turn))
}
