//! The pictures of one battle, in bounded memory however long it lasts.

use std::rc::Rc;

use sandtable_core::game::{Event, Until, advance};
use sandtable_core::picture::{Figure, Inspection, Mark, Picture};
use sandtable_core::{Diagnostic, Events, Game};

use crate::Clip;

const MOST_STEPS: usize = 1_000_000;
const MOST_SHOTS: usize = 4_000;
/// Pieces and points of marks, over all shots.
const MOST_WEIGHT: usize = 600_000;
/// Each piece is asked what it thinks in each frame, until the answers are unlikely to fit.
const BYTES_PER_WEIGHT: usize = 6;
const ALWAYS_INSPECTED_WEIGHT: usize = 40_000;
const EVENTS_PER_STEP: usize = 60;
const EVENTS_PER_THINNED_SHOT: usize = 12;

pub(super) struct Reel {
    /// The start, each `stride`th step, and the end.
    pub(super) shots: Vec<Shot>,
    pub(super) stride: usize,
    pub(super) inspected: bool,
    /// The outcome's `end`.
    pub(super) end: String,
    weight: usize,
    inspected_weight: usize,
}

pub(super) struct Shot {
    pub(super) step: usize,
    pub(super) frame: u64,
    /// Less its ground, which shots share.
    pub(super) picture: Picture,
    pub(super) ground: Rc<[Mark]>,
    /// One for each piece, or none at all.
    pub(super) inspections: Vec<Inspection>,
    pub(super) log: Log,
}

/// What happened since the shot before, each event with its frame.
#[derive(Default)]
pub(super) struct Log {
    pub(super) events: Vec<(u64, Event)>,
    pub(super) omitted: usize,
}

impl Log {
    /// Keeps the events that matter most, in their order.
    fn shorten(&mut self, most: usize) {
        let mut excess = self.events.len().saturating_sub(most);
        self.omitted += excess;
        let dullest_first: [fn(&str) -> bool; 4] =
            [|what| what == "moved", |what| what == "damaged", |what| what != "died", |_| true];
        for is_dull in dullest_first {
            self.events.retain(|(_, event)| {
                let dropped = excess > 0 && is_dull(event.what);
                excess -= usize::from(dropped);
                !dropped
            });
        }
    }
}

impl Reel {
    pub(super) fn record(clip: &Clip, room: usize) -> Result<Self, Diagnostic> {
        let mut game = clip.game.clone();
        let inspected_weight = (room / BYTES_PER_WEIGHT).max(ALWAYS_INSPECTED_WEIGHT);
        let mut reel =
            Self { shots: Vec::new(), stride: 1, inspected: true, end: String::new(), weight: 0, inspected_weight };
        let (mut events, mut log, mut step) = (Events::kept(), Log::default(), 0);
        reel.shoot(&*game, step, Log::default());
        while step < MOST_STEPS {
            if reel.inspected && clip.steps.as_ref().is_some_and(|steps| step < steps.len()) && !game.is_over() {
                // The bots think along, so that a piece can give its reasons. Their orders are not used.
                game.bot_actions();
            }
            let stepped = match &clip.steps {
                Some(steps) => steps.get(step).map(|actions| game.step(actions, &mut events)).transpose()?.is_some(),
                None => advance(&mut *game, Until::End, &mut events)?.is_some(),
            };
            if !stepped {
                break;
            }
            step += 1;
            log.events.extend(events.take().into_iter().map(|event| (game.frame(), event)));
            log.shorten(if reel.stride == 1 { EVENTS_PER_STEP } else { EVENTS_PER_THINNED_SHOT });
            if step.is_multiple_of(reel.stride) {
                reel.shoot(&*game, step, std::mem::take(&mut log));
            }
        }
        if reel.shots.last().is_some_and(|shot| shot.step != step) {
            reel.shoot(&*game, step, log);
        }
        let until = if game.is_over() { Until::End } else { Until::Frame(game.frame()) };
        reel.end = game.outcome(until)["end"].as_str().unwrap_or_default().to_owned();
        Ok(reel)
    }

    fn shoot(&mut self, game: &dyn Game, step: usize, log: Log) {
        let mut picture = game.picture();
        let ground = std::mem::take(&mut picture.ground);
        let unchanged = self.shots.last().filter(|last| *last.ground == *ground);
        let ground = unchanged.map_or_else(|| ground.into(), |last| Rc::clone(&last.ground));
        let mut shot = Shot { step, frame: game.frame(), picture, ground, inspections: Vec::new(), log };
        self.weight += shot.weight(self.shots.last());
        for piece in &shot.picture.pieces {
            if self.inspected && self.weight <= self.inspected_weight {
                let inspection = game.inspect(piece.id).unwrap_or_default();
                self.weight += inspection.lines.len() + weight(&inspection.marks);
                shot.inspections.push(inspection);
            }
        }
        self.shots.push(shot);
        if self.inspected && self.weight > self.inspected_weight {
            self.forget_inspections();
        }
        let too_heavy = self.weight > MOST_WEIGHT && self.shots.len() > 2 * super::FEWEST_FRAMES;
        // With an odd count the newest shot is on the new stride too.
        if (too_heavy || self.shots.len() > MOST_SHOTS) && self.shots.len() % 2 == 1 {
            self.thin(2);
        }
    }

    pub(super) fn forget_inspections(&mut self) {
        self.inspected = false;
        self.shots.iter_mut().for_each(|shot| shot.inspections = Vec::new());
    }

    /// Keeps the first shot, each `factor`th and the last. The others hand on their events.
    pub(super) fn thin(&mut self, factor: usize) {
        self.stride *= factor;
        self.weight = 0;
        let last = self.shots.len() - 1;
        let mut log = Log::default();
        for (index, mut shot) in std::mem::take(&mut self.shots).into_iter().enumerate() {
            log.events.append(&mut shot.log.events);
            log.omitted += shot.log.omitted;
            log.shorten(EVENTS_PER_THINNED_SHOT);
            if index.is_multiple_of(factor) || index == last {
                shot.log = std::mem::take(&mut log);
                self.weight += shot.weight(self.shots.last());
                self.shots.push(shot);
            }
        }
    }
}

impl Shot {
    pub(super) fn has_new_ground(&self, before: Option<&Self>) -> bool {
        !before.is_some_and(|before| Rc::ptr_eq(&before.ground, &self.ground))
    }

    /// About how much memory it adds, less its inspections.
    fn weight(&self, before: Option<&Self>) -> usize {
        let ground = if self.has_new_ground(before) { weight(&self.ground) } else { 0 };
        ground + weight(&self.picture.marks) + self.picture.pieces.len() + self.picture.flight.len() / 16
    }
}

fn weight(marks: &[Mark]) -> usize {
    let numbers = |mark: &Mark| match &mark.figure {
        Figure::Line(points) => 2 * points.len(),
        Figure::Skyline(columns) => columns.len(),
        Figure::Rect { .. } | Figure::Circle { .. } => 0,
    };
    marks.iter().map(|mark| 1 + numbers(mark) / 32).sum()
}
