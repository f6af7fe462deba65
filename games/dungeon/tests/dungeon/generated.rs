use sandtable_core::Events;
use sandtable_core::hash::StateHasher;
use sandtable_dungeon::{Battle, Bot, Maze, Rules, generate};
use serde_json::json;

#[test]
fn ten_thousand_stages_have_a_guarded_way_out_and_nothing_in_a_wall() {
    let rules = Rules::default();
    let bare = Rules { guards: 0, keepers: 0, potions: 0, shields: 0, boosts: 0, ..Rules::default() };
    for (seed, stage) in (0..2000).flat_map(|seed| (1..=5).map(move |stage| (seed, stage))) {
        let maze = generate(&rules, seed, stage);
        let text = maze.text();
        // Reading refuses a map whose exit cannot be reached.
        assert_eq!(Maze::parse(&text).as_ref(), Ok(&maze));
        assert!(Maze::parse(&text.replace('M', "#")).is_err(), "{text}");
        assert_eq!(text.replace(['M', 'H', 'B', 'A'], "."), generate(&bare, seed, stage).text());
        assert_eq!((maze.width(), maze.height(), maze.monsters.len(), maze.items.len()), (20, 20, 4, 3));
    }
}

#[test]
fn a_crowded_stage_of_any_size_is_playable() {
    for (width, height) in [(5, 5), (5, 6), (6, 31), (64, 5)] {
        let rules = Rules { width, height, guards: 10_000, keepers: 10_000, potions: 10_000, ..Rules::default() };
        (0..50).for_each(|seed| assert!(Maze::parse(&generate(&rules, seed, 1).text()).is_ok()));
    }
}

#[test]
fn shared_seeds_keep_their_stages() {
    let stages = [(0, 1), (7, 1), (7, 5), (u64::MAX, 2)];
    let drawn = stages.map(|(seed, stage)| {
        format!("seed {seed}, stage {stage}\n{}", generate(&Rules::default(), seed, stage).text())
    });
    assert!(drawn.join("\n") == include_str!("stages.txt"), "the stages are now:\n{}", drawn.join("\n"));
}

#[test]
fn fingerprint() {
    let mut hasher = StateHasher::default();
    for seed in 0..10 {
        let (mut dungeon, mut bot) = (Battle::new(crate::scenario(json!({})), seed), Bot::default());
        while let Some(key) = bot.key(&dungeon) {
            assert!(dungeon.press(key, &mut Events::default()));
        }
        assert!(dungeon.is_won());
        hasher.number(dungeon.state_hash());
    }
    assert_eq!(hasher.finish(), 15879100643109368430);
}
