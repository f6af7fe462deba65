//! How each unit of a battle spends its frames and its shots. The causes in a report are read from these counts.

use std::ops::{Index, IndexMut};

use super::{Battle, Event, Order, Reason, Scene};
use crate::geometry::Tile;
use crate::rules::zone::Zone;
use crate::rules::{Kind, Rules};

/// Saved tallies depend on this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Units,
    Deaths,
    /// Frames that it began alive. The next six are parts of these.
    Frames,
    /// It did nothing, and no cooldown or slow pace held it back.
    Idle,
    /// It saw no enemy.
    Blind,
    /// It had no target, and saw an enemy inside its minimum range.
    TooClose,
    /// It had no target, and saw enemies only elsewhere outside its zone.
    OutOfZone,
    Fleeing,
    ChangingMode,
    /// Attacks and explosions.
    Shots,
    Explosions,
    /// Shots that hit nobody.
    Misses,
    /// Misses whose target had moved to a tile other than the one aimed at.
    Dodged,
    /// Its hits that a shield cancelled.
    Absorbed,
    /// Shots that were aimed at it.
    AimedAt,
    /// The part of those that came in a frame in which it stayed on its tile.
    AimedAtStill,
    HitsTakenInSiege,
    /// 1 if it hit an enemy or was hit by one.
    Fights,
    /// 1 if it hit an enemy in an earlier frame than any hit it.
    StruckFirst,
    /// HP that it lost to hits.
    Wounds,
    /// HP that it lost to the ring.
    Burns,
}

/// The counts of one unit, or their sum over many.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conduct(pub [u64; Self::COUNTS]);

impl Conduct {
    pub(crate) const COUNTS: usize = Count::Burns as usize + 1;

    pub(crate) fn add_to(&self, sums: &mut [u64]) {
        sums.iter_mut().zip(self.0).for_each(|(sum, count)| *sum += count);
    }

    pub(crate) fn share(&self, part: Count, whole: Count) -> Option<f64> {
        (self[whole] > 0).then(|| self[part] as f64 / self[whole] as f64)
    }
}

impl Index<Count> for Conduct {
    type Output = u64;

    fn index(&self, count: Count) -> &u64 {
        &self.0[count as usize]
    }
}

impl IndexMut<Count> for Conduct {
    fn index_mut(&mut self, count: Count) -> &mut u64 {
        &mut self.0[count as usize]
    }
}

/// What happened to one unit in one frame.
#[derive(Clone, Copy, Default)]
struct Moment {
    target: Option<usize>,
    missed_at: Option<Tile>,
    moved: bool,
    has_hit: bool,
    hits_taken: u64,
}

/// The distances below which a kind can aim at nothing.
#[derive(Clone, Copy)]
struct MinimumRange {
    manhattan: u32,
    reach: u32,
}

impl MinimumRange {
    fn of(kind: &Kind) -> Self {
        let nearest = |distance: fn(Tile) -> u32| kind.zone_within(u32::MAX).map(distance).min().unwrap_or(0);
        match &kind.zone {
            Zone::Ring(distances) => Self { manhattan: *distances.start(), reach: 0 },
            Zone::Drawn { .. } => Self { manhattan: nearest(Tile::manhattan), reach: nearest(Tile::reach) },
        }
    }

    fn contains(self, offset: Tile) -> bool {
        offset.manhattan() < self.manhattan || offset.reach() < self.reach
    }
}

/// Plays the frames of a battle, and keeps count.
pub(crate) struct Observer {
    /// One for each kind.
    minimum_ranges: Vec<MinimumRange>,
    sides: Vec<u32>,
    moments: Vec<Moment>,
    conduct: Vec<Conduct>,
}

impl Observer {
    pub(crate) fn new(rules: &Rules) -> Self {
        let minimum_ranges = rules.kinds.iter().map(MinimumRange::of).collect();
        Self { minimum_ranges, sides: Vec::new(), moments: Vec::new(), conduct: Vec::new() }
    }

    /// Forgets the last battle. The new one must be at frame 0.
    pub(crate) fn start(&mut self, battle: &Battle) {
        let mut blank = Conduct::default();
        blank[Count::Units] = 1;
        self.sides = battle.units().iter().map(|unit| unit.side).collect();
        self.moments = vec![Moment::default(); self.sides.len()];
        self.conduct = vec![blank; self.sides.len()];
    }

    /// Each unit's counts so far.
    pub(crate) fn conduct(&self) -> &[Conduct] {
        &self.conduct
    }

    /// Plays one frame, and passes its events on.
    pub(crate) fn step(&mut self, battle: &mut Battle, events: &mut dyn FnMut(Event)) {
        self.moments.fill(Moment::default());
        battle.survey(|scene| battle.living().for_each(|(id, _)| self.count_frame(scene, id)));
        battle.step_unchecked(&[], &mut |event| {
            self.count_event(event);
            events(event);
        });
        (0..self.moments.len()).for_each(|id| self.count_moment(battle, id));
    }

    fn count_frame(&mut self, scene: &Scene<'_>, id: usize) {
        let (unit, intent, conduct) = (&scene.units[id], scene.intent(id), &mut self.conduct[id]);
        conduct[Count::Frames] += 1;
        conduct[Count::Idle] +=
            u64::from(intent.order == Order::Wait && unit.reload_frames == 0 && unit.rest_frames == 0);
        match intent.reason {
            Reason::Targets(target) => self.moments[id].target = (intent.order != Order::Wait).then_some(target),
            Reason::Detects | Reason::Annihilates => {}
            Reason::Flees(_) => conduct[Count::Fleeing] += 1,
            Reason::Sieges if !unit.sieged => conduct[Count::ChangingMode] += 1,
            _ => {
                let (kind, minimum, mut count) =
                    (scene.kind_of(id), self.minimum_ranges[unit.placed.kind], Count::Blind);
                scene.each_seen(id, |other| {
                    let is_too_close =
                        count == Count::TooClose || minimum.contains(scene.expected_tile(kind, other) - unit.at);
                    count = if is_too_close { Count::TooClose } else { Count::OutOfZone };
                });
                conduct[count] += 1;
            }
        }
    }

    fn count_event(&mut self, event: Event) {
        match event {
            Event::Moved { unit, .. } => self.moments[unit].moved = true,
            Event::Attacked(attack) => {
                self.conduct[attack.by][Count::Shots] += 1;
                self.conduct[attack.by][Count::Explosions] += u64::from(attack.explosion);
            }
            Event::Missed(attack) => self.moments[attack.by].missed_at = Some(attack.at),
            Event::Burned { unit, amount } => self.conduct[unit][Count::Burns] += u64::from(amount),
            Event::Damaged { unit, by, amount } => {
                self.conduct[unit][Count::Wounds] += u64::from(amount);
                self.count_hit(unit, by);
            }
            Event::Shielded { unit, by } => {
                self.conduct[by][Count::Absorbed] += 1;
                self.count_hit(unit, by);
            }
            Event::Died { unit } => self.conduct[unit][Count::Deaths] += 1,
            _ => {}
        }
    }

    fn count_hit(&mut self, unit: usize, by: usize) {
        if self.sides[unit] != self.sides[by] {
            self.moments[by].has_hit = true;
            self.moments[unit].hits_taken += 1;
        }
    }

    /// Counts what is known only once the frame is over.
    fn count_moment(&mut self, battle: &Battle, id: usize) {
        let Moment { target, missed_at, has_hit, hits_taken, .. } = self.moments[id];
        if let Some(target) = target {
            let has_moved = self.moments[target].moved;
            self.conduct[target][Count::AimedAt] += 1;
            self.conduct[target][Count::AimedAtStill] += u64::from(!has_moved);
            let is_dodged = has_moved && missed_at.is_some_and(|at| at != battle.units()[target].at);
            self.conduct[id][Count::Dodged] += u64::from(is_dodged);
        }
        let conduct = &mut self.conduct[id];
        conduct[Count::Misses] += u64::from(missed_at.is_some());
        conduct[Count::HitsTakenInSiege] += hits_taken * u64::from(battle.units()[id].sieged);
        if conduct[Count::Fights] == 0 && (has_hit || hits_taken > 0) {
            conduct[Count::Fights] = 1;
            conduct[Count::StruckFirst] = u64::from(hits_taken == 0);
        }
    }
}
