//! The cause of a surprising duel, read from what its two units did.

use sandtable_core::experiment::MetricKind;
use sandtable_core::report::format_value;

use crate::engine::conduct::{Conduct, Count};
use crate::rules::Kind;

/// Those that a kind's card tells least about come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Dodged,
    TooClose,
    OutOfZone,
    Flees,
    StruckFirst,
    Siege,
    Shield,
    Misses,
    Ring,
    Explodes,
    Unseen,
    DiesFirst,
    Unarmed,
    Hidden,
    Layer,
}

impl Cause {
    /// Its name in JSON.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Dodged => "dodged",
            Self::TooClose => "too_close",
            Self::OutOfZone => "out_of_zone",
            Self::Flees => "flees",
            Self::StruckFirst => "struck_first",
            Self::Siege => "siege",
            Self::Shield => "shield",
            Self::Misses => "misses",
            Self::Ring => "ring",
            Self::Explodes => "explodes",
            Self::Unseen => "unseen",
            Self::DiesFirst => "dies_first",
            Self::Unarmed => "unarmed",
            Self::Hidden => "hidden",
            Self::Layer => "layer",
        }
    }
}

/// One of the two units, over some duels.
#[derive(Clone, Copy)]
pub(super) struct Duelist<'a> {
    pub kind: &'a Kind,
    pub conduct: &'a Conduct,
}

impl Duelist<'_> {
    fn share(self, part: Count, whole: Count) -> String {
        format_value(MetricKind::Share, self.conduct.share(part, whole).unwrap_or(0.0))
    }

    /// The frames that this many of its attacks take.
    fn frames_of(self, attacks: Count) -> u64 {
        self.conduct[attacks] * (u64::from(self.kind.stats.cooldown) + 1)
    }
}

/// On paper, the frame in which `attacker` kills `victim` if it hits whenever its cooldown allows.
pub(super) fn frames_to_kill(attacker: &Kind, victim: &Kind) -> Option<u64> {
    let is_armed = attacker.stats.annihilates || (attacker.stats.ap > 0 && attacker.zone.reach().is_some());
    let hit = match attacker.stats.annihilates {
        _ if victim.stats.impervious => 1,
        true => victim.stats.hp,
        false => attacker.stats.ap.saturating_sub(victim.stats.armor).max(1),
    };
    let hits = u64::from(victim.stats.hp.div_ceil(hit));
    (is_armed && attacker.hits_layer(victim.stats.flies))
        .then(|| 1 + (hits - 1) * (u64::from(attacker.stats.cooldown) + 1))
}

/// Why `me` dealt no damage, as a clause. It is `None` if it did deal some in these duels.
pub(super) fn of_no_damage(me: Duelist<'_>, rival: Duelist<'_>) -> Option<(Cause, String)> {
    let (did, stats, name) = (me.conduct, &me.kind.stats, &rival.kind.name);
    if rival.conduct[Count::Wounds] > 0 {
        return None;
    }
    let in_sight = did[Count::Frames] - did[Count::Blind];
    let of_sight = |count: Count| format_value(MetricKind::Share, did[count] as f64 / in_sight.max(1) as f64);
    let most = [Count::ChangingMode, Count::Fleeing, Count::OutOfZone, Count::TooClose]
        .into_iter()
        .max_by_key(|&count| did[count])?;
    let always_dies = did[Count::Deaths] == did[Count::Units] && did[Count::Burns] == 0;
    Some(if !me.kind.hits_layer(rival.kind.stats.flies) {
        (Cause::Layer, format!("it does not hit {} units", if rival.kind.stats.flies { "air" } else { "ground" }))
    } else if me.kind.threat == 0 {
        (Cause::Unarmed, if stats.ap == 0 { "its AP is 0" } else { "it has no zone to aim at" }.into())
    } else if did[Count::Absorbed] > 0 {
        (Cause::Shield, "a shield takes the only hit that it lands".into())
    } else if did[Count::Shots] > 0 && did[Count::TooClose] > me.frames_of(Count::Shots) {
        let frames = format!("{} of the frames in which it sees {name}", of_sight(Count::TooClose));
        (Cause::TooClose, format!("its few shots miss, and the enemy is inside its minimum range for {frames}"))
    } else if 2 * did[Count::Dodged] > did[Count::Shots] {
        (Cause::Dodged, format!("{name} keeps moving, so every shot lands on a tile that it is not on"))
    } else if did[Count::Shots] > 0 {
        (
            Cause::Misses,
            format!("every {} lands too far from {name}", if me.kind.can_explode() { "blast" } else { "shot" }),
        )
    } else if in_sight == 0 && rival.kind.stats.hidden && !stats.triggered {
        (Cause::Hidden, "it never sees a hidden unit".into())
    } else if always_dies && (did[Count::Frames] == did[Count::Units] || most == Count::ChangingMode) {
        (Cause::DiesFirst, "it dies before it can attack".into())
    } else if me.kind.zone.reach().is_none() {
        (Cause::Unseen, "nothing sets it off".into())
    } else if in_sight == 0 {
        (Cause::Unseen, format!("no enemy comes within its vision of {}", stats.vision))
    } else {
        let frames = format!("{} of the frames in which it sees {name}", of_sight(most));
        match most {
            Count::TooClose => {
                (Cause::TooClose, format!("it never fires, with the enemy inside its minimum range for {frames}"))
            }
            Count::OutOfZone => {
                (Cause::OutOfZone, format!("it never fires, with the enemy outside its zone for {frames}"))
            }
            Count::Fleeing => (Cause::Flees, format!("it never fires, and flees for {frames}")),
            _ => (Cause::Siege, format!("it never fires, and is entering siege mode for {frames}")),
        }
    })
}

/// Why `me` lost these duels, as a clause: whatever cost it the most frames of fire, beyond what it cost the winner.
pub(super) fn of_defeat(me: Duelist<'_>, winner: Duelist<'_>) -> Option<(Cause, String)> {
    let (did, name) = (me.conduct, &winner.kind.name);
    if 2 * did[Count::Explosions] > did[Count::Deaths] {
        let share = me.share(Count::Explosions, Count::Deaths);
        return Some((Cause::Explodes, format!("it blows itself up in {share} of the duels that it loses")));
    }
    if did[Count::Burns] > did[Count::Wounds] {
        let share = did[Count::Burns] as f64 / (did[Count::Burns] + did[Count::Wounds]) as f64;
        return Some((
            Cause::Ring,
            format!("the ring deals {} of the damage that it takes", format_value(MetricKind::Share, share)),
        ));
    }
    let frames_lost = |[unit, other]: [Duelist<'_>; 2], cause: Cause| match cause {
        Cause::Dodged => unit.frames_of(Count::Misses),
        Cause::TooClose => unit.conduct[Count::TooClose],
        Cause::OutOfZone => unit.conduct[Count::OutOfZone],
        Cause::Flees => unit.conduct[Count::Fleeing],
        Cause::Shield => unit.frames_of(Count::Absorbed),
        Cause::Unseen => unit.conduct[Count::Blind].saturating_sub(other.conduct[Count::OutOfZone]),
        Cause::StruckFirst => unit.conduct[Count::ChangingMode],
        _ => {
            // A hit that counts double saves the other an attack. Of that time, it loses the part that it fires in.
            let saved = unit.conduct[Count::HitsTakenInSiege] * (u64::from(other.kind.stats.cooldown) + 1);
            saved.saturating_mul(unit.frames_of(Count::Shots)) / unit.conduct[Count::Frames].max(1)
        }
    };
    let causes = [
        Cause::Shield,
        Cause::Siege,
        Cause::StruckFirst,
        Cause::Unseen,
        Cause::Flees,
        Cause::OutOfZone,
        Cause::TooClose,
        Cause::Dodged,
    ];
    let excess = |cause| (cause, frames_lost([me, winner], cause).saturating_sub(frames_lost([winner, me], cause)));
    let (cause, _) =
        causes.map(excess).into_iter().filter(|&(_, frames)| frames > 0).max_by_key(|&(_, frames)| frames)?;
    let (frames, first) = (|count| me.share(count, Count::Frames), winner.share(Count::StruckFirst, Count::Fights));
    let clause = match cause {
        Cause::Dodged => format!("{} of its shots miss, as {name} moves", me.share(Count::Misses, Count::Shots)),
        Cause::TooClose => format!("{name} is inside its minimum range for {} of the frames", frames(Count::TooClose)),
        Cause::OutOfZone => format!(
            "{name} is outside its zone for {} of the frames, and strikes first in {first} of the duels",
            frames(Count::OutOfZone)
        ),
        Cause::Flees => format!("it flees for {} of the frames", frames(Count::Fleeing)),
        Cause::Shield => format!("the shield of {name} takes its first hit"),
        Cause::Unseen => format!("it does not see {name} for {} of the frames", frames(Count::Blind)),
        Cause::StruckFirst => format!("it must enter siege mode, and {name} strikes first in {first} of the duels"),
        _ => "it takes double damage in siege mode".into(),
    };
    Some((cause, clause))
}
