//! Writing values back into a sheet.

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
use sandtable_core::Diagnostic;
use sandtable_formats::roster::Change;
use serde_json::{Value, json};

use crate::{assert_has, read};

fn try_edit(bytes: &[u8], changes: &[(&str, Value)]) -> Result<Vec<u8>, Diagnostic> {
    let change = |(name, value): &(&str, Value)| {
        let (kind, stat) = name.split_once('.').unwrap();
        Change { kind: kind.into(), stat: stat.into(), value: value.clone() }
    };
    read(bytes).edited(bytes, None, &Vec::from_iter(changes.iter().map(change)))
}

fn edit(text: &str, changes: &[(&str, Value)]) -> String {
    String::from_utf8(try_edit(text.as_bytes(), changes).unwrap()).unwrap()
}

#[test]
fn a_number_keeps_the_style_of_its_cell() {
    for (delimiter, other, old, value, new) in [
        (',', "1", "55", 60.0, "60"),
        (',', "1", " \"55\" ", 60.5, " \"60.5\" "),
        (',', "1", " 3.0 ", 2.0, " 2.0 "),
        (',', "1", "=\"7\"", 8.0, "=\"8\""),
        (',', "1", "85%", 0.575, "57.5%"),
        (',', "10%", "", 0.07, "7%"),
        (',', "1", "\"\"", 3.0, "\"3\""),
        (',', "1", "\"1,200\"", 13000.0, "\"13,000\""),
        (',', "1", "Melee", -2.0, "-2"),
        (',', "\"0,5\"", "2", 2.5, "\"2,5\""),
        (';', "0,5", "1.200,50", 2300.0, "2.300,00"),
        (';', "0,5", "85 %", 0.9, "90 %"),
        (';', "0.5", "2", 2.5, "2.5"),
        (';', "1", "2", 1.125, "1,1250"),
        ('\t', "1", "+2", 2.5, "+2.5"),
    ] {
        let sheet = |cell: &str| ["Unit", "HP", "Cost\nA", other, "1\nB", cell, "2\n"].join(&delimiter.to_string());
        assert_eq!(edit(&sheet(old), &[("b.hp", json!(value))]), sheet(new));
        assert_eq!(read(sheet(new)).kinds["B"]["HP"].as_f64(), Some(value), "{new}");
    }
}

#[test]
fn every_other_byte_stays() {
    let sheet = |hp: u32, cost: u32| {
        format!("Einheiten\n\nUnit;Notes;HP;Cost\nSpäher;\"zwei\nZeilen\";{hp};5\n\n\nBär;;9;{cost}")
    };
    let forms: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('ä', "a\u{308}").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\r\r\n").into(),
        |text| format!("\u{feff}sep=;\r\n{text}\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| WINDOWS_1252.encode(&format!("{text}\u{1a}")).0.into(),
    ];
    for form in forms {
        let edited = try_edit(&form(&sheet(35, 7)), &[("bär.cost", json!(1234)), ("späher.hp", json!(8))]);
        assert_eq!(edited, Ok(form(&sheet(8, 1234))));
    }
}

#[test]
fn a_character_with_two_codes_keeps_its_own() {
    let sheet = |hp: &str| [b"Unit,Notes,HP\nA,\xed\x40,", hp.as_bytes(), b"\n"].concat();
    assert_ne!(SHIFT_JIS.encode(&SHIFT_JIS.decode(&sheet("1")).0).0, sheet("1"));
    let read = sandtable_formats::roster::Sheet::read(&sheet("1"), None, Some(SHIFT_JIS)).unwrap();
    let change = Change { kind: "a".into(), stat: "hp".into(), value: json!(22) };
    assert_eq!(read.edited(&sheet("1"), Some(SHIFT_JIS), &[change]), Ok(sheet("22")));
}

#[test]
fn a_short_row_grows_and_units_may_be_across_the_top() {
    let changes = [("b.cost", json!(7)), ("b.class", json!(["foot", "spear"])), ("b.hp", json!(3))];
    assert_eq!(
        edit("Unit,HP,Attack,Cost,Range,Class\nB,2\nA,1,1,1,1,x\n", &changes),
        "Unit,HP,Attack,Cost,Range,Class\nB,3,,7,,\"foot, spear\"\nA,1,1,1,1,x\n"
    );
    assert_eq!(
        edit("Title\n,A,B\nHP,1,2\nCost,4\n", &[changes[0].clone(), changes[2].clone()]),
        "Title\n,A,B\nHP,1,3\nCost,4,7\n"
    );
}

#[test]
fn a_bonus_changes_inside_its_cell() {
    let sheet = |cell: &str| format!("Unit;Speed;Bonus\nA;0,5;{cell}\n");
    for (old, new) in [
        ("horse +2,5, ship +3", "horse +10,0, ship +4,5"),
        ("\"+3 ship;-1 against horse\"", "\"+4,5 ship;+10 against horse\""),
        ("ship 3", "ship 4,5, horse +10"),
        ("-", "horse +10, ship +4,5"),
    ] {
        assert_eq!(edit(&sheet(old), &[("a.vs_horse", json!(10)), ("a.vs_ship", json!(4.5))]), sheet(new));
    }
}

#[test]
fn a_value_with_no_cell_of_its_own_is_refused() {
    let changes = [("a.vs_ship", json!(1)), ("a.speed", json!(1)), ("b.hp", json!(1))];
    let diagnostic = try_edit(b"Unit,HP,Bonus\nA,1,+3 horse/ship\n", &changes).unwrap_err();
    assert_has(
        &diagnostic.to_string(),
        &["a.vs_ship shares its number", "a.speed has no column", "b.hp is of a kind that has no row"],
    );
}
