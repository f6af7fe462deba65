//! The library's typed ants and dungeon, held against the same games played by orders in words.

use sandtable::{Battle, Loader, Rules, ants, dungeon};
use serde_json::{Value, json};

use crate::support::sandtable;

#[test]
fn a_thrower_hits_the_near_bee_and_spares_the_far_one() {
    let rules = Rules::from_bytes("bees.toml", sandtable("new ants --example two-bees").ok()).unwrap();
    let mut game = ants::Simulation::new(&rules).unwrap();
    let bees = |game: &ants::Simulation| Vec::from_iter(game.bees().map(|bee| (bee.at.step, bee.health)));
    assert_eq!(bees(&game), [(3, 2.0), (6, 3.0)]);
    let orders = game.bot_orders();
    assert_eq!(orders, [ants::Order::deploy("thrower", ants::Place::new(0, 0)), ants::Order::EndTurn]);
    orders.iter().for_each(|order| game.play(order).unwrap());
    assert_eq!(bees(&game), [(2, 1.0), (5, 3.0)]);
}

#[test]
fn typed_ants_play_the_same_game() {
    for seed in 0..4 {
        let rules = Rules::starter("ants").unwrap().set("bot", "simple").unwrap().set("seed", seed).unwrap();
        let (mut typed, mut battle) = (ants::Simulation::new(&rules).unwrap(), Battle::new(&rules).unwrap());
        while battle.advance().unwrap().is_some() {
            typed.bot_orders().iter().for_each(|order| typed.play(order).unwrap());
            let rows = |rows: &Value| {
                Vec::from_iter(
                    rows.as_array().unwrap().iter().map(|row| json!([row[0], row[1], row[2], row[3].as_f64()])),
                )
            };
            let row = |it: ants::Insect| json!([it.kind, it.at.tunnel, it.at.step, it.health]);
            let seen = battle.view(0);
            assert_eq!(Vec::from_iter(typed.ants().map(row)), rows(&seen["ants"]));
            assert_eq!(Vec::from_iter(typed.bees().map(row)), rows(&seen["bees"]));
            assert_eq!(json!([typed.turn(), typed.food()]), json!([seen["turn"], seen["food"]]));
            assert_eq!(
                Value::from_iter(typed.hive().map(|it| json!([it.kind, it.turn, it.tunnel, it.health]))),
                seen["hive"]
            );
            assert_eq!(typed.legal_orders().count(), battle.legal_orders(0).len());
        }
        assert_eq!(format!("{:?}", typed.end().unwrap()).to_lowercase(), battle.outcome()["end"]);
        assert_eq!(typed.play(&ants::Order::EndTurn), Err(ants::Refusal::GameOver));
    }
}

#[test]
fn a_refused_ant_changes_nothing() {
    use ants::{Order, Place, Refusal};
    let mut game = ants::Simulation::new(&Rules::builtin("ants").unwrap().set("food", 9).unwrap()).unwrap();
    let [home, beside] = [0, 1].map(|step| Place::new(0, step));
    game.play(&Order::deploy("Queen", home)).unwrap();
    let before = game.to_string();
    for (order, refusal) in [
        (Order::deploy("harvester", home), Refusal::Occupied),
        (Order::deploy("harvester", Place::new(u32::MAX, 0)), Refusal::OffMap),
        (Order::deploy("thrower", beside), Refusal::ShortOfFood),
        (Order::deploy("queen", beside), Refusal::SecondQueen),
        (Order::Remove(home), Refusal::QueenStays),
        (Order::Remove(beside), Refusal::NothingToRemove),
    ] {
        assert_eq!((game.check(&order), game.play(&order)), (Err(refusal.clone()), Err(refusal)));
    }
    assert!(game.play(&Order::deploy("throwr", beside)).unwrap_err().to_string().contains("did you mean `thrower`?"));
    assert!(matches!(game.play(&Order::deploy("remover", home)), Err(Refusal::UnknownAnt(_))));
    assert!(game.kinds().any(|kind| (kind.name, kind.cost, kind.swims) == ("queen", 7, true)));
    assert_eq!((game.to_string(), game.places().count()), (before, 30));
}

#[test]
fn a_typed_dungeon_plays_the_same_game() {
    let rules = Rules::builtin("dungeon")
        .unwrap()
        .set_all([("width", 9), ("height", 9), ("stages", 3), ("start_hp", 1)])
        .unwrap();
    let (mut typed, mut battle) = (dungeon::Simulation::new(&rules).unwrap(), Battle::new(&rules).unwrap());
    let mut turns = Vec::new();
    while let Some(order) = typed.bot_order() {
        assert_eq!(typed.legal_orders().count(), battle.legal_orders(0).len());
        turns.push(typed.play(order).unwrap());
        battle.advance().unwrap();
        let (player, state) = (typed.player(), battle.state());
        assert_eq!(json!([typed.stage(), player.at, player.hp]), json!([state["stage"], state["at"], state["hp"]]));
    }
    let count = |turn| turns.iter().filter(|&&other| other == turn).count() as u64;
    assert!(typed.deaths() > 0 && battle.is_over());
    assert_eq!([dungeon::Turn::Died, dungeon::Turn::Cleared, dungeon::Turn::Won].map(count), [typed.deaths(), 2, 1]);
}

#[test]
fn a_tile_tells_what_is_on_it_now() {
    use dungeon::{Item, Order, Refusal, Tile};
    let rules = Loader::new().game("dungeon").set("attack_chance", 0).from_bytes("stage.txt", "SHME").unwrap();
    let mut game = dungeon::Simulation::new(&rules).unwrap();
    let row = |game: &dungeon::Simulation| [-1, 1, 2, 3, 4].map(|x| game.tile([x, 0]));
    assert_eq!(row(&game), [Tile::Wall, Tile::Item(Item::Potion), Tile::Monster(1), Tile::Exit, Tile::Wall]);
    assert_eq!((game.exit(), game.stages(), game.player().max_hp), ([3, 0], 1..=1, 3));
    game.play(Order::Right).unwrap();
    assert_eq!(
        [Order::Right, Order::Use(Item::Potion)].map(|order| game.play(order)),
        [Err(Refusal::Monster), Err(Refusal::FullHp)]
    );
    game.play(Order::Attack).unwrap();
    assert_eq!((row(&game)[1..3].to_vec(), game.turns()), (vec![Tile::Floor; 2], 2));
    assert!(ants::Simulation::new(&rules).unwrap_err().to_string().contains("rules of dungeon, not of ants"));
}
