use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

fn number(shot: &Value, field: &str) -> f64 {
    shot[field].as_f64().unwrap()
}

#[test]
fn series_gives_the_check_values_and_takes_negative_numbers() {
    for (flags, ticks, vx) in [
        ("--dx 300 --dy 0 --wind 0.01 --vy 5", 201, 0.487537),
        ("--dx -250 --dy 40 --wind -0.02 --vy 8", 316, 2.368861),
        ("--dx 120 --dy -60 --wind 0 --gravity -5e-2 --vy 3", 139, 0.863309),
    ] {
        let shot = sandtable(&format!("aim {flags} --method series --json")).json();
        assert_eq!(shot["ticks"], ticks);
        assert!((number(&shot, "vx") - vx).abs() < 1e-6, "{shot}");
    }
}

#[test]
fn a_wall_lifts_the_arc_on_either_side() {
    assert_eq!(sandtable("aim --dx 300 --json").json(), json!({"ticks": 30, "vx": 10.0, "vy": 0.725, "miss": 0.0}));
    let right = sandtable("aim --dx 300 --wall 150,80 --json").json();
    let left = sandtable("aim --dx -300 --wall -151,80 --json").json();
    assert_eq!((&right["ticks"], &left["ticks"]), (&json!(114), &json!(114)));
    assert_eq!(number(&left, "vx"), -number(&right, "vx"));
}

#[test]
fn no_shot_exits_1_with_the_reason() {
    for (flags, reason) in [
        ("--dx 5000", "out of reach"),
        ("--dx 1e300", "out of reach"),
        ("--dx 10 --dy 2000 --method series", "out of reach"),
        ("--dx 5000 --method search", "out of reach"),
        ("--dx 300 --wall 150,1e99", "blocked"),
        ("--dx 300 --wall 150,5000 --method search", "blocked"),
        ("--dx 300 --wall -0.5,10 --method series", "blocked"),
    ] {
        let ran = sandtable(&format!("aim {flags} --json"));
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""), "{flags}");
        assert!(ran.stderr.contains(reason), "{flags}: {}", ran.stderr);
    }
}

#[test]
fn senseless_numbers_are_refused() {
    sandtable("aim --dx 300 --gravity 0").refused(&["gravity", "never brings a shell down"]);
    sandtable("aim --dx 300 --gravity -1e-300").refused(&["gravity", "-0.0001"]);
    sandtable("aim --dx NaN").refused(&["dx is NaN"]);
    sandtable("aim --dx 300 --wind -inf").refused(&["wind is -inf"]);
    sandtable("aim --dx 300 --wall 150").refused(&["X,TOP"]);
    sandtable("aim --dx 300 --vy 11").refused(&["0 to 10"]);
    sandtable("aim --dx 300 --vy 5 --method exact").refused(&["--vy"]);
}

#[test]
fn a_target_at_the_gunner_takes_one_tick() {
    assert_eq!(sandtable("aim --dx 0 --json").json(), json!({"ticks": 1, "vx": 0.0, "vy": 0.0, "miss": 0.0}));
}

#[test]
fn the_drawing_has_each_method_that_has_a_shot() {
    let folder = Folder::new();
    folder.run("aim --dx 300 --wall 150,80 --svg arcs.svg").ok();
    assert_eq!(folder.read("arcs.svg").matches("<polyline").count(), 3);
    assert_eq!(folder.run("aim --dx 9000 --svg none.svg").status, 1);
    assert!(folder.read("none.svg").contains("exact: no shot"));
}

#[test]
fn the_benchmarks_report_their_work() {
    let hills = &sandtable("bench artillery --shots 4 --json").json()["grounds"][0];
    let [search, exact] = [0, 2].map(|method| &hills["methods"][method]);
    let ratio = number(exact, "shots_per_second") / number(search, "shots_per_second");
    assert!((ratio / number(hills, "ratio") - 1.0).abs() < 1e-9, "{hills}");
    assert_eq!((&exact["method"], &exact["fired"]), (&json!("exact"), &json!(4)));
    assert!(number(exact, "worst_miss") < 0.01);
    assert_eq!(sandtable("bench dungeon --battles 2 --json").json()["stages"], 10);
}

#[test]
fn set_gives_the_gravity_and_the_wind() {
    let shot = |flags: &str| sandtable(&format!("aim --dx 300 --json {flags}")).json();
    assert_eq!(shot("--set gravity=-0.1 --set wind=0.01"), shot("--gravity -0.1 --wind 0.01"));
    assert_ne!(shot("--set gravity=-0.1"), shot(""));
}
