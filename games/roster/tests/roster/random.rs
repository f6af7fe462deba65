//! Random rosters that use every rule.

use sandtable_core::random::Stream;
use serde_json::{Value, json};

fn pick(stream: &mut Stream, options: &[Value]) -> Value {
    options[stream.index(options.len())].clone()
}

macro_rules! one_of {
    ($stream:expr, $($option:tt),+) => { pick($stream, &[$(json!($option)),+]) };
}

/// A trait that about one kind in three has.
fn sometimes(stream: &mut Stream, value: Value) -> Value {
    if stream.chance(0.35) { value } else { Value::Null }
}

fn kind(stream: &mut Stream) -> Value {
    let mut kind = json!({
        "class": one_of!(stream, "foot", "horse", "foot, caster"),
        "cost": stream.between(5, 30),
        "hp": one_of!(stream, 12, 30, 55.5, "4d6+5"),
        "attack": one_of!(stream, null, 3, 5, 8, 11, "2d4"),
        "armor": stream.between(0, 3),
        "range": one_of!(stream, 0, 1, 1, 1.5, 3, 5, 8),
        "reload": one_of!(stream, 0.3, 1, 1, 1.8, 2.5),
        "speed": one_of!(stream, 0, 0.7, 1, 1, 2, 4),
        "targeting": one_of!(stream, null, null, null, null, "weakest", "cheapest", "dearest, nearest", "threat", "random", "k0, weakest", "nearest, random"),
        "stance": one_of!(stream, null, null, null, "hold", "kite", "dive"),
    });
    for (stat, value) in [
        ("accuracy", json!(0.7)),
        ("flies", json!(true)),
        ("regen", json!(0.4)),
        ("shield", json!(9)),
        ("wounded", json!(0.5)),
        ("vs_horse", json!(6)),
        ("min_range", json!(2)),
        ("blast", json!(1)),
        ("flight", json!(0.6)),
        ("strikes", one_of!(stream, 2, 1.5, "1d3")),
        ("leech", json!(0.5)),
        ("venom", json!(2)),
        ("chill", json!(0.5)),
        ("daze", json!(0.2)),
        ("heal", json!(4)),
        ("javelins", json!(2)),
    ] {
        kind[stat] = sometimes(stream, value);
    }
    kind
}

/// Walls and starts at random. It is the same from both sides if it is to be `fair`.
fn map(stream: &mut Stream, is_fair: bool) -> String {
    let width = [9, 14, 31, 32, 47, 50, 70][stream.index(7)];
    let height = [8, 12, 31, 32, 33, 66][stream.index(6)];
    let density = [0.0, 0.1, 0.3][stream.index(3)];
    let row = |_| {
        let mut tiles = Vec::from_iter((0..width).map(|_| if stream.chance(density) { '#' } else { '.' }));
        if is_fair {
            (0..width / 2).for_each(|x| tiles[width - 1 - x] = tiles[x]);
        }
        tiles[..2].fill('1');
        tiles[width - 2..].fill('2');
        String::from_iter(tiles) + "\n"
    };
    (0..height).map(row).collect()
}

/// A `fair` roster treats both armies alike. Every fourth is a plain one, as most real sheets are.
pub(crate) fn roster(seed: u64, is_fair: bool) -> Value {
    let stream = &mut Stream::new(seed, "roster");
    let mut kinds: Value = (0..stream.between(2, 6)).map(|number| (format!("k{number}"), kind(stream))).collect();
    let mut file = json!({
        "rules": {"time_limit": one_of!(stream, 15, 90, 90), "friendly_fire": stream.chance(0.5), "budget": 90},
        "unit": {"hp": "hp", "cost": "cost", "speed": "speed", "flies": "flies"},
        "weapons": {"main": {
            "when": "attack and (range > 1 or flies or not target.flies)",
            "damage": "max(1, attack - target.armor) + versus(target.class)",
            "hit": "default(accuracy, 1)",
            "reload": "reload",
            "range": "range",
        }},
    });
    match stream.index(4) {
        0 => file["rules"]["field"] = "none".into(),
        1 => file["rules"]["map"] = map(stream, is_fair).into(),
        _ => {}
    }
    if seed.is_multiple_of(4) {
        for kind in kinds.as_object_mut().unwrap().values_mut() {
            (kind["targeting"], kind["stance"]) = (Value::Null, Value::Null);
        }
    } else {
        sandtable_core::document::kinds::merge(&mut file, &other_rules(stream, is_fair));
    }
    file["kinds"] = kinds;
    file
}

fn other_rules(stream: &mut Stream, is_fair: bool) -> Value {
    let home = if is_fair { "1" } else { "if(now.army == 1, 1, 1.2)" };
    json!({
        "let": {"rage": one_of!(stream, 1, 1, "if(now.hp < 8, 2, 1)", "types(class, target.class)"), "home": one_of!(stream, "1", home)},
        "tables": {"types": {"foot": {"horse": 1.5}, "horse": {"caster": 2, "foot": 0.5}}},
        "unit": {
            "start_hp": "hp * (1 - wounded)",
            "regen": "regen",
            "shield": "shield",
            "shield_regen": "shield / 3",
            "shield_delay": 1.5,
            "start": one_of!(stream, null, null, 0, "armor / 2"),
        },
        "weapons": {
            "main": {
                "damage": "(max(1, attack - target.armor) + versus(target.class)) * rage * home",
                "hit": one_of!(stream, "default(accuracy, 1)", "default(accuracy, 1)", "1 - now.distance / 20"),
                "strikes": "default(strikes, 1)",
                "reload": one_of!(stream, "reload", "reload", "reload * if(now.shield > 0, 1, 0.8)"),
                "range": one_of!(stream, "range", "range", "range", "if(now.chilled, 1, range)"),
                "min_range": "if(range > 2, min_range, 0)",
                "delay": "flight",
                "splash": "blast",
                "drain": "now.dealt * leech",
                "applies": {"poisoned": "venom > 0", "chilled": "chill", "dazed": "daze"},
            },
            "javelin": {
                "when": one_of!(stream, 1, 1, "now.distance > 2", "chance(0.5)"),
                "damage": 9,
                "ammo": "javelins",
                "range": 4,
            },
            "mend": {"heal": "heal", "range": 3, "splash": "blast"},
        },
        "effects": {
            "poisoned": {"seconds": 3, "damage": one_of!(stream, "venom", "1d2")},
            "chilled": {"seconds": 2, "speed": one_of!(stream, 0, 0.5), "reload": 1.5},
            "dazed": {"seconds": 1.2, "stuns": 1},
        },
    })
}

/// An army of this roster with about `size` units.
pub(crate) fn army(file: &Value, size: i64, stream: &mut Stream) -> String {
    let kinds = file["kinds"].as_object().unwrap().len();
    let entries = stream.between(1, 3);
    Vec::from_iter((0..entries).map(|_| format!("{} k{}", stream.between(1, 1 + size / entries), stream.index(kinds))))
        .join(", ")
}
