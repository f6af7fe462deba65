//! Fights whose exact odds other programs have worked out: Battle for Wesnoth 1.16.9's own predictor, aacalc2 for
//! Axis & Allies, and warhammer-stats.

use serde_json::Value;

use crate::support::{load, measure};

const BATTLES: u64 = 40_000;

#[test]
fn each_case_agrees_within_its_sampling_error() {
    let cases =
        Vec::from_iter(include_str!("cases.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let checks: usize = cases.iter().map(|case| case["expect"].as_object().unwrap().len()).sum();
    assert!(cases.len() > 40);
    for (line, case) in (1..).zip(&cases) {
        let armies = [0, 1].map(|army| case["armies"][army].as_str().unwrap());
        let readings = measure(&load(case["scenario"].clone()).unwrap(), armies, BATTLES, line);
        for (metric, expected) in case["expect"].as_object().unwrap() {
            // All the intervals hold at once 95 times in 100.
            let reading = readings.iter().find(|reading| reading.metric.name == *metric).unwrap();
            let estimate = reading.interval(0.05 / checks as f64).unwrap();
            // The cases give four decimals or more.
            let interval = estimate.low - 5e-5..=estimate.high + 5e-5;
            assert!(
                interval.contains(&expected.as_f64().unwrap()),
                "line {line}: {metric} is {estimate:?}, not {expected}"
            );
        }
    }
}
