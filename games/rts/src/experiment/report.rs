//! What `matchups` shows.

use std::collections::BTreeMap;

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, Measured, MetricId, MetricKind, Results, SideMetrics};
use sandtable_core::report::{Body, Card, Cell, Report, Section, Shade, Table, counted, format_value, listed};
use serde_json::{Value, json};

use super::stage::{COURSES, Force};
use super::studies::{Duel, Experiment, KITERS, Kite, StudyKind, Versus};
use crate::file::Controller;
use crate::rules::catalog::Kind;

/// With more kinds than this, their symbols head the columns, so that the table fits a terminal.
const NAMED_COLUMNS_MAX: usize = 6;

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
            StudyKind::Armies(armies) => writer.armies(study, armies),
            StudyKind::Scenario(metrics) => writer.scenario(study, &metrics.teams),
            StudyKind::Field { wins, .. } => writer.field(study, wins),
            StudyKind::Duel(..) => {}
            StudyKind::Versus(it) => versus.push((study, it)),
            StudyKind::Kite(it) => kites.push((study, it)),
        }
    }
    writer.equal_cost();
    writer.controllers(&versus);
    writer.kiting(&kites);
    writer.cards();
    writer.report
}

fn percent(estimate: Option<Estimate>) -> String {
    Cell::mean(MetricKind::Share, estimate).text
}

fn mean(estimate: Option<Estimate>) -> f64 {
    estimate.map_or(0.0, |estimate| estimate.mean)
}

/// A share of wins, shaded by how it compares with the share of losses.
fn wins_cell(study: Option<usize>, wins: Option<Estimate>, losses: f64, about: &str) -> Cell {
    let detail = format!("{about}: wins {}", Cell::interval(MetricKind::Share, wins).text);
    let shade = wins.map(|wins| Shade::Balance(wins.mean - losses));
    Cell { shade, detail, study, ..Cell::mean(MetricKind::Share, wins) }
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

    /// Such as `3 vulture` and `3 zealot`.
    fn entries(&self, force: &Force) -> Vec<String> {
        let catalog = &self.experiment.base.battlefield.catalog;
        force.iter().map(|&(kind, count)| format!("{count} {}", catalog[kind].name)).collect()
    }

    /// Adds a finding and a table about these named sides, and returns their JSON.
    fn sides(&mut self, title: &str, study: usize, names: Vec<String>, metrics: &[SideMetrics]) -> Value {
        let measured = self.measured(study);
        let sides = Vec::from_iter(names.into_iter().zip(metrics.iter().map(|side| side.estimates(measured))));
        let best = sides.iter().rev().max_by(|(_, [a, _]), (_, [b, _])| mean(*a).total_cmp(&mean(*b)));
        if let Some((name, [Some(wins), _])) = best {
            self.report.findings.push(match wins.mean {
                0.0 => format!("Nobody wins in {}.", self.sample(study)),
                _ if self.experiment.studies[study].exact => {
                    format!("{name} wins. Nothing here is random: give the units a `spread` to vary where they start.")
                }
                share => format!("{name} wins {} of {}.", format_value(MetricKind::Share, share), self.sample(study)),
            });
        }
        let rows = sides.iter().map(|(name, [wins, margin])| {
            let wins = Cell { study: Some(study), ..Cell::interval(MetricKind::Share, *wins) };
            [Cell::text(name), wins, Cell::interval(MetricKind::Margin, *margin)]
        });
        let note = format!(
            "From {}. The margin is the share of its health that a side has left, minus that of the best other side.",
            self.sample(study)
        );
        self.report.sections.push(Section::new(title, note, Table::new(["side", "wins", "margin"], rows)));
        let sides = sides.iter().map(|(name, [wins, margin])| json!({"side": name, "wins": wins, "margin": margin}));
        json!({"battles": measured.battles(), "sides": Vec::from_iter(sides)})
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

    fn field(&mut self, study: usize, wins: &[MetricId]) {
        let row = |(index, &wins)| (self.experiment.kind(index).name.clone(), self.measured(study).estimate(wins));
        let mut rows = Vec::from_iter(wins.iter().enumerate().map(row));
        rows.order_by(|a, b| mean(b.1).total_cmp(&mean(a.1)));
        if let [(best, most @ Some(_)), .., (worst, least @ Some(_))] = &rows[..] {
            let (most, least) = (percent(*most), percent(*least));
            self.report.findings.push(match most == least {
                true => format!("At equal cost every kind wins {most} of its battles."),
                false => format!(
                    "At equal cost the {best} wins most often ({most} of its battles), and the {worst} least often \
                     ({least})."
                ),
            });
        }
        let note = format!(
            "Each kind's share of wins against all the others, with its 95% interval, from {} in all.",
            self.sample(study)
        );
        let body = Body::Intervals { kind: MetricKind::Share, rows };
        self.report.sections.push(Section::new("Kinds at equal cost", note, body));
    }

    fn equal_cost(&mut self) {
        let experiment @ Experiment { pairs, kinds, duels, .. } = self.experiment;
        let Some((_, first_study)) = pairs.iter().next() else { return };
        let kinds = Vec::from_iter((0..kinds.len()).map(|index| experiment.kind(index)));
        let holds = |a, b| {
            let wins = pairs.wins(self.results, a, b);
            wins.is_some_and(|wins| wins.mean >= mean(pairs.wins(self.results, b, a)))
        };
        let unbeaten = (0..kinds.len()).filter(|&a| (0..kinds.len()).all(|b| a == b || holds(a, b)));
        let unbeaten = Vec::from_iter(unbeaten.map(|index| &kinds[index].name));
        if (1..kinds.len()).contains(&unbeaten.len()) {
            self.report.findings.push(format!("No other kind beats the {} at equal cost.", listed(&unbeaten)));
        }

        let rows = Vec::from_iter(kinds.iter().map(|kind| format!("{} ({})", kind.name, kind.symbol())));
        let heading = |kind: &&Kind| if kinds.len() > NAMED_COLUMNS_MAX { kind.symbol() } else { kind.name.clone() };
        let by_kinds = BTreeMap::from_iter(duels.iter().map(|duel| (duel.kinds, duel)));
        let table = Table::grid("kind", &rows, &Vec::from_iter(kinds.iter().map(heading)), |a, b| {
            by_kinds.get(&[a.min(b), a.max(b)]).map_or(Cell::text(""), |duel| self.duel_cell(duel, usize::from(a > b)))
        });
        let note = format!(
            "How often an army of the row's kind beats an army of the column's kind, in {} for each pair. The two \
             armies cost about the same, and both advance and attack whatever they meet. A dash means that neither \
             can hit the other.",
            self.sample(first_study)
        );
        self.report.sections.push(Section::new("Who beats whom", note, table));
        self.report.json["duels"] = duels.iter().map(|duel| self.duel_json(duel)).collect();
    }

    fn costs(&self, duel: &Duel) -> [u32; 2] {
        [0, 1].map(|side| duel.counts[side] * self.experiment.kind(duel.kinds[side]).cost())
    }

    /// A duel as one of its two sides sees it.
    fn duel_cell(&self, duel: &Duel, side: usize) -> Cell {
        let (pairs, kinds) = (&self.experiment.pairs, duel.kinds.map(|index| self.experiment.kind(index)));
        let army =
            |side: usize| format!("{} {} (cost {})", duel.counts[side], kinds[side].name, self.costs(duel)[side]);
        let (a, b) = (duel.kinds[side], duel.kinds[1 - side]);
        let (wins, losses) = (pairs.wins(self.results, a, b), mean(pairs.wins(self.results, b, a)));
        let cell = wins_cell(pairs.study(a, b), wins, losses, &format!("{} against {}", army(side), army(1 - side)));
        let is_harmless = kinds[0].weapon_against(kinds[1]).is_none() && kinds[1].weapon_against(kinds[0]).is_none();
        if is_harmless { Cell { detail: cell.detail, ..Cell::text("-") } } else { cell }
    }

    fn duel_json(&self, duel: &Duel) -> Value {
        let (experiment, [a, b], [a_cost, b_cost]) = (self.experiment, duel.kinds, self.costs(duel));
        let [a_wins, b_wins, draws] = experiment.pairs.outcomes(self.results, a, b);
        json!({
            "a": experiment.kind(a).name, "b": experiment.kind(b).name,
            "a_units": duel.counts[0], "b_units": duel.counts[1], "a_cost": a_cost, "b_cost": b_cost,
            "battles": experiment.pairs.battles(self.results, a, b), "a_wins": a_wins, "b_wins": b_wins, "draws": draws,
        })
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
        if let [wins @ Some(_), losses] = estimates(headline) {
            let (wins, losses) = (percent(wins), percent(losses));
            self.report.findings.push(format!(
                "The improved controller, as team 0, wins {wins} and loses {losses} against the classic one, {stage}."
            ));
        }
        let names = Controller::ALL.map(Controller::name);
        let table = Table::square("controller", &names, |a, b| {
            let entry = find([Controller::ALL[a], Controller::ALL[b]]).expect("every pair of controllers has a study");
            let [wins, losses] = estimates(entry);
            wins_cell(Some(entry.0), wins, mean(losses), &format!("{} against {}", names[a], names[b]))
        });
        let note = format!(
            "A controller is the bot that gives a team its orders. This is how often the one in the row, as team 0, \
             beats the one in the column, {stage}. Each cell is from {}.",
            self.sample(headline.0)
        );
        self.report.sections.push(Section::new("Controller against controller", note, table));
        let json = studies.iter().map(|entry @ (study, versus)| {
            let ([a, b], [wins, losses]) = (versus.controllers.map(Controller::name), estimates(entry));
            json!({"a": a, "b": b, "battles": results.studies[*study].battles(), "a_wins": wins, "b_wins": losses})
        });
        self.report.json["controllers"] = json.collect();
    }

    /// `studies` has each of [`KITERS`] on each of the [`COURSES`], or is empty.
    fn kiting(&mut self, studies: &[(usize, &Kite)]) {
        const OPEN_GROUND: usize = 0;
        let Some(&(first_study, _)) = studies.first() else { return };
        let results = self.results;
        let wins = |course, controller| {
            let found = studies.iter().find(|(_, kite)| (kite.course, kite.controller) == (course, controller));
            let &(study, kite) = found.expect("every kiter has a study on every course");
            (study, results.studies[study].estimate(kite.vulture.wins))
        };
        if let [classic @ Some(_), improved @ Some(_)] =
            [Controller::Classic, Controller::Improved].map(|controller| wins(OPEN_GROUND, controller).1)
        {
            let (classic, improved) = (percent(classic), percent(improved));
            self.report.findings.push(format!(
                "On open ground one vulture beats four zealots in {improved} of battles with the improved controller, \
                 and in {classic} with the classic one."
            ));
        }
        let (maps, names) = (COURSES.each_ref().map(|(map, _)| *map), KITERS.map(Controller::name));
        let table = Table::grid("map", &maps, &names, |course, kiter| {
            let (study, wins) = wins(course, KITERS[kiter]);
            wins_cell(Some(study), wins, 1.0 - mean(wins), &format!("{}, {}", names[kiter], maps[course]))
        });
        let note = format!(
            "To kite is to shoot a slower enemy while staying out of its reach. This is how often one vulture beats \
             four zealots, on each map and with each controller. Each cell is from {}.",
            self.sample(first_study)
        );
        self.report.sections.push(Section::new("Kiting", note, table));
        let json = studies.iter().map(|&(study, kite)| {
            json!({
                "map": maps[kite.course], "controller": kite.controller.name(),
                "battles": results.studies[study].battles(), "wins": results.studies[study].estimate(kite.vulture.wins),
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
