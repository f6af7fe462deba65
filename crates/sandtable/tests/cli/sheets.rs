//! A roster's sheet, from the command line and from a file that names it, and back out through `tune --out`.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, sandtable};

/// It has the tabs `Read me`, `Land`, `Sea` with a date for an attack, and `Unsaved` with an unknown stance.
const WORKBOOK: &[u8] = include_bytes!("files/units.xlsx");
const SHEET: &str =
    "Unit,Class,Cost,HP,Attack,Bonus,Accuracy\nReed Guard,foot,40,60,5,horse +2,100%\nRider,horse,40,100,10,,100%\n";
const MODEL: &str = r#"# Our rules
game = "roster"
sheet = "units.csv"   # kept by Ada

[unit]
hp = "hp"

[weapons.main]
damage = "attack + versus(target.class)"
"#;
/// One guard beats one rider once it kills in five hits, or once it outlasts fifteen of the rider's.
const GOAL: &str = "--army '1 reed_guard' --army '1 rider' --goal army.1=0.9..1 --battles 200";

fn with_sheet() -> Folder {
    Folder::new().with("units.csv", SHEET).with("model.toml", MODEL)
}

#[track_caller]
fn value(ran: Ran, name: &str) -> Value {
    let rules = ran.json();
    let field = rules["fields"].as_array().unwrap().iter().find(|field| field["name"] == name);
    field.map_or(Value::Null, |field| field["value"].clone())
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn a_sheet_is_a_roster_unless_it_has_a_kind_column() {
    let list = r#"[{"name": "Reed Guard", "hp": 60, "attack": 5, "cost": {"food": 25}}]"#;
    for (name, contents) in [
        ("units.csv", SHEET.as_bytes()),
        ("UNITS.TSV", SHEET.replace(',', "\t").as_bytes()),
        ("units.txt", b",Reed Guard,Rider\nHP,60,100\nAttack,5,10\n"),
        ("units.json", list.as_bytes()),
        ("units.xlsx", WORKBOOK),
    ] {
        let folder = Folder::new().with(name, contents);
        assert_eq!(value(folder.run(&format!("rules {name} --json")), "reed_guard.hp"), 60, "{name}");
        assert_eq!(value(folder.pipe(contents, "rules - --json"), "reed_guard.hp"), 60, "{name}");
    }
    let folder = Folder::new().with("k.csv", SHEET.replace("Unit", "Kind"));
    folder.run("check k.csv").refused(&["k.csv:1: unknown column `Class`", "the game `roster`", "--game"]);
    assert_eq!(folder.run("check k.csv --game roster --json").json()["game"], "roster");
}

#[test]
fn a_tab_is_named_on_the_command_line_or_in_a_file() {
    let model = MODEL.replace("units.csv", "v#2.xlsx#Sea").replace(" + versus(target.class)", "");
    let folder = Folder::new().with("v#2.xlsx", WORKBOOK).with("model.toml", model);
    assert!(folder.run("check 'v#2.xlsx'").stderr.contains("note: v#2.xlsx#Land: read the tab `Land`"));
    folder.run("check 'v#2.xlsx#Air'").refused(&["unknown tab `Air`", "Land, Sea"]);
    folder.run("check 'v#2.xlsx#unsaved'").refused(&["v#2.xlsx#Unsaved, row 3: kinds.raft.stance"]);
    folder.run("check 'v#3.xlsx#Sea'").refused(&["cannot read v#3.xlsx:"]);
    folder.run("check model.toml").refused(&["is text for raft", "warning: v#2.xlsx#Sea: a cell holds a date"]);
    assert_eq!(value(folder.run("rules model.toml --set raft.attack=3 --json"), "barge.hp"), 200);
}

#[test]
fn a_file_names_its_sheet_from_its_own_folder_and_overrules_it() {
    let folder = with_sheet();
    std::fs::create_dir(folder.path("rules")).unwrap();
    let model = MODEL.replace("units.csv", "../units.csv") + "\n[kinds.reed-guard]\nHP = 75\n\n[kinds.ridre]\nhp = 9\n";
    folder.write("rules/model.toml", model);
    let ran = folder.run("rules rules/model.toml --json");
    assert!(
        ran.stderr.contains("model.toml:14: kinds.ridre") && ran.stderr.contains("did you mean `rider`?"),
        "{ran:?}"
    );
    assert_eq!(value(ran, "reed_guard.hp"), 75);

    let line = json!({"game": "roster", "sheet": "../units.csv", "armies": ["1 reed guard", "1 rider"]});
    folder.write("rules/lines.jsonl", format!("{line}\n{}\n", line.to_string().replace("units", "gone")));
    let ran = folder.run("batch rules/lines.jsonl --set rider.hp=1");
    let inline = json!({"game": "roster", "armies": line["armies"], "kinds": {
        "Reed Guard": {"class": "foot", "cost": 40, "hp": 60, "attack": 5, "bonus": "horse +2", "accuracy": 1},
        "Rider": {"class": "horse", "cost": 40, "hp": 1, "attack": 10, "accuracy": 1},
    }});
    assert_eq!(ran.stdout.lines().next(), folder.pipe(inline.to_string(), "batch -").ok().lines().next());
    ran.refused(&["lines.jsonl:2: sheet: cannot read", "gone.csv", "1 of 2 lines"]);
}

#[test]
fn a_missing_sheet_is_refused_at_its_line_and_a_found_one_is_never_overwritten() {
    Folder::new()
        .with("model.toml", MODEL)
        .run("check model.toml")
        .refused(&["model.toml:3: sheet: cannot read units.csv"]);
    let folder = with_sheet();
    folder
        .run("matchups model.toml --army '1 rider' --army '1 rider' --battles 10 --csv units.csv")
        .refused(&["is the input"]);
    assert_eq!(folder.read("units.csv"), SHEET);
}

#[test]
fn each_fault_is_placed_where_its_value_was_written() {
    let folder =
        with_sheet().with("units.csv", "Unit,Class,HP,Attack,Stance\nGuard,foot,60,5,hodl\nRider,horse,90,7,flee\n");
    folder.run("check model.toml").refused(&["units.csv:2: kinds.guard.stance", "units.csv:3: kinds.rider.stance"]);
    folder.run("check model.toml --set guard.stance=hold --set rider.stance=kite").ok();
    folder.run("check model.toml --set guard.stnace=hold").refused(&["unknown field `guard.stnace`", "units.csv:2:"]);
    folder.run("check model.toml --set guard.stance=run").refused(&["--set guard.stance=run: kinds.guard.stance"]);
    folder.write("model.toml", format!("{MODEL}\n[kinds.Rider]\nstance = \"hide\"\n"));
    folder.run("check model.toml").refused(&["units.csv:2: kinds.guard.stance", "model.toml:12: kinds.rider.stance"]);

    let doubtful: String = (0..25).map(|kind| format!("k{kind};1.200\n")).collect();
    folder
        .with("many.csv", format!("Unit;HP\n{doubtful}"))
        .run("check many.csv")
        .refused(&["many.csv:4: kinds.k2.hp", "22 more in `hp`:\n  lines 5 to 26: `1.200` is ambiguous"]);
}

#[test]
fn with_no_file_the_starter_stands_in() {
    let starter = Folder::new().with("s.toml", sandtable("new roster").ok()).run("rules s.toml --json").json();
    for line in ["rules roster --json", "rules --game roster --json"] {
        let ran = sandtable(line);
        assert!(ran.stderr.contains("note: roster has no built-in units"), "{ran:?}");
        assert_eq!(ran.json(), starter);
    }
}

#[test]
fn a_file_alone_is_compared_with_its_sheet() {
    let folder = with_sheet().with("patch.toml", format!("{MODEL}\n[kinds.reed_guard]\nattack = 50\n"));
    let flags = "--army '1 reed_guard' --army '1 rider' --metric army.1 --battles 200 --json";
    let alone = folder.run(&format!("compare patch.toml {flags}")).json();
    assert_eq!(alone, folder.run(&format!("compare model.toml patch.toml {flags}")).json());
    folder.run("compare units.csv").refused(&["nothing to compare"]);
}

#[test]
fn a_tuned_sheet_differs_only_in_its_tuned_cells() {
    let saved = |text: &str| -> Vec<u8> {
        let text =
            format!("\u{feff}Draft 3\n{text}").replace(',', ";").replace("100%", "100,0 %").replace('\n', "\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    for (file, flags, old, new) in [
        ("units.csv", "--vary reed_guard.hp=60..200", ",60,", ",151,"),
        ("model.toml", "--vary reed_guard.vs_horse=2..30 --vary rider.cost=40..41", "horse +2", "horse +15"),
    ] {
        let folder = with_sheet().with("units.csv", saved(SHEET));
        for out in ["new.csv", "units.csv"] {
            assert_eq!(bytes(&folder, "units.csv"), saved(SHEET));
            folder.run(&format!("tune {file} {flags} {GOAL} --out {out}")).ok();
            assert_eq!(bytes(&folder, out), saved(&SHEET.replace(old, new)), "{flags}");
        }
    }
}

#[test]
fn a_tuned_toml_file_names_the_sheet_and_holds_only_the_changes() {
    let folder = with_sheet().with("units.xlsx", WORKBOOK);
    std::fs::create_dir(folder.path("out")).unwrap();
    let tune = format!("--vary reed_guard.hp=60..200 --vary reed_guard.vs_horse=2..2 {GOAL}");
    let patch = "\n[kinds.reed_guard]\nhp = 151\n";
    folder.run(&format!("tune units.csv {tune} --out out/a.toml")).ok();
    assert_eq!(folder.read("out/a.toml"), format!("game = \"roster\"\nsheet = \"../units.csv\"\n{patch}"));
    folder.run(&format!("tune model.toml {tune} --out out/b.toml")).ok();
    assert_eq!(folder.read("out/b.toml"), MODEL.replace("units.csv", "../units.csv") + patch);
    folder.run(&format!("tune model.toml {tune} --out model.toml")).ok();
    assert_eq!(folder.read("model.toml"), format!("{MODEL}{patch}"));

    let tune = GOAL.replace("rider", "slinger") + " --set slinger.hp=1 --vary reed_guard.hp=60..61";
    folder.run(&format!("tune 'units.xlsx#Land' {tune} --out c.toml")).ok();
    assert_eq!(folder.read("c.toml"), "game = \"roster\"\nsheet = \"units.xlsx#Land\"\n\n[kinds.slinger]\nhp = 1\n");
    assert_eq!((folder.read("units.csv").as_str(), &bytes(&folder, "units.xlsx")[..]), (SHEET, WORKBOOK));
}

#[test]
fn a_change_to_a_guessed_model_writes_that_model_down() {
    let folder = with_sheet();
    folder
        .run(&format!("tune units.csv --set weapons.main.reload=2 --vary reed_guard.hp=60..200 {GOAL} --out a.toml"))
        .ok();
    let text = folder.read("a.toml");
    assert!(text.contains("reload = 2") && text.contains("[unit]"), "{text}");
    assert!(!text.contains("labels") && !text.contains("guessed") && !text.contains("rider"), "{text}");
}

#[test]
fn an_out_that_cannot_work_is_refused_before_the_search() {
    let folder =
        with_sheet().with("units.xlsx", WORKBOOK).with("own.toml", format!("{MODEL}[kinds.reed_guard]\nhp = 61\n"));
    for (flags, cause) in [
        ("units.xlsx --out units.xlsx", "a workbook is never written"),
        ("units.xlsx --out new.csv", "only a CSV or TSV sheet"),
        ("units.csv --out new.tsv", "name a .csv file"),
        ("units.csv --out new.csv --csv new.csv", "both write to new.csv"),
        ("units.csv --out new.csv --vary time_limit=5..9", "rules.time_limit is no cell of the sheet"),
        ("units.csv --out new.csv --set cub.like=rider", "has no row in the sheet"),
        ("own.toml --out units.csv", "overrules the sheet"),
        ("- --out new.toml", "came through a pipe"),
        ("roster --out new.csv", "TOML or JSON"),
    ] {
        // The search would refuse this goal, so the cause shows which came first.
        folder.pipe(SHEET, &format!("tune {flags} --vary reed_guard.hp=1..9 --goal nothing=0..1")).refused(&[cause]);
    }
}

#[test]
fn a_name_or_a_heading_cannot_steer_the_terminal() {
    let list = json!([{"name": "\u{1b}[2J", "hp": 5, "attack": 1, "\u{1b}[1m": 2}, {"name": "\u{1b}[2J", "hp": 6}]);
    for line in ["check -", "rules -"] {
        let ran = Folder::new().pipe(list.to_string(), line);
        assert!(ran.status == 0 && !ran.stdout.contains('\u{1b}') && !ran.stderr.contains('\u{1b}'), "{ran:?}");
    }
}
