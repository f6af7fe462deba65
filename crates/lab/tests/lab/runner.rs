//! Who plays a job, and when, changes nothing.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use sandtable_core::Diagnostic;
use sandtable_core::hash::StateHasher;
use sandtable_lab::{Executor, Job, JobResult, Journal, Lab, Progress, Sampling, Threads, compare, matchups};
use serde_json::{Value, json};

use crate::raid::Raid;
use crate::{ask, battles, in_lab, json_of, rules, seed};

/// Sends each job and each result as text, as to another machine, and interrupts the run after some jobs.
#[derive(Default)]
struct Courier {
    played: AtomicUsize,
    stop_after: Option<usize>,
}

impl Courier {
    fn goes_on(&self) -> ControlFlow<()> {
        if Some(self.played.load(Relaxed)) == self.stop_after {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Executor for Courier {
    fn play(
        &self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        for job in jobs {
            let job = Job::from_json(&serde_json::from_str(&job.to_json().to_string()).unwrap(), &[&Raid])?;
            deliver(serde_json::from_str(&serde_json::to_string(&job.play()).unwrap()).unwrap())?;
            self.played.fetch_add(1, Relaxed);
        }
        Ok(())
    }
}

fn patch(lab: &Lab) -> Value {
    let (old, new) = (rules(json!({})), rules(json!({"rules": {"wind": -7.3}})));
    compare(lab, [&old, &new], &[], &battles(2100), Sampling { seed: 3, precision: Some(0.01) }).unwrap().report.json
}

#[test]
fn threads_and_other_machines_give_the_same_answer() {
    let alone = in_lab(patch);
    assert_eq!(patch(&Lab::new(&Threads::new(Some(5)), &Progress::default())), alone);
    assert_eq!(patch(&Lab::new(&Courier::default(), &Progress::default())), alone);
}

#[test]
fn an_interrupted_run_has_its_first_battles_and_no_unfinished_enumeration() {
    let run = |jobs| {
        let courier = Courier { stop_after: Some(jobs), ..Courier::default() };
        let observer = |_, _| courier.goes_on();
        let progress = Progress::new(&observer);
        json_of(matchups(&Lab::new(&courier, &progress), &rules(json!({})), &battles(1 << 39), seed(0)).unwrap())
    };
    let early = run(3);
    assert_eq!([&early["partial"], &early["metrics"]["true_calm"]], [&json!(true), &Value::Null]);
    // The duel is one job, and the enumeration nine.
    let whole = ask(|lab| matchups(lab, &rules(json!({})), &battles(1000), seed(0)));
    assert_eq!(run(12)["metrics"], whole["metrics"]);
}

#[test]
fn a_run_resumes_from_a_state_that_was_cut_off_anywhere() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    let run = |stop_after| {
        let courier = Courier { stop_after, ..Courier::default() };
        let observer = |_, _| courier.goes_on();
        let progress = Progress::new(&observer);
        let json =
            patch(&Lab::new(&courier, &progress).with_cache(&std::sync::Mutex::new(Journal::open(&path).unwrap())));
        (json, courier.played.load(Relaxed))
    };
    let (whole, jobs) = run(None);
    assert_eq!((&whole, run(None)), (&in_lab(patch), (whole.clone(), 0)));

    let state = std::fs::read(&path).unwrap();
    for length in [0, 9, 100, state.len() / 2, state.len() - 1] {
        std::fs::write(&path, &state[..length]).unwrap();
        assert_eq!(run(None).0, whole, "cut at {length}");
    }
    std::fs::remove_file(&path).unwrap();
    assert_eq!(run(Some(4)).0["partial"], true);
    assert_eq!(run(None), (whole, jobs - 4));
}

#[test]
fn entries_of_an_earlier_revision_are_played_again_with_a_note() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    let run = || {
        let (courier, journal) = (Courier::default(), Journal::open(&path).unwrap());
        let has_note = journal.note().is_some();
        let json = patch(&Lab::new(&courier, &Progress::default()).with_cache(&std::sync::Mutex::new(journal)));
        (json, courier.played.load(Relaxed), has_note)
    };
    let (whole, jobs, has_note) = run();
    assert!(!has_note);

    let without_revision = |line: &str| {
        let (entry, _) = line.split_once(' ').unwrap().1.rsplit_once(',').unwrap();
        let entry = format!("{entry}]");
        format!("\n{:016x} {entry}", StateHasher::default().text(&entry).finish())
    };
    let state = std::fs::read_to_string(&path).unwrap();
    let entries: String = state.lines().skip(2).map(without_revision).collect();
    std::fs::write(&path, format!("sandtable state, format 1\n{entries}")).unwrap();
    assert_eq!([run(), run()], [(whole.clone(), jobs, true), (whole, 0, false)]);
}

#[test]
fn a_file_that_is_no_state_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "game = 'raid'").unwrap();
    assert!(Journal::open(file.path()).err().unwrap().cause.ends_with("is not a state file"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "game = 'raid'");
}

#[test]
fn results_come_in_order_and_an_error_ends_an_endless_input() {
    let mut results = Vec::new();
    let uneven = |item: u64| (0..item % 7 * 1000).fold(item, |item, _| std::hint::black_box(item));
    let ended = Threads::new(Some(4)).map_in_order(0.., uneven, |item| {
        results.push(item);
        if item == 999 { Err("enough") } else { Ok(()) }
    });
    assert_eq!((ended, results), (Err("enough"), (0..1000).collect()));
}
