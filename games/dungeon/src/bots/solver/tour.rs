//! A good way through a stage of any size: the route that meets the fewest attacks, with trips for the free items.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::free_item;
use crate::{Item, Key, Maze, Position, Rules, Spot, Tile};

/// The cost of a route: first how many chances the monsters get to attack, then how many turns it takes.
type Cost = (u64, u64);

pub(crate) struct Tour {
    /// Each tile to stand on, including the first. A monster on one of them is killed first.
    pub(crate) tiles: Vec<Spot>,
    /// Whether no monster can hurt the player on the way.
    pub(crate) is_harmless: bool,
}

impl Tour {
    /// With `collects_items`, it fetches items even if this stage has no need of them.
    pub(crate) fn new(maze: &Maze, rules: &Rules, from: &Position, collects_items: bool) -> Self {
        let (route, (risks, _)) = safest_route(maze, rules, from);
        let is_harmless = risks == 0;
        let tiles = if is_harmless && !collects_items { route } else { with_trips(maze, from, &route) };
        Self { tiles, is_harmless }
    }

    /// The key to press on tile number `index` of the tour.
    pub(crate) fn key(&self, maze: &Maze, rules: &Rules, now: &Position, index: usize) -> Option<Key> {
        let &next = self.tiles.get(index + 1)?;
        let coming = || self.tiles[index + 1..].iter().take(4).filter_map(|&spot| now.living_monster_at(maze, spot));
        // A monster round a corner is fought from here, which saves the step up to it.
        let foe = coming().find(|&foe| now.threats(maze, now.at).any(|near| near == foe));
        let step = if foe.is_some() { Key::Attack } else { maze.step_between(now.at, next)? };
        if self.is_harmless || next == maze.exit {
            return Some(step);
        }
        let player = &now.player;
        let outlasts = |monster: usize| now.monster_hp[monster] > player.damage(rules);
        let threats = now.threats(maze, now.at).count();
        let item = if threats == 0 {
            free_item(player, rules).or(coming().any(outlasts).then_some(Item::Boost))
        } else {
            let is_cornered = player.shield == 0 && player.hp <= rules.monster_damage && foe.is_some_and(outlasts);
            free_item(player, rules).filter(|_| is_cornered && threats as f64 * rules.attack_chance < 1.0)
        };
        Some(item.filter(|&item| player.can_use(item, rules)).map_or(step, Key::Use))
    }
}

/// Dijkstra's search. It costs each fight separately, so it may count a monster that an earlier fight has killed.
fn safest_route(maze: &Maze, rules: &Rules, from: &Position) -> (Vec<Spot>, Cost) {
    let threats = |spot| if rules.monsters_can_hurt() { from.threats(maze, spot).count() as u64 } else { 0 };
    let mut best: Vec<(Cost, Spot)> = vec![((u64::MAX, 0), 0); maze.spots()];
    best[from.at] = ((0, 0), from.at);
    let mut queue = BinaryHeap::from([Reverse(((0, 0), from.at))]);
    while let Some(Reverse((cost, spot))) = queue.pop() {
        if spot == maze.exit {
            break;
        }
        if cost > best[spot].0 {
            continue;
        }
        for next in maze.neighbours(spot).into_iter().filter(|&next| maze.tile(next) != Tile::Wall) {
            let hp = maze.monster_at(next).map_or(0, |monster| from.monster_hp[monster]);
            let blows = u64::from(hp.div_ceil(rules.player_damage));
            let fight = (blows * threats(spot)).saturating_sub(1);
            let arrival = if next == maze.exit { 0 } else { threats(next) };
            let cost: Cost = (cost.0 + fight + arrival, cost.1 + blows + 1);
            if cost < best[next].0 {
                best[next] = (cost, spot);
                queue.push(Reverse((cost, next)));
            }
        }
    }
    let back = |&spot: &Spot| (spot != from.at).then(|| best[spot].1);
    let mut route: Vec<Spot> = std::iter::successors(Some(maze.exit), back).collect();
    route.reverse();
    (route, best[maze.exit].0)
}

/// Adds a trip there and back for each item that lies a safe walk off the route.
fn with_trips(maze: &Maze, from: &Position, route: &[Spot]) -> Vec<Spot> {
    let mut then = from.clone();
    let mut came_from: Vec<Option<Spot>> = vec![None; maze.spots()];
    route.iter().for_each(|&spot| came_from[spot] = Some(spot));
    let mut leads_to_item = vec![false; maze.spots()];
    let mut tiles = Vec::new();
    for &base in route {
        tiles.push(base);
        if let Some(monster) = maze.monster_at(base) {
            then.monster_hp[monster] = 0;
        }
        if base == maze.exit || !then.is_safe(maze, base) {
            continue;
        }
        let mut reached = vec![base];
        let mut next = 0;
        while let Some(&spot) = reached.get(next) {
            for side in maze.neighbours(spot) {
                if came_from[side].is_none() && maze.tile(side) != Tile::Wall && then.is_safe(maze, side) {
                    came_from[side] = Some(spot);
                    reached.push(side);
                }
            }
            next += 1;
        }
        for &spot in reached[1..].iter().rev() {
            leads_to_item[spot] |= then.lying_item_at(maze, spot).is_some();
            if let Some(parent) = came_from[spot].filter(|&parent| leads_to_item[spot] && parent != base) {
                leads_to_item[parent] = true;
            }
        }
        let mut at = base;
        loop {
            let onward =
                maze.neighbours(at).into_iter().find(|&side| leads_to_item[side] && came_from[side] == Some(at));
            let Some(to) = onward.or(came_from[at].filter(|_| at != base)) else { break };
            leads_to_item[to] = false;
            tiles.push(to);
            at = to;
        }
    }
    tiles
}
