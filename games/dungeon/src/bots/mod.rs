//! The bot that plays by the solver.

pub(crate) mod solver;

use std::sync::Arc;

use crate::bots::solver::Progress;
use crate::{Battle, Key, Plan};

/// A player that follows the solver. It gives each try the best chance, and keeps no item back for a later stage.
#[derive(Clone, Default)]
pub struct Bot {
    /// The plan from the entrance of a stage, which serves every try at it.
    stage_plan: Option<(u32, Arc<Plan>)>,
    following: Option<Following>,
}

#[derive(Clone)]
struct Following {
    plan: Arc<Plan>,
    progress: Progress,
    /// The stage, the deaths and the turn at which its next key is due.
    due: (u32, u64, u64),
}

impl Battle {
    /// Solves the stage from its entrance.
    pub fn plan(&self) -> Plan {
        Plan::new(self.maze(), self.rules(), self.entrance(), !self.is_last_stage())
    }

    /// Solves the stage from where the player is now.
    pub fn plan_from_here(&self) -> Plan {
        Plan::new(self.maze(), self.rules(), self.position().clone(), !self.is_last_stage())
    }
}

impl Bot {
    /// A bot that is given the plan of this stage, so that it need not solve it.
    pub fn with_plan(stage: u32, plan: Arc<Plan>) -> Self {
        Self { stage_plan: Some((stage, plan)), following: None }
    }

    pub fn stage_plan(&mut self, battle: &Battle) -> &Arc<Plan> {
        self.stage_plan.take_if(|(stage, _)| *stage != battle.stage());
        &self.stage_plan.get_or_insert_with(|| (battle.stage(), Arc::new(battle.plan()))).1
    }

    /// The key to press next, or `None` once the game is won or the bot has given up. Whoever presses another key
    /// instead must call [`Bot::lose_track`].
    pub fn key(&mut self, battle: &Battle) -> Option<Key> {
        let (maze, rules, now) = (battle.maze(), battle.rules(), battle.position());
        if battle.is_won()
            || battle.turns() >= rules.bot_turns.into()
            || battle.stage_deaths() >= rules.bot_tries.into()
        {
            return None;
        }
        let due = (battle.stage(), battle.deaths(), battle.turns());
        let mut following = match self.following.take().filter(|following| following.due == due) {
            Some(following) => following,
            None => {
                let plan = self.stage_plan(battle);
                if battle.stage_deaths() > 0 && plan.is_hopeless(maze, rules) {
                    return None;
                }
                let plan = if plan.covers(maze, rules, now) { plan.clone() } else { Arc::new(battle.plan_from_here()) };
                Following { plan, progress: Progress::default(), due }
            }
        };
        let key = following.plan.key(maze, rules, now, &mut following.progress);
        following.due.2 += 1;
        self.following = Some(following);
        key
    }

    pub fn lose_track(&mut self) {
        self.following = None;
    }
}
