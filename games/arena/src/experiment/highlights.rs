//! Battles worth watching: for each way that a study's battles end, the one of median length.

use sandtable_core::Experiment as _;
use sandtable_core::experiment::{CellBattles, Engine, NotableBattle, Study, Typical, group_by_outcome};

use super::duel::{Duel, DuelEnd};
use super::outcomes::Outcomes;
use super::sampled::SampledBattles;
use super::studies::Experiment;
use super::worth::Worth;
use super::{lineup, notable};
use crate::engine::Placement;
use crate::engine::runner::Job;
use crate::geometry::Tile;
use crate::rules::Rules;

const SEARCHED_MAX: u64 = 1 << 14;
const SHOWN_MAX: usize = 3;
/// How many royales are compared for one in which a kind is worth about its mean.
const WORTH_BATTLES: usize = 15;

/// Whether a battle had a winner, and how it ended in words.
type Outcome = (bool, String);

/// Each battle in which somebody was hit: its outcome, then its last frame with damage and its number.
#[derive(Default)]
struct Ends(Vec<(Outcome, (u64, u64))>);

impl Ends {
    /// `winner` is the winner's name, or else what happened instead.
    fn add(&mut self, winner: Result<String, &str>, last_damage_frame: u64, battle: u64) {
        let outcome = (winner.is_ok(), winner.map_or_else(String::from, |winner| format!("{winner} wins")));
        if last_damage_frame > 0 {
            self.0.push((outcome, (last_damage_frame, battle)));
        }
    }

    /// Among battles of the median length, the one with the least `drawback` is shown.
    fn highlights(mut self, drawback: impl Fn(u64) -> u32) -> Vec<NotableBattle> {
        // The engines finish battles in different orders, which must not change the choice.
        self.0.sort_unstable();
        let (mut highlights, mut favourite_seen) = (Vec::new(), false);
        for ((won, end), battles) in group_by_outcome(self.0).into_iter().take(SHOWN_MAX) {
            let rank = match highlights.len() {
                0 => "Typical",
                _ if won && favourite_seen => "Upset",
                _ => "Rarer",
            };
            favourite_seen |= won;
            let median = battles[battles.len() / 2].0;
            let typical =
                battles.iter().filter(|(last_damage_frame, _)| *last_damage_frame == median).map(|&(_, battle)| battle);
            let best = typical.min_by_key(|&battle| drawback(battle));
            highlights.extend(best.map(|battle| NotableBattle::new(format!("{rank}: {end}"), battle)));
        }
        if highlights.is_empty() {
            highlights.push(NotableBattle::new("Typical: nobody is hurt", 0));
        }
        highlights
    }
}

pub(super) fn of_duel(
    duel: &Duel,
    study: &Study,
    rules: &Rules,
    engine: Engine,
    cell: &CellBattles,
) -> Vec<NotableBattle> {
    let (seed, played) = (cell.seed, cell.tally.battles);
    // A prime stride visits placements all over the board, and none twice.
    let number = |index: u64| index * 1_000_003 % played;
    let job = Job { battles: 0..played.min(study.pilot_battles).min(SEARCHED_MAX), ..Job::default() };
    let name = |kind: usize| format!("{}{}", if duel.a == duel.b { "one " } else { "" }, rules.kinds[kind].name);
    let mut ends = Ends::default();
    let lineup = |index| lineup::duel(rules.board, seed, number(index));
    duel.runner(rules, engine).play(&job, lineup, |ending| {
        let winner = match DuelEnd::of(ending) {
            DuelEnd::Draw => Err("both die"),
            DuelEnd::Stalemate => Err("a stalemate"),
            DuelEnd::Win(side) => Ok(name([duel.a, duel.b][side])),
        };
        ends.add(winner, ending.last_damage_frame, number(ending.battle));
    });
    let centre = Tile::new(rules.board.width as i32 / 2, rules.board.height as i32 / 2);
    ends.highlights(|battle| lineup::duel(rules.board, seed, battle).map(|unit| (unit.at - centre).manhattan()).sum())
}

/// A royale in which the cell's kind is the first unit, whose deeds are what its worth counts.
pub(super) fn of_worth(experiment: &Experiment, worth: &Worth, cell: &CellBattles) -> Vec<NotableBattle> {
    let kind = worth.0.iter().position(|&metric| Some(metric) == cell.metric).unwrap_or(0);
    let (sampled, name) = (&experiment.sampled, &experiment.sampled.rules().kinds[kind].name);
    // Where the kind is the first unit anyway, the battle's number alone opens it.
    let leads = |&battle: &u64| sampled.royale(cell.seed, battle).next().is_some_and(|unit| unit.kind == kind);
    let typical = Typical { wins: &[], score: worth.0[kind], compared: WORTH_BATTLES };
    let found = typical.find_among(experiment, cell, (0..cell.tally.battles).filter(leads));
    if let Some(found) = found.first() {
        return vec![NotableBattle::new(format!("Typical for {name}, which is unit 0"), found.battle)];
    }
    let mut file = experiment.battle(cell.study, cell.seed, 0);
    file["units"][0] = experiment.entry(&sampled.roster, Placement { kind, ..sampled.lineup(cell.seed, 0)[0] }).brief();
    vec![NotableBattle { variant: Some(file), ..NotableBattle::new(format!("With {name} as unit 0"), 0) }]
}

/// The battle of a row of "Battles worth opening".
pub(super) fn of_merit(sampled: &SampledBattles, outcomes: &Outcomes, cell: &CellBattles) -> Vec<NotableBattle> {
    let mut found = notable::find(sampled, cell.seed, cell.tally.battles).into_iter();
    match found.find(|found| Some(found.merit.metric(outcomes)) == cell.metric) {
        Some(found) => vec![NotableBattle::new(format!("{}: {}", found.merit.title(), found.story), found.battle)],
        None => of_sampled(sampled, cell),
    }
}

pub(super) fn of_sampled(sampled: &SampledBattles, cell: &CellBattles) -> Vec<NotableBattle> {
    let mut ends = Ends::default();
    let searched = cell.tally.battles.min(sampled.pilot_battles()).min(SEARCHED_MAX);
    sampled.play(cell.seed, 0..searched, false, |ending| {
        let sides: Vec<i64> = match sampled.armies() {
            [] => ending.hp.iter().map(|&hp| hp.into()).collect(),
            _ => sampled.hp_left(ending).collect(),
        };
        let winner = match Vec::from_iter((0..sides.len()).filter(|&side| sides[side] > 0))[..] {
            [] => Err("all die"),
            [_] if sampled.is_royale() => Ok("one unit".into()),
            [army] => Ok(format!("army {}", army + 1)),
            _ => Err("a stalemate"),
        };
        ends.add(winner, ending.last_damage_frame, ending.battle);
    });
    ends.highlights(|_| 0)
}
