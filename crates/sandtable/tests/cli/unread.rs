//! Flags and fields that are accepted, and cannot affect the result.

use sandtable::{Battles, Compare, Lab, Rules};

use crate::support::{Folder, sandtable};

const FEW: &str = "--battles 2";

fn folder() -> Folder {
    let folder = Folder::new()
        .with("priced.toml", "[kinds.marine]\nhp = 40\ncost = 3\n[kinds.tank]\ncost = 7\n[kinds.mine]\ncost = 1\n")
        .with("ghost.toml", "[kinds.ghost]\nlike = 'marine'\n")
        .with("bots.toml", "game = 'rts'\ncontrollers = ['classic', 'idle']\n")
        .with("maze.toml", "game = 'dungeon'\nmap = 'S.ME'\n")
        .with("fight.toml", "[[expect]]\narmies = ['1 tank', '1 marine']\nmetric = 'army.1'\nwithin = [0, 1]\n");
    folder.run("run --record arena.replay --frames 1").ok();
    folder
}

/// What each warning of no effect is about.
#[track_caller]
fn unread(folder: &Folder, line: &str) -> Vec<String> {
    let ran = folder.run(line);
    assert!(ran.status < 2, "{line}: {}", ran.stderr);
    let subject = |line: &str| {
        let subject = line.strip_prefix("warning: ")?.split_once(": it has no effect here")?.0;
        // An assignment is followed by the whole path of its field.
        Some(if subject.starts_with("--") { subject.split(": ").next()? } else { subject }.to_owned())
    };
    ran.stderr.lines().filter_map(subject).collect()
}

#[track_caller]
fn assert_unread(cases: &[(&str, &[&str])]) {
    let folder = folder();
    for (line, expected) in cases {
        assert_eq!(unread(&folder, &line.replace("FEW", FEW)), *expected, "{line}");
    }
}

#[test]
fn a_flag_that_no_study_reads_is_warned_of() {
    assert_unread(&[
        (
            "matchups rts --army '2 marine' --army '1 zealot' --kinds nope --units 99999 FEW",
            &["--kinds nope", "--units 99999"],
        ),
        ("matchups rts --kinds marine,zealot --units 2 FEW", &[]),
        ("matchups ants --kinds thrower,bee --engine fast --battles 1", &["--engine fast"]),
        ("matchups --kinds marine --engine fast FEW", &[]),
        ("matchups roster --army '2 lancer' --army '2 slinger' --kinds lancer FEW", &["--kinds lancer"]),
        (
            "sweep --vary marine.hp=30,40 --metric duel.marine.mine --units 3 --seed 1 FEW",
            &["--battles 2", "--units 3", "--seed 1"],
        ),
        ("sweep --vary marine.hp=30,40 --metric survival --units 3 --seed 1 FEW", &[]),
        ("test fight.toml --kinds wraith --units 3 FEW", &["--kinds wraith", "--units 3"]),
        ("counter rts --against '1 zealot' --budget 100 --kinds marine --units 3 FEW", &["--units 3"]),
        (
            "tune --vary marine.hp=35..35 --goal survival.marine=0..1 --kinds marine --expect fight.toml FEW",
            &["--expect"],
        ),
    ]);
}

#[test]
fn a_change_that_no_study_reads_is_warned_of() {
    assert_unread(&[
        ("compare artillery --set players=8 --kinds rookie,ace FEW", &["--set players=8"]),
        ("compare --set marine.cost=1000 --set marine.hp=9 --kinds marine FEW", &["--set marine.cost=1000"]),
        ("counter --set marine.cost=2 --against '1 tank' --budget 2 --kinds marine FEW", &[]),
        (
            "compare priced.toml --kinds marine,tank FEW",
            &["priced.toml:3: kinds.marine.cost", "priced.toml:5: kinds.tank.cost"],
        ),
        ("matchups rts --kinds marine,zealot --set controllers=classic,idle FEW", &["--set controllers=classic,idle"]),
        ("matchups rts --army '2 marine' --army '1 zealot' --set controllers=classic,idle FEW", &[]),
        ("sweep maze.toml --vary guards=1,2 --vary heal=1,2 FEW", &["--vary guards"]),
        ("sweep dungeon --set stages=1 --vary guards=1,2 FEW", &[]),
        ("sweep ants --vary bot=simple,planner --metric win.simple.easy FEW", &["--vary bot"]),
        ("sweep --vary marine.hp=30,40 --set marine.hp=9 --kinds marine FEW", &["--set marine.hp=9"]),
        ("sweep artillery --vary max_wind=0,1 --set wind=0 --kinds ace FEW", &["--vary max_wind"]),
        (
            "sweep artillery --vary max_wind=0,1 --set wind=0 --vary wind=0,0.1 --kinds ace FEW",
            &["--set wind=0", "--vary max_wind"],
        ),
        ("matchups roster --army '2 lancer' --army '2 slinger' --set budget=9 FEW", &["--set budget=9"]),
    ]);
}

#[test]
fn a_kind_that_takes_no_part_is_warned_of_unless_a_change_of_it_reaches_the_battles() {
    assert_unread(&[
        ("compare --set wraith.hp=9 --set tank.hp=9 --kinds tank FEW", &["--set wraith.hp=9"]),
        ("sweep --vary wraith.hp=8..9 --metric duel.marine.mine", &["--vary wraith.hp"]),
        ("compare ghost.toml --set marine.hp=9 --kinds ghost FEW", &[]),
        (
            "compare ants --set thrower.health=9 --set fire.health=9 --metric worth.short.bee FEW",
            &["--set fire.health=9"],
        ),
        ("sweep --vary destroyer.annihilates=true,false --metric survival FEW", &[]),
        ("run artillery --set rookie.hp=9 --set veteran.hp=9 --json", &["--set rookie.hp=9"]),
    ]);
}

#[test]
fn a_files_unread_fields_share_one_warning() {
    assert_unread(&[
        ("matchups bots.toml --kinds marine,zealot FEW", &["bots.toml:2: controllers"]),
        ("matchups ghost.toml --kinds tank FEW", &[]),
        ("counter priced.toml --against '1 tank' --budget 3 --kinds marine FEW", &[]),
    ]);
    let warning = folder().run("matchups priced.toml --kinds marine --battles 2").stderr;
    assert!(warning.starts_with("warning: priced.toml:3: kinds.marine.cost: it has no effect here"), "{warning}");
    assert!(warning.contains("The same goes for kinds.tank.cost\n") && warning.matches("warning").count() == 1);
}

#[test]
fn a_flag_that_another_flag_or_the_input_makes_idle_is_warned_of() {
    assert_unread(&[
        ("replay arena.replay --verify --game rts --encoding cp949", &["--game rts", "--encoding cp949"]),
        ("replay arena.replay --verify --game arena", &[]),
        ("aim --dx 300 --svg - --json", &["--json"]),
        ("aim --dx 300 --svg arc.svg --json --set wind=0.01", &[]),
        ("aim --dx 300 --wind 0 --set wind=0.01 --set ace.hp=9", &["--set wind=0.01", "--set ace.hp=9"]),
        ("run --seed 3 --json", &["--seed 3"]),
        ("run --seed 3 --battle 1 --battles 9 --json", &["--battles 9"]),
        ("run dungeon --seed 3 --set seed=4 --frames 1", &["--set seed=4"]),
        ("run --record - --format jsonl --step", &["--format jsonl", "--step"]),
        ("rules --set width=8 --set width=9 --encoding cp949", &["--encoding cp949", "--set width=8"]),
        ("compare arena ghost.toml --encoding cp949 --kinds tank FEW", &[]),
        ("schema arena --set width=20", &["--set width=20"]),
        ("check arena --kinds nope", &["--kinds nope"]),
        ("matchups --kinds mine --full --json FEW", &["--full"]),
        (
            "bench arena --battles 1 --engine reference --isa portable --set tank.cost=2",
            &["--set tank.cost=2", "--isa portable"],
        ),
    ]);
}

#[test]
fn no_starter_has_a_field_that_its_own_battle_ignores() {
    for game in sandtable::cli::GAMES {
        let folder = Folder::new().with("own.toml", sandtable(&format!("new {}", game.name())).ok());
        assert_eq!(unread(&folder, "run own.toml --frames 0"), [""; 0], "{}", game.name());
    }
}

#[test]
fn the_library_has_the_same_warnings() {
    let old = Rules::builtin("arena").unwrap();
    let request = Compare::new().on(Battles::new().kinds(["marine"]).count(2));
    let answer = Lab::new().compare(&old, &old.set("marine.cost", 1000).unwrap(), &request).unwrap();
    let [warning] = answer.warnings() else { panic!("{:?}", answer.warnings()) };
    assert!(
        warning.to_string().starts_with("`set` marine.cost=1000: kinds.marine.cost: it has no effect here"),
        "{warning}"
    );
}
