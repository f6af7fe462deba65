//! What `matchups` shows.

use sandtable_core::experiment::{Estimate, MetricKind, Results};
use sandtable_core::report::{Body, Card, Cell, Report, Section, Shade, Table, format_value, listed, thousands};
use serde_json::{Value, json};

use super::plan::KITERS;
use super::stage::{COURSES, Force};
use super::{Experiment, StudyKind};
use crate::file::Controller;
use crate::rules::catalog::Kind;

struct Writer<'a> {
    experiment: &'a Experiment,
    results: &'a Results,
    report: Report,
}

pub(super) fn write(experiment: &Experiment, results: &Results) -> Report {
    let report = Report { title: "RTS match-ups".into(), json: json!({}), ..Report::default() };
    let mut writer = Writer { experiment, results, report };
    writer.armies();
    writer.scenario();
    writer.field();
    writer.equal_cost();
    writer.controllers();
    writer.kiting();
    writer.cards();
    writer.report
}

fn percent(estimate: Option<Estimate>) -> String {
    Cell::mean(MetricKind::Share, estimate).text
}

fn mean(estimate: Option<Estimate>) -> f64 {
    estimate.map_or(0.0, |estimate| estimate.mean)
}

fn table(corner: &str, columns: impl IntoIterator<Item = impl Into<String>>, rows: Vec<Vec<Cell>>) -> Body {
    Body::Table(Table {
        columns: [corner.to_owned()].into_iter().chain(columns.into_iter().map(Into::into)).collect(),
        rows,
    })
}

impl<'a> Writer<'a> {
    fn find(&self, trial: StudyKind) -> Option<usize> {
        self.experiment.trials.iter().position(|&other| other == trial)
    }

    fn estimate(&self, study: usize, metric: usize) -> Option<Estimate> {
        self.results.studies[study].estimates[metric].1
    }

    fn battles(&self, study: usize) -> u64 {
        self.results.studies[study].tally.battles
    }

    /// Such as `60 seeded battles`.
    fn sample(&self, study: usize) -> String {
        match self.battles(study) {
            1 if self.experiment.studies[study].exact => "the one battle that there is".into(),
            1 => "1 seeded battle".into(),
            battles => format!("{} seeded battles", thousands(battles)),
        }
    }

    fn kind(&self, place: usize) -> &'a Kind {
        &self.experiment.base.battlefield.catalog[self.experiment.kinds[place]]
    }

    fn format_force(&self, force: &Force) -> String {
        let catalog = &self.experiment.base.battlefield.catalog;
        Vec::from_iter(force.iter().map(|&(kind, count)| format!("{count} {}", catalog[kind].name))).join(", ")
    }

    /// A share of wins that is shaded by how it compares with the losses, and that plays its study.
    fn contest(study: usize, wins: Option<Estimate>, losses: f64, about: &str) -> Cell {
        let detail = format!("{about}: wins {}", Cell::interval(MetricKind::Share, wins).text);
        let shade = wins.map(|wins| Shade::Balance(wins.mean - losses));
        Cell { shade, detail, study: Some(study), ..Cell::mean(MetricKind::Share, wins) }
    }

    /// A table of sides, each with its wins and its margin at these places among the study's metrics.
    fn sides(&mut self, title: &str, study: usize, sides: Vec<(String, [usize; 2])>) -> Value {
        let best = sides
            .iter()
            .rev()
            .max_by(|a, b| mean(self.estimate(study, a.1[0])).total_cmp(&mean(self.estimate(study, b.1[0]))));
        if let Some((name, wins)) = best.and_then(|(name, [wins, _])| Some((name, self.estimate(study, *wins)?))) {
            self.report.findings.push(match wins.mean {
                0.0 => format!("Nobody wins in {}.", self.sample(study)),
                _ if self.experiment.studies[study].exact => {
                    format!("{name} wins. Nothing is left to the seed: give units a `spread` to vary the start.")
                }
                share => format!("{name} wins {} of {}.", format_value(MetricKind::Share, share), self.sample(study)),
            });
        }
        let estimates = |places: [usize; 2]| places.map(|metric| self.estimate(study, metric));
        let row = |(name, places): &(String, [usize; 2])| {
            let [wins, margin] = estimates(*places);
            vec![
                Cell::text(name),
                Cell { study: Some(study), ..Cell::interval(MetricKind::Share, wins) },
                Cell::interval(MetricKind::Margin, margin),
            ]
        };
        let body = table("side", ["wins", "margin"], sides.iter().map(row).collect());
        let json = sides.iter().map(
            |(name, places)| json!({"side": name, "wins": estimates(*places)[0], "margin": estimates(*places)[1]}),
        );
        let json = json!({"battles": self.battles(study), "sides": Vec::from_iter(json)});
        let note = format!(
            "Over {}. A margin is the share of its health that a side has left, minus the best of the others'.",
            self.sample(study)
        );
        self.report.sections.push(Section::new(title, note, body));
        json
    }

    fn armies(&mut self) {
        let (Some(study), armies) = (self.find(StudyKind::Armies), &self.experiment.armies) else { return };
        let sides = armies.iter().enumerate().map(|(army, force)| {
            (format!("Army {} ({})", army + 1, self.format_force(force)), [army, armies.len() + army])
        });
        self.report.json["armies"] = self.sides("Armies", study, sides.collect());
    }

    fn scenario(&mut self) {
        let Some(study) = self.find(StudyKind::Scenario) else { return };
        let teams = self.experiment.base.battlefield.controllers.iter().enumerate();
        let sides =
            teams.map(|(team, controller)| (format!("Team {team} ({})", controller.name()), [2 * team, 2 * team + 1]));
        self.report.json["scenario"] = self.sides("The file's scenario", study, sides.collect());
    }

    fn field(&mut self) {
        let Some(study) = self.find(StudyKind::Field) else { return };
        let mut rows = Vec::from_iter(
            (0..self.experiment.kinds.len()).map(|place| (self.kind(place).name.clone(), self.estimate(study, place))),
        );
        rows.sort_by(|a, b| mean(b.1).total_cmp(&mean(a.1)));
        if let [(best, most @ Some(_)), .., (worst, least @ Some(_))] = &rows[..] {
            let (most, least) = (percent(*most), percent(*least));
            self.report.findings.push(match most == least {
                true => format!("At equal cost every kind wins {most} of its battles."),
                false => format!(
                    "At equal cost the {best} wins most, {most} of its battles, and the {worst} least, {least}."
                ),
            });
        }
        let note = format!("Each kind's share of wins over all the others, in {}.", self.sample(study));
        self.report.sections.push(Section::new(
            "Kinds at equal cost",
            note,
            Body::Intervals { kind: MetricKind::Share, rows },
        ));
    }

    fn equal_cost(&mut self) {
        let Some(first) = self.find(StudyKind::Duel(0)) else { return };
        let count = self.experiment.kinds.len();
        let mut cells = vec![vec![Cell::text(""); count]; count];
        let (mut duels, mut unbeaten) = (Vec::new(), vec![true; count]);
        for (study, duel) in (first..).zip(&self.experiment.duels) {
            let wins = [0, 1].map(|side| self.estimate(study, side));
            let kinds = duel.kinds.map(|place| self.kind(place));
            let costs = [0, 1].map(|side| duel.counts[side] * kinds[side].cost());
            let armies =
                [0, 1].map(|side| format!("{} {} (cost {})", duel.counts[side], kinds[side].name, costs[side]));
            let is_harmless =
                kinds[0].weapon_against(kinds[1]).is_none() && kinds[1].weapon_against(kinds[0]).is_none();
            for (us, them) in [(0, 1), (1, 0)] {
                let cell = Self::contest(
                    study,
                    wins[us],
                    mean(wins[them]),
                    &format!("{} against {}", armies[us], armies[them]),
                );
                cells[duel.kinds[us]][duel.kinds[them]] =
                    if is_harmless { Cell { detail: cell.detail, ..Cell::text("-") } } else { cell };
                unbeaten[duel.kinds[us]] &= wins[us].is_some() && mean(wins[us]) >= mean(wins[them]);
            }
            let total = |side: usize| self.results.studies[study].tally.sums[side].value as u64;
            duels.push(json!({
                "a": kinds[0].name, "b": kinds[1].name, "a_units": duel.counts[0], "b_units": duel.counts[1],
                "a_cost": costs[0], "b_cost": costs[1], "battles": self.battles(study),
                "a_wins": total(0), "b_wins": total(1), "draws": self.battles(study) - total(0) - total(1),
            }));
        }
        let unbeaten = Vec::from_iter((0..count).filter(|&place| unbeaten[place]).map(|place| &self.kind(place).name));
        if (1..count).contains(&unbeaten.len()) {
            self.report.findings.push(format!("No other kind beats the {} at equal cost.", listed(&unbeaten)));
        }
        let heading = |place: usize| Cell::text(format!("{} ({})", self.kind(place).name, self.kind(place).symbol()));
        let rows =
            cells.into_iter().enumerate().map(|(place, cells)| [heading(place)].into_iter().chain(cells).collect());
        // Symbols keep a wide table within a terminal.
        let columns =
            (0..count).map(|place| if count > 6 { self.kind(place).symbol() } else { self.kind(place).name.clone() });
        let note = format!(
            "The row's share of wins over the column, in {} each. Both armies cost about the same and attack-move. A dash: neither can hit the other.",
            self.sample(first)
        );
        self.report.sections.push(Section::new("Who beats whom", note, table("kind", columns, rows.collect())));
        self.report.json["duels"] = duels.into();
    }

    fn controllers(&mut self) {
        let Some(first) = self.find(StudyKind::Versus([Controller::Idle; 2])) else { return };
        let study_of = |a: Controller, b: Controller| first + a as usize * Controller::ALL.len() + b as usize;
        let (mut rows, mut pairs) = (Vec::new(), Vec::new());
        for a in Controller::ALL {
            let mut row = vec![Cell::text(a.name())];
            for b in Controller::ALL {
                let study = study_of(a, b);
                let [wins, losses] = [0, 1].map(|metric| self.estimate(study, metric));
                row.push(Self::contest(study, wins, mean(losses), &format!("{} against {}", a.name(), b.name())));
                pairs.push(json!({"a": a.name(), "b": b.name(), "battles": self.battles(study), "a_wins": wins, "b_wins": losses}));
            }
            rows.push(row);
        }
        let stage = match self.experiment.base.has_units() {
            true => "in the file's scenario".to_owned(),
            false => format!("with {} on each side", self.format_force(&self.experiment.mirror)),
        };
        let study = study_of(Controller::Improved, Controller::Classic);
        if let [wins @ Some(_), losses] = [0, 1].map(|metric| self.estimate(study, metric)) {
            let (wins, losses) = (percent(wins), percent(losses));
            self.report
                .findings
                .push(format!("As team 0 against classic, {stage}, improved wins {wins} and loses {losses}."));
        }
        let note = format!(
            "The row's share of wins as team 0 against the column as team 1, {stage}, in {} each.",
            self.sample(study)
        );
        let body = table("controller", Controller::ALL.map(Controller::name), rows);
        self.report.sections.push(Section::new("Controller against controller", note, body));
        self.report.json["controllers"] = pairs.into();
    }

    fn kiting(&mut self) {
        let Some(first) = self.find(StudyKind::Kite { course: 0, controller: KITERS[0] }) else { return };
        let (mut rows, mut runs) = (Vec::new(), Vec::new());
        for (course, (map, _)) in COURSES.iter().enumerate() {
            let mut row = vec![Cell::text(*map)];
            for (study, controller) in (first + course * KITERS.len()..).zip(KITERS) {
                let wins = self.estimate(study, 0);
                row.push(Self::contest(study, wins, 1.0 - mean(wins), &format!("{}, {map}", controller.name())));
                runs.push(
                    json!({"map": map, "controller": controller.name(), "battles": self.battles(study), "wins": wins}),
                );
            }
            rows.push(row);
        }
        if let [classic @ Some(_), improved @ Some(_)] = [1, 2].map(|kiter| self.estimate(first + kiter, 0)) {
            let (classic, improved) = (percent(classic), percent(improved));
            self.report.findings.push(format!("On open ground one vulture beats four zealots in {improved} of the starts under improved, and in {classic} under classic."));
        }
        let note = format!("One vulture's share of wins over four zealots, in {} each.", self.sample(first));
        self.report.sections.push(Section::new("Kiting", note, table("map", KITERS.map(Controller::name), rows)));
        self.report.json["kiting"] = runs.into();
    }

    fn cards(&mut self) {
        let cards = Vec::from_iter((0..self.experiment.kinds.len()).map(|place| card(self.kind(place))));
        if !cards.is_empty() {
            self.report.sections.push(Section::new("The kinds", "", Body::Cards(cards)).page_only());
        }
    }
}

fn card(kind: &Kind) -> Card {
    let spec = &kind.spec;
    let figures = [("cost", kind.cost()), ("hp", spec.hp), ("shields", spec.shields), ("armor", spec.armor)];
    let mut facts = Vec::from_iter(figures.map(|(name, figure)| (name.to_owned(), figure.to_string())));
    facts
        .extend([("speed".into(), spec.speed.to_string()), ("size".into(), format!("{:?}", spec.size).to_lowercase())]);
    let lines = ["Ground", "Air"].into_iter().zip(kind.weapons).filter_map(|(layer, weapon)| {
        let weapon = weapon?;
        let damage = format!("{} x {} {:?}", weapon.hits, weapon.damage, weapon.damage_type).to_lowercase();
        Some(format!("{layer}: {damage} every {} frames, range {}.", weapon.cooldown, weapon.range))
    });
    Card { title: kind.name.clone(), symbol: kind.symbol(), facts, drawing: None, lines: lines.collect() }
}
