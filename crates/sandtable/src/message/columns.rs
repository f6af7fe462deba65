//! Many messages about one file, grouped by column.
//!
//! A column is a field, whichever kind or entry has it. So `kinds.knight.hp` and `kinds.archer.hp` are in one column,
//! whether the file is a sheet or TOML.

use std::collections::BTreeMap;

use sandtable_core::diagnostic::{Key, dotted};
use sandtable_core::report::{listed, thousands};
use sandtable_core::{Diagnostic, Sort, limits, names};

use super::{Message, Position, Severity};

/// How many errors, or warnings, one call gives.
const MOST_MESSAGES: usize = 1000;
/// Quoting a line takes a pass over the text, so a very large file gets fewer messages, but never fewer than this.
const LEAST_MESSAGES: usize = 20;
const MOST_QUOTED_BYTES: usize = 256 << 20;
/// How many messages of a column are shown with their lines quoted.
const SHOWN_IN_FULL: usize = 3;

/// A path without its row. Diagnostics that have no path are alike if their advice is.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Field(Vec<String>),
    Advice(Option<String>),
}

impl Column {
    fn of(diagnostic: &Diagnostic) -> Self {
        let is_of_kinds = matches!(diagnostic.path.first(), Some(Key::Name(name)) if names::same(name, "kinds"));
        let step = |(depth, key): (usize, &Key)| match key {
            Key::Name(name) if !(is_of_kinds && depth == 1) => Some(names::fold(name)),
            _ => None,
        };
        match diagnostic.path.is_empty() {
            true => Self::Advice(diagnostic.advice.clone()),
            false => Self::Field(diagnostic.path.iter().enumerate().filter_map(step).collect()),
        }
    }
}

/// As many of `all` as one call gives about a text of this size, and a message that counts the rest. Every column gets
/// its share, so that one which is wrong in every row hides no other.
pub(crate) fn within_limit<T: Clone>(
    all: &[T],
    diagnostic: fn(&T) -> &Diagnostic,
    severity: Severity,
    text_bytes: usize,
) -> (Vec<T>, Option<Message>) {
    let most = (MOST_QUOTED_BYTES / text_bytes.max(1)).clamp(LEAST_MESSAGES, MOST_MESSAGES);
    if all.len() <= most {
        return (all.to_vec(), None);
    }
    let mut counts = BTreeMap::new();
    let rank = |item| *counts.entry(Column::of(diagnostic(item))).and_modify(|count| *count += 1).or_insert(0usize);
    let mut ranked = Vec::from_iter(all.iter().map(rank).enumerate());
    ranked.order_by_key(|&(_, rank)| rank);
    ranked.truncate(most);
    ranked.order_by_key(|&(index, _)| index);
    let at_least = if all.len() >= limits::FAULTS { "at least " } else { "" };
    let rest = Diagnostic::new(format!("and {at_least}{} more", thousands((all.len() - most) as u64)));
    (ranked.into_iter().map(|(index, _)| all[index].clone()).collect(), Some(Message::new(severity, rest)))
}

/// The messages of each column, in the order of their lines. The columns are in the order of their first messages.
fn groups(messages: &[Message]) -> Vec<Vec<Message>> {
    let (mut places, mut groups) = (BTreeMap::new(), Vec::<Vec<Message>>::new());
    for message in messages {
        // Only a message that has a line can be listed by its line.
        let key = message.position.map(|_| (&message.file, Column::of(&message.diagnostic)));
        match key.map_or(groups.len(), |key| *places.entry(key).or_insert(groups.len())) {
            place if place < groups.len() => groups[place].push(message.clone()),
            _ => groups.push(vec![message.clone()]),
        }
    }
    groups.iter_mut().for_each(|group| group.order_by_key(Message::line));
    groups
}

pub(crate) fn by_column(messages: &[Message]) -> Vec<Message> {
    groups(messages).concat()
}

/// The messages as a person reads them: the first few of each column, and then one that lists the column's others.
pub(crate) fn folded(messages: &[Message]) -> Vec<Message> {
    let fold = |mut group: Vec<Message>| {
        if group.len() > SHOWN_IN_FULL + 1 {
            let parts = group.split_off(SHOWN_IN_FULL);
            group.push(summary(&group[SHOWN_IN_FULL - 1], parts));
        }
        group
    };
    groups(messages).into_iter().flat_map(fold).collect()
}

/// A line for each different cause among `parts`, with all the places that have it.
fn summary(before: &Message, parts: Vec<Message>) -> Message {
    let mut by_cause: Vec<Vec<&Message>> = Vec::new();
    for part in &parts {
        match by_cause.iter_mut().find(|alike| (alike[0].cause(), alike[0].advice()) == (part.cause(), part.advice())) {
            Some(alike) => alike.push(part),
            None => by_cause.push(vec![part]),
        }
    }
    // In a file that is all on one line, only the keys tell places apart.
    let by_key = !before.diagnostic.path.is_empty() && parts.iter().all(|part| part.line() == before.line());
    let line = |alike: &Vec<&Message>| {
        let keys = || {
            listed(&Vec::from_iter(
                alike.iter().map(|part| names::clipped(&dotted(&part.diagnostic.path)).into_owned()),
            ))
        };
        let advice = alike[0].advice().filter(|advice| Some(*advice) != before.advice());
        let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
        format!("{}: {}{advice}", if by_key { keys() } else { lines_of(alike) }, alike[0].cause())
    };
    let title = match Column::of(&before.diagnostic) {
        Column::Field(path) => {
            let field = path.iter().skip(usize::from(path.len() > 1 && path[0] == "kinds"));
            format!("{} more in `{}`:", parts.len(), names::clipped(&Vec::from_iter(field.cloned()).join(".")))
        }
        Column::Advice(_) => format!("{} more like that:", parts.len()),
    };
    let summary =
        Message::new(before.severity, Diagnostic::new(title)).with_lines(&Vec::from_iter(by_cause.iter().map(line)));
    Message { file: before.file.clone(), parts, ..summary }
}

/// `line 4`, or `lines 4, 6 and 9 to 12`.
fn lines_of(messages: &[&Message]) -> String {
    let mut lines = Vec::from_iter(messages.iter().filter_map(|message| message.line()));
    lines.dedup();
    let runs = lines.chunk_by(|line, next| line + 1 == *next).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(ToString::to_string).collect(),
    });
    let noun = if matches!(messages[0].position, Some(Position::Row(_))) { "row" } else { "line" };
    format!("{noun}{} {}", if lines.len() == 1 { "" } else { "s" }, listed(&Vec::from_iter(runs)))
}
