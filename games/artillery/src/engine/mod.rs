//! The rules of the duel.

mod field;
pub mod flight;
pub mod obstacles;
pub(crate) mod order;
pub(crate) mod terrain;

use std::sync::Arc;

use sandtable_core::Events;
use sandtable_core::hash::StateHasher;
use sandtable_core::random::Stream;

use crate::engine::flight::Shell;
use crate::{Aim, Fixed, Order, Rules, Scenario, Terrain, Vector};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tank {
    /// Its index in [`Scenario::kinds`].
    pub kind: usize,
    /// The column that it stands on.
    pub x: usize,
    pub hp: u32,
    pub shots: u32,
    /// Its shots that hurt another tank, and the HP that they took.
    pub hits: u32,
    pub damage_dealt: u32,
    /// The damage of its shots beyond the HP that other tanks had left, and the HP that they took from itself. No rule
    /// reads these two, so the state's hash leaves them out.
    pub(crate) overkill: u32,
    pub(crate) self_damage: u32,
    pub(crate) last_flight: Option<Flight>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flight {
    pub(crate) shell: Shell,
    pub(crate) ticks: u32,
    /// Where the shell burst, or `None` if it left the field.
    pub(crate) blast: Option<Vector>,
}

#[derive(Clone, Debug)]
pub struct Battle {
    scenario: Arc<Scenario>,
    seed: u64,
    terrain: Terrain,
    tanks: Vec<Tank>,
    /// The shots fired so far.
    turn: u32,
    active: usize,
    drive_left: u32,
    wind: Fixed,
    winds: Stream,
}

impl Battle {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        let terrain = scenario.drawn_terrain.clone().unwrap_or_else(|| Terrain::generate(&scenario.rules, seed));
        let tank = |(&(kind, _), x): (&(usize, _), usize)| {
            let hp = scenario.kinds[kind].1.hp;
            Tank { kind, x, hp, shots: 0, hits: 0, damage_dealt: 0, overkill: 0, self_damage: 0, last_flight: None }
        };
        let tanks = scenario.tanks.iter().zip(places(&scenario, &terrain, seed)).map(tank).collect();
        let (active, winds) = (scenario.rules.first as usize, Stream::new(seed, "wind"));
        let mut battle =
            Self { scenario, seed, terrain, tanks, turn: 0, active, drive_left: 0, wind: Fixed::ZERO, winds };
        battle.begin_turn();
        battle
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn rules(&self) -> &Rules {
        &self.scenario.rules
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    pub fn tanks(&self) -> &[Tank] {
        &self.tanks
    }

    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The tank whose turn it is.
    pub fn active(&self) -> usize {
        self.active
    }

    pub fn drive_left(&self) -> u32 {
        self.drive_left
    }

    pub fn wind(&self) -> Fixed {
        self.wind
    }

    pub(crate) fn pull(&self) -> Vector {
        Vector { x: self.wind, y: Fixed::from_f64(self.rules().gravity) }
    }

    pub(crate) fn max_speed(&self) -> Fixed {
        Fixed::from_f64(self.rules().max_speed)
    }

    /// The centre of a tank that stands on column `x`.
    pub fn centre(&self, x: usize) -> Vector {
        let y = i32::from(self.terrain.heights()[x]) + self.rules().tank_radius as i32;
        Vector { x: Fixed::whole(x as i32) + Fixed(Fixed::ONE.0 / 2), y: Fixed::whole(y) }
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = usize> {
        (0..self.tanks.len()).filter(|&tank| self.tanks[tank].hp > 0)
    }

    pub fn is_over(&self) -> bool {
        self.living().nth(1).is_none() || self.turn >= self.rules().turn_limit
    }

    pub fn winner(&self) -> Option<usize> {
        self.living().next().filter(|_| self.living().count() == 1)
    }

    /// Carries out the active tank's order, and tells whether it changed anything.
    pub fn step(&mut self, order: Order, events: &mut Events) -> bool {
        let piece = Some(self.active as u32);
        let refusal = match order {
            _ if self.is_over() => "the duel is over",
            Order::Fire(aim) => {
                self.fire(aim, events);
                return true;
            }
            Order::Drive(_) if self.drive_left == 0 => "the tank can drive no further this turn",
            Order::Drive(pixels) => match self.road(pixels).last() {
                Some(x) => {
                    let driven = x.abs_diff(std::mem::replace(&mut self.tanks[self.active].x, x));
                    self.drive_left -= driven as u32;
                    events.emit("moved", piece, || format!("tank {} drives {driven} px", self.active));
                    return true;
                }
                None => "the tank cannot drive that way",
            },
        };
        events.refuse(piece, || refusal.into());
        false
    }

    /// The columns that the active tank would drive over. It stops before a cliff, a hole, a tank or the edge.
    pub(crate) fn road(&self, pixels: i32) -> impl Iterator<Item = usize> {
        let (heights, rules) = (self.terrain.heights(), self.rules());
        let step = move |&from: &usize| {
            let to = from.checked_add_signed(pixels.signum() as isize).filter(|&to| to < heights.len())?;
            let is_rammed = |other: usize| {
                let x = self.tanks[other].x;
                other != self.active && to.abs_diff(x) < from.abs_diff(x).min(2 * rules.tank_radius as usize)
            };
            let is_passable = heights[to] > 0 && i32::from(heights[to] - heights[from]) <= rules.climb as i32;
            (is_passable && !self.living().any(is_rammed)).then_some(to)
        };
        let length = pixels.unsigned_abs().min(self.drive_left) as usize;
        std::iter::successors(Some(self.tanks[self.active].x), step).skip(1).take(length)
    }

    fn begin_turn(&mut self) {
        // Winds have four decimals, so the gauge shows exactly what blows.
        let most = (self.rules().max_wind * 1e4).round() as i64;
        let drawn = self.winds.between(-most, most) as f64 / 1e4;
        self.wind = Fixed::from_f64(self.rules().wind.unwrap_or(drawn));
        self.drive_left = self.rules().drive;
    }

    fn fire(&mut self, aim: Aim, events: &mut Events) {
        let gunner = self.active;
        events.emit("fired", Some(gunner as u32), || {
            format!("tank {gunner} fires at {:.1} degrees, power {:.2}", aim.degrees(), aim.power())
        });
        let at = self.centre(self.tanks[gunner].x);
        let flight = self.fly(gunner, Shell { at, velocity: aim.velocity(self.max_speed()), pull: self.pull() });
        self.tanks[gunner].shots += 1;
        self.tanks[gunner].last_flight = Some(flight);
        match flight.blast {
            Some(at) => self.explode(at, events),
            None => events.emit("missed", Some(gunner as u32), || "the shell leaves the field".into()),
        }
        self.turn += 1;
        if !self.is_over() {
            let next = self.living().find(|&tank| tank > gunner).or(self.living().next());
            self.active = next.unwrap_or(gunner);
            self.begin_turn();
        }
    }

    /// The HP that a blast would take from a tank that had enough.
    pub(crate) fn blow(&self, tank: usize, at: Vector) -> u32 {
        let Rules { damage, blast_radius, tank_radius, .. } = *self.rules();
        let (reach, offset) = (Fixed::whole(blast_radius as i32), self.centre(self.tanks[tank].x) - at);
        let hull = Fixed::whole(tank_radius as i32);
        if offset.x.abs() >= reach + hull {
            return 0;
        }
        let strength = reach - (offset.length() - hull).clamp(Fixed::ZERO, reach);
        Fixed::whole(damage as i32).share(strength.0, reach.0).floor() as u32
    }

    fn explode(&mut self, at: Vector, events: &mut Events) {
        let (crater_radius, gunner) = (self.rules().crater_radius, self.active);
        let living: Vec<usize> = self.living().collect();
        let mut dealt = 0;
        for &tank in &living {
            let blow = self.blow(tank, at);
            let lost = blow.min(self.tanks[tank].hp);
            self.tanks[tank].hp -= lost;
            if tank == gunner {
                self.tanks[gunner].self_damage += lost;
            } else {
                dealt += lost;
                self.tanks[gunner].overkill += blow - lost;
            }
            if lost > 0 {
                events.emit("damaged", Some(tank as u32), || format!("tank {tank} loses {lost} HP"));
            }
        }
        self.tanks[gunner].hits += u32::from(dealt > 0);
        self.tanks[gunner].damage_dealt += dealt;
        self.terrain.dig(at, crater_radius);
        for index in living {
            let tank = &mut self.tanks[index];
            if tank.hp == 0 || self.terrain.heights()[tank.x] == 0 {
                let fate = if std::mem::take(&mut tank.hp) == 0 { "is destroyed" } else { "falls off the field" };
                events.emit("died", Some(index as u32), || format!("tank {index} {fate}"));
            }
        }
    }

    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.number(self.turn).number(self.active as u64).number(self.drive_left);
        hasher.number(self.wind.0).number(self.winds.state());
        for tank in &self.tanks {
            hasher.number(tank.x as u64).number(tank.hp).number(tank.shots).number(tank.hits).number(tank.damage_dealt);
        }
        self.terrain.heights().iter().fold(&mut hasher, |hasher, &height| hasher.number(height)).finish()
    }
}

/// Each tank's column. Tanks without an `x` are spread evenly, shifted a little by the seed, and put on the nearest
/// ground.
fn places(scenario: &Scenario, terrain: &Terrain, seed: u64) -> Vec<usize> {
    let (heights, count) = (terrain.heights(), scenario.tanks.len());
    let (width, mut stream) = (heights.len(), Stream::new(seed, "places"));
    let (margin, spacing) = (width / 6, (width - 1 - width / 3) / (count - 1));
    let sway = (margin * 2 / 3).min(spacing / 3);
    let mut taken: Vec<usize> = scenario.tanks.iter().filter_map(|&(_, x)| x).collect();
    let place = |(index, &(_, given)): (usize, &(usize, Option<usize>))| {
        let mark = margin + spacing * index + stream.index(2 * sway + 1) - sway;
        given.unwrap_or_else(|| {
            let is_free =
                |x: usize| taken.iter().all(|other| other.abs_diff(x) >= 2 * scenario.rules.tank_radius as usize);
            let nearest = (0..width).flat_map(|away| [mark + away, mark.wrapping_sub(away)]);
            let mut ground = nearest.filter(|&x| heights.get(x).is_some_and(|&height| height > 0));
            let x = ground.clone().find(|&x| is_free(x)).or(ground.next()).unwrap_or(mark);
            taken.push(x);
            x
        })
    };
    scenario.tanks.iter().enumerate().map(place).collect()
}
