use proptest::prelude::*;
use sandtable_core::experiment::MetricKind;
use sandtable_core::report::{BoardMap, Body, Cell, Keep, LeftOut, Section, Table};
use sandtable_report::{Terminal, text};
use unicode_width::UnicodeWidthStr;

use crate::samples::{HOSTILE, around, duels, everything, of};

fn body(body: Body, width: usize) -> Vec<String> {
    text(&of(body), Terminal { width, colour: false }).lines().skip(4).map(String::from).collect()
}

#[test]
fn hostile_names_are_plain_and_aligned() {
    let lines = body(Body::Table(duels(&HOSTILE)), 120);
    let expected = [
        r"               </script><b>x   =1+1   해병  \u{1b}[31mred",
        r"</script><b>x          50.0%  37.5%  25.0%          12.5%",
        r"=1+1                   62.5%  50.0%  37.5%          25.0%",
        r"해병                   75.0%  62.5%  50.0%          37.5%",
        r"\u{1b}[31mred          87.5%  75.0%  62.5%          50.0%",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_wide_table_is_split_and_each_part_has_the_row_headings() {
    let expected = [
        "            marine  siege_tank  vulture",
        "marine       50.0%       37.5%    25.0%",
        "siege_tank   62.5%       50.0%    37.5%",
        "vulture      75.0%       62.5%    50.0%",
        "wraith       87.5%       75.0%    62.5%",
        "",
        "            wraith",
        "marine       12.5%",
        "siege_tank   25.0%",
        "vulture      37.5%",
        "wraith       50.0%",
    ];
    assert_eq!(body(Body::Table(duels(&["marine", "siege_tank", "vulture", "wraith"])), 40), expected);
}

#[test]
fn long_text_wraps_in_its_column() {
    let rows = vec![vec![
        Cell::text("tank"),
        Cell::text("beats the marine, the vulture and the mine"),
        Cell::number(3.0, "3"),
    ]];
    let table = Table { columns: ["kind", "why", "wins"].map(String::from).into(), rows };
    let lines = body(Body::Table(table), 40);
    assert_eq!(lines[1..], ["tank  beats the marine, the            3", "      vulture and the mine"]);
}

#[test]
fn a_bar_is_solid_up_to_its_interval_and_runs_left_of_zero_for_a_loss() {
    let rows = vec![("a".into(), around(0.4, 0.1)), ("b".into(), around(-0.5, 0.0)), ("c".into(), None)];
    let expected = ["a  +40.0%  (+30.0% to +50.0%)       ███░░", "b  -50.0%                      █████", "c       -"];
    assert_eq!(body(Body::Intervals { kind: MetricKind::Margin, rows }, 41), expected);
}

#[test]
fn colour_adds_codes_and_moves_nothing() {
    let report = everything(&HOSTILE, 0.3);
    let coloured = text(&report, Terminal { width: 80, colour: true });
    let mut pieces = coloured.split('\x1b');
    let start = pieces.next().unwrap().to_owned();
    let stripped = pieces.fold(start, |text, piece| text + piece.split_once('m').unwrap().1);
    assert_ne!(coloured, stripped);
    assert_eq!(stripped, text(&report, Terminal { width: 80, colour: false }));
}

#[test]
fn a_section_for_the_page_is_left_out() {
    let mut report = of(Body::Lines(vec!["fine print".into()]));
    report.sections[0].page_only = true;
    assert_eq!(text(&report, Terminal::default()), "Title\n");
}

#[test]
fn a_cut_is_said_under_what_was_cut() {
    let mut left_out = LeftOut::default();
    let lines = left_out.cut(["a", "b", "c"].map(String::from), Keep::First(2), "lines", "See the JSON.");
    let mut report = of(Body::Lines(Vec::new()));
    report.sections[0] = Section::new("Cut", "", Body::Lines(lines)).leaving_out(left_out);
    let shown = text(&report, Terminal::default());
    assert!(shown.ends_with("a\nb\n\nOnly the first 2 of 3 lines are shown. See the JSON.\n"), "{shown}");

    let map = BoardMap { title: "Wide".into(), width: 100, kind: MetricKind::Share, values: vec![Some(0.5); 400] };
    let shown = body(Body::Maps(vec![map]), 99).join(" ");
    assert!(shown.contains("Only 50 of 100 columns are shown.") && shown.contains("Only 2 of 4"), "{shown}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_line_fits_and_steers_nothing(
        names in prop::collection::vec("[a-c 해병\\x1b\\n\\t\u{202e}\u{301}]{0,60}", 0..6),
        value in prop::sample::select(vec![0.0, -1.0, 0.4, 1e18]),
        width in 40..130_usize,
    ) {
        for line in text(&everything(&names, value), Terminal { width, colour: false }).split('\n') {
            prop_assert!(line.width() <= width, "{line}");
            prop_assert!(!line.contains(|c: char| c.is_control() || c == '\u{202e}'), "{line:?}");
        }
    }
}
