use sandtable_core::experiment::{Estimate, Payoffs};
use sandtable_core::random::Stream;
use sandtable_lab::meta::Meta;

/// The meta of a table given by what is above its diagonal, row by row.
fn meta(size: usize, upper: impl IntoIterator<Item = f64>) -> Meta {
    sampled_meta(size, upper, 0.0)
}

/// The same, where each gain may be off by `error`.
fn sampled_meta(size: usize, upper: impl IntoIterator<Item = f64>, error: f64) -> Meta {
    let about = |mean: f64| Estimate { mean, low: mean - error, high: mean + error };
    let mut gains = vec![vec![Estimate::exact(0.0); size]; size];
    for ((a, b), gain) in (0..size).flat_map(|a| (a + 1..size).map(move |b| (a, b))).zip(upper) {
        (gains[a][b], gains[b][a]) = (about(gain), about(-gain));
    }
    Meta::of(&Payoffs { names: vec![String::new(); size], gains, left_out: None })
}

#[track_caller]
fn assert_mix(meta: &Meta, parts: &[f64]) {
    let (mix, whole) = (meta.mix.as_ref().unwrap(), parts.iter().sum::<f64>());
    assert!(mix.iter().zip(parts).all(|(share, part)| (share - part / whole).abs() < 1e-8), "{mix:?}");
}

#[test]
fn rock_paper_scissors_is_an_even_mix_and_a_cycle() {
    let meta = meta(3, [-1.0, 1.0, -1.0]);
    assert_mix(&meta, &[1.0; 3]);
    assert_eq!(meta.cycles, [[0, 2, 1]]);
    assert!(meta.dominators.iter().all(Vec::is_empty));
}

#[test]
fn in_an_uneven_cycle_each_is_picked_by_the_contest_of_the_other_two() {
    assert_mix(&meta(3, [0.2, -0.3, 0.5]), &[5.0, 3.0, 2.0]);
}

#[test]
fn a_pair_that_is_too_close_to_call_makes_no_cycle_and_no_dominance() {
    assert_eq!(sampled_meta(3, [0.2, -0.9, 0.9], 0.1).cycles, [[0, 1, 2]]);
    assert!(sampled_meta(3, [0.2, -0.9, 0.9], 0.3).cycles.is_empty());
    assert_eq!(sampled_meta(2, [0.2], 0.1).dominators, [vec![], vec![0]]);
    assert!(sampled_meta(2, [0.2], 0.3).dominators.iter().all(Vec::is_empty));
}

#[test]
fn a_dominant_kind_is_the_whole_mix() {
    let meta = meta(3, [-1.0, 0.5, 1.0]);
    assert_mix(&meta, &[0.0, 1.0, 0.0]);
    assert_eq!(meta.dominators, [vec![1], vec![], vec![0, 1]]);
    assert!(meta.cycles.is_empty());
}

#[test]
fn clones_split_a_share_and_neither_is_dominated() {
    let meta = meta(4, [0.0, -1.0, 1.0, -1.0, 1.0, -1.0]);
    assert_mix(&meta, &[1.0, 1.0, 2.0, 2.0]);
    assert!(meta.dominators.iter().all(Vec::is_empty));
}

#[test]
fn all_ties_are_an_even_mix() {
    assert_mix(&meta(5, [0.0; 10]), &[1.0; 5]);
}

#[test]
fn a_cycle_of_four_is_found_where_there_is_none_of_three() {
    assert_eq!(meta(4, [1.0, 0.0, -1.0, 1.0, 0.0, 1.0]).cycles, [[0, 1, 2, 3]]);
}

#[test]
fn no_kind_gains_against_the_mix_of_a_random_table() {
    let mut stream = Stream::new(0, "tables");
    for (trial, size) in (0..150).map(|trial| 2 + trial % 15).chain([60]).enumerate() {
        let gain = || if trial % 2 == 0 { stream.between(-1, 1) as f64 } else { stream.fraction() * 2.0 - 1.0 };
        let meta = meta(size, std::iter::repeat_with(gain));
        let total: f64 = meta.mix.as_ref().unwrap_or_else(|| panic!("no mix in trial {trial}")).iter().sum();
        assert!((total - 1.0).abs() < 1e-7 && meta.exploitability() < 1e-7, "trial {trial}: {meta:?}");
    }
}
