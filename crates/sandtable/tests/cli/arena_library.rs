//! `sandtable::arena`.

use sandtable::arena::{
    Action, Behaviour, Direction, End, Event, Hit, Kind, Mode, Registry, Simulation, Spawn, Start, Tile, Unit, View,
};

use crate::support::sandtable;

fn battle(registry: &Registry, units: &[(&str, Tile)]) -> Simulation {
    let mut battle = Simulation::new(registry).unwrap();
    for &(kind, at) in units {
        battle.spawn(Spawn::new(kind, at)).unwrap();
    }
    battle
}

/// Runs east three tiles at a time, and blows up on a turret.
struct Ram;

impl Behaviour for Ram {
    fn think(&self, view: &View<'_>) -> Option<Action> {
        Some(Action::Move(Direction::East)).filter(|&action| view.can(action))
    }

    fn travel(&self, _: &View<'_>, [x, y]: Tile) -> Tile {
        [x + 2, y]
    }

    fn collide(&self, _: &View<'_>, others: &[Unit<'_>]) -> bool {
        others.iter().any(|other| other.kind() == "turret")
    }
}

fn with_rams() -> Registry {
    let heavy = Kind::new("Heavy Ram").like("ram").set("ap", 50);
    Registry::new().register(heavy).register(Kind::new("ram").set("hp", 5).set("ap", 30).behaviour(Ram))
}

#[test]
fn a_parsed_scenario_plays_as_the_command_plays_it() {
    let starter = sandtable("new arena").ok();
    let mut battle = Simulation::new(&starter.parse().unwrap()).unwrap();
    let mut text = battle.to_string();
    for _ in 0..9 {
        battle.update();
        text += &battle.to_string();
    }
    assert_eq!(text, crate::support::Folder::new().pipe(starter, "run - --frames 9").ok());
    assert_eq!(Vec::from_iter(battle.living().map(|unit| unit.id())), [0, 1, 2, 5]);
}

#[test]
fn a_custom_kind_thinks_moves_and_collides_and_so_does_one_like_it() {
    let mut battle =
        battle(&with_rams(), &[("ram", [0, 0]), ("heavy ram", [10, 1]), ("turret", [6, 0]), ("turret", [15, 1])]);
    battle.update();
    assert_eq!(battle.unit(0).unwrap().at(), [3, 0]);
    assert!(
        battle
            .attack_intents()
            .iter()
            .map(|intent| (intent.at, intent.explosion))
            .eq([([6, 0], true), ([15, 1], true)])
    );
    assert!(battle.update().iter().any(|event| matches!(event, Event::Damaged { unit: 2, by: 0, amount: 30, .. })));
    assert_eq!(Vec::from_iter(battle.living().map(|unit| unit.hp())), [69, 49]);
    battle.update();
    assert_eq!(battle.end(), Some(End::Stalemate));
}

#[test]
fn no_stalemate_is_proved_while_a_custom_unit_lives() {
    let mut battle = battle(&with_rams(), &[("ram", [15, 0]), ("turret", [0, 0])]);
    for _ in 0..5 {
        battle.update();
        assert_eq!(battle.end(), None);
    }
}

#[test]
fn an_order_holds_for_one_frame_and_must_be_legal() {
    let mut battle = battle(&Registry::new(), &[("marine", [0, 0]), ("turret", [1, 0])]);
    for (unit, action, why) in [
        (0, Action::Move(Direction::West), "it would leave the board"),
        (0, Action::Attack([2, 0]), "not in its zone"),
        (0, Action::Attack([i32::MIN, i32::MAX]), "off the board"),
        (1, Action::Move(Direction::East), "never moves"),
        (2, Action::Wait, "there is no unit 2"),
    ] {
        assert!(battle.order(unit, action).unwrap_err().to_string().contains(why), "{why}");
    }
    battle.order(0, Action::Wait).unwrap();
    assert_eq!((battle.attack_intents().len(), battle.update().len()), (0, 0));
    assert_eq!(battle.attack_intents()[0].at, [1, 0]);
    assert!(battle.explain(0).unwrap().contains("turret 1 is the only unit in its zone"));
}

#[test]
fn a_spawn_joins_a_files_team_or_is_refused() {
    let registry = r#"{"units": [{"kind": "marine", "at": [0, 0], "team": "Red"}]}"#.parse().unwrap();
    let mut battle = Simulation::new(&registry).unwrap();
    battle.spawn(Spawn::new("tank", [0, 0]).team("red")).unwrap();
    assert_eq!(battle.end(), Some(End::Win));
    for unit in [Spawn::new("tnak", [0, 0]), Spawn::new("tank", [0, 8]), Spawn::new("mine", [0, 0]).steps(0)] {
        assert!(battle.spawn(unit).is_err());
    }
    assert_eq!(battle.spawn(Spawn::new("tank", [0, 0]).team(2)), Ok(2));
    assert_eq!(battle.end(), None);
}

#[test]
fn validation_names_what_is_wrong_with_a_registry() {
    let new = Registry::new;
    assert_eq!(with_rams().validate(), Ok(Vec::new()));
    assert!(new().set("marine.range", 5).validate().unwrap()[0].contains("beyond its vision"));
    for (registry, message) in [
        (new().register(Kind::new("blob")), "has no `hp`"),
        (new().register(Kind::new("blob").like("blob")), "cycle"),
        (new().register(Kind::new("marine").set("hpp", 1)), "did you mean `hp`?"),
        (with_rams().register(Kind::new("RAM")), "registered twice"),
        (new().set("width", -1), "rules.width"),
    ] {
        let error = registry.validate().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = "[kinds.marine]\nhp = -1".parse::<Registry>().unwrap_err().to_string();
    assert!(error.starts_with("line 2: kinds.marine.hp: -1"), "{error}");
}

#[test]
fn a_simulation_can_be_shared_between_threads() {
    let start = battle(&with_rams(), &[("ram", [0, 0]), ("turret", [6, 0])]);
    let play = || {
        let mut battle = start.clone();
        battle.update();
        battle
    };
    let elsewhere = std::thread::scope(|scope| scope.spawn(play).join().unwrap());
    assert_eq!((elsewhere.to_string(), start.frame()), (play().to_string(), 0));
}

#[test]
fn intents_and_units_tell_what_the_course_asks_of_them() {
    let mut battle = Simulation::new(&Registry::new()).unwrap();
    let tank = battle.spawn(Spawn::new("tank", [0, 0]).team("Red Team")).unwrap();
    let wraith = battle.spawn(Spawn::new("wraith", [15, 7])).unwrap();
    battle.spawn(Spawn::new("turret", [2, 0])).unwrap();
    assert_eq!(battle.unit(tank).unwrap().mode(), Mode::Mobile);
    battle.update();
    let describe = |id| battle.unit(id).map(|it| (it.symbol(), it.team(), it.mode(), it.has_shield())).unwrap();
    assert_eq!([tank, wraith].map(describe), [("T", Some(0), Mode::Siege, false), ("W", None, Mode::Mobile, true)]);
    assert_eq!(battle.team_name(0), Some("red_team"));
    let intent = battle.attack_intents()[0];
    assert_eq!((intent.unit, intent.at, intent.damage, intent.aoe), (tank, [2, 0], 8, 1));
}

#[test]
fn a_behaviour_can_change_how_it_starts_and_have_its_own_damage_rule() {
    /// It starts at half health on the top row, and takes half of what a marine deals and nothing from a flyer.
    struct Bunker;
    impl Behaviour for Bunker {
        fn on_spawn(&self, _: &View<'_>, start: &mut Start) {
            (start.at[1], start.hp) = (-5, start.hp / 2);
        }

        fn on_attacked(&self, _: &View<'_>, hit: &Hit<'_>) -> u32 {
            if hit.by.flies() { 0 } else { hit.damage / 2 }
        }
    }
    let registry = Registry::new().register(Kind::new("bunker").set("hp", 40).behaviour(Bunker));
    let mut battle = Simulation::new(&registry).unwrap();
    let bunker = battle.spawn(Spawn::new("bunker", [1, 6])).unwrap();
    battle.spawn(Spawn::new("marine", [0, 0]).team(1)).unwrap();
    let wraith = battle.spawn(Spawn::new("wraith", [2, 0]).team(1)).unwrap();
    assert!(battle.update().iter().any(|event| matches!(event, Event::Missed { unit, .. } if *unit == wraith)));
    assert_eq!(battle.unit(bunker).map(|unit| (unit.at(), unit.hp())), Some(([1, 0], 17)));
}
