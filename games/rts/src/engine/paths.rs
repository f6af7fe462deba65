//! Ways around obstacles, on a grid of tiles.
//!
//! A node is a square of empty tiles large enough for the body, named by its top left tile. Everything here is a
//! pure function of the [`Ground`]: what is cached is no part of a game's state.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::engine::ground::Ground;
use crate::geometry::{Point, Rect, TILE};

/// The eight neighbours of a tile, starting with the four that share a side.
const NEIGHBOURS: [Point; 8] = {
    const fn at(x: i32, y: i32) -> Point {
        Point::new(x, y)
    }
    [at(1, 0), at(0, 1), at(-1, 0), at(0, -1), at(1, 1), at(-1, 1), at(-1, -1), at(1, -1)]
};
/// How many nodes ahead a walker looks for a straight line.
const LOOK_AHEAD: usize = 8;
/// How many tiles all cached fields may cover together.
const CACHED_TILES: usize = 16 << 20;
const CACHED_FIELDS: usize = 512;

/// The nodes of bodies of one size.
#[derive(Clone, Copy)]
struct Grid<'a> {
    ground: &'a Ground,
    /// A node's side, in tiles.
    side: i32,
    body: Point,
}

impl<'a> Grid<'a> {
    fn new(ground: &'a Ground, body: Rect) -> Self {
        Self { ground, side: (body.size().reach() + TILE - 1) / TILE, body: body.size() }
    }

    fn tiles(self, node: Point) -> Rect {
        Rect::sized(node, Point::new(self.side, self.side))
    }

    fn is_open(self, node: Point) -> bool {
        self.ground.are_empty(self.tiles(node))
    }

    /// The body in the middle of a node.
    fn stand(self, node: Point) -> Rect {
        let margin = Point::new((self.side * TILE - self.body.x) / 2, (self.side * TILE - self.body.y) / 2);
        Rect::sized(node.times(TILE) + margin, self.body)
    }

    fn closest(self, body: Rect) -> Point {
        (body.corner() - self.stand(Point::ZERO).corner() + Point::ZERO.tile_centre()).tile()
    }

    /// The node that a body is on or, in the margin of a building, can step onto.
    fn node(self, body: Rect) -> Option<Point> {
        let node = self.closest(body);
        if self.is_open(node) {
            return Some(node);
        }
        let shift = |node: Point| self.stand(node).corner() - body.corner();
        let around = NEIGHBOURS.iter().map(|&step| node + step);
        let usable = around.filter(|&node| self.is_open(node) && self.ground.is_clear(body, shift(node)));
        usable.min_by_key(|&node| shift(node).length_squared())
    }

    /// The nodes next to this one, each with the cost of the step. No step cuts a corner.
    fn neighbours(self, node: Point) -> impl Iterator<Item = (Point, u32)> {
        let steps =
            NEIGHBOURS.iter().enumerate().map(move |(index, &step)| (node + step, if index < 4 { 5 } else { 7 }));
        steps.filter(move |&(next, _)| self.ground.are_empty(self.tiles(node).union(self.tiles(next))))
    }

    /// Labels the connected regions: each node gets its region's number, or 0 if it is not open.
    fn label_regions(self) -> Vec<u32> {
        let mut labels = vec![0; self.ground.tile_count()];
        let mut stack = Vec::new();
        for (label, seed) in (1..).zip(self.ground.tiles().points()) {
            stack.push(seed);
            while let Some(node) = stack.pop() {
                if self.is_open(node) && labels[self.ground.index(node)] == 0 {
                    labels[self.ground.index(node)] = label;
                    stack.extend(NEIGHBOURS[..4].iter().map(|&step| node + step));
                }
            }
        }
        labels
    }
}

/// The nodes that connect to one node.
#[derive(Clone, Copy)]
struct Region<'a> {
    grid: Grid<'a>,
    labels: &'a [u32],
    label: u32,
}

impl Region<'_> {
    fn has(self, node: Point) -> bool {
        self.grid.ground.tiles().contains(node.into()) && self.labels[self.grid.ground.index(node)] == self.label
    }

    /// Its nodes that come nearest to these tiles.
    fn nearest(self, goal: Rect) -> Vec<Point> {
        let touching = Rect { left: goal.left - self.grid.side + 1, top: goal.top - self.grid.side + 1, ..goal };
        let mut nearest: Vec<Point> = touching.points().filter(|&node| self.has(node)).collect();
        let mut least = if nearest.is_empty() { i64::MAX } else { 0 };
        for ring in 1..=self.grid.ground.tiles().size().reach() {
            if i64::from(ring * ring) > least {
                break;
            }
            for node in touching.grown(ring).outline().filter(|&node| self.has(node)) {
                let distance = (Rect::from(node).kept_in(touching).corner() - node).length_squared();
                if distance < least {
                    least = distance;
                    nearest.clear();
                }
                if distance == least {
                    nearest.push(node);
                }
            }
        }
        nearest
    }
}

/// Dijkstra's search outward from a goal, carried only as far as anyone has asked.
struct Field {
    /// One more than the cost to the goal; 0 where the search has not been.
    costs: Vec<u32>,
    frontier: BinaryHeap<Reverse<(u32, Point)>>,
}

impl Field {
    fn new(ground: &Ground, goals: &[Point]) -> Self {
        let mut costs = vec![0; ground.tile_count()];
        goals.iter().for_each(|&goal| costs[ground.index(goal)] = 1);
        Self { costs, frontier: goals.iter().map(|&goal| Reverse((1, goal))).collect() }
    }

    /// Makes the cost of `node` final, and so that of every cheaper node.
    fn settle(&mut self, grid: Grid, node: Point) {
        let wanted = grid.ground.index(node);
        while let Some(&Reverse((cost, at))) = self.frontier.peek() {
            if (1..=cost).contains(&self.costs[wanted]) {
                break;
            }
            self.frontier.pop();
            for (next, step) in grid.neighbours(at) {
                let known = &mut self.costs[grid.ground.index(next)];
                if *known == 0 || cost + step < *known {
                    *known = cost + step;
                    self.frontier.push(Reverse((cost + step, next)));
                }
            }
        }
    }

    /// The nodes of a shortest way from a settled node, that one first.
    fn descend<'a>(&'a self, grid: Grid<'a>, from: Point) -> impl Iterator<Item = Point> + 'a {
        let cost = move |node: Point| self.costs[grid.ground.index(node)];
        std::iter::successors(Some(from), move |&node| {
            let downhill =
                grid.neighbours(node).find(|&(next, step)| cost(next) != 0 && cost(next) + step == cost(node));
            downhill.map(|(next, _)| next)
        })
    }
}

#[derive(Default)]
pub(crate) struct Paths {
    /// The regions' labels, for each size of node.
    labels: BTreeMap<i32, Vec<u32>>,
    /// The searches so far, keyed by the size of a node, the region and the goal's corners.
    fields: BTreeMap<(i32, u32, Point, Point), Field>,
}

impl Clone for Paths {
    /// A copy starts with an empty cache, which changes no result.
    fn clone(&self) -> Self {
        Self::default()
    }
}

fn region<'a>(labels: &'a mut BTreeMap<i32, Vec<u32>>, grid: Grid<'a>, node: Point) -> Region<'a> {
    let labels = labels.entry(grid.side).or_insert_with(|| grid.label_regions());
    Region { grid, label: labels[grid.ground.index(node)], labels }
}

impl Paths {
    /// The nodes of the way from `node` to the `goal` tiles, or as near to them as there is a way.
    fn way<'a>(&'a mut self, grid: Grid<'a>, node: Point, goal: Rect) -> impl Iterator<Item = Point> + 'a {
        let region = region(&mut self.labels, grid, node);
        if self.fields.len() >= CACHED_FIELDS.min(CACHED_TILES / grid.ground.tile_count()) {
            self.fields.clear();
        }
        let key = (grid.side, region.label, goal.corner(), goal.size());
        let field = self.fields.entry(key).or_insert_with(|| Field::new(grid.ground, &region.nearest(goal)));
        field.settle(grid, node);
        field.descend(grid, node)
    }

    /// The tiles that `body` passes on its way to the box `goal`.
    pub(crate) fn route(&mut self, ground: &Ground, body: Rect, goal: Rect) -> Vec<Point> {
        let grid = Grid::new(ground, body);
        grid.node(body).map(|node| self.way(grid, node, goal.tiles()).collect()).unwrap_or_default()
    }

    /// The next straight stretch for a body that wants to move by `by` to the `goal` tiles, but has no clear line. It
    /// is zero if the body can get no nearer.
    pub(crate) fn next_stretch(&mut self, ground: &Ground, body: Rect, by: Point, goal: Rect) -> Point {
        let grid = Grid::new(ground, body);
        let mut stretches = [Point::ZERO; LOOK_AHEAD];
        let mut count = 0;
        if let Some(node) = grid.node(body) {
            for (stretch, node) in stretches.iter_mut().zip(self.way(grid, node, goal)) {
                *stretch = grid.stand(node).corner() - body.corner();
                count += 1;
            }
        }
        if count <= 1 {
            let pushed = ground.pushed(body, by).corner() - body.corner();
            // At a corner the diagonal may be blocked, so each axis is tried by itself too.
            let legs = [pushed, Point::new(pushed.x, 0), Point::new(0, pushed.y)];
            return legs.into_iter().find(|&leg| leg != Point::ZERO && ground.is_clear(body, leg)).unwrap_or(pushed);
        }
        let farthest = stretches[1..count].iter().rev().find(|&&stretch| ground.is_clear(body, stretch));
        *farthest.unwrap_or(&stretches[0])
    }

    /// Where `body` ends up when it is sent to stand on `wish`: there, or at the nearest place that it can reach.
    pub(crate) fn landing(&mut self, ground: &Ground, body: Rect, wish: Rect) -> Rect {
        let wish = wish.kept_in(ground.bounds());
        let shift = |from: Rect| wish.corner() - from.corner();
        if ground.is_bare() || ground.is_clear(body, shift(body)) {
            return wish;
        }
        let grid = Grid::new(ground, body);
        let Some(node) = grid.node(body) else { return ground.pushed(body, shift(body)) };
        let region = region(&mut self.labels, grid, node);
        if ground.is_free(wish) && grid.node(wish).is_some_and(|node| region.has(node)) {
            return wish;
        }
        let nearest = region.nearest(wish.centre().tile().into()).into_iter();
        let around = nearest.flat_map(|node| Rect::from(node).grown(1).points()).filter(|&node| region.has(node));
        let places = around.map(|node| ground.pushed(grid.stand(node), shift(grid.stand(node))));
        let remoteness =
            |place: &Rect| (shift(*place).length_squared(), (place.corner() - body.corner()).length_squared());
        places.min_by_key(remoteness).unwrap_or(body)
    }

    /// Whether `body` can walk to within `range` of `target`, to the nearest tile.
    pub(crate) fn reaches(&mut self, ground: &Ground, body: Rect, target: Rect, range: i32) -> bool {
        if ground.is_bare() || body.distance(target) <= range || ground.is_clear(body, body.approach(target)) {
            return true;
        }
        let grid = Grid::new(ground, body);
        let Some(node) = grid.node(body) else { return false };
        let region = region(&mut self.labels, grid, node);
        let near = |node: Point| grid.tiles(node).pixels().distance(target.tiles().pixels()) <= range;
        region.nearest(target.tiles()).into_iter().any(near)
    }
}

#[cfg(test)]
mod tests {
    use sandtable_core::random::Stream;

    use super::*;

    #[test]
    fn a_cached_field_gives_the_ways_of_a_fresh_one() {
        let mut random = Stream::new(1, "paths");
        let mut tile = || Rect::from(Point::new(random.index(20) as i32, random.index(20) as i32)).pixels();
        let ground = Ground::open(Point::new(20, 20)).with((0..110).map(|_| tile()));
        let (goals, mut cached) = ([tile(), tile(), tile()], Paths::default());
        let mut steps = 0;
        for goal in goals.into_iter().cycle().take(300) {
            let body = tile();
            let route = cached.route(&ground, body, goal);
            assert_eq!(route, Paths::default().route(&ground, body, goal));
            steps += route.len();
        }
        assert!(steps > 1000);
    }
}
