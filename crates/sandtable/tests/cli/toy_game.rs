//! A whole game in one file, which the commands have never heard of: two knights trade blows until one falls.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use sandtable::cli::{self, Context, Status};
use sandtable_core::document::{self, kinds};
use sandtable_core::experiment::{ExperimentOptions, Metric, MetricId, MetricKind, Results, Study};
use sandtable_core::game::{Until, play_out};
use sandtable_core::hash::StateHasher;
use sandtable_core::picture::{Inspection, Picture, Piece};
use sandtable_core::random::{Stream, battle_seed};
use sandtable_core::report::Report;
use sandtable_core::scenario::Controller;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Action, Diagnostic, Events, Experiment, Game, GameRules, GameType, GameView, Scenario, Schema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::Folder;

pub(crate) static GAME: &dyn GameType = &Joust;
static GAMES: &[&'static dyn GameType] = &[GAME];

const KNIGHTS: [&str; 2] = ["red", "blue"];
const STARTER: &str = "game = \"joust\"\nkinds.red = { hp = 10, aim = 50 }\nkinds.blue = { hp = 10, aim = 50 }\n";

struct Joust;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct File {
    kinds: BTreeMap<String, Knight>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Knight {
    /// The blows that it takes to fall.
    #[schemars(range(min = 1, max = 100))]
    hp: u32,
    /// Its chance to hit, in percent.
    #[schemars(range(min = 1, max = 100))]
    aim: u32,
}

impl GameType for Joust {
    fn name(&self) -> &'static str {
        "joust"
    }
    fn about(&self) -> &'static str {
        "Two knights trade blows"
    }
    fn starter(&self) -> &'static str {
        STARTER
    }
    fn schema(&self) -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::of::<File>("joust"));
        &SCHEMA
    }
    fn load(&self, body: &Value) -> Result<Box<dyn Scenario>, Diagnostic> {
        let kinds = kinds::resolve(&document::builtin(STARTER)["kinds"], &body["kinds"], kinds::merge)?;
        Ok(Box::new(File { kinds: kinds.into_iter().collect() }))
    }
}

impl File {
    fn bout(&self, seed: u64) -> Bout {
        let knights = KNIGHTS.map(|name| self.kinds[name].clone());
        Bout { knights, frame: 0, luck: Stream::new(seed, "blows") }
    }
}

impl Scenario for File {
    fn document(&self) -> Value {
        json!(self)
    }
    fn start(&self, seed: u64, _: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Ok(Box::new(self.bout(seed)))
    }
    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn Experiment>, Diagnostic> {
        let battles = options.battles.unwrap_or(1000);
        let mut study =
            Study { name: "bouts".into(), battles, chunk_battles: 1000, pilot_battles: 1000, ..Study::default() };
        let wins =
            study.add_metric(Metric::new("wins", MetricKind::Share, "The share of bouts that red wins.").of("red"));
        Ok(Box::new(Tourney { file: self.clone(), studies: [study], wins }))
    }
}

#[derive(Clone)]
struct Bout {
    knights: [Knight; 2],
    frame: u64,
    luck: Stream,
}

impl Bout {
    fn hp(&self) -> [u32; 2] {
        self.knights.each_ref().map(|knight| knight.hp)
    }
}

impl GameRules for Bout {
    fn frame(&self) -> u64 {
        self.frame
    }
    fn actors(&self) -> Vec<u32> {
        vec![0, 1]
    }
    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        vec![Action::new(actor, "strike")]
    }
    fn state_seen_by(&self, _: u32) -> Value {
        json!({"hp": self.hp()})
    }
    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        Some([0, 1].map(|actor| Action::new(actor, "strike")).into())
    }
    fn step(&mut self, actions: &[Action], _: &mut Events) -> Result<(), Diagnostic> {
        if actions.iter().any(|action| action.actor > 1 || action.order != "strike") {
            return Err(Diagnostic::new("a knight can only strike"));
        }
        for striker in actions.iter().map(|action| action.actor as usize) {
            let hit = self.luck.below(100) < self.knights[striker].aim.into();
            self.knights[1 - striker].hp = self.knights[1 - striker].hp.saturating_sub(hit.into());
        }
        self.frame += 1;
        Ok(())
    }
    fn is_over(&self) -> bool {
        self.hp().contains(&0)
    }
    fn outcome(&self, _: Until) -> Value {
        json!({"end": if self.is_over() { "fall" } else { "limit" }, "hp": self.hp()})
    }
    fn state(&self) -> Option<Value> {
        Some(self.state_seen_by(0))
    }
    fn state_hash(&self) -> u64 {
        StateHasher::default().number(self.hp()[0]).number(self.hp()[1]).number(self.luck.state()).finish()
    }
}

impl GameView for Bout {
    fn picture(&self) -> Picture {
        let piece = |id| Piece { id, symbol: "K".into(), at: [id as i32, 0], ..Piece::default() };
        Picture { width: 2, height: 1, pieces: [0, 1].map(piece).into(), frame_ms: 200, ..Picture::default() }
    }
    fn text(&self) -> String {
        format!("{:?}\n", self.hp())
    }
    fn inspect(&self, _: u32) -> Option<Inspection> {
        None
    }
}

struct Tourney {
    file: File,
    studies: [Study; 1],
    wins: MetricId,
}

impl Experiment for Tourney {
    fn studies(&self) -> &[Study] {
        &self.studies
    }
    fn play(&self, _: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let mut samples = tally.samples();
        for battle in battles {
            let mut bout = self.file.bout(battle_seed(seed, battle));
            play_out(&mut bout, Until::End).unwrap();
            samples[self.wins] = Sample::once(bout.hp()[0] > 0);
            tally.record(battle, &mut samples);
        }
    }
    fn battle(&self, _: usize, seed: u64, battle: u64) -> Value {
        json!({"game": "joust", "seed": battle_seed(seed, battle), "kinds": self.file.kinds})
    }
    fn report(&self, _: &Results) -> Report {
        Report { title: "Joust".into(), json: json!({}), ..Report::default() }
    }
}

fn sandtable(line: &str) -> String {
    let (mut stdin, mut stdout, mut stderr) = (std::io::empty(), Vec::new(), Vec::new());
    let status = cli::run(shlex::split(line).unwrap(), &mut Context::new(GAMES, &mut stdin, &mut stdout, &mut stderr));
    assert_eq!(status, Status::Done, "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[test]
fn it_gets_run() {
    let sure = "--set red.aim=100 --set blue.aim=100 --set blue.hp=2";
    assert_eq!(sandtable(&format!("run joust {sure}")), "[10, 2]\n[9, 1]\n[8, 0]\n");
}

#[test]
fn it_gets_replay() {
    let folder = Folder::new();
    let replay = folder.path("bout.json").display().to_string();
    sandtable(&format!("run joust --seed 3 --record '{replay}'"));
    sandtable(&format!("replay --verify '{replay}'"));
    assert!(sandtable(&format!("replay '{replay}' --html -")).contains("<html"));
}

#[test]
fn it_gets_sweep() {
    let sweep: Value = serde_json::from_str(&sandtable("sweep --vary red.aim=20..80:30 --json")).unwrap();
    let wins = [0, 1, 2].map(|point| sweep["points"][point]["metrics"]["wins.red"]["mean"].as_f64().unwrap());
    assert!(wins[0] < 0.05 && (0.4..0.55).contains(&wins[1]) && wins[2] > 0.85, "{wins:?}");
}
