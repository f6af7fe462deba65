//! The priority table, and how the two bots fight.

use sandtable_rts::bots::target::priority;
use sandtable_rts::bots::{Activity, Bot, Options, Owner, Roster, Seen, Style};
use sandtable_rts::damage::Health;
use sandtable_rts::{Catalog, Order, Session, UnitId};

use crate::support::{Drive, Placed, at, map, scenario};

const FAR: i32 = 3000;

fn rate(attacker: &str, target: &str, x: i32, activity: Activity) -> u32 {
    let catalog = Catalog::builtin();
    let kind = catalog.find(target).unwrap();
    let (at, health) = (at(x, 0), Health::full(&catalog[kind]));
    let body = catalog[kind].body_at(at);
    let seen = Seen {
        id: UnitId(0),
        kind,
        owner: Owner::Enemy,
        at,
        body,
        heading: Default::default(),
        speed: 0,
        health,
        cooldown: 0,
        finished: true,
        mines: 0,
        activity,
    };
    priority(&catalog, &Roster::of(&catalog), crate::support::at(0, 0), catalog.find(attacker).unwrap(), &seen)
}

fn rates<const N: usize>(attacker: &str, targets: [&str; N], x: i32) -> [u32; N] {
    targets.map(|target| rate(attacker, target, x, Activity::Idle))
}

#[test]
fn a_scourge_rates_a_carrier_100_and_a_corsair_90() {
    assert_eq!(rates("scourge", ["carrier", "corsair"], FAR), [100, 90]);
}

#[test]
fn larvae_and_eggs_rate_0() {
    assert_eq!(rates("vulture", ["larva", "egg"], 100), [0, 0]);
}

#[test]
fn a_flyer_rates_a_carrier_101() {
    assert_eq!([rates("wraith", ["carrier"], FAR), rates("marine", ["carrier"], FAR)], [[101], [4]]);
}

#[test]
fn a_worker_building_near_home_rates_100() {
    assert_eq!([100, FAR].map(|x| rate("vulture", "scv", x, Activity::Constructing(None))), [100, 11]);
    assert_eq!(rates("vulture", ["scv"], 100), [11]);
}

#[test]
fn a_building_under_1120_px_from_home_rates_90() {
    assert_eq!([1136, 1137].map(|x| rate("vulture", "pylon", x, Activity::Idle)), [90, 5]);
}

#[test]
fn bunkers_workers_and_whatever_can_hit_the_attacker_rate_11() {
    assert_eq!(rates("vulture", ["bunker", "probe", "zealot", "turret"], FAR), [11, 11, 11, 3]);
    assert_eq!(rates("wraith", ["bunker", "probe", "zealot", "turret"], FAR), [11, 11, 3, 11]);
}

#[test]
fn spawning_pools_and_pylons_rate_5() {
    assert_eq!(rates("vulture", ["spawning_pool", "pylon"], FAR), [5, 5]);
}

#[test]
fn what_costs_gas_rates_4() {
    assert_eq!(rates("vulture", ["factory", "medic"], FAR), [4, 4]);
}

#[test]
fn what_costs_minerals_rates_3() {
    assert_eq!(rates("vulture", ["nexus", "supply_depot"], FAR), [3, 3]);
}

#[test]
fn anything_else_rates_1() {
    assert_eq!(rates("vulture", ["geyser"], FAR), [1]);
}

fn session(controller: &str, units: &[Placed], toml: &str) -> Session {
    scenario(units, &format!("controllers = ['{controller}', 'idle']\n{toml}")).session(0).unwrap()
}

fn first_target(controller: &str, units: &[Placed]) -> u32 {
    let mut session = session(controller, units, "");
    session.think();
    session.bot(0).unwrap().intent(UnitId(0)).unwrap().target.0
}

#[test]
fn classic_picks_flyers_and_far_targets_and_improved_does_not() {
    let flyer = [("vulture", 0, 100, 100), ("mutalisk", 1, 200, 100), ("zealot", 1, 900, 100)];
    let far = [("vulture", 0, 100, 100), ("zealot", 1, 1900, 1900), ("medic", 1, 200, 100)];
    for units in [flyer, far] {
        assert_eq!(["classic", "improved"].map(|controller| first_target(controller, &units)), [1, 2]);
    }
}

#[test]
fn improved_breaks_ties_by_harm_for_health_and_classic_by_distance() {
    let units = [("vulture", 0, 100, 100), ("zealot", 1, 200, 100), ("zergling", 1, 100, 250)];
    assert_eq!(["classic", "improved"].map(|controller| first_target(controller, &units)), [1, 2]);
}

fn orders(session: &mut Session, frames: u32) -> Vec<(u32, Order)> {
    let mut given = Vec::new();
    for frame in 0..frames {
        given.extend(session.clone().think().iter().map(|(_, command)| (frame, command.order)));
        session.step();
    }
    given
}

#[test]
fn classic_thinks_every_24_frames_flees_64_px_and_freezes_at_the_edge() {
    let attack = Order::Attack(UnitId(1));
    let mut open = session("classic", &[("vulture", 0, 500, 100), ("egg", 1, 600, 100)], "");
    assert_eq!(orders(&mut open, 49), [(0, attack), (24, Order::Move(at(436, 100))), (48, attack)]);
    let mut cornered = session("classic", &[("vulture", 0, 50, 100), ("egg", 1, 150, 100)], "");
    assert_eq!(orders(&mut cornered, 49), [(0, attack)]);
}

#[test]
fn classic_flees_into_a_wall_and_improved_along_it() {
    let units = [("vulture", 0, 340, 1000), ("zealot", 1, 480, 1000)];
    let toml = map(64, 64, |x, _| x < 10) + "rules.classic_think_frames = 1";
    let [classic, improved] = ["classic", "improved"].map(|controller| {
        let mut session = session(controller, &units, &toml);
        (0..60).for_each(|_| session.step());
        (session.battle.hp(0), (session.battle.unit(0).at().y - 1000).abs() > 100)
    });
    assert_eq!((classic.0 < 80.0, classic.1, improved), (true, false, (80.0, true)));
}

#[test]
fn a_bot_that_hears_of_a_refusal_does_not_count_on_the_order() {
    let battle = scenario(&[("vulture", 0, 100, 100), ("egg", 1, 200, 100)], "").battle(0).unwrap();
    let mut bot = Bot::new(&battle.view(0), Options { style: Style::Improved, seed: 0, fight_at_once: true });
    let given = bot.think(&battle.view(0)).to_vec();
    assert_eq!((given.len(), bot.think(&battle.view(0))), (1, &[][..]));
    let mut bot = Bot::new(&battle.view(0), Options { style: Style::Improved, seed: 0, fight_at_once: true });
    bot.think(&battle.view(0));
    bot.hear_refusal(given[0]);
    assert_eq!(bot.think(&battle.view(0)), given);
}

#[test]
fn a_factory_whose_add_on_was_refused_trains_a_vulture() {
    let units = [
        ("command_center", 0, 320, 304),
        ("factory", 0, 640, 304),
        ("vulture", 0, 320, 500),
        ("vulture", 0, 400, 500),
        ("nexus", 1, 1600, 1584),
    ];
    let mut battle = scenario(&units, "rules = { start_minerals = 2000, start_gas = 500 }").battle(0).unwrap();
    let mut bot = Bot::new(&battle.view(0), Options { style: Style::Improved, seed: 0, fight_at_once: false });
    let mut tried = Vec::new();
    while tried.len() < 2 && battle.frame() < 100 {
        let commands = bot.think(&battle.view(0)).to_vec();
        for command in commands.into_iter().filter(|command| command.unit == UnitId(1)) {
            bot.hear_refusal(command);
            tried.push(command.order);
        }
        battle.run(1);
    }
    assert!(matches!(tried[..], [Order::BuildAddon(_), Order::Train(_)]), "{tried:?}");
}

#[test]
fn improved_lays_mines_before_the_enemy_comes_and_classic_never() {
    let units = [("vulture", 0, 300, 1000), ("dragoon", 1, 1000, 1000)];
    let laid = ["classic", "improved"].map(|controller| {
        let given = orders(&mut session(controller, &units, "rules.mines = true"), 200);
        given.iter().filter(|(_, order)| matches!(order, Order::LayMine(_))).count()
    });
    assert_eq!(laid, [0, 3]);
}
