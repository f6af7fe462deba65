//! A guess at how long battles last, to size studies before any battle is played.

use crate::file::{GlobalRules, Stats};
use crate::rules::{Kind, Rules};

/// About how many times longer than usual the battles of these kinds last.
pub(super) fn slowdown<'a>(rules: &Rules, kinds: impl Iterator<Item = &'a Kind> + Clone) -> u64 {
    const USUAL_FRAMES: u64 = 32;
    let most = |field: fn(&Stats) -> u16| kinds.clone().map(|kind| u64::from(field(&kind.stats))).max().unwrap_or(0);
    let (hp, armor) = (most(|stats| stats.hp), most(|stats| stats.armor));
    let frames_to_kill = |kind: &Kind| {
        let Stats { ap, cooldown, .. } = kind.stats;
        if ap == 0 { 0 } else { hp * (u64::from(cooldown) + 1) / u64::from(ap).saturating_sub(armor).max(1) }
    };
    let patrol = 2 * u64::from(rules.board.width) * most(|stats| stats.move_every);
    let GlobalRules { width, height, ring_damage, .. } = rules.board;
    let ring = if rules.board.has_ring() {
        u64::from(rules.board.ring_frames() * width.min(height) / 2) + hp / u64::from(ring_damage)
    } else {
        0
    };
    (kinds.clone().map(frames_to_kill).max().unwrap_or(0).max(patrol).max(ring) / USUAL_FRAMES).max(1)
}
