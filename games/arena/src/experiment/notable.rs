//! The longest and the closest of the sampled battles, and the biggest upset.

use std::cmp::Reverse;

use sandtable_core::experiment::{MetricId, MetricKind};
use sandtable_core::report::format_value;

use super::outcomes::Outcomes;
use super::sampled::{MARGIN_SCALE, SampledBattles};
use crate::engine::runner::Ending;

/// The search has an eighth of a pilot's battles, but at least this many if the pilot has them.
const SEARCHED_MIN: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Merit {
    Longest,
    Closest,
    Upset,
}

impl Merit {
    /// Its name in JSON.
    pub(super) fn key(self) -> &'static str {
        ["longest", "closest", "upset"][self as usize]
    }

    pub(super) fn title(self) -> &'static str {
        ["The longest", "The closest", "The biggest upset"][self as usize]
    }

    /// A page tells the cells of one study apart by their metrics, so each merit goes by one.
    pub(super) fn metric(self, outcomes: &Outcomes) -> MetricId {
        [outcomes.frames, outcomes.stalemates, outcomes.kinds[0].damage][self as usize]
    }
}

pub(super) struct Notable {
    pub merit: Merit,
    pub battle: u64,
    /// What happens in it, as a clause.
    pub story: String,
    /// In an upset of armies, the one that comes out ahead and the one that usually does.
    pub armies: Option<[usize; 2]>,
}

/// How many of the first battles are searched, if `played` were tallied.
pub(super) fn searched(sampled: &SampledBattles, played: u64) -> u64 {
    (sampled.pilot_battles() / 8).max(SEARCHED_MIN.min(sampled.pilot_battles())).min(played)
}

/// Battles in which nobody is hurt are never named.
pub(super) fn find(sampled: &SampledBattles, seed: u64, played: u64) -> Vec<Notable> {
    let contenders = if sampled.is_royale() { sampled.roster.len() } else { sampled.armies().len() };
    let mut search = Search { sampled, longest: None, closest: None, records: vec![Record::default(); contenders] };
    sampled.play(seed, 0..searched(sampled, played), true, |ending| search.add(ending));
    [search.longest(), search.closest(), search.upset()].into_iter().flatten().collect()
}

/// How close a battle was. The closest is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    /// A side won with this share of its HP left. It is an army, or in a royale a kind.
    Win {
        left: i64,
        winner: usize,
    },
    Draw,
    /// The two best armies of a stalemate are `gap` apart, and the better has `left`.
    Level {
        gap: i64,
        left: i64,
    },
    /// In a royale, all survivors but the healthiest have this much HP together.
    Undecided {
        others_hp: u64,
    },
}

/// What an army achieved, as its margin, or what the units of a kind did in royales, as their damage.
#[derive(Clone, Copy, Default)]
struct Record {
    sum: i64,
    count: i64,
    /// Of the battles that it led: whether it won, its score and the battle.
    best: Option<(bool, i64, Reverse<u64>)>,
}

impl Record {
    fn mean(self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }
}

/// The engines finish battles in different orders, so every tie goes to the lowest number.
struct Search<'a> {
    sampled: &'a SampledBattles,
    longest: Option<(u64, Reverse<u64>)>,
    closest: Option<Reverse<(Closeness, u64)>>,
    records: Vec<Record>,
}

fn share(parts: i64) -> String {
    format_value(MetricKind::Share, parts as f64 / MARGIN_SCALE as f64)
}

impl Search<'_> {
    fn add(&mut self, ending: &Ending<'_>) {
        let closeness = if self.sampled.is_royale() { self.add_royale(ending) } else { self.add_armies(ending) };
        if ending.last_damage_frame > 0 {
            self.longest = self.longest.max(Some((ending.last_damage_frame, Reverse(ending.battle))));
            self.closest = self.closest.max(closeness.map(|closeness| Reverse((closeness, ending.battle))));
        }
    }

    fn add_royale(&mut self, ending: &Ending<'_>) -> Option<Closeness> {
        let most_dealt = ending.dealt.iter().copied().max()?;
        for (&kind, &dealt) in ending.kinds.iter().zip(ending.dealt) {
            let record = &mut self.records[usize::from(kind)];
            record.sum += i64::from(dealt);
            record.count += 1;
            if dealt == most_dealt && dealt > 0 {
                record.best = record.best.max(Some((false, dealt.into(), Reverse(ending.battle))));
            }
        }
        let (&hp, &kind) = ending.hp.iter().zip(ending.kinds).max()?;
        let (winner, others_hp) =
            (usize::from(kind), ending.hp.iter().map(|&hp| u64::from(hp)).sum::<u64>() - u64::from(hp));
        let full = self.sampled.rules().kinds[winner].stats.hp;
        match (hp, others_hp) {
            (0, _) => Some(Closeness::Draw),
            // A unit that wins without a scratch, such as a mine that nobody found, had no close call.
            (_, 0) => {
                (hp < full).then(|| Closeness::Win { left: i64::from(hp) * MARGIN_SCALE / i64::from(full), winner })
            }
            _ => Some(Closeness::Undecided { others_hp }),
        }
    }

    fn add_armies(&mut self, ending: &Ending<'_>) -> Option<Closeness> {
        let hp_left = Vec::from_iter(self.sampled.hp_left(ending));
        let (leader, &left) = hp_left.iter().enumerate().max_by_key(|&(_, hp)| hp)?;
        let (_, &second) = hp_left.iter().enumerate().filter(|&(army, _)| army != leader).max_by_key(|&(_, hp)| hp)?;
        for (army, (record, hp)) in self.records.iter_mut().zip(&hp_left).enumerate() {
            let margin = hp - if army == leader { second } else { left };
            record.sum += margin;
            record.count += 1;
            if margin > 0 {
                record.best = record.best.max(Some((second == 0, margin, Reverse(ending.battle))));
            }
        }
        match (left, second) {
            (0, _) => Some(Closeness::Draw),
            (_, 0) => (left < MARGIN_SCALE).then_some(Closeness::Win { left, winner: leader }),
            _ => Some(Closeness::Level { gap: left - second, left }),
        }
    }

    fn name(&self, contender: usize) -> String {
        match self.sampled.is_royale() {
            true => format!("one {}", self.sampled.rules().kinds[contender].name),
            false => format!("army {}", contender + 1),
        }
    }

    fn longest(&self) -> Option<Notable> {
        let (frame, Reverse(battle)) = self.longest?;
        Some(Notable {
            merit: Merit::Longest,
            battle,
            story: format!("the last HP is lost in frame {frame}"),
            armies: None,
        })
    }

    fn closest(&self) -> Option<Notable> {
        let Reverse((closeness, battle)) = self.closest?;
        let story = match closeness {
            Closeness::Win { left, winner } => {
                format!("{} wins with {} of its HP left", self.name(winner), share(left))
            }
            Closeness::Draw => "nobody is left alive".into(),
            Closeness::Level { gap, left } => {
                format!("the best two armies end with {} and {} of their HP", share(left), share(left - gap))
            }
            Closeness::Undecided { others_hp } => format!("a stalemate that is {others_hp} HP short of a winner"),
        };
        Some(Notable { merit: Merit::Closest, battle, story, armies: None })
    }

    fn upset(&self) -> Option<Notable> {
        let records = || self.records.iter().copied().enumerate();
        let (favourite, usual) = records().max_by(|(_, a), (_, b)| a.mean().total_cmp(&b.mean()))?;
        let candidates =
            records().filter(|(_, record)| record.mean() < usual.mean()).filter_map(|(underdog, record)| {
                let (has_won, score, Reverse(battle)) = record.best?;
                let surprise =
                    if self.sampled.is_royale() { score as f64 / record.mean() } else { score as f64 - record.mean() };
                Some((has_won, surprise, underdog, score, battle))
            });
        let (has_won, surprise, underdog, score, battle) =
            candidates.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        let (name, is_royale) = (self.name(underdog), self.sampled.is_royale());
        let story = match has_won {
            _ if is_royale => format!("{name} deals the most damage, {score}, which is {surprise:.1} times its usual"),
            true => format!("{name}, which is usually behind, wins with {} of its HP left", share(score)),
            false => format!("{name}, which is usually behind, ends {} ahead in HP left", share(score)),
        };
        Some(Notable { merit: Merit::Upset, battle, story, armies: (!is_royale).then_some([underdog, favourite]) })
    }
}
