//! From a formula's tokens to its tree, by precedence climbing. Names are looked up on the way, and a `[let]` is
//! parsed into each place that reads it.

use std::collections::BTreeMap;

use sandtable_core::diagnostic::Key;
use sandtable_core::{Diagnostic, names, path};

use super::tokens::{Token, tokenize};
use super::{Chart, Expr, Math, Op, Place, State, Who};
use crate::file::Formula;
use crate::stats::{Stat, Stats};

const MAX_CHARACTERS: usize = 4000;
/// Bounds the recursion of everything that walks a tree. Each `+` of a long sum is a level too.
const MAX_DEPTH: usize = 100;
/// A `[let]` that reads another twice, which reads a third twice, doubles a formula's size at each step.
const MAX_PARTS: usize = 4000;

/// How tightly the prefix operators bind, on the scale of [`infix`].
const NOT_POWER: u8 = 3;
const SIGN_POWER: u8 = 7;

/// Each function's name, its least and most arguments, and an example.
const FUNCTIONS: [(&str, Op, usize, usize, &str); 18] = [
    ("min", Op::Math(Math::Min), 1, usize::MAX, "min(attack, 10)"),
    ("max", Op::Math(Math::Max), 1, usize::MAX, "max(1, attack)"),
    ("abs", Op::Math(Math::Abs), 1, 1, "abs(attack)"),
    ("sqrt", Op::Math(Math::Sqrt), 1, 1, "sqrt(attack)"),
    ("floor", Op::Math(Math::Floor), 1, 1, "floor(attack / 2)"),
    ("ceil", Op::Math(Math::Ceil), 1, 1, "ceil(attack / 2)"),
    ("round", Op::Math(Math::Round), 1, 2, "round(attack / 2)"),
    ("clamp", Op::Math(Math::Clamp), 3, 3, "clamp(attack, 1, 10)"),
    ("if", Op::If, 3, 3, "if(range > 1, 2, 3)"),
    ("and", Op::And, 1, usize::MAX, "flies and range > 1"),
    ("or", Op::Or, 1, usize::MAX, "flies or range > 1"),
    ("default", Op::Default, 2, 2, "default(accuracy, 1)"),
    ("has", Op::Has, 2, 2, "has(target.class, 'cavalry')"),
    ("versus", Op::Versus(Who::Own), 1, usize::MAX, "versus(target.class)"),
    ("number", Op::NthNumber, 1, 2, "number(armor, 2)"),
    ("total", Op::Total, 1, 1, "total(cost)"),
    ("roll", Op::Roll, 2, 2, "roll(dice, 6)"),
    ("chance", Op::Chance, 1, 1, "chance(0.25)"),
];

/// What a formula may read, by where it stands in the model. Each allows all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reads {
    /// The unit's stats and `now.army`.
    OwnStats,
    OwnState,
    Target,
    Dealt,
}

/// The key and the text of each formula that has been parsed, so that a [`Place`] can be shown.
#[derive(Default)]
pub(crate) struct Sources(Vec<(Vec<Key>, String)>);

impl Sources {
    fn number(&mut self, path: Vec<Key>, text: &str) -> u32 {
        let known = self.0.iter().position(|(known, _)| *known == path);
        known.unwrap_or_else(|| {
            self.0.push((path, text.to_owned()));
            self.0.len() - 1
        }) as u32
    }

    /// Gives a diagnostic its formula's key, and the place in that formula.
    pub(crate) fn locate(&self, diagnostic: Diagnostic, place: Place) -> Diagnostic {
        const SHOWN: usize = 24;
        let (path, text) = &self.0[place.source as usize];
        let rest = text.chars().skip(place.column as usize - 1);
        let mut excerpt = String::from_iter(rest.clone().take(SHOWN));
        excerpt += if rest.count() > SHOWN { "..." } else { "" };
        let at =
            if excerpt.is_empty() { "at the end".into() } else { format!("at column {}, `{excerpt}`", place.column) };
        Diagnostic { cause: format!("{at}: {}", diagnostic.cause), ..diagnostic }.at(path.clone())
    }
}

/// Parses the formulas of one roster.
pub(crate) struct Parser<'a> {
    stats: &'a Stats,
    named: &'a BTreeMap<String, Formula>,
    effects: &'a [String],
    charts: &'a [Chart],
    pub sources: Sources,
    reads: Reads,
    /// The `[let]` formulas that are being parsed, the outermost first.
    open: Vec<&'a str>,
    parts: usize,
}

/// The tokens of one formula.
struct Cursor {
    /// The remaining tokens in reverse, so that the next one can be popped.
    tokens: Vec<(Token, u32)>,
    source: u32,
    /// Whose stats a bare name reads. It is the target in a `[let]` that is read as `target.NAME`.
    own: Who,
}

impl Cursor {
    fn peek(&self) -> &Token {
        &self.tokens[self.tokens.len() - 1].0
    }

    fn place(&self) -> Place {
        Place { source: self.source, column: self.tokens[self.tokens.len() - 1].1 }
    }

    fn next(&mut self) -> Token {
        if self.tokens.len() == 1 { Token::End } else { self.tokens.pop().map_or(Token::End, |(token, _)| token) }
    }

    fn take(&mut self, mark: &'static str) -> bool {
        *self.peek() == Token::Mark(mark) && self.next() != Token::End
    }
}

/// A part of a tree with its height, or a diagnostic with its place.
type Parsed = Result<(Expr, usize), (Diagnostic, Place)>;

impl<'a> Parser<'a> {
    pub(crate) fn new(
        stats: &'a Stats,
        named: &'a BTreeMap<String, Formula>,
        effects: &'a [String],
        charts: &'a [Chart],
    ) -> Self {
        Self {
            stats,
            named,
            effects,
            charts,
            sources: Sources::default(),
            reads: Reads::Dealt,
            open: Vec::new(),
            parts: 0,
        }
    }

    pub(crate) fn parse(&mut self, path: Vec<Key>, formula: &Formula, reads: Reads) -> Result<Expr, Diagnostic> {
        (self.reads, self.parts) = (reads, 0);
        self.open.clear();
        let parsed = self.formula(path, formula, Who::Own, 0);
        parsed.map(|(expr, _)| expr).map_err(|(diagnostic, place)| self.sources.locate(diagnostic, place))
    }

    /// Checks a `[let]` by itself, since no other formula may read it.
    pub(crate) fn check_named(&mut self, name: &'a str) -> Result<(), Diagnostic> {
        (self.reads, self.parts, self.open) = (Reads::Dealt, 0, vec![name]);
        let parsed = self.formula(path!["let", name], &self.named[name], Who::Own, 0);
        parsed.map(drop).map_err(|(diagnostic, place)| self.sources.locate(diagnostic, place))
    }

    fn formula(&mut self, path: Vec<Key>, formula: &Formula, own: Who, depth: usize) -> Parsed {
        let text = formula.to_string();
        let source = self.sources.number(path, &text);
        if text.chars().count() > MAX_CHARACTERS {
            let diagnostic = Diagnostic::new(format!("the formula is over the limit of {MAX_CHARACTERS} characters"));
            return Err((diagnostic, Place { source, column: 1 }));
        }
        let mut tokens = tokenize(&text).map_err(|(diagnostic, column)| (diagnostic, Place { source, column }))?;
        tokens.reverse();
        let mut cursor = Cursor { tokens, source, own };
        let whole = self.expression(&mut cursor, 0, depth)?;
        let diagnostic = match cursor.peek() {
            Token::End => return Ok(whole),
            Token::Mark(")") => Diagnostic::new("this bracket was never opened").advise("remove it"),
            Token::Mark(",") => {
                Diagnostic::new("a comma stands outside any function").advise("write decimals with a point")
            }
            _ => missing_operator(),
        };
        Err((diagnostic, cursor.place()))
    }

    /// Parses as much as is joined by operators that bind more tightly than `floor`.
    fn expression(&mut self, cursor: &mut Cursor, floor: u8, depth: usize) -> Parsed {
        if depth > MAX_DEPTH {
            return Err((too_deep(), cursor.place()));
        }
        let mut left = self.operand(cursor, depth + 1)?;
        let mut has_compared = false;
        while let Some((op, power)) = infix(cursor.peek()).filter(|(_, power)| *power > floor) {
            let (place, is_unequal) = (cursor.place(), cursor.next() == Token::Mark("!="));
            if power == COMPARISON_POWER && std::mem::replace(&mut has_compared, true) {
                return Err((Diagnostic::new("comparisons do not chain").advise("write a < b and b < c"), place));
            }
            // `2 ^ 3 ^ 2` groups from the right, and all else from the left.
            let right = self.expression(cursor, power - u8::from(op == Op::Math(Math::Power)), depth + 1)?;
            left = self.part(op, vec![left, right], place)?;
            if is_unequal {
                left = self.part(Op::Math(Math::Not), vec![left], place)?;
            }
        }
        Ok(left)
    }

    fn operand(&mut self, cursor: &mut Cursor, depth: usize) -> Parsed {
        let place = cursor.place();
        let (op, args) = match cursor.next() {
            Token::Number(number) => (Op::Literal(Stat::Number(number)), Vec::new()),
            Token::Text(text) => match Stat::of_text(&text, None) {
                Stat::Dice(_) => {
                    return Err((Diagnostic::new("dice are in quotes").advise("write them without"), place));
                }
                stat => (Op::Literal(stat), Vec::new()),
            },
            Token::Dice(count, sides) => return self.dice(count, sides, place),
            Token::Mark("+") => return self.expression(cursor, SIGN_POWER, depth),
            Token::Mark("-") => (Op::Math(Math::Negate), vec![self.expression(cursor, SIGN_POWER, depth)?]),
            Token::Name(name) if name == "not" => {
                (Op::Math(Math::Not), vec![self.expression(cursor, NOT_POWER, depth)?])
            }
            Token::Mark("(") => {
                let inner = self.expression(cursor, 0, depth)?;
                return close_bracket(cursor, place).map(|()| inner);
            }
            Token::Name(name) | Token::QuotedName(name) if cursor.take("(") => {
                return self.call(cursor, &name, place, depth);
            }
            Token::Name(name) => return self.dotted_name(cursor, name, false, place, depth),
            Token::QuotedName(name) => return self.dotted_name(cursor, name, true, place, depth),
            Token::Mark(_) | Token::End => {
                return Err((
                    Diagnostic::new("a value is missing").advise("write a number, a stat or a function"),
                    place,
                ));
            }
        };
        self.part(op, args, place)
    }

    fn dice(&mut self, count: u32, sides: u32, place: Place) -> Parsed {
        let args = [count, sides].map(|number| self.part(Op::Literal(Stat::Number(number.into())), Vec::new(), place));
        self.part(Op::Roll, args.into_iter().collect::<Result<_, _>>()?, place)
    }

    fn call(&mut self, cursor: &mut Cursor, name: &str, place: Place, depth: usize) -> Parsed {
        let chart = self.charts.iter().position(|(chart, _)| chart == name);
        let function = FUNCTIONS.into_iter().find(|function| function.0 == name);
        let lookup = chart.map(|chart| (name, Op::Lookup(chart), 2, 2, "types(attack_type, target.armor_type)"));
        let Some((_, op, least, most, example)) = lookup.or(function) else {
            let charts = self.charts.iter().map(|(chart, _)| chart.as_str());
            return Err((names::unknown("function", name, charts.chain(FUNCTIONS.map(|function| function.0))), place));
        };
        let mut args = Vec::new();
        while (args.is_empty() && *cursor.peek() != Token::Mark(")")) || cursor.take(",") {
            args.push(self.expression(cursor, 0, depth)?);
        }
        close_bracket(cursor, place)?;
        if !(least..=most).contains(&args.len()) {
            let cause =
                format!("`{name}` cannot take {}", sandtable_core::report::counted(args.len() as u64, "argument"));
            return Err((Diagnostic::new(cause).advise(format!("write it as in {example}")), place));
        }
        self.part(if op == Op::Versus(Who::Own) { Op::Versus(cursor.own) } else { op }, args, place)
    }

    /// `attack`, `target.armor`, `now.hp` or `target.now.hp`.
    fn dotted_name(
        &mut self,
        cursor: &mut Cursor,
        first: String,
        mut is_quoted: bool,
        place: Place,
        depth: usize,
    ) -> Parsed {
        let mut words = vec![first];
        while cursor.take(".") {
            let token = cursor.next();
            is_quoted = matches!(token, Token::QuotedName(_));
            match token {
                Token::Name(word) | Token::QuotedName(word) => words.push(word),
                _ => return Err((Diagnostic::new("a name is missing after the point"), place)),
            }
        }
        let other = if cursor.own == Who::Own { Who::Target } else { Who::Own };
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (who, words) = match &words[..] {
            ["target", rest @ ..] if !rest.is_empty() => (other, rest),
            all => (cursor.own, all),
        };
        if who == Who::Target {
            self.require(Reads::Target, "the target").map_err(|diagnostic| (diagnostic, place))?;
        }
        let op = match words {
            // A bare `kind` is the kind's name. A column that is called `Kind` has to be written in backticks.
            ["kind"] if !is_quoted => Ok(Op::KindName(who)),
            [name] => return self.name(name, who, place, depth),
            ["now", name] => self.state(name).map(|state| Op::Now(who, state)),
            _ => Err(Diagnostic::new(format!("unknown name `{}`", names::clipped(&words.join("."))))
                .advise("write STAT, target.STAT, now.hp or target.now.hp")),
        };
        self.part(op.map_err(|diagnostic| (diagnostic, place))?, Vec::new(), place)
    }

    /// A `[let]` hides a stat of its name, except inside itself, so `armor = "number(armor, 1)"` works.
    fn name(&mut self, name: &str, who: Who, place: Place, depth: usize) -> Parsed {
        let stat = self.stats.find(name);
        let named = self.named.get_key_value(name).filter(|_| stat.is_none() || self.open.last() != Some(&name));
        let op = match (named, stat, name) {
            (Some(_), ..) if self.open.contains(&name) => {
                let cause = format!("[let] goes round in a cycle: {} -> {name}", self.open.join(" -> "));
                return Err((Diagnostic::new(cause).advise("a formula cannot read itself"), place));
            }
            (Some((name, formula)), ..) => {
                self.open.push(name);
                let parsed = self.formula(path!["let", name], formula, who, depth)?;
                self.open.pop();
                return Ok(parsed);
            }
            (_, Some(stat), _) => Op::Stat(who, stat),
            (.., "true" | "yes") => Op::Literal(Stat::Number(1.0)),
            (.., "false" | "no") => Op::Literal(Stat::Number(0.0)),
            _ => {
                if let Some(Ok(sides @ 1..=crate::stats::MAX_SIDES)) = name.strip_prefix('d').map(str::parse) {
                    return self.dice(1, sides, place);
                }
                let known = self.stats.names.iter().chain(self.named.keys()).map(String::as_str);
                return Err((names::unknown("stat", name, known), place));
            }
        };
        self.part(op, Vec::new(), place)
    }

    fn state(&self, name: &str) -> Result<State, Diagnostic> {
        const STATES: [(&str, State, Reads); 5] = [
            ("hp", State::Hp, Reads::OwnState),
            ("shield", State::Shield, Reads::OwnState),
            ("army", State::Army, Reads::OwnStats),
            ("distance", State::Distance, Reads::Target),
            ("dealt", State::Dealt, Reads::Dealt),
        ];
        let effects = self.effects.iter().enumerate();
        let effects = effects.map(|(effect, name)| (name.as_str(), State::Effect(effect), Reads::OwnState));
        let states = Vec::from_iter(STATES.into_iter().chain(effects));
        let (_, state, reads) = states[names::find("state", name, states.iter().map(|state| state.0))?];
        self.require(reads, &format!("`now.{name}`")).map(|()| state)
    }

    fn require(&self, reads: Reads, what: &str) -> Result<(), Diagnostic> {
        let advice = match (self.reads, reads) {
            (allowed, needed) if needed <= allowed => return Ok(()),
            (_, Reads::Dealt) => "only `drain` reads it",
            (Reads::OwnStats, _) => "[unit] formulas read the unit's own stats and `now.army`",
            _ => "`reload`, `range`, `min_range` and `ammo` do not read the target; use a second weapon with `when`",
        };
        Err(Diagnostic::new(format!("{what} cannot be read here")).advise(advice))
    }

    fn part(&mut self, op: Op, args: Vec<(Expr, usize)>, place: Place) -> Parsed {
        let height = 1 + args.iter().map(|(_, height)| *height).max().unwrap_or(0);
        self.parts += 1;
        if height > MAX_DEPTH {
            return Err((too_deep(), place));
        } else if self.parts > MAX_PARTS {
            let cause = format!("with each [let] written out, the formula is over the limit of {MAX_PARTS} parts");
            return Err((Diagnostic::new(cause), place));
        }
        Ok((Expr { op, args: args.into_iter().map(|(arg, _)| arg).collect(), place }, height))
    }
}

const COMPARISON_POWER: u8 = 4;

/// An operator between two values, and how tightly it binds.
fn infix(token: &Token) -> Option<(Op, u8)> {
    let word = match token {
        Token::Name(name) => name.as_str(),
        Token::Mark(mark) => mark,
        _ => return None,
    };
    Some(match word {
        "or" => (Op::Or, 1),
        "and" => (Op::And, 2),
        "==" | "!=" => (Op::Equal, COMPARISON_POWER),
        "<" => (Op::Math(Math::Less), COMPARISON_POWER),
        "<=" => (Op::Math(Math::LessOrEqual), COMPARISON_POWER),
        ">" => (Op::Math(Math::Greater), COMPARISON_POWER),
        ">=" => (Op::Math(Math::GreaterOrEqual), COMPARISON_POWER),
        "+" => (Op::Math(Math::Add), 5),
        "-" => (Op::Math(Math::Subtract), 5),
        "*" => (Op::Math(Math::Multiply), 6),
        "/" => (Op::Math(Math::Divide), 6),
        "^" => (Op::Math(Math::Power), 8),
        _ => return None,
    })
}

fn close_bracket(cursor: &mut Cursor, opened: Place) -> Result<(), (Diagnostic, Place)> {
    if cursor.take(")") {
        return Ok(());
    }
    match cursor.peek() {
        Token::End => Err((Diagnostic::new("a bracket is never closed").advise("add a )"), opened)),
        _ => Err((missing_operator(), cursor.place())),
    }
}

fn missing_operator() -> Diagnostic {
    Diagnostic::new("an operator is missing before this")
        .advise("write * to multiply, and _ for a space in a stat's name")
}

fn too_deep() -> Diagnostic {
    Diagnostic::new(format!("the formula is over the limit of {MAX_DEPTH} levels of nesting"))
}
