//! The files that commands write: each is checked before the work, and none costs another.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

use sandtable::{Lab, Matchups, Rules};

use crate::support::Folder;

/// These would take days, so a refusal can only have come before the work.
const ENDLESS: &str = "--battles 1000000000000";
const TUNE: &str = "tune in.toml --kinds marine --vary marine.hp=30..31 --goal survival.marine=0..1";

fn folder() -> Folder {
    let folder = Folder::new().with("in.toml", "units = [{ kind = 'marine', at = [0, 0] }]\n");
    std::fs::create_dir(folder.path("sub")).unwrap();
    folder
}

/// Each command that writes, up to the name of the file.
fn writers() -> Vec<String> {
    let questions = [
        "matchups in.toml",
        "sweep in.toml --vary marine.hp=1,2",
        "compare in.toml arena",
        "counter in.toml --against '1 tank' --budget 1",
        TUNE,
    ];
    let flags = ["--csv", "--html", "--state"].into_iter().cycle();
    let questions = questions.into_iter().zip(flags);
    let others = ["run in.toml --frames 999999999999 --record", "play in.toml --record", "replay in.toml --html"];
    questions.map(|(question, flag)| format!("{question} {ENDLESS} {flag}")).chain(others.map(String::from)).collect()
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_work() {
    let folder = folder().with("locked.toml", "");
    let mut permissions = folder.path("locked.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("locked.toml"), permissions).unwrap();
    let long = "x".repeat(300) + ".toml";
    for writer in writers().into_iter().chain([format!("{TUNE} {ENDLESS} --out"), "aim --dx 300 --svg".into()]) {
        let mut places = vec![("sub", "folder"), ("new/", "folder"), ("gone/x.toml", "no folder gone"), (&long, "")];
        // Whoever may write any file can add to a state file that is marked read-only.
        places.extend((!writer.ends_with("--state")).then_some(("locked.toml", "read-only")));
        places.extend(cfg!(target_os = "linux").then_some(("/proc/x.toml", "/proc/x.toml")));
        for (place, why) in places {
            folder.run(&format!("{writer} {place}")).refused(&["cannot", why]);
        }
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 3, "a trial file is left");
}

#[test]
fn an_input_is_refused_before_the_work_under_any_spelling() {
    let folder = folder();
    let before = folder.read("in.toml");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../in.toml", folder.path("sub/link")).unwrap();
    for writer in writers() {
        for place in ["sub/../in.toml"].into_iter().chain(cfg!(unix).then_some("sub/link")) {
            folder.run(&format!("{writer} {place}")).refused(&["is the input"]);
        }
    }
    folder.write("expect.toml", "[[expect]]\nmetric = 'frames'\nwithin = [0, 1]\n");
    folder.run(&format!("test --expect expect.toml {ENDLESS} --csv expect.toml")).refused(&["is the input"]);
    assert_eq!(folder.read("in.toml"), before);
}

#[test]
fn two_results_are_refused_one_place_under_any_spelling() {
    let folder = folder();
    #[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix adds links"))]
    let mut spellings =
        vec!["t.toml".into(), "./sub/../t.toml".into(), format!("'{}'", folder.path("t.toml").display())];
    #[cfg(unix)]
    for (link, target, spelling) in [("dangling", "t.toml", "dangling"), ("here", ".", "here/t.toml")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        spellings.push(spelling.into());
    }
    for spelling in spellings {
        for flag in ["--csv", "--html", "--state"] {
            folder.run(&format!("{TUNE} {ENDLESS} --out t.toml {flag} {spelling}")).refused(&[flag, "--out", "both"]);
        }
    }
    assert!(!folder.path("t.toml").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_redirected_stream_is_known_by_its_file() {
    use crate::support::finish;
    let folder = folder();
    folder.run(&format!("matchups {ENDLESS} --json --csv /dev/stdout")).refused(&["--json and --csv"]);
    let mut command = folder.command(&format!("matchups {ENDLESS} --json --csv out"));
    finish(command.stdout(std::fs::File::create(folder.path("out")).unwrap()).spawn().unwrap()).refused(&["both"]);
    let mut command = folder.command(&format!("matchups - {ENDLESS} --csv in.toml"));
    finish(command.stdin(std::fs::File::open(folder.path("in.toml")).unwrap()).spawn().unwrap()).refused(&["input"]);
}

/// `/dev/full` takes no byte, as a full disk does.
#[test]
#[cfg(target_os = "linux")]
fn a_file_that_fails_after_the_work_costs_no_other_result() {
    let folder = folder();
    std::os::unix::fs::symlink("/dev/full", folder.path("full.toml")).unwrap();
    folder.run("run in.toml --record in.replay").ok();
    for (line, printed, written) in [
        ("matchups --kinds mine --battles 2 --csv full.toml --html a.html", "Arena", Some("a.html")),
        (&format!("{TUNE} --battles 20 --out full.toml --csv b.csv"), "Tuning", Some("b.csv")),
        ("run in.toml --json --record full.toml", "\"end\"", None),
        ("replay in.replay --verify --html full.toml", "as recorded", None),
        ("aim --dx 300 --svg full.toml", "ticks", None),
    ] {
        let ran = folder.run(line);
        assert!(ran.stdout.contains(printed), "{line}: {ran:?}");
        assert!(written.is_none_or(|name| !folder.read(name).is_empty()), "{line}");
        ran.refused(&["cannot write full.toml"]);
    }
}

/// Not one of these games could end in the time that the callback allows.
#[test]
fn a_run_is_cancelled_in_the_middle_of_a_battle() {
    let changes = [("width", 1024), ("height", 1024), ("stages", 100), ("bot_turns", 100_000_000)];
    let rules = Rules::builtin("dungeon").unwrap().set_all(changes).unwrap();
    for threads in [1, 2] {
        let calls = AtomicU32::new(0);
        // The first calls come as the jobs are handed out, and the later ones while they are played.
        let lab = Lab::new().threads(threads).on_progress(|progress| {
            assert_eq!(progress.done, 0);
            let is_late = calls.fetch_add(1, Ordering::Relaxed) > 16 * threads as u32 + 2;
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let answer = lab.matchups(&rules, &Matchups::new()).unwrap();
        assert!(answer.is_partial() && answer.metric("won").is_none());
    }
}
