//! Battles worth watching: for each way that a study's battles end, the one of median length.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sandtable_core::experiment::{Engine, NotableBattle};

use super::duel::{Duel, counter, end_counter};
use super::lineup;
use super::sampled::SampledBattles;
use crate::engine::runner::Job;
use crate::geometry::Tile;
use crate::rules::Rules;

const SEARCHED_MAX: u64 = 1 << 14;
const SHOWN_MAX: usize = 3;

/// The last blow and the number of each battle in which a blow fell, by whether it had a winner and how it ended.
#[derive(Default)]
struct Ends(BTreeMap<(bool, String), Vec<(u64, u64)>>);

impl Ends {
    fn add(&mut self, winner: Result<String, &str>, last_blow: u64, battle: u64) {
        let end = (winner.is_ok(), winner.map_or_else(String::from, |winner| format!("{winner} wins")));
        if last_blow > 0 {
            self.0.entry(end).or_default().push((last_blow, battle));
        }
    }

    /// Among battles of the median length, the one with the least `drawback` is shown.
    fn highlights(self, drawback: impl Fn(u64) -> u32) -> Vec<NotableBattle> {
        let mut ends = Vec::from_iter(self.0);
        ends.sort_by_key(|(_, battles)| Reverse(battles.len()));
        let (mut highlights, mut favourite_seen) = (Vec::new(), false);
        for ((won, end), mut battles) in ends.into_iter().take(SHOWN_MAX) {
            battles.sort_unstable();
            let rank = match highlights.len() {
                0 => "Typical",
                _ if won && favourite_seen => "Upset",
                _ => "Rarer",
            };
            favourite_seen |= won;
            let median = battles[battles.len() / 2].0;
            let typical = battles.iter().filter(|(last_blow, _)| *last_blow == median).map(|&(_, battle)| battle);
            let best = typical.min_by_key(|&battle| drawback(battle));
            highlights.extend(best.map(|battle| NotableBattle { label: format!("{rank}: {end}"), battle }));
        }
        if highlights.is_empty() {
            highlights.push(NotableBattle { label: "Typical: nobody is hurt".into(), battle: 0 });
        }
        highlights
    }
}

pub(super) fn of_duel(duel: Duel, rules: &Rules, engine: Engine, seed: u64) -> Vec<NotableBattle> {
    let study = duel.study(rules);
    // A prime stride visits placements all over the board, and none twice.
    let number = |index: u64| index * 1_000_003 % study.battles;
    let job = Job { battles: 0..study.battles.min(study.batch).min(SEARCHED_MAX), ..Job::default() };
    let name = |kind: usize| format!("{}{}", if duel.a == duel.b { "one " } else { "" }, rules.kinds[kind].name);
    let mut ends = Ends::default();
    let lineup = |index| lineup::duel(rules.board, seed, number(index));
    duel.runner(rules, engine).play(&job, lineup, |ending| {
        let winner = match end_counter(ending) {
            counter::DRAWS => Err("both die"),
            counter::STALEMATES => Err("a stalemate"),
            counter::WINS => Ok(name(duel.a)),
            _ => Ok(name(duel.b)),
        };
        ends.add(winner, ending.last_blow, number(ending.battle));
    });
    let centre = Tile::new(rules.board.width as i32 / 2, rules.board.height as i32 / 2);
    ends.highlights(|battle| lineup::duel(rules.board, seed, battle).map(|unit| (unit.at - centre).manhattan()).sum())
}

pub(super) fn of_melee(melee: &SampledBattles, seed: u64) -> Vec<NotableBattle> {
    let mut ends = Ends::default();
    let searched = melee.battles.min(melee.batch(melee.runner.is_fast())).min(SEARCHED_MAX);
    melee.play(seed, 0..searched, false, |ending| {
        let sides: Vec<i64> = match melee.armies() {
            [] => ending.hp.iter().map(|&hp| hp.into()).collect(),
            _ => melee.hp_left(ending).collect(),
        };
        let winner = match Vec::from_iter((0..sides.len()).filter(|&side| sides[side] > 0))[..] {
            [] => Err("all die"),
            [_] if melee.armies().is_empty() => Ok("one unit".into()),
            [army] => Ok(format!("army {}", army + 1)),
            _ => Err("a stalemate"),
        };
        ends.add(winner, ending.last_blow, ending.battle);
    });
    ends.highlights(|_| 0)
}
