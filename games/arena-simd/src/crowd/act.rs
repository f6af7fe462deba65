//! What the units of a block do about what they have seen: aim, change mode, move or wait.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, mask16x16, u16x16};

use fearless_simd_macros::simd;

use super::block::{Block, load, mode, stance, trait_bit};
use super::rules::{Area, CrowdRules};

/// Returns whether any unit moved.
#[simd]
pub(super) fn act<S: Simd>(simd: S, blocks: &mut [Block], rules: &CrowdRules, area: Area) -> bool {
    let mut has_moved = false;
    for block in blocks {
        has_moved |= block.actors != 0 && act_in_block(simd, block, rules, area);
    }
    has_moved
}

#[inline(always)]
pub(super) fn has<S: Simd>(row: i16x16<S>, bit: i16) -> mask16x16<S> {
    (row & bit).simd_eq(bit)
}

/// `row` where the mask is set, and 0 elsewhere.
#[inline(always)]
fn only<S: Simd>(mask: mask16x16<S>, row: i16x16<S>) -> i16x16<S> {
    mask.to_vector() & row
}

/// ```text
/// if detonates { }
/// else if annihilates { attacks = true }
/// else if flees { if sieged { sieged = false } else { way = goal } }
/// else if sieges && sees != sieged { sieged = !sieged }
/// else if in_zone { attacks = true; aim = at + goal }
/// else if sieged || rest > 0 { }
/// else if moves && !area.contains(at) { way = area.nearest(at) - at }
/// else if sees && chases { if !ambushes { way = goal } }
/// else if patrols { if at_edge { heading = -heading }; way = (heading, 0) }
/// else if returns_home { way = home - at }
///
/// step = if way.y != 0 { (0, way.y.signum()) } else { (way.x.signum(), 0) };
/// if rest == 0 && !area.blocks(at, step) { at += step }
/// ```
#[inline(always)]
fn act_in_block<S: Simd>(simd: S, block: &mut Block, rules: &CrowdRules, area: Area) -> bool {
    let (traits, stance, modes) = (load(simd, &block.traits), load(simd, &block.stance), load(simd, &block.modes));
    let (x, y) = (load(simd, &block.at[0]), load(simd, &block.at[1]));
    let (goal_x, goal_y) = (load(simd, &block.goal[0]), load(simd, &block.goal[1]));
    let (reload, rest) = (u16x16::from_slice(simd, &block.reload), u16x16::from_slice(simd, &block.rest));
    let (sees, in_zone, sieged) = (has(stance, stance::SEES), has(stance, stance::IN_ZONE), has(modes, mode::SIEGED));

    // `undecided` is the `else`: it masks the lanes to which no earlier branch has applied. The dead have no traits
    // and no stance, so no branch applies to them.
    let mut undecided = !has(stance, stance::DETONATES);
    let annihilates = undecided & has(traits, trait_bit::ANNIHILATES);
    undecided &= !annihilates;
    let flees = undecided & has(stance, stance::FLEES);
    undecided &= !flees;
    let changes_mode = (flees & sieged) | (undecided & has(traits, trait_bit::SIEGES) & (sees ^ sieged));
    undecided &= !changes_mode;
    let attacks = (annihilates | (undecided & in_zone)) & reload.simd_eq(0);
    let is_free = !sieged & rest.simd_eq(0);
    undecided &= !in_zone & is_free;

    let (inward_x, inward_y) = (x.max(area.first[0]).min(area.last[0]) - x, y.max(area.first[1]).min(area.last[1]) - y);
    let retreats = undecided & has(traits, trait_bit::MOVES) & !(inward_x | inward_y).simd_eq(0);
    undecided &= !retreats;
    let chases = undecided & sees & has(traits, trait_bit::CHASES);
    undecided &= !chases;
    let patrols = undecided & has(traits, trait_bit::PATROLS);
    let returns = undecided & !patrols & has(traits, trait_bit::RETURNS_HOME);
    let follows_goal = (chases & !has(stance, stance::AMBUSHES)) | (flees & is_free);

    let was_westward = has(modes, mode::WESTWARD);
    let turns = patrols & ((was_westward & x.simd_eq(area.first[0])) | (!was_westward & x.simd_eq(area.last[0])));
    // A mask is -1 or 0, so `mask | 1` is a step of -1 or +1.
    let heading = (was_westward ^ turns).to_vector() | 1;
    let way_x = only(follows_goal, goal_x)
        | only(retreats, inward_x)
        | only(patrols, heading)
        | only(returns, load(simd, &block.home[0]) - x);
    let way_y = only(follows_goal, goal_y) | only(retreats, inward_y) | only(returns, load(simd, &block.home[1]) - y);
    let to_x = (x + only(way_y.simd_eq(0), way_x.max(-1).min(1))).max(x.min(area.first[0])).min(x.max(area.last[0]));
    let to_y = (y + way_y.max(-1).min(1)).max(y.min(area.first[1])).min(y.max(area.last[1]));
    let stays = to_x.simd_eq(x) & to_y.simd_eq(y);

    block.at = [*to_x, *to_y];
    if rules.keeps_moves {
        let (next_x, next_y) =
            ((to_x + to_x - x).max(0).min(rules.last[0]), (to_y + to_y - y).max(0).min(rules.last[1]));
        block.lead = [*(next_x - to_x), *(next_y - to_y)];
    }
    block.aim = [*(x + only(in_zone, goal_x)), *(y + only(in_zone, goal_y))];
    block.modes = *(modes ^ (changes_mode.to_vector() & mode::SIEGED) ^ (turns.to_vector() & mode::WESTWARD));
    block.reload = *attacks.select(u16x16::from_slice(simd, &block.cooldown), reload.saturating_sub(1));
    block.rest = *stays.select(rest.saturating_sub(1), u16x16::from_slice(simd, &block.pause));
    block.attackers = attacks.to_bitmask() as u16;
    block.stance = Default::default();
    stays.any_false()
}
