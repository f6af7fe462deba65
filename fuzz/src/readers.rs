//! The readers that we wrote. Each may refuse anything, but must not panic, hang or steer the terminal.

use sandtable::cli::{self, Context, GAMES};
use sandtable_core::{Draft, Fault};
use sandtable_lab::{Executor, Job, Played};
use serde_json::{Value, json};

/// Ends a lab command once its flags are read.
struct NoBattles;

impl Executor for NoBattles {
    fn play(
        &self,
        _: &mut (dyn Iterator<Item = Job> + Send),
        _: &mut dyn FnMut(Played) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        Err(Fault::new("no battles are played while fuzzing"))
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
    let resolve = |file| Draft::new(crate::game(game), file)?.resolved();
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
    load("artillery", json!({"terrain": text}));
}

pub(crate) fn zone(bytes: &[u8]) {
    load("arena", json!({"kinds": {"marine": {"zone": String::from_utf8_lossy(bytes)}}}));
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
