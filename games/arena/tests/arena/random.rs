//! Random rule sets and battles for the property tests.

use std::ops::Range;

use sandtable_arena::GAME;
use sandtable_arena::engine::Placement;
use sandtable_arena::geometry::Tile;
use sandtable_arena::rules::Rules;
use sandtable_core::document::kinds::merge;
use sandtable_core::document::{Field, FieldType};
use sandtable_core::random::Stream;
use serde_json::{Map, Value, json};

/// How often a kind has a trait in a rule set that uses it, if that is not [`USUAL_SHARE`].
const SHARES: [(&str, f64); 5] =
    [("hits_ground", 0.85), ("hits_air", 0.6), ("chases", 0.6), ("annihilates", 0.05), ("impervious", 0.1)];
const USUAL_SHARE: f64 = 0.3;
/// The fields that the lane kernel leaves to the crowd kernel.
const TACTICS: [&str; 6] = ["targeting", "leads", "flees_below", "ambushes", "ring_every", "ring_damage"];

/// The fields of one table of a file, as the schema lists them.
fn fields_of(table: &str) -> &'static [Field] {
    let fields = GAME.schema().field_type().fields();
    match &fields.iter().find(|field| field.name == table).unwrap().field_type {
        FieldType::Named(kind) => kind.fields(),
        rules => rules.fields(),
    }
}

/// The seeds to try: `usual` of them, or as `SANDTABLE_CASES` says, a count or a range such as `700..701`.
pub(crate) fn seeds(usual: u64) -> Range<u64> {
    let asked = std::env::var("SANDTABLE_CASES").unwrap_or(usual.to_string());
    let (first, end) = asked.split_once("..").unwrap_or(("0", &asked));
    first.parse().unwrap()..end.parse().unwrap()
}

pub(crate) struct Dice(pub(crate) Stream);

impl Dice {
    pub(crate) fn new(seed: u64, purpose: &str) -> Self {
        Self(Stream::new(seed, purpose))
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.index(items.len())]
    }

    /// Both ends come up often, since that is where a lane overflows.
    pub(crate) fn between(&mut self, low: i64, high: i64) -> i64 {
        let any = self.0.between(low, high);
        self.pick(&[low, high, any, any, any, any])
    }

    /// A file with kinds `k0`, `k1` and so on. Each feature is left out of some files altogether, so that the leaner
    /// kernels are chosen too. Only a file that is `wild` has tactics, or sizes beyond those of the lane kernel.
    pub(crate) fn rule_set(&mut self, wild: bool) -> Value {
        let any_board = (self.between(1, 24), self.between(1, 12));
        let [wide, tall] = if wild { [(300, 3), (40, 1024)] } else { [(127, 3), (5, 127)] };
        let (width, height) = self.pick(&[(16, 8), (16, 8), (16, 8), any_board, any_board, wide, tall]);
        let hp = self.pick(&[12, 100, 255, 255, 256, 2000, 65_535]);
        let ap = self.pick(&[hp / 4, hp / 4, hp, 65_535]);
        let (vision, aoe) = (
            self.pick(&[2, 4, 6, 6, 15, if wild { 2000 } else { 30 }]),
            self.pick(&[0, 1, 4, 4, if wild { 40 } else { 9 }]),
        );
        let (reach, mirrored) = (self.pick(&[1, 3, 3, 3, 7, if wild { 20 } else { 10 }]), self.0.chance(0.4));
        let [armor, cooldown, pace, ranges] = [(); 4].map(|()| i64::from(self.0.chance(0.3)));
        // The lane kernel takes a reach of 10 only if the zones leave out enough tiles, as ranges do.
        let (drawn_reach, ranges) = if reach == 10 { (3, 1) } else { (reach, ranges) };
        let mut in_use = |table| {
            let is_used = |field: &&Field| {
                if TACTICS.contains(&&*field.name) { wild && self.0.chance(0.5) } else { self.0.chance(0.8) }
            };
            Vec::from_iter(fields_of(table).iter().filter(is_used))
        };
        let (kind_fields, rule_fields) = (in_use("kinds"), in_use("rules"));
        let most = self.pick(&[16, 16, 40, 130]);
        let count = self.between(1, most);
        // The lane kernel has room for many kinds only if they share their zones and their damage.
        let shared = [(); 3].map(|()| json!({"zone": self.zone(drawn_reach, mirrored), "aoe": self.between(0, aoe), "ap": self.between(ap / 8, ap)}));
        let kind = |number: i64| {
            // Great HP takes too long to wear down by hits of 1.
            let (tough, own_hp) = (hp > 2000, self.between(1, hp));
            let mut kind = json!({
                "range": null, "min_range": 0,
                "hp": own_hp, "ap": self.between(if tough { ap / 8 } else { 0 }, ap),
                "vision": self.between(0, vision), "aoe": self.between(0, aoe), "zone": self.zone(drawn_reach, mirrored),
                "armor": armor * self.between(0, if tough { 300 } else { hp / 4 }),
                "cooldown": cooldown * self.between(0, 3), "move_every": 1 + pace * self.between(0, 2),
            });
            if count > 16 {
                merge(&mut kind, &shared[self.0.index(shared.len())]);
            } else if ranges == 1 && self.0.chance(0.5) {
                let range = self.between(0, if reach == 20 { vision } else { reach });
                (kind["range"], kind["min_range"]) = (range.into(), self.between(0, range).into());
            }
            if own_hp >= 600 {
                kind["impervious"] = false.into();
            }
            self.fill(&mut kind, &kind_fields);
            (format!("k{number}"), kind)
        };
        let kinds: Map<_, _> = (0..count).map(kind).collect();
        let mut rules = json!({"width": width, "height": height});
        self.fill(&mut rules, &rule_fields);
        if hp > 255 && rules["ring_every"].is_number() {
            rules["ring_damage"] = (hp / 40).into();
        }
        json!({"rules": rules, "kinds": kinds})
    }

    /// Gives a value to each field that the table lacks. The fields are the schema's, so a new one is tested too.
    fn fill(&mut self, table: &mut Value, fields: &[&Field]) {
        for Field { name, field_type, .. } in fields.iter().filter(|field| !["like", "symbol"].contains(&&*field.name))
        {
            let share = SHARES.iter().find(|(known, _)| known == name).map_or(USUAL_SHARE, |&(_, share)| share);
            let value = match field_type.present() {
                _ if table.get(name).is_some() => continue,
                FieldType::Flag => self.0.chance(share).into(),
                FieldType::Choice(words) => words[self.0.index(words.len())].clone().into(),
                &FieldType::Whole { min, max } => self.between(min as i64, max.min(min + 9) as i64).into(),
                FieldType::Number { min, max } => (min + (max - min) * self.between(0, 8) as f64 / 8.0).into(),
                other => panic!("no random value is known for `{name}`, which is {other:?}"),
            };
            table[name] = value;
        }
    }

    fn zone(&mut self, reach: i64, mirrored: bool) -> String {
        let (side, density) = (2 * reach + 1, self.pick(&[0.1, 0.5, 0.9]));
        let aimed: Vec<bool> = (0..side * side).map(|_| self.0.chance(density)).collect();
        let mark = |x: i64, y: i64| {
            let (x, y) = if mirrored { (x.abs(), y.abs()) } else { (x, y) };
            [['.', 'o'], ['*', '@']][usize::from((x, y) == (0, 0))]
                [usize::from(aimed[((y + reach) * side + x + reach) as usize])]
        };
        (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| mark(x, y)).chain(['\n'])).collect()
    }

    /// Up to `most` units, often packed into one corner or another so that they meet.
    pub(crate) fn units(&mut self, rules: &Rules, most: i64, teams: bool) -> Vec<Placement> {
        let spread = self.pick(&[2, 5, 16, 1024]);
        let [columns, rows] = [rules.board.width, rules.board.height].map(|tiles| {
            let first = self.between(0, (i64::from(tiles) - spread).max(0));
            (first, (first + spread).min(tiles.into()) - 1)
        });
        let (size, mut team_count) = (self.between(0, most), 0);
        let unit = |_| {
            let team = (teams && self.0.chance(0.8)).then(|| self.0.below((team_count + 1).min(3)));
            team_count = team_count.max(team.map_or(0, |team| team + 1));
            let kind = self.0.index(rules.kinds.len());
            Placement {
                kind,
                hp: self.0.chance(0.2).then(|| self.between(1, rules.kinds[kind].stats.hp.into()) as u16),
                at: Tile::new(self.between(columns.0, columns.1) as i32, self.between(rows.0, rows.1) as i32),
                steps: self.pick(&[1, 1, 2, 3, 4, 20, if most > 16 { 300 } else { 255 }]),
                detect: self.pick(&[1, 2, 2, 3, 15, if most > 16 { 300 } else { 255 }]),
                team: team.map(|team| team as u32),
            }
        };
        (0..size).map(unit).collect()
    }
}

/// The rules of a [`Dice::rule_set`], without the built-in kinds.
pub(crate) fn own_kinds(file: &Value) -> Rules {
    let mut rules = Rules::clone(&crate::arena(file.clone()).rules);
    rules.kinds.retain(|kind| file["kinds"].get(&kind.name).is_some());
    rules
}
