//! Files as people save them give the result of the clean file, or a message that names the cause.

use encoding_rs::{EUC_KR, WINDOWS_1252};
use serde_json::{Value, json};

use crate::support::{Folder, Ran, sandtable};

const TOML: &str = "game = \"arena\"\n\n[kinds.marine]\nhp = 1200\n\n[kinds.\"späher\"]\nlike = \"marine\"\nap = 9\n";
const JSON: &str = "{\n\"kinds\": {\"marine\": {\"hp\": 1200},\n\"späher\": {\"like\": \"marine\", \"ap\": 9}}}\n";
const SHEET: &str = "kind,like,hp,ap\nmarine,,1200,\nspäher,marine,,9\n";

fn on(name: &str, bytes: impl AsRef<[u8]>, line: &str) -> Ran {
    Folder::new().with(name, bytes).run(&line.replace("{}", name))
}

fn check(name: &str, bytes: impl AsRef<[u8]>) -> Ran {
    on(name, bytes, "check {}")
}

fn field(rules: &Value, name: &str) -> Value {
    let field = rules["fields"].as_array().unwrap().iter().find(|field| field["name"] == name);
    field.map_or(Value::Null, |field| field["value"].clone())
}

#[track_caller]
fn assert_clean(ran: Ran) {
    let rules = ran.json();
    assert_eq!(
        ["marine.hp", "marine.ap", "späher.hp", "späher.ap"].map(|name| field(&rules, name)),
        [1200, 6, 1200, 9]
    );
}

pub(crate) fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    vec![
        text.trim_end().into(),
        text.replace('ä', "a\u{308}").into(),
        text.replace('\n', "\r").into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        crlf.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        WINDOWS_1252.encode(&format!("{crlf}\u{1a}")).0.into(),
    ]
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for (name, text) in [("RULES.TOML", TOML), ("rules.Json", JSON), ("KINDS.CSV", SHEET)] {
        saved_forms(text).into_iter().for_each(|bytes| assert_clean(on(name, bytes, "rules {} --json")));
    }
}

#[test]
fn stdin_is_known_by_its_looks() {
    [TOML, JSON, SHEET].into_iter().for_each(|text| assert_clean(Folder::new().pipe(text, "rules - --json")));
}

#[test]
fn a_guess_is_said_and_can_be_overruled() {
    let sheet = EUC_KR.encode("kind,like,hp\n해병,marine,50\n").0;
    let guessed = on("k.csv", &sheet, "rules {} --json");
    assert!(guessed.stderr.contains("CP949") && guessed.stderr.contains("--encoding"), "{}", guessed.stderr);
    let told = on("k.csv", &sheet, "rules {} --json --encoding cp949");
    assert_eq!((&told.stdout, told.stderr.as_str()), (&guessed.stdout, ""));
    assert_eq!(field(&told.json(), "해병.hp"), 50);
    on("k.csv", &sheet, "check {} --encoding utf-8").refused(&["k.csv:2", "not valid UTF-8"]);
}

#[test]
fn a_sheet_is_read_as_spreadsheets_write_it() {
    for sheet in [
        "sep=;\nkind;like;hp;ap\nmarine;;1200;\nspäher;marine;;9\n",
        "Kind ; Like ; HP ; AP\n Marine ;; 1.200,00 ;\nSPÄHER;Marine;;9,0\n",
        "kind\tlike\thp\tap\nmarine\t\t1\u{a0}200\nspäher\tmarine\t\t9\n",
        "Units, second draft,,,\n,,,,\n,kind,like,hp,ap,,\n\n,marine,,\"1,200\",,,\n,,,,\n,späher,marine,,9.0,,\n",
        ",ap,notes,kind,hp,like\n0,,\"tough, \"\"very\"\"\",marine,1200,\n# new\n1,9,,späher,,marine\n",
    ] {
        assert_clean(on("kinds.csv", sheet, "rules {} --json"));
    }
}

#[test]
fn a_declared_delimiter_that_is_not_ascii_is_refused() {
    for mark in ["§", "；", "¦"] {
        let sheet = "sep=,\nkind,hp\nmarine,10\n".replace(',', mark);
        for command in ["check {}", "matchups --results {}"] {
            on("k.csv", &sheet, command).refused(&["k.csv:1:", &format!("`{mark}` cannot separate cells")]);
        }
        on("k.csv", &sheet, "check {} --game arena").refused(&["k.csv:1:"]);
    }
}

#[test]
fn a_doubtful_sheet_is_refused_with_its_line() {
    for (sheet, line, cause) in [
        ("kind;hp\n\n\nmarine;1.200\n", 4, "can mean 1200 or 1.2"),
        ("kind,hp\nmarine,40,5\n", 2, "has no heading"),
        ("title\nkind,hpp\n", 2, "did you mean `hp`?"),
        ("kind,hp,HP\n", 1, "given twice"),
        ("kind,hp\nmarine,1\nMarine,2\n", 3, "on line 2"),
        ("kind,hp\n,40\n", 2, "`kind` cell is empty"),
        ("kind,hp\nmarine,-3\n", 2, "-3"),
        ("kind,like\ntank,\nscout,marnie\n", 3, "did you mean `marine`?"),
        ("kind,hp\nmarine,40\nSource: our wiki,\n", 3, "sets nothing"),
        ("kind,hp\nmarine,40\nTotal,40\n", 3, "sum of the rows"),
        ("kind,hp\n", 1, "empty below its header"),
    ] {
        check("k.csv", sheet).refused(&[&format!("k.csv:{line}:"), cause]);
    }
    on("k.csv", "name,hp\nmarine,40\n", "check {} --game arena").refused(&["k.csv:1:", "`kind` column"]);
}

#[test]
fn an_error_names_the_file_the_line_the_key_and_the_value() {
    let units = "[[units]]\nkind = \"tank\"\nat = [0, 0]\n\n[[units]]\n";
    for (text, line, parts) in [
        (format!("{units}kind = \"tank\"\nat = [99, 1]\n"), 7, &["units[1].at", "99"][..]),
        (format!("{units}kind = \"marnie\"\nat = [1, 1]\n"), 6, &["marnie", "did you mean `marine`?"]),
        (format!("{units}kind = \"tank\"\n"), 5, &["`at` is missing"]),
        ("\n[kinds.marnie]\nhp = 9\n".into(), 2, &["did you mean `marine`?"]),
        ("[rules]\nwidht = 9\n".into(), 2, &["widht", "did you mean `width`?"]),
        ("\n[kinds.Smart-Mine]\nHP = -5\n".into(), 3, &["HP", "-5"]),
        ("[kinds.marine]\nhp = nan\n".into(), 2, &["kinds.marine.hp", "nan"]),
        ("[kinds.marine]\nhp = -inf\n".into(), 2, &["kinds.marine.hp", "-inf"]),
        ("[kinds.marine]\nzone = \"\"\"\n.o.\no*o\n.o\n\"\"\"\n".into(), 5, &["kinds.marine.zone"]),
        ("[kinds.a]\nlike = \"b\"\n[kinds.b]\nlike = \"a\"\n".into(), 4, &["cycle"]),
        ("game = \"arena\"\nformat = 2\n".into(), 2, &["format 2 is newer"]),
        ("\ngame = \"arnea\"\n".into(), 2, &["did you mean `arena`?"]),
        ("seed = 1\nseed = 2\n".into(), 2, &["seed", "duplicate"]),
        ("game = “arena”\n".into(), 1, &["curly quotes"]),
        ("\nfood = 4\n".into(), 2, &["add game = \"ants\""]),
        ("[[expect]]\nmetric = \"survivl.tank\"\nwithin = [0, 1]\n".into(), 2, &["did you mean `survival.tank`?"]),
    ] {
        check("bad.toml", text).refused(&[&[format!("bad.toml:{line}:").as_str()], parts].concat());
    }
    for (text, line, cause) in [
        ("{\"units\": [\n{\"kind\": \"tank\", \"at\": [0, 0]},\n{\"Kind\": \"tank\",\n\"AT\": [0, 99]}]}", 4, "99"),
        ("{\"seed\": 1,\n\"seed\": 2}", 2, "`seed` is given twice"),
        ("{\"seed\": 1,\n}", 2, "trailing comma"),
        ("{}\n{}\n", 2, "only a batch"),
        ("[1, 2]", 1, "not a table"),
    ] {
        check("bad.json", text).refused(&[&format!("bad.json:{line}:"), cause]);
    }
}

#[test]
fn an_empty_or_binary_file_is_refused() {
    for name in ["f.toml", "f.json", "f.csv", "f"] {
        check(name, "\u{feff} \r\n").refused(&[name, "empty"]);
        check(name, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").refused(&[name, "binary"]);
    }
    check("f.toml", "# nothing yet\n").refused(&["f.toml:1", "empty"]);
    check("f.xlsx", b"PK\x03\x04\x14\0").refused(&["save it as CSV"]);
    sandtable("check missing.toml").refused(&["cannot read missing.toml"]);
    sandtable("check .").refused(&["cannot read ."]);
}

#[test]
fn a_message_cannot_steer_the_terminal() {
    for ran in
        [check("e.json", "{\"\\u001b[2J\": 1}"), check("e.toml", "\u{1b}[2J = 1"), sandtable("rules --set \u{1b}=1")]
    {
        assert!(ran.status == 2 && !ran.stderr.contains('\u{1b}'), "{ran:?}");
    }
}

#[test]
fn a_map_is_the_same_in_every_form() {
    let play = |name, text: &[u8]| on(name, text, "run {} --game dungeon --set keys=dsd --format jsonl").ok();
    let clean = play("m.json", json!({"map": "S.#\n#.E"}).to_string().as_bytes());
    assert!(clean.contains("cleared"), "{clean}");
    for (name, text) in [
        ("m.txt", "S.#\n#.E\n"),
        ("m.csv", "# Saved: today\n5,1,0\n0,1,6\n"),
        ("M.CSV", "sep=;\nLevel one;;;\n;;;\n;5;1,0;0;\n;\"0\";1; 6;\n"),
        ("m.tsv", "S\t.\t#\n#\t.\tE\n"),
        ("m.json", "[[5, 0], [1, 1], [0, 6]]\n"),
        ("m.py", "grid = [\n    [5, 0],\n    [1, 1],\n    [0, 6],\n]\n"),
    ] {
        saved_forms(text).iter().take(5).for_each(|bytes| assert_eq!(play(name, bytes), clean, "{text}"));
    }
    assert_eq!(play("m.csv", b"5.0\n1.00\n6.0\n"), play("m.txt", b"S\n.\nE\n"));
    on("m.csv", "A map\n\n5,1,0\n0,1\n0,1,6\n", "check {} --game dungeon").refused(&["m.csv:4:"]);
    on("m.csv", "n/a,0,0\n5,1,6\n", "check {} --game dungeon").refused(&["m.csv:1:"]);
    check("m.txt", "S.#\n#.E\n").refused(&["--game"]);
    check("m.txt", "###\n#SE\n###\n").refused(&["--game"]);
}

#[test]
fn each_limit_is_refused_by_name() {
    let units = json!({"units": vec![json!({"kind": "mine", "at": [0, 0]}); 100_001]});
    let kinds: String = (0..256).map(|kind| format!("k{kind},marine\n")).collect();
    for (name, text, limit) in [
        ("f.toml", "#".repeat((16 << 20) + 1), "16 MiB"),
        ("f.toml", format!("a = {}", "[".repeat(100_000)), "64 levels of nesting"),
        ("f.toml", format!("{}a = 1", "a.".repeat(100_000)), "64 levels of nesting"),
        ("f.toml", format!("[{0}a]\n{0}a = 1", "a.".repeat(40)), "64 levels of nesting"),
        ("f.json", "{\"a\":".repeat(65), "64 levels of nesting"),
        ("f.json", format!("{{\"a\": [{}", "[],".repeat(500_000)), "500,000 tables and lists"),
        ("f.json", units.to_string(), "limit of 100000"),
        ("f.toml", "[[units]]\n".repeat(100_001), "100,000 units"),
        ("f.toml", "rules.width = 1025".into(), "limit of 1024"),
        ("f.toml", "kinds.tank.hp = 65536".into(), "limit of 65535"),
        ("f.csv", format!("kind,like\n{kinds}"), "255 kinds"),
    ] {
        check(name, text).refused(&[name, limit]);
    }
}
