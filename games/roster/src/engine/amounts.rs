//! The value of a formula in battle.

use super::{Battle, UnitId};
use crate::formula::{Context, Expr, State, Who, World, evaluate};
use crate::rules::{FormulaId, Rules};

impl Battle {
    /// The value of a formula for one unit against another. For most formulas it is simply read from a table.
    #[inline(always)]
    pub(super) fn amount(&mut self, rules: &Rules, formula: FormulaId, id: UnitId, target: UnitId) -> f64 {
        self.amount_after_dealing(0, rules, formula, id, target)
    }

    /// The same, where `now.dealt` is this many thousandths.
    #[inline(always)]
    pub(super) fn amount_after_dealing(
        &mut self,
        dealt: i64,
        rules: &Rules,
        formula: FormulaId,
        id: UnitId,
        target: UnitId,
    ) -> f64 {
        let unit = self.unit(id);
        let entry = rules.side(unit.army()).entry(formula, unit.kind(), self.unit(target).kind());
        match &entry.formula {
            None => entry.mean,
            Some(expr) => self.evaluate(rules, expr, [id, target], dealt),
        }
    }

    /// Rolls for something with this chance. A certain outcome draws no random number.
    #[inline]
    pub(super) fn happens(&mut self, id: UnitId, chance: f64) -> bool {
        chance >= 1.0 || (chance > 0.0 && self.unit_mut(id).rolls.chance(chance))
    }

    #[inline(never)]
    fn evaluate(&mut self, rules: &Rules, expr: &Expr, units: [UnitId; 2], dealt: i64) -> f64 {
        let kinds = units.map(|id| self.unit(id).kind());
        let context = Context { stats: &rules.stats, charts: &rules.model.charts, kinds };
        // Any error that the stats alone could cause was already refused when the roster was loaded.
        evaluate(expr, context, &mut Moment { battle: self, rules, units, dealt }).unwrap_or(0.0)
    }
}

/// The battle as a formula sees it.
struct Moment<'a> {
    battle: &'a mut Battle,
    rules: &'a Rules,
    /// The unit, which makes all the rolls, and its target.
    units: [UnitId; 2],
    dealt: i64,
}

impl World for Moment<'_> {
    fn now(&mut self, who: Who, state: State) -> f64 {
        let (battle, id) = (&*self.battle, self.units[who as usize]);
        let snapshot = |id| battle.unit(id).snapshot(battle.now);
        match state {
            State::Hp => snapshot(id).hp as f64 / 1000.0,
            State::Shield => snapshot(id).shield as f64 / 1000.0,
            State::Army => battle.unit(id).army() as f64 + 1.0,
            State::Distance if !self.rules.has_field() => 1.0,
            State::Distance => {
                let [own, target] = self.units.map(|id| snapshot(id).tile);
                f64::from(own.exact_distance_squared(target)).sqrt()
            }
            State::Dealt => self.dealt as f64 / 1000.0,
            State::Effect(effect) => u8::from(battle.affliction(self.rules, id, effect).holds_at(battle.now)).into(),
        }
    }

    fn roll(&mut self, count: u32, sides: u32) -> f64 {
        let rolls = &mut self.battle.unit_mut(self.units[0]).rolls;
        (0..count).map(|_| 1 + rolls.below(sides.into())).sum::<u64>() as f64
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.battle.happens(self.units[0], probability)
    }
}
