//! The planner: Monte Carlo search over this turn's deployments.
//!
//! A choice is judged by *futures*: copies of the game that a [`Routine`] plays on, with made-up random numbers. Its
//! *regret* is how badly those end. While some routine wins them all, the planner follows it. Otherwise it also tries
//! single deployments, drops the worse half after each round, makes the best one and thinks again.

use std::ops::Range;

use sandtable_core::random::battle_seed;

use super::attempt;
use super::routine::{Roles, Routine, can_afford, can_stand, rearmost};
use crate::{Battle, End, Order, Refusal, Side, Spot, Tool};

const ROUTINES: [Routine; 5] = [
    Routine { income: 3, guard_steps: Some(1), frugal_below_income: 2 },
    Routine { income: 4, guard_steps: Some(1), frugal_below_income: 3 },
    Routine { income: 2, guard_steps: Some(2), frugal_below_income: 0 },
    Routine { income: 2, guard_steps: None, frugal_below_income: 0 },
    Routine { income: 1, guard_steps: None, frugal_below_income: 0 },
];
const FUTURES: u64 = 16;
const HORIZON_TURNS: u32 = 48;
/// The regret of a future in which the last bees are neither let through nor killed.
const STALEMATE_REGRET: f64 = 0.1;
/// The search of one turn stops after this much work, in places times turns. A time limit would not be repeatable.
const BUDGET: usize = 3_000_000;

#[derive(Clone, Copy, Debug)]
enum Choice {
    /// Leave the rest of the turn to the routine.
    Routine,
    /// End the turn with the food unspent.
    Save,
    /// Remove the outer ant first if `replace`.
    Deploy { order: Order, replace: bool },
}

struct Search<'a> {
    roles: &'a Roles,
    routine: Routine,
    future: Battle,
    work_left: usize,
}

pub(super) fn deploy(roles: &Roles, battle: &mut Battle, record: &mut impl FnMut(Order)) {
    let mut search = Search { roles, routine: ROUTINES[0], future: battle.clone(), work_left: BUDGET };
    let mut regret = search.choose_routine(battle);
    while regret > 0.0 {
        match search.better_choice(battle, regret) {
            None | Some((Choice::Routine, _)) => break,
            Some((Choice::Save, _)) => return,
            Some((Choice::Deploy { order, replace }, less)) => {
                make(battle, order, replace, record);
                regret = less;
            }
        }
    }
    search.routine.deploy(roles, battle, record);
}

fn make(battle: &mut Battle, order: Order, replace: bool, record: &mut impl FnMut(Order)) {
    if replace {
        attempt(battle, Order { tool: Tool::Remover, ..order }, record);
    }
    attempt(battle, order, record);
}

impl Search<'_> {
    /// Adopts the routine that does best, and returns its regret.
    fn choose_routine(&mut self, battle: &Battle) -> f64 {
        let mut best = (ROUTINES[0], f64::MAX);
        for routine in ROUTINES {
            self.routine = routine;
            match self.regret(battle, Choice::Routine, 0..FUTURES, best.1) {
                Some(0.0) => return 0.0,
                Some(regret) if regret < best.1 => best = (routine, regret),
                _ => {}
            }
        }
        self.routine = best.0;
        best.1
    }

    /// The choice with the least regret, by successive halving, if that is below `to_beat`.
    fn better_choice(&mut self, battle: &Battle, to_beat: f64) -> Option<(Choice, f64)> {
        let mut candidates: Vec<(Choice, f64)> = choices(battle).into_iter().map(|choice| (choice, 0.0)).collect();
        let mut played = 0;
        while played < FUTURES {
            let futures = played..(2 * played).clamp(2, FUTURES);
            for (choice, regret) in &mut candidates {
                *regret += self.regret(battle, *choice, futures.clone(), to_beat - *regret)?;
            }
            candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
            candidates.truncate(candidates.len().div_ceil(2));
            // The margin stops a rounding error from counting as an improvement.
            candidates.retain(|&(_, regret)| regret < to_beat - 1e-9);
            played = futures.end;
        }
        candidates.first().copied()
    }

    /// How badly a choice ends, summed over these futures: 0 for a win, and up to 2 for an immediate loss. The sum
    /// stops once it reaches `enough`. It is `None` once the budget is spent.
    fn regret(&mut self, battle: &Battle, choice: Choice, futures: Range<u64>, enough: f64) -> Option<f64> {
        let stage = battle.stage();
        let turn_work = stage.board.places() + stage.arrivals.len() / 4;
        let mut regret = 0.0;
        for number in futures {
            self.work_left.checked_sub(turn_work * HORIZON_TURNS as usize)?;
            let turns = self.play_future(battle, choice, number);
            self.work_left -= turn_work * turns.max(1) as usize;
            regret += match self.future.end() {
                // A later loss counts for less, since it is less certain and leaves more time to find a way out.
                Some(End::Lost) => 8.0 / f64::from(turns + 3),
                Some(End::Unfinished) | None if self.future.hive().is_empty() => STALEMATE_REGRET,
                _ => 0.0,
            };
            if regret >= enough {
                break;
            }
        }
        Some(regret)
    }

    /// Plays one future, and returns its length in turns.
    fn play_future(&mut self, battle: &Battle, choice: Choice, number: u64) -> u32 {
        let future = &mut self.future;
        future.copy_from(battle);
        // The copy gets random streams of its own, so that the planner cannot foresee the real battle's.
        future.reseed(battle_seed(battle.turn().into(), number));
        if let Choice::Deploy { order, replace } = choice {
            make(future, order, replace, &mut |_| {});
        }
        let mut turns = 0;
        while future.end().is_none() && turns < HORIZON_TURNS {
            future.open_turn(&mut ());
            if turns > 0 || !matches!(choice, Choice::Save) {
                self.routine.deploy(self.roles, future, &mut |_| {});
            }
            future.finish_turn(&mut ());
            turns += 1;
        }
        turns
    }
}

/// Every affordable ant at the few places that matter in each tunnel: the rear, and at and just before the first bees.
fn choices(battle: &Battle) -> Vec<Choice> {
    let stage = battle.stage();
    let mut found = vec![Choice::Save];
    for (id, kind) in stage.kinds_of(Side::Ant).filter(|&(id, _)| can_afford(battle, id)) {
        for tunnel in 0..stage.board.tunnels {
            let bees = battle.nearest_bees(Spot { tunnel, step: 0 });
            let before_bees = bees.filter(|at| at.step > 0).map(|at| Spot { step: at.step - 1, ..at });
            let is_melee = kind.harvest == 0 && !kind.throws && !kind.beam;
            let rear = rearmost(battle, id, tunnel).filter(|_| !is_melee);
            let places = [rear, before_bees.filter(|&at| Some(at) != rear), bees.filter(|&at| Some(at) != rear)];
            for at in places.into_iter().flatten().filter(|at| kind.burns || can_stand(battle, id, at.step)) {
                let order = Order { tool: Tool::Ant(id), at };
                match battle.check(order) {
                    Ok(()) => found.push(Choice::Deploy { order, replace: false }),
                    Err(Refusal::Occupied(other)) if !stage.kind(other).royal => {
                        let is_outer = battle.place(at).outer().is_some_and(|outer| outer.kind == other);
                        found.extend(is_outer.then_some(Choice::Deploy { order, replace: true }));
                    }
                    Err(_) => {}
                }
            }
        }
    }
    found
}
