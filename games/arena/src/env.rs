//! The learning environment: agents give orders to some units, and the others follow their kind's rules.

use std::sync::Arc;

use sandtable_core::env::{Actions, EnvOptions, Episode, Features, Spaces};
use sandtable_core::random::Stream;
use sandtable_core::{Diagnostic, Game, limits};
use serde_json::Value;

use crate::Scenario;
use crate::engine::{Battle, Event, Order, Placement, Scene, Unit};
use crate::geometry::{Direction, Tile};

/// How many of the units that it sees an agent is shown.
const NEAREST: usize = 6;
const OWN_FEATURES: usize = 7;
const SEEN_FEATURES: usize = 6;
/// Zone tiles further off than this have no action, or the action space could have millions.
const AIM_REACH: u32 = 8;
const PLAIN_ORDERS: [(&str, Order); 7] = [
    ("wait", Order::Wait),
    ("north", Order::Step(Direction::North)),
    ("east", Order::Step(Direction::East)),
    ("south", Order::Step(Direction::South)),
    ("west", Order::Step(Direction::West)),
    ("change mode", Order::ChangeMode),
    ("explode", Order::Explode),
];

/// What all the games of a batch share.
struct Shared {
    scenario: Scenario,
    /// How many units to place at random, if the scenario places none.
    random_units: usize,
    random_kinds: Vec<usize>,
    /// Each agent's unit.
    agents: Vec<usize>,
    /// Each unit's agent.
    agent_of: Vec<Option<usize>>,
    /// The offsets that some kind can aim at.
    aims: Vec<Tile>,
    /// For each kind, the places in `aims` of its own zone.
    aims_of_kind: Vec<Vec<usize>>,
}

#[derive(Clone)]
struct Environment {
    shared: Arc<Shared>,
    battle: Battle,
    decided: bool,
    orders: Vec<(usize, Order)>,
}

pub(crate) fn episode(body: &Value, options: &EnvOptions) -> Result<Box<dyn Episode>, Diagnostic> {
    let scenario = Scenario::load(body)?;
    let random_units = if scenario.units.is_empty() { options.units } else { 0 };
    let count = random_units + scenario.units.len();
    if !(1..=limits::UNITS).contains(&count) {
        return Err(Diagnostic::new(format!("{count} units are not from 1 to the limit of {}", limits::UNITS)));
    }
    let agents = options.agents.clone().unwrap_or_else(|| (0..count).collect());
    let mut agent_of = vec![None; count];
    let distinct =
        agents.iter().enumerate().all(|(agent, &unit)| unit < count && agent_of[unit].replace(agent).is_none());
    if agents.is_empty() || !distinct {
        return Err(Diagnostic::new(format!(
            "`agents` must list one or more of the units 0 to {}, each once",
            count - 1
        )));
    }

    let kinds = &scenario.rules.kinds;
    let random_kinds = Vec::from_iter(scenario.rules.ordinary_kinds());
    if random_units > 0 && random_kinds.is_empty() {
        return Err(Diagnostic::new("every kind annihilates, so none is placed at random")
            .advise("place the units in the file"));
    }
    let mut aims: Vec<Tile> = kinds.iter().flat_map(|kind| kind.zone_within(AIM_REACH)).collect();
    aims.sort_by_key(|aim| (aim.y, aim.x));
    aims.dedup();
    let place = |offset| aims.iter().position(|&aim| aim == offset);
    let aims_of_kind = kinds.iter().map(|kind| kind.zone_within(AIM_REACH).filter_map(place).collect()).collect();
    let battle = Battle::new(scenario.rules.clone());
    let shared = Arc::new(Shared { scenario, random_units, random_kinds, agents, agent_of, aims, aims_of_kind });
    Ok(Box::new(Environment { shared, battle, decided: false, orders: Vec::new() }))
}

impl Environment {
    /// `None` leaves the unit to its kind's rules.
    fn order(&self, unit: usize, action: usize) -> Option<Order> {
        let action = action.checked_sub(1)?;
        let order = match action.checked_sub(PLAIN_ORDERS.len()) {
            Some(aim) => Order::Attack(self.battle.units()[unit].at + self.shared.aims[aim]),
            None => PLAIN_ORDERS[action].1,
        };
        Some(if self.battle.check(unit, order).is_ok() { order } else { Order::Wait })
    }

    fn observe_unit(&self, scene: &Scene<'_>, id: usize, features: &mut Features<'_>) {
        let (unit, stats, board) = (&scene.units[id], &scene.kind_of(id).stats, scene.rules.board);
        features.ratio(unit.at.x, board.width - 1);
        features.ratio(unit.at.y, board.height - 1);
        features.ratio(unit.hp, stats.hp);
        features.flag(unit.sieged);
        features.flag(unit.shielded);
        features.flag(unit.reload_frames > 0);
        features.flag(unit.rest_frames > 0);
        features.block(scene.rules.kinds.len())[unit.placed.kind] = 1.0;

        // Each key has the distance in its high half and the unit's number in its low half, so the nearest sort first.
        let mut nearest = [u64::MAX; NEAREST];
        scene.each_seen(id, |other| {
            let mut key = u64::from((scene.units[other].at - unit.at).manhattan()) << 32 | other as u64;
            for kept in &mut nearest {
                (*kept, key) = (key.min(*kept), key.max(*kept));
            }
        });
        let seen = nearest.iter().take_while(|&&key| key != u64::MAX).count();
        for other_id in nearest[..seen].iter().map(|&key| key as u32 as usize) {
            let (other, other_stats) = (&scene.units[other_id], &scene.kind_of(other_id).stats);
            let offset = other.at - unit.at;
            features.flag(true);
            features.ratio(offset.x, stats.vision);
            features.ratio(offset.y, stats.vision);
            features.ratio(other.hp, other_stats.hp);
            features.flag(other_stats.flies);
            features.flag(other.sieged);
        }
        features.block((NEAREST - seen) * SEEN_FEATURES);
    }

    fn mask(&self, id: usize, unit: &Unit, mask: &mut [i8]) {
        let allowed = |order| i8::from(self.battle.check(id, order).is_ok());
        let (plain, aims) = mask[1..].split_at_mut(PLAIN_ORDERS.len());
        for (index, (_, order)) in PLAIN_ORDERS.into_iter().enumerate() {
            plain[index] = allowed(order);
        }
        // If it may attack one tile of its zone, it may attack all that are on the board.
        let own = &self.shared.aims_of_kind[unit.placed.kind];
        let tile = |aim: usize| unit.at + self.shared.aims[aim];
        let on_board = |aim: usize| self.battle.rules().board.contains(tile(aim));
        let ready = own.iter().find(|&&aim| on_board(aim)).map_or(0, |&aim| allowed(Order::Attack(tile(aim))));
        own.iter().for_each(|&aim| aims[aim] = ready & i8::from(on_board(aim)));
    }

    fn features(&self) -> usize {
        OWN_FEATURES + self.battle.rules().kinds.len() + NEAREST * SEEN_FEATURES
    }
}

impl Episode for Environment {
    fn spaces(&self) -> Spaces {
        let plain = ["auto"].into_iter().chain(PLAIN_ORDERS.map(|(name, _)| name)).map(String::from);
        let aims = self.shared.aims.iter().map(|aim| format!("attack {:+} {:+}", aim.x, aim.y));
        let actions = Actions::Named(plain.chain(aims).collect());
        Spaces { agents: self.shared.agents.len(), features: self.features(), actions }
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        let Shared { scenario, random_units, random_kinds, .. } = &*self.shared;
        let (board, mut stream) = (scenario.rules.board, Stream::new(seed, "placement"));
        // The experiment's royales draw their placements in another way. Users' seeds depend on both, so both stay.
        let random = std::iter::repeat_with(|| Placement {
            kind: random_kinds[stream.index(random_kinds.len())],
            at: Tile::new(stream.below(board.width.into()) as i32, stream.below(board.height.into()) as i32),
            hp: None,
            steps: 1 + stream.below(4) as u32,
            detect: 1 + stream.below(3) as u32,
            team: None,
        });
        self.battle.restart(scenario.units.iter().copied().chain(random.take(*random_units)));
        self.decided = false;
        Ok(())
    }

    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic> {
        let shared = self.shared.clone();
        let mut orders = std::mem::take(&mut self.orders);
        orders.clear();
        let living = shared.agents.iter().zip(actions).filter(|&(&unit, _)| self.battle.units()[unit].is_alive());
        orders.extend(living.filter_map(|(&unit, &action)| Some((unit, self.order(unit, action as usize)?))));
        let mut hits = Vec::new();
        self.battle.step_unchecked(&orders, &mut |event| match event {
            Event::Damaged { unit, by, amount } => hits.push((unit, Some(by), amount)),
            Event::Burned { unit, amount } => hits.push((unit, None, amount)),
            _ => {}
        });
        self.orders = orders;

        let units = self.battle.units();
        for (victim, by, amount) in hits {
            let share = f64::from(amount) / f64::from(self.battle.kind_of(victim).stats.hp);
            if let Some(by) = by {
                let earned = if units[victim].side == units[by].side { -share } else { share };
                shared.agent_of[by].into_iter().for_each(|agent| rewards[agent] += earned);
            }
            shared.agent_of[victim].into_iter().for_each(|agent| rewards[agent] -= share);
        }
        self.decided = self.battle.decision().is_some();
        if self.decided {
            rewards
                .iter_mut()
                .zip(&shared.agents)
                .for_each(|(reward, &unit)| *reward += f64::from(units[unit].is_alive()));
        }
        Ok(())
    }

    fn observe(&self, features: &mut Features<'_>, masks: &mut [i8]) {
        let masks = masks.chunks_mut(1 + PLAIN_ORDERS.len() + self.shared.aims.len());
        self.battle.survey(|scene| {
            for (&id, mask) in self.shared.agents.iter().zip(masks) {
                mask[0] = 1;
                if scene.units[id].is_alive() {
                    self.observe_unit(scene, id, features);
                    self.mask(id, &scene.units[id], mask);
                } else {
                    features.block(self.features());
                }
            }
        });
    }

    fn is_terminated(&self, agent: usize) -> bool {
        self.decided || !self.battle.units()[self.shared.agents[agent]].is_alive()
    }

    fn as_game(&self) -> Box<dyn Game> {
        let mut scenario = self.shared.scenario.clone();
        scenario.units = self.battle.units().iter().map(|unit| unit.placed).collect();
        Arc::new(scenario).game(self.battle.clone())
    }

    fn boxed_clone(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }
}
