//! The frames of one battle, in bounded memory however long it lasts.

use std::rc::Rc;

use sandtable_core::game::{Event, Until, advance};
use sandtable_core::picture::{Figure, Inspection, Mark, Picture};
use sandtable_core::{Diagnostic, Ending, Events, Game};

use crate::Highlight;

const MOST_STEPS: usize = 1_000_000;
const MOST_FRAMES: usize = 4_000;
/// A frame's weight is a rough measure of its memory: about one for each piece, mark and line of an inspection.
const MOST_WEIGHT: usize = 600_000;
/// About how many packed bytes a unit of weight takes. Inspections are dropped once they are unlikely to fit.
const BYTES_PER_WEIGHT: usize = 6;
const ALWAYS_INSPECTED_WEIGHT: usize = 40_000;
const EVENTS_PER_STEP: usize = 60;
const EVENTS_PER_THINNED_FRAME: usize = 12;

pub(super) struct Recording {
    /// The start, each `stride`th step, and the end.
    pub(super) frames: Vec<Frame>,
    pub(super) stride: usize,
    /// Whether the frames still hold an inspection of each piece.
    pub(super) inspected: bool,
    pub(super) ending: Ending,
    weight: usize,
    /// The weight above which inspections are dropped.
    inspected_weight: usize,
}

pub(super) struct Frame {
    pub(super) step: usize,
    pub(super) number: u64,
    /// The picture without its ground, which is kept apart so that frames can share it.
    pub(super) picture: Picture,
    pub(super) ground: Rc<[Mark]>,
    /// One for each piece, or none at all.
    pub(super) inspections: Vec<Inspection>,
    pub(super) log: Log,
}

/// What happened since the last recorded frame. Each event has the number of the game's frame.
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

impl Recording {
    pub(super) fn record(highlight: &Highlight, room: usize) -> Result<Self, Diagnostic> {
        let mut game = (highlight.start)()?;
        let inspected_weight = (room / BYTES_PER_WEIGHT).max(ALWAYS_INSPECTED_WEIGHT);
        let ending = Ending::undecided("The recording stops here, before the battle is decided.");
        let mut recording =
            Self { frames: Vec::new(), stride: 1, inspected: true, ending, weight: 0, inspected_weight };
        let (mut events, mut log, mut step) = (Events::kept(), Log::default(), 0);
        recording.add_frame(&*game, step, Log::default());
        while step < MOST_STEPS {
            if recording.inspected
                && highlight.steps.as_ref().is_some_and(|steps| step < steps.len())
                && !game.is_over()
            {
                // The bots plan this step too, so that an inspection can show their reasons. Their orders are dropped.
                game.bot_actions();
            }
            let stepped = match &highlight.steps {
                Some(steps) => steps.get(step).map(|actions| game.step(actions, &mut events)).transpose()?.is_some(),
                None => advance(&mut *game, Until::End, &mut events)?.is_some(),
            };
            if !stepped {
                break;
            }
            step += 1;
            log.events.extend(events.take().into_iter().map(|event| (game.frame(), event)));
            log.shorten(if recording.stride == 1 { EVENTS_PER_STEP } else { EVENTS_PER_THINNED_FRAME });
            if step.is_multiple_of(recording.stride) {
                recording.add_frame(&*game, step, std::mem::take(&mut log));
            }
        }
        if recording.frames.last().is_some_and(|frame| frame.step != step) {
            recording.add_frame(&*game, step, log);
        }
        if let Some(ending) = game.ending() {
            recording.ending = ending;
        }
        Ok(recording)
    }

    fn add_frame(&mut self, game: &dyn Game, step: usize, log: Log) {
        let mut picture = game.picture();
        let ground = std::mem::take(&mut picture.ground);
        let unchanged = self.frames.last().filter(|last| *last.ground == *ground);
        let ground = unchanged.map_or_else(|| ground.into(), |last| Rc::clone(&last.ground));
        let mut frame = Frame { step, number: game.frame(), picture, ground, inspections: Vec::new(), log };
        self.weight += frame.weight(self.frames.last());
        for piece in &frame.picture.pieces {
            if self.inspected && self.weight <= self.inspected_weight {
                let inspection = game.inspect(piece.id).unwrap_or_default();
                self.weight += inspection.lines.len() + weight(&inspection.marks);
                frame.inspections.push(inspection);
            }
        }
        self.frames.push(frame);
        if self.inspected && self.weight > self.inspected_weight {
            self.forget_inspections();
        }
        let too_heavy = self.weight > MOST_WEIGHT && self.frames.len() > 2 * super::FEWEST_FRAMES;
        // Thinning waits for an odd count, since only then is the newest frame on the doubled stride.
        if (too_heavy || self.frames.len() > MOST_FRAMES) && self.frames.len() % 2 == 1 {
            self.thin(2);
        }
    }

    pub(super) fn forget_inspections(&mut self) {
        self.inspected = false;
        self.frames.iter_mut().for_each(|frame| frame.inspections = Vec::new());
    }

    /// Keeps the first frame, every `factor`th and the last. The events of a dropped frame go to the next that is kept.
    pub(super) fn thin(&mut self, factor: usize) {
        self.stride *= factor;
        self.weight = 0;
        let last = self.frames.len() - 1;
        let mut log = Log::default();
        for (index, mut frame) in std::mem::take(&mut self.frames).into_iter().enumerate() {
            log.events.append(&mut frame.log.events);
            log.omitted += frame.log.omitted;
            log.shorten(EVENTS_PER_THINNED_FRAME);
            if index.is_multiple_of(factor) || index == last {
                frame.log = std::mem::take(&mut log);
                self.weight += frame.weight(self.frames.last());
                self.frames.push(frame);
            }
        }
    }
}

impl Frame {
    pub(super) fn has_new_ground(&self, before: Option<&Self>) -> bool {
        !before.is_some_and(|before| Rc::ptr_eq(&before.ground, &self.ground))
    }

    /// About how much memory it adds, not counting its inspections.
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
