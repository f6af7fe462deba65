//! Keeps the lanes full of battles that have about the same number of units left.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::group::{self, Group};
use crate::record::{Record, SlotRanges, row};
use crate::tables::Tables;
use crate::vector::Lanes;
use crate::{Battles, FRAME_LIMIT, Job, MAX_UNITS, frame, transpose};

/// A record of dead units, for the lanes of a group that is not full.
const EMPTY: u32 = 0;
/// Short rounds spend more time on regrouping, and long ones on dead units. Any length from 6 to 10 is as fast.
const ROUND_FRAMES: u8 = 10;
const QUEUES: usize = (MAX_UNITS + 1) * (MAX_UNITS + 1);

struct Scheduler<'a> {
    job: &'a Job,
    battles: &'a mut dyn Battles,
    records: Vec<Record>,
    free: Vec<u32>,
    /// The records that wait for a round, by their numbers of living units and of actors.
    queues: Vec<Vec<u32>>,
    /// The queues that hold enough records to fill a group. A queue is listed once for each group that it can fill.
    full: Vec<usize>,
    extra_rows: Vec<usize>,
    patrol_rounds: u64,
}

#[simd]
pub(crate) fn play<S: Simd, const WIDE: bool>(simd: S, tables: &Tables, job: &Job, battles: &mut dyn Battles) {
    let lanes = Lanes::<S>::COUNT;
    let mut group = Group::<S, WIDE>::new(simd, tables, job);
    // About half a group waits in each of some 70 queues. Reserving that saves copying the records as they grow.
    let mut records =
        Vec::with_capacity((job.battles.end.saturating_sub(job.battles.start)).min(48 * lanes as u64) as usize + 1);
    records.push(Record::default());
    let mut scheduler = Scheduler {
        job,
        battles,
        records,
        free: Vec::new(),
        queues: vec![Vec::new(); QUEUES],
        full: Vec::new(),
        extra_rows: extra_rows(tables, job),
        patrol_rounds: patrol_rounds(tables),
    };
    let mut unplayed = job.battles.clone();
    let mut members = Vec::with_capacity(lanes);
    loop {
        members.clear();
        if let Some(queue) = scheduler.full.pop() {
            let queue = &mut scheduler.queues[queue];
            members.extend(queue.drain(queue.len() - lanes..));
        } else if let Some(battle) = unplayed.next() {
            scheduler.spawn(simd, tables, battle);
            continue;
        } else {
            scheduler.take_leftovers(&mut members, lanes);
            if members.is_empty() {
                return;
            }
        }
        scheduler.play_round(simd, &mut group, &mut members);
    }
}

impl Scheduler<'_> {
    #[inline(always)]
    fn spawn<S: Simd>(&mut self, simd: S, tables: &Tables, battle: u64) {
        let member = self.free.pop().unwrap_or_else(|| {
            self.records.push(Record::default());
            self.records.len() as u32 - 1
        });
        if self.records[member as usize].spawn(simd, tables, battle, self.battles) {
            self.enqueue(member, Lanes::<S>::COUNT);
        } else {
            self.free.push(member);
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, member: u32, lanes: usize) {
        let SlotRanges { living, actors, .. } = self.records[member as usize].ranges;
        let queue = usize::from(living) * (MAX_UNITS + 1) + usize::from(actors);
        self.queues[queue].push(member);
        if self.queues[queue].len().is_multiple_of(lanes) {
            self.full.push(queue);
        }
    }

    /// Fills a group from several queues, those with the most units first. It is for the end of a job, when no queue
    /// is full and no battle is left to spawn.
    fn take_leftovers(&mut self, members: &mut Vec<u32>, lanes: usize) {
        for queue in self.queues.iter_mut().rev().filter(|queue| !queue.is_empty()) {
            members.extend(queue.drain(queue.len().saturating_sub(lanes - members.len())..));
            if members.len() == lanes {
                return;
            }
        }
    }

    #[inline(always)]
    fn play_round<S: Simd, const WIDE: bool>(
        &mut self,
        simd: S,
        group: &mut Group<'_, S, WIDE>,
        members: &mut Vec<u32>,
    ) {
        let (count, frames) = (members.len(), ROUND_FRAMES);
        let last_frame = self.job.frames.unwrap_or(FRAME_LIMIT);
        let mut ranges = SlotRanges { first_trap: u8::MAX, actors: 0, living: 0 };
        for (&member, frames_left) in members.iter().zip(group.frames_left.bytes_mut()) {
            let record = &self.records[member as usize];
            let own = record.ranges;
            let first_trap = if own.first_trap < own.living { own.first_trap } else { u8::MAX };
            ranges.first_trap = ranges.first_trap.min(first_trap);
            (ranges.actors, ranges.living) = (ranges.actors.max(own.actors), ranges.living.max(own.living));
            *frames_left = (last_frame - record.frames).min(frames.into()) as u8;
        }
        group.ranges = ranges;
        members.resize(Lanes::<S>::COUNT, EMPTY);

        transpose::gather(simd, &self.records, members, &self.extra_rows, &mut group.columns);
        group::unpack(simd, group);
        frame::play_round(simd, group, frames);
        group::pack(simd, group);
        transpose::scatter(simd, &mut self.records, &members[..count], &self.extra_rows, &mut group.columns);

        for (lane, &member) in members[..count].iter().enumerate() {
            let record = &mut self.records[member as usize];
            let last_damage_frame = group.last_damage_frame.bytes()[lane];
            record.last_damage_frame = if last_damage_frame > 0 {
                record.frames + u64::from(last_damage_frame)
            } else {
                record.last_damage_frame
            };
            record.frames += u64::from(frames);
            let changed = group.last_change.bytes()[lane] > 0;
            let over = group.over.bytes()[lane] != 0 || (!changed && record.recurs(self.patrol_rounds));
            if over || record.frames >= last_frame {
                record.finish(self.job, !over && self.job.frames.is_none(), self.battles);
                self.free.push(member);
                continue;
            }
            if changed {
                record.forget_landmark();
                record.move_dead_to_back(simd, &self.extra_rows);
            }
            self.enqueue(member, Lanes::<S>::COUNT);
        }
    }
}

/// The rows of a record that this job uses beyond the basic ones.
fn extra_rows(tables: &Tables, job: &Job) -> Vec<usize> {
    let optional: [(bool, &[usize]); 6] = [
        (tables.kind_pages > 1, &[row::KIND_PAGE]),
        (tables.wide, &[row::HP_HIGH]),
        (job.teams, &[row::SIDE]),
        (tables.timers, &[row::RELOAD, row::REST]),
        (job.attribution, &[row::KILLS, row::DEALT, row::DEALT + 1]),
        (job.attribution && tables.wide, &[row::DEALT + 2]),
    ];
    optional.iter().filter(|(used, _)| *used).flat_map(|(_, rows)| *rows).copied().collect()
}

/// How many rounds it takes until a patrol ends a round on the same tile, with the same heading.
fn patrol_rounds(tables: &Tables) -> u64 {
    let period = 2 * u64::from(tables.width.max(2) - 1);
    (1..period).find(|rounds| (rounds * u64::from(ROUND_FRAMES)).is_multiple_of(period)).unwrap_or(period)
}
