//! The real client against a mock server, which only Linux has.
#![cfg(target_os = "linux")]

mod mock;
mod server;

use std::collections::BTreeSet;

use rsbwapi::Race;
use sandtable_rts::bots::{Activity, Owner};
use sandtable_rts::geometry::{ONE, Point};
use sandtable_rts::{Command, End, Order, UnitId};

use mock::{Mock, Turn};

const FULL_GAME: &str = include_str!("../../../games/rts/scenarios/full-game.toml");
const MINES: &str = include_str!("../../../games/rts/scenarios/mines.toml");
const DUEL: &str = r#"
controllers = ["improved", "attack"]
rules = { shield_regeneration = 0, frame_limit = 3000 }
units = [{ kind = "vulture", team = 0, at = [900, 1024] }, { kind = "zealot", team = 1, at = [1150, 1024] }]
"#;

/// Plays to the end, and returns the client's orders and whether it won. BWAPI's checks must refuse none, and in each
/// frame they must be those of its twin, until an enemy's health has a fraction, which BWAPI hides.
fn play(mut mock: Mock, mut meddle: impl FnMut(&mut Mock)) -> (Vec<String>, bool) {
    let (mut given, mut sees_the_same) = (Vec::new(), true);
    while mock.session.battle.end().is_none() {
        meddle(&mut mock);
        let mut enemies = mock.seen().into_iter().filter(|unit| unit.owner == Owner::Enemy);
        sees_the_same &= enemies.all(|enemy| enemy.health.hp % ONE == 0 && enemy.health.shields % ONE == 0);
        let frame = mock.session.battle.frame();
        let Some(turn) = mock.turn() else { panic!("the client has gone: {}", mock.server.close().stderr) };
        if sees_the_same {
            assert_eq!(turn.by_client, turn.by_twin, "in frame {frame}");
        }
        given.extend(turn.by_client.iter().map(|command| command.format(mock.session.battle.catalog())));
    }
    let (won, frame) = (mock.session.battle.end() == Some(End::Win(0)), mock.session.battle.frame());
    let exit = mock.finish();
    assert_eq!((exit.code, exit.stderr.as_str()), (Some(0), ""));
    assert!(
        exit.stdout.ends_with(&format!("{} in frame {frame}\n", if won { "Won" } else { "Lost" })),
        "{}",
        exit.stdout
    );
    (given, won)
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
            mock.session.battle.kill(builder.id);
            killed = true;
        }
    };
    let unopposed = FULL_GAME.replace(r#""improved"]"#, r#""idle"]"#);
    let rich = format!("{unopposed}\n[rules]\nstart_minerals = 1500\nstart_gas = 300\nframe_limit = 20000");
    let (given, won) = play(Mock::new(&rich, "improved"), kill_a_builder);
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
        "train vulture",
        "attack_move",
        "attack",
    ];
    assert!(won && expected.iter().all(|sort| sorts.contains(*sort)), "{sorts:?}");
}

#[test]
fn a_vulture_fires_flees_and_fires_again() {
    let (given, won) = play(Mock::new(DUEL, "improved"), |_| {});
    assert_eq!((given[0].as_str(), won), ("attack 0 1", true));
    let mut sorts: Vec<String> = given.iter().map(|order| sort_of(order)).collect();
    sorts.dedup();
    assert_eq!(sorts[..4], ["attack", "move", "attack", "move"]);
}

#[test]
fn the_classic_vulture_flees_straight_away_from_the_zealot() {
    let (given, _) = play(Mock::new(DUEL, "classic"), |_| {});
    let flight = given.iter().find_map(|order| order.strip_prefix("move 0 ")?.split_once(' ')).unwrap();
    assert!(flight.0.parse::<i32>().unwrap() < 950 && flight.1 == "1024", "{given:?}");
}

#[test]
fn vultures_lay_mines() {
    assert!(play(Mock::new(MINES, "improved"), |_| {}).0.iter().any(|order| order.starts_with("lay_mine")));
}

#[test]
fn a_machine_shop_researches_mines_once() {
    let base = r#"
        controllers = ["improved", "idle"]
        rules = { start_minerals = 1000, start_gas = 1000, frame_limit = 100 }
        units = [
            { kind = "command_center", team = 0, at = [320, 304] },
            { kind = "machine_shop", team = 0, at = [640, 320] },
            { kind = "vulture", team = 0, at = [500, 500], count = 2, spread = 64 },
            { kind = "nexus", team = 1, at = [1728, 1712] },
        ]"#;
    let (given, _) = play(Mock::new(base, "improved"), |_| {});
    assert_eq!(given.iter().filter(|order| *order == "research 1").count(), 1, "{given:?}");
}

#[test]
fn a_line_is_drawn_from_a_vulture_to_its_goal() {
    let mut mock = Mock::new(DUEL, "improved");
    let mut sorts = BTreeSet::new();
    for _ in 0..100 {
        let [vulture, zealot] = [0, 1].map(|id| mock.session.battle.units()[id].at());
        let turn = mock.turn().unwrap();
        for command in turn.by_client {
            let goal = if let Order::Move(to) = command.order { to } else { zealot };
            assert_eq!(turn.lines, [[vulture, goal]]);
            sorts.insert(goal == zealot);
        }
    }
    assert_eq!(sorts.len(), 2, "it both attacks and flees");
}

#[test]
fn a_lifted_building_is_a_flyer_which_marines_attack_and_vultures_leave() {
    let siege = r#"
        controllers = ["improved", "idle"]
        rules = { defeat = "units", fog = false }
        units = [
            { kind = "vulture", team = 0, at = [500, 500] },
            { kind = "marine", team = 0, at = [520, 560] },
            { kind = "barracks", team = 1, at = [640, 528] },
            { kind = "supply_depot", team = 1, at = [1520, 1504] },
        ]"#;
    let mut mock = Mock::new(siege, "improved");
    let barracks = UnitId(2);
    let orders = |turn: Turn| Vec::from_iter(turn.by_client.iter().map(|command| command.order));
    assert_eq!(orders(mock.turn().unwrap()), [Order::Attack(barracks); 2]);
    mock.lifted.insert(barracks);
    assert_eq!(orders(mock.turn().unwrap()), [Order::AttackMove(Point::new(1520, 1504))]);
}

#[test]
fn a_refused_order_is_given_again() {
    let mut mock = Mock::new(DUEL, "improved");
    mock.is_stunned = true;
    assert!(mock.turn().unwrap().by_client.is_empty());
    mock.is_stunned = false;
    assert_eq!(mock.turn().unwrap().by_client, [Command { unit: UnitId(0), order: Order::Attack(UnitId(1)) }]);
}

#[test]
fn the_client_reports_the_enemys_base_once() {
    let bases = r#"
        controllers = ["improved", "idle"]
        units = [{ kind = "command_center", team = 0, at = [320, 304] }, { kind = "nexus", team = 1, at = [576, 304] }]"#;
    let mut mock = Mock::new(bases, "improved");
    (0..20).for_each(|_| _ = mock.turn().unwrap());
    let stdout = mock.server.close().stdout;
    assert_eq!(stdout.matches("found the enemy's base at [576, 304]").count(), 1, "{stdout}");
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
