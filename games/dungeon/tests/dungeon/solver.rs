use std::collections::HashMap;
use std::sync::Arc;

use sandtable_core::Events;
use sandtable_core::random::Stream;
use sandtable_dungeon::{Battle, Bot, Chance, Item, Key, Maze, Position, Rules, Scenario, Tile};
use serde_json::json;

use crate::scenario;

fn chance(scenario: &Arc<Scenario>) -> Chance {
    let dungeon = Battle::new(scenario.clone(), 0);
    dungeon.plan().chance(dungeon.maze(), dungeon.rules())
}

/// The share of games that the bot clears at its first try.
fn played(scenario: &Arc<Scenario>, games: u64) -> f64 {
    let plan = Arc::new(Battle::new(scenario.clone(), 0).plan());
    let clears = |&seed: &u64| {
        let mut dungeon = Battle::new(scenario.clone(), seed);
        let mut bot = Bot::with_plan(dungeon.stage(), plan.clone());
        while !dungeon.is_won() && dungeon.deaths() == 0 {
            assert!(dungeon.press(bot.key(&dungeon).unwrap(), &mut Events::default()));
        }
        dungeon.is_won()
    };
    (0..games).filter(clears).count() as f64 / games as f64
}

fn assert_agrees(scenario: &Arc<Scenario>, games: u64) {
    let (chance, played) = (chance(scenario), played(scenario, games));
    println!("exact {:.5}, played {played:.5}", chance.value);
    let spread = (chance.value * (1.0 - chance.value) / games as f64).sqrt();
    assert!(
        chance.is_exact && (chance.value - played).abs() <= 4.0 * spread + 1e-9,
        "{chance:?}, {played}: {scenario:?}"
    );
}

#[test]
fn one_fight_has_the_binomial_chance() {
    // Arriving and four blows that do not kill draw five attacks, of which the player survives two.
    let value = chance(&scenario(json!({"map": "S.ME", "rules": {"first_stage": 5}}))).value;
    assert!((value - 0.83692).abs() < 1e-12, "{value}");
}

#[test]
fn the_exact_chance_agrees_with_100_000_games() {
    for (map, stage) in [("SH.M.ME", 4), ("S.M..\n.##M.\nBMA.E", 6), ("A.SM.M\n#M#H.E", 7)] {
        let scenario = scenario(json!({"map": map, "rules": {"first_stage": stage, "attack_chance": 0.4}}));
        assert_agrees(&scenario, 100_000);
    }
}

/// Where a key can lead, by the rules alone: `None` is the exit, and deaths are left out.
fn outcomes(maze: &Maze, rules: &Rules, from: &Position, key: Key) -> Vec<(f64, Option<Position>)> {
    let mut now = from.clone();
    let near = |now: &Position| -> Vec<usize> {
        let touches = |spot| (0..2).all(|axis| (maze.point(spot)[axis] - maze.point(now.at)[axis]).abs() <= 1);
        (0..maze.monsters.len())
            .filter(|&monster| now.monster_hp[monster] > 0 && touches(maze.monsters[monster]))
            .collect()
    };
    match key {
        Key::Attack if !near(from).is_empty() => {
            let damage = rules.player_damage + std::mem::take(&mut now.player.boost);
            near(from)
                .into_iter()
                .for_each(|monster| now.monster_hp[monster] = from.monster_hp[monster].saturating_sub(damage));
        }
        Key::Use(item) if from.player.can_use(item, rules) => {
            now.player.items[item] -= 1;
            match item {
                Item::Potion => now.player.hp = rules.max_hp.min(now.player.hp + rules.heal),
                Item::Shield => now.player.shield += rules.shield_hits,
                Item::Boost => now.player.boost += rules.boost_damage,
            }
        }
        Key::Attack | Key::Use(_) => return Vec::new(),
        _ => {
            now.at = maze.neighbours(from.at)[Key::MOVES.iter().position(|&step| step == key).unwrap()];
            if maze.tile(now.at) == Tile::Wall || now.living_monster_at(maze, now.at).is_some() {
                return Vec::new();
            }
            if now.at == maze.exit {
                return vec![(1.0, None)];
            }
            if let Some(item) = now.lying_item_at(maze, now.at) {
                now.player.items[item] += 1;
                now.taken[maze.item_at(now.at).unwrap()] = true;
            }
        }
    }
    let mut cases = vec![(1.0, now.clone())];
    for _ in near(&now) {
        let split = |(odds, missed): (f64, Position)| {
            let mut hit = missed.clone();
            match hit.player.shield {
                0 => hit.player.hp = hit.player.hp.saturating_sub(rules.monster_damage),
                _ => hit.player.shield -= 1,
            }
            [(odds * rules.attack_chance, hit), (odds * (1.0 - rules.attack_chance), missed)]
        };
        cases = cases.into_iter().flat_map(split).filter(|(_, case)| case.player.hp > 0).collect();
    }
    cases.into_iter().map(|(odds, case)| (odds, Some(case))).collect()
}

/// The plain twin of the solver: value iteration over every position and every key.
fn chance_by_iteration(dungeon: &Battle) -> f64 {
    let mut positions = vec![None, Some(dungeon.entrance())];
    let mut numbers: HashMap<_, _> = positions.iter().cloned().zip(0..).collect();
    let mut choices: Vec<[Vec<(f64, usize)>; 8]> = Vec::new();
    while let Some(Some(from)) = positions.get(choices.len() + 1).cloned() {
        let mut number = |to: Option<Position>| {
            *numbers.entry(to.clone()).or_insert_with(|| {
                positions.push(to);
                positions.len() - 1
            })
        };
        let cases = |key| {
            outcomes(dungeon.maze(), dungeon.rules(), &from, key)
                .into_iter()
                .map(|(odds, to)| (odds, number(to)))
                .collect()
        };
        choices.push(Key::ALL.map(cases));
    }
    let mut values = vec![0.0; positions.len()];
    values[0] = 1.0;
    let mut is_rising = true;
    while std::mem::take(&mut is_rising) {
        for (index, keys) in choices.iter().enumerate().rev() {
            let best =
                keys.iter().map(|cases| cases.iter().map(|&(odds, to)| odds * values[to]).sum()).fold(0.0, f64::max);
            is_rising |= best > values[index + 1] + 1e-13;
            values[index + 1] = best;
        }
    }
    values[1]
}

fn small_stage(case: u64) -> Option<Arc<Scenario>> {
    let mut stream = Stream::new(case, "small stage");
    let mut inner: Vec<char> = "MMM###....".chars().collect();
    inner.extend([(); 3].map(|()| ['H', 'B', 'A', '.'][stream.index(4)]));
    stream.shuffle(&mut inner);
    let tiles: Vec<char> = ['S'].into_iter().chain(inner).chain(['E']).collect();
    let map = tiles.chunks(5).map(String::from_iter).collect::<Vec<_>>().join("\n");
    Maze::parse(&map).ok()?;
    let attack_chance = [0.3, 0.6, 1.0][stream.index(3)];
    let mut draw = |low, high| stream.between(low, high);
    let rules = json!({
        "attack_chance": attack_chance, "monster_hp": draw(1, 3), "max_hp": draw(2, 4), "heal": draw(1, 2),
        "shield_hits": draw(1, 2), "monster_damage": draw(1, 2),
    });
    Some(scenario(json!({"map": map, "rules": rules})))
}

#[test]
fn the_solver_equals_value_iteration_and_its_bot_earns_the_chance() {
    let mut uncertain = 0;
    for scenario in (0..150).filter_map(small_stage) {
        let (solved, plain) = (chance(&scenario), chance_by_iteration(&Battle::new(scenario.clone(), 0)));
        assert!(solved.is_exact && (solved.value - plain).abs() < 1e-9, "{solved:?}, {plain}: {scenario:?}");
        assert_agrees(&scenario, 500);
        uncertain += u32::from(plain > 0.01 && plain < 0.99);
    }
    assert!(uncertain > 40, "{uncertain}");
}

#[test]
fn an_estimate_is_marked_and_is_close_below_best_play() {
    let mut gap = 0.0;
    for seed in 0..10 {
        let map = sandtable_dungeon::generate(&Rules::default(), seed, 4).text();
        let [best, estimate] = [1_000_000, 0]
            .map(|states| chance(&scenario(json!({"map": map, "rules": {"first_stage": 4, "solver_states": states}}))));
        assert!(best.is_exact && !estimate.is_exact && estimate.value < best.value + 0.04, "{best:?}, {estimate:?}");
        gap += (best.value - estimate.value) / 10.0;
    }
    assert!(gap < 0.05, "{gap}");
}

#[test]
fn the_route_goes_round_a_monster() {
    let dungeon = Battle::new(scenario(json!({"map": "S..M..E\n.#####.\n.......", "rules": {"first_stage": 5}})), 0);
    let route = dungeon.plan().route(dungeon.maze(), dungeon.rules());
    assert_eq!(String::from_iter(route.iter().map(|(key, _)| key.to_char())), "ssddddddww");
}
