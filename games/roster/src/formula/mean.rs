//! The mean of a formula that rolls dice, for units at full health.

use sandtable_core::random::Stream;

use super::{Context, Expr, Op, State, Who, World, evaluate};

/// The most sums that one roll may have for its outcomes to be counted.
const MAX_SUMS: u64 = 1024;

/// What `now` reads when a mean is worked out: full health, no effects, and the distance at which the weapon is first
/// used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AtRest {
    /// The full hit points of the unit and of its target.
    pub hp: [f64; 2],
    pub shield: [f64; 2],
    pub army: usize,
    pub distance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Summary {
    pub mean: f64,
    pub can_be_positive: bool,
}

/// A value below 0 counts as 0, as it does in battle.
///
/// The mean is exact if the dice can fall in at most `effort` ways. Otherwise it comes from that many seeded rolls.
pub(crate) fn summarize(expr: &Expr, context: Context, at_rest: AtRest, effort: usize) -> Summary {
    let mut world = Trial { at_rest, dice: Rolls::Counted(Counter::default()) };
    let mut summary = Summary { mean: 0.0, can_be_positive: expr.any(&|op| matches!(op, Op::Now(..))) };
    for _ in 0..effort {
        let value = evaluate(expr, context, &mut world).unwrap_or(0.0).max(0.0);
        let Rolls::Counted(counter) = &mut world.dice else { break };
        summary.mean += value * counter.probability();
        summary.can_be_positive |= value > 0.0;
        if !counter.advance() {
            return summary;
        }
    }
    // A rare high or low roll may be all that gets through armor.
    for extreme in [Rolls::Highest, Rolls::Lowest] {
        summary.can_be_positive |=
            evaluate(expr, context, &mut Trial { at_rest, dice: extreme }).is_ok_and(|it| it > 0.0);
    }
    world.dice = Rolls::Sampled(Stream::new(0, "mean"));
    let values: Vec<f64> = (0..effort).map(|_| evaluate(expr, context, &mut world).unwrap_or(0.0).max(0.0)).collect();
    summary.can_be_positive |= values.iter().any(|&value| value > 0.0);
    Summary { mean: values.iter().map(|value| value / effort as f64).sum(), ..summary }
}

struct Trial {
    at_rest: AtRest,
    dice: Rolls,
}

enum Rolls {
    Counted(Counter),
    Sampled(Stream),
    Highest,
    Lowest,
}

/// Goes through every way that a formula's rolls can fall, as an odometer does. Later rolls may depend on earlier ones.
#[derive(Default)]
struct Counter {
    /// For each roll of this evaluation: the outcome that it takes, and the chance of each of its outcomes.
    wheels: Vec<(usize, Vec<f64>)>,
    asked: usize,
}

impl Counter {
    fn outcome(&mut self, chances: impl FnOnce() -> Vec<f64>) -> usize {
        if self.asked == self.wheels.len() {
            self.wheels.push((0, chances()));
        }
        self.asked += 1;
        self.wheels[self.asked - 1].0
    }

    fn probability(&self) -> f64 {
        self.wheels.iter().map(|(outcome, chances)| chances[*outcome]).product()
    }

    /// Moves on to the next way. It returns false once every way has been seen.
    fn advance(&mut self) -> bool {
        self.asked = 0;
        while let Some((outcome, chances)) = self.wheels.last_mut() {
            *outcome += 1;
            if *outcome < chances.len() {
                return true;
            }
            self.wheels.pop();
        }
        false
    }
}

/// The chance of each sum of some dice, from the lowest sum up.
fn chances_of_sums(count: u32, sides: u32) -> Vec<f64> {
    (0..count).fold(vec![1.0], |chances, _| {
        let mut next = vec![0.0; chances.len() + sides as usize - 1];
        for (sum, chance) in chances.iter().enumerate() {
            next[sum..][..sides as usize].iter_mut().for_each(|slot| *slot += chance / f64::from(sides));
        }
        next
    })
}

impl World for Trial {
    fn now(&mut self, who: Who, state: State) -> f64 {
        match state {
            State::Hp => self.at_rest.hp[who as usize],
            State::Shield => self.at_rest.shield[who as usize],
            State::Army => (self.at_rest.army ^ who as usize) as f64 + 1.0,
            State::Distance => self.at_rest.distance,
            State::Dealt | State::Effect(_) => 0.0,
        }
    }

    fn roll(&mut self, count: u32, sides: u32) -> f64 {
        let highest = u64::from(count) * u64::from(sides);
        let sum = match &mut self.dice {
            Rolls::Counted(counter) if highest <= MAX_SUMS => {
                u64::from(count) + counter.outcome(|| chances_of_sums(count, sides)) as u64
            }
            Rolls::Counted(_) => {
                self.dice = Rolls::Highest;
                highest
            }
            Rolls::Sampled(stream) => (0..count).map(|_| 1 + stream.below(sides.into())).sum(),
            Rolls::Highest => highest,
            Rolls::Lowest => count.into(),
        };
        sum as f64
    }

    fn chance(&mut self, probability: f64) -> bool {
        match &mut self.dice {
            _ if probability <= 0.0 || probability >= 1.0 => probability >= 1.0,
            Rolls::Counted(counter) => counter.outcome(|| vec![1.0 - probability, probability]) == 1,
            Rolls::Sampled(stream) => stream.chance(probability),
            Rolls::Highest => true,
            Rolls::Lowest => false,
        }
    }
}
