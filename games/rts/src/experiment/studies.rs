//! The studies of the rts: which there are, how large, and what they measure.

use sandtable_core::experiment::{
    Capabilities, Contest, CounterId, ExperimentOptions, Metric, MetricId, MetricKind, MetricOrder, PairMetrics,
    PairStudies, Purpose, Record, Results, SideMetrics, Study, Support,
};
use sandtable_core::report::some_of;
use sandtable_core::{Diagnostic, army};

use super::duel::Duel;
use super::stage::{COURSES, Force, army_kind, resolve_army};
use crate::file::Controller;
use crate::rules::catalog::{Catalog, Kind, KindId};
use crate::rules::spec::Trait;
use crate::scenario::{Scenario, is_soldier};

const CAPABILITIES: Capabilities = Capabilities { fast_engine: Support::Refused, ..Capabilities::all("the rts") };
/// What a team's full health is recorded as.
pub(super) const PARTS: i64 = 1_000_000;
/// The controllers that are tried at kiting: shooting a slower enemy while staying out of its reach.
pub(super) const KITERS: [Controller; 3] = [Controller::Attack, Controller::Classic, Controller::Improved];
/// The army that each controller leads against another, if the file places no units.
const MIRROR: [(&str, u32); 2] = [("vulture", 3), ("zealot", 3)];

pub(crate) struct Experiment {
    pub(super) base: Scenario,
    /// The kinds that are compared at equal cost.
    pub(super) kinds: Vec<KindId>,
    /// Whether the user named those kinds.
    has_named_kinds: bool,
    pub(super) duels: Vec<Duel>,
    /// The studies of those duels, by indices into `kinds`.
    pub(super) pairs: PairStudies,
    /// [`MIRROR`] in this catalog's kinds.
    pub(super) mirror: Force,
    pub(super) armies: Vec<Force>,
    /// Whether a number of units was asked for, which then sizes the duels in place of the rules' budget.
    pub(super) is_sized_by_units: bool,
    pub(super) studies: Vec<Study>,
    /// One for each study.
    pub(super) study_kinds: Vec<StudyKind>,
}

pub(super) enum StudyKind {
    /// The file's own units.
    Scenario(ScenarioMetrics),
    Armies {
        sides: Vec<SideMetrics>,
        draws: MetricId,
    },
    /// Every duel in turn, with metrics for each of the experiment's kinds.
    Field(Vec<FieldMetrics>),
    Duel(Duel, PairMetrics),
    Versus(Versus),
    Kite(Kite),
}

pub(super) struct ScenarioMetrics {
    pub teams: Vec<SideMetrics>,
    pub draws: MetricId,
    pub frames: MetricId,
    /// For each kind that the file places.
    pub survival: Vec<(KindId, MetricId)>,
}

#[derive(Clone, Copy)]
pub(super) struct FieldMetrics {
    pub wins: MetricId,
    pub damage: MetricId,
    pub overkill: MetricId,
    pub friendly_damage: MetricId,
}

/// One controller against another. The metrics are the first one's.
pub(super) struct Versus {
    pub controllers: [Controller; 2],
    pub wins: MetricId,
    pub losses: MetricId,
}

/// One vulture against four zealots.
pub(super) struct Kite {
    /// An index into [`COURSES`].
    pub course: usize,
    pub controller: Controller,
    pub vulture: SideMetrics,
    pub draws: CounterId,
}

fn contest(order: MetricOrder, wins_about: &'static str, margin_about: &'static str) -> Contest {
    Contest { wins_about, margin_about, margin_scale: PARTS as u64, steers_by_margin: true, order }
}

fn share(family: &'static str, about: &'static str) -> Metric {
    Metric::new(family, MetricKind::Share, about)
}

impl Experiment {
    pub(crate) fn new(base: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        CAPABILITIES.check(options)?;
        let catalog = &base.battlefield.catalog;
        let armies = options.armies.iter().map(|army| resolve_army(army, catalog)).collect::<Result<Vec<_>, _>>()?;
        let kinds = if armies.is_empty() { choose_kinds(&options.kinds, catalog)? } else { Vec::new() };
        let pairs = (0..kinds.len()).flat_map(|a| (a + 1..kinds.len()).map(move |b| [a, b]));
        let duel = |pair: [usize; 2]| {
            let costs = pair.map(|index| catalog[kinds[index]].cost());
            let dearer = u64::from(costs[0].max(costs[1]));
            let budget = options.units.map_or(base.file.rules.duel_budget.into(), |units| u64::from(units) * dearer);
            Duel::new(pair, costs, budget)
        };
        let mut experiment = Self {
            base: base.clone(),
            duels: pairs.map(duel).collect(),
            kinds,
            has_named_kinds: !options.kinds.is_empty(),
            pairs: PairStudies::default(),
            mirror: MIRROR.iter().filter_map(|&(name, count)| Some((catalog.named(name)?, count))).collect(),
            armies,
            is_sized_by_units: options.units.is_some(),
            studies: Vec::new(),
            study_kinds: Vec::new(),
        };
        experiment.add_studies(options);
        experiment.check_room()?;
        Ok(experiment)
    }

    pub(super) fn kind(&self, index: usize) -> &Kind {
        &self.base.battlefield.catalog[self.kinds[index]]
    }

    /// The soldiers and workers that the table of equal cost does not have although no kinds were named, and why.
    pub(super) fn left_out(&self) -> Option<String> {
        let absent =
            self.base.battlefield.catalog.iter().filter(|(id, kind)| is_soldier(kind) && !self.kinds.contains(id));
        let names = Vec::from_iter(absent.map(|(_, kind)| &kind.name));
        (!self.has_named_kinds && !names.is_empty()).then(|| format!("workers and unarmed kinds: {}", some_of(&names)))
    }

    /// How one of the kinds fares against another.
    pub(super) fn record(&self, results: &Results, a: usize, b: usize) -> Option<Record> {
        let is_harmless =
            [(a, b), (b, a)].iter().all(|&(own, other)| self.kind(own).weapon_against(self.kind(other)).is_none());
        if is_harmless { Some(Record::HARMLESS) } else { self.pairs.record(results, a, b) }
    }

    fn add_studies(&mut self, options: &ExperimentOptions) {
        if !self.armies.is_empty() {
            return self.add_armies(options);
        }
        let has_units = self.base.has_units();
        if has_units {
            self.add_scenario(options);
        }
        // A file that places units is about those units, unless the user names kinds to compare.
        let slow = has_units && options.kinds.is_empty();
        if !self.duels.is_empty() {
            self.add_field(options, slow);
        }
        for duel in self.duels.clone() {
            self.add_duel(duel, options, slow);
        }
        if !options.kinds.is_empty() {
            return;
        }
        if !has_units || self.base.battlefield.controllers.len() > 1 {
            for controllers in Controller::ALL.into_iter().flat_map(|a| Controller::ALL.map(|b| [a, b])) {
                self.add_versus(controllers, options);
            }
        }
        if !has_units {
            for (course, controller) in (0..COURSES.len()).flat_map(|course| KITERS.map(|kiter| (course, kiter))) {
                self.add_kite(course, controller, options);
            }
        }
    }

    fn push(&mut self, study: Study, kind: StudyKind) {
        self.studies.push(study);
        self.study_kinds.push(kind);
    }

    /// Makes a study of the file's own units exact if nothing in them is left to the seed, so that one battle is all
    /// there is. `controllers` are those that stand in for the file's.
    fn on_own_position(&self, study: Study, controllers: &[Controller]) -> Study {
        let battlefield = &self.base.battlefield;
        // The classic bot picks its builders at random.
        let has_classic = battlefield.controllers.iter().chain(controllers).any(|&it| it == Controller::Classic);
        let exact = self.base.has_units()
            && battlefield.groups.iter().all(|group| group.spread == 0)
            && battlefield.bases.iter().all(|base| base.start.is_some())
            && !(has_classic && battlefield.has_buildings());
        if exact { Study { battles: 1, exact, ..study } } else { study }
    }

    fn add_scenario(&mut self, options: &ExperimentOptions) {
        let (battlefield, for_lab) = (&self.base.battlefield, options.purpose == Purpose::Lab);
        let sizes = match battlefield.has_buildings() {
            true => Sizes { battles: if for_lab { 4 } else { 12 }, chunk: 1, pilot: 1 },
            false => Sizes { battles: if for_lab { 100 } else { 400 }, chunk: 8, pilot: 8 },
        };
        let mut study = self.on_own_position(sizes.study("scenario".into(), options), &[]);
        let contest = contest(
            MetricOrder::BySide,
            "A team's share of wins in the file's scenario",
            "The share of its health that a team has left in the file's scenario, minus that of the best other team",
        );
        let team = |team| SideMetrics::add(&mut study, contest.metrics(["win", "margin"], |metric| metric.part(team)));
        let teams = (0..battlefield.controllers.len()).map(team).collect();
        let draws = study.add_metric(share("draws", "The share of the scenario's battles that nobody wins"));
        let about = "How many frames the scenario's battles last";
        let frames = study.add_metric(Metric::new("frames", MetricKind::Amount, about));
        let mut placed = Vec::from_iter(battlefield.groups.iter().filter(|it| it.team.is_some()).map(|it| it.kind));
        placed.sort_unstable();
        placed.dedup();
        let survival = |kind: KindId| {
            let about = "The share of a kind's units that are alive at the end of the file's scenario";
            (kind, study.add_metric(share("survival", about).of(&battlefield.catalog[kind].name)))
        };
        let survival = placed.into_iter().map(survival).collect();
        self.push(study, StudyKind::Scenario(ScenarioMetrics { teams, draws, frames, survival }));
    }

    fn add_armies(&mut self, options: &ExperimentOptions) {
        let mut study = Sizes { battles: 400, chunk: 16, pilot: 16 }.study(army::STUDY.into(), options);
        let contest = contest(
            MetricOrder::WinsFirst,
            "An army's share of wins",
            "The share of its health that an army has left, minus that of the best other army",
        );
        let sides = contest.add_armies(&mut study, self.armies.len());
        let draws = study.add_metric(share("draws", "The share of the armies' battles that nobody wins"));
        self.push(study, StudyKind::Armies { sides, draws });
    }

    fn add_field(&mut self, options: &ExperimentOptions, slow: bool) {
        let cycle = 2 * self.duels.len() as u64;
        let battles = if options.purpose == Purpose::Lab { 2 } else { 4 } * cycle;
        let mut study = Study { slow, ..Sizes { battles, chunk: 64, pilot: 64 }.study("field".into(), options) };
        // Every kind has to meet every other equally often.
        study.battles = study.battles.checked_next_multiple_of(cycle).unwrap_or(study.battles);
        let mut add_for_each_kind = |metric: Metric| {
            Vec::from_iter(
                (0..self.kinds.len()).map(|index| study.add_metric(metric.clone().of(&self.kind(index).name))),
            )
        };
        let wins = add_for_each_kind(share("win", "A kind's share of wins against all other kinds, at equal cost"));
        let about = "The share of the enemy's health that a kind destroys, against all other kinds at equal cost";
        let damage = add_for_each_kind(share("damage", about).scaled(PARTS as u64).guarded());
        let [overkill, friendly_damage] = [
            (
                "overkill",
                "The damage that a kind deals beyond what its victims have left, over the enemy's full health",
            ),
            ("friendly_damage", "The damage that a kind deals to its own army, over that army's full health"),
        ]
        .map(|(family, about)| Metric::new(family, MetricKind::Amount, about).scaled(PARTS as u64))
        // One stray blast takes about a twentieth of an army's health.
        .map(|metric| add_for_each_kind(metric.in_events_of(PARTS as u64 / 20)));
        let metrics = (0..self.kinds.len()).map(|kind| FieldMetrics {
            wins: wins[kind],
            damage: damage[kind],
            overkill: overkill[kind],
            friendly_damage: friendly_damage[kind],
        });
        self.push(study, StudyKind::Field(metrics.collect()));
    }

    fn add_duel(&mut self, duel: Duel, options: &ExperimentOptions, slow: bool) {
        let [a, b] = duel.kinds.map(|index| self.kind(index).name.as_str());
        let sizes = Sizes { battles: if options.purpose == Purpose::Lab { 8 } else { 60 }, chunk: 32, pilot: 32 };
        let mut study = Study { slow, ..sizes.study(format!("duel.{a}.{b}"), options) };
        let contest = contest(
            MetricOrder::WinsFirst,
            "The first kind's share of wins against the second, at equal cost",
            "The share of its health that the first kind has left, minus the share that the second has, at equal cost",
        );
        let metrics = contest.add_pair(&mut study, [a, b]);
        self.pairs.insert(duel.kinds, self.studies.len(), metrics);
        self.push(study, StudyKind::Duel(duel, metrics));
    }

    fn add_versus(&mut self, controllers: [Controller; 2], options: &ExperimentOptions) {
        let [a, b] = controllers.map(Controller::name);
        let sizes = match self.base.battlefield.has_buildings() {
            true => Sizes { battles: 2, chunk: 1, pilot: 1 },
            false => Sizes { battles: 40, chunk: 8, pilot: 8 },
        };
        let study = Study { slow: true, ..sizes.study(format!("versus.{a}.{b}"), options) };
        let mut study = self.on_own_position(study, &controllers);
        let [wins, losses] = [
            share("versus", "The first controller's share of wins as team 0, against the second"),
            share("versus_loss", "The first controller's share of losses as team 0, against the second"),
        ]
        .map(|metric| study.add_metric(metric.between(a, b)));
        self.push(study, StudyKind::Versus(Versus { controllers, wins, losses }));
    }

    fn add_kite(&mut self, course: usize, controller: Controller, options: &ExperimentOptions) {
        let (map, name) = (COURSES[course].0, controller.name());
        let sizes = Sizes { battles: 100, chunk: 8, pilot: 8 };
        let mut study = Study { slow: true, ..sizes.study(format!("kite.{map}.{name}"), options) };
        let contest = contest(
            MetricOrder::BySide,
            "One vulture's share of wins against four zealots, by map and controller",
            "The share of its health that the vulture has left, minus the share that the four zealots have",
        );
        let metrics = contest.metrics(["kite", "kite_margin"], |metric| metric.part(map).of(name));
        let vulture = SideMetrics::add(&mut study, metrics);
        let draws = study.add_counter();
        self.push(study, StudyKind::Kite(Kite { course, controller, vulture, draws }));
    }
}

/// A study's default number of battles, its [`Study::chunk_battles`] and its [`Study::pilot_battles`].
struct Sizes {
    battles: u64,
    chunk: u64,
    pilot: u64,
}

impl Sizes {
    fn study(self, name: String, options: &ExperimentOptions) -> Study {
        let battles = options.battles.unwrap_or(self.battles);
        Study { name, battles, chunk_battles: self.chunk, pilot_battles: self.pilot, ..Study::default() }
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
        let kind = army_kind(name, catalog)?;
        if catalog[kind].cost() == 0 {
            let name = &catalog[kind].name;
            return Err(Diagnostic::new(format!("the {name} costs nothing, so there is no army of equal cost"))
                .advise(format!("set `{name}.cost`")));
        }
        kinds.extend((!kinds.contains(&kind)).then_some(kind));
    }
    if kinds.len() < 2 {
        return Err(Diagnostic::new("a table of one kind has no match-ups")
            .advise("name two kinds or more")
            .see("kinds"));
    }
    Ok(kinds)
}
