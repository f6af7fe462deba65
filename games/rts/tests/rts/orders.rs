//! Orders that are refused, and orders as text.

use sandtable_core::{Action, Events, GameRules};
use sandtable_rts::{Catalog, Command, KindId, Order, Refusal, UnitId};

use crate::support::{BYSTANDER, Drive, at, battle, map, scenario};

#[test]
fn a_refused_order_changes_nothing() {
    let units = [
        ("zealot", 0, 100, 100),
        ("zealot", 0, 200, 100),
        ("egg", 1, 900, 100),
        ("carrier", 1, 100, 600),
        ("egg", 1, 100, 900),
    ];
    let mut battle = battle(&units, &map(30, 30, |x, _| x == 15));
    battle.kill(UnitId(1));
    battle.kill(UnitId(4));
    battle.tell(0, Order::Move(at(300, 300))).unwrap();
    battle.run(5);
    let mut undisturbed = battle.clone();
    for (unit, order, refusal) in [
        (1, Order::Stop, Refusal::NoSuchUnit),
        (u32::MAX, Order::Stop, Refusal::NoSuchUnit),
        (3, Order::Move(at(50, 50)), Refusal::NotYours),
        (0, Order::Attack(UnitId(2)), Refusal::Unreachable),
        (0, Order::Attack(UnitId(3)), Refusal::CannotHit),
        (0, Order::Attack(UnitId(4)), Refusal::NoSuchTarget),
        (0, Order::Attack(UnitId(0)), Refusal::NoSuchTarget),
        (0, Order::Move(at(i32::MIN, i32::MAX)), Refusal::OffTheMap),
        (0, Order::Gather(UnitId(2)), Refusal::Unable),
        (0, Order::Build(KindId(u16::MAX), at(i32::MAX, 0)), Refusal::Unable),
        (0, Order::LayMine(at(50, 50)), Refusal::Unable),
    ] {
        assert_eq!(battle.order(0, Command { unit: UnitId(unit), order }), Err(refusal), "{order:?}");
        assert_eq!(battle.state_hash(), undisturbed.state_hash());
    }
    battle.run(100);
    undisturbed.run(100);
    assert_eq!((battle.state_hash(), battle.unit(0).at()), (undisturbed.state_hash(), at(300, 300)));
}

#[test]
fn an_enemy_in_the_fog_cannot_be_attacked() {
    let mut battle = battle(&[("vulture", 0, 100, 100), ("egg", 1, 900, 100)], "rules.fog = true");
    assert_eq!(battle.tell(0, Order::Attack(UnitId(1))), Err(Refusal::NoSuchTarget));
}

#[test]
fn a_refusal_is_an_event_and_nonsense_an_error() {
    let mut game = scenario(&[("vulture", 0, 100, 100), ("egg", 1, 900, 100)], "").session(0).unwrap();
    let mut events = Events::kept();
    GameRules::step(&mut game, &[Action::new(0, "stop 1")], &mut events).unwrap();
    assert_eq!(events.take()[0].text, "`stop 1`: the unit belongs to another side");
    let diagnostic = GameRules::step(&mut game, &[Action::new(0, "move 0 5")], &mut events).unwrap_err();
    assert_eq!(diagnostic.to_string(), "the order `move 0 5` is malformed; write move UNIT X Y");
}

#[test]
fn an_order_whose_target_dies_on_the_way_lapses_in_silence() {
    let mut battle = battle(&[("vulture", 0, 100, 100), ("egg", 1, 900, 100), BYSTANDER], "");
    battle.tell(0, Order::Attack(UnitId(1))).unwrap();
    battle.kill(UnitId(1));
    let mut events = Events::kept();
    (0..5).for_each(|_| battle.step(&mut events));
    assert_eq!((events.take().len(), battle.unit(0).at()), (0, at(100, 100)));
}

#[test]
fn each_order_reads_back_from_its_text() {
    let catalog = Catalog::builtin();
    let (place, other, kind) = (at(3, 400), UnitId(9), KindId(9));
    let moves =
        [Order::Stop, Order::Move(place), Order::AttackMove(place), Order::Attack(other), Order::LayMine(place)];
    let work = [
        Order::Gather(other),
        Order::Build(kind, place),
        Order::Resume(other),
        Order::Train(kind),
        Order::BuildAddon(kind),
        Order::ResearchMines,
    ];
    for order in moves.into_iter().chain(work) {
        let command = Command { unit: UnitId(7), order };
        assert_eq!(Command::parse(&command.format(&catalog), &catalog), Ok(command));
    }
}
