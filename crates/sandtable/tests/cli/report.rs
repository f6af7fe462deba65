//! One result as text, CSV and a page, from a file to the last byte.

use serde_json::json;

use crate::support::Folder;

#[test]
fn hostile_kind_names_stay_plain_and_aligned_in_every_form() {
    let like = json!({ "like": "marine" });
    let kinds = json!({ "</script><b>x": like, "=1+1": like, "해병": like, "\u{1b}[31m": like });
    let folder = Folder::new().with("odd.json", json!({ "game": "arena", "kinds": kinds }).to_string());
    let line =
        "matchups odd.json --kinds '</script><b>x,=1+1,해병,\u{1b}[31m' --battles 200 --csv odd.csv --html odd.html";
    let text = folder.run(line).ok();
    let (csv, html) = (folder.read("odd.csv"), folder.read("odd.html"));
    assert!([&text, &csv, &html].iter().all(|form| !form.contains('\u{1b}') && form.contains(r"\u{1b}[31m")));

    // Hangul is two columns wide, and all else here is ASCII.
    let width = |line: &str| line.len() - line.chars().filter(|c| !c.is_ascii()).count();
    let duels: Vec<usize> = text.lines().filter(|line| line.ends_with("  draw")).map(width).collect();
    assert_eq!(duels, [duels[0]; 4], "{text}");

    assert!(csv.starts_with('\u{feff}') && csv.contains("해병") && csv.contains("=1+1"));
    assert!(csv.split([',', '\n']).all(|field| !field.starts_with('=')), "{csv}");
    assert!(!html.contains("<b>x") && html.contains("&#60;/script&#62;&#60;b&#62;x"));
}
