//! The guess at a sheet's weapons: attack, armor, bonuses, accuracy, critical hits and healing.

use sandtable_core::Sort;
use sandtable_core::sheet::{self, Role};
use serde_json::{Map, Value};

use super::columns::Column;
use super::{Guess, divided};
use crate::phrases::some_of;
use crate::stats::{Stat, Text};

/// A formula for a kind's attack, and the column that stands for its size.
pub(super) struct Attack<'a> {
    formula: String,
    column: Column<'a>,
}

/// A formula for the target's armor, and the column that stands for its size.
type Armor<'a> = (String, Column<'a>);

impl<'a> Guess<'a> {
    pub(super) fn attack(&mut self) -> Option<Attack<'a>> {
        let [attack, least, most, rate] = [Role::Attack, Role::LeastAttack, Role::MostAttack, Role::DamagePerSecond]
            .map(|role| self.columns.find(role));
        let ranged = self.columns.find(Role::RangedAttack).filter(|column| column.numbers().any(|number| number > 1.0));
        // If a sheet also has a least and a most damage, its plain attack column is a skill and not the damage.
        let span = least
            .zip(most)
            .filter(|_| attack.is_none_or(|attack| !attack.name.contains("damage") && !attack.name.contains("dmg")));
        let (formula, column) = match (span, attack.or(ranged), most, rate) {
            (Some((least, most)), ..) => {
                let unused = attack.map_or(String::new(), |attack| format!(", and `{}` is not used", attack.name));
                self.doubts.push(format!("Each hit does the mean of `{}` and `{}`{unused}.", least.name, most.name));
                (format!("({} + {}) / 2", self.number(least, ""), self.number(most, "")), most)
            }
            (_, Some(column), ..) => {
                let others =
                    self.columns.all(Role::Attack).into_iter().skip(1).map(|other| format!("`{}`", other.name));
                let others = Vec::from_iter(others);
                if !others.is_empty() {
                    let others = some_of(&others);
                    self.doubts.push(format!("The damage is taken from `{}`, and not from {others}.", column.name));
                }
                let mut formula = self.amount_or_span(column);
                if let Some(ranged) = ranged.filter(|_| attack.is_some()) {
                    self.doubts
                        .push(format!("A kind that has `{}` uses it in place of `{}`.", ranged.name, column.name));
                    let ranged = self.amount_or_span(ranged);
                    formula = format!("if({ranged} > 0, {ranged}, {formula})");
                }
                (formula, column)
            }
            (_, _, Some(column), _) => (self.number(column, ""), column),
            (.., Some(column)) => {
                self.doubts.push(format!("`{}` is dealt as one hit a second.", column.name));
                (self.number(column, ""), column)
            }
            _ => return None,
        };
        Some(Attack { formula, column })
    }

    /// An attack of `10-14` is a span of damage, while `19/30` is two levels of it.
    fn amount_or_span(&mut self, column: Column) -> String {
        let is_span = |text: &&Text| text.numbers.len() == 2 && text.written.contains(['-', '–', '~']);
        let pairs = Vec::from_iter(column.texts().filter(|text| text.numbers.len() > 1));
        let Some(example) = pairs.first().filter(|_| pairs.iter().all(is_span)) else {
            return self.number(column, "");
        };
        self.doubts.push(format!("A span in `{}`, such as `{}`, counts as its mean.", column.name, example.written));
        let name = column.quoted();
        format!("(number({name}, 1) + max(number({name}, 1), number({name}, 2))) / 2")
    }

    pub(super) fn weapons(&mut self, attack: Option<Attack<'a>>, delivery: &Map<String, Value>) -> Map<String, Value> {
        let (armor, bonus, critical) =
            (attack.as_ref().and_then(|_| self.armor()), self.bonus(attack.is_some()), self.critical());
        let hit = self.columns.find(Role::Accuracy).map(|column| self.chance(column, true));
        let flyers = self.columns.find(Role::Flies).map(|column| self.number(column, "target."));
        let air = self.columns.find(Role::AirAttack).filter(|_| attack.is_some());
        let mut attacks = vec![("main", attack, None)];
        match (air, flyers) {
            (Some(column), Some(flies)) => {
                attacks[0].2 = Some(format!("not {flies}"));
                attacks.push(("air", Some(Attack { formula: self.number(column, ""), column }), Some(flies)));
            }
            (Some(column), None) => self
                .doubts
                .push(format!("No column says who flies, so nobody does, and `{}` is not used.", column.name)),
            (None, _) => {}
        }

        let mut weapons = Map::new();
        for (name, attack, suits) in attacks {
            let mut weapon = Map::new();
            // The least damage of 1, or a bonus, must not arm a kind that has no attack, now or after a patch.
            let may_be_unarmed = |column: Column| {
                let has_dice = column.cells().any(|cell| matches!(cell, Stat::Dice(_)));
                column.numbers().any(|number| number <= 0.0) || (!has_dice && (armor.is_some() || bonus.is_some()))
            };
            let unarmed = attack.as_ref().filter(|attack| may_be_unarmed(attack.column));
            let conditions =
                Vec::from_iter(unarmed.map(|attack| format!("{} > 0", attack.formula)).into_iter().chain(suits));
            weapon.extend((!conditions.is_empty()).then(|| ("when".into(), conditions.join(" and ").into())));
            let base = attack.map(|attack| self.less_armor(&attack, armor.as_ref()));
            let terms = match (base, &bonus) {
                (Some(base), Some(bonus)) if self.bonuses_are_shares() => vec![format!("{base} * (1 + {bonus})")],
                (base, _) => Vec::from_iter(base.into_iter().chain(bonus.clone())),
            };
            let damage = match &critical {
                Some(critical) if terms.len() > 1 => format!("({}) * {critical}", terms.join(" + ")),
                Some(critical) => format!("{} * {critical}", terms[0]),
                None => terms.join(" + "),
            };
            weapon.insert("damage".into(), damage.into());
            weapon.extend(hit.clone().map(|hit| ("hit".into(), hit.into())));
            weapon.extend(delivery.clone());
            if name == "air" {
                weapon.extend(self.air_delivery(delivery));
            }
            weapons.insert(name.into(), weapon.into());
        }
        if let Some(column) = self.columns.find(Role::Healing) {
            let mut weapon = Map::from_iter([("heal".into(), self.number(column, "").into())]);
            weapon.extend(delivery.clone().into_iter().filter(|(key, _)| key != "min_range"));
            self.doubts.push(format!(
                "`{}` is given to a wounded ally in place of an attack, with the same range and reload.",
                column.name
            ));
            weapons.insert("heal".into(), weapon.into());
        }
        weapons
    }

    fn less_armor(&mut self, attack: &Attack, armor: Option<&Armor>) -> String {
        let Some((armor, column)) = armor else { return attack.formula.clone() };
        let (attack_size, attack) = (attack.column.median_above(0.0), &attack.formula);
        let (doubt, formula) = if column.holds_least_rolls() {
            let doubt = "Armor is taken as the least roll of a six-sided die that stops a hit.";
            (doubt, format!("{attack} * (roll(1, 6) < {armor} or {armor} == 0)"))
        } else if column.numbers().all(|number| number < 1.0) && column.median_above(0.0) > 0.0 {
            ("Armor is taken as the share of damage that it stops.", format!("{attack} * (1 - {armor})"))
        } else if column.median_above(f64::MIN) >= 0.7 * attack_size.max(f64::MIN_POSITIVE) {
            let doubt = "Armor is too high to subtract from the attack, so each point adds 1% to the hits that a kind can take.";
            (doubt, format!("{attack} * 100 / (100 + max(0, {armor}))"))
        } else {
            ("Armor is subtracted from each hit, which does at least 1.", format!("max(1, {attack} - {armor})"))
        };
        if !self.doubts.iter().any(|known| known == doubt) {
            self.doubts.push(doubt.into());
        }
        formula
    }

    /// One column of armor, or one for each type of attack, such as `Melee Armor` and `Pierce Armor`.
    fn armor(&mut self) -> Option<Armor<'a>> {
        let stats = self.columns.stats;
        let typed = (0..stats.names.len()).map(|stat| self.columns.get(stat)).filter(Column::has_numbers);
        let mut typed = Vec::from_iter(typed.filter_map(|column| Some((armor_type(column.name)?, column))));
        typed.order_by_key(|(word, _)| !matches!(*word, "melee" | "physical"));
        let attack_type = self.columns.find_words(Role::AttackType);
        if attack_type.is_some() && stats.find("armor_type").is_some() {
            self.doubts
                .push("Attack types and armor types have no effect without a table of factors, [tables.types].".into());
        }
        let usual = self.columns.find(Role::Armor).or(typed.first().map(|(_, column)| *column))?;
        let mut formula = self.number(usual, "target.");
        let range = self
            .columns
            .find(Role::Range)
            .filter(|range| range.text_example().is_none() && range.median_above(1.0) < 20.0);
        for (word, column) in typed.into_iter().filter(|(_, column)| column.name != usual.name).take(8) {
            let test = match (attack_type.filter(|types| types.has_word(word)), range) {
                (Some(types), _) => format!("has({}, '{word}')", types.quoted()),
                (None, Some(range)) if matches!(word, "pierce" | "ranged" | "missile") => {
                    self.doubts
                        .push(format!("`{}` is taken to stop the attacks of kinds with a range above 1.", column.name));
                    format!("{} > 1", range.quoted())
                }
                _ => continue,
            };
            formula = format!("if({test}, {}, {formula})", self.number(column, "target."));
        }
        Some((formula, usual))
    }

    /// Bonuses apply to the target's kind, and to the words of each text column in which one of them turns up.
    fn bonus(&mut self, has_attack: bool) -> Option<String> {
        let stats = self.columns.stats;
        stats.bonuses().next()?;
        let is_about_the_attack = |name: &str| sheet::role(name).is_some_and(|(role, _)| role == Role::AttackType);
        let columns =
            stats.descriptive().map(|stat| self.columns.get(stat)).filter(|column| !is_about_the_attack(column.name));
        let is_bonus_word = |word: &String| stats.find(&format!("vs_{word}")).is_some();
        let classes = Vec::from_iter(columns.filter(|column| column.cells().flat_map(Stat::words).any(is_bonus_word)));
        for column in
            classes.iter().filter(|column| !["class", "type", "tag"].iter().any(|word| column.name.contains(word)))
        {
            self.doubts.push(format!("Does `{}` hold classes? Bonuses apply to its words too.", column.name));
        }
        let lists = Vec::from_iter(["kind".to_owned()].into_iter().chain(classes.iter().map(Column::quoted)));
        let amounts = || stats.bonuses().flat_map(|(stat, _)| self.columns.get(stat).numbers());
        let (are_small, bonus) =
            (amounts().all(|amount| amount <= 3.0), format!("versus(target.{})", lists.join(", target.")));
        if !has_attack && are_small && self.columns.find(Role::HitPoints).is_none() {
            self.doubts.push("The chart's entries are taken as shares of those hit points.".into());
            return Some(format!("100 * {bonus}"));
        } else if has_attack && self.bonuses_are_shares() {
            self.doubts.push("A bonus in per cent raises the damage that is left after armor.".into());
        } else if self.bonus_is_share().any(|is_share| is_share) {
            self.doubts.push("Only some bonuses are in per cent. All are added to the damage, +50% as 0.5.".into());
        } else if has_attack && are_small {
            self.doubts.push("Are the bonuses factors? They are added to the damage.".into());
        }
        Some(bonus)
    }

    /// For each entry of the bonus column: whether it is written as `cavalry +50%`.
    fn bonus_is_share(&self) -> impl Iterator<Item = bool> + use<'a> {
        let cells = self.columns.find_words(Role::Bonus).into_iter().flat_map(|column| column.texts());
        cells.flat_map(|text| {
            sheet::bonuses(&text.written).into_iter().flatten().map(|bonus| text.written[bonus.place].ends_with('%'))
        })
    }

    fn bonuses_are_shares(&self) -> bool {
        let has_own_columns = self.headings.keys().any(|stat| sheet::is_versus(stat));
        !has_own_columns && self.bonus_is_share().reduce(|all, next| all && next) == Some(true)
    }

    fn critical(&mut self) -> Option<String> {
        let chance = self.chance(self.columns.find(Role::CriticalChance)?, false);
        let factor = match self.columns.find(Role::CriticalFactor) {
            Some(column) => {
                let whole = if column.median_above(0.0) > 20.0 { 100.0 } else { 1.0 };
                let factor = divided(self.number(column, ""), whole);
                let median = column.median_above(0.0);
                if median > whole || (median == whole && column.numbers().any(|number| number > whole)) {
                    let has_gaps = column.numbers().any(|number| number < whole);
                    if has_gaps { format!("max(1, {factor})") } else { factor }
                } else {
                    self.doubts.push(format!("`{}` is taken as what a critical hit adds.", column.name));
                    format!("1 + {factor}")
                }
            }
            None => {
                self.doubts.push("No column says what a critical hit does, so it doubles the damage.".into());
                "2".into()
            }
        };
        Some(format!("if(chance({chance}), {factor}, 1)"))
    }
}

/// `pierce` for `pierce_armor` and for `armor_pierce`.
fn armor_type(stat: &str) -> Option<&str> {
    let is_armor = |word: &str| matches!(word, "armor" | "armour" | "defense" | "defence");
    let (first, second) = stat.split_once('_')?;
    let word = if is_armor(second) { first } else { is_armor(first).then_some(second)? };
    (word.chars().all(char::is_alphabetic) && !matches!(word, "bonus" | "type" | "class" | "base")).then_some(word)
}
