//! Best play on one try at a stage, by dynamic programming over every state that it can lead to.
//!
//! A state is a [`Layer`], which is everything but the player's place, and a node of its graph. An attack, an item and
//! a hit each lead to a new layer from which there is no way back, so layers are solved by recursion. Only walking can
//! go in circles, and it stays inside one layer. A step never raises the chance above that of the tile it leads to, so
//! a layer is solved in one pass, best node first, as in Dijkstra's algorithm.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::free_item;
use super::graph::{Graph, NodeId};
use crate::{Item, Maze, Player, Position, Rules, Spot};

/// Keeps the recursion far inside the 2 MiB stack of a thread.
const DEPTH_MAX: u32 = 400;
/// A graph holds a word for each tile. This many words count as one state against the limit on memory.
const TILES_PER_STATE: usize = 4;
/// Chances this close, relative to their size, differ by rounding alone.
const TIE: f64 = 1e-12;

/// A state, apart from where the player stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Layer {
    /// The monsters' HP, packed side by side.
    monsters: u128,
    taken: u64,
    player: Player,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Choice {
    Exit,
    Attack,
    Use(Item),
    /// Walk to the node that this tile belongs to.
    Go(u32),
}

#[derive(Clone, Copy, Default)]
struct Worth {
    chance: f64,
    /// The choices still to make, on average. Of two equally safe ways, the shorter is taken.
    effort: f64,
}

impl Worth {
    fn beats(self, other: Self) -> bool {
        let margin = TIE * other.chance.abs();
        self.chance > other.chance + margin || (self.chance >= other.chance - margin && self.effort < other.effort)
    }

    fn plus(self, weight: f64, other: Self) -> Self {
        Self { chance: self.chance + weight * other.chance, effort: self.effort + weight * other.effort }
    }
}

const ONE_CHOICE: Worth = Worth { chance: 0.0, effort: 1.0 };

#[derive(Clone, Copy)]
struct Best {
    worth: Worth,
    choice: Choice,
}

impl Best {
    const NOTHING: Self = Self { worth: Worth { chance: -1.0, effort: 0.0 }, choice: Choice::Attack };

    fn offer(&mut self, worth: Worth, choice: Choice) {
        if worth.beats(self.worth) {
            *self = Self { worth, choice };
        }
    }
}

/// The stage has more states than the solver may hold.
struct TooLarge;

pub(crate) struct Solution {
    hp_bits: u32,
    /// By the set of living monsters.
    graphs: FxHashMap<u128, Arc<Graph>>,
    /// Where each layer's nodes start in `states`.
    layers: FxHashMap<Layer, usize>,
    states: Vec<Option<Best>>,
}

impl Solution {
    /// `None` if the stage is too large.
    pub(crate) fn new(maze: &Maze, rules: &Rules, from: &Position) -> Option<Self> {
        let hp_bits = from.monster_hp.iter().max().map_or(1, |&hp| hp.max(1).ilog2() + 1);
        if maze.monsters.len() * hp_bits as usize > 128 || maze.items.len() > 64 {
            return None;
        }
        let solution = Self { hp_bits, graphs: FxHashMap::default(), layers: FxHashMap::default(), states: Vec::new() };
        let layer = solution.layer_of(from)?;
        let budget = rules.solver_states as usize;
        let mut solver = Solver { maze, rules, solution, budget, depth: 0, hit_odds: hit_odds(rules.attack_chance) };
        let graph = solver.graph(layer.monsters).ok()?;
        solver.worth(&graph, layer, graph.node_at(from.at)?).ok()?;
        Some(solver.solution)
    }

    pub(crate) fn states(&self) -> usize {
        self.states.iter().flatten().count()
    }

    /// The chance of clearing the stage, and what to do after taking and using whatever is free. It is `None` for a
    /// position that only a mistake leads to.
    pub(crate) fn look_up(&self, maze: &Maze, rules: &Rules, position: &Position) -> Option<(f64, Choice)> {
        let layer = self.layer_of(position)?;
        let graph = self.graphs.get(&self.living(maze, layer.monsters))?;
        let node = graph.node_at(position.at)?;
        if graph.nodes[node].touches_exit {
            return Some((1.0, Choice::Exit));
        }
        let layer = rested(maze, rules, graph, layer, node);
        self.states[self.layers.get(&layer)? + node].map(|best| (best.worth.chance.min(1.0), best.choice))
    }

    /// A test for whether a tile belongs to the same node as `target`.
    pub(crate) fn same_node(&self, maze: &Maze, position: &Position, target: Spot) -> Option<impl Fn(Spot) -> bool> {
        let graph = self.graphs.get(&self.living(maze, self.layer_of(position)?.monsters))?;
        Some(move |spot| graph.node_at(spot) == graph.node_at(target))
    }

    fn layer_of(&self, position: &Position) -> Option<Layer> {
        let pack = |packed: u128, &hp: &u32| (hp >> self.hp_bits == 0).then(|| packed << self.hp_bits | u128::from(hp));
        let monsters = position.monster_hp.iter().rev().try_fold(0, pack)?;
        let taken = position.taken.iter().rev().fold(0, |bits, &taken| bits << 1 | u64::from(taken));
        Some(Layer { monsters, taken, player: position.player })
    }

    fn hp(&self, monsters: u128, monster: usize) -> u32 {
        (monsters >> (monster as u32 * self.hp_bits)) as u32 & ((1 << self.hp_bits) - 1)
    }

    fn living(&self, maze: &Maze, monsters: u128) -> u128 {
        (0..maze.monsters.len()).fold(0, |bits, monster| bits | u128::from(self.hp(monsters, monster) > 0) << monster)
    }
}

/// `odds[n][k]` is the chance that `k` of `n` monsters attack.
fn hit_odds(chance: f64) -> [[f64; 9]; 9] {
    let mut odds = [[0.0; 9]; 9];
    odds[0][0] = 1.0;
    for monsters in 1..9 {
        for hits in 0..=monsters {
            let one_more = if hits > 0 { odds[monsters - 1][hits - 1] * chance } else { 0.0 };
            odds[monsters][hits] = odds[monsters - 1][hits] * (1.0 - chance) + one_more;
        }
    }
    odds
}

fn with_items(maze: &Maze, mut layer: Layer, items: u64) -> Layer {
    let mut new = items & !layer.taken;
    layer.taken |= new;
    while new != 0 {
        layer.player.items[maze.items[new.trailing_zeros() as usize].1] += 1;
        new &= new - 1;
    }
    layer
}

/// The layer after a rest in a haven. It is never wrong to take every item there, or to use those that lose nothing by
/// it, so the solver does not treat that as a choice.
fn rested(maze: &Maze, rules: &Rules, graph: &Graph, layer: Layer, node: NodeId) -> Layer {
    if !graph.nodes[node].threats.is_empty() {
        return layer;
    }
    let mut layer = with_items(maze, layer, graph.nodes[node].items);
    while let Some(item) = free_item(&layer.player, rules) {
        layer.player.use_item(item, rules);
    }
    layer
}

/// A node of the layer that is being solved.
struct Open {
    node: NodeId,
    best: Best,
    /// What stepping onto it is worth, counting only the cases in which a monster hits.
    if_hit: Worth,
}

struct Solver<'a> {
    maze: &'a Maze,
    rules: &'a Rules,
    solution: Solution,
    budget: usize,
    depth: u32,
    hit_odds: [[f64; 9]; 9],
}

impl Solver<'_> {
    fn spend(&mut self, states: usize) -> Result<(), TooLarge> {
        self.budget = self.budget.checked_sub(states).ok_or(TooLarge)?;
        Ok(())
    }

    fn graph(&mut self, monsters: u128) -> Result<Arc<Graph>, TooLarge> {
        let living = self.solution.living(self.maze, monsters);
        if let Some(graph) = self.solution.graphs.get(&living) {
            return Ok(graph.clone());
        }
        self.spend(self.maze.spots() / TILES_PER_STATE)?;
        let graph = Arc::new(Graph::new(self.maze, |monster| living >> monster & 1 == 1));
        self.solution.graphs.insert(living, graph.clone());
        Ok(graph)
    }

    /// What a state is worth before the player acts.
    fn worth(&mut self, graph: &Graph, layer: Layer, node: NodeId) -> Result<Worth, TooLarge> {
        if graph.nodes[node].touches_exit {
            return Ok(Worth { chance: 1.0, effort: 1.0 });
        }
        let layer = rested(self.maze, self.rules, graph, layer, node);
        let base = match self.solution.layers.entry(layer) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let base = *new.insert(self.solution.states.len());
                self.spend(graph.nodes.len())?;
                self.solution.states.resize(base + graph.nodes.len(), None);
                base
            }
        };
        if self.solution.states[base + node].is_none() {
            self.depth += 1;
            if self.depth > DEPTH_MAX {
                return Err(TooLarge);
            }
            self.solve_walks(graph, layer, base, node)?;
            self.depth -= 1;
        }
        Ok(self.solution.states[base + node].map_or_else(Worth::default, |best| best.worth))
    }

    /// The worth of a choice that ends in this state, summed over the cases in which at least `least_hits` monsters
    /// hit.
    fn take_attacks(
        &mut self,
        graph: &Graph,
        mut layer: Layer,
        node: NodeId,
        least_hits: usize,
    ) -> Result<Worth, TooLarge> {
        let threats = graph.nodes[node].threats.len();
        let mut total = ONE_CHOICE;
        for hits in 0..=threats {
            let odds = self.hit_odds[threats][hits];
            if hits >= least_hits && odds > 0.0 && layer.player.hp > 0 {
                total = total.plus(odds, self.worth(graph, layer, node)?);
            }
            layer.player.take_hit(self.rules);
        }
        Ok(total)
    }

    /// Solves `first` and every node that the player can walk to from it without leaving the layer.
    fn solve_walks(&mut self, graph: &Graph, layer: Layer, base: usize, first: NodeId) -> Result<(), TooLarge> {
        let mut open = vec![Open { node: first, best: Best::NOTHING, if_hit: Worth::default() }];
        let mut next = 0;
        while let Some(&Open { node, .. }) = open.get(next) {
            let mut best = self.best_in_place(graph, layer, node)?;
            for &to in &graph.nodes[node].neighbours {
                let arrived = with_items(self.maze, layer, graph.nodes[to].items);
                let is_known = graph.nodes[to].touches_exit || self.solution.states[base + to].is_some();
                if is_known || rested(self.maze, self.rules, graph, arrived, to) != layer {
                    best.offer(self.take_attacks(graph, arrived, to, 0)?, Choice::Go(graph.nodes[to].spot as u32));
                } else if open.iter().all(|other| other.node != to) {
                    open.push(Open { node: to, best: Best::NOTHING, if_hit: Worth::default() });
                }
            }
            open[next] = Open { node, best, if_hit: self.take_attacks(graph, layer, node, 1)? };
            next += 1;
        }
        // Both loops are quadratic, which matters only on a very crowded stage.
        self.spend(open.len() * open.len() / 64)?;
        while !open.is_empty() {
            let better = |a: usize, b: usize| if open[b].best.worth.beats(open[a].best.worth) { b } else { a };
            let Open { node, best, if_hit } = open.swap_remove((0..open.len()).fold(0, better));
            self.solution.states[base + node] = Some(best);
            let solved = &graph.nodes[node];
            let step = if_hit.plus(self.hit_odds[solved.threats.len()][0], best.worth);
            for other in open.iter_mut().filter(|other| solved.neighbours.contains(&other.node)) {
                other.best.offer(step, Choice::Go(solved.spot as u32));
            }
        }
        Ok(())
    }

    /// The best of attacking and using an item.
    fn best_in_place(&mut self, graph: &Graph, layer: Layer, node: NodeId) -> Result<Best, TooLarge> {
        let mut best = Best::NOTHING;
        let here = &graph.nodes[node];
        let damage = layer.player.damage(self.rules);
        if !here.threats.is_empty() {
            let mut after = Layer { player: Player { boost: 0, ..layer.player }, ..layer };
            let mut killed = false;
            for &monster in &here.threats {
                let hp = self.solution.hp(layer.monsters, monster);
                after.monsters -= u128::from(hp.min(damage)) << (monster as u32 * self.solution.hp_bits);
                killed |= hp <= damage;
            }
            let opened = if killed { Some(self.graph(after.monsters)?) } else { None };
            let graph = opened.as_deref().unwrap_or(graph);
            let node = graph.node_at(here.spot).expect("a death only adds to the tiles that can be reached");
            best.offer(self.take_attacks(graph, after, node, 0)?, Choice::Attack);
        }
        for item in Item::ALL.into_iter().filter(|&item| layer.player.can_use(item, self.rules)) {
            let survives = |monster| self.solution.hp(layer.monsters, monster) > damage;
            if item != Item::Boost || (0..self.maze.monsters.len()).any(survives) {
                let mut after = layer;
                after.player.use_item(item, self.rules);
                best.offer(self.take_attacks(graph, after, node, 0)?, Choice::Use(item));
            }
        }
        Ok(best)
    }
}
