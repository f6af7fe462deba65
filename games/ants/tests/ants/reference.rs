//! The rules as plain code that goes by the insects' names, and shares nothing with the engine.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sandtable_core::random::Stream;
use serde_json::{Value, json};

/// Name, cost, health and damage.
const ANTS: [(&str, u64, f64, f64); 15] = [
    ("harvester", 2, 1.0, 0.0),
    ("thrower", 3, 1.0, 1.0),
    ("short", 2, 1.0, 1.0),
    ("long", 2, 1.0, 1.0),
    ("fire", 5, 3.0, 3.0),
    ("hungry", 4, 1.0, 0.0),
    ("ninja", 5, 1.0, 1.0),
    ("wall", 4, 4.0, 0.0),
    ("bodyguard", 4, 2.0, 0.0),
    ("tank", 6, 2.0, 1.0),
    ("scuba", 6, 1.0, 1.0),
    ("queen", 7, 1.0, 1.0),
    ("slow", 4, 1.0, 0.0),
    ("scary", 6, 1.0, 0.0),
    ("laser", 10, 1.0, 2.0),
];
const BEES: [(&str, f64); 5] = [("bee", 1.0), ("wasp", 2.0), ("hornet", 0.25), ("ninja_bee", 1.0), ("boss", 2.0)];
const TURNS: usize = 30;

#[derive(Clone, Debug)]
struct Case {
    tunnels: usize,
    length: usize,
    water_every: usize,
    food: u64,
    /// `None` for `pick = "first"`.
    seed: Option<u64>,
    /// Turn, bee, health and tunnel.
    waves: Vec<(usize, usize, u8, Option<usize>)>,
    /// Turn, ant (past the last for the remover), tunnel and step.
    deploy: Vec<(usize, usize, usize, usize)>,
}

#[derive(Clone, Default)]
struct Insect {
    kind: &'static str,
    place: usize,
    health: f64,
    damage: f64,
    chew: u32,
    shots: u32,
    slow: u32,
    fear: u32,
    doubled: bool,
    was_scared: bool,
}

struct Lost;

struct Model<'a> {
    case: &'a Case,
    food: u64,
    insects: Vec<Insect>,
    /// For each place, the outer ant first.
    ants: Vec<Vec<usize>>,
    bees: Vec<Vec<usize>>,
    targets: Stream,
}

fn is_container(kind: &str) -> bool {
    matches!(kind, "bodyguard" | "tank")
}

impl Model<'_> {
    fn frame(&self) -> Value {
        let length = self.case.length;
        let row = |insect: &Insect| json!([insect.kind, insect.place / length, insect.place % length, insect.health]);
        let rows = |places: &[Vec<usize>]| places.concat().iter().map(|&id| row(&self.insects[id])).collect::<Value>();
        json!({"food": self.food, "ants": rows(&self.ants), "bees": rows(&self.bees)})
    }

    fn pick(&mut self, place: usize) -> usize {
        let queue = &self.bees[place];
        queue[if self.case.seed.is_some() && queue.len() > 1 { self.targets.index(queue.len()) } else { 0 }]
    }

    fn hurt(&mut self, id: usize, amount: f64) -> Result<(), Lost> {
        let insect = &mut self.insects[id];
        insect.health -= if insect.kind == "boss" { amount * 8.0 / (8.0 + amount) } else { amount };
        let Insect { kind, place, health, damage, .. } = *insect;
        if health <= 0.0 {
            self.ants[place].retain(|&other| other != id);
            self.bees[place].retain(|&other| other != id);
        }
        match kind {
            "queen" if health <= 0.0 => Err(Lost),
            "fire" => self.hurt_bees(place, amount + if health <= 0.0 { damage } else { 0.0 }),
            _ => Ok(()),
        }
    }

    fn hurt_bees(&mut self, place: usize, amount: f64) -> Result<(), Lost> {
        self.bees[place].clone().into_iter().try_for_each(|bee| self.hurt(bee, amount))
    }

    fn deploy(&mut self, ant: usize, tunnel: usize, step: usize) -> Result<(), Lost> {
        let place = tunnel * self.case.length + step;
        let here: Vec<&str> = self.ants[place].iter().map(|&id| self.insects[id].kind).collect();
        let Some(&(kind, cost, health, damage)) = ANTS.get(ant) else {
            if here.first().is_some_and(|&outer| outer != "queen") {
                self.ants[place].remove(0);
            }
            return Ok(());
        };
        let has_room = here.iter().all(|other| is_container(other) != is_container(kind));
        if cost > self.food || !has_room || (kind == "queen" && self.insects.iter().any(|it| it.kind == "queen")) {
            return Ok(());
        }
        self.food -= cost;
        self.ants[place].insert(if is_container(kind) { 0 } else { here.len() }, self.insects.len());
        self.insects.push(Insect { kind, place, health, damage, ..Insect::default() });
        if (step + 1).is_multiple_of(self.case.water_every) && !matches!(kind, "scuba" | "queen") {
            self.hurt(self.insects.len() - 1, health)?;
        }
        Ok(())
    }

    fn ant_acts(&mut self, id: usize) -> Result<(), Lost> {
        let Insect { kind, place, damage, chew, .. } = self.insects[id];
        let start = place - place % self.case.length;
        let end = start + self.case.length;
        match kind {
            "harvester" => self.food += 1,
            "ninja" | "tank" => self.hurt_bees(place, damage)?,
            "hungry" if chew > 0 => self.insects[id].chew -= 1,
            "hungry" if !self.bees[place].is_empty() => {
                let bee = self.pick(place);
                self.insects[id].chew = 3;
                self.hurt(bee, self.insects[bee].health)?;
            }
            "thrower" | "long" | "scuba" | "queen" | "slow" | "scary" | "short" => {
                let mut range = match kind {
                    "short" => place..end.min(place + 4),
                    "long" => place + 5..end,
                    _ => place..end,
                };
                if let Some(nearest) = range.find(|&there| !self.bees[there].is_empty()) {
                    let target = self.pick(nearest);
                    let bee = &mut self.insects[target];
                    match kind {
                        "slow" => bee.slow += 3,
                        "scary" if bee.was_scared => {}
                        "scary" => (bee.fear, bee.was_scared) = (2, true),
                        _ => self.hurt(target, damage)?,
                    }
                }
            }
            "laser" => {
                let targets: Vec<_> =
                    (place..end).flat_map(|at| [&self.bees[at][..], &self.ants[at]].concat()).collect();
                for target in targets.into_iter().filter(|&target| target != id) {
                    let distance = (self.insects[target].place - place) as f64;
                    let amount = damage - distance / 4.0 - f64::from(self.insects[id].shots) / 16.0;
                    if amount > 0.0 {
                        self.insects[id].shots += 1;
                        self.hurt(target, amount)?;
                    }
                }
            }
            _ => {}
        }
        for behind in self.ants[start..place].concat().into_iter().filter(|_| kind == "queen") {
            let ant = &mut self.insects[behind];
            ant.damage *= if std::mem::replace(&mut ant.doubled, true) { 1.0 } else { 2.0 };
        }
        match self.ants[place][..] {
            [_, inside] if is_container(kind) => self.ant_acts(inside),
            _ => Ok(()),
        }
    }

    fn bee_acts(&mut self, id: usize, turn: usize) -> Result<(), Lost> {
        let Insect { kind, place, damage, slow, fear, .. } = self.insects[id];
        let step = place % self.case.length;
        let blocker = self.ants[place].first().filter(|&&ant| self.insects[ant].kind != "ninja" && kind != "ninja_bee");
        let destination = match blocker {
            _ if slow > 0 && turn % 2 == 1 => place,
            Some(&ant) => self.hurt(ant, damage).map(|()| place)?,
            None if fear > 0 => {
                self.insects[id].fear -= 1;
                place + usize::from(step + 1 < self.case.length)
            }
            None if step == 0 => return Err(Lost),
            None => place - 1,
        };
        self.insects[id].slow = slow.saturating_sub(1);
        if destination != place {
            self.bees[place].retain(|&other| other != id);
            self.bees[destination].push(id);
            self.insects[id].place = destination;
        }
        Ok(())
    }
}

fn play(case: &Case, frames: &mut Vec<Value>) -> Result<&'static str, Lost> {
    let (places, seed) = (vec![Vec::new(); case.tunnels * case.length], case.seed.unwrap_or(0));
    let (mut tunnels, targets) = (Stream::new(seed, "tunnels"), Stream::new(seed, "targets"));
    let mut model = Model { case, food: case.food, insects: Vec::new(), ants: places.clone(), bees: places, targets };
    let (mut flying, mut left) = (Vec::new(), case.waves.len());
    frames.push(model.frame());
    for turn in 0..TURNS {
        for &(_, bee, health, tunnel) in case.waves.iter().filter(|wave| wave.0 == turn) {
            let tunnel = tunnel.unwrap_or_else(|| case.seed.map_or(0, |_| tunnels.index(case.tunnels)));
            let (place, (kind, damage)) = ((tunnel + 1) * case.length - 1, BEES[bee]);
            flying.push(model.insects.len());
            model.bees[place].push(model.insects.len());
            model.insects.push(Insect { kind, place, health: health.into(), damage, ..Insect::default() });
        }
        for &(_, ant, tunnel, step) in case.deploy.iter().filter(|line| line.0 == turn) {
            model.deploy(ant, tunnel, step)?;
        }
        for ant in model.ants.iter().filter_map(|place| place.first().copied()).collect::<Vec<_>>() {
            if model.insects[ant].health > 0.0 {
                model.ant_acts(ant)?;
            }
        }
        for bee in flying.clone() {
            for _ in 0..1 + usize::from(model.insects[bee].kind == "hornet") {
                if model.insects[bee].health > 0.0 {
                    model.bee_acts(bee, turn)?;
                }
            }
            if model.insects[bee].health <= 0.0 {
                flying.retain(|&other| other != bee);
                left -= 1;
            }
        }
        frames.push(model.frame());
        if left == 0 {
            return Ok("won");
        }
    }
    Ok("unfinished")
}

fn scenario(case: &Case) -> Value {
    let wave = |&(turn, bee, health, tunnel): &(_, usize, _, _)| json!({"turn": turn, "bee": BEES[bee].0, "health": health, "tunnel": tunnel});
    let line = |&(turn, ant, tunnel, step): &(_, usize, _, _)| {
        let ant = ANTS.get(ant).map_or("remover", |ant| ant.0);
        json!({"turn": turn, "ant": ant, "tunnel": tunnel, "step": step})
    };
    json!({
        "layout": {"tunnels": case.tunnels, "length": case.length, "water_every": case.water_every},
        "food": case.food,
        "seed": case.seed,
        "pick": if case.seed.is_some() { "random" } else { "first" },
        "max_turns": TURNS,
        "waves": case.waves.iter().map(wave).collect::<Value>(),
        "deploy": case.deploy.iter().map(line).collect::<Value>(),
    })
}

/// Mostly small and crowded boards, and some that cross the engine's 64-place words.
fn cases() -> impl Strategy<Value = Case> {
    let boards = prop_oneof![4 => (1..3usize, 2..9usize), 1 => (5..9usize, 12..20usize)];
    boards.prop_flat_map(|(tunnels, length)| {
        let waves = prop::collection::vec((0..12usize, 0..5usize, 1..9u8, prop::option::of(0..tunnels)), 0..16);
        let deploy = prop::collection::vec((0..10usize, 0..=ANTS.len(), 0..tunnels, 0..length), 0..70);
        let water = prop_oneof![2 => Just(0), 1 => 2..5usize];
        (water, 20..300u64, prop::option::of(0..1000u64), waves, deploy).prop_map(
            move |(water_every, food, seed, waves, deploy)| Case {
                tunnels,
                length,
                water_every,
                food,
                seed,
                waves,
                deploy,
            },
        )
    })
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_engine_plays_as_the_plain_model(case in cases()) {
        let mut expected = Vec::new();
        let expected_end = play(&case, &mut expected).unwrap_or("lost");
        let (frames, end) = crate::cases::run(&scenario(&case));
        for (turn, (frame, expected)) in frames.iter().zip(&expected).enumerate() {
            prop_assert!(crate::cases::close(frame, expected), "frame {turn}: {frame} should be {expected}");
        }
        prop_assert_eq!((frames.len(), end), (expected.len(), json!(expected_end)));
    }
}
