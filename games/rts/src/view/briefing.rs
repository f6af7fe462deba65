//! What a person is told before a battle, and after it.

use std::sync::OnceLock;

use sandtable_core::briefing::{Briefing, Debriefing, Fortune};
use sandtable_core::report::counted;

use super::picture::{amount, clock};
use crate::engine::damage::Health;
use crate::engine::{Battle, End};
use crate::geometry::TILE;
use crate::rules::Defeat;
use crate::rules::catalog::Kind;
use crate::rules::spec::{Trait, Weapon};
use crate::session::Session;

/// A larger battle is not played again for its par, since the person would have to wait for that.
const PAR_UNITS: usize = 40;

/// How the bot fares in the person's place. It is played out when it is first asked for.
pub(super) struct Par {
    start: Session,
    words: OnceLock<Option<String>>,
}

impl Par {
    pub(super) fn new(start: Session) -> Self {
        Self { start, words: OnceLock::new() }
    }

    fn words(&self, team: u8) -> Option<&String> {
        let play = || {
            self.start.bot(team).filter(|_| self.start.battle.active_count() <= PAR_UNITS)?;
            let mut session = self.start.clone();
            let (end, battle) = (session.play_out(), &session.battle);
            let fate = match end {
                End::Win(winner) if winner == team => format!("wins in {}, {}", clock(battle), remains(battle, team)),
                End::Win(_) => format!("loses in {}", clock(battle)),
                End::Draw | End::FrameLimit => "draws".into(),
            };
            Some(format!("In your place, the bot {fate}."))
        };
        self.words.get_or_init(play).as_ref()
    }
}

fn remains(battle: &Battle, team: u8) -> String {
    let units =
        battle.active().filter(|(_, unit)| unit.team() == Some(team) && !battle.catalog()[unit.kind].is(Trait::Mine));
    let (count, health) =
        units.fold((0, 0.0), |(count, sum), (_, unit)| (count + 1, sum + amount(unit.health.total())));
    format!("with {} and {} HP left", counted(count, "unit"), f64::ceil(health))
}

pub(super) fn before(session: &Session) -> Briefing {
    let (battle, catalog) = (&session.battle, session.battle.catalog());
    let stake = if battle.battlefield().mode.defeat == Defeat::Buildings { "building" } else { "unit" };
    let Some(team) = session.seats.person() else {
        return Briefing {
            goal: format!("Watch the bots play a full game. A side that has no {stake}s left loses."),
            rules: vec![
                "Workers gather minerals and gas, which pay for buildings and an army.".into(),
                "It is a long game, so press + to speed it up. You can command a skirmish, but not a full game.".into(),
            ],
            ..Briefing::default()
        };
    };
    let shown = battle.active().filter(|&(id, _)| session.seats.shows(battle, id));
    let mut kinds = Vec::from_iter(shown.map(|(_, unit)| (unit.team() != Some(team), unit.kind)));
    kinds.sort_unstable();
    let entry = |same: &[(bool, _)]| {
        let (owner, kind): (_, &Kind) = (if same[0].0 { "enemy" } else { "yours" }, &catalog[same[0].1]);
        let foes = kinds.iter().filter(|(is_enemy, _)| *is_enemy != same[0].0).map(|&(_, foe)| &catalog[foe]);
        (format!("{} {} x{}", kind.symbol(), kind.name, same.len()), format!("{owner}: {}", about(kind, foes)))
    };
    let challenge =
        if session.bot(team).is_some() { " Can you do better than the bot does in your place?" } else { "" };
    Briefing {
        goal: format!("Destroy every enemy {stake} before you lose your own.{challenge}"),
        rules: vec![
            "The battle runs in real time from your first order. Orders work in a pause too.".into(),
            "Orders go to the selected units: at first, all of yours. Click one or drag a box to select fewer. Click the \
             ground to move, or an enemy to attack."
                .into(),
            "A unit cannot fire on the move. To kite, fire, run away while it reloads, and fire again. Keep off the walls."
                .into(),
        ],
        legend: kinds.chunk_by(|a, b| a == b).map(entry).collect(),
        is_contest: true,
    }
}

fn about<'a>(kind: &Kind, foes: impl Iterator<Item = &'a Kind>) -> String {
    let weapon = match kind.weapons.iter().flatten().next() {
        Some(weapon) if weapon.range < TILE => format!("hits for {} at arm's length", harm(kind, weapon, foes)),
        Some(weapon) => format!("hits for {} from {} tiles", harm(kind, weapon, foes), weapon.range / TILE),
        None => "unarmed".into(),
    };
    format!("{} HP, speed {}, {weapon}", amount(kind.hp + kind.shields), amount(kind.speed))
}

/// What an attack at the range of `weapon` takes off these foes, after their size and armor, with their shields up and
/// down. If it can hit none of them, this is the weapon's own figure.
fn harm<'a>(kind: &Kind, weapon: &Weapon, foes: impl Iterator<Item = &'a Kind>) -> String {
    let attacks = foes.filter_map(|foe| Some((kind.weapon_against(foe).filter(|it| it.range == weapon.range)?, foe)));
    let losses = attacks.flat_map(|(weapon, foe)| {
        [0, foe.shields].map(|shields| {
            let ample = Health { hp: i32::MAX - shields, shields };
            ample.total() - ample.after_attack(weapon, foe).total()
        })
    });
    let losses = Vec::from_iter(losses);
    match [losses.iter().min(), losses.iter().max()].map(|loss| loss.copied().map(amount)) {
        [Some(least), Some(most)] if least < most => format!("{least} to {most}"),
        [Some(only), _] => only.to_string(),
        _ => (weapon.hits * weapon.damage).to_string(),
    }
}

pub(super) fn after(session: &Session) -> Option<Debriefing> {
    let (battle, commander) = (&session.battle, session.seats.commander.as_ref()?);
    let (result, mut words) = match battle.end()? {
        End::Win(team) if team == commander.team => {
            (Fortune::Won, format!("You finish in {}, {}.", clock(battle), remains(battle, team)))
        }
        End::Win(team) => (Fortune::Lost, format!("The enemy wins in {}, {}.", clock(battle), remains(battle, team))),
        End::Draw | End::FrameLimit => (Fortune::Neither, super::picture::ending(session)?.words),
    };
    words.extend(commander.par.words(commander.team).map(|par| format!(" {par}")));
    Some(Debriefing { result, words })
}
