//! What every game's learning environment must do.

use sandtable::cli::GAMES;
use sandtable_core::Document;
use sandtable_core::env::{Actions, Batch, EnvOptions, Episode, Features, Observations, Scores};
use sandtable_core::random::Stream;

const STEPS: usize = 60;

fn each_environment(check: impl Fn(&dyn Episode, &str)) {
    let options = EnvOptions { units: 5, agents: None };
    let mut checked = Vec::new();
    for &game in GAMES {
        if let Some(episode) = game.episode(Document::builtin(game).body(), &options) {
            check(&*episode.unwrap(), game.name());
            checked.push(game.name());
        }
    }
    assert_eq!(checked, ["arena", "ants", "artillery", "rts", "dungeon"]);
}

/// An action for each agent, masked or not.
fn random_actions(actions: &Actions, agents: usize, stream: &mut Stream) -> Vec<f64> {
    let number = |_| match actions {
        Actions::Named(names) => stream.index(names.len()) as f64,
        Actions::Continuous(_) => 2.0 * stream.fraction() - 1.0,
    };
    (0..agents * actions.size()).map(number).collect()
}

/// The same actions, whatever the seed.
fn play(batch: &mut Batch, seed: u64) -> Vec<(Scores, Observations)> {
    let (spaces, mut stream) = (batch.spaces().clone(), Stream::new(0, "actions"));
    batch.reset(0, Some(seed)).unwrap();
    let step = |_| (batch.step(&random_actions(&spaces.actions, spaces.agents, &mut stream)).unwrap(), batch.observe());
    (0..STEPS).map(step).collect()
}

#[test]
fn episodes_repeat_for_a_seed() {
    each_environment(|episode, name| {
        // The step limit makes each run cross into a second and a third episode.
        let mut batch = Batch::new(episode, 1, 25).unwrap();
        let [first, other, again] = [7, 8, 7].map(|seed| play(&mut batch, seed));
        assert!(first == again, "{name}");
        assert!(first != other, "{name}");
        assert!(first.iter().any(|(scores, _)| scores.terminated[0] || scores.truncated[0]), "{name}");
    });
}

#[test]
fn observations_and_masks_have_the_declared_sizes() {
    each_environment(|episode, name| {
        let (spaces, mut episode, mut stream) = (episode.spaces(), episode.boxed_clone(), Stream::new(1, "actions"));
        let (size, choices) = (spaces.agents * spaces.features, spaces.actions.choices());
        episode.reset(3).unwrap();
        for _ in 0..STEPS {
            // Writing beyond either buffer panics.
            let (mut numbers, mut masks) = (vec![0.0; size], vec![0; spaces.agents * choices]);
            let mut features = Features::new(&mut numbers);
            episode.observe(&mut features, &mut masks);
            assert_eq!(features.filled(), size, "{name}");
            assert!(numbers.iter().all(|number| (-1.0..=1.0).contains(number)), "{name}");
            assert_eq!(episode.spaces(), spaces, "{name}");
            if (0..spaces.agents).all(|agent| episode.is_terminated(agent)) || episode.is_out_of_time() {
                break;
            }
            assert!(masks.iter().all(|mask| (0..=1).contains(mask)), "{name}");
            assert!(masks.chunks(choices.max(1)).all(|mask| mask.contains(&1)), "{name}");
            let actions = random_actions(&spaces.actions, spaces.agents, &mut stream);
            episode.step(&actions, &mut vec![0.0; spaces.agents]).unwrap();
        }
    });
}

#[test]
fn a_batch_refuses_what_is_outside_its_spaces() {
    each_environment(|episode, name| {
        let mut batch = Batch::new(episode, 1, 10).unwrap();
        batch.reset(0, Some(0)).unwrap();
        let size = batch.spaces().agents * batch.spaces().actions.size();
        assert!(batch.step(&vec![0.0; size + 1]).is_err() && batch.step(&vec![f64::NAN; size]).is_err(), "{name}");
        assert!(batch.reset(1, None).is_err() && batch.battle(1).is_err(), "{name}");
    });
}
