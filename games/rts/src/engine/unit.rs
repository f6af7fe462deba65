//! One unit's state.

use crate::engine::damage::Health;
use crate::engine::motion::Motion;
use crate::engine::order::UnitId;
use crate::geometry::{Point, Rect};
use crate::rules::catalog::KindId;

/// The team of resources.
pub(crate) const NEUTRAL: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub struct Unit {
    pub kind: KindId,
    pub(crate) team: u8,
    /// False for the dead, a patch that is used up and a geyser under a refinery.
    pub present: bool,
    /// Its position, in 256ths of a pixel.
    pub(crate) position: Point,
    pub body: Rect,
    pub(crate) motion: Motion,
    pub health: Health,
    /// Its energy, in 256ths.
    pub energy: i32,
    pub(crate) task: Task,
    /// The enemy that it fights.
    pub target: Option<UnitId>,
    /// The frame at which it can fire again.
    pub(crate) ready_at: u32,
    /// The frame at which it next looks for a target.
    pub(crate) look_at: u32,
    /// A bit for each team that may attack it.
    pub(crate) exposed_to: u8,
    pub(crate) route: Route,
    /// The frames of work that it still needs.
    pub unbuilt: u32,
    pub mines: u32,
    /// Whether it is one of the units that its side loses without.
    pub(crate) vital: bool,
    pub(crate) care: Care,
    pub(crate) cargo: Cargo,
    pub(crate) deposit: Deposit,
    /// A building's add-on, or the geyser under a refinery.
    pub(crate) attached: Option<UnitId>,
    /// The tile that its field of view is centred on.
    pub(crate) sees_from: Option<Point>,
}

impl Unit {
    /// Its position, in pixels.
    #[inline]
    pub fn at(&self) -> Point {
        Point::new(self.position.x >> 8, self.position.y >> 8)
    }

    /// Its team. A resource has none.
    pub fn team(&self) -> Option<u8> {
        (self.team != NEUTRAL).then_some(self.team)
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.unbuilt == 0
    }

    /// Whether it found no way forward or to the side when it last tried to walk.
    pub fn is_hemmed_in(&self) -> bool {
        self.route.stuck > 0
    }

    pub fn is_hidden(&self) -> bool {
        self.task == Task::Hidden
    }

    /// Whether `team` may attack it, fog aside.
    #[inline]
    pub(crate) fn is_foe_of(&self, team: u8) -> bool {
        self.exposed_to & 1 << team != 0
    }
}

/// What a unit is doing. Its points are places that it can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Idle,
    Move(Point),
    AttackMove(Point),
    Attack(UnitId),
    Gather {
        source: UnitId,
        stage: Stage,
    },
    /// On its way to `stand` beside a site.
    Build {
        kind: KindId,
        tile: Point,
        stand: Point,
    },
    /// A worker at a building, or a building at its add-on.
    Construct(UnitId),
    Train {
        kind: KindId,
        until: u32,
    },
    Research {
        until: u32,
    },
    Lay(Point),
    /// A mine that is not yet hidden.
    Arming {
        until: u32,
    },
    Hidden,
    /// A mine that has woken.
    Chase(UnitId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Going,
    Queueing,
    Working { until: u32 },
    Returning { depot: UnitId },
}

/// How a unit is getting where it goes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Route {
    /// Where it heads while it has no clear line.
    pub(crate) waypoint: Option<Point>,
    /// The frame at which it next checks its way.
    pub(crate) plan_at: u32,
    /// While it follows the edge of an obstacle: 1 if it turned clockwise, and -1 if anticlockwise. Otherwise it is 0.
    pub(crate) turned: i8,
    /// Which of eight directions it last took along that edge.
    pub(crate) heading: u8,
    /// Frames for which it has found no step forward or to the side.
    pub(crate) stuck: u8,
    /// Frames lost to obstacles since it last made headway.
    pub(crate) delay: u16,
    /// How far its goal was when it last made headway, in pixels. It is 0 before the first step.
    pub(crate) remaining: u16,
}

/// The last frames in which a unit healed another and was healed, or 0 for never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Care {
    pub(crate) given_at: u32,
    pub(crate) received_at: u32,
}

/// What a worker carries.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cargo {
    pub(crate) minerals: u32,
    pub(crate) gas: u32,
    /// The frame at which its round trip began.
    pub(crate) since: u32,
}

/// What a patch, geyser or refinery holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deposit {
    pub(crate) amount: u32,
    /// The frame at which it can serve the next worker.
    pub(crate) free_at: u32,
    /// The workers that gather here.
    pub(crate) crew: u32,
}
