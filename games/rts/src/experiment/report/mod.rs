//! What `matchups` shows.

mod equal_cost;

use sandtable_core::experiment::{
    Estimate, Measured, MetricKind, Ranking, Record, Results, SideMetrics, Verdict, drawn, winner_finding,
};
use sandtable_core::report::{
    Body, Card, Cell, Report, SPREAD_NOTE, Section, Shade, Table, counted, counted_each, format_value, listed,
};
use serde_json::{Value, json};

use super::stage::{COURSES, Force};
use super::studies::{Experiment, KITERS, Kite, StudyKind, Versus};
use crate::file::Controller;
use crate::rules::catalog::Kind;

struct Writer<'a> {
    experiment: &'a Experiment,
    results: &'a Results,
    report: Report,
}

pub(super) fn report(experiment: &Experiment, results: &Results) -> Report {
    let report = Report { title: "RTS match-ups".into(), json: json!({}), ..Report::default() };
    let mut writer = Writer { experiment, results, report };
    let (mut versus, mut kites) = (Vec::new(), Vec::new());
    for (study, kind) in experiment.study_kinds.iter().enumerate() {
        match kind {
            StudyKind::Armies { sides, .. } => writer.armies(study, sides),
            StudyKind::Scenario(metrics) => writer.scenario(study, &metrics.teams),
            StudyKind::Field(field) => equal_cost::add(&mut writer.report, experiment, results, study, field),
            StudyKind::Duel(..) => {}
            StudyKind::Versus(it) => versus.push((study, it)),
            StudyKind::Kite(it) => kites.push((study, it)),
        }
    }
    writer.controllers(&versus);
    writer.kiting(&kites);
    writer.cards();
    writer.report
}

fn share(value: f64) -> String {
    format_value(MetricKind::Share, value)
}

impl<'a> Writer<'a> {
    fn measured(&self, study: usize) -> &'a Measured {
        &self.results.studies[study]
    }

    /// Such as `60 battles`.
    fn sample(&self, study: usize) -> String {
        match self.measured(study).battles() {
            1 if self.experiment.studies[study].exact => "the only possible battle".into(),
            battles => counted(battles, "battle"),
        }
    }

    /// How many battles each cell of a table is from.
    fn samples<T>(&self, studies: &[(usize, T)]) -> String {
        match studies.iter().all(|&(study, _)| self.experiment.studies[study].exact) {
            true => self.sample(studies[0].0),
            false => counted_each(studies.iter().map(|&(study, _)| self.measured(study).battles()), "battle"),
        }
    }

    /// Such as `3 vulture` and `3 zealot`.
    fn entries(&self, force: &Force) -> Vec<String> {
        let catalog = &self.experiment.base.battlefield.catalog;
        force.iter().map(|&(kind, count)| format!("{count} {}", catalog[kind].name)).collect()
    }

    /// Adds a finding and a table about these named sides, and returns their JSON.
    fn sides(&mut self, title: &str, study: usize, names: Vec<String>, metrics: &[SideMetrics]) -> Value {
        let measured = self.measured(study);
        let sides = Vec::from_iter(names.into_iter().zip(metrics.iter().map(|side| side.estimates(measured))));
        let wins = Ranking::from_iter(sides.iter().filter_map(|(name, [wins, _])| Some((name, (*wins)?))));
        self.report.findings.extend(match wins.winner() {
            Some((name, _)) if self.experiment.studies[study].exact => Some(format!(
                "{name} wins. Nothing here is random: give the units a `spread` to vary where they start."
            )),
            _ => winner_finding(&wins, &self.sample(study), "a draw"),
        });
        let draws = (!wins.entries().is_empty()).then(|| drawn(wins.entries().iter().map(|(_, wins)| *wins)));
        let spreads =
            Vec::from_iter(metrics.iter().map(|side| measured.spread(&self.experiment.studies[study], side.margin)));
        let rows = sides.iter().zip(&spreads).map(|((name, [wins, margin]), &spread)| {
            [
                Cell::text(name),
                Cell { study: wins.map(|_| study), ..Cell::interval(MetricKind::Share, *wins) },
                Cell::mean(MetricKind::Share, draws.map(Estimate::exact)),
                Cell::interval(MetricKind::Margin, *margin),
                Cell::spread(spread),
            ]
        });
        let note = format!(
            "From {}. The margin is the share of its health that a side has left, minus that of the best other side. \
             {SPREAD_NOTE}",
            self.sample(study)
        );
        self.report.sections.push(Section::new(
            title,
            note,
            Table::new(["side", "wins", "draws", "margin", "spread"], rows),
        ));
        let sides = sides.iter().zip(&spreads).map(|((name, [wins, margin]), spread)| {
            json!({"side": name, "wins": wins, "margin": margin, "margin_spread": spread})
        });
        json!({"battles": measured.battles(), "sides": Vec::from_iter(sides), "draws": draws})
    }

    fn armies(&mut self, study: usize, metrics: &[SideMetrics]) {
        let armies = (1..).zip(&self.experiment.armies);
        let names = armies.map(|(number, force)| format!("Army {number} ({})", self.entries(force).join(", ")));
        self.report.json["armies"] = self.sides("Armies", study, names.collect(), metrics);
    }

    fn scenario(&mut self, study: usize, metrics: &[SideMetrics]) {
        let teams = self.experiment.base.battlefield.controllers.iter().enumerate();
        let names = teams.map(|(team, controller)| format!("Team {team} ({})", controller.name()));
        self.report.json["scenario"] = self.sides("The file's scenario", study, names.collect(), metrics);
    }

    /// `studies` has every controller against every controller, or is empty.
    fn controllers(&mut self, studies: &[(usize, &Versus)]) {
        let find = |controllers| studies.iter().find(|(_, versus)| versus.controllers == controllers);
        let results = self.results;
        let estimates = |&(study, versus): &(usize, &Versus)| {
            [versus.wins, versus.losses].map(|metric| results.studies[study].estimate(metric))
        };
        let Some(headline) = find([Controller::Improved, Controller::Classic]) else { return };
        let stage = match self.experiment.base.has_units() {
            true => "in the file's scenario".to_owned(),
            false => format!("with {} on each side", listed(&self.entries(&self.experiment.mirror))),
        };
        let record = |entry| {
            let [wins, losses] = estimates(entry);
            Record::of(wins, losses)
        };
        self.report.findings.extend(record(headline).map(|record| {
            format!("Against the classic controller, {stage}, the improved one as team 0 {}.", record.words())
        }));
        let names = Controller::ALL.map(Controller::name);
        let table = Table::square("controller", &names, |a, b| {
            let entry = find([Controller::ALL[a], Controller::ALL[b]]).expect("every pair of controllers has a study");
            let cell = |record: Record| record.cell(&format!("{} against {}", names[a], names[b]));
            record(entry).map_or(Cell::text("-"), |record| Cell { study: Some(entry.0), ..cell(record) })
        });
        let note = format!(
            "A controller is the bot that gives a team its orders. This is how often the one in the row, as team 0, \
             beats the one in the column, {stage}. Each cell is from {}. {}",
            self.samples(studies),
            Record::CELL_NOTE
        );
        self.report.sections.push(Section::new("Controller against controller", note, table));
        let json = studies.iter().map(|entry @ (study, versus)| {
            let ([a, b], [wins, losses]) = (versus.controllers.map(Controller::name), estimates(entry));
            json!({
                "a": a, "b": b, "battles": results.studies[*study].battles(), "a_wins": wins, "b_wins": losses,
                "draws": record(entry).map(Record::draws),
            })
        });
        self.report.json["controllers"] = json.collect();
    }

    /// `studies` has each of [`KITERS`] on each of the [`COURSES`], or is empty.
    fn kiting(&mut self, studies: &[(usize, &Kite)]) {
        const OPEN_GROUND: usize = 0;
        if studies.is_empty() {
            return;
        }
        let results = self.results;
        let draws = |study: usize, kite: &Kite| {
            let measured = &results.studies[study];
            (measured.battles() > 0).then(|| measured.tally[kite.draws] as f64 / measured.battles() as f64)
        };
        let find = |course, controller| {
            let found = studies.iter().find(|(_, kite)| (kite.course, kite.controller) == (course, controller));
            let &(study, kite) = found.expect("every kiter has a study on every course");
            Some((study, results.studies[study].estimate(kite.vulture.wins)?, draws(study, kite)?))
        };
        if let [Some((_, classic, classic_draws)), Some((_, improved, improved_draws))] =
            [Controller::Classic, Controller::Improved].map(|controller| find(OPEN_GROUND, controller))
        {
            let mut finding = format!(
                "On open ground one vulture beats four zealots in {} of battles with the improved controller, and in \
                 {} with the classic one.",
                share(improved.mean),
                share(classic.mean)
            );
            if improved_draws + classic_draws > 0.0 {
                finding += &format!(" It draws {} and {}.", share(improved_draws), share(classic_draws));
            }
            if !Verdict::between(improved, classic).is_clear() {
                finding += " Which of the two is better is too close to call.";
            }
            self.report.findings.push(finding);
        }
        let (maps, names) = (COURSES.each_ref().map(|(map, _)| *map), KITERS.map(Controller::name));
        let table = Table::grid("map", &maps, &names, |course, kiter| {
            let Some((study, wins, draws)) = find(course, KITERS[kiter]) else { return Cell::text("-") };
            let interval = Cell::interval(MetricKind::Share, Some(wins)).text;
            let text = if draws > 0.0 { format!("{} ({})", share(wins.mean), share(draws)) } else { share(wins.mean) };
            Cell {
                shade: Some(Shade::Balance(2.0 * wins.mean + draws - 1.0)),
                detail: format!("{}, {}: wins {interval} and draws {}.", names[kiter], maps[course], share(draws)),
                study: Some(study),
                ..Cell::measured(MetricKind::Share, wins, text)
            }
        });
        let note = format!(
            "To kite is to shoot a slower enemy while staying out of its reach. This is how often one vulture beats \
             four zealots, on each map and with each controller. Each cell is from {}. {}",
            self.samples(studies),
            Record::CELL_NOTE
        );
        self.report.sections.push(Section::new("Kiting", note, table));
        let json = studies.iter().map(|&(study, kite)| {
            json!({
                "map": maps[kite.course], "controller": kite.controller.name(),
                "battles": results.studies[study].battles(), "wins": results.studies[study].estimate(kite.vulture.wins),
                "draws": draws(study, kite),
            })
        });
        self.report.json["kiting"] = json.collect();
    }

    fn cards(&mut self) {
        let cards = Vec::from_iter((0..self.experiment.kinds.len()).map(|index| card(self.experiment.kind(index))));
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
