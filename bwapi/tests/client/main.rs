//! The real client against a mock server, which only Linux has.
#![cfg(target_os = "linux")]

mod mock;
mod server;

use std::collections::BTreeSet;

use rsbwapi::Race;
use sandtable_rts::bot::{Activity, Owner};
use sandtable_rts::geometry::ONE;
use sandtable_rts::{Command, End, Order};

use mock::Mock;

const FULL_GAME: &str = include_str!("../../../crates/rts/scenarios/full-game.toml");
const MINES: &str = include_str!("../../../crates/rts/scenarios/mines.toml");
const DUEL: &str = r#"
controllers = ["improved", "attack"]
rules = { shield_regeneration = 0, frame_limit = 3000 }
units = [{ kind = "vulture", team = 0, at = [900, 1024] }, { kind = "zealot", team = 1, at = [1150, 1024] }]
"#;

/// Plays to a win in which BWAPI's checks refuse nothing, and returns the client's orders. In each frame they must be
/// those of its twin, until an enemy's health has a fraction, which BWAPI hides.
fn win(mut mock: Mock, mut meddle: impl FnMut(&mut Mock)) -> Vec<String> {
    let (mut given, mut sees_the_same) = (Vec::new(), true);
    while mock.battle.sim.end().is_none() {
        meddle(&mut mock);
        let mut enemies = mock.seen().into_iter().filter(|unit| unit.owner == Owner::Enemy);
        sees_the_same &= enemies.all(|enemy| enemy.health.hp % ONE == 0 && enemy.health.shields % ONE == 0);
        let frame = mock.battle.sim.frame();
        let Some(turn) = mock.turn() else { panic!("the client has gone: {}", mock.server.close().stderr) };
        if sees_the_same {
            assert_eq!(turn.by_client, turn.by_twin, "in frame {frame}");
        }
        given.extend(turn.by_client.iter().map(|command| command.spell(mock.battle.sim.catalog())));
    }
    let (end, frame) = (mock.battle.sim.end(), mock.battle.sim.frame());
    let exit = mock.finish();
    assert_eq!((end, exit.code, exit.stderr.as_str()), (Some(End::Win(0)), Some(0), ""));
    assert!(exit.stdout.ends_with(&format!("Won in frame {frame}\n")), "{}", exit.stdout);
    given
}

/// `train 0 scv` is a `train scv`.
fn sort_of(order: &str) -> String {
    order.split(' ').filter(|word| word.parse::<i32>().is_err()).collect::<Vec<_>>().join(" ")
}

#[test]
fn it_gathers_builds_trains_and_wins_a_full_game_though_a_builder_dies() {
    let mut killed = false;
    let kill_a_builder = |mock: &mut Mock| {
        let builder = mock.seen().into_iter().find(|unit| matches!(unit.activity, Activity::Constructing(_)));
        if let Some(builder) = builder.filter(|_| !killed) {
            mock.battle.sim.kill(builder.id);
            killed = true;
        }
    };
    let rich = format!("{FULL_GAME}\n[rules]\nstart_minerals = 1500\nstart_gas = 300\nframe_limit = 20000");
    let given = win(Mock::new(&rich, "improved"), kill_a_builder);
    let sorts: BTreeSet<String> = given.iter().map(|order| sort_of(order)).collect();
    let expected = [
        "gather",
        "train scv",
        "build supply_depot",
        "resume",
        "build barracks",
        "train marine",
        "build refinery",
        "build factory",
        "addon machine_shop",
        "research",
        "train vulture",
        "attack_move",
        "attack",
    ];
    assert!(expected.iter().all(|sort| sorts.contains(*sort)), "{sorts:?}");
}

#[test]
fn a_vulture_fires_flees_and_fires_again() {
    let given = win(Mock::new(DUEL, "improved"), |_| {});
    assert_eq!(given[0], "attack 0 1");
    let mut sorts: Vec<String> = given.iter().map(|order| sort_of(order)).collect();
    sorts.dedup();
    assert_eq!(sorts[..4], ["attack", "move", "attack", "move"]);
}

#[test]
fn the_classic_vulture_flees_straight_away_from_the_zealot() {
    let given = win(Mock::new(DUEL, "classic"), |_| {});
    let flight = given.iter().find_map(|order| order.strip_prefix("move 0 ")?.split_once(' ')).unwrap();
    assert!(flight.0.parse::<i32>().unwrap() < 950 && flight.1 == "1024", "{given:?}");
}

#[test]
fn vultures_lay_mines() {
    assert!(win(Mock::new(MINES, "improved"), |_| {}).iter().any(|order| order.starts_with("lay_mine")));
}

#[test]
fn a_worker_explores_a_site_before_it_builds_there() {
    let mut mock = Mock::new(&format!("{FULL_GAME}\n[rules]\nstart_minerals = 1500"), "improved");
    mock.shows_explored = false;
    for _ in 0..3000 {
        let turn = mock.turn().unwrap();
        if let Some(&Command { unit, order: Order::Build(kind, tile) }) =
            turn.by_twin.iter().find(|command| matches!(command.order, Order::Build(..)))
        {
            let order = Order::Move(mock.battle.sim.catalog()[kind].position_on(tile));
            return assert!(turn.by_client.contains(&Command { unit, order }), "{:?}", turn.by_client);
        }
    }
    panic!("the bot built nothing");
}

#[test]
fn a_refusal_is_reported_once_and_a_lost_server_is_an_error() {
    let mut mock = Mock::new(FULL_GAME, "improved");
    mock.server.data().players[0].isUnitAvailable.fill(false);
    (0..100).for_each(|_| _ = mock.turn().unwrap());
    let exit = mock.server.close();
    let expected = "frame 0: BWAPI refused `train 0 scv`: Access_Denied\n\
                    error: the server closed the connection before the match ended\n";
    assert_eq!((exit.code, exit.stderr.as_str()), (Some(1), expected));
}

#[test]
fn it_will_not_play_another_race() {
    let mut mock = Mock::new(DUEL, "improved");
    mock.server.data().players[0].race = Race::Zerg as i32;
    assert!(mock.turn().is_none());
    let exit = mock.server.close();
    assert_eq!((exit.code, exit.stderr.contains("needs a Terran player")), (Some(2), true));
}
