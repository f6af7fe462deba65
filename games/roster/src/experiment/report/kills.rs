//! Hits and seconds to kill, which need no battle.

use sandtable_core::report::{Cell, Section, counted};

use super::Matrix;
use crate::Scenario;
use crate::phrases::rounded;
use crate::rules::{Arm, Rules, Use, milliseconds, thousandths, thousandths_up};

/// What it takes one unit to kill another that does nothing, with its best weapon.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kill {
    pub hits: u64,
    /// It allows for misses, and the first attack comes at 0 seconds.
    pub seconds: f64,
    /// The range of that weapon, in tiles.
    pub range: f64,
    pub splashes: bool,
}

impl Kill {
    /// `army` is the attacker's army. The result is `None` if the attacker cannot hurt the target.
    pub(super) fn of(rules: &Rules, army: usize, kind: usize, target: usize) -> Option<Self> {
        let side = rules.side(army);
        let arm = match rules.best_arm(army, kind, target)? {
            (arm, rate) if rate > 0.0 => arm,
            _ => side.arms[kind].iter().find(|arm| arm.uses[target] == Use::Harms)?,
        };
        let (weapon, unit) = (&rules.model.weapons[arm.weapon], &rules.model.unit);
        let mean = |formula| side.mean(formula, kind, target);
        let health: i64 = [unit.hp, unit.shield]
            .iter()
            .map(|&formula| thousandths(rules.side(1 - army).own_mean(formula, target)))
            .sum();
        let (range, splashes) = (mean(weapon.range).max(1.0), rules.has_field() && mean(weapon.splash) > 0.0);
        let damage = thousandths_up(mean(weapon.power));
        if damage == 0 {
            let (hits, seconds) = by_effect(rules, army, arm, [kind, target], health)?;
            return Some(Self { hits, seconds, range, splashes });
        }
        let hits = health.unsigned_abs().div_ceil(damage.unsigned_abs());
        let chance = mean(weapon.hit).min(1.0);
        let attacks = hits as f64 / chance / mean(weapon.strikes);
        let attacks = if chance == 1.0 { libm::ceil(attacks - 1e-9) } else { attacks };
        let seconds = (attacks - 1.0).max(0.0) * f64::from(milliseconds(mean(weapon.reload)).max(1)) / 1000.0;
        seconds.is_finite().then_some(Self { hits, seconds, range, splashes })
    }

    pub(super) fn hits_in_words(&self) -> String {
        counted(self.hits, "hit")
    }
}

/// For a weapon that hurts only by an effect: how often the effect must be applied, and the seconds to kill if it
/// never lapses.
fn by_effect(rules: &Rules, army: usize, arm: &Arm, [kind, target]: [usize; 2], health: i64) -> Option<(u64, f64)> {
    let mean = |formula| rules.side(army).mean(formula, kind, target);
    let applied = rules.model.weapons[arm.weapon].applies.iter().filter(|(_, chance)| mean(*chance) > 0.0);
    let effect = applied
        .map(|(effect, _)| &rules.model.effects[*effect])
        .max_by_key(|effect| thousandths_up(mean(effect.damage)))?;
    let (damage, ticks) =
        (thousandths_up(mean(effect.damage)).unsigned_abs(), u64::from(milliseconds(mean(effect.seconds)) / 1000));
    let seconds = (damage > 0 && ticks > 0).then(|| health.unsigned_abs().div_ceil(damage))?;
    Some((seconds.div_ceil(ticks), seconds as f64))
}

pub(super) fn cell(kill: Option<Kill>) -> Cell {
    let seconds = |kill: Kill| {
        if kill.seconds < 9.95 {
            rounded(libm::round(kill.seconds * 10.0) / 10.0)
        } else {
            format!("{:.0}", kill.seconds)
        }
    };
    kill.map_or(Cell::text("-"), |kill| Cell::number(kill.hits as f64, format!("{}/{}", kill.hits, seconds(kill))))
}

pub(super) fn note(rules: &Rules) -> String {
    let side = if rules.sides_differ() { " The row's unit is in army 1." } else { "" };
    let effects = if rules.model.effects.is_empty() {
        ""
    } else {
        " Damage from effects is counted only for a weapon that deals no other."
    };
    format!(
        "A cell such as 4/18 means that one unit of the row's kind kills one of the column's in 4 hits, which take 18 \
         seconds, allowing for misses. A dash means that it cannot hurt one that is at full health.{effects}{side}"
    )
}

pub(super) fn sections(scenario: &Scenario, kinds: &[usize]) -> Vec<Section> {
    let row = |&kind: &usize| kinds.iter().map(|&target| cell(Kill::of(&scenario.rules, 0, kind, target))).collect();
    let matrix = Matrix {
        title: "Hits and seconds to kill",
        note: note(&scenario.rules),
        extra_columns: Vec::new(),
        names: kinds.iter().map(|&kind| scenario.label(kind).to_owned()).collect(),
        rows: kinds.iter().map(row).collect(),
    };
    matrix.sections()
}
