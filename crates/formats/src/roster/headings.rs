//! What each column is called, and which one holds the names.

use std::collections::{HashMap, HashSet};

use sandtable_core::Sort;
use sandtable_core::names;
use sandtable_core::sheet::{self, Role, is_bonus, stat_name};

use super::grid::{Cell, Row};
use super::{Notice, about};

fn role(heading: &str) -> Option<Role> {
    sheet::role(heading).map(|(role, _)| role)
}

/// The heading of each column, from a header of one row or two.
pub(super) fn of(header: &[Row]) -> Vec<String> {
    let [upper, lower] = header else { return header.iter().flatten().map(Cell::words).collect() };
    let (mut group, mut headings) = (String::new(), Vec::new());
    for (upper, lower) in upper.iter().zip(lower) {
        if upper.is_filled() {
            group = upper.words();
        }
        if lower.is_filled() {
            headings.push(joined(&group, &lower.words()));
        } else {
            headings.push(if upper.is_filled() { upper.words() } else { String::new() });
            group.clear();
        }
    }
    headings
}

/// Joins a group's heading and one under it, into a usual heading if possible. `Ground` under `Attack` gives
/// `Ground Attack`, and `HP` under `Stats` gives `HP`.
pub(super) fn joined(group: &str, part: &str) -> String {
    const MERE_GROUPS: [&str; 9] =
        ["", "stats", "base_stats", "basestats", "attributes", "properties", "data", "combat", "general"];
    let (forward, backward) = (format!("{group} {part}"), format!("{part} {group}"));
    if MERE_GROUPS.contains(&stat_name(group).as_str()) {
        part.to_owned()
    } else if is_bonus(group) || matches!(stat_name(group).as_str(), "bonuses" | "versus" | "damage_vs" | "bonus_vs") {
        format!("vs {part}")
    } else if role(&forward).is_some() {
        forward
    } else if role(&backward).is_some() {
        backward
    } else if role(part).is_some() && matches!(role(group), Some(Role::Cost | Role::Attack)) {
        part.to_owned()
    } else {
        forward
    }
}

/// The column of names: one with a usual heading, else the first whose text differs from row to row.
pub(super) fn name_column(headings: &[String], rows: &[&Row]) -> Option<usize> {
    let variety = |column: usize| {
        let words = rows.iter().map(|row| &row[column]).filter(|cell| cell.is_filled() && !cell.is_numeric());
        words.map(Cell::text).collect::<HashSet<_>>().len()
    };
    // A few names may be repeated, so three quarters of the texts must differ, and not all.
    let is_varied = |column: &usize| 4 * variety(*column) >= 3 * rows.len();
    let rank = |column: &usize| match sheet::role(headings[*column].trim_start_matches('#')) {
        Some((Role::Name, rank)) => Some(rank),
        _ => None,
    };
    let (mut usual, mut others): (Vec<usize>, Vec<usize>) = (0..headings.len()).partition(|at| rank(at).is_some());
    usual.order_by_key(rank);
    others.retain(|&column| role(&headings[column]).is_none() && !headings[column].starts_with('#'));
    let most_varied =
        |columns: &[usize]| columns.iter().rev().copied().max_by_key(|&at| variety(at)).filter(|&at| variety(at) > 0);
    (usual.iter().copied().find(is_varied))
        .or_else(|| most_varied(&usual))
        .or_else(|| others.iter().copied().find(is_varied))
        .or_else(|| most_varied(&others))
        .or(usual.first().copied())
}

/// A chart may head its columns with the bare names of its rows. They become `vs` columns.
pub(super) fn mark_versus(headings: &mut [String], kinds: &[String], notices: &mut Vec<Notice>) {
    let kinds: HashSet<String> = kinds.iter().map(|kind| names::fold(kind)).collect();
    let versus: Vec<&mut String> = headings.iter_mut().filter(|it| kinds.contains(&names::fold(it))).collect();
    if versus.len() >= 2 && 2 * versus.len() >= kinds.len() {
        notices.push(Notice::Note(format!(
            "{} columns are named after units, so they are read as damage against those: `{1}` is `vs {1}`",
            versus.len(),
            names::clipped(versus[0])
        )));
        versus.into_iter().for_each(|heading| heading.insert_str(0, "vs "));
    }
}

/// Gives each column a stat of its own. `Attack (ground)` and `Attack (air)` keep the words in their brackets, and
/// headings that are still the same are numbered.
pub(super) fn set_apart(headings: &mut [String], notices: &mut Vec<Notice>) {
    let written = headings.to_vec();
    let mut alike: HashMap<String, Vec<usize>> = HashMap::new();
    for (column, heading) in written.iter().enumerate() {
        alike.entry(stat_name(heading)).or_default().push(column);
    }
    for columns in alike.values().filter(|columns| columns.len() > 1) {
        for &column in columns {
            headings[column] = unbracketed(&written[column]);
        }
        // `HP (level 1)` and `HP (level 2)` must still leave a column of hit points.
        let meaning = role(&written[columns[0]]);
        let keeps_meaning = |new| new == meaning || (meaning, new) == (Some(Role::Cost), Some(Role::Resource));
        if !columns.iter().any(|&column| keeps_meaning(role(&headings[column])))
            && let Some(&first) = columns.iter().find(|&&column| role(&headings[column]).is_none())
        {
            headings[first].clone_from(&written[first]);
        }
    }
    number_repeats(headings, stat_name, unbracketed);
    let renamed = written.iter().zip(&*headings).filter(|(old, new)| stat_name(old) != stat_name(new));
    let renamed = renamed.map(|(old, new)| format!("`{}` is {}", names::clipped(old), names::clipped(&stat_name(new))));
    let what =
        ["two columns have the same name, so one is renamed", "some columns have the same name, so {} are renamed"];
    notices.extend(about(what, &Vec::from_iter(renamed)).map(Notice::Warning));
}

fn unbracketed(heading: &str) -> String {
    let words = heading.split(|c: char| c.is_whitespace() || matches!(names::narrow(c), '(' | ')' | '[' | ']'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Adds 2, 3 and so on to the `stem` of each text whose `key` an earlier one has. No number takes a key that is in use.
pub(super) fn number_repeats(texts: &mut [String], key: fn(&str) -> String, stem: fn(&str) -> String) {
    let mut taken: HashSet<String> = texts.iter().map(|text| key(text)).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for text in texts {
        let count = counts.entry(key(text)).or_default();
        *count += 1;
        if *count > 1 {
            while !taken.insert(key(&format!("{} {count}", stem(text)))) {
                *count += 1;
            }
            *text = format!("{} {count}", stem(text));
        }
    }
}
