//! Delimited text and JSON.

use sandtable_core::{Diagnostic, path};
use sandtable_formats::roster::lay_over;
use serde_json::{Value, json};

use crate::{assert_has, kinds, read, said, syntax_errors};

fn clean() -> Value {
    json!({
        "Reed Guard": {"Class": "foot, spear", "HP": 1200, "Attack": 4.5, "Accuracy": 0.85},
        "Slinger": {"Class": "foot", "HP": 35, "Attack": "1.5/2", "Accuracy": null},
    })
}

const HEADER: &str = "Unit,Class,HP,Attack,Accuracy\n";
const GUARD: &str = "Reed Guard,\"foot, spear\",1200,4.5,85%\n";
const SLINGER: &str = "Slinger,foot,35,1.5/2,\n";

#[test]
fn the_way_that_a_sheet_is_saved_changes_nothing_and_needs_no_word() {
    for text in [
        &format!("{HEADER}{GUARD}{SLINGER}"),
        &format!("# Unit,HP,Attack,Cost\n\n{HEADER}# Marsh\n{GUARD},,,,\n#Old,foot,1,1,1\n{}", SLINGER.trim_end()),
        "Unit;Class;HP;Attack;Accuracy\r\nReed Guard;foot, spear;1.200;4,5;85 %\r\nSlinger;foot;35;1,5/2;\r\n",
        "sep=|\nUnit|Class|HP|Attack|Accuracy\nReed Guard|foot, spear|1,200|4.50|.85\nSlinger|foot|35|1.5/2|\n",
        "\tUnit\tClass\tHP\tAttack\tAccuracy\t\n\tReed  Guard\tfoot, spear\t1 200\t4.5\t85%\n\tSlinger\tfoot\t35\t1.5/2\t\n",
        "Unit, Class, HP, Attack, Accuracy\nReed Guard, \"foot, spear\" , 1200, 4.5, 85%\nSlinger, foot, 35, 1.5/2, \n",
        "Class,HP,Attack,Accuracy,Unit\n\"foot, spear\",1200,4.5,85%,\"Reed\nGuard\"\nfoot,35,1.5/2,,Slinger\n",
        ",Reed Guard,Slinger\nClass,\"foot, spear\",foot\nHP,1200,35\nAttack,4.5,1.5/2\nAccuracy,85%\n",
        "Unit,Reed Guard,Slinger\nClass,\"foot, spear\",foot\n# Combat\nHP,1200,35\nAttack,4.5,1.5/2\nAccuracy,85%,\n",
        r#"[{"name": "Reed Guard", "Class": "foot, spear", "stats": {"HP": 1200, "Attack": 4.5}, "Accuracy": "85%"},
            {"name": "Slinger", "Class": "foot", "stats": {"HP": 35.0, "Attack": [1.5, 2]}}]"#,
    ] {
        let sheet = read(text);
        assert_eq!((kinds(&sheet), said(&sheet)), (clean(), String::new()), "{text}");
    }
}

#[test]
fn whatever_is_skipped_is_said() {
    for (text, word) in [
        (format!("Units of the marsh\nVersion,3\n{HEADER}{GUARD}{SLINGER}"), "2 lines of text before the headings"),
        (format!("{HEADER}Marsh\n{GUARD},Hill\n{SLINGER}"), "2 rows with one filled cell: `Marsh` (row 2) and `Hill` (row 4)"),
        (format!("{HEADER}{GUARD}Hill,Class,HP,Attack,Accuracy\n{SLINGER}"), "the headings again: `Hill` (row 3)"),
        (format!("{HEADER}{GUARD}{SLINGER}Total:,,1235,,\n"), "totals or averages: `Total:` (row 4)"),
        (format!("{HEADER}{GUARD},foot,9,9,\n{SLINGER}"), "warning: skipped a row with no name: `foot` (row 3)"),
        (format!("{HEADER}{GUARD}{SLINGER}Source,our wiki\n"), "warning: skipped a row with no number: `Source`"),
        (format!("{HEADER}{GUARD}Slinger,foot,35,1.5/2,,nerf?\n"), "`nerf?` in F3"),
        (format!("#,{HEADER}#1,{GUARD}#2,{SLINGER}"), "heading starts with #"),
        (format!("{HEADER}{GUARD}Slinger,foot,35,1.5/2\n"), "fewer cells than there are headings"),
        (format!("{HEADER}{GUARD}Slinger,foot,35,1.5/2,#DIV/0!\n"), "counts as empty: `#DIV/0!` in E3"),
        (format!("{HEADER}{GUARD}{SLINGER}\nShip,Attack,HP\nPunt,6,80\n"), "other headings starts at `Ship` (row 5)"),
        (
            "Units\nStat,Reed Guard,Slinger,Average\nClass,\"foot, spear\",foot\nOffence\nHP,1200,35,617\nAttack,4.5,1.5/2\nAccuracy,85%\n"
                .into(),
            "skipped a column of totals or averages",
        ),
    ] {
        let sheet = read(&text);
        assert_eq!(kinds(&sheet), clean(), "{text}");
        assert_has(&said(&sheet), &[word]);
    }
}

fn headings(text: &str) -> String {
    let sheet = read(text);
    Vec::from_iter(sheet.kinds.values().next().unwrap().as_object().unwrap().keys().cloned()).join("|")
}

fn names(text: &str) -> String {
    Vec::from_iter(read(text).kinds.keys().cloned()).join("|")
}

#[test]
fn repeats_are_told_apart() {
    let repeated = "Unit,HP\nScout,1\nscout,2\nScout 2,3\nSCOUT,4\n";
    assert_eq!(names(repeated), "Scout|scout 3|Scout 2|SCOUT 4");
    assert_has(&said(&read(repeated)), &["warning: 2 names are repeated", "`scout` (row 3) is scout_3"]);
    for (header, expected) in [
        ("Attack (air),Attack (ground),HP", "Attack air|Attack ground|HP"),
        ("HP (level 1),HP (level 2),Attack", "HP (level 1)|HP level 2|Attack"),
        ("Range,HP,range", "Range|HP|range 2"),
    ] {
        let text = format!("Unit,{header}\nScout,1,2,3\n");
        assert_eq!(headings(&text), expected);
        assert_has(&said(&read(text)), &["warning:", "the same name"]);
    }
}

#[test]
fn grouped_columns_get_one_heading_each() {
    let body = "Scout,1,2,3,4,5\n";
    assert_eq!(
        headings(&format!("Unit,HP,Attack,,Cost,\n,,Ground,Air,Food,Gold\n{body}")),
        "HP|Attack Ground|Attack Air|Cost Food|Cost Gold"
    );
    assert_eq!(
        headings(&format!("Unit,Stats,,,Bonus,\n,HP,Attack,Range,horse,ship\n{body}")),
        "HP|Attack|Range|vs horse|vs ship"
    );
    let json = r#"[{"id": 7, "name": "Scout", "cost": {"food": 25}, "bonus": {"horse": 3}, "tags": ["a", "b"],
        "weapons": [{"damage": 1}, {"damage": 2}]}]"#;
    let stats = json!({"id": 7, "tags": ["a", "b"], "cost food": 25, "vs horse": 3, "weapons 1 damage": 1, "weapons 2 damage": 2});
    assert_eq!(kinds(&read(json)), json!({"Scout": stats}));
}

#[test]
fn the_names_are_found_without_a_usual_heading() {
    assert_eq!(
        names("Volk;Einheit;Leben;Schaden\nMoor;Wache;60;5\nMoor;Reiter;90;7\nBerg;Schütze;35;4\n"),
        "Wache|Reiter|Schütze"
    );
    assert_eq!(names("Kind,Name,HP\nfoot,Guard,1\nfoot,Slinger,2\nfoot,Scout,3\n"), "Guard|Slinger|Scout");
    assert_eq!(names("id,hp,attack\n101,5,1\n102,6,2\n"), "101|102");
    assert_eq!(
        names("Unit,HP,Attack\nHero,1,1\nShield,2,2\nHealing,3,3\nGold,4,4\nArmor,5,5\n"),
        "Hero|Shield|Healing|Gold|Armor"
    );
}

#[test]
fn a_chart_may_have_bare_names_for_headings() {
    let sheet = read(",Cost,Foot,Fighter\nFoot,10,55,\nFighter,200,,60\n");
    assert_eq!(sheet.kinds["Fighter"], json!({"Cost": 200, "vs Foot": null, "vs Fighter": 60}));
    assert_has(&said(&sheet), &["`Foot` is `vs Foot`"]);
}

#[test]
fn quotes_inside_a_cell_are_plain_characters() {
    let sheet = read("name, cost, range, hp\nScout, {\"Wood\": 25;\"Gold\": 45}, 12\", 30\nGuard, 5, 6\", 40\n");
    assert_eq!(sheet.kinds["Scout"], json!({"cost": "{\"Wood\": 25;\"Gold\": 45}", "range": "12\"", "hp": 30}));
    assert_eq!(sheet.kinds["Guard"]["hp"], 40);
}

#[test]
fn a_stray_quote_swallows_no_row_in_silence() {
    let unclosed =
        syntax_errors("Unit,Class,HP\nA,\"foot,1\nB,foot,2\nC,\"foot, spear\",3\nD,\"horse,4\nE,foot,5\n", None);
    assert_has(&unclosed, &["2: the quote that opens cell 2 never closes", "5: the quote"]);
    assert_eq!(unclosed.lines().count(), 2);
    assert_has(&said(&read("Unit,Class,HP\nA,\"foot,1\nB,foot\",2\nC,foot,3\n")), &["warning:", "swallowed a row"]);
}

#[test]
fn all_that_cannot_be_read_is_refused_with_its_line() {
    let doubtful = syntax_errors("Unit;HP;Cost\nA;1.200;5\n\nB;7;2.500\n", None);
    assert_has(&doubtful, &["2: kinds.a.hp: `1.200` is ambiguous", "4: kinds.b.cost: `2.500`"]);
    let rows = |count: usize| format!("Unit,HP\n{}", (0..count).map(|kind| format!("k{kind},1\n")).collect::<String>());
    assert_eq!(read(rows(1000)).kinds.len(), 1000);
    for (text, syntax_error) in [
        (rows(1001).as_str(), "1002: the sheet has 1,001 kinds, which is over the limit of 1,000 kinds"),
        ("Title\nUnit,HP\n", "2: the sheet has no unit below its headings"),
        ("5,1,0\n0,1,6\n", "name its game (see `game`)"),
        ("HP,Attack\n1,2\n", "1: no column holds the units' names"),
        ("[{\"name\": \"A\"},\n7]", "2: the entry 7 of the list is not a table"),
        ("[{\"name\": \"A\",\n\"name\": \"B\"}]", "2: `name` is given twice"),
    ] {
        assert_has(&syntax_errors(text, None), &[syntax_error]);
    }
    assert_has(&syntax_errors(rows(1), Some("Land")), &["has no tabs"]);
}

#[test]
fn a_diagnostic_finds_the_line_of_its_cell() {
    let locate =
        |text: &str, stat: &str| read(text).locate(&Diagnostic::new("").at(path!["kinds", "reed_guard", stat]));
    let line = |text: &str, stat: &str| locate(text, stat).map(|location| location.line);
    assert_eq!(locate("Unit,HP,Cost\nReed Guard,\"12\",3\n", "hp").unwrap().span, Some(11..15));
    assert_eq!(line("Unit,Notes,HP\nA,\"two\nlines\",1\n\nReed Guard,,2\n", "hp"), Some(5));
    let across = "Unit,A,Reed Guard\nHP,1,2\nReload (s),1,2\nBonus,,a +1\n";
    assert_eq!(["reload", "vs_a", "other"].map(|stat| line(across, stat)), [Some(3), Some(4), Some(1)]);
    assert_eq!(line("[\n{\"name\": \"A\", \"hp\": 1},\n\n{\"name\": \"Reed Guard\"}]", "hp"), Some(4));
}

#[test]
fn a_files_own_kinds_are_laid_over_the_rows() {
    let sheet = read("Unit,HP,Reload (s)\nReed Guard,60,2\n");
    let over = |own: Value| lay_over(&sheet, own.as_object().unwrap());
    let (kinds, warnings) =
        over(json!({"reed-guard": {"reload": 3, "new": 1}, "reed_gaurd": {}, "reed_guards": {"like": "x"}})).unwrap();
    assert_eq!(kinds["Reed Guard"], json!({"HP": 60, "Reload (s)": 3, "new": 1}));
    assert_eq!((kinds.len(), warnings.len()), (3, 1));
    assert_has(&warnings[0].to_string(), &["kinds.reed_gaurd", "did you mean `reed_guard`?"]);
    for twice in [json!({"reed_guard": {"hp": 1, "HP": 2}}), json!({"reed_guard": {}, "Reed Guard": {}})] {
        assert_has(&over(twice).unwrap_err().cause, &["given twice"]);
    }
}
