use std::collections::BTreeMap;

use base64::Engine;
use sandtable_core::Action;
use sandtable_core::report::{Body, Cell, Report, Section, Table};
use sandtable_report::{
    Footer, Highlight, Page, battle_page, battles_html, linked_studies, page, prose_html, section_html,
};
use serde_json::{Value, json};

use crate::samples::{HOSTILE, duels, everything, of};
use crate::swarm::Swarm;

const TWO_MB: usize = 2_000_000;

fn recordings(page: &Page) -> Vec<Value> {
    let unpack = |tag: &str| {
        let packed = tag.split(['>', '<']).nth(1).unwrap();
        let deflated = base64::engine::general_purpose::STANDARD.decode(packed).unwrap();
        serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec_zlib(&deflated).unwrap()).unwrap()
    };
    page.html.split(r#"<script type="text/plain""#).skip(1).map(unpack).collect()
}

fn recording_of(highlight: Highlight) -> Value {
    let page = battle_page(&highlight, &Footer::default()).unwrap();
    assert!(page.html.len() < TWO_MB);
    recordings(&page).remove(0)
}

/// Each change of one kind, in order.
fn changes<'a>(recording: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    recording["frames"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|frame| frame.as_array().unwrap())
        .filter_map(move |change| change.get(kind))
}

#[test]
fn hostile_names_are_text_everywhere() {
    let name = HOSTILE.join("\"");
    let footer = Footer { rules: name.clone(), seed: Some(1), version: name.clone(), command: name.clone() };
    let highlight = Highlight::played(&name, Swarm::boxed(2, 4)).opened_by(&name);
    let html = page(&everything(&HOSTILE, 0.3), &[highlight.clone(), highlight.of_study(1)], &footer).unwrap().html;
    assert_eq!(html.matches("</script>").count(), 3);
    assert!(!html.contains("<b>x") && !html.contains('\u{1b}') && !html.contains("\"=1+1\"해병"));
    assert!(html.contains("&#60;/script&#62;&#60;b&#62;x") && html.contains(r"\u{1b}[31mred") && html.contains("해병"));
}

#[test]
fn extreme_numbers_and_empty_sections_draw_no_nan() {
    for report in
        [0.0, -1.0, 1e18].map(|value| everything(&["a"], value)).into_iter().chain([everything::<&str>(&[], 0.0)])
    {
        let html = page(&report, &[], &Footer::default()).unwrap().html;
        let content = html.split("<main").nth(1).unwrap().split("</main>").next().unwrap();
        assert!(!content.contains("NaN") && !content.contains("inf"), "{content}");
    }
}

#[test]
fn only_a_cell_with_a_highlight_is_a_button() {
    let report = of(Body::Table(duels(&["a", "b"])));
    assert_eq!(linked_studies(&report), [0, 1, 2, 3]);
    let html =
        page(&report, &[Highlight::played("One", Swarm::boxed(2, 4)).of_study(2)], &Footer::default()).unwrap().html;
    let links: Vec<&str> = html.split("<button type=\"button\" data-study=").skip(1).map(|rest| &rest[..9]).collect();
    assert_eq!(links, ["\"2\">75.0%"]);
}

#[test]
fn a_recording_holds_only_what_changes() {
    let recording = recording_of(Highlight::played("One", Swarm::boxed(3, 10)));
    assert_eq!(
        (recording["frames"].as_array().unwrap().len(), &recording["stride"], &recording["ending"]),
        (11, &json!(1), &json!("All are tired."))
    );
    for (kind, count) in [("board", 1), ("ground", 2), ("looks", 1), ("thoughts", 1), ("gone", 1), ("moves", 11)] {
        assert_eq!(changes(&recording, kind).count(), count, "{kind}");
    }
}

#[test]
fn a_thinned_recording_keeps_its_end_its_pace_and_its_deaths() {
    // The first is too large for the page, the second too long to hold in memory.
    for (pieces, frames) in [(300, 901), (2, 20_001)] {
        let recording = recording_of(Highlight::played("Long", Swarm::boxed(pieces, frames)));
        assert!(recording["stride"].as_u64().unwrap() > 1);
        let sum = |part: usize| changes(&recording, "after").map(|after| after[part].as_u64().unwrap()).sum::<u64>();
        assert_eq!((sum(0), sum(1)), (frames, frames * 42));
        assert!(changes(&recording, "log").any(|log| log.to_string().contains(r"\\u{1b}[31mred dies")));

        let mut places = BTreeMap::<u32, [i32; 2]>::new();
        for moves in changes(&recording, "moves") {
            for (id, dx, dy) in serde_json::from_value::<Vec<(u32, i32, i32)>>(moves.clone()).unwrap() {
                let [x, y] = places.entry(id).or_default();
                (*x, *y) = (*x + dx, *y + dy);
            }
        }
        assert!((1..pieces).all(|id| places[&id] == Swarm::place(id, frames)));
    }
}

#[test]
fn stored_actions_play_as_far_as_they_go_and_a_bad_one_is_an_error() {
    let highlight = |order| Highlight::replayed("Stored", Swarm::boxed(2, 10), vec![vec![Action::new(0, order)]; 4]);
    let recording = recording_of(highlight("jump"));
    assert_eq!(recording["frames"].as_array().unwrap().len(), 5);
    assert_eq!(recording["ending"], "The recording stops here, before the battle is decided.");
    assert_eq!(battle_page(&highlight("dance"), &Footer::default()).unwrap_err().cause, "unknown order");
}

#[test]
fn short_battles_leave_their_room_to_a_long_one() {
    let mut highlights = vec![Highlight::played("Short", Swarm::boxed(2, 4)); 30];
    highlights[0] = Highlight::played("Long", Swarm::boxed(50, 400));
    let page = page(&Report::default(), &highlights, &Footer::default()).unwrap();
    assert_eq!(
        recordings(&page).iter().map(|recording| recording["stride"].as_u64().unwrap()).collect::<Vec<_>>(),
        [1; 30]
    );
    assert_eq!(page.warnings, [""; 0]);
}

#[test]
fn the_largest_report_stays_under_two_megabytes_and_says_what_is_missing() {
    let names: Vec<String> = (0..255).map(|kind| format!("kind {kind}")).collect();
    let report = of(Body::Table(duels(&names)));
    let highlight = |study| Highlight::played("One", Swarm::boxed(40, 12)).of_study(study);
    let highlights: Vec<Highlight> = linked_studies(&report).into_iter().map(highlight).collect();
    let page = page(&report, &highlights, &Footer { rules: "<\n".repeat(TWO_MB), ..Footer::default() }).unwrap();
    assert!((1_900_000..TWO_MB).contains(&page.html.len()), "{}", page.html.len());
    assert_eq!(page.warnings.len(), 3, "{:?}", page.warnings);
    let kept = recordings(&page).len();
    assert!(page.warnings[2].starts_with(&format!("{} of 1000 battles are left out", 1000 - kept)));
    let of_battles = format!("Only {kept} of 1,000 battles are shown");
    for notice in [&of_battles, "of 255 rows are shown", "of 255 columns are shown", "of 2,000,000 lines are shown"] {
        assert!(page.html.contains(notice), "{notice}");
    }
}

#[test]
fn a_table_says_how_many_of_its_cells_have_a_battle() {
    let report = of(Body::Table(duels(&["a", "b"])));
    let html = |studies: &[usize]| {
        let highlight = |&study: &usize| Highlight::played("One", Swarm::boxed(2, 4)).of_study(study);
        page(&report, &Vec::from_iter(studies.iter().map(highlight)), &Footer::default()).unwrap().html
    };
    assert!(html(&[0, 1, 2]).contains("Only 3 of 4 battles behind these cells are shown."));
    assert!(!html(&[0, 1, 2, 3]).contains("behind these cells"));
}

#[test]
fn a_marked_row_outlasts_the_others_when_a_table_is_cut() {
    let row = |row: usize| [Cell::text(format!("row {row}")), Cell { is_marked: row == 4321, ..Cell::text("x") }];
    let html = section_html(&Section::new("Long", "", Table::new(["", "x"], (0..5000).map(row))));
    assert!(html.contains("Only 2,048 of 5,000 rows are shown."), "{}", &html[html.len() - 300..]);
    assert!(html.contains(">row 4321<") && !html.contains(">row 4320<"));
}

#[test]
fn a_heat_map_of_a_hundred_kinds_stays_whole_beside_a_list_of_all_its_pairs() {
    let names: Vec<String> = (0..100).map(|kind| format!("a kind with a long name {kind}")).collect();
    let mut report = of(Body::Table(duels(&names)));
    let pairs = names.iter().flat_map(|a| names.iter().map(move |b| format!("{a} beats {b}").repeat(20)));
    report.sections.push(Section::new("Pairs", "", Body::Lines(pairs.collect())));
    let html = page(&report, &[], &Footer::default()).unwrap().html;
    assert_eq!(html.matches("<td").count(), 100 * 100);
    assert!(html.len() < TWO_MB && html.contains("of 10,000 lines are shown"));
}

#[test]
fn an_embedded_section_and_its_battles_are_those_of_the_page() {
    let report = of(Body::Table(duels(&["a"])));
    let highlights = [Highlight::played("One", Swarm::boxed(2, 4)).of_study(0)];
    let html = page(&report, &highlights, &Footer::default()).unwrap().html;
    let (section, battles) = (section_html(&report.sections[0]), battles_html(&highlights).unwrap());
    assert!(section.contains(r#"data-study="0""#) && battles.contains(r#"data-of-study="0""#));
    assert!(html.contains(&section) && html.contains(&battles));
}

#[test]
fn backticks_become_code_and_the_text_in_them_stays_text() {
    assert_eq!(prose_html("Run `a <b>` or ` c."), "Run <code>a &#60;b&#62;</code> or ` c.");
}
