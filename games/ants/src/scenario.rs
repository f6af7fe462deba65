//! Validates a file into a [`Stage`].

use std::sync::{Arc, LazyLock};

use sandtable_core::document::{self, kinds};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::reads::Reads;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Game, Sort, Symbol, limits, names, path};
use serde_json::{Value, json};

use crate::experiment::{Experiment, reads};
use crate::file::{File, Layout, Plan, TURN_LIMIT, Wave};
use crate::rules::stage::REMOVER;
use crate::session::Session;
use crate::{Arrival, Battle, Board, Bot, Kind, Order, Side, Spot, Stage};

static BUILTIN: LazyLock<Value> = LazyLock::new(|| document::builtin(include_str!("builtin.toml")));

/// The most plans and layouts. They are limited because the experiment plays every plan on every layout.
const PLANS: usize = 64;
const LAYOUTS: usize = 16;
const USUAL_PLAN: &str = "normal";
const USUAL_LAYOUT: &str = "dry";
const USUAL_LENGTH: u32 = 10;
const TURNS_AFTER_LAST_WAVE: u32 = 200;

/// A scenario that has passed validation.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The file with the built-in layouts and plans merged in. Its kinds are in `stage` instead.
    pub(crate) file: Arc<File>,
    stage: Arc<Stage>,
    warnings: Vec<Diagnostic>,
}

impl Scenario {
    /// Reads the body of a [`Document`](sandtable_core::Document), whose keys and ranges are already checked.
    pub fn load(body: &Value) -> Result<Self, Diagnostic> {
        let mut merged = json!({"layouts": BUILTIN["layouts"], "plans": BUILTIN["plans"]});
        if body.get("waves").is_none() {
            merged["plan"] = USUAL_PLAN.into();
        }
        kinds::merge(&mut merged, body);
        merged["kinds"] = json!({});
        let mut file: File = document::typed(&merged)?;
        let kinds = load_kinds(&body["kinds"])?;
        for (key, count, limit) in [("plans", file.plans.len(), PLANS), ("layouts", file.layouts.len(), LAYOUTS)] {
            if count > limit {
                let cause = format!("{count} {key}, with the built-in ones, are over the limit of {limit} {key}");
                return Err(Diagnostic::new(cause).at(path![key]));
            }
        }

        let plan = file.plan.as_deref().map(|name| known("plan", name, file.plans.keys()).map_err(at("plan")));
        file.plan = plan.transpose()?;
        let like = known("layout", file.layout.like.as_deref().unwrap_or(USUAL_LAYOUT), file.layouts.keys());
        let like = like.map_err(|diagnostic| diagnostic.at(path!["layout", "like"]))?;
        let tunnels = file.plan.as_ref().and_then(|name| file.plans[name].tunnels).unwrap_or(1);
        let board = board(&[file.layout.changes, file.layouts[&like]], tunnels);
        file.layout.like = Some(like);

        let (food, pick) = (file.food, file.pick);
        let mut stage = Stage { kinds, board, food, pick, max_turns: 0, arrivals: Vec::new(), script: Vec::new() };
        for (name, plan) in &file.plans {
            check_plan(&stage, plan).map_err(|diagnostic| diagnostic.at(path!["plans", name]))?;
        }
        let scheduled = schedule(&mut stage, &file, file.plan.as_deref(), &file.waves);
        let script = Diagnostic::collect(file.deploy.iter().enumerate().map(|(index, line)| {
            let tool = stage.find_tool(&line.ant).map_err(|diagnostic| diagnostic.at(path!["deploy", index, "ant"]))?;
            Ok((line.turn, Order { tool, at: Spot { tunnel: line.tunnel, step: line.step } }))
        }));
        stage.script = Diagnostic::both(scheduled, script)?.1;
        stage.script.order_by_key(|&(turn, _)| turn);
        stage.find_kind(Side::Ant, &file.rules.escort).map_err(|diagnostic| diagnostic.at(path!["rules", "escort"]))?;
        let warnings = warnings(&stage, &file, &body["kinds"]);
        Ok(Self { file: Arc::new(file), stage: Arc::new(stage), warnings })
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    /// Who defends when no person does.
    pub fn bot(&self) -> Bot {
        self.file.bot
    }

    pub fn battle(&self, seed: u64) -> Battle {
        Battle::new(Arc::clone(&self.stage), seed)
    }

    /// The usual game of a plan on a named layout, under this file's rules; `None` if its waves do not fit there.
    pub(crate) fn usual_stage(&self, plan: &str, layout: &str) -> Option<Stage> {
        let tunnels = self.file.plans[plan].tunnels.unwrap_or(self.stage.board.tunnels);
        let board = board(&[self.file.layouts[layout]], tunnels);
        let mut stage = Stage { board, ..Stage::clone(&self.stage) };
        schedule(&mut stage, &self.file, Some(plan), &[]).ok()?;
        stage.max_turns = ample_turns(&stage);
        Some(stage)
    }
}

impl sandtable_core::Scenario for Scenario {
    fn document(&self) -> Value {
        let mut document = json!(self.file);
        kinds::merge(&mut document["layout"], &json!(self.stage.board));
        document["max_turns"] = self.stage.max_turns.into();
        document["kinds"] = self.stage.kinds.iter().map(|kind| (kind.name.clone(), kind.document())).collect();
        document
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.clone()
    }

    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Ok(Box::new(Session::new(self.battle(seed), self.bot(), controller)))
    }

    fn reads(&self, _controller: Controller) -> Reads {
        reads::of_battle(self)
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn sandtable_core::Experiment>, Diagnostic> {
        Ok(Box::new(Experiment::new(self, options)?))
    }
}

fn at(key: &'static str) -> impl Fn(Diagnostic) -> Diagnostic {
    move |diagnostic| diagnostic.at(path![key])
}

fn known<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Result<String, Diagnostic> {
    let known: Vec<&str> = known.map(String::as_str).collect();
    Ok(known[names::find(what, name, known.iter().copied())?].to_owned())
}

fn load_kinds(own: &Value) -> Result<Arc<[Kind]>, Diagnostic> {
    let finish = |(name, mut kind): (String, Kind)| {
        if name == REMOVER {
            return Err(
                Diagnostic::new("`remover` is the tool that takes an ant away").advise("give the kind another name")
            );
        }
        if name.contains(char::is_whitespace) {
            return Err(Diagnostic::new("a kind's name has a tab or line break in it").advise("join its words with _"));
        }
        if kind.symbol.is_empty() {
            let is_drawable = |letter: &String| Symbol::parse(letter).is_ok_and(Symbol::is_drawable);
            let initial = name.chars().map(String::from).find(is_drawable).unwrap_or("?".into());
            kind.symbol = if kind.is_ant() { initial.to_ascii_uppercase() } else { initial };
        }
        Symbol::parse(&kind.symbol).map_err(at("symbol"))?;
        if kind.is_ant() {
            kind.health = Some(kind.ant_health());
        }
        Ok(Kind { name, ..kind })
    };
    let kinds = kinds::resolve(&BUILTIN["kinds"], own, kinds::merge)?.into_iter();
    let kinds = kinds.map(|(name, kind)| finish((name.clone(), kind)).map_err(|fault| fault.at(path!["kinds", &name])));
    Diagnostic::collect(kinds).map(Arc::from)
}

/// Each number comes from the first of the layouts that states it.
fn board(layouts: &[Layout], usual_tunnels: u32) -> Board {
    let stated = |field: fn(&Layout) -> Option<u32>| layouts.iter().find_map(field);
    Board {
        tunnels: stated(|layout| layout.tunnels).unwrap_or(usual_tunnels),
        length: stated(|layout| layout.length).unwrap_or(USUAL_LENGTH),
        water_every: stated(|layout| layout.water_every).unwrap_or(0),
    }
}

/// Checks a plan's names and turns. Its tunnels and steps are checked only when it is played, against that battle's board.
fn check_plan(stage: &Stage, plan: &Plan) -> Result<(), Diagnostic> {
    let bee = |name: &String| stage.find_kind(Side::Bee, name);
    let names = plan.health_of.keys().filter_map(|name| Some(bee(name).err()?.at(path!["health_of", name])));
    let waves = plan.waves.iter().enumerate().filter_map(|(index, wave)| {
        Some(Diagnostic::both(bee(&wave.bee).map_err(at("bee")), turns(wave)).err()?.at(path!["waves", index]))
    });
    Diagnostic::gather(names.chain(waves).take(limits::FAULTS))
}

fn turns(wave: &Wave) -> Result<impl ExactSizeIterator<Item = u32>, Diagnostic> {
    match (wave.until, wave.every) {
        (None, Some(every)) => {
            let cause = format!("the wave repeats every {every} turns, but has no last turn");
            Err(Diagnostic::new(cause).advise("add `until`").at(path!["every"]))
        }
        (Some(until), _) if until < wave.turn => {
            let cause = format!("{until} is before the wave's first turn");
            Err(Diagnostic::new(cause).advise(format!("write {} or more", wave.turn)).at(path!["until"]))
        }
        (until, every) => Ok((wave.turn..until.unwrap_or(wave.turn) + 1).step_by(every.unwrap_or(1) as usize)),
    }
}

/// Fills the hive with a plan's waves and then the listed ones, and sets the turn limit.
fn schedule(stage: &mut Stage, file: &File, plan: Option<&str>, waves: &[Wave]) -> Result<(), Diagnostic> {
    stage.arrivals.clear();
    if let Some(name) = plan {
        let plan = &file.plans[name];
        for (index, wave) in plan.waves.iter().enumerate() {
            let planned = plan.health_of.get(&names::fold(&wave.bee)).map(|health| health.0).or(plan.health);
            add_wave(stage, wave, planned.unwrap_or(file.rules.bee_health))
                .map_err(|diagnostic| diagnostic.at(path!["plans", name, "waves", index]))?;
        }
    }
    Diagnostic::collect(waves.iter().enumerate().map(|(index, wave)| {
        add_wave(stage, wave, file.rules.bee_health).map_err(|diagnostic| diagnostic.at(path!["waves", index]))
    }))?;
    stage.arrivals.order_by_key(|arrival| arrival.turn);
    stage.max_turns = file.max_turns.unwrap_or(ample_turns(stage));
    Ok(())
}

pub(crate) fn ample_turns(stage: &Stage) -> u32 {
    let last_wave = stage.arrivals.last().map_or(0, |last| last.turn);
    (last_wave + TURNS_AFTER_LAST_WAVE.max(4 * stage.board.length)).min(TURN_LIMIT)
}

fn add_wave(stage: &mut Stage, wave: &Wave, usual_health: f64) -> Result<(), Diagnostic> {
    let kind = stage.find_kind(Side::Bee, &wave.bee).map_err(at("bee"))?;
    if let Some(tunnel) = wave.tunnel.filter(|&tunnel| tunnel >= stage.board.tunnels) {
        let advice = format!("write 0 to {}, or add tunnels to the layout", stage.board.tunnels - 1);
        return Err(Diagnostic::new(format!("tunnel {tunnel} is off the map")).advise(advice).at(path!["tunnel"]));
    }
    if let Some(step) = wave.step.filter(|&step| step >= stage.board.length) {
        let advice = format!("write 0 to {}, or lengthen the layout", stage.board.length - 1);
        return Err(Diagnostic::new(format!("step {step} is off the map")).advise(advice).at(path!["step"]));
    }
    let turns = turns(wave)?;
    let bees = stage.arrivals.len() as u64 + turns.len() as u64 * u64::from(wave.count);
    if bees > limits::UNITS as u64 {
        return Err(Diagnostic::new(format!("{bees} bees are over the limit of {} units", limits::UNITS)));
    }
    let health = wave.health.or(stage.kind(kind).health).unwrap_or(usual_health);
    for turn in turns.take_while(|_| wave.count > 0) {
        let arrival = Arrival { turn, kind, health, tunnel: wave.tunnel, step: wave.step };
        stage.arrivals.extend(std::iter::repeat_n(arrival, wave.count as usize));
    }
    Ok(())
}

fn warnings(stage: &Stage, file: &File, own_kinds: &Value) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let Board { tunnels, length, .. } = stage.board;
    for (index, line) in file.deploy.iter().enumerate() {
        for (key, value, count) in [("tunnel", line.tunnel, tunnels), ("step", line.step, length)] {
            if value >= count {
                let cause = format!("{key} {value} is off the map, so this deployment will be refused");
                let advice = format!("write 0 to {}", count - 1);
                warnings.push(Diagnostic::new(cause).advise(advice).at(path!["deploy", index, key]));
            }
        }
    }
    for kind in stage.kinds.iter() {
        for field in own_kinds[&kind.name].as_object().into_iter().flat_map(|fields| fields.keys()) {
            if let Some(why) = kind.ignores(field) {
                let cause = format!("`{field}` does nothing here: {why}");
                warnings.push(Diagnostic::new(cause).at(path!["kinds", &kind.name, field]));
            }
        }
        let attacks = kind.throws || kind.sweeps || kind.bites || kind.burns || kind.beam;
        if kind.is_ant() && !attacks && own_kinds[&kind.name]["damage"].as_f64().is_some_and(|damage| damage > 0.0) {
            let diagnostic = Diagnostic::new("it has no way to attack, so it never does this damage");
            let advice = "set `throws`, `sweeps`, `burns` or `beam` to true";
            warnings.push(diagnostic.advise(advice).at(path!["kinds", &kind.name, "damage"]));
        }
        if kind.throws && kind.max_range.is_some_and(|max| max < kind.min_range) {
            let cause = format!("`max_range` is below `min_range` ({}), so it never hits", kind.min_range);
            warnings.push(Diagnostic::new(cause).at(path!["kinds", &kind.name, "max_range"]));
        }
    }
    warnings
}
