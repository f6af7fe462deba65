//! Whatever a table or chart has no room for is said, and is never a breakpoint.

use serde_json::Value;

use crate::support::Folder;

/// The marine starts to beat the wraith at one value of its HP. The board is small, so that the duels are quick.
const SWEEP: &str = "sweep --set width=3 --set height=2 --kinds marine,wraith --metric duel.marine.wraith";

/// The text with its lines joined, since a sentence may be wrapped anywhere.
fn unwrapped(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn a_long_sweep_says_how_many_rows_it_shows_and_keeps_both_sides_of_each_breakpoint() {
    let cases = [("", "points"), ("--vary marine.ap=5,6", "values of marine.hp")];
    for (second_field, what) in cases {
        let (folder, line) = (Folder::new(), format!("{SWEEP} --vary marine.hp=1..400 {second_field}"));
        let text = folder.run(&format!("{line} --html sweep.html")).ok();
        let rows = Vec::from_iter(
            text.lines()
                .filter(|line| line.ends_with('%'))
                .filter_map(|line| line.split_whitespace().next()?.parse::<u64>().ok()),
        );
        let notice = format!("Only {} of 400 {what} are shown.", rows.len());
        assert!(unwrapped(&text).contains(&notice) && folder.read("sweep.html").contains(&notice), "{text}");

        let json = folder.run(&format!("{line} --json")).json();
        let breakpoints = json["breakpoints"].as_array().unwrap();
        assert!(breakpoints.iter().any(|breakpoint| breakpoint["field"] == "marine.hp"));
        for side in breakpoints.iter().flat_map(|breakpoint| [&breakpoint["from"], &breakpoint["to"]]) {
            assert!(rows.contains(&side["marine.hp"].as_u64().unwrap()), "{side} is not in {text}");
        }
    }
}

#[test]
fn a_chart_says_how_many_curves_it_shows_and_flags_the_first_value_past_a_breakpoint() {
    let folder = Folder::new();
    let line = "sweep --set width=3 --set height=2 --vary marine.hp=20,60,120 --metric duel";
    let text = unwrapped(&folder.run(&format!("{line} --html sweep.html")).ok());
    let html = folder.read("sweep.html");
    assert!(text.contains("Only the first 8 of 49 metrics are shown."), "{text}");
    assert!(html.contains("Only the first 8 of 49 curves are shown."));

    let json = folder.run(&format!("{line} --json")).json();
    let past = |breakpoint: &Value| breakpoint["to"]["marine.hp"].to_string();
    let past = Vec::from_iter(json["breakpoints"].as_array().unwrap().iter().map(past));
    let flags =
        Vec::from_iter(html.split("<dt data-place=").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap()));
    assert!(!flags.is_empty() && flags.iter().all(|flag| past.iter().any(|value| value == flag)), "{flags:?}");
}

#[test]
fn a_test_of_many_bands_says_how_many_it_plots() {
    let band = "[[expect]]\nmetric = \"duel.marine.tank\"\nwithin = [0.5, 1]\n";
    let folder = Folder::new().with("bands.toml", format!("game = \"arena\"\n{}", band.repeat(30)));
    folder.run("test bands.toml --html bands.html").ok();
    assert!(folder.read("bands.html").contains("Only the first 24 of 30 plots are shown."));
}

/// Linux tells a process's peak memory while it lives. The page goes to a pipe, which holds the process until it is read.
#[cfg(target_os = "linux")]
#[test]
fn the_page_of_255_kinds_is_made_in_under_200_megabytes() {
    use std::io::Read;

    let folder = Folder::new().with("k255.csv", include_str!("../faults/k255.csv"));
    let line = "matchups k255.csv --battles 20 --set width=3 --set height=2 --threads 2 --html -";
    let mut child = folder.command(line).spawn().unwrap();
    let (mut stdout, mut html) = (child.stdout.take().unwrap(), vec![0]);
    stdout.read_exact(&mut html).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    stdout.read_to_end(&mut html).unwrap();
    assert!(child.wait().unwrap().success() && html.len() < 2_000_000);

    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    let kilobytes: u64 = peak.unwrap().parse().unwrap();
    assert!(kilobytes * 1024 < 200_000_000, "{kilobytes} kB");
}
