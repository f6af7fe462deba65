//! Which duels have a surprising result, and the sentences that give their causes.

use sandtable_core::Sort;
use sandtable_core::experiment::{MetricKind, Verdict};
use sandtable_core::report::{Body, Keep, LeftOut, Section, counted_each, format_value, some_of, thousands};
use serde_json::{Value, json};

use super::cause::{self, Cause, Duelist, frames_to_kill};
use super::conduct::{conduct_json, stalemates_json};
use super::duels::Duels;
use super::sampled::SampledReport;
use crate::engine::conduct::Count;
use crate::experiment::close_look::CloseLook;
use crate::rules::Kind;

/// Every pair of up to 15 kinds gets a close look. With more kinds, the pairs with a surprise come first.
const PAIRS_MAX: usize = 120;
const LINES_MAX: usize = 30;
const FINDINGS_MAX: usize = 2;

/// What befalls a kind against a rival.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    CannotHurt,
    /// It clearly loses, although on paper it kills no more slowly than its rival.
    Upset,
    /// Under a ring, it clearly loses to a rival that never hurts it.
    Outlasted,
}

struct Surprise {
    kind: usize,
    rival: usize,
    fate: Fate,
    /// With its clause. It is `None` if the sample shows no cause.
    cause: Option<(Cause, String)>,
}

pub(super) struct Surprises<'a> {
    duels: &'a Duels<'a>,
    sampled: &'a SampledReport<'a>,
    pub looks: Vec<([usize; 2], CloseLook)>,
    /// How many pairs played duels.
    pub pairs: usize,
    /// The most telling come first.
    surprises: Vec<Surprise>,
}

impl<'a> Surprises<'a> {
    pub(super) fn new(duels: &'a Duels<'a>, sampled: &'a SampledReport<'a>, seed: u64) -> Self {
        let mut pairs = Vec::from_iter(duels.pairs());
        let mut this = Self { duels, sampled, looks: Vec::new(), pairs: pairs.len(), surprises: Vec::new() };
        if pairs.len() > PAIRS_MAX {
            pairs.sort_by_cached_key(|&[a, b]| this.dullness(a, b).min(this.dullness(b, a)));
            pairs.truncate(PAIRS_MAX);
            pairs.sort_unstable();
        }
        for pair @ [a, b] in pairs {
            let has_stalemates = duels.get(a, b).is_some_and(|score| score.stalemate_share() > 0.0);
            let look = CloseLook::new(sampled.experiment.rules(), pair, seed, has_stalemates);
            let found = Vec::from_iter((0..2).flat_map(|side| this.explain(pair, side, &look)));
            this.surprises.extend(found);
            this.looks.push((pair, look));
        }
        this.surprises
            .order_by_key(|surprise| surprise.cause.as_ref().map_or((true, None), |(cause, _)| (false, Some(*cause))));
        this
    }

    fn kind(&self, kind: usize) -> &'a Kind {
        &self.sampled.experiment.rules().kinds[kind]
    }

    fn fates(&self, kind: usize, rival: usize) -> impl Iterator<Item = Fate> + use<> {
        let Some(score) = self.duels.get(kind, rival).filter(|_| kind != rival) else {
            return [None; 2].into_iter().flatten();
        };
        let on_paper = frames_to_kill(self.kind(kind), self.kind(rival));
        let is_favourite = on_paper
            .is_some_and(|mine| frames_to_kill(self.kind(rival), self.kind(kind)).is_none_or(|theirs| mine <= theirs));
        let defeat = match (score.verdict(), score.reversed().beats()) {
            (Verdict::Below, true) if is_favourite && score.dealt() > 0 => Some(Fate::Upset),
            (Verdict::Below, false) if self.duels.has_ring() => Some(Fate::Outlasted),
            _ => None,
        };
        [(score.dealt() == 0).then_some(Fate::CannotHurt), defeat].into_iter().flatten()
    }

    /// 0 for a surprise that the two kinds' cards do not explain, 1 for one that they do, and 2 for none.
    fn dullness(&self, kind: usize, rival: usize) -> u8 {
        let is_plain = self.kind(kind).threat_to(self.kind(rival)) == 0 || self.kind(rival).stats.hidden;
        self.fates(kind, rival).next().map_or(2, |_| u8::from(is_plain))
    }

    fn explain(&self, pair: [usize; 2], side: usize, look: &CloseLook) -> Vec<Surprise> {
        let [kind, rival] = [pair[side], pair[1 - side]];
        let surprise = |fate| {
            let conduct = if fate == Fate::CannotHurt { &look.conduct } else { &look.defeats[side] };
            let [me, other] =
                [side, 1 - side].map(|side| Duelist { kind: self.kind(pair[side]), conduct: &conduct[side] });
            let cause = match fate {
                Fate::CannotHurt => cause::of_no_damage(me, other),
                Fate::Upset => cause::of_defeat(me, other),
                // Its rival hurt it in no duel at all, so this needs no sample.
                Fate::Outlasted if !me.kind.can_explode() => {
                    Some((Cause::Ring, "the ring deals 100% of the damage that it takes".into()))
                }
                Fate::Outlasted => {
                    cause::of_defeat(me, other).filter(|(cause, _)| matches!(cause, Cause::Ring | Cause::Explodes))
                }
            };
            Surprise { kind, rival, fate, cause }
        };
        self.fates(kind, rival).map(surprise).collect()
    }

    /// `rivals` share the surprise's fate and clause.
    fn sentence(&self, surprise: &Surprise, rivals: &[&str]) -> String {
        let (name, names) = (&self.kind(surprise.kind).name, some_of(rivals));
        let result = match surprise.fate {
            Fate::CannotHurt => format!("{name} cannot hurt {names}"),
            Fate::Upset => format!("{name} loses to {names}, though on paper it kills at least as fast"),
            Fate::Outlasted => format!("{name} is outlasted by {names}"),
        };
        let clause = surprise.cause.as_ref().map_or("the sample shows no cause", |(_, clause)| clause);
        format!("{result}: {clause}.{}", self.in_a_crowd(surprise).unwrap_or_default())
    }

    /// Why a unit that dodges every shot when it is alone is hit in a crowd.
    fn in_a_crowd(&self, Surprise { kind, rival, fate, cause }: &Surprise) -> Option<String> {
        cause.as_ref().filter(|(cause, _)| *fate == Fate::CannotHurt && *cause == Cause::Dodged)?;
        let [by, victim] = [kind, rival].map(|kind| self.sampled.sampled.roster.iter().position(|other| other == kind));
        self.sampled.damage(by?, victim?).filter(|&damage| damage > 0.0)?;
        let still =
            self.sampled.conduct(victim?)?.share(Count::AimedAtStill, Count::AimedAt).filter(|&still| still > 0.0)?;
        let (name, still) = (&self.kind(*rival).name, format_value(MetricKind::Share, still));
        Some(format!(" In a crowd it does, since there {name} stands still for {still} of the shots at it."))
    }

    /// A line for each kind, fate and clause, with its cause.
    fn lines(&self) -> Vec<(Option<Cause>, String)> {
        let mut groups: Vec<(&Surprise, Vec<&str>)> = Vec::new();
        for surprise in &self.surprises {
            let is_same = |first: &Surprise| {
                (first.kind, first.fate, &first.cause) == (surprise.kind, surprise.fate, &surprise.cause)
            };
            let rival = self.kind(surprise.rival).name.as_str();
            match groups.iter_mut().find(|(first, _)| is_same(first)) {
                Some((_, rivals)) => rivals.push(rival),
                None => groups.push((surprise, vec![rival])),
            }
        }
        groups
            .iter()
            .map(|(first, rivals)| (first.cause.as_ref().map(|(cause, _)| *cause), self.sentence(first, rivals)))
            .collect()
    }

    /// The first surprise of each of the most telling causes.
    pub(super) fn findings(&self) -> Vec<String> {
        let mut lines = self.lines();
        lines.retain(|(cause, _)| cause.is_some_and(|cause| cause < Cause::Ring));
        lines.dedup_by_key(|(cause, _)| *cause);
        lines.into_iter().take(FINDINGS_MAX).map(|(_, line)| format!("In a duel, {line}")).collect()
    }

    /// How many duels each pair's sample has.
    pub(super) fn sample(&self) -> String {
        counted_each(self.looks.iter().map(|(_, look)| look.duels), "duel")
    }

    pub(super) fn pairs_left_out(&self) -> LeftOut {
        let advice = format!(
            "The other {} were not examined; choose fewer kinds to see them.",
            thousands((self.pairs - self.looks.len()) as u64)
        );
        LeftOut::of(self.looks.len(), self.pairs, "pairs", &advice)
    }

    pub(super) fn section(&self) -> Option<Section> {
        let note = format!(
            "The causes of the duels that may surprise. They are measured on {} of each pair, which start within \
             sight. \"On paper\" counts only HP, AP, armor and cooldown.",
            self.sample()
        );
        let mut left_out = self.pairs_left_out();
        let lines = self.lines();
        // The causes take turns, so that a common one does not crowd out the others.
        let turn = |&line: &usize| lines[..line].iter().filter(|(cause, _)| *cause == lines[line].0).count();
        let mut kept = Vec::from_iter(0..lines.len());
        kept.sort_by_cached_key(turn);
        kept.truncate(LINES_MAX);
        let lines = left_out.cut(
            lines.into_iter().map(|(_, line)| line),
            Keep::Only(&kept),
            "causes",
            "The JSON has the rest.",
        );
        (!lines.is_empty()).then(|| Section::new("Why", note, Body::Lines(lines)).leaving_out(left_out))
    }

    pub(super) fn add_json(&self, causes: &mut Value) {
        let duel = |&([a, b], ref look): &([usize; 2], CloseLook)| {
            json!({
                "a": self.kind(a).name, "b": self.kind(b).name, "battles": look.duels,
                "a_conduct": conduct_json(&look.conduct[0]), "b_conduct": conduct_json(&look.conduct[1]),
                "stalemates": stalemates_json(&look.stalemates),
            })
        };
        let surprise = |surprise: &Surprise| {
            let (kind, rival) = (&self.kind(surprise.kind).name, self.kind(surprise.rival).name.as_str());
            let result = ["cannot_hurt", "upset", "outlasted"][surprise.fate as usize];
            let cause = surprise.cause.as_ref().map(|(cause, _)| cause.key());
            json!({"kind": kind, "rival": rival, "result": result, "cause": cause, "text": self.sentence(surprise, &[rival])})
        };
        causes["duels"] = self.looks.iter().map(duel).collect();
        causes["pairs_left_out"] = json!(self.pairs - self.looks.len());
        causes["surprises"] = self.surprises.iter().map(surprise).collect();
    }
}
