//! Where the units of a numbered battle stand. Users share battles by seed and number, so this must never change.

use sandtable_core::random::{Stream, battle_seed, mix};

use crate::engine::Placement;
use crate::file::GlobalRules;
use crate::geometry::Tile;

/// The greatest `steps` or `detect` that is drawn.
pub(super) const COUNT_MAX: u32 = 4;
/// Up to this many placements of two units, all of them are played.
const EXACT_MAX: u64 = 1 << 20;

/// `size` units, each of one of `kinds` kinds.
#[inline]
pub(crate) fn royale(
    board: GlobalRules,
    kinds: usize,
    size: usize,
    seed: u64,
    battle: u64,
) -> impl Iterator<Item = Placement> {
    let mut stream = Stream::from_state(battle_seed(seed, battle));
    (0..size).map(move |_| {
        let bits = stream.next_u64();
        scatter(board, ((bits & 0xffff) as usize * kinds) >> 16, bits)
    })
}

/// Each army draws from a stream of its own, so that changing one leaves the others where they stood.
pub(super) fn armies(
    board: GlobalRules,
    armies: &[Vec<usize>],
    seed: u64,
    battle: u64,
) -> impl Iterator<Item = Placement> {
    armies.iter().zip(0..).flat_map(move |(kinds, army)| {
        let mut stream = Stream::from_state(battle_seed(battle_seed(seed, battle), u64::from(army)));
        kinds.iter().map(move |&kind| Placement { team: Some(army), ..scatter(board, kind, stream.next_u64()) })
    })
}

/// How many duels there are, if few enough to play them all.
pub(super) fn all_placements(board: GlobalRules) -> Option<u64> {
    Some(u64::from(board.width * board.height).pow(2)).filter(|&placements| placements <= EXACT_MAX)
}

/// Kind 0 against kind 1. Placements are numbered by the first unit's tile, then the second's, each row by row.
#[inline]
pub(super) fn duel(board: GlobalRules, seed: u64, battle: u64) -> impl Iterator<Item = Placement> {
    let tiles = board.width * board.height;
    let places = match all_placements(board) {
        Some(_) => [battle as u32 / tiles % tiles, battle as u32 % tiles],
        None => {
            let mut stream = Stream::from_state(battle_seed(seed, battle));
            [(); 2].map(|()| stream.below(tiles.into()) as u32)
        }
    };
    let tile = move |place: u32| Tile::new((place % board.width) as i32, (place / board.width) as i32);
    (0..2).map(move |kind| Placement::new(kind, tile(places[kind])))
}

/// A uniform tile, `steps` from 1 to 4 and `detect` from 1 to 3, taken from `bits`.
#[inline]
fn scatter(board: GlobalRules, kind: usize, bits: u64) -> Placement {
    // The default board takes the same bits as the benchmark's reference program, so that their checksums agree. They
    // pick one of 16 by 8 patches. On any other board, more bits pick a place within the patch.
    let fine = if (board.width, board.height) == (16, 8) { 0 } else { mix(bits) };
    let x = (((bits >> 16 & 15) << 28 | fine >> 36) * u64::from(board.width)) >> 32;
    let y = (((bits >> 20 & 7) << 29 | fine & 0x1fff_ffff) * u64::from(board.height)) >> 32;
    let (steps, detect) = (1 + (bits >> 23 & 3), 1 + (((bits >> 32 & 0xffff) * 3) >> 16));
    Placement { steps: steps as u32, detect: detect as u32, ..Placement::new(kind, Tile::new(x as i32, y as i32)) }
}
