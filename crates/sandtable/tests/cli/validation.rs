//! Every command judges a file alike, and one run shows all that is wrong with it.

use sandtable::{Loader, Message};

use crate::misreading::{on_sample, on_text, warned};

/// The line and the key of each error, in the order that they are shown.
fn faults(game: &str, name: &str, text: &str) -> Vec<String> {
    let error = Loader::new().game(game).from_bytes(name, text).unwrap_err();
    let place = |fault: &Message| format!("{} {}", fault.line().unwrap_or(0), fault.field().unwrap_or_default());
    error.messages().iter().map(|fault| place(fault).trim_end().to_owned()).collect()
}

#[test]
fn every_wrong_heading_is_named_in_one_run() {
    let parts =
        ["`helth`; did you mean `hp`?", "`rnage`; did you mean `range`?", "`colour`", "`tier`", "game `roster`"];
    on_sample("check many-faults.csv").refused(&parts);
}

#[test]
fn a_sheets_reading_faults_and_its_games_come_together_by_column() {
    let sheet = "kind,like,hp,symbol,colour\nknight,marnie,lots,K,red\nmarine,,-1,MM,\nimp,tank,0,II,\nwisp,,,W,\n\
                 orc,\"tank,5\nmarime,,9,,\n";
    let expected = [
        "1",
        "2 kinds.knight.hp",
        "3 kinds.marine.hp",
        "4 kinds.imp.hp",
        "6",
        "7 kinds.marime",
        "5 kinds.wisp",
        "3 kinds.marine.symbol",
        "4 kinds.imp.symbol",
        "2 kinds.knight.like",
    ];
    let mut found = faults("arena", "k.csv", sheet);
    assert_eq!(found[..5], expected[..5]);
    found.sort();
    let mut expected = expected.to_vec();
    expected.sort_unstable();
    assert_eq!(found, expected);

    let roster = "Unit;HP;Attack;Stance;Like\nA;1.200;1;hodl;\nB;5;\"2;;\nC;5;2;flee;\n";
    assert_eq!(faults("roster", "u.csv", roster), ["3", "2 kinds.a.hp", "2 kinds.a.stance", "4 kinds.c.stance"]);
    assert_eq!(faults("roster", "u.csv", &format!("{roster}D;5;2;;B\n"))[..2], ["3", "2 kinds.a.hp"]);
}

#[test]
fn toml_and_json_have_all_their_faults_shown() {
    let toml = "seed = 1,5\n[kinds.marine]\nhp = -5\nsymbol = M\n[kinds.imp]\nlike = 'ogre'\n\
                [[units]]\nkind = 'tank'\n[[units]]\nkind = 'tnak'\nat = [99, 0]\n";
    let expected =
        ["1", "4", "3 kinds.marine.hp", "7 units[0]", "6 kinds.imp.like", "10 units[1].kind", "11 units[1].at"];
    assert_eq!(faults("arena", "f.toml", toml), expected);
    let json = r#"{"kinds": {"a": {"hp": 0, "like": "b"}}, "units": [{"kind": "c", "at": [0, 0], "steps": 0}]}"#;
    let expected = ["1 kinds.a.hp", "1 units[0].steps", "1 kinds.a.like", "1 units[0].kind"];
    assert_eq!(faults("arena", "f.json", json), expected);
}

#[test]
fn every_game_shows_the_faults_of_its_types_and_of_its_rules_together() {
    for (game, text, expected) in [
        (
            "ants",
            "food = -1\nwaves = [{ turn = 0, bee = 'fly' }]\ndeploy = [{ turn = 0, ant = 'x', tunnel = 0, step = 0 }]",
            &["1 food", "2 waves[0].bee", "3 deploy[0].ant"][..],
        ),
        (
            "artillery",
            "rules.damage = -1\ntanks = [{ kind = 'x' }, { x = 900 }]",
            &["1 rules.damage", "2 tanks[0].kind", "2 tanks[1].x"],
        ),
        (
            "rts",
            "kinds.marine.hp = 0\nkinds.scv.made_by = 'x'\nunits = [{ kind = 'y', team = 0, at = [50, 50] }]",
            &["1 kinds.marine.hp", "2 kinds.scv.made_by", "3 units[0].kind"],
        ),
        ("dungeon", "rules.heal = -1\nmap = 'S?!E'", &["1 rules.heal", "2 map", "2 map"]),
        (
            "roster",
            "seed = -1\nkinds.a = { hp = 1, attack = 1, like = 'x' }\nkinds.b = { hp = 1, stance = 'y' }",
            &["1 seed", "2 kinds.a.like", "3 kinds.b.stance"],
        ),
    ] {
        assert_eq!(faults(game, "f.toml", text), expected, "{game}");
    }
}

#[test]
fn one_mistake_is_one_fault() {
    for (game, text) in [
        ("arena", "kinds.imp.hp = 0\nkinds.ogre.like = 'imp'\nunits = [{ kind = 'ogre', at = [0, 0] }]"),
        ("arena", "kinds.imp.like = 'x'\nkinds.ogre.like = 'imp'\nunits = [{ kind = 'imp', at = [0, 0] }]"),
        ("arena", "kinds.imp.helth = 4"),
        ("arena", "rules.widht = 40\nunits = [{ kind = 'tank', at = [30, 0] }]"),
        ("arena", "rules.width = 4,0\nunits = [{ kind = 'tank', at = [30, 0] }]"),
        ("arena", "kind.imp.hp = 4\nunits = [{ kind = 'imp', at = [0, 0] }]"),
        ("arena", "units = [{ knid = 'tank', at = [0, 0] }]"),
        ("arena", "kinds.a = { hp = 1, range = 1 }\nkinds.b = { like = 'a', range = 'far', min_range = 3 }"),
        ("arena", "format = 2\nnew = 1"),
        ("arena", "game = arena"),
        ("ants", "kinds.moth.side = 'be'\nwaves = [{ turn = 0, bee = 'moth' }]"),
        ("ants", "plans.mine = 3\nplan = 'mine'"),
        ("rts", "map = '..x'\nunits = [{ kind = 'marine', team = 0, at = [3000, 50] }]"),
        ("roster", "kinds.a = { hp = 1, d = {} }\nunit.hp = 'hp'\nweapons.main.damage = '1 / d'"),
    ] {
        assert_eq!(faults(game, "f.toml", text).len(), 1, "{text}: {:?}", faults(game, "f.toml", text));
    }
}

#[test]
fn a_column_that_is_wrong_in_every_row_is_summed_up_and_hides_no_other() {
    let rows: String =
        (0..200).map(|kind| format!("k{kind},tank,x,x,x,x,x,{}\n", if kind == 199 { "x" } else { "" })).collect();
    let sheet = format!("kind,like,hp,ap,aoe,vision,cost,armor\n{rows}");
    let found = faults("arena", "k.csv", &sheet);
    assert!(found.len() == 1001 && found.contains(&"201 kinds.k199.armor".to_owned()));
    let ran = on_text("check k.csv", &sheet);
    assert!(ran.stderr.lines().count() < 70, "{}", ran.stderr);
    ran.refused(&["k.csv: 197 more in `hp`:\n  lines 5 to 201: \"x\" is not allowed here\n", "and 1 more"]);
}

#[test]
fn summed_up_warnings_keep_their_keys() {
    let sheet =
        format!("kind,hp,ap,range,vision\n{}", (0..9).map(|kind| format!("k{kind},9,1,1,1\n")).collect::<String>());
    let rules = Loader::new().from_bytes("k.csv", sheet).unwrap();
    let keys = Vec::from_iter(rules.warnings().iter().flat_map(Message::parts).filter_map(Message::field));
    assert_eq!((rules.warnings().len(), keys), (4, Vec::from_iter((0..9).map(|kind| format!("kinds.k{kind}.chases")))));
}

#[test]
fn a_band_that_test_refuses_is_a_warning_of_every_other_command() {
    let cause = "survival.marine runs from 0 to 1";
    let ran = on_sample("test band-30-50.toml --battles 10");
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    ran.refused(&[cause]);
    let checked = warned(on_sample("check band-30-50.toml --json"), &["3: expect[0].within: `test` refuses this band"]);
    assert!(checked.json()["warnings"][0].as_str().unwrap().contains(cause));
    warned(on_sample("matchups band-30-50.toml --kinds marine,tank --battles 10"), &[cause]);
    let line = r#"{"units": [], "expect": [{"metric": "survival.marine", "within": [30, 50]}]}"#;
    warned(on_text("run f.json --json", line), &[cause]);
    warned(on_text("batch f.jsonl", line), &[cause]);
}

#[test]
fn check_accepts_an_expectation_that_test_does_with_armies_or_kinds() {
    let armies = "--army '2 tank' --army '2 marine'";
    let tested = on_sample(&format!("test expect-armies.toml {armies} --battles 10"));
    assert!(tested.stdout.contains("army_margin.1") && tested.stderr.is_empty(), "{tested:?}");
    warned(
        on_sample("check expect-armies.toml"),
        &["army_margin.1 is not measured in these battles; give it `armies`"],
    );
    warned(on_sample(&format!("check expect-armies.toml {armies}")), &[]);
    let expect = |metric: &str, band: &str| format!("expect = [{{ metric = '{metric}', within = {band} }}]");
    warned(on_text("check f.toml", &expect("survival.destroyer", "[0, 1]")), &["(see --kinds)"]);
    warned(on_text("check f.toml", &expect("army.1", "[30, 50]")), &["refuses this band", "(see --army)"]);
    on_text("check f.toml", &expect("army_margn.1", "[0, 1]")).refused(&["unknown metric"]);
}

#[test]
fn batch_warns_of_what_run_refuses_or_warns_of() {
    let marime =
        r#"{"kinds": {"marime": {"hp": 40, "ap": 0, "chases": false}}, "units": [{"kind": "marine", "at": [0, 0]}]}"#;
    let typo = "kinds.marime: unknown kind `marime`; did you mean `marine`?";
    on_text("run f.json", marime).refused(&[typo]);
    for threads in [1, 3] {
        let lines = format!("{{\"units\": []}}\n{}", format!("{marime}\n").repeat(30));
        let ran =
            warned(on_text(&format!("batch f.jsonl --threads {threads}"), &lines), &[&format!("f.jsonl:2: {typo}")]);
        assert_eq!(ran.stdout.lines().count(), 31);
    }
    warned(on_sample("batch keys.jsonl"), &["keys.jsonl:1: keys: key 1, `ｄ`, is ignored"]);
    for (line, cause) in [
        (r#"{"kinds": {"marine": {"range": 9}}, "units": []}"#, "beyond its vision"),
        (r#"{"units": [{"kind": "mine", "at": [0, 0], "hp": 2}]}"#, "more than its kind has"),
        (r#"{"game": "ants", "max_turns": 1, "kinds": {"wall": {"slows": 1}}}"#, "does nothing here"),
        (r#"{"game": "artillery", "rules": {"hills": 999}}"#, "cut off"),
        (r#"{"game": "rts", "units": [{"kind": "marine", "team": 0, "at": [50, 50]}]}"#, "only one team"),
        (
            r#"{"game": "roster", "kinds": {"a": {"hp": 1, "attack": 1}, "b": {"hp": 1}}, "armies": ["a", "b"]}"#,
            "nobody",
        ),
    ] {
        warned(on_text("check f.json", line), &[cause]);
        warned(on_text("batch f.jsonl --frames 1", line), &[cause]);
    }
}

#[test]
fn a_symbol_that_cannot_be_seen_is_warned_of_in_every_game() {
    for (game, kind) in [("arena", "marine"), ("ants", "thrower"), ("rts", "marine")] {
        for symbol in ["\u{200b}", "\u{301}"] {
            let file = format!(r#"{{"game": "{game}", "kinds": {{"{kind}": {{"symbol": "{symbol}"}}}}}}"#);
            warned(on_text("check f.json", &file), &["is not a visible character"]);
        }
    }
    let line = r#"{"kinds": {"marine": {"symbol": "\u200b"}}, "units": []}"#;
    warned(on_text("batch f.jsonl", line), &["`\\u{200b}` is not a visible character"]);
}
