//! The Terran bot, written once against [`World`].

mod army;
mod charge;
mod chase;
mod classic;
mod dodge;
mod economy;
mod flight;
mod improved;
mod jobs;
pub mod kite;
mod ledger;
mod scene;
mod sites;
mod survey;
pub mod target;
mod world;

use self::classic::Classic;
use self::improved::Improved;
pub use self::jobs::Job;
pub use self::ledger::Intent;
use self::ledger::Ledger;
pub use self::scene::Roster;
use self::scene::{Scene, Sightings};
use self::survey::Survey;
pub use self::world::{Activity, Owner, Seen, Stock, World};
use crate::engine::order::{Command, Order, UnitId};
use crate::geometry::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The original bot, flaws included. By default it thinks every 24 frames.
    Classic {
        think_frames: u32,
    },
    Improved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub style: Style,
    /// Decides which workers `classic` draws to build.
    pub seed: u64,
    /// Attack from the first frame, as in a skirmish.
    pub fight_at_once: bool,
}

#[derive(Clone)]
enum Brain {
    Classic(Classic),
    Improved(Improved),
}

/// One side's player for one game.
#[derive(Clone)]
pub struct Bot {
    roster: Roster,
    sightings: Sightings,
    survey: Survey,
    ledger: Ledger,
    brain: Brain,
}

impl Bot {
    /// Reads the map, so `world` must show the game's first frame or a later one.
    pub fn new(world: &impl World, options: Options) -> Self {
        let brain = match options.style {
            Style::Classic { think_frames } => Brain::Classic(Classic::new(think_frames, options)),
            Style::Improved => Brain::Improved(Improved::new(options)),
        };
        let (roster, survey) = (Roster::of(world.catalog()), Survey::new(world));
        Self { roster, sightings: Sightings::default(), survey, ledger: Ledger::default(), brain }
    }

    /// The orders of this frame. Call it once in every frame, and give each of them.
    pub fn think(&mut self, world: &dyn World) -> &[Command] {
        self.ledger.open(world.frame(), world.latency());
        if matches!(&self.brain, Brain::Classic(classic) if classic.rests(world.frame())) {
            return &[];
        }
        self.sightings.refresh(world);
        self.survey.refresh(world, &self.sightings);
        let scene = Scene::new(world, &self.roster, &self.sightings, &self.survey);
        match &mut self.brain {
            Brain::Classic(classic) => classic.think(&scene, &mut self.ledger),
            Brain::Improved(improved) => improved.think(&scene, &mut self.ledger),
        }
        self.ledger.commands()
    }

    /// Tells it that one of this frame's orders was refused, so that it does not count on that order.
    pub fn hear_refusal(&mut self, command: Command) {
        self.ledger.retract(command);
    }

    /// The order that it believes a unit to be carrying out.
    pub fn standing_order(&self, unit: &Seen) -> Option<Order> {
        self.ledger.standing(unit)
    }

    /// What it last decided for a fighting unit.
    pub fn intent(&self, unit: UnitId) -> Option<Intent> {
        self.ledger.intent(unit)
    }

    /// A worker's job.
    pub fn job(&self, worker: UnitId) -> Option<Job> {
        match &self.brain {
            Brain::Classic(classic) => classic.jobs.of(worker),
            Brain::Improved(improved) => improved.economy.jobs.of(worker),
        }
    }

    /// Where it believes the enemy to be.
    pub fn enemy_base(&self) -> Option<Point> {
        match &self.brain {
            Brain::Classic(classic) => classic.enemy_base,
            Brain::Improved(_) => self.survey.enemy_buildings().next().map(|building| building.at),
        }
    }
}
