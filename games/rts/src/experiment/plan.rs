//! Which studies there are, how large, and what their metrics are called.

use sandtable_core::Diagnostic;
use sandtable_core::experiment::{Engine, ExperimentOptions, Metric, MetricKind, Purpose, Study};

use super::stage::{COURSES, equal_cost, recruit, unit_kinds};
use super::{Duel, Experiment, PARTS, StudyKind};
use crate::file::Controller;
use crate::rules::catalog::{Catalog, KindId};
use crate::rules::spec::Trait;
use crate::scenario::{Scenario, is_soldier};

/// The controllers that try to kite.
pub(super) const KITERS: [Controller; 3] = [Controller::Attack, Controller::Classic, Controller::Improved];
/// What each controller leads against another, if the file places nothing.
const MIRROR: [(&str, u32); 2] = [("vulture", 3), ("zealot", 3)];

impl Experiment {
    pub(crate) fn new(base: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        if options.engine == Engine::Fast {
            return Err(Diagnostic::new("the rts has only one engine").advise("leave `--engine` out"));
        }
        let catalog = &base.battlefield.catalog;
        let armies = options.armies.iter().map(|army| unit_kinds(army, catalog)).collect::<Result<Vec<_>, _>>()?;
        let kinds = if armies.is_empty() { choose_kinds(&options.kinds, catalog)? } else { Vec::new() };
        let pairs = (0..kinds.len()).flat_map(|a| (a + 1..kinds.len()).map(move |b| [a, b]));
        let duel = |pair: [usize; 2]| {
            let two = pair.map(|place| &catalog[kinds[place]]);
            let dearer = u64::from(two[0].cost().max(two[1].cost()));
            let budget = options.units.map_or(base.file.rules.duel_budget.into(), |units| u64::from(units) * dearer);
            Duel { kinds: pair, counts: equal_cost(two, budget) }
        };
        let duels = pairs.map(duel).collect();
        let teamed = base.battlefield.groups.iter().filter(|group| group.team.is_some());
        let mut placed: Vec<KindId> = teamed.map(|group| group.kind).collect();
        placed.sort_unstable();
        placed.dedup();
        let mirror = MIRROR.iter().filter_map(|&(name, count)| Some((catalog.named(name)?, count))).collect();

        let mut experiment =
            Self { base: base.clone(), kinds, duels, mirror, armies, placed, trials: Vec::new(), studies: Vec::new() };
        experiment.trials = experiment.choose_trials(options);
        experiment.studies = experiment.trials.iter().map(|&trial| experiment.study(trial, options)).collect();
        // Open ground is made to fit the armies, but the file's own map may not.
        let on_own_map = |trial: &StudyKind| {
            base.has_own_map && !base.has_units() && matches!(trial, StudyKind::Duel(_) | StudyKind::Versus(_))
        };
        for &trial in experiment.trials.iter().filter(|trial| on_own_map(trial) || **trial == StudyKind::Armies) {
            let staged = experiment.scenario(trial, 0).and_then(|scenario| scenario.battle(0));
            staged.map_err(|diagnostic| Diagnostic { path: Vec::new(), ..diagnostic })?;
        }
        Ok(experiment)
    }

    fn choose_trials(&self, options: &ExperimentOptions) -> Vec<StudyKind> {
        if !self.armies.is_empty() {
            return vec![StudyKind::Armies];
        }
        let has_units = self.base.has_units();
        let mut trials = Vec::from_iter(has_units.then_some(StudyKind::Scenario));
        trials.extend((!self.duels.is_empty()).then_some(StudyKind::Field));
        trials.extend((0..self.duels.len()).map(StudyKind::Duel));
        if options.kinds.is_empty() {
            trials.extend(Controller::ALL.into_iter().flat_map(|a| Controller::ALL.map(|b| StudyKind::Versus([a, b]))));
            trials.retain(|trial| {
                !has_units || self.base.battlefield.controllers.len() > 1 || !matches!(trial, StudyKind::Versus(_))
            });
            let courses = 0..if has_units { 0 } else { COURSES.len() };
            trials.extend(courses.flat_map(|course| KITERS.map(|controller| StudyKind::Kite { course, controller })));
        }
        trials
    }

    fn study(&self, trial: StudyKind, options: &ExperimentOptions) -> Study {
        let (battlefield, for_lab) = (&self.base.battlefield, options.purpose == Purpose::Lab);
        let on_own_position = self.base.has_units() && matches!(trial, StudyKind::Scenario | StudyKind::Versus(_));
        let (battles, batch) = match trial {
            StudyKind::Scenario if battlefield.has_buildings() => (if for_lab { 4 } else { 12 }, 1),
            StudyKind::Versus(_) if battlefield.has_buildings() => (2, 1),
            StudyKind::Scenario => (if for_lab { 100 } else { 400 }, 8),
            StudyKind::Armies => (400, 16),
            StudyKind::Field => (if for_lab { 2 } else { 4 } * self.cycle(trial), 64),
            StudyKind::Duel(_) => (if for_lab { 8 } else { 60 }, 32),
            StudyKind::Versus(_) => (40, 8),
            StudyKind::Kite { .. } => (100, 8),
        };
        // With nothing left to the seed, one battle is all there are.
        let draws_builders =
            |controllers: &[Controller]| battlefield.has_buildings() && controllers.contains(&Controller::Classic);
        let exact = on_own_position
            && battlefield.groups.iter().all(|group| group.spread == 0)
            && battlefield.bases.iter().all(|base| base.start.is_some())
            && !draws_builders(&battlefield.controllers)
            && !matches!(trial, StudyKind::Versus(controllers) if draws_builders(&controllers));
        let slow = match trial {
            StudyKind::Scenario | StudyKind::Armies => false,
            StudyKind::Field | StudyKind::Duel(_) => self.base.has_units() && options.kinds.is_empty(),
            StudyKind::Versus(_) | StudyKind::Kite { .. } => true,
        };
        let (name, metrics) = self.names(trial);
        let battles = if exact { 1 } else { options.battles.unwrap_or(battles) };
        // Each kind has to meet each other.
        let battles = if trial == StudyKind::Field {
            battles.checked_next_multiple_of(self.cycle(trial)).unwrap_or(battles)
        } else {
            battles
        };
        Study { name, battles, exact, batch, slow, metrics, counters: 0 }
    }

    /// A study's name, and its metrics in the order that `samples` gives them.
    fn names(&self, trial: StudyKind) -> (String, Vec<Metric>) {
        let name_of = |kind: KindId| self.base.battlefield.catalog[kind].name.as_str();
        let share = |name: String, about| Metric::new(name, MetricKind::Share, about);
        let margin = |name: String, about| Metric::new(name, MetricKind::Margin, about).scaled(PARTS as u64);
        let steered = |metric: Metric, by: &Metric| Metric { steer_by: Some(by.name.clone()), ..metric };
        match trial {
            StudyKind::Scenario => {
                let by_team = (0..self.base.battlefield.controllers.len()).flat_map(|team| {
                    let margin = margin(
                        format!("margin.{team}"),
                        "A team's share of its health left in the file's scenario, minus the best of the others'",
                    );
                    [
                        steered(share(format!("win.{team}"), "A team's share of wins in the file's scenario"), &margin),
                        margin,
                    ]
                });
                let whole = [
                    share("draws".into(), "The share of the scenario's battles that nobody wins"),
                    Metric::new("frames", MetricKind::Amount, "The length of the scenario's battles"),
                ];
                let survival = self.placed.iter().map(|&kind| {
                    share(
                        format!("survival.{}", name_of(kind)),
                        "The share of a kind's units that outlive the file's scenario",
                    )
                    .of(name_of(kind))
                });
                ("scenario".into(), by_team.chain(whole).chain(survival).collect())
            }
            StudyKind::Armies => {
                let about = "An army's share of its health left, minus the best of the others'";
                let margins =
                    Vec::from_iter((1..=self.armies.len()).map(|army| margin(format!("army_margin.{army}"), about)));
                let wins = (1..)
                    .zip(&margins)
                    .map(|(army, by)| steered(share(format!("army.{army}"), "An army's share of wins"), by));
                ("armies".into(), wins.chain(margins.clone()).collect())
            }
            StudyKind::Field => {
                let names = self.kinds.iter().map(|&kind| name_of(kind));
                let wins = names.clone().map(|name| {
                    share(format!("win.{name}"), "A kind's share of wins at equal cost, over all other kinds").of(name)
                });
                let damage = names.map(|name| {
                    let about = "The share of the enemy's health that a kind takes at equal cost, over all other kinds";
                    Metric { guarded: true, ..share(format!("damage.{name}"), about).of(name).scaled(PARTS as u64) }
                });
                ("field".into(), wins.chain(damage).collect())
            }
            StudyKind::Duel(duel) => {
                let [a, b] = self.duels[duel].kinds.map(|place| name_of(self.kinds[place]));
                let about = "The first kind's share of its health left at equal cost, minus the second's";
                let margins = [(a, b), (b, a)].map(|(a, b)| margin(format!("margin.{a}.{b}"), about).of(a));
                let wins = [(a, b), (b, a)]
                    .map(|(a, b)| share(format!("duel.{a}.{b}"), "The first kind's share of wins at equal cost").of(a));
                let wins = wins.into_iter().zip(&margins).map(|(wins, by)| steered(wins, by));
                (format!("duel.{a}.{b}"), wins.chain(margins.clone()).collect())
            }
            StudyKind::Versus(controllers) => {
                let [a, b] = controllers.map(Controller::name);
                let wins = share(
                    format!("versus.{a}.{b}"),
                    "The first controller's share of wins as team 0, against the second",
                )
                .of(a);
                let losses = share(
                    format!("versus_loss.{a}.{b}"),
                    "The first controller's share of losses as team 0, against the second",
                );
                (format!("versus.{a}.{b}"), vec![wins, losses.of(a)])
            }
            StudyKind::Kite { course, controller } => {
                let name = format!("{}.{}", COURSES[course].0, controller.name());
                let margin = margin(
                    format!("kite_margin.{name}"),
                    "One vulture's share of its health left, minus four zealots'",
                )
                .of(controller.name());
                let wins = share(
                    format!("kite.{name}"),
                    "One vulture's share of wins over four zealots, by map and controller",
                );
                (format!("kite.{name}"), vec![steered(wins.of(controller.name()), &margin), margin])
            }
        }
    }
}

/// The kinds that are named, or else every armed soldier but the workers.
fn choose_kinds(named: &[String], catalog: &Catalog) -> Result<Vec<KindId>, Diagnostic> {
    if named.is_empty() {
        let fighters =
            catalog.iter().filter(|(_, kind)| is_soldier(kind) && kind.is_armed() && !kind.is(Trait::Worker));
        return Ok(fighters.map(|(id, _)| id).collect());
    }
    let mut kinds = Vec::new();
    for name in named {
        let kind = recruit(name, catalog)?;
        if catalog[kind].cost() == 0 {
            let name = &catalog[kind].name;
            return Err(Diagnostic::new(format!("the {name} costs nothing, so no army is its equal"))
                .advise(format!("set `{name}.cost`")));
        }
        kinds.extend((!kinds.contains(&kind)).then_some(kind));
    }
    if kinds.len() < 2 {
        return Err(Diagnostic::new("a table of one kind has no match-ups").advise("name two kinds or more"));
    }
    Ok(kinds)
}
