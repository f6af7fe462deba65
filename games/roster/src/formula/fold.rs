//! Works out as much of a formula as the stats of two kinds decide.

use super::{Context, Expr, Math, Op, Problem, ProblemKind, State, Who, World, evaluate};
use crate::stats::Stat;

/// The formula for these kinds, on the side of this army. What is left of it reads dice or the battle's state.
/// Every problem is given, not only the first, so that one run shows all the bad cells.
pub(crate) fn fold(expr: &Expr, context: Context, army: usize) -> Result<Expr, Vec<Problem>> {
    let mut folder = Folder { context, army, problems: Vec::new(), is_certain: true };
    match folder.number(expr) {
        Some(folded) if folder.problems.is_empty() => Ok(folded),
        _ => Err(folder.problems),
    }
}

struct Folder<'a> {
    context: Context<'a>,
    army: usize,
    problems: Vec<Problem>,
    /// Whether the current part is evaluated whatever happens in the battle.
    is_certain: bool,
}

/// Stands in for the battle where a part reads nothing of it.
struct Sealed {
    was_asked: bool,
}

impl World for Sealed {
    fn now(&mut self, _: Who, _: State) -> f64 {
        self.was_asked = true;
        0.0
    }

    fn roll(&mut self, _: u32, _: u32) -> f64 {
        self.was_asked = true;
        0.0
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.was_asked |= probability > 0.0 && probability < 1.0;
        probability >= 1.0
    }
}

impl Expr {
    /// Its value, if that is a number or empty.
    pub(crate) fn constant(&self) -> Option<f64> {
        match self.op {
            Op::Literal(Stat::Empty) => Some(0.0),
            Op::Literal(Stat::Number(number)) => Some(number),
            _ => None,
        }
    }

    fn is_settled(&self) -> bool {
        matches!(self.op, Op::Literal(Stat::Empty | Stat::Number(_) | Stat::Text(_)))
    }

    fn replaced_by(&self, stat: Stat) -> Self {
        Self { op: Op::Literal(stat), args: Vec::new(), place: self.place }
    }

    fn with_args(&self, args: Vec<Self>) -> Self {
        Self { op: self.op.clone(), args, place: self.place }
    }
}

/// Each method gives `None` for a part that has a problem, which it has noted.
impl Folder<'_> {
    fn number(&mut self, expr: &Expr) -> Option<Expr> {
        let folded = self.value(expr)?;
        if folded.constant().is_some() {
            return Some(folded);
        }
        let known = self.problems.len();
        for result in folded.results() {
            if let Op::Literal(Stat::Text(text)) = &result.op {
                self.problems.push(Problem { place: result.place, kind: ProblemKind::Text(text.cell) });
            }
        }
        (self.problems.len() == known).then_some(folded)
    }

    fn value(&mut self, expr: &Expr) -> Option<Expr> {
        let (Context { stats, kinds, .. }, args) = (self.context, &expr.args[..]);
        match &expr.op {
            Op::Stat(who, stat) => Some(expr.replaced_by(stats.get(kinds[*who as usize], *stat).clone())),
            Op::KindName(who) => Some(expr.replaced_by(stats.kind_texts[kinds[*who as usize]].clone())),
            Op::Now(Who::Own, State::Army) => Some(expr.replaced_by(Stat::Number(self.army as f64 + 1.0))),
            Op::Literal(_) | Op::Now(..) => Some(expr.clone()),
            Op::If => {
                let test = self.number(&args[0])?;
                if let Some(test) = test.constant() {
                    return self.value(&args[if test != 0.0 { 1 } else { 2 }]);
                }
                let (yes, no) = self.uncertainly(|folder| (folder.value(&args[1]), folder.value(&args[2])));
                Some(expr.with_args(vec![test, yes?, no?]))
            }
            Op::Default => match self.value(&args[0])? {
                Expr { op: Op::Literal(Stat::Empty), .. } => self.value(&args[1]),
                first @ Expr { op: Op::Literal(_), .. } => Some(first),
                first => Some(expr.with_args(vec![first, self.uncertainly(|folder| folder.value(&args[1]))?])),
            },
            Op::And | Op::Or => self.logic(expr),
            _ => self.function(expr),
        }
    }

    fn uncertainly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_certain = std::mem::replace(&mut self.is_certain, false);
        let result = work(self);
        self.is_certain = was_certain;
        result
    }

    /// `and` and `or` stop at the first argument that decides them.
    fn logic(&mut self, expr: &Expr) -> Option<Expr> {
        let mut args: Vec<Expr> = Vec::new();
        for arg in &expr.args {
            let is_reached = args.iter().all(Expr::is_settled);
            let arg = if is_reached { self.number(arg) } else { self.uncertainly(|folder| folder.number(arg)) }?;
            let decides = arg.constant().is_some_and(|number| (number != 0.0) == (expr.op == Op::Or));
            if decides {
                // The earlier arguments cannot change the result. Dropping them lets the compiler see that a weapon is
                // ruled out.
                return Some(expr.replaced_by(Stat::Number(u8::from(expr.op == Op::Or).into())));
            }
            args.push(arg);
        }
        self.settle(expr.with_args(args))
    }

    fn function(&mut self, expr: &Expr) -> Option<Expr> {
        let mut args = Vec::with_capacity(expr.args.len());
        for (position, arg) in expr.args.iter().enumerate() {
            let is_number =
                matches!((&expr.op, position), (Op::Math(_) | Op::Roll | Op::Chance, _) | (Op::NthNumber, 1));
            args.extend(if is_number { self.number(arg) } else { self.value(arg) });
        }
        if args.len() < expr.args.len() {
            return None;
        }
        match expr.op {
            Op::Math(Math::Divide) if self.is_certain && args[1].constant() == Some(0.0) => {
                self.problems.push(Problem { place: expr.place, kind: ProblemKind::DivisionByZero });
                None
            }
            // Zero times anything is zero, so a kind whose attack is empty is unarmed even under `attack * now.hp /
            // hp`.
            Op::Math(Math::Multiply | Math::Divide) if args[0].constant() == Some(0.0) && !args[1].is_settled() => {
                Some(expr.replaced_by(Stat::Number(0.0)))
            }
            Op::Math(Math::Multiply) if args[1].constant() == Some(0.0) => Some(expr.replaced_by(Stat::Number(0.0))),
            _ => self.settle(expr.with_args(args)),
        }
    }

    /// Evaluates a part whose arguments are all known.
    fn settle(&mut self, expr: Expr) -> Option<Expr> {
        if !expr.args.iter().all(Expr::is_settled) {
            return Some(expr);
        }
        let mut world = Sealed { was_asked: false };
        match evaluate(&expr, self.context, &mut world) {
            Ok(number) if !world.was_asked => Some(expr.replaced_by(Stat::Number(number))),
            Err(problem) if self.is_certain || matches!(problem.kind, ProblemKind::Text(_)) => {
                self.problems.push(problem);
                None
            }
            _ => Some(expr),
        }
    }
}
