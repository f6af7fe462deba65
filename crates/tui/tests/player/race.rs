//! Runners cross a board, a tile a step. A person can place them and steer the first.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};

use sandtable_core::briefing::{Briefing, Debriefing, Fortune};
use sandtable_core::controls::{Choice, Controls, Input, RealTime, Reply};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::game::Until;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Picture, Piece, Point};
use sandtable_core::scenario::Controller;
use sandtable_core::{
    Action, Diagnostic, Events, Experiment, Game, GameRules, GameType, GameView, Scenario, Schema, document,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

thread_local! {
    /// How many steps this test has played, and the most games that it has held at once.
    pub(crate) static STEPS: Cell<u64> = const { Cell::new(0) };
    pub(crate) static MOST_GAMES: Cell<usize> = const { Cell::new(0) };
}

pub(crate) struct Race;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct File {
    size: [u32; 2],
    frames: u64,
    runners: Vec<(String, Point)>,
    steered: bool,
    plane: bool,
    /// Whether it has a briefing, a result for the person and a start that depends on the seed.
    contest: bool,
    real_time: bool,
}

#[derive(Clone)]
struct Running {
    file: Arc<File>,
    controller: Controller,
    seed: u64,
    frame: u64,
    lane: i32,
    /// What the bot thought last, which is not state.
    thought: u64,
    cursor: Point,
    choice: usize,
}

impl GameType for Race {
    fn name(&self) -> &'static str {
        "race"
    }
    fn about(&self) -> &'static str {
        "Runners"
    }
    fn starter(&self) -> &'static str {
        ""
    }
    fn schema(&self) -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::of::<File>("race"));
        &SCHEMA
    }
    fn load(&self, body: &Value) -> Result<Box<dyn Scenario>, Diagnostic> {
        Ok(Box::new(document::typed::<File>(body)?))
    }
}

impl Scenario for File {
    fn document(&self) -> Value {
        json!(self)
    }
    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        let file = Arc::new(self.clone());
        Ok(Box::new(Running { file, controller, seed, frame: 0, lane: 0, thought: 0, cursor: [0, 0], choice: 0 }))
    }
    fn experiment(&self, _: &ExperimentOptions) -> Result<Box<dyn Experiment>, Diagnostic> {
        Err(Diagnostic::new("no experiment"))
    }
}

impl GameRules for Running {
    fn frame(&self) -> u64 {
        self.frame
    }
    fn actors(&self) -> Vec<u32> {
        vec![0]
    }
    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        vec![Action::new(actor, "swerve")]
    }
    fn state_seen_by(&self, _: u32) -> Value {
        Value::Null
    }
    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        self.thought = self.frame + 1;
        Some(if self.frame % 7 == 6 { self.legal_actions(0) } else { Vec::new() })
    }
    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        STEPS.set(STEPS.get() + 1);
        MOST_GAMES.set(MOST_GAMES.get().max(Arc::strong_count(&self.file)));
        self.frame += 1;
        events.emit("moved", None, || format!("lap {} is run", self.frame));
        match actions.first().map(|action| action.order.as_str()) {
            Some("swerve") => self.lane += 1,
            Some(_) => events.refuse(None, || "Runners cannot fly.".into()),
            None => {}
        }
        Ok(())
    }
    fn is_over(&self) -> bool {
        self.frame >= self.file.frames
    }
    fn outcome(&self, _: Until) -> Value {
        json!({"end": "win", "winner": 0})
    }
    fn state(&self) -> Option<Value> {
        None
    }
    fn state_hash(&self) -> u64 {
        self.lane as u64 + if self.file.contest { self.seed << 32 } else { 0 }
    }
}

impl GameView for Running {
    fn picture(&self) -> Picture {
        let [width, height] = self.file.size;
        let runner = |(id, (name, [x, y])): (u32, &(String, Point))| Piece {
            id,
            name: name.clone(),
            kind: name.clone(),
            symbol: name.chars().take(1).collect(),
            ink: Ink::Side(id as u8),
            at: [x.saturating_add(self.frame as i32), *y],
            size: [8, 8],
            hp: Some([30.0, 40.0]),
            note: String::new(),
        };
        let throws = self.file.plane && !self.file.real_time && self.frame == 1;
        Picture {
            layout: if self.file.plane { Layout::Plane } else { Layout::Tiles },
            width,
            height,
            ground: vec![Mark::tile([0, height as i32 - 1], Ink::Wall)],
            pieces: (0..).zip(&self.file.runners).map(runner).collect(),
            marks: Vec::new(),
            flight: (0..60).filter(|_| throws).map(|tick| [tick * 10, 100]).collect(),
            status: vec![("lane".into(), self.lane.to_string())],
            frame_ms: 100,
        }
    }
    fn text(&self) -> String {
        String::new()
    }
    fn inspect(&self, piece: u32) -> Option<Inspection> {
        let at = self.picture().pieces.get(piece as usize)?.at;
        let far = [[i32::MIN, i32::MIN], [i32::MAX, i32::MAX]];
        let marks = vec![
            Mark::tile([at[0].saturating_add(1), at[1]], Ink::Zone),
            Mark::circle(at, u32::MAX, Ink::Vision),
            Mark::line(far, Ink::Path),
        ];
        Some(Inspection { lines: vec![format!("thought {}", self.thought)], marks })
    }
    fn briefing(&self) -> Option<Briefing> {
        self.file.contest.then(|| Briefing {
            goal: "Swerve to win.".into(),
            rules: vec!["Lane 5 is a ditch.".into()],
            legend: Vec::from_iter((0..30).map(|index| (format!("runner {index}"), "runs ".repeat(9)))),
            is_contest: true,
        })
    }
    fn debriefing(&self) -> Option<Debriefing> {
        let result = if self.lane % 5 == 0 { Fortune::Lost } else { Fortune::Won };
        let words = format!("It ends in lane {}.", self.lane);
        (self.file.contest && (self.is_over() || self.lane == 5)).then_some(Debriefing { result, words })
    }
    fn controls(&self) -> Option<Controls> {
        let choice = |(index, name): (usize, &str)| Choice {
            label: name.into(),
            detail: "runs".into(),
            selected: index == self.choice,
            available: index == 0,
        };
        (self.file.steered && self.controller == Controller::Person && !self.is_over()).then(|| Controls {
            keys: vec![("s", "swerve")],
            cursor: Some(self.cursor),
            menu: ["Hare", "Snail"].into_iter().enumerate().map(choice).collect(),
            lines: vec![format!("cursor {:?}", self.cursor)],
            real_time: self.file.real_time.then(|| RealTime { selection: vec![0], grain: 8 }),
            ..Controls::default()
        })
    }
    fn press(&mut self, input: Input) -> Reply {
        match input {
            Input::Click(point) => self.cursor = point,
            Input::Choose(index) => self.choice = index,
            Input::RightClick(point) | Input::Drag([_, point]) => self.cursor = point.map(|number| -number),
            Input::Char('s') if self.file.real_time => return Reply::Queue(self.legal_actions(0)),
            Input::Char('s') => return Reply::Step(self.legal_actions(0)),
            Input::Char('f') => return Reply::Step(vec![Action::new(0, "fly")]),
            Input::Char('!') => panic!("a runner has tripped"),
            Input::Enter => {
                let mut runners = self.file.runners.clone();
                runners.push(("Hare".into(), self.cursor));
                return Reply::Edit {
                    fields: vec![("runners", json!(runners))],
                    inputs: vec![Input::Click(self.cursor)],
                };
            }
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }
}
