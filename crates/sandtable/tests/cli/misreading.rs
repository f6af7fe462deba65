//! A file that may be misread gets a warning or an error that names the true cause.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// Runs a command on a file of `tests/faults`, whose name is its second word.
pub(crate) fn on_sample(line: &str) -> Ran {
    let name = line.split(' ').nth(1).unwrap();
    let bytes = std::fs::read(format!("{}/tests/faults/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Folder::new().with(name, bytes).run(line)
}

/// Runs a command on this text, in a file whose name is the command's second word.
pub(crate) fn on_text(line: &str, text: &str) -> Ran {
    Folder::new().with(line.split(' ').nth(1).unwrap(), text).run(line)
}

/// Asserts success, with one warning for each of these, in their order.
#[track_caller]
pub(crate) fn warned(ran: Ran, parts: &[&str]) -> Ran {
    let warnings = Vec::from_iter(ran.stderr.lines().filter(|line| line.starts_with("warning: ")));
    assert_eq!((ran.status, warnings.len()), (0, parts.len()), "{}", ran.stderr);
    warnings.iter().zip(parts).for_each(|(line, part)| assert!(line.contains(part), "no `{part}` in: {line}"));
    ran
}

fn field(ran: Ran, name: &str) -> Value {
    let rules = ran.json();
    let field = rules["fields"].as_array().unwrap().iter().find(|field| field["name"] == name);
    field.map_or(Value::Null, |field| field["value"].clone())
}

#[test]
fn an_open_quote_is_refused_where_it_stands() {
    let quoted = "2 | marine,40,\"6 inch gun\n  |           ^\n";
    on_sample("check open-quote.csv").refused(&["open-quote.csv:2: the quote that opens cell 3 never closes", quoted]);
    on_text("check k.csv", "kind,hp\n# a,\"b\ntank,90\n").refused(&["k.csv:2: the quote"]);
    on_text("check k.csv", "kind,notes,hp\nmarine,\"6 inch,40").refused(&["k.csv:2: the quote"]);
    on_text("check u.csv", "Unit,HP,Attack,Notes\nA,4,1,\"6 inch\nB,9,2,x\n").refused(&["u.csv:2: the quote"]);
}

#[test]
fn a_quote_that_loses_nothing_is_not_refused() {
    warned(on_text("check k.csv", "kind,hp,notes\nmarine,40,\"6 inch\n"), &["never closes"]);
    let padded = warned(on_text("rules k.csv --json", "kind,hp,notes\nmarine,40, \"6 inch\ntank,90,x\n"), &[]);
    assert_eq!(field(padded, "tank.hp"), 90);
    warned(on_text("check k.csv", "kind,hp,notes\nmarine,40,\"6 inch\ntank,90,8\"\n"), &["swallowed a row"]);
}

#[test]
fn a_point_that_may_be_a_thousands_mark_gets_both_readings() {
    let both =
        ["2: kinds.marine.hp: `1.000` is read as 1, but may mean 1000", "`2.000` is read as 2, but may mean 2000"];
    assert_eq!(field(warned(on_sample("rules dot-thousands.csv --json"), &both), "marine.hp"), 1);
    warned(on_text("check u.csv", "Unit,HP,Attack\nA,1.200,5\n"), &["`1.200` in B2 is read as 1.2 and not 1200"]);
    warned(on_text("check f.toml", "[kinds.marine]\nhp = 1.000\n"), &both[..1]);
    warned(on_text("check f.json", "{\"kinds\": {\"marine\":\n{\"hp\": \"1.000\"}}}"), &both[..1]);
    on_text("check k.csv", "kind,hp\nmarine,1.200\n").refused(&["it can mean 1200 or 1.2"]);
    // Another number shows that the point is a decimal point.
    warned(on_text("check k.csv --game rts", "kind,hp,speed\nmarine,1.000,2.5\n"), &[]);
    warned(on_text("check u.csv", "Unit,HP,Attack\nA,1.200,0.5\n"), &[]);
}

#[test]
fn a_valid_row_whose_symbol_or_note_starts_with_a_hash_is_read() {
    let read = "2: this row starts with #, but is a valid row for `wall`";
    assert_eq!(field(warned(on_sample("rules hash-symbol.csv --json"), &[read]), "wall.hp"), 400);
    let noted = on_text("rules k.csv --json", "Notes,kind,like,hp\n#1 pick,wall,turret,9\n");
    assert_eq!(field(warned(noted, &[read]), "wall.hp"), 9);
    let roster = on_text("rules u.csv --json", "Symbol,Unit,HP,Attack\n#,Wall,400,1\n# old,Imp,1,1\nM,Monk,9,2\n");
    let roster = warned(roster, &["a row starts with #, but is a whole unit, so it is read"]);
    assert!(roster.stdout.contains("wall.hp") && !roster.stdout.contains("imp.hp"));
}

#[test]
fn any_other_row_that_starts_with_a_hash_is_a_comment() {
    for (header, comment) in [
        ("symbol,kind,like,hp", "#W,wall,turret,400"),
        ("symbol,kind,like,hp", "#,wall,turret,lots"),
        ("symbol,kind,like,hp", "#,wall,castle,400"),
        ("symbol,kind,like,hp", "#,marine,,70"),
        ("notes,kind,like,hp", "# see below, thanks"),
        ("notes,kind,like,hp", "# old,marime,,70"),
        ("like,kind,symbol,hp", "#turret,wall,W,400"),
    ] {
        let warnings: &[&str] = if comment.starts_with("#,") { &["so it is taken for a comment"] } else { &[] };
        let ran = warned(on_text("check k.csv", &format!("{header}\n{comment}\n,marine,,50\n")), warnings);
        assert!(ran.stdout.contains("7 kinds"), "{comment}");
    }
}

#[test]
fn a_foreign_column_gets_no_wrong_hint_and_points_to_the_roster() {
    let ran = on_sample("check bad-hints.csv");
    assert_eq!(ran.stderr.matches("did you mean").count(), 1, "{}", ran.stderr);
    ran.refused(&[
        "`life`; did you mean `hp`?",
        "`race`",
        "`age`",
        "`count`",
        "`supply_given`",
        "game `roster`",
        "--game",
    ]);
    let rivals = on_text("check k.csv", "kind,attack_delay,reload,hp,life\nmarine,1,2,3,4\n");
    assert_eq!(rivals.stderr.matches("did you mean").count(), 1, "{}", rivals.stderr);
    rivals.refused(&["`reload`; did you mean `cooldown`?"]);
    let toml = on_text("check f.toml", "[kinds.marine]\nrace = 1\nage = 2\nmp = 3\n");
    assert!(toml.status == 2 && !toml.stderr.contains("did you mean"), "{}", toml.stderr);
}

#[test]
fn a_new_kind_that_cannot_move_or_attack_is_warned_of() {
    let never =
        ["2: kinds.knight.chases: this new kind never moves", "3: kinds.archer.chases: this new kind never moves"];
    warned(on_sample("check never-walks.csv"), &never);
    warned(on_text("check k.csv", "kind,like,hp,ap,range,vision,chases\npost,,9,1,1,1,no\nflak,turret,9\n"), &[]);
    warned(on_text("check f.toml", "kinds.scout = { hp = 9, chases = true }"), &["does no damage"]);
    warned(on_text("check k.csv --game rts", "kind,ground_weapon.damage\nimp,4\n"), &["never moves"]);
    warned(on_text("check k.csv --game ants", "kind,damage\narcher,2\n"), &["no way to attack"]);
}

#[test]
fn a_kind_of_ones_own_with_a_built_in_name_is_told_what_it_inherits() {
    let kept = "2: kinds.tank: this changes the built-in tank, and so keeps aoe = 1, patrols = true and sieges = true";
    warned(on_sample("check tank-name.csv"), &[kept]);
    let rts = "kind,hp,speed,ground_weapon.damage\ntank,90,2,9\ntwin,90,2,9\n";
    warned(on_text("check k.csv --game rts", rts), &["changes the built-in siege_tank"]);
    warned(on_text("check k.csv", "kind,hp,ap,range,vision,chases\ntank,100\ntwin,100,20,1,16,true\n"), &[]);
}

#[test]
fn an_rts_range_in_tiles_and_a_missing_weapon_are_warned_of() {
    let parts = [
        "2: kinds.archer.ground_weapon.range: a range of 4 pixels is less than one tile, which has 32; for 4 tiles, write 128",
        "3: kinds.brute.ground_weapon.range: a range of 1 pixel is",
        "4: kinds.idler.ground_weapon.damage: this new kind has no weapon",
    ];
    warned(on_sample("check rts-range-in-tiles.csv --game rts"), &parts);
    let toml = "game = 'rts'\nkinds.marine.sight = 7\nkinds.zealot.ground_weapon.range = 12";
    warned(on_text("check f.toml", toml), &["a sight of 7 pixels"]);
}

#[test]
fn a_sheet_is_not_taken_for_a_map() {
    let ran = on_sample("check rts-sheet.csv --game rts");
    assert!(!ran.stderr.contains("map"), "{}", ran.stderr);
    ran.refused(&["rts-sheet.csv:1: this is a sheet of units", "rename `name` to `kind`"]);
    on_sample("check rts-sheet.csv --game dungeon").refused(&["sheet of kinds, and dungeon has none"]);
    on_text("check u.txt --game rts", "Einheit;Leben\nWache;60\nReiter;90\n").refused(&["a table and not a map"]);
}

#[test]
fn yaml_is_called_yaml() {
    let yaml = "---\ngame: arena\nkinds:\n  marine: {hp: 40, attack: 3}\nunits:\n  - kind: marine\n    at: [0, 0]\n";
    for line in ["f.yaml", "f.YML --game rts", "f.toml", "f.json", "f --game dungeon", "f.txt --game roster"] {
        on_text(&format!("check {line}"), yaml).refused(&["the file is YAML"]);
    }
    warned(on_text("check f.yaml", "{\n\"seed\": 1\n}"), &[]);
    on_text("check f.xml", "<units><unit hp=\"4\"/></units>").refused(&["XML"]);
}

#[test]
fn spaces_that_may_stand_for_floor_are_warned_of() {
    let said = "1: map: the spaces are taken as separators, so `S   E` is read as `SE`; write . for each tile of floor";
    assert_eq!(warned(on_sample("run corridor-of-spaces.txt --game dungeon --json"), &[said]).json()["turns"], 1);
    warned(on_text("check m.txt --game dungeon", "S . E\n"), &[]);
    warned(on_text("check m.txt --game rts", "#   #\n#   #\n"), &["`##`"]);
    let roster = "game = 'roster'\nrules.map = '1   2'\nkinds.a = { hp = 1, attack = 1 }";
    warned(on_text("check f.toml", roster), &["`12`"]);
    warned(on_text("check f.toml", "kinds.marine.zone = 'o  *  o'"), &["`o*o`"]);
}

#[test]
fn a_moving_ai_map_plays_as_the_same_drawing_does() {
    warned(on_sample("check octile.map --game rts"), &[]);
    let play = |map: &str| {
        let unit = |team: u8, x: u32| json!({"kind": "zealot", "team": team, "at": [x, 80]});
        let file = json!({"game": "rts", "map": map, "units": [unit(0, 48), unit(1, 208)]});
        on_text("run f.json --format jsonl --frames 60", &file.to_string()).ok()
    };
    let read = play(include_str!("../faults/octile.map"));
    assert_eq!(read, play("########\n#......#\n#..##..#\n########"));
    assert_ne!(read, play("########\n#......#\n#......#\n########"));
    let wet = "type octile\nheight 1\nwidth 3\nmap\n.SW\n";
    warned(on_text("check m.map --game rts", wet), &["m.map:5: map: swamp"]);
    on_sample("check octile.map --game dungeon").refused(&["a Moving AI map", "`rts`"]);
}

#[test]
fn a_kind_with_a_comma_can_be_named() {
    let metrics = |flags: &str| {
        on_sample(&format!("matchups comma-in-name.csv --battles 20 --json {flags}")).json()["metrics"].take()
    };
    assert!(metrics("--kinds 'Priest, healer'").get("survival.priest,_healer").is_some());
    assert_eq!(metrics("--kinds 'tank,Priest, healer'"), metrics("--kinds 'tank,\"Priest, healer\"'"));
    let army = |army: &str| metrics(&format!("--kinds tank --army '{army}' --army '2 tank'"));
    assert_eq!(army("2 Priest, healer, 1 tank"), army("2 \"Priest, healer\", 1 tank"));
    let flags = "--kinds 'tank,Priest, healer' --battles 20 --set tank.hp=9 --metric 'survival.Priest, healer'";
    on_sample(&format!("compare comma-in-name.csv {flags}")).ok();

    let sheet = "Unit,HP,Attack\n\"Priest, healer\",9,2\nImp,3,1\n";
    on_text("run u.csv --json --army '2 Priest, healer' --army imp", sheet).ok();
    let expect =
        "[[expect]]\narmies = ['2 a, b', 'tank']\nmetric = 'army.1'\nwithin = [0, 1]\n[kinds.'a, b']\nlike = 'tank'";
    warned(on_text("check f.toml", expect), &[]);
}

#[test]
fn a_placed_unit_may_start_wounded() {
    // The unhurt marine takes the two hits that the other lives to give.
    assert_eq!(warned(on_sample("run wounded.toml --json"), &[]).json(), json!({"end": "win", "hp": [0, 23]}));
    let line = r#"{"units": [{"kind": "marine", "at": [0, 0], "hp": 10}, {"kind": "marine", "at": [1, 0]}]}"#;
    for engine in ["fast", "reference"] {
        assert_eq!(on_text(&format!("batch b.jsonl --engine {engine}"), line).json()["hp"], json!([0, 23]));
    }
    let rts = "game = 'rts'\nunits = [{ kind = 'marine', team = 0, at = [50, 50], hp = 7, count = 2 }, \
               { kind = 'marine', team = 1, at = [900, 50], hp = 99 }]";
    let ran = warned(on_text("run f.toml --frames 0 --json", rts), &["units[1].hp: 99 is more than its kind has"]);
    assert_eq!(ran.json()["hp"], json!([7, 7, 40]));
    for scenario in [include_str!("../faults/wounded.toml"), rts] {
        let folder = Folder::new().with("f.toml", scenario);
        folder.run("run f.toml --frames 20 --json --record r.replay").ok();
        folder.run("replay r.replay --verify").ok();
    }
}
