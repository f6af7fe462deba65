//! A battle in words: the log, and what one unit is doing.

use sandtable_core::Events;

use crate::engine::{End, Event, UnitId};
use crate::phrases::rounded;
use crate::session::Session;

/// Rounded up to a tenth, so that a living unit never shows none.
pub(super) fn shown_points(thousandths: i64) -> f64 {
    ((thousandths + 99) / 100) as f64 / 10.0
}

fn amount(thousandths: i64) -> String {
    rounded(thousandths as f64 / 1000.0)
}

pub(super) fn verdict(end: End) -> String {
    match end {
        End::Win(army) => format!("army {} wins", army + 1),
        End::Draw => "a draw: both armies have fallen".into(),
        End::Stalemate => "a stalemate: nobody can do any more harm".into(),
        End::Limit => "both armies stand at the time limit".into(),
    }
}

impl Session {
    pub(super) fn name(&self, id: UnitId) -> String {
        format!("{} {}", self.scenario.label(self.battle.unit(id).kind()), id + 1)
    }

    fn effect_name(&self, effect: usize) -> &str {
        &self.scenario.rules.model.effects[effect].name
    }

    pub(crate) fn log(&self, event: Event, events: &mut Events) {
        let name = |id| self.name(id);
        let (what, piece, text) = match event {
            Event::Missed { by, target } => ("missed", by, format!("{} misses {}", name(by), name(target))),
            Event::Hit { by, target, amount: damage } => {
                ("damaged", target, format!("{} hits {} for {}", name(by), name(target), amount(damage)))
            }
            Event::Healed { by, target, amount: healed } if by == target => {
                ("healed", target, format!("{} drains {}", name(by), amount(healed)))
            }
            Event::Healed { by, target, amount: healed } => {
                ("healed", target, format!("{} heals {} by {}", name(by), name(target), amount(healed)))
            }
            Event::Afflicted { by, target, effect } => {
                ("affected", target, format!("{} puts {} on {}", name(by), self.effect_name(effect), name(target)))
            }
            Event::Suffered { target, effect, amount: damage } => (
                "damaged",
                target,
                format!("{} takes {} from {}", name(target), amount(damage), self.effect_name(effect)),
            ),
            Event::Died(id) => ("died", id, format!("{} dies", name(id))),
        };
        events.emit(what, Some(piece.into()), || text);
    }

    pub(super) fn note(&self, id: UnitId) -> String {
        let unit = self.battle.unit(id);
        let shield = (unit.full_shield > 0).then(|| format!("shield {}", amount(unit.shield_at(self.battle.now()))));
        let flies = unit.flies.then(|| "flies".to_owned());
        let effects = self.battle.effects_on(id).map(|effect| self.effect_name(effect).to_owned());
        Vec::from_iter(shield.into_iter().chain(flies).chain(effects)).join(", ")
    }

    pub(super) fn explanation(&self, id: UnitId, target: Option<UnitId>) -> Vec<String> {
        let (unit, rules) = (self.battle.unit(id), &self.scenario.rules);
        let mut lines = vec![format!("Army {}, with the stance {}.", unit.army() + 1, self.battle.stance(id).name())];
        let side = rules.side(unit.army());
        for arm in &side.arms[unit.kind()] {
            let weapon = &rules.model.weapons[arm.weapon];
            let range = if rules.has_field() {
                format!(", range {}", rounded(side.own_mean(weapon.range, unit.kind()).max(1.0)))
            } else {
                String::new()
            };
            lines.push(format!(
                "Weapon {}: reload {} s{range}.",
                weapon.name,
                rounded(side.own_mean(weapon.reload, unit.kind()))
            ));
        }
        lines.extend(target.map(|target| format!("Its target is {}.", self.name(target))));
        let wait_ms = unit.loaded_at.saturating_sub(self.battle.now());
        lines.push(match wait_ms {
            _ if side.arms[unit.kind()].is_empty() => "It can hurt or heal nobody, and follows its army.".into(),
            0 => "It is loaded.".into(),
            _ => format!("It is loaded in {} s.", rounded(f64::from(wait_ms) / 1000.0)),
        });
        lines
    }
}
