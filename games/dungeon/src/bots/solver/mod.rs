//! The best way through one try at a stage, and its chance.

mod exact;
mod graph;
mod tour;

use std::fmt;
use std::sync::OnceLock;

use exact::{Choice, Solution};
use sandtable_core::Events;
use sandtable_core::experiment::MetricKind;
use sandtable_core::random::Stream;
use sandtable_core::report::format_value;
use tour::Tour;

use crate::{Item, Key, Maze, Player, Position, Rules, Spot};

/// An estimate plays this many tries, or fewer if they take more than `ESTIMATE_TURNS` in all.
const ESTIMATE_TRIES: u32 = 2_000;
const ESTIMATE_TURNS: u64 = 20_000_000;

/// The chance of clearing a stage in one try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    pub value: f64,
    /// Whether it is exact. If not, it is the share of sampled tries that a good route cleared, and best play may do
    /// better.
    pub is_exact: bool,
}

/// What the solver has made of a position. Each method takes the maze and the rules that it was made for.
pub struct Plan {
    from: Position,
    /// Set if later stages follow, so that items are worth having even where this stage is safe.
    collects_items: bool,
    tour: Tour,
    solution: Option<Solution>,
    estimate: OnceLock<f64>,
}

/// How far one try has followed a plan.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    tour_index: usize,
    /// The rest of a walk through a haven, last tile first.
    walk: Vec<Spot>,
}

/// An item that is worth at least as much used as kept, if using it draws no attack.
fn free_item(player: &Player, rules: &Rules) -> Option<Item> {
    let heals_fully = player.can_use(Item::Potion, rules) && player.hp + rules.heal <= rules.max_hp;
    (player.items.shields > 0).then_some(Item::Shield).or(heals_fully.then_some(Item::Potion))
}

impl Plan {
    pub fn new(maze: &Maze, rules: &Rules, from: Position, collects_items: bool) -> Self {
        let tour = Tour::new(maze, rules, &from, collects_items);
        let solution = if tour.is_harmless { None } else { Solution::new(maze, rules, &from) };
        Self { from, collects_items, tour, solution, estimate: OnceLock::new() }
    }

    /// The states that the exact solver has worked out.
    pub fn states(&self) -> usize {
        self.solution.as_ref().map_or(0, Solution::states)
    }

    /// The chance from the position that the plan was made for.
    pub fn chance(&self, maze: &Maze, rules: &Rules) -> Chance {
        match self.exact_chance(maze, rules, &self.from) {
            Some(value) => Chance { value, is_exact: true },
            None => Chance { value: *self.estimate.get_or_init(|| self.sample(maze, rules)), is_exact: false },
        }
    }

    /// The chance with best play, if the plan knows it for this position.
    pub(crate) fn exact_chance(&self, maze: &Maze, rules: &Rules, position: &Position) -> Option<f64> {
        match &self.solution {
            Some(solution) => solution.look_up(maze, rules, position).map(|(chance, _)| chance),
            None => (self.tour.is_harmless && *position == self.from).then_some(1.0),
        }
    }

    /// Whether the plan can be taken up at this position.
    pub(crate) fn covers(&self, maze: &Maze, rules: &Rules, position: &Position) -> bool {
        *position == self.from || self.exact_chance(maze, rules, position).is_some()
    }

    pub(crate) fn is_hopeless(&self, maze: &Maze, rules: &Rules) -> bool {
        self.exact_chance(maze, rules, &self.from) == Some(0.0)
    }

    fn sample(&self, maze: &Maze, rules: &Rules) -> f64 {
        let mut rolls = Stream::new(0, "estimate");
        let (mut tries, mut cleared, mut turns) = (0, 0, 0);
        while tries < ESTIMATE_TRIES && turns < ESTIMATE_TURNS {
            let end = self.follow(maze, rules, self.from.clone(), |now, _| {
                turns += 1;
                if now.at != maze.exit {
                    now.take_attacks(maze, rules, &mut rolls, &mut Events::default());
                }
            });
            tries += 1;
            cleared += u32::from(end.at == maze.exit);
            // Setting up a try takes time too, so it counts against the budget of turns.
            turns += (maze.monsters.len() + maze.items.len()) as u64 / 16;
        }
        f64::from(cleared) / f64::from(tries)
    }

    /// The keys of the best route, each with the tile that it ends on, for a try in which a monster hits only if it
    /// must. A hit may change what is best from there on.
    pub fn route(&self, maze: &Maze, rules: &Rules) -> Vec<(Key, Spot)> {
        self.route_from(maze, rules, self.from.clone())
    }

    pub(crate) fn route_from(&self, maze: &Maze, rules: &Rules, from: Position) -> Vec<(Key, Spot)> {
        let mut route = Vec::new();
        self.follow(maze, rules, from, |now, key| {
            route.push((key, now.at));
            if rules.attack_chance == 1.0 && now.at != maze.exit {
                now.take_attacks(maze, rules, &mut Stream::from_state(0), &mut Events::default());
            }
        });
        route
    }

    /// Plays one try, in which `answer` is the monsters' half of each turn.
    fn follow(
        &self,
        maze: &Maze,
        rules: &Rules,
        mut now: Position,
        mut answer: impl FnMut(&mut Position, Key),
    ) -> Position {
        let mut progress = Progress::default();
        for _ in 0..rules.bot_turns {
            let is_playing = now.at != maze.exit && now.player.hp > 0;
            let Some(key) = is_playing.then(|| self.key(maze, rules, &now, &mut progress)).flatten() else { break };
            now.act(maze, rules, key, &mut Events::default());
            answer(&mut now, key);
        }
        now
    }

    /// The next key of a try that has followed the plan since a position that it covers.
    pub(crate) fn key(&self, maze: &Maze, rules: &Rules, now: &Position, progress: &mut Progress) -> Option<Key> {
        let Some(solution) = &self.solution else {
            let key = self.tour.key(maze, rules, now, progress.tour_index)?;
            progress.tour_index += usize::from(Key::MOVES.contains(&key));
            return Some(key);
        };
        if progress.walk.is_empty() {
            let (_, choice) = solution.look_up(maze, rules, now)?;
            let is_resting = now.is_safe(maze, now.at);
            let is_haven = |spot| {
                is_resting
                    && spot != maze.exit
                    && now.is_safe(maze, spot)
                    && now.living_monster_at(maze, spot).is_none()
            };
            let walk_to = |goal: &dyn Fn(Spot) -> bool| {
                Some(maze.flood(now.at, is_haven, goal)).filter(|flood| flood.found).map(|flood| flood.way_back())
            };
            let wants_items =
                is_resting && (self.collects_items || choice != Choice::Exit) && now.taken.contains(&false);
            let is_free_item = |spot| now.lying_item_at(maze, spot).is_some() && is_haven(spot);
            let errand = wants_items.then(|| walk_to(&is_free_item)).flatten();
            progress.walk = match (errand, free_item(&now.player, rules).filter(|_| is_resting), choice) {
                (Some(walk), ..) => walk,
                (_, _, Choice::Exit) => walk_to(&|spot| spot == maze.exit)?,
                (_, Some(item), _) | (_, _, Choice::Use(item)) => return Some(Key::Use(item)),
                (_, _, Choice::Attack) => return Some(Key::Attack),
                (_, _, Choice::Go(target)) => walk_to(&solution.same_node(maze, now, target as Spot)?)?,
            };
        }
        maze.step_between(now.at, progress.walk.pop()?)
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({})",
            format_value(MetricKind::Share, self.value),
            if self.is_exact { "exact" } else { "estimate" }
        )
    }
}
