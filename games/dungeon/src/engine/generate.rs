//! Stages from a seed. People share seeds, so a change here must leave every stage as it is.

use sandtable_core::random::{Stream, battle_seed};

use crate::{Item, Maze, Rules, Spot, Tile};

/// One in this many steps of the maze's digging goes back to an earlier tile, which makes a side passage.
const BRANCH_ODDS: u64 = 12;

/// A maze with no loops, so that its guards cannot be walked around. Monsters and items that do not fit are left out.
pub fn generate(rules: &Rules, seed: u64, stage: u32) -> Maze {
    // A stream for each job, so that one more item leaves the walls and the guards where they were.
    let stream = |purpose| Stream::new(battle_seed(seed, stage.into()), purpose);
    let mut maze = Maze::walled(rules.width as usize, rules.height as usize);
    let start = maze.spot(1, 1);
    dig(&mut maze, start, &mut stream("walls"));
    let way = maze.flood(start, |_| true, |_| false).way_back();
    maze.set(start, Tile::Start);
    maze.set(way[0], Tile::Exit);
    place_guards(&mut maze, &way[1..], rules.guards as usize, &mut stream("guards"));
    place_items(&mut maze, &way, rules, &mut stream("items"));
    maze.indexed()
}

fn dig(maze: &mut Maze, start: Spot, stream: &mut Stream) {
    maze.set(start, Tile::Path);
    let mut active = vec![start];
    while let Some(newest) = active.len().checked_sub(1) {
        if stream.below(BRANCH_ODDS) == 0 {
            active.swap(newest, stream.index(newest + 1));
        }
        let from = active[newest];
        let mut choices = maze.neighbours(from);
        stream.shuffle(&mut choices);
        match choices.into_iter().find(|&to| can_dig(maze, from, to)) {
            Some(to) => {
                maze.set(to, Tile::Path);
                active.push(to);
            }
            None => active.truncate(newest),
        }
    }
}

/// A new tile lies inside the outer wall, and touches no passage ahead or beside it, not even by a corner.
fn can_dig(maze: &Maze, from: Spot, to: Spot) -> bool {
    let [x, y] = maze.point(to).map(|coordinate| coordinate as usize);
    if !(1..maze.width() - 1).contains(&x) || !(1..maze.height() - 1).contains(&y) {
        return false;
    }
    let ahead = 2 * to - from;
    let across = if from.abs_diff(to) == 1 { maze.neighbours(to)[2] - to } else { 1 };
    [to, ahead].iter().flat_map(|&spot| [spot - across, spot, spot + across]).all(|spot| maze.tile(spot) == Tile::Wall)
}

/// Each guard gets its own stretch of the way, and stands in the middle half of it.
fn place_guards(maze: &mut Maze, way: &[Spot], guards: usize, stream: &mut Stream) {
    let guards = guards.min(way.len());
    for guard in 0..guards {
        let stretch = &way[way.len() * guard / guards..way.len() * (guard + 1) / guards];
        let margin = stretch.len() / 4;
        maze.set(stretch[margin + stream.index(stretch.len() - 2 * margin)], Tile::Monster);
    }
}

/// Items go to dead ends while there are any, then elsewhere off the way, and last on the way itself.
fn place_items(maze: &mut Maze, way: &[Spot], rules: &Rules, stream: &mut Stream) {
    let mut on_way = vec![false; maze.spots()];
    way.iter().for_each(|&spot| on_way[spot] = true);
    let exits = |spot| maze.neighbours(spot).iter().filter(|&&next| maze.tile(next) != Tile::Wall).count();
    let mut free: Vec<Spot> = (0..maze.spots()).filter(|&spot| maze.tile(spot) == Tile::Path).collect();
    stream.shuffle(&mut free);
    free.sort_by_cached_key(|&spot| (on_way[spot], exits(spot) > 1));

    let counts = [rules.potions, rules.shields, rules.boosts];
    let rounds = 0..counts.into_iter().max().unwrap_or(0);
    let items = rounds.flat_map(|round| Item::ALL.into_iter().filter(move |&item| round < counts[item as usize]));
    let mut placed = Vec::new();
    for (&spot, item) in free.iter().zip(items) {
        maze.set(spot, Tile::Item(item));
        placed.push(spot);
    }

    stream.shuffle(&mut placed);
    let doors: Vec<Spot> = placed.iter().flat_map(|&spot| maze.neighbours(spot)).collect();
    let mut keepers = rules.keepers;
    for spot in doors.into_iter().chain(free) {
        if keepers > 0 && maze.tile(spot) == Tile::Path && !on_way[spot] {
            maze.set(spot, Tile::Monster);
            keepers -= 1;
        }
    }
}
