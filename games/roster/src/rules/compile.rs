//! From a file to [`Rules`]: which kind can use which weapon on which, and what is wrong with that.

use sandtable_core::{Diagnostic, grid, path};

use super::problems::{Oddity, Problems};
use super::table::Table;
use super::{
    Arm, Entry, FormulaId, MAX_HP, MAX_STRIKES, Map, Model, Rules, Side, SimpleStrike, Space, Use, milliseconds,
    thousandths_up,
};
use super::{tactics, usage};
use crate::engine::MAX_GAP;
use crate::file::{Field, File};
use crate::formula::{AtRest, Op, State, Who};
use crate::geometry::Reach;
use crate::phrases::some_of;
use crate::stats::Stats;

impl Rules {
    pub(crate) fn compile(file: &File, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let stats = Stats::new(&file.kinds, warnings)?;
        let has_field = file.rules.field == Field::Open;
        let mut problems = Problems::default();
        let compiled = Model::parse(file, &stats).and_then(|(model, sources)| {
            let reads_army = |op: &Op| *op == Op::Now(Who::Own, State::Army);
            let armies = if model.formulas.iter().any(|(_, expr)| expr.any(&reads_army)) { 2 } else { 1 };
            let sides = Vec::from_iter((0..armies).map(|army| side(&model, &stats, army, has_field, &mut problems)));
            Diagnostic::gather(problems.errors(&stats, &model, &sources)).map(|()| (model, sides))
        });
        let (((model, sides), tactics), space) =
            Diagnostic::both(Diagnostic::both(compiled, tactics::read(&stats)), space(file))?;
        warnings.extend(problems.warnings(&stats, &model));
        let spaces = file.rules.map.as_deref().and_then(|text| grid::spaces_for_floor(text, &["."]));
        warnings.extend(spaces.map(|warning| warning.at(path!["rules", "map"])));
        warnings.extend(usage::warnings(&stats, &model));
        let rules = Self {
            unused: usage::unused_stats(&stats, &model),
            stats,
            model,
            sides,
            tactics,
            space,
            time_limit_ms: milliseconds(file.rules.time_limit),
            friendly_fire: file.rules.friendly_fire,
        };
        warnings.extend(rules.harmless_kinds());
        Ok(rules)
    }

    fn harmless_kinds(&self) -> Option<Diagnostic> {
        let is_harmless =
            |kind: &usize| self.can_stand(*kind) && self.sides.iter().all(|side| side.arms[*kind].is_empty());
        let kinds = Vec::from_iter((0..self.kinds().len()).filter(is_harmless).map(|kind| &self.kinds()[kind]));
        (!kinds.is_empty()).then(|| Diagnostic::new(format!("{} can hurt or heal nobody", some_of(&kinds))))
    }
}

fn space(file: &File) -> Result<Space, Diagnostic> {
    let here = |diagnostic: Diagnostic| diagnostic.at(path!["rules", "map"]);
    match (file.rules.field, &file.rules.map) {
        (Field::None, None) => Ok(Space::None),
        (Field::None, Some(_)) => {
            Err(here(Diagnostic::new("there is a map, but no field").advise("write field = \"open\"")))
        }
        (Field::Open, None) => Ok(Space::Open),
        (Field::Open, Some(text)) => Map::read(text).map(Space::Map).map_err(here),
    }
}

fn side(model: &Model, stats: &Stats, army: usize, has_field: bool, problems: &mut Problems) -> Side {
    let mut tables: Vec<Table> = Vec::new();
    for (index, (_, expr)) in model.formulas.iter().enumerate() {
        // The tables of `hp` and `shield` come first, and only later formulas can read them through `now`.
        let mean =
            |formula: FormulaId, kind| tables.get(formula.index()).map_or(0.0, |table| table.get(kind, kind).mean);
        let adjacent = |kinds: [usize; 2]| {
            let [hp, shield] = [model.unit.hp, model.unit.shield].map(|formula| kinds.map(|kind| mean(formula, kind)));
            AtRest { hp, shield, army, distance: 1.0 }
        };
        let weapon =
            model.weapons.iter().find(|it| [it.power, it.hit, it.strikes].iter().any(|id| id.index() == index));
        let ranges =
            weapon.filter(|_| has_field && expr.any(&|op| matches!(op, Op::Now(_, State::Distance)))).map(|weapon| {
                Table::compile(&model.formulas[weapon.range.index()].1, stats, &model.charts, army, &adjacent)
            });
        let at_rest = |kinds @ [kind, _]: [usize; 2]| AtRest {
            distance: ranges.as_ref().map_or(1.0, |ranges| ranges.get(kind, kind).mean.max(1.0)),
            ..adjacent(kinds)
        };
        tables.push(Table::compile(expr, stats, &model.charts, army, &at_rest));
    }
    let mut checker = Checker { model, tables: &tables, has_field, problems };
    let standing: Vec<bool> = (0..stats.kinds.len()).map(|kind| checker.unit(kind)).collect();
    let arms_of = |kind: usize| {
        let weapons = (0..model.weapons.len()).filter(|_| standing[kind]);
        weapons.filter_map(|weapon| checker.arm(weapon, kind, &standing)).collect()
    };
    let arms = (0..stats.kinds.len()).map(arms_of).collect();
    Side { tables, arms }
}

/// Reads just the entries that a battle can come to need, and notes what is wrong with them. That is why an unarmed
/// kind may leave its attack speed empty, even if the reload is `1 / attack_speed`.
struct Checker<'a> {
    model: &'a Model,
    tables: &'a [Table],
    has_field: bool,
    problems: &'a mut Problems,
}

impl<'a> Checker<'a> {
    fn read(&mut self, formula: FormulaId, kind: usize, target: Option<usize>) -> &'a Entry {
        let table = &self.tables[formula.index()];
        for problem in table.problems(kind, target.unwrap_or(kind)) {
            self.problems.add(problem, kind, target);
        }
        table.get(kind, target.unwrap_or(kind))
    }

    /// Reads a formula for which a value below 0 makes no sense.
    fn amount(&mut self, formula: FormulaId, kind: usize, target: Option<usize>) -> &'a Entry {
        let entry = self.read(formula, kind, target);
        self.note_if(entry.mean < 0.0, formula, Oddity::Negative, kind);
        entry
    }

    fn chance(&mut self, formula: FormulaId, kind: usize, target: usize) -> &'a Entry {
        let entry = self.read(formula, kind, Some(target));
        self.note_if(entry.mean >= 2.0, formula, Oddity::ChanceInPerCent, kind);
        entry
    }

    fn note_if(&mut self, is_odd: bool, formula: FormulaId, oddity: Oddity, kind: usize) {
        if is_odd {
            self.problems.note(formula, oddity, kind);
        }
    }

    /// Whether the kind has hit points.
    fn unit(&mut self, kind: usize) -> bool {
        let unit = &self.model.unit;
        if self.read(unit.hp, kind, None).mean <= 0.0 {
            self.problems.note(unit.hp, Oddity::NoHitPoints, kind);
            return false;
        }
        for formula in unit.formulas() {
            let mean = self.amount(formula, kind, None).mean;
            self.note_if(mean > MAX_HP, formula, Oddity::OverLimit(MAX_HP as u64), kind);
        }
        true
    }

    fn arm(&mut self, index: usize, kind: usize, standing: &[bool]) -> Option<Arm> {
        let weapon = &self.model.weapons[index];
        let mut arm = Arm {
            weapon: index,
            heals: weapon.heals,
            uses: Box::default(),
            reach: Reach::EVERYWHERE,
            is_conditional: false,
            reload_ms: None,
            simple_strikes: None,
        };
        let use_on =
            |(target, &stands): (usize, &bool)| if stands { self.use_on(&mut arm, kind, target) } else { Use::Never };
        arm.uses = standing.iter().enumerate().map(use_on).collect();
        if arm.uses.iter().all(|usage| *usage == Use::Never) {
            return None;
        }
        if weapon.ammo.is_some_and(|ammo| !self.amount(ammo, kind, None).can_be_positive) {
            return None;
        }
        let reload = self.read(weapon.reload, kind, None);
        arm.reload_ms = reload.formula.is_none().then(|| milliseconds(reload.mean).max(1));
        arm.simple_strikes = (0..standing.len()).map(|target| self.simple_strike(&arm, kind, target)).collect();
        if !reload.can_be_positive {
            self.problems.note(weapon.reload, Oddity::NoReload, kind);
            return None;
        }
        if self.has_field {
            let [range, min_range] = [weapon.range, weapon.min_range].map(|formula| self.amount(formula, kind, None));
            arm.reach = Reach::of_weapon(range.mean, min_range.mean);
            arm.is_conditional |= range.formula.is_some() || min_range.formula.is_some();
            self.note_if(arm.reach.tiles() >= MAX_GAP, weapon.range, Oddity::RangeInPixels, kind);
        }
        Some(arm)
    }

    fn use_on(&mut self, arm: &mut Arm, kind: usize, target: usize) -> Use {
        let (weapon, against) = (&self.model.weapons[arm.weapon], Some(target));
        let when = self.read(weapon.when, kind, against);
        if when.is_always(0.0) {
            return Use::Never;
        }
        let mut usage = match self.read(weapon.power, kind, against).can_be_positive {
            true if weapon.heals => Use::Affects,
            true => Use::Harms,
            false => Use::Never,
        };
        for &(effect, chance) in &weapon.applies {
            if self.chance(chance, kind, target).can_be_positive {
                usage = usage.max(self.effect_on(effect, kind, target));
            }
        }
        if usage == Use::Never || !self.chance(weapon.hit, kind, target).can_be_positive {
            return Use::Never;
        }
        let strikes = self.amount(weapon.strikes, kind, against);
        self.note_if(strikes.mean > MAX_STRIKES, weapon.strikes, Oddity::OverLimit(MAX_STRIKES as u64), kind);
        if !strikes.can_be_positive {
            return Use::Never;
        }
        for extra in [weapon.delay, weapon.splash, weapon.drain] {
            self.amount(extra, kind, against);
        }
        arm.is_conditional |= when.formula.is_some();
        if weapon.heals { Use::Affects } else { usage }
    }

    fn simple_strike(&self, arm: &Arm, kind: usize, target: usize) -> Option<SimpleStrike> {
        let weapon = &self.model.weapons[arm.weapon];
        let entry = |formula: FormulaId| self.tables[formula.index()].get(kind, target);
        let mut extras =
            weapon.applies.iter().map(|(_, chance)| *chance).chain([weapon.delay, weapon.splash, weapon.drain]);
        let is_simple = !arm.heals
            && entry(weapon.strikes).is_always(1.0)
            && extras.all(|formula| entry(formula).is_always(0.0))
            && [weapon.hit, weapon.power].iter().all(|&formula| entry(formula).formula.is_none());
        let strike = SimpleStrike { chance: entry(weapon.hit).mean, damage: thousandths_up(entry(weapon.power).mean) };
        (is_simple || !arm.suits(target)).then_some(strike)
    }

    fn effect_on(&mut self, effect: usize, kind: usize, target: usize) -> Use {
        let effect = &self.model.effects[effect];
        let [seconds, damage, ..] = [effect.seconds, effect.damage, effect.speed, effect.reload, effect.stuns]
            .map(|formula| self.amount(formula, kind, Some(target)));
        let ends_before_it_hurts = seconds.formula.is_none() && milliseconds(seconds.mean) < 1000;
        match (seconds.can_be_positive, damage.can_be_positive && !ends_before_it_hurts) {
            (false, _) => Use::Never,
            (true, false) => Use::Affects,
            (true, true) => Use::Harms,
        }
    }
}
