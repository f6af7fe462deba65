//! The duels, as tables, sentences and JSON.

use std::collections::BTreeMap;

use sandtable_core::Sort;
use sandtable_core::experiment::{CounterId, Estimate, MetricKind, Record, Results, Verdict};
use sandtable_core::report::{
    Cell, Keep, LeftOut, Section, Shade, Table, at_most, format_value, listed, some_of, thousands,
};
use sandtable_core::tally::Tally;
use serde_json::{Value, json};

use super::{KINDS_IN_A_TERMINAL, ratio};
use crate::experiment::duel::{Duel, DuelCounters};
use crate::experiment::lineup;
use crate::experiment::studies::{Experiment, StudyKind};

/// No page has room for more rows of pairs.
const DETAILS_MAX: usize = 1000;

/// The duels that were played in full.
pub(crate) struct Duels<'a> {
    experiment: &'a Experiment,
    scores: BTreeMap<(usize, usize), Score<'a>>,
}

/// One pair's duels, as one of the two sees them.
#[derive(Clone, Copy)]
pub(crate) struct Score<'a> {
    study: usize,
    placements: u64,
    tally: &'a Tally,
    counters: &'a DuelCounters,
    /// 0 for the first of the pair, 1 for the second.
    side: usize,
    full_hp: [u16; 2],
    /// The record of the first of the pair.
    first: Record,
}

impl Score<'_> {
    pub(super) fn reversed(self) -> Self {
        Self { side: 1 - self.side, ..self }
    }

    fn own(self, counters: [CounterId; 2]) -> u64 {
        self.tally[counters[self.side]]
    }

    fn wins(self) -> u64 {
        self.own(self.counters.wins)
    }

    pub(super) fn dealt(self) -> u64 {
        self.own(self.counters.dealt)
    }

    fn losses(self) -> u64 {
        self.reversed().wins()
    }

    pub(super) fn stalemate_share(self) -> f64 {
        self.tally[self.counters.stalemates] as f64 / self.placements as f64
    }

    /// The placements in which somebody lost HP.
    fn fought(self) -> u64 {
        self.placements - self.tally[self.counters.never_fought]
    }

    /// Wins, losses, draws and stalemates, of the duels that were fought.
    fn ends(self) -> [u64; 4] {
        let stalled = self.tally[self.counters.stalemates] - self.tally[self.counters.never_fought];
        [self.wins(), self.losses(), self.tally[self.counters.draws], stalled]
    }

    fn per_fight(self, sum: u64) -> Option<f64> {
        ratio(sum, self.fought())
    }

    pub(crate) fn record(self) -> Record {
        if self.side == 0 { self.first } else { Record { wins: self.first.losses, losses: self.first.wins } }
    }

    pub(super) fn verdict(self) -> Verdict {
        self.record().verdict()
    }

    /// A unit that survives a mine's blast wins that duel in the table. It has not beaten the mine, since it never hurt
    /// it.
    pub(super) fn beats(self) -> bool {
        self.verdict() == Verdict::Above && self.dealt() > 0
    }

    fn hp_share_left(self) -> Option<f64> {
        ratio(self.own(self.counters.hp_left), self.fought() * u64::from(self.full_hp[self.side]))
    }

    fn hp_left_in_wins(self) -> Option<f64> {
        ratio(self.own(self.counters.hp_left_in_wins), self.wins())
    }
}

impl<'a> Duels<'a> {
    pub(crate) fn new(experiment: &'a Experiment, results: &'a Results) -> Self {
        let mut scores = BTreeMap::new();
        for (study, (kind, measured)) in experiment.study_kinds.iter().zip(&results.studies).enumerate() {
            let (planned, placements) = (&experiment.studies[study], measured.tally.battles);
            if let StudyKind::Duel(Duel { a, b, metrics, ref counters }) = *kind
                && placements >= if planned.exact { planned.battles } else { 1 }
            {
                let full_hp = [a, b].map(|kind| experiment.rules().kinds[kind].stats.hp);
                let [wins, losses] = metrics.wins().map(|wins| measured.estimate(wins));
                let (tally, first) = (&measured.tally, Record::of(wins, losses).unwrap_or(Record::HARMLESS));
                scores.insert((a, b), Score { study, placements, tally, counters, side: 0, full_hp, first });
            }
        }
        Self { experiment, scores }
    }

    pub(crate) fn get(&self, me: usize, rival: usize) -> Option<Score<'a>> {
        let score = *self.scores.get(&(me.min(rival), me.max(rival)))?;
        Some(if me <= rival { score } else { score.reversed() })
    }

    pub(super) fn name(&self, kind: usize) -> &'a str {
        &self.experiment.rules().kinds[kind].name
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.scores.keys().map(|&(a, b)| [a, b])
    }

    /// Under a ring every duel costs HP, whether or not the two ever meet.
    pub(super) fn has_ring(&self) -> bool {
        self.experiment.rules().board.has_ring()
    }

    pub(super) fn json(&self) -> Value {
        let entry = |(&(a, b), &score): (&(usize, usize), &Score<'_>)| {
            let (Score { tally, counters, .. }, other) = (score, score.reversed());
            json!({
                "a": self.name(a), "b": self.name(b), "placements": score.placements,
                "a_wins": score.wins(), "b_wins": other.wins(), "draws": tally[counters.draws],
                "stalemates": tally[counters.stalemates], "never_fought": tally[counters.never_fought],
                "exact": self.experiment.studies[score.study].exact,
                "margin": score.hp_share_left().zip(other.hp_share_left()).map(|(a, b)| a - b),
                "a_damage": score.per_fight(score.dealt()),
                "b_damage": other.per_fight(other.dealt()),
                "frames": score.per_fight(tally[counters.frames]),
            })
        };
        self.scores.iter().map(entry).collect()
    }

    pub(super) fn table(&self) -> Section {
        let kinds = &self.experiment.duelists;
        let placements = self.scores.values().map(|score| score.placements).min().unwrap_or(0);
        let played = match lineup::all_placements(self.experiment.rules().board) {
            Some(all) => format!("The figures are exact: each pair plays all {} placements.", thousands(all)),
            None => format!(
                "The board is too large to play every placement, so each pair plays a sample of {}.",
                thousands(placements)
            ),
        };
        let counted = match self.has_ring() {
            true => "The ring ends every duel, so all of them count, and a winner may never have touched the loser.",
            false => {
                "From many placements the two never meet, and those are left out. A dash means that they never fight."
            }
        };
        let note = format!(
            "How often one unit of the row's kind beats one of the column's. A placement is a pair of starting tiles. \
             {counted} \
             Brackets hold the share of draws and stalemates, where some duels have a winner and some do not. {played}"
        );
        let names: Vec<&str> = kinds.iter().map(|&kind| self.name(kind)).collect();
        Section::new(
            "Who beats whom",
            note,
            Table::square("", &names, |row, column| self.cell(kinds[row], kinds[column])),
        )
    }

    fn cell(&self, me: usize, rival: usize) -> Cell {
        let Some(score) = self.get(me, rival) else { return Cell::text("not played") };
        let study = Some(score.study);
        let Some(share) = score.per_fight(score.wins()) else {
            let detail = format!("{} and {} never fight.", self.name(me), self.name(rival));
            return Cell { detail, study, ..Cell::text("-") };
        };
        let text = match score.ends() {
            [0, 0, _, 0] => "draw".into(),
            [0, 0, 0, _] => "stalemate".into(),
            [_, _, 0, 0] => format_value(MetricKind::Share, share),
            [_, _, draws, stalled] => {
                let undecided = (draws + stalled) as f64 / score.fought() as f64;
                format!("{} ({})", format_value(MetricKind::Share, share), format_value(MetricKind::Share, undecided))
            }
        };
        let (fought, all) = (thousands(score.fought()), thousands(score.placements));
        let detail = match self.has_ring() {
            true => format!("Of {all} placements under the ring: {}.", self.result(me, rival, score)),
            false => format!("They fight in {fought} of {all} placements: {}.", self.result(me, rival, score)),
        };
        let shade = Some(Shade::Balance(score.record().gain().mean));
        Cell { shade, detail, study, ..Cell::measured(MetricKind::Share, Estimate::exact(share), text) }
    }

    /// How the duels that were fought ended, the most common end first.
    fn result(&self, me: usize, rival: usize, score: Score<'_>) -> String {
        let [wins, losses, draws, stalled] = score.ends();
        let winners = match me == rival {
            true => vec![(wins + losses, "one wins".to_owned())],
            false => vec![(wins, format!("{} wins", self.name(me))), (losses, format!("{} wins", self.name(rival)))],
        };
        let mut ends = [winners, vec![(draws, "both die".into()), (stalled, "stalemate".into())]].concat();
        ends.retain(|&(count, _)| count > 0);
        ends.order_by_key(|&(count, _)| std::cmp::Reverse(count));
        let share = |count: u64| format_value(MetricKind::Share, score.per_fight(count).unwrap_or(0.0));
        Vec::from_iter(ends.iter().map(|(count, end)| format!("{end} {}", share(*count)))).join(", ")
    }

    pub(super) fn details(&self) -> Section {
        let row = |(&(a, b), &score): (&(usize, usize), &Score<'_>)| {
            let frames = score.per_fight(score.tally[score.counters.frames])?;
            let meet = ratio(score.fought(), score.placements)?;
            let winner = if score.wins() >= score.losses() { score } else { score.reversed() };
            let hp = |hp: f64| Cell::number(hp, format!("{hp:.1} of {}", winner.full_hp[winner.side]));
            Some([
                Cell::text(format!("{} v {}", self.name(a), self.name(b))),
                Cell::number(meet, format_value(MetricKind::Share, meet)),
                Cell { study: Some(score.study), ..Cell::text(self.result(a, b, score)) },
                winner.hp_left_in_wins().map_or(Cell::text("-"), hp),
                Cell::number(frames, format!("{frames:.1}")),
            ])
        };
        let note = "\"fight\" is the share of placements from which the two units fight. The other columns are about \
                    those fights: how they end, the HP that the usual winner has left, and the average frame of the \
                    last hit.";
        let ring_note = "The ring ends every duel, whether or not the two meet. The columns say how the duels end, the \
                         HP that the usual winner has left, and the average frame of the last loss of HP.";
        let mut left_out = LeftOut::default();
        let fought = self.scores.iter().filter(|(_, score)| score.fought() > 0);
        let shown = left_out.cut(fought, Keep::First(DETAILS_MAX), "pairs", "The JSON has them all.");
        let mut body = Table::new(["", "fight", "result", "HP left", "frames"], shown.into_iter().filter_map(row));
        if self.has_ring() {
            body.columns.remove(1);
            body.rows.iter_mut().for_each(|row| drop(row.remove(1)));
        }
        let note = if self.has_ring() { ring_note } else { note };
        let page_only = self.experiment.duelists.len() > KINDS_IN_A_TERMINAL;
        Section { page_only, ..Section::new("How often and by how much", note, body).leaving_out(left_out) }
    }

    fn rivals(&self, me: usize, test: impl Fn(Score<'a>) -> bool) -> Vec<&'a str> {
        let others = self.experiment.duelists.iter().filter(|&&rival| rival != me);
        others.filter(|&&rival| self.get(me, rival).is_some_and(&test)).map(|&rival| self.name(rival)).collect()
    }

    /// What a kind beats, what beats it, and what it cannot hurt.
    pub(super) fn verdicts(&self, me: usize) -> Vec<String> {
        let beats = self.rivals(me, Score::beats);
        let loses = self.rivals(me, |score| score.reversed().beats());
        let ties = self.rivals(me, |score| score.fought() > 0 && score.verdict() == Verdict::Equal);
        let close = self.rivals(me, |score| score.verdict() == Verdict::TooClose);
        let outlasted = self.rivals(me, |score| score.verdict() == Verdict::Below && !score.reversed().beats());
        let unhurt = self.rivals(me, |score| score.dealt() == 0);
        let or_nobody = |names: Vec<&str>| if names.is_empty() { "nobody".into() } else { some_of(&names) };
        let mut verdicts = vec![format!("beats {}", or_nobody(beats)), format!("loses to {}", or_nobody(loses))];
        // With no ring, only its own blast can kill a unit that nobody hurts.
        let fate = if self.has_ring() { "is outlasted by" } else { "blows itself up on" };
        verdicts.extend((!outlasted.is_empty()).then(|| format!("{fate} {}", some_of(&outlasted))));
        verdicts.extend((!ties.is_empty()).then(|| format!("ties with {}", some_of(&ties))));
        verdicts.extend((!close.is_empty()).then(|| format!("is too close to call against {}", some_of(&close))));
        verdicts.extend((!unhurt.is_empty()).then(|| format!("cannot hurt {}", some_of(&unhurt))));
        verdicts
    }

    /// Of the kinds that annihilate, or of those that do not: all that have the most wins over losses.
    fn champions(&self, annihilates: bool) -> Option<String> {
        let Experiment { duelists, arena, .. } = self.experiment;
        let lead = |&kind: &usize| {
            let (wins, losses) = (self.rivals(kind, Score::beats), self.rivals(kind, |score| score.reversed().beats()));
            (!wins.is_empty()).then(|| (kind, wins.len() as i64 - losses.len() as i64))
        };
        let rivals = duelists.iter().filter(|&&kind| arena.rules.kinds[kind].stats.annihilates == annihilates);
        let leads = Vec::from_iter(rivals.filter_map(lead));
        let most = leads.iter().map(|&(_, lead)| lead).max()?;
        let best = Vec::from_iter(leads.into_iter().filter(|&(_, lead)| lead == most).map(|(kind, _)| kind));
        Some(match best[..] {
            [only] => self.record_words(only),
            _ => {
                let names = at_most(6, &Vec::from_iter(best.iter().map(|&kind| self.name(kind))));
                format!("{names} tie for the best record{}", if annihilates { "" } else { self.among_ordinary() })
            }
        })
    }

    fn among_ordinary(&self) -> &'static str {
        let annihilates = |&kind: &usize| self.experiment.rules().kinds[kind].stats.annihilates;
        if self.experiment.duelists.iter().any(annihilates) { " of the rest" } else { "" }
    }

    fn record_words(&self, kind: usize) -> String {
        let (name, others) = (self.name(kind), self.experiment.duelists.len() - 1);
        let count = |test: fn(Score<'a>) -> bool| self.rivals(kind, test).len();
        let (wins, losses) = (count(Score::beats), count(|score| score.reversed().beats()));
        if wins == others {
            return format!("{name} beats every other kind");
        }
        let mut parts = vec![format!("{name} beats {wins} of the other {others} kinds")];
        // A kind that blows itself up or burns in the ring loses without being beaten, and the table shows a win.
        let outlived = count(|score| score.verdict() == Verdict::Above && !score.beats());
        parts.extend((outlived > 0).then(|| format!("outlives {outlived} without hurting them")));
        let close = count(|score| score.verdict() == Verdict::TooClose);
        parts.extend((close > 0).then(|| format!("is too close to call against {close}")));
        parts.push(format!("loses to {}", if losses == 0 { "none".into() } else { losses.to_string() }));
        listed(&parts)
    }

    pub(super) fn findings(&self) -> Vec<String> {
        let kinds = &self.experiment.duelists;
        if kinds.len() < 2 || self.scores.len() < kinds.len() * (kinds.len() + 1) / 2 {
            return Vec::new();
        }
        let mut findings = Vec::new();
        // A kind that annihilates is sure to win, so the best of the others is named too.
        let champions = Vec::from_iter([true, false].into_iter().filter_map(|annihilates| self.champions(annihilates)));
        findings.extend((!champions.is_empty()).then(|| format!("In duels, {}.", champions.join("; "))));
        let is_peaceful = |score: Score<'_>| match self.has_ring() {
            true => score.dealt() + score.reversed().dealt() == 0,
            false => score.fought() == 0,
        };
        let peaceful = self.scores.iter().filter(|((a, b), score)| a != b && is_peaceful(**score));
        let peaceful: Vec<String> =
            peaceful.map(|(&(a, b), _)| format!("{} v {}", self.name(a), self.name(b))).collect();
        let never = if self.has_ring() { "never hurt each other, even as the ring closes" } else { "never fight" };
        findings.extend((!peaceful.is_empty()).then(|| format!("Some pairs {never}: {}.", some_of(&peaceful))));
        findings
    }
}
