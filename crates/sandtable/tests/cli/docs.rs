//! Runs the manual. Each page starts in an empty folder and is followed from top to bottom.
//!
//! - A `console` block holds `$ command` lines, each with its output or none. A line `...` stands for any lines.
//! - A block is saved as a file if its first line is `# NAME.toml`, or if its opening fence says `file=NAME`.
//! - A page with a line such as `<!-- needs: python3 node -->` is skipped where one of those is missing, except in CI.
//! - `SANDTABLE_DOCS=files.md` runs one page, and `SANDTABLE_BLESS=1` rewrites the outputs that differ.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::support::{Folder, finish};

const GAP: &str = "...";

#[test]
#[cfg_attr(not(unix), ignore = "the manual's commands are written for a Unix shell")]
fn the_manual_shows_real_output() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let chosen = env::var("SANDTABLE_DOCS").unwrap_or_default();
    let mut pages: Vec<PathBuf> = fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path()).collect();
    pages.push(root.join("README.md"));
    pages.retain(|page| page.is_file() && page.extension() == Some("md".as_ref()) && page.ends_with(&chosen));
    assert!(!pages.is_empty(), "no page is called {chosen}");
    let failures: String = std::thread::scope(|scope| {
        let readers: Vec<_> = pages.iter().map(|page| scope.spawn(|| follow(page))).collect();
        readers.into_iter().map(|reader| reader.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{failures}\nSANDTABLE_BLESS=1 rewrites the outputs.");
}

/// Returns what is wrong with the page.
fn follow(page: &Path) -> String {
    let (text, folder) = (fs::read_to_string(page).unwrap(), Folder::new());
    let needs = text.lines().find_map(|line| line.strip_prefix("<!-- needs:")?.strip_suffix("-->")).unwrap_or_default();
    let is_missing = |program: &&str| Command::new(program).arg("--version").output().is_err();
    if let Some(program) = needs.split_whitespace().find(is_missing).filter(|_| env::var_os("CI").is_none()) {
        eprintln!("There is no {program}, so {} was not run.", page.display());
        return String::new();
    }
    let bless = env::var_os("SANDTABLE_BLESS").is_some();
    let (mut rewritten, mut failures) = (Vec::<String>::new(), String::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        rewritten.push(line.into());
        let Some(language) = line.strip_prefix("```") else { continue };
        let block: Vec<&str> = std::iter::from_fn(|| lines.next_if(|line| *line != "```")).collect();
        if language == "console" {
            for step in block.chunk_by(|_, next| !next.starts_with("$ ")) {
                let (typed, shown) = step.split_at(1 + step.iter().take_while(|line| line.ends_with('\\')).count());
                let command = typed.join("\n");
                let (status, output) = shell(command.strip_prefix("$ ").expect("a block starts with `$ `"), &folder);
                let output: Vec<&str> = output.trim_end().lines().map(str::trim_end).collect();
                let (shown, blanks) =
                    shown.split_at(shown.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
                let differs = !shown.is_empty() && !matches(shown, &output);
                let may_fail = status == 1 || status == 2 && shown.iter().any(|line| line.starts_with("error"));
                if (status != 0 && (shown.is_empty() || !may_fail && !bless)) || (differs && !bless) {
                    let (name, output) = (page.file_name().unwrap().display(), output.join("\n"));
                    failures += &format!("\n{name}: {command}\nended with status {status}, and printed:\n{output}\n");
                }
                let shown = if differs { refit(shown, &output) } else { shown.to_vec() };
                rewritten.extend([typed, &shown, blanks].concat().into_iter().map(String::from));
            }
        } else {
            let heading = block.first().and_then(|line| line.strip_prefix("# ")).filter(|name| name.ends_with(".toml"));
            if let Some(name) = language.split_once("file=").map(|(_, name)| name).or(heading) {
                folder.write(name, block.join("\n") + "\n");
            }
            rewritten.extend(block.into_iter().map(String::from));
        }
        rewritten.extend(lines.next().map(String::from));
    }
    if bless {
        fs::write(page, rewritten.join("\n") + "\n").unwrap();
    }
    failures
}

/// The status, and both streams as a terminal would mix them.
fn shell(command: &str, folder: &Folder) -> (i32, String) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_sandtable")).parent().unwrap().to_owned();
    let path = env::join_paths([binaries].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
    let shell = Command::new("bash")
        .args(["-o", "pipefail", "-c", &format!("exec 2>&1\n{command}")])
        .env("PATH", path.unwrap())
        .current_dir(folder.path(""))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn();
    let ran = finish(shell.unwrap());
    (ran.status, ran.stdout)
}

fn matches(shown: &[&str], output: &[&str]) -> bool {
    match (shown, output) {
        ([], _) => output.is_empty(),
        ([gap, rest @ ..], _) if gap.trim() == GAP => (0..=output.len()).any(|skip| matches(rest, &output[skip..])),
        ([line, rest @ ..], [real, others @ ..]) => portable(line) == portable(real) && matches(rest, others),
        (_, []) => false,
    }
}

/// A line's words, less what differs between machines: the vector engine's name, and the figures of a timing.
fn portable(line: &str) -> Vec<String> {
    const ENGINES: [&str; 7] = ["avx512", "avx2", "sse4.2", "sse2", "neon", "portable", "fallback"];
    let line = ENGINES.iter().fold(line.to_owned(), |line, engine| line.replace(engine, "ENGINE"));
    let timing =
        ["a second", "per second", "per_second", "seconds", " ms", " µs"].iter().any(|unit| line.contains(unit));
    words(&line, timing)
}

fn words(line: &str, without_figures: bool) -> Vec<String> {
    let kept = |word: &&str| !(without_figures && word.contains(|c: char| c.is_ascii_digit()));
    line.split_whitespace().filter(kept).map(String::from).collect()
}

/// The new output, cut as the old one was: each stretch between gaps moves to where it fits best.
fn refit<'a>(shown: &[&'a str], output: &[&'a str]) -> Vec<&'a str> {
    let stretches: Vec<&[&str]> = shown.split(|line| line.trim() == GAP).collect();
    if stretches.len() == 1 {
        return output.to_vec();
    }
    let (mut kept, mut done) = (Vec::new(), 0);
    for (index, stretch) in stretches.iter().enumerate() {
        let last_start = output.len().saturating_sub(stretch.len()).max(done);
        let alike =
            |(old, new): (&&str, &&str)| words(old, true).iter().zip(words(new, true)).filter(|(a, b)| *a == b).count();
        let fit = |start: &usize| stretch.iter().zip(&output[*start..]).map(alike).sum::<usize>();
        let start = match index {
            0 => 0,
            _ if index + 1 == stretches.len() => last_start,
            _ => (done..=last_start).rev().max_by_key(fit).unwrap(),
        };
        done = output.len().min(start + stretch.len());
        kept.extend((index > 0).then_some(GAP).into_iter().chain(output[start..done].iter().copied()));
    }
    kept
}

#[test]
fn only_gaps_engines_and_timings_may_differ() {
    assert!(matches(&["a", "...", "on avx2", "12 battles a second"], &["a", "b", "on neon", "3,400 battles a second"]));
    assert!(!matches(&["a 1"], &["a 2"]));
    assert!(!matches(&["a"], &["a", "b"]));
    assert_eq!(refit(&["...", "tank 1", "..."], &["mine 5", "tank 2", "end"]), ["...", "tank 2", "..."]);
}
