//! A stage as the solver sees it, for one set of living monsters.
//!
//! Walking between tiles that no monster is next to costs nothing, so each connected patch of them is one node, a
//! haven. Every tile next to a monster is a node of its own.

use crate::{Maze, Spot, Tile};

pub(super) type NodeId = usize;

const UNREACHED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Node {
    /// One of its tiles.
    pub(super) spot: Spot,
    /// The monsters next to it; none for a haven.
    pub(super) threats: Vec<usize>,
    /// A bit for each item on it.
    pub(super) items: u64,
    pub(super) neighbours: Vec<NodeId>,
    pub(super) touches_exit: bool,
}

/// The tiles that the player can walk to, except the exit.
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    node_of: Vec<u32>,
}

impl Graph {
    pub(super) fn new(maze: &Maze, is_alive: impl Fn(usize) -> bool) -> Self {
        let threats = |spot| maze.monsters_around(spot).filter(|&monster| is_alive(monster));
        let is_open = |spot| maze.tile(spot) != Tile::Wall && !maze.monster_at(spot).is_some_and(&is_alive);
        let mut graph = Self { nodes: Vec::new(), node_of: vec![UNREACHED; maze.spots()] };
        let mut waiting = vec![maze.start];
        let mut patch = Vec::new();
        while let Some(first) = waiting.pop() {
            if graph.node_of[first] != UNREACHED {
                continue;
            }
            let id = graph.nodes.len();
            let mut node = Node { spot: first, threats: threats(first).collect(), ..Node::default() };
            graph.node_of[first] = id as u32;
            patch.push(first);
            while let Some(spot) = patch.pop() {
                node.items |= maze.item_at(spot).map_or(0, |item| 1 << item);
                for next in maze.neighbours(spot).into_iter().filter(|&next| is_open(next)) {
                    match graph.node_of[next] {
                        _ if next == maze.exit => node.touches_exit = true,
                        UNREACHED if node.threats.is_empty() && threats(next).next().is_none() => {
                            graph.node_of[next] = id as u32;
                            patch.push(next);
                        }
                        UNREACHED => waiting.push(next),
                        other if other as usize != id => node.neighbours.push(other as usize),
                        _ => {}
                    }
                }
            }
            node.neighbours.sort_unstable();
            node.neighbours.dedup();
            node.neighbours.iter().for_each(|&other| graph.nodes[other].neighbours.push(id));
            graph.nodes.push(node);
        }
        graph
    }

    pub(super) fn node_at(&self, spot: Spot) -> Option<NodeId> {
        Some(self.node_of[spot]).filter(|&node| node != UNREACHED).map(|node| node as usize)
    }
}
