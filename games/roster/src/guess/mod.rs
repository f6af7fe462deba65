//! A model for a sheet that comes with none, guessed from its headings. Each step notes what it is unsure of.

mod columns;
mod damage;
mod model_file;

use std::collections::BTreeMap;

use sandtable_core::document::{self, kinds::merge};
use sandtable_core::names::clipped;
use sandtable_core::report::listed;
use sandtable_core::sheet::Role;
use sandtable_core::{Diagnostic, path};
use serde_json::{Map, Value, json};

use self::columns::{Column, Columns};
pub(crate) use self::model_file::formula_lines;
pub use self::model_file::model_file;
use crate::phrases::{at_most, rounded, some_of};
use crate::stats::{Stat, Stats};

/// Each stat's heading as it was written, which may name its unit.
pub(crate) type Headings = BTreeMap<String, String>;

/// A median range or speed above these is not in tiles.
const LONGEST_USUAL_RANGE: f64 = 20.0;
const HIGHEST_USUAL_SPEED: f64 = 12.0;

/// Writes `unit`, `weapons`, `guessed` and perhaps `rules.field` into a file that has its game's shape.
pub(crate) fn add_model(file: &mut Value, headings: &Headings) -> Result<(), Diagnostic> {
    let stats = Stats::new(&document::typed(&file["kinds"])?, &mut Vec::new())?;
    if stats.kinds.is_empty() {
        return Ok(());
    }
    let mut guess = Guess {
        columns: Columns::new(&stats),
        headings,
        doubts: Vec::new(),
        first_numbers: BTreeMap::new(),
        unit: Map::new(),
    };
    let attack = guess.attack();
    guess.refuse_missing_columns(attack.is_some())?;
    guess.hit_points();
    guess.cost();
    guess.speed();
    let delivery = guess.delivery();
    let weapons = guess.weapons(attack, &delivery);
    if !guess.first_numbers.is_empty() {
        let cells = Vec::from_iter(guess.first_numbers.iter().map(|(stat, cell)| format!("`{cell}` in {stat}")));
        guess.doubts.push(format!("Text counts as its first number, or as 0 if it has none: {}.", listed(&cells)));
    }

    let has_space = [Role::Range, Role::Speed].iter().any(|&role| guess.columns.find(role).is_some());
    if !has_space && file["rules"].get("field").is_none() && file["rules"]["map"].is_null() {
        merge(&mut file["rules"], &json!({"field": "none"}));
        guess
            .doubts
            .push("No column gives a range or a speed, so there is no field: everyone can reach everyone.".into());
    }
    (file["unit"], file["weapons"], file["guessed"]) = (guess.unit.into(), weapons.into(), guess.doubts.into());
    Ok(())
}

struct Guess<'a> {
    columns: Columns<'a>,
    headings: &'a Headings,
    doubts: Vec<String>,
    /// The stats of which only the first number is read, each with a cell that shows why.
    first_numbers: BTreeMap<String, String>,
    unit: Map<String, Value>,
}

impl<'a> Guess<'a> {
    fn refuse_missing_columns(&self, has_attack: bool) -> Result<(), Diagnostic> {
        let has_chart = self.columns.stats.bonuses().next().is_some();
        let has_hit_points = self.columns.find(Role::HitPoints).is_some() || (has_chart && !has_attack);
        let (missing, rename) = match (has_hit_points, has_attack || has_chart) {
            (true, true) => return Ok(()),
            (false, true) => ("hit points", "that column to HP"),
            (true, false) => ("damage", "that column to Attack"),
            (false, false) => ("hit points or for damage", "those columns to HP and Attack"),
        };
        let headings = Vec::from_iter(self.headings.values().map(|heading| format!("`{heading}`")));
        let found = if headings.is_empty() {
            "there are no stats".into()
        } else {
            format!("the headings are {}", at_most(60, &headings))
        };
        let advice =
            format!("rename {rename}, or use your own headings in a model file, under [unit] and [weapons.main]");
        Err(Diagnostic::new(format!("no column was found for {missing}: {found}")).advise(advice).at(path!["kinds"]))
    }

    /// A formula for a column's number. Of a cell such as `700/800` it reads the first.
    fn number(&mut self, column: Column, owner: &str) -> String {
        let name = format!("{owner}{}", column.quoted());
        let Some(example) = column.text_example() else { return name };
        self.first_numbers.insert(column.name.to_owned(), clipped(&example.written).into_owned());
        format!("number({name}, 1)")
    }

    /// The same for a chance, which a sheet may give in per cent with no sign, or as the least roll of a die.
    fn chance(&mut self, column: Column, is_accuracy: bool) -> String {
        let (name, is_roll) = (column.quoted(), column.holds_least_rolls());
        let is_per_cent = !is_roll && column.numbers().any(|number| number > 1.5);
        // An accuracy of 0.85 beside one of 90 was written `85%`, while a rarer chance may well be 0.85%.
        let is_mixed = is_accuracy && is_per_cent && column.numbers().any(|number| 0.0 < number && number < 1.0);
        let certain = if is_per_cent && !is_mixed { 100 } else { 1 };
        let has_gaps = is_accuracy && column.cells().any(|cell| *cell == Stat::Empty);
        let number = match self.number(column, "") {
            number if !has_gaps => number,
            number if number == name => format!("default({name}, {certain})"),
            _ => format!("number(default({name}, {certain}), 1)"),
        };
        let (doubt, formula) = match (is_roll, is_mixed, is_per_cent) {
            (true, ..) => ("the least roll of a six-sided die", format!("if({number} > 0, (7 - {number}) / 6, 0)")),
            (_, true, _) => ("in per cent where it is above 1", format!("if({number} > 1, {number} / 100, {number})")),
            (.., true) => ("in per cent", divided(number, 100.0)),
            _ => return number,
        };
        self.doubts.push(format!("`{}` is taken to be {doubt}.", column.name));
        formula
    }

    fn hit_points(&mut self) {
        let hp = match self.columns.find(Role::HitPoints) {
            Some(column) => self.number(column, "").into(),
            None => {
                self.doubts.push("The sheet is a damage chart with no hit points, so each kind gets 100.".into());
                100.into()
            }
        };
        self.unit.insert("hp".into(), hp);
        for (key, role) in [("shield", Role::Shield), ("flies", Role::Flies)] {
            // A `Shield` column of yes and no says whether the kind carries one. It is not a number of points.
            let is_meant = |column: &Column| role == Role::Flies || column.numbers().any(|number| number > 1.0);
            if let Some(column) = self.columns.find(role).filter(is_meant) {
                let formula = self.number(column, "");
                self.unit.insert(key.into(), formula.into());
            }
        }
    }

    fn cost(&mut self) {
        let mut parts =
            self.columns.find(Role::Cost).map_or_else(|| self.columns.all(Role::Resource), |cost| vec![cost]);
        // A card's mana is its price, while a hero's is a much larger store.
        let mana = self.columns.stats.find("mana").map(|stat| self.columns.get(stat));
        parts.extend(mana.filter(|mana| parts.is_empty() && (1.0..=10.0).contains(&mana.median_above(0.0))));
        if parts.is_empty() {
            return self
                .doubts
                .push("No column gives a cost, so each kind costs 1 and armies have equal numbers.".into());
        }
        let term = |part: &Column| {
            if part.text_example().is_some() { format!("total({})", part.quoted()) } else { part.quoted() }
        };
        let mut cost = parts.iter().map(term).collect::<Vec<_>>().join(" + ");
        if parts.len() > 1 || parts[0].text_example().is_some_and(|text| text.numbers.len() > 1) {
            self.doubts.push("The cost adds up all resources, as if they were worth the same.".into());
        } else if self.columns.find(Role::Cost).is_none() {
            self.doubts.push(format!("Is `{}` the whole price? It is taken as the cost.", parts[0].name));
        }
        // The numbers in "1 free at the start" or "No cost; gives 100 food" are no price.
        let says_free = |cell: &Stat| {
            let main = cell.words().first().and_then(|words| words.split('(').next()).unwrap_or_default();
            main.contains("no_cost") || main.split(|c: char| !c.is_alphabetic()).any(|word| word == "free")
        };
        let is_misread = |cell: &Stat| says_free(cell) && matches!(cell, Stat::Text(text) if !text.numbers.is_empty());
        let stats = self.columns.stats;
        let free = (0..stats.kinds.len()).filter(|&kind| parts.iter().any(|part| is_misread(part.cell(kind))));
        let free = Vec::from_iter(free.map(|kind| &stats.kinds[kind]).filter(|kind| !kind.contains(['\'', ','])));
        if (1..=50).contains(&free.len()) {
            let list = free.iter().map(|kind| kind.as_str()).collect::<Vec<_>>().join(", ");
            cost = format!("if(has(kind, '{list}'), 0, {cost})");
            self.doubts.push(format!(
                "The cost of {} says that it is free, so the numbers in it are ignored.",
                some_of(&free)
            ));
        }
        self.unit.insert("cost".into(), cost.into());
    }

    fn speed(&mut self) {
        let Some(column) = self.columns.find(Role::Speed) else {
            if self.columns.find(Role::Range).is_some() {
                self.doubts.push("No column gives a speed, so each kind walks a tile a second.".into());
            }
            return;
        };
        let median = column.median_above(0.0);
        // Ranges and speeds most likely count the same pixels.
        let divisor = match self.range_divisor() {
            _ if median <= HIGHEST_USUAL_SPEED => 1.0,
            tile if tile > 1.0 && (0.5..=HIGHEST_USUAL_SPEED).contains(&(median / tile)) => tile,
            _ => divisor_for(median, 2.0),
        };
        if divisor > 1.0 {
            self.doubts.push(format!(
                "Are speeds such as {} in pixels? They are divided by {divisor}, to make tiles a second.",
                rounded(median)
            ));
        } else if self.columns.find(Role::Range).is_none() {
            self.doubts
                .push(format!("Is `{}` movement, or the order of turns? It is taken as tiles a second.", column.name));
        }
        let speed = divided(self.number(column, ""), divisor);
        self.unit.insert("speed".into(), speed.into());
    }

    fn range_divisor(&self) -> f64 {
        let median = self.columns.find(Role::Range).map_or(0.0, |column| column.median_above(1.0));
        if median > LONGEST_USUAL_RANGE { divisor_for(median, 5.0) } else { 1.0 }
    }

    /// The keys in which a weapon against flyers differs, where it has columns of its own.
    fn air_delivery(&mut self, ground: &Map<String, Value>) -> Map<String, Value> {
        let mut keys = Map::new();
        for (key, role) in [("reload", Role::AirReload), ("range", Role::AirRange)] {
            let Some(column) = self.columns.find(role) else { continue };
            let divisor = match role {
                Role::AirRange => self.range_divisor(),
                _ if self.is_in_milliseconds(column) => 1000.0,
                _ => 1.0,
            };
            let number = self.number(column, "");
            let mut formula = divided(number.clone(), divisor);
            if column.numbers().any(|number| number <= 0.0) {
                formula =
                    format!("if({number} > 0, {formula}, {})", ground.get(key).and_then(Value::as_str).unwrap_or("1"));
            }
            keys.insert(key.into(), formula.into());
        }
        keys
    }

    /// A column's heading in lower case, with round brackets.
    fn heading(&self, column: Column) -> String {
        self.headings.get(column.name).map_or(String::new(), |heading| heading.to_lowercase().replace('[', "("))
    }

    fn is_in_milliseconds(&self, column: Column) -> bool {
        self.heading(column).contains("(ms") || column.median_above(0.0) >= 200.0
    }

    /// The keys that all of a kind's weapons share: how often they strike, and how far.
    fn delivery(&mut self) -> Map<String, Value> {
        let mut keys = Map::new();
        keys.extend(self.reload().map(|reload| ("reload".into(), reload.into())));
        let Some(column) = self.columns.find(Role::Range) else { return keys };
        let (median, divisor) = (column.median_above(1.0), self.range_divisor());
        if divisor > 1.0 {
            self.doubts.push(format!(
                "Are ranges such as {} in pixels? They are divided by {divisor}, to make tiles.",
                rounded(median)
            ));
        }
        let (first, second) = (format!("number({}, 1)", column.quoted()), format!("number({}, 2)", column.quoted()));
        let rising =
            Vec::from_iter(column.texts().filter(|text| matches!(text.numbers[..], [low, high, ..] if low < high)));
        let are_spans = rising
            .iter()
            .all(|text| text.written.contains(['-', '–', '~']) || text.written.to_lowercase().contains("min"));
        let range = match rising.first() {
            None => self.number(column, ""),
            Some(example) => {
                let reading = if are_spans { "a minimum and a maximum" } else { "the larger, with no minimum" };
                self.doubts.push(format!(
                    "Of two numbers in `{}`, as in `{}`, it takes {reading}.",
                    column.name, example.written
                ));
                format!("max({first}, {second})")
            }
        };
        keys.insert("range".into(), divided(range, divisor).into());
        let min_range = match self.columns.find(Role::MinRange) {
            Some(column) => Some(self.number(column, "")),
            None => (are_spans && !rising.is_empty()).then(|| format!("if({second} > {first}, {first}, 0)")),
        };
        keys.extend(min_range.map(|min_range| ("min_range".into(), divided(min_range, divisor).into())));
        keys
    }

    fn reload(&mut self) -> Option<String> {
        if self.columns.attack_is_per_second() {
            return None;
        }
        let [mut time, rate] = [Role::Reload, Role::AttackRate].map(|role| self.columns.find(role));
        if let Some((own, rate)) = time.zip(rate) {
            // If a sheet also has an attack speed, a column called only "cooldown" is that of an ability.
            time = time.filter(|time| !matches!(time.name, "cooldown" | "cd"));
            let [taken, left] = if time.is_some() { [own.name, rate.name] } else { [rate.name, own.name] };
            self.doubts.push(format!("The reload is taken from `{taken}`, and not from `{left}`."));
        }
        let Some(column) = time.or(rate) else {
            self.doubts.push("No column gives a reload, so each kind attacks once a second.".into());
            return None;
        };
        let (name, number, median) = (column.name, self.number(column, ""), column.median_above(0.0));
        let is_time = time.is_some() || ["(s)", "(sec"].iter().any(|unit| self.heading(column).contains(unit));
        if self.is_in_milliseconds(column) {
            self.doubts.push(format!("`{name}` is taken as the milliseconds between attacks."));
            return Some(divided(number, 1000.0));
        } else if is_time {
            if median >= 12.0 {
                self.doubts
                    .push(format!("Are reloads such as {} in frames? They are taken as seconds.", rounded(median)));
            }
            return Some(number);
        }
        let (unit_rate, meaning) =
            if median >= 20.0 { (100, "per cent of one attack a second") } else { (1, "attacks a second") };
        self.doubts.push(format!(
            "Is `{name}` a rate or a delay? It is taken as {meaning}. If it is a delay, write reload = \"{number}\"."
        ));
        let has_gaps = column.numbers().any(|rate| rate <= 0.0);
        Some(if has_gaps {
            format!("if({number} > 0, {unit_rate} / {number}, 0)")
        } else {
            format!("{unit_rate} / {number}")
        })
    }
}

fn divided(formula: String, divisor: f64) -> String {
    if divisor == 1.0 { formula } else { format!("{formula} / {divisor}") }
}

/// The usual size of a tile that brings `median` nearest to `aim`.
fn divisor_for(median: f64, aim: f64) -> f64 {
    let misfit = |divisor: &f64| (median / divisor / aim).max(aim * divisor / median);
    [10.0, 32.0, 100.0, 256.0, 1000.0, 10_000.0]
        .into_iter()
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
        .unwrap_or(1.0)
}
