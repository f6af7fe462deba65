use sandtable_core::Diagnostic;
use sandtable_lab::results::SweepResult;
use sandtable_lab::{Aim, Answer, Tuning, compare, counter, sweep, sweep_all, test, tune};
use serde_json::{Value, json};

use crate::{ask, battles, in_lab, number, parsed, rules, seed, words};

fn swept(vary: &str) -> Result<Answer<SweepResult>, Diagnostic> {
    in_lab(|lab| sweep(lab, &rules(json!({})), &parsed(vary)?, &[], &battles(200), seed(0)))
}

fn tuning(vary: &str, goals: &str) -> Tuning {
    Tuning { vary: parsed(vary).unwrap(), goals: parsed(goals).unwrap(), aim: None, allow_passive: false, trials: 400 }
}

fn tuned(file: Value, tuning: &Tuning) -> Result<Value, Diagnostic> {
    let answer = in_lab(|lab| tune(lab, &rules(file), tuning, &battles(8000), seed(0)))?;
    assert_eq!(
        [&answer.report.json["met"], &answer.report.json["set"]],
        [&json!(answer.result.met), &json!(answer.result.set)]
    );
    Ok(answer.report.json)
}

fn column(rows: &Value, pointer: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn a_range_has_both_ends_and_exact_steps() {
    for (vary, values) in [
        ("imp.hp=3..5", json!([3, 4, 5])),
        ("Imp.HP=20..32:5", json!([20, 25, 30])),
        ("imp.hp=7..7", json!([7])),
        ("imp.hp=9,2", json!([9, 2])),
        ("wind=-0.3..0:0.1", json!([-0.3, -0.2, -0.1, 0.0])),
        ("wind=-1..-0.9", json!([-1.0, -0.99, -0.98, -0.97, -0.96, -0.95, -0.94, -0.93, -0.92, -0.91, -0.9])),
    ] {
        let field = vary.split('=').next().unwrap().to_lowercase();
        assert_eq!(column(&swept(vary).unwrap().report.json["points"], &format!("/set/{field}")), values);
    }
}

#[test]
fn a_bad_range_is_refused_with_its_cause() {
    for (vary, cause) in [
        ("imp.hp=", "the range is empty"),
        ("imp.hp=5..", "is empty"),
        ("imp.hp=60..20", "the range is reversed; write 20..60"),
        ("imp.hp=1..9:0", "the step must be above 0"),
        ("imp.hp=1..9:0.5", "imp.hp takes no decimals"),
        ("imp.hp=0..9", "0 is not allowed here"),
        ("imp.hp=a..9", "`a` is not a number"),
        ("wind=0..1e300", "too many digits"),
        ("imp.hq=1..9", "did you mean `imp.hp`?"),
        ("imp.hp=1..9 IMP.hp=2", "imp.hp is varied twice"),
        ("imp.hp=1..10000 bat.hp=1..10000 ogre.hp=1..10000", "a sweep of 1,000,000,000,000 points is over the limit"),
        ("imp.hp=1..10000 bat.hp=1..10", "(see `metric`)"),
    ] {
        let diagnostic = swept(vary).err().unwrap().to_string();
        assert!(diagnostic.contains(cause), "{diagnostic}");
    }
}

#[test]
fn the_one_breakpoint_is_where_the_duel_turns() {
    let breakpoints = &swept("imp.hp=60..80").unwrap().report.json["breakpoints"];
    let (from, to) = (json!({"imp.hp": 70}), json!({"imp.hp": 71}));
    let turn =
        json!({"metric": "duel.imp.ogre", "field": "imp.hp", "from": from, "to": to, "before": 0.0, "after": 1.0});
    assert_eq!(breakpoints, &json!([turn]));
}

#[test]
fn a_long_step_of_a_smooth_curve_is_no_breakpoint() {
    assert_eq!(swept("imp.hp=20,22,24,26,60").unwrap().report.json["breakpoints"], json!([]));
}

#[test]
fn a_grid_has_breakpoints_along_both_axes() {
    let json = swept("imp.hp=70..71 ogre.hp=69..71").unwrap().report.json;
    assert_eq!(column(&json["points"], "/metrics/duel.imp.ogre/mean"), json!([1.0, 0.0, 0.0, 1.0, 1.0, 0.0]));
    assert_eq!(column(&json["breakpoints"], "/field"), json!(["imp.hp", "ogre.hp", "ogre.hp"]));
}

#[test]
fn the_fields_that_matter_are_ranked_first() {
    let json = ask(|lab| sweep_all(lab, &rules(json!({})), &[], &battles(2000), seed(0)));
    let mut fields = json["fields"].as_array().unwrap().clone();
    fields.retain(|field| number(&field["effect"]) > 0.0);
    assert_eq!(column(&fields.into(), "/field"), json!(["imp.daring", "imp.hp", "imp.armor", "wind"]));
}

#[test]
fn a_copy_differs_by_exactly_nothing() {
    let json = ask(|lab| compare(lab, [&rules(json!({})); 2], &[], &battles(1000), seed(0)));
    for end in ["/difference", "/low", "/high"] {
        assert_eq!(column(&json["changes"], end), json!([0.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    }
    assert_eq!(json["flipped"], Value::Null);
}

#[test]
fn a_patch_is_ranked_and_has_a_battle_that_flipped() {
    let (old, new) = (rules(json!({})), rules(json!({"kinds": {"imp": {"hp": 71}}})));
    let json = ask(|lab| compare(lab, [&old, &new], &[], &battles(1000), seed(0)));
    let order = json!(["duel.imp.ogre", "edge.imp", "survival.imp", "margin.imp.ogre", "damage.imp", "calm"]);
    assert_eq!(column(&json["changes"], "/metric"), order);
    assert_eq!(json["edits"], json!([{"field": "imp.hp", "old": 50, "new": 71}]));
    assert_eq!(
        [&json["flipped"]["old"]["kinds"]["imp"]["hp"], &json["flipped"]["new"]["kinds"]["imp"]["hp"]],
        [50, 71]
    );
}

#[test]
fn only_inside_passes() {
    for (within, verdict) in [([0.2, 0.6], "inside"), ([0.6, 0.9], "outside"), ([0.39, 0.41], "undecided")] {
        let document = rules(json!({"expect": [{"metric": "Survival.Imp", "within": within}]}));
        let answer = in_lab(|lab| test(lab, &document, &battles(500), seed(0))).unwrap();
        assert_eq!(answer.report.json["results"][0]["verdict"], verdict);
        assert_eq!(answer.result.passed, verdict == "inside");
    }
}

#[test]
fn tuning_makes_the_smallest_change_and_none_if_none_is_needed() {
    let set = |goal| tuned(json!({}), &tuning("imp.hp=1..200", goal)).unwrap()["set"].take();
    assert_eq!(set("duel.imp.ogre=0.9.."), json!({"imp.hp": 71}));
    assert_eq!(set("survival.imp=30..50%"), json!({"imp.hp": 50}));
}

#[test]
fn a_jumping_share_is_steered_by_its_margin_through_a_large_space() {
    let json = tuned(json!({}), &tuning("imp.hp=1..100 ogre.hp=1..1000 bat.hp=1..100", "duel.imp.ogre=1..1")).unwrap();
    assert_eq!(json["set"], json!({"imp.hp": 50, "ogre.hp": 49, "bat.hp": 10}));
}

#[test]
fn goals_that_need_several_fields_are_met_on_unseen_battles() {
    let vary = "imp.hp=1..200 imp.armor=0..10 imp.daring=1..30 ogre.hp=1..200 wind=-5..5 bat.hp=1..50";
    let goals = "survival.imp=0.58..0.62 damage.imp=80..86 margin.imp.ogre=-0.02..0.02";
    let json = tuned(json!({}), &tuning(vary, goals)).unwrap();
    assert_eq!(
        [&json["met"], &json["set"]["imp.daring"], &json["set"]["bat.hp"]],
        [&json!(true), &json!(14), &json!(10)],
        "{json}"
    );

    let set =
        json["set"].as_object().unwrap().iter().map(|(field, value)| format!("{field}={value}")).collect::<Vec<_>>();
    let truth = ask(|lab| {
        sweep(lab, &rules(json!({})), &parsed(&set.join(" "))?, &words("true_survival"), &battles(1), seed(0))
    });
    assert!((0.58..0.62).contains(&number(&truth["points"][0]["metrics"]["true_survival.imp"]["mean"])));
    assert_ne!(json["confirmation_seed"], json["seed"]);
}

#[test]
fn a_share_that_no_value_gives_is_called_so() {
    let json = tuned(json!({}), &tuning("imp.hp=60..80", "duel.imp.ogre=0.45..0.55")).unwrap();
    let said = json["findings"].to_string();
    for part in ["No setting meets", "0% at imp.hp=70 to 100% at imp.hp=71", "Set the goal on margin.imp.ogre"] {
        assert!(json["met"] == false && said.contains(part), "{said}");
    }
}

#[test]
fn a_goal_is_not_reached_by_fighting_less_unless_that_is_asked_for() {
    let hiding = tuning("imp.daring=0..10", "survival.imp=0.99..1");
    let json = tuned(json!({}), &hiding).unwrap();
    assert_eq!([&json["met"], &json["rejected"]["metric"]], [&json!(false), &json!("damage.imp")]);
    assert_eq!(tuned(json!({}), &Tuning { allow_passive: true, ..hiding }).unwrap()["set"]["imp.daring"], 4);
    assert_eq!(
        tuned(json!({}), &tuning("imp.daring=0..10", "survival.imp=0.99..1 damage.imp=..30")).unwrap()["met"],
        true
    );
}

#[test]
fn a_bad_goal_is_refused_with_its_cause() {
    for (goal, cause) in [
        ("", "there is no goal"),
        ("survival.imq=0..1", "did you mean `survival.imp`?"),
        ("survival.imp=0.4..0.3", "is reversed"),
        ("survival.imp=0.4", "is not a band"),
        ("survival.imp=45..55", "write 45% as 0.45"),
        ("survival.imp=..30", "write 30% as 0.3"),
        ("survival.imp=0..300", "write ends from 0 to 1"),
        ("edge.imp=-5..5", "write 5% as 0.05"),
        ("edge.imp=-20..", "write -20% as -0.2"),
    ] {
        let tune = |goals| tuned(json!({}), &Tuning { goals, ..tuning("imp.hp=1..9", "") });
        let diagnostic = parsed(goal).and_then(tune).unwrap_err().to_string();
        assert!(diagnostic.contains(cause), "{diagnostic}");
    }
}

#[test]
fn the_counter_is_the_strongest_army_whether_or_not_all_are_tried() {
    // An ogre with a bat is 170 strong for a cost of 6, and imps for that are 150.
    for (against, budget, best, is_exhaustive) in [
        ("12 imp", 22, json!({"ogre": 3, "bat": 3, "imp": 2}), true),
        ("60 imp", 120, json!({"imp": 51, "ogre": 3, "bat": 3}), false),
    ] {
        let against = against.parse().unwrap();
        let json = ask(|lab| counter(lab, &rules(json!({})), &against, budget, &battles(2000), seed(0)));
        assert_eq!([&json["armies"][0]["units"], &json["exhaustive"]], [&best, &json!(is_exhaustive)]);
    }
}

#[test]
fn an_aim_takes_a_metric_as_far_as_the_goals_allow() {
    let aiming = |aim, vary, goals| tuned(json!({}), &Tuning { aim: Some(aim), ..tuning(vary, goals) }).unwrap();
    let survival = || "true_survival.imp".to_owned();
    let highest = aiming(Aim::Maximize(survival()), "imp.hp=40..60:5 bat.hp=5..15:5", "");
    assert_eq!((&highest["met"], &highest["set"]), (&json!(true), &json!({"imp.hp": 60, "bat.hp": 10})));
    assert_eq!(highest["optimized"]["verdict"], "changed");
    assert_eq!(aiming(Aim::Minimize(survival()), "imp.hp=40..60:5", "")["set"]["imp.hp"], 40);

    let ceiling = format!("true_survival.imp=..{}", number(&highest["optimized"]["new"]) - 1e-6);
    assert_eq!(aiming(Aim::Maximize(survival()), "imp.hp=40..80:5", &ceiling)["set"]["imp.hp"], 55);
}

#[test]
fn an_aim_with_no_goal_advises_nothing_worse_than_now() {
    let aim = Some(Aim::Maximize("true_survival.imp".into()));
    let found = tuned(json!({}), &Tuning { aim, allow_passive: true, ..tuning("imp.hp=5,10", "") }).unwrap();
    assert_eq!(found["met"], false);
    assert_eq!(found["findings"][0], "No setting was found that clearly raises true_survival.imp.");
}

#[test]
fn an_aim_is_climbed_to_in_a_space_too_large_to_try() {
    let aim = Some(Aim::Maximize("survival.imp".into()));
    let found = tuned(json!({}), &Tuning { aim, trials: 60, ..tuning("imp.hp=1..60 imp.armor=0..9 bat.hp=1..99", "") });
    assert_eq!(found.unwrap()["set"], json!({"imp.hp": 60, "imp.armor": 9, "bat.hp": 10}));
}
