//! The sentences on the royales or the battles of the armies.

use sandtable_core::experiment::{Estimate, MetricKind, Ranking, Verdict, place_words, winner_finding};
use sandtable_core::report::{counted, format_value};

use super::sampled::{Figures, SampledReport};

fn share(value: f64) -> String {
    format_value(MetricKind::Share, value)
}

fn amount(estimate: Estimate) -> String {
    format_value(MetricKind::Amount, estimate.mean)
}

impl SampledReport<'_> {
    /// The main finding comes first.
    pub(super) fn findings(&self) -> Vec<String> {
        let lead = if self.is_royale() { self.worth_finding() } else { self.army_finding() };
        let limits = Some(self.measured.tally[self.outcomes.ends.limits]).filter(|&limits| limits > 0).map(|limits| {
            format!(
                "The stalemates include {} that reached the frame limit, and might have gone on.",
                self.sample(limits)
            )
        });
        [lead, self.survival_finding(), self.end_finding(), limits].into_iter().flatten().collect()
    }

    fn ranked(&self, figure: fn(Figures) -> Option<Estimate>) -> Ranking<&str> {
        self.names.iter().enumerate().filter_map(|(kind, &name)| Some((name, figure(self.figures(kind))?))).collect()
    }

    fn worth_finding(&self) -> Option<String> {
        let ranking = self.ranked(|figures| figures.worth);
        let [(first, best), (second, next), ..] = *ranking.entries() else { return None };
        let royale = format!("In a royale, a free-for-all of {}", counted(self.sampled.size as u64, "random unit"));
        let leaders = ranking.best();
        let mut finding = match leaders.len() {
            _ if best.mean == 0.0 => format!("{royale}, no kind dealt any damage."),
            1 => format!(
                "{royale}, {first} is worth most: it destroys {} units a battle, against {} for {second}.",
                amount(best),
                amount(next)
            ),
            _ => format!(
                "{royale}, the kind worth most, in units destroyed a battle, is {}.",
                place_words(&leaders, MetricKind::Amount)
            ),
        };
        if ranking.entries().len() > 2 && ranking.worst().iter().all(|last| !leaders.contains(last)) {
            finding += &format!(" The kind worth least is {}.", place_words(&ranking.worst(), MetricKind::Amount));
        }
        finding.extend(self.experiment.left_out().map(|who| format!(" The royale leaves out {who}.")));
        Some(finding)
    }

    fn army_finding(&self) -> Option<String> {
        let armies = self.experiment.options.armies.iter().enumerate();
        let [wins, margins] = [0, 1].map(|figure| {
            let entry = |(index, army)| Some((format!("Army {} ({army})", index + 1), self.army(index)[figure]?));
            Ranking::from_iter(armies.clone().filter_map(entry))
        });
        let draw = match self.undecided()? {
            [_, 0.0] => "a draw",
            [0.0, _] => "a stalemate",
            _ => "a draw or a stalemate",
        };
        let winner = winner_finding(&wins, &self.sample(self.measured.battles()), draw)?;
        let (leader, margin) = margins.entries().first()?;
        Some(match Verdict::against(*margin, 0.0) {
            Verdict::Above => format!(
                "{winner} {leader} comes out ahead in the share of HP left, by {}.",
                format_value(MetricKind::Margin, margin.mean)
            ),
            _ => format!("{winner} No army is clearly ahead in HP left."),
        })
    }

    /// Warns when the clearly best survivor is one of the least dangerous kinds.
    fn survival_finding(&self) -> Option<String> {
        let (survivors, worths) = (self.ranked(|figures| figures.survival), self.ranked(|figures| figures.worth));
        let &(name, survival) = survivors.winner()?;
        let &(_, worth) = worths.entries().iter().find(|(other, _)| *other == name)?;
        let stronger = worths.entries().iter().filter(|(_, other)| Verdict::between(*other, worth) == Verdict::Above);
        let damage = self.figures(self.names.iter().position(|&other| other == name)?).damage?;
        (2 * stronger.count() >= self.names.len()).then(|| {
            format!(
                "Survival is a poor guide to strength: {name} survives most often ({}), but deals only {} damage a \
                 battle.",
                share(survival.mean),
                amount(damage)
            )
        })
    }

    fn end_finding(&self) -> Option<String> {
        let ([draws, stalemates], frames) = (self.undecided()?, self.measured.mean(self.outcomes.frames)?);
        let draws =
            if draws > 0.0 { format!(", and {} in a draw, with nobody alive", share(draws)) } else { String::new() };
        let last = if self.sampled.rules().board.has_ring() { "HP is lost" } else { "hit lands" };
        Some(format!(
            "{} of {} end in a stalemate, with more than one side still alive{draws}. On average the last {last} in \
             frame {frames:.0}.{}",
            share(stalemates),
            self.sample(self.measured.battles()),
            self.stalemate_words().unwrap_or_default()
        ))
    }
}
