//! Mines, attacks and the damage that they do.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u16x16};

use fearless_simd_macros::simd;

use super::Outcome;
use super::act::has;
use super::block::{Block, NOBODY, Place, ROWS_IN_A_WORD, Search, lanes, load, mode, pairs};
use super::rules::{Area, CrowdKind, CrowdRules};
use super::strips::Strips;

/// Counts the steps on each mine after the moves, and marks those that explode. Returns whether there were any.
#[simd]
pub(super) fn count_steps<S: Simd>(simd: S, blocks: &mut [Block], strips: &Strips, rules: &CrowdRules) -> bool {
    let mut all_steps = 0;
    for index in 0..blocks.len() {
        for lane in lanes(blocks[index].triggered) {
            let (block, mut steps) = (&blocks[index], 0);
            let (at, near) = (block.tile(lane), strips.near(block.tile(lane), 0, blocks.len()));
            for (other_index, others) in near.clone().zip(&blocks[near]) {
                let is_here = load(simd, &others.at[0]).simd_eq(at[0]) & load(simd, &others.at[1]).simd_eq(at[1]);
                for other in
                    lanes(is_here.to_bitmask() as u16 & others.living & !(u16::from(other_index == index) << lane))
                {
                    let hits = rules.kinds[usize::from(block.kind[lane])].hits;
                    steps += u32::from(others.traits[other] & hits != 0 && others.team[other] != block.allies[lane]);
                }
            }
            if steps == 0 {
                continue;
            }
            let block = &mut blocks[index];
            block.fuse[lane] = block.fuse[lane].saturating_sub(steps);
            block.exploding |= u16::from(block.fuse[lane] == 0) << lane;
            all_steps |= steps;
        }
    }
    all_steps > 0
}

/// Adds up the hits on each unit. Returns whether any unit was hit or exploded.
#[simd]
pub(super) fn attack<S: Simd>(
    simd: S,
    blocks: &mut [Block],
    strips: &Strips,
    rules: &CrowdRules,
    outcome: &mut Outcome,
    attribution: bool,
) -> bool {
    let (has_hits, has_kills) = strike::<S, false>(simd, blocks, strips, rules, outcome, attribution);
    // The hits are worked out again instead of stored, since n units on one tile can make n² of them.
    if has_kills && attribution {
        strike::<S, true>(simd, blocks, strips, rules, outcome, attribution);
    }
    has_hits
}

/// One pass over the hits, which deals them or else counts the kills. Returns whether any hit, and whether any killed.
#[inline(always)]
fn strike<S: Simd, const COUNTS_KILLS: bool>(
    simd: S,
    blocks: &mut [Block],
    strips: &Strips,
    rules: &CrowdRules,
    outcome: &mut Outcome,
    attribution: bool,
) -> (bool, bool) {
    let (mut has_hits, mut has_kills) = (false, false);
    for index in 0..blocks.len() {
        let (attackers, exploding) = (blocks[index].attackers, blocks[index].exploding);
        has_hits |= exploding != 0;
        for lane in lanes(attackers | exploding) {
            let block = &blocks[index];
            let (kind, id, allies) =
                (&rules.kinds[usize::from(block.kind[lane])], block.id[lane] as usize, block.allies[lane]);
            let aim =
                if exploding >> lane & 1 == 1 { block.tile(lane) } else { [block.aim[0][lane], block.aim[1][lane]] };
            let spared = if rules.friendly_fire { NOBODY } else { allies };
            let search = Search::new(simd, Place { block: index, lane }, aim, kind.aoe, kind.hits, spared);
            let near = strips.near(aim, kind.aoe, blocks.len());
            for first in near.clone().step_by(ROWS_IN_A_WORD) {
                let mut found = [0; ROWS_IN_A_WORD];
                for (found, other) in found.iter_mut().zip(first..near.end) {
                    *found = search.finds(other, &blocks[other]);
                }
                for (row, victim) in pairs(found) {
                    let victims = &mut blocks[first + row];
                    let damage = damage(rules, kind, aim, victims, victim);
                    let at_stake = if victims.modes[victim] & mode::SHIELDED == 0 { victims.hp[victim] } else { 0 };
                    let earns = attribution && victims.team[victim] != allies;
                    if !COUNTS_KILLS {
                        victims.taken[victim] = victims.taken[victim].saturating_add(damage);
                    }
                    let kills = damage > 0 && at_stake > 0 && victims.taken[victim] >= at_stake;
                    (has_hits, has_kills) = (has_hits | (damage > 0), has_kills | kills);
                    if earns && COUNTS_KILLS {
                        outcome.kills[id] += u32::from(kills);
                    } else if earns {
                        outcome.dealt[id] = outcome.dealt[id].saturating_add(damage.min(at_stake).into());
                    }
                }
            }
        }
    }
    (has_hits, has_kills)
}

#[inline(always)]
fn damage(rules: &CrowdRules, attacker: &CrowdKind, aim: [i16; 2], victims: &Block, victim: usize) -> u16 {
    let (defence, [dx, dy]) = (&rules.kinds[usize::from(victims.kind[victim])].stats, victims.offset(victim, aim));
    if attacker.stats.annihilates {
        return if defence.impervious { 1 } else { u16::MAX };
    }
    let power = attacker.stats.damage[dx.abs().max(dy.abs()) as usize];
    let factor = 1 + u16::from(victims.modes[victim] & mode::SIEGED != 0);
    let damage = if defence.impervious { 1 } else { power.saturating_sub(defence.armor).max(1).saturating_mul(factor) };
    if power > 0 { damage } else { 0 }
}

/// Returns how many units are left, and whether any lost HP.
///
/// ```text
/// if shielded { shielded = taken == 0 } else { hp = hp.saturating_sub(taken) }
/// if exploding { hp = 0 }
/// if area.hurts(at) { hp = hp.saturating_sub(ring_damage) }
/// ```
#[simd]
pub(super) fn take_damage<S: Simd>(simd: S, blocks: &mut [Block], rules: &CrowdRules, area: Area) -> (usize, bool) {
    let (zero, mut living, mut is_hurt) = (u16x16::splat(simd, 0), 0, false);
    for block in blocks {
        let (before, taken) = (u16x16::from_slice(simd, &block.hp), u16x16::from_slice(simd, &block.taken));
        let modes = load(simd, &block.modes);
        let mut hp = before.saturating_sub(has(modes, mode::SHIELDED).select(zero, taken));
        hp = mask16x16::from_bitmask(simd, block.exploding.into()).select(zero, hp);
        if area.hurts {
            let (x, y) = (load(simd, &block.at[0]), load(simd, &block.at[1]));
            let is_outside =
                x.simd_lt(area.first[0]) | x.simd_gt(area.last[0]) | y.simd_lt(area.first[1]) | y.simd_gt(area.last[1]);
            hp = (is_outside | mask16x16::splat(simd, area.is_gone)).select(hp.saturating_sub(rules.ring_damage), hp);
        }
        is_hurt |= hp.simd_eq(before).any_false();
        let is_alive = !hp.simd_eq(0);
        block.modes = *(modes & (taken.simd_eq(0).to_vector() | !mode::SHIELDED));
        block.traits = *(load(simd, &block.traits) & is_alive.to_vector());
        (block.hp, block.taken, block.exploding) = (*hp, *zero, 0);
        block.living = is_alive.to_bitmask() as u16;
        (block.actors, block.attackers) = (block.actors & block.living, 0);
        block.visible &= block.living;
        block.scouts &= block.living;
        block.triggered &= block.living;
        living += block.living.count_ones() as usize;
    }
    (living, is_hurt)
}
