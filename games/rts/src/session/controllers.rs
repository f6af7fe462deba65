//! The controllers, which give each team's orders.

use sandtable_core::Events;
use sandtable_core::random::battle_seed;

use crate::bots::{Bot, Options, Style, World};
use crate::engine::order::{Command, Order, UnitId};
use crate::engine::{Battle, End, Task, Unit};
use crate::file::Controller;
use crate::geometry::Point;
use crate::rules::spec::Trait;
use crate::view::Seats;

/// How often the `attack` controller aims its units again.
const AIM_FRAMES: u32 = 8;
/// A healer this many pixels from the soldier that it follows has caught up.
const ESCORT_RANGE: i32 = 32;

/// A battle with the controllers that play it.
#[derive(Clone)]
pub struct Session {
    pub battle: Battle,
    /// One for each team.
    players: Vec<Player>,
    commands: Vec<(u8, Command)>,
    pub(crate) seats: Seats,
}

#[derive(Clone)]
enum Player {
    Idle,
    Attack,
    Bot(Box<Bot>),
}

impl Session {
    pub(crate) fn new(battle: Battle, seed: u64) -> Self {
        let battlefield = battle.battlefield();
        let player = |(team, controller): (u8, &Controller)| {
            let style = match controller {
                Controller::Idle => return Player::Idle,
                Controller::Attack => return Player::Attack,
                Controller::Classic => Style::Classic { think_frames: battlefield.rules.classic_think_frames },
                Controller::Improved => Style::Improved,
            };
            let options =
                Options { style, seed: battle_seed(seed, team.into()), fight_at_once: battlefield.mode.fight_at_once };
            Player::Bot(Box::new(Bot::new(&battle.view(team), options)))
        };
        let players = (0..).zip(&battlefield.controllers).map(player).collect();
        Self { battle, players, commands: Vec::new(), seats: Seats::default() }
    }

    /// A team's bot, if `classic` or `improved` plays it.
    pub fn bot(&self, team: u8) -> Option<&Bot> {
        match self.players.get(usize::from(team))? {
            Player::Bot(bot) => Some(bot),
            _ => None,
        }
    }

    /// What the controllers order in this frame, each with its team. Nothing has been sent yet.
    pub fn think(&mut self) -> &[(u8, Command)] {
        self.commands.clear();
        for (team, player) in (0..).zip(&mut self.players) {
            match player {
                Player::Attack if self.battle.frame().is_multiple_of(AIM_FRAMES) => {
                    let own = self.battle.active().filter(|(_, unit)| unit.team() == Some(team));
                    let orders = own.filter_map(|(id, unit)| {
                        Some((team, Command { unit: id, order: charge(&self.battle, team, id, unit)? }))
                    });
                    self.commands.extend(orders);
                }
                Player::Bot(bot) => {
                    self.commands.extend(bot.think(&self.battle.view(team)).iter().map(|&command| (team, command)))
                }
                Player::Attack | Player::Idle => {}
            }
        }
        &self.commands
    }

    /// Lets the controllers give their orders, and plays a frame.
    pub fn step(&mut self) {
        self.think();
        for &(team, command) in &self.commands {
            // A refused order changes nothing, and a controller takes no notice of it.
            _ = self.battle.order(team, command);
        }
        self.battle.step(&mut Events::default());
    }

    pub fn play_out(&mut self) -> End {
        loop {
            match self.battle.end() {
                Some(end) => return end,
                None => self.step(),
            }
        }
    }
}

/// The `attack` controller's order for a unit, unless what it is doing comes to the same.
fn charge(battle: &Battle, team: u8, id: UnitId, unit: &Unit) -> Option<Order> {
    if unit.target.is_some() {
        return None;
    }
    let kind = &battle.catalog()[unit.kind];
    if kind.speed == 0 || kind.is(Trait::Mine) {
        return None;
    }
    let goal = if !kind.is_armed() {
        kind.is(Trait::Healer).then(|| leader(battle, team, unit)).flatten()?
    } else if battle.battlefield().mode.fog {
        let view = battle.view(team);
        let can_hit = |foe: &Unit| foe.is_foe_of(team) && kind.weapon_against(&battle.catalog()[foe.kind]).is_some();
        let seen = battle.active().filter(|&(id, foe)| can_hit(foe) && battle.sees(team, id));
        let nearest = seen.min_by_key(|(_, foe)| unit.body.distance(foe.body)).map(|(_, foe)| foe.at());
        let starts = view.start_locations().iter().copied();
        nearest.or_else(|| {
            starts.filter(|start| !view.is_explored(start.tile())).min_by_key(|&start| unit.at().distance(start))
        })?
    } else {
        battle.units()[battle.nearest_foe(id)?.1.index()].at()
    };
    let is_on_course =
        matches!(unit.task, Task::AttackMove(old) if (old - goal).reach() * 8 <= (goal - unit.at()).reach());
    (!is_on_course).then_some(Order::AttackMove(goal))
}

/// Where a healer should go to keep up with the army: to the nearest soldier, and if there are any to one it can treat.
fn leader(battle: &Battle, team: u8, healer: &Unit) -> Option<Point> {
    let allies = battle.active().filter(|(_, ally)| ally.team() == Some(team));
    let soldiers = allies.filter_map(|(_, ally)| {
        let rank = battle.catalog()[ally.kind].escort_rank()?;
        Some((rank, healer.body.distance(ally.body), ally.at()))
    });
    soldiers.min().filter(|&(_, distance, _)| distance > ESCORT_RANGE).map(|(.., at)| at)
}
