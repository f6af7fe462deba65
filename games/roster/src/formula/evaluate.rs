//! The value of a formula. This is the one definition of what each operator and function means.

use std::borrow::Cow;

use super::{Chart, Expr, Math, Op, Place, State, Who};
use crate::stats::{MAX_DICE, MAX_SIDES, Stat, Stats, Text};

/// A value this near a whole number is that number to `floor` and `ceil`, so that `floor(0.29 * 100)` is 29.
const SNAP: f64 = 1e-9;

/// The data that a formula reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub stats: &'a Stats,
    pub charts: &'a [Chart],
    /// The kinds of the unit and of its target.
    pub kinds: [usize; 2],
}

/// What a formula asks of the battle.
pub(crate) trait World {
    fn now(&mut self, who: Who, state: State) -> f64;
    fn roll(&mut self, count: u32, sides: u32) -> f64;
    fn chance(&mut self, probability: f64) -> bool;
}

/// Why a formula has no value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Problem {
    pub place: Place,
    pub kind: ProblemKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ProblemKind {
    /// Text is used as a number. It holds the kind and stat of the cell, or `None` if the text is in the formula.
    Text(Option<(usize, usize)>),
    DivisionByZero,
    NotFinite,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Empty,
    Number(f64),
    Text(&'a Text),
}

impl<'a> Value<'a> {
    /// A number is a word too, so that classes may be numbered.
    fn words(self) -> Cow<'a, [String]> {
        match self {
            Self::Empty => Cow::Borrowed(&[]),
            Self::Number(number) => Cow::Owned(vec![number.to_string()]),
            Self::Text(text) => Cow::Borrowed(&text.words),
        }
    }

    fn numbers(&self) -> &[f64] {
        match self {
            Self::Empty => &[],
            Self::Number(number) => std::slice::from_ref(number),
            Self::Text(text) => &text.numbers,
        }
    }

    fn equals(self, other: Self) -> bool {
        match (self, other) {
            (Self::Text(_), _) | (_, Self::Text(_)) => self.words() == other.words(),
            _ => self.numbers().iter().sum::<f64>() == other.numbers().iter().sum::<f64>(),
        }
    }
}

pub(crate) fn evaluate(expr: &Expr, context: Context, world: &mut dyn World) -> Result<f64, Problem> {
    Evaluator { context, world }.number(expr)
}

struct Evaluator<'a, 'w> {
    context: Context<'a>,
    world: &'w mut dyn World,
}

impl<'a> Evaluator<'a, '_> {
    fn number(&mut self, expr: &'a Expr) -> Result<f64, Problem> {
        as_number(self.value(expr)?, expr.place)
    }

    fn is_true(&mut self, expr: &'a Expr) -> Result<bool, Problem> {
        Ok(self.number(expr)? != 0.0)
    }

    /// Dice are rolled each time that they are read.
    fn read(&mut self, stat: &'a Stat) -> Value<'a> {
        match stat {
            Stat::Empty => Value::Empty,
            Stat::Number(number) => Value::Number(*number),
            Stat::Text(text) => Value::Text(text),
            Stat::Dice(dice) => {
                let rolls = dice.rolls.iter().map(|&(sign, count, sides)| sign * self.world.roll(count, sides));
                Value::Number(rolls.sum::<f64>() + dice.bonus)
            }
        }
    }

    fn value(&mut self, expr: &'a Expr) -> Result<Value<'a>, Problem> {
        let (Context { stats, kinds, .. }, args) = (self.context, &expr.args[..]);
        let number = match &expr.op {
            Op::Literal(stat) => return Ok(self.read(stat)),
            Op::Stat(who, stat) => return Ok(self.read(stats.get(kinds[*who as usize], *stat))),
            Op::KindName(who) => return Ok(self.read(&stats.kind_texts[kinds[*who as usize]])),
            Op::If => {
                let branch = if self.is_true(&args[0])? { &args[1] } else { &args[2] };
                return self.value(branch);
            }
            Op::Default => match self.value(&args[0])? {
                Value::Empty => return self.value(&args[1]),
                value => return Ok(value),
            },
            Op::Now(who, state) => self.world.now(*who, *state),
            Op::Math(math) => self.math(*math, expr)?,
            Op::Equal => truth(self.value(&args[0])?.equals(self.value(&args[1])?)),
            Op::And => truth(!self.finds(false, args)?),
            Op::Or => truth(self.finds(true, args)?),
            Op::Has => {
                let (list, wanted) = (self.value(&args[0])?.words(), self.value(&args[1])?.words());
                truth(wanted.iter().any(|word| list.contains(word)))
            }
            Op::Versus(who) => self.versus(kinds[*who as usize], expr)?,
            Op::Lookup(chart) => self.lookup(*chart, args)?,
            Op::NthNumber => {
                let cell = self.value(&args[0])?;
                let position = args.get(1).map_or(Ok(1.0), |position| self.number(position))?;
                (position as usize).checked_sub(1).and_then(|index| cell.numbers().get(index).copied()).unwrap_or(0.0)
            }
            Op::Total => self.value(&args[0])?.numbers().iter().fold(0.0, |total, number| total + number),
            Op::Roll => {
                let (count, sides) = (self.number(&args[0])?, self.number(&args[1])?);
                match (floor(count).min(MAX_DICE.into()) as u32, floor(sides).min(MAX_SIDES.into()) as u32) {
                    (0, _) | (_, 0) => 0.0,
                    (count, sides) => self.world.roll(count, sides),
                }
            }
            Op::Chance => {
                let probability = self.number(&args[0])?;
                truth(self.world.chance(probability.clamp(0.0, 1.0)))
            }
        };
        if number.is_finite() {
            Ok(Value::Number(number))
        } else {
            Err(Problem { place: expr.place, kind: ProblemKind::NotFinite })
        }
    }

    /// Whether any argument is `wanted`. Those after the first such one are not evaluated.
    fn finds(&mut self, wanted: bool, args: &'a [Expr]) -> Result<bool, Problem> {
        for arg in args {
            if self.is_true(arg)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn math(&mut self, math: Math, expr: &'a Expr) -> Result<f64, Problem> {
        let first = self.number(&expr.args[0])?;
        let second = expr.args.get(1).map_or(Ok(first), |second| self.number(second))?;
        Ok(match math {
            Math::Add => first + second,
            Math::Subtract => first - second,
            Math::Multiply => first * second,
            Math::Divide if second == 0.0 => {
                return Err(Problem { place: expr.place, kind: ProblemKind::DivisionByZero });
            }
            Math::Divide => first / second,
            Math::Power => libm::pow(first, second),
            Math::Negate => -first,
            Math::Not => truth(first == 0.0),
            Math::Less => truth(first < second),
            Math::LessOrEqual => truth(first <= second),
            Math::Greater => truth(first > second),
            Math::GreaterOrEqual => truth(first >= second),
            Math::Min | Math::Max => {
                let keep = if math == Math::Min { f64::min } else { f64::max };
                let mut others = expr.args.iter().skip(2);
                others.try_fold(keep(first, second), |kept, other| Ok(keep(kept, self.number(other)?)))?
            }
            Math::Abs => first.abs(),
            Math::Sqrt => first.sqrt(),
            Math::Floor => floor(first),
            Math::Ceil => -floor(-first),
            Math::Round if expr.args.len() == 1 => round(first),
            Math::Round => {
                let scale = libm::pow(10.0, floor(second));
                round(first * scale) / scale
            }
            Math::Clamp => first.max(second).min(self.number(&expr.args[2])?),
        })
    }

    /// A word that is in two of the lists counts once: an archer of the class archer is one archer.
    fn versus(&mut self, kind: usize, expr: &'a Expr) -> Result<f64, Problem> {
        let mut words = Vec::new();
        for arg in &expr.args {
            words.extend_from_slice(&self.value(arg)?.words());
        }
        words.sort_unstable();
        words.dedup();
        let stats = self.context.stats;
        let bonuses = words.iter().filter_map(|word| stats.find(&format!("vs_{word}")));
        bonuses
            .into_iter()
            .try_fold(0.0, |sum, stat| Ok(sum + as_number(self.read(stats.get(kind, stat)), expr.place)?))
    }

    /// With several words on a side, as a creature of two types has, the entries multiply.
    fn lookup(&mut self, chart: usize, args: &'a [Expr]) -> Result<f64, Problem> {
        let (rows, columns) = (self.value(&args[0])?.words(), self.value(&args[1])?.words());
        let rows = rows.iter().filter_map(|row| self.context.charts[chart].1.get(row));
        Ok(rows.flat_map(|row| columns.iter().filter_map(|column| row.get(column))).product())
    }
}

fn as_number(value: Value, place: Place) -> Result<f64, Problem> {
    match value {
        Value::Empty => Ok(0.0),
        Value::Number(number) => Ok(number),
        Value::Text(text) => Err(Problem { place, kind: ProblemKind::Text(text.cell) }),
    }
}

fn truth(is_true: bool) -> f64 {
    u8::from(is_true).into()
}

pub(crate) fn floor(number: f64) -> f64 {
    libm::floor(number + SNAP)
}

/// A half goes away from zero, as in a spreadsheet.
fn round(number: f64) -> f64 {
    floor(number.abs() + 0.5).copysign(number)
}
