//! The readers that we wrote. Each may refuse anything, but must not panic, hang or steer the terminal.

use std::sync::Arc;
use std::time::Duration;

use sandtable::cli::{self, Context, GAMES};
use sandtable_core::game::{Until, play_out};
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Document};
use sandtable_lab::{Executor, Job, JobResult};
use sandtable_simulator::{Connection, Failure, Reply, Request, Transport};
use serde_json::{Value, json};

/// Ends a lab command once its flags are read.
struct NoBattles;

impl Executor for NoBattles {
    fn play(
        &self,
        _: &mut (dyn Iterator<Item = Job> + Send),
        _: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        Err(Diagnostic::new("no battles are played while fuzzing"))
    }
}

fn command(words: &[&str], mut stdin: &[u8]) {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let mut context = Context::new(GAMES, &mut stdin, &mut stdout, &mut stderr);
    context.executor = Some(&NoBattles);
    cli::run(words, &mut context);
    assert!(!stdout.contains(&0x1b) && !stderr.contains(&0x1b), "an escape character reached the terminal");
}

/// What loads must write itself out as a file that loads to the same.
fn load(game: &str, file: Value) {
    let resolve = |file| Document::new(crate::game(game), file)?.resolved();
    if let Ok(resolved) = resolve(file) {
        assert_eq!(resolve(resolved.clone()), Ok(resolved));
    }
}

pub(crate) fn file(bytes: &[u8]) {
    command(&["check", "-"], bytes);
}

pub(crate) fn map(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    load("dungeon", json!({"map": text}));
    load("rts", json!({"map": text}));
    load("roster", json!({"rules": {"map": text}, "unit": {"hp": 1}, "kinds": {"a": {}}}));
    load("artillery", json!({"terrain": text}));
}

pub(crate) fn zone(bytes: &[u8]) {
    load("arena", json!({"kinds": {"marine": {"zone": String::from_utf8_lossy(bytes)}}}));
}

/// The first line is a weapon's damage, and the second a `[let]` that it may read. What loads must also play.
pub(crate) fn formula(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (damage, named) = text.split_once('\n').unwrap_or((&text, "1"));
    let file = json!({
        "rules": {"field": "none", "time_limit": 2},
        "armies": ["a", "b"],
        "unit": {"hp": 10},
        "let": {"x": named},
        "weapons": {"main": {"damage": damage, "applies": {"slow": 0.5}}},
        "effects": {"slow": {"seconds": 2}},
        "tables": {"types": {"foot": {"horse": 2}}},
        "kinds": {"a": {"n": 3, "dice": "1d4", "class": "foot", "vs_horse": 2}, "b": {"n": 0, "cell": "1/3", "class": "horse"}},
    });
    match Document::new(crate::game("roster"), file).and_then(|document| document.load()) {
        Ok(scenario) => {
            let mut battle = scenario.start(0, Controller::Bots).expect("the armies are given");
            play_out(&mut *battle, Until::End).expect("the bots give no orders");
        }
        Err(diagnostic) => {
            assert!(!diagnostic.to_string().contains('\u{1b}'), "an escape character reached the terminal")
        }
    }
}

pub(crate) fn range(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    command(&["sweep", "dungeon", &format!("--vary={text}")], b"");
}

pub(crate) fn goal(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    command(&["tune", "--kinds=marine,tank", "--vary=marine.hp=1..9", &format!("--goal={text}")], b"");
}

pub(crate) fn replay(bytes: &[u8]) {
    command(&["replay", "-", "--verify"], bytes);
}

pub(crate) fn results(bytes: &[u8]) {
    command(&["matchups", "--results", "-"], bytes);
}

/// A simulator that describes itself with one line, and gives another for every battle.
struct Parrot([String; 2]);

impl Transport for Parrot {
    fn name(&self) -> &str {
        "parrot"
    }

    fn ask(&self, request: Request) -> Result<Reply, Failure> {
        Ok(Reply::Line(match request {
            Request::Describe => self.0[0].clone(),
            Request::Play { seeds, .. } => format!("{{\"results\": [{}]}}", vec![&*self.0[1]; seeds.len()].join(",")),
        }))
    }
}

pub(crate) fn answers(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let lines = <[&str; 2]>::from(text.split_once('\n').unwrap_or((&text, "{}"))).map(String::from);
    let Ok(Some(connection)) = Connection::new(Arc::new(Parrot(lines)), &|| false) else { return };
    let session = connection.open(1).expect("a parrot needs no process");
    connection.unchanged().parameters().expect("what is described can be listed");
    if let Ok(probe) = session.probe(&connection.unchanged(), 0, Duration::ZERO, &|| false) {
        assert!(probe.is_some_and(|probe| probe.difference.is_none()), "a parrot repeats itself");
    }
}
