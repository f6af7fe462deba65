//! The model of a file with its formulas parsed.

use std::collections::BTreeMap;

use sandtable_core::diagnostic::Key;
use sandtable_core::{Diagnostic, names, path};

use crate::file::{self, File, Formula};
use crate::formula::{Chart, Expr, Op, Parser, Reads, Sources};
use crate::stats::Stats;

const MAX_WEAPONS: usize = 16;
const MAX_EFFECTS: usize = 32;
const MAX_NAMED: usize = 256;

/// A formula's index in [`Model::formulas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FormulaId(u16);

impl FormulaId {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// The fields of `Unit`, `Weapon` and `Effect` are those of the file, where they are explained.
#[derive(Debug)]
pub(crate) struct Model {
    /// Each with its key in the file. Those of `[unit]` come first.
    pub formulas: Vec<(Vec<Key>, Expr)>,
    pub unit: Unit,
    pub weapons: Vec<Weapon>,
    pub effects: Vec<Effect>,
    pub charts: Vec<Chart>,
    pub has_ammo: bool,
    pub reads_state: bool,
}

#[derive(Debug)]
pub(crate) struct Unit {
    pub hp: FormulaId,
    pub shield: FormulaId,
    pub start_hp: Option<FormulaId>,
    pub cost: FormulaId,
    pub speed: FormulaId,
    pub flies: FormulaId,
    pub regen: FormulaId,
    pub shield_regen: FormulaId,
    pub shield_delay: FormulaId,
    pub start: Option<FormulaId>,
}

impl Unit {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = FormulaId> {
        let Self { hp, shield, start_hp, cost, speed, flies, regen, shield_regen, shield_delay, start } = *self;
        [hp, shield, cost, speed, flies, regen, shield_regen, shield_delay].into_iter().chain(start_hp).chain(start)
    }
}

#[derive(Debug)]
pub(crate) struct Weapon {
    pub name: String,
    pub heals: bool,
    pub when: FormulaId,
    /// Its `damage`, or its `heal`.
    pub power: FormulaId,
    pub hit: FormulaId,
    pub strikes: FormulaId,
    pub reload: FormulaId,
    pub range: FormulaId,
    pub min_range: FormulaId,
    pub delay: FormulaId,
    pub splash: FormulaId,
    pub ammo: Option<FormulaId>,
    pub drain: FormulaId,
    /// An effect, and its chance.
    pub applies: Vec<(usize, FormulaId)>,
}

#[derive(Debug)]
pub(crate) struct Effect {
    pub name: String,
    pub seconds: FormulaId,
    pub damage: FormulaId,
    pub speed: FormulaId,
    pub reload: FormulaId,
    pub stuns: FormulaId,
}

impl Model {
    /// Parses every formula. The sources are returned too, to locate errors that show only with some kind's stats.
    pub(super) fn parse(file: &File, stats: &Stats) -> Result<(Self, Sources), Diagnostic> {
        let counts = [
            ("weapons", file.weapons.len(), MAX_WEAPONS),
            ("effects", file.effects.len(), MAX_EFFECTS),
            ("let", file.named.len(), MAX_NAMED),
        ];
        Diagnostic::gather(counts.into_iter().filter(|(_, count, limit)| count > limit).map(|(key, count, limit)| {
            Diagnostic::new(format!("{count} entries are over the limit of {limit}")).at(path![key])
        }))?;
        let effect_names = Vec::from_iter(file.effects.keys().cloned());
        let charts = Vec::from_iter(file.tables.clone());
        let parser = Parser::new(stats, &file.named, &effect_names, &charts);
        let mut builder = Builder { parser, formulas: Vec::new(), diagnostics: Vec::new() };
        for name in file.named.keys() {
            let checked = builder.parser.check_named(name);
            builder.diagnostics.extend(checked.err());
        }
        let unit = builder.unit(&file.unit);
        let weapons: Vec<Weapon> =
            file.weapons.iter().map(|(name, weapon)| builder.weapon(name, weapon, &effect_names)).collect();
        let effects = file.effects.iter().map(|(name, effect)| builder.effect(name, effect)).collect();

        let Builder { parser: Parser { sources, .. }, formulas, diagnostics } = builder;
        Diagnostic::gather(diagnostics)?;
        let has_ammo = weapons.iter().any(|weapon| weapon.ammo.is_some());
        let reads_state = formulas.iter().any(|(_, expr)| expr.any(&|op| matches!(op, Op::Now(..))));
        Ok((Self { formulas, unit, weapons, effects, charts, has_ammo, reads_state }, sources))
    }

    pub(super) fn path(&self, formula: FormulaId) -> Vec<Key> {
        self.formulas[formula.index()].0.clone()
    }
}

struct Builder<'a> {
    parser: Parser<'a>,
    formulas: Vec<(Vec<Key>, Expr)>,
    diagnostics: Vec<Diagnostic>,
}

impl Builder<'_> {
    /// Parses a formula and returns its id. After an error the model is thrown away, so the id need not be a real one.
    fn add(&mut self, table: &[Key], key: &str, formula: &Formula, reads: Reads) -> FormulaId {
        let (id, path) = (FormulaId(self.formulas.len() as u16), [table, &[key.into()]].concat());
        match self.parser.parse(path.clone(), formula, reads) {
            Ok(expr) => self.formulas.push((path, expr)),
            // An error in a `[let]` comes up again in each formula that reads it, and is reported only once.
            Err(diagnostic) if self.diagnostics.contains(&diagnostic) => {}
            Err(diagnostic) => self.diagnostics.push(diagnostic),
        }
        id
    }

    fn required(&mut self, table: &[Key], key: &str, formula: Option<&Formula>, reads: Reads) -> FormulaId {
        if formula.is_none() {
            let advice = format!("add a number or a formula, such as {key} = \"{key}\"");
            self.diagnostics.push(Diagnostic::new(format!("`{key}` is missing")).advise(advice).at(table.to_vec()));
        }
        self.add(table, key, formula.unwrap_or(&Formula::Whole(1)), reads)
    }

    fn unit(&mut self, unit: &file::Unit) -> Unit {
        let table = path!["unit"];
        let hp = self.required(&table, "hp", unit.hp.as_ref(), Reads::OwnStats);
        let mut add = |key, formula| self.add(&table, key, formula, Reads::OwnStats);
        Unit {
            hp,
            shield: add("shield", &unit.shield),
            start_hp: unit.start_hp.as_ref().map(|formula| add("start_hp", formula)),
            cost: add("cost", &unit.cost),
            speed: add("speed", &unit.speed),
            flies: add("flies", &unit.flies),
            regen: add("regen", &unit.regen),
            shield_regen: add("shield_regen", &unit.shield_regen),
            shield_delay: add("shield_delay", &unit.shield_delay),
            start: unit.start.as_ref().map(|formula| add("start", formula)),
        }
    }

    fn weapon(&mut self, name: &String, weapon: &file::Weapon, effects: &[String]) -> Weapon {
        let table = path!["weapons", name];
        if weapon.heal.is_some() && weapon.damage != Formula::Whole(0) {
            let diagnostic = Diagnostic::new("a weapon has both `damage` and `heal`").advise("make it two weapons");
            self.diagnostics.push(diagnostic.at(table.clone()));
        }
        let applies = self.applies(name, &weapon.applies, effects);
        let mut add = |key, formula, reads| self.add(&table, key, formula, reads);
        Weapon {
            name: name.clone(),
            heals: weapon.heal.is_some(),
            when: add("when", &weapon.when, Reads::Target),
            power: match &weapon.heal {
                Some(heal) => add("heal", heal, Reads::Target),
                None => add("damage", &weapon.damage, Reads::Target),
            },
            hit: add("hit", &weapon.hit, Reads::Target),
            strikes: add("strikes", &weapon.strikes, Reads::Target),
            reload: add("reload", &weapon.reload, Reads::OwnState),
            range: add("range", &weapon.range, Reads::OwnState),
            min_range: add("min_range", &weapon.min_range, Reads::OwnState),
            delay: add("delay", &weapon.delay, Reads::Target),
            splash: add("splash", &weapon.splash, Reads::Target),
            ammo: weapon.ammo.as_ref().map(|ammo| add("ammo", ammo, Reads::OwnState)),
            drain: add("drain", &weapon.drain, Reads::Dealt),
            applies,
        }
    }

    fn applies(
        &mut self,
        weapon: &String,
        chances: &BTreeMap<String, Formula>,
        effects: &[String],
    ) -> Vec<(usize, FormulaId)> {
        let (table, mut applies) = (path!["weapons", weapon, "applies"], Vec::new());
        for (name, chance) in chances {
            match effects.iter().position(|effect| effect == name) {
                Some(effect) => applies.push((effect, self.add(&table, name, chance, Reads::Target))),
                None => {
                    let mut diagnostic = names::unknown("effect", name, effects.iter().map(String::as_str));
                    diagnostic.advice.get_or_insert(format!("add a table [effects.{}]", names::clipped(name)));
                    self.diagnostics.push(diagnostic.at(path!["weapons", weapon, "applies", name]));
                }
            }
        }
        applies
    }

    fn effect(&mut self, name: &String, effect: &file::Effect) -> Effect {
        let table = path!["effects", name];
        if ["hp", "shield", "army", "distance", "dealt"].contains(&name.as_str()) {
            let diagnostic =
                Diagnostic::new(format!("`now.{name}` already has a meaning")).advise("give the effect another name");
            self.diagnostics.push(diagnostic.at(table.clone()));
        }
        let seconds = self.required(&table, "seconds", effect.seconds.as_ref(), Reads::Target);
        let mut add = |key, formula| self.add(&table, key, formula, Reads::Target);
        Effect {
            name: name.clone(),
            seconds,
            damage: add("damage", &effect.damage),
            speed: add("speed", &effect.speed),
            reload: add("reload", &effect.reload),
            stuns: add("stuns", &effect.stuns),
        }
    }
}
