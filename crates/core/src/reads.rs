//! Which fields and arguments a study or a battle reads, so that one without effect can be warned of.
//!
//! A game declares the exceptions, since a field that it forgets then costs a warning and never causes a false one.

use std::collections::BTreeSet;

use crate::diagnostic::Key;

/// The default reads everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    fields: Vec<(String, Unread)>,
    arguments: Vec<(&'static str, &'static str)>,
    /// The kinds whose fields it reads, if not all.
    kinds: Option<BTreeSet<String>>,
}

/// Why a field decides no battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// The reason is a clause, such as `every duel has two tanks`.
    Because(&'static str),
    /// The same, for a field that the usual match-ups do read. A file may well hold it, so only a change is warned of.
    OfOtherBattles(&'static str),
    /// It is a price, which only counts where armies are bought.
    Price,
    /// It only changes how a battle is drawn.
    Look,
}

impl Reads {
    /// Each of `fields` is a path from the top of a file, such as `rules.players`, and includes all that lies under
    /// it. A `*` stands for any one name, as in `kinds.*.cost`.
    #[must_use]
    pub fn except(mut self, fields: &[&str], why: Unread) -> Self {
        self.fields.extend(fields.iter().map(|&field| (field.to_owned(), why)));
        self
    }

    /// As [`Self::except`], if the condition holds. It must not depend on the values of those same fields.
    #[must_use]
    pub fn except_if(self, condition: bool, fields: &[&str], reason: &'static str) -> Self {
        self.except(if condition { fields } else { &[] }, Unread::Because(reason))
    }

    /// Arguments are named as in a diagnostic: `kinds`, `units`, `seed`.
    #[must_use]
    pub fn except_arguments(mut self, names: &[&'static str], reason: &'static str) -> Self {
        self.arguments.extend(names.iter().map(|&name| (name, reason)));
        self
    }

    /// Takes back the exceptions for these fields or arguments.
    #[must_use]
    pub fn also(mut self, names: &[&str]) -> Self {
        self.fields.retain(|(field, _)| !names.contains(&field.as_str()));
        self.arguments.retain(|(argument, _)| !names.contains(argument));
        self
    }

    /// For a game that has no second engine.
    #[must_use]
    pub fn with_one_engine(self) -> Self {
        self.except_arguments(&["engine"], "this game has only one engine")
    }

    /// No other kind takes part.
    #[must_use]
    pub fn only_kinds(self, kinds: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { kinds: Some(kinds.into_iter().map(Into::into).collect()), ..self }
    }

    /// The same, but any kind may take part.
    #[must_use]
    pub fn any_kinds(self) -> Self {
        Self { kinds: None, ..self }
    }

    /// Why the field at `path` is not read, whichever kinds take part.
    pub fn unread_field(&self, path: &[Key]) -> Option<Unread> {
        let covers = |field: &str| {
            let mut keys = path.iter();
            field.split('.').all(|part| matches!(keys.next(), Some(Key::Name(name)) if part == "*" || part == name))
        };
        self.fields.iter().find(|(field, _)| covers(field)).map(|&(_, why)| why)
    }

    pub fn unread_argument(&self, name: &str) -> Option<&'static str> {
        self.arguments.iter().find(|(unread, _)| *unread == name).map(|&(_, reason)| reason)
    }

    /// The kind that `path` is a field of, if that kind takes no part.
    pub fn absent_kind<'a>(&self, path: &'a [Key]) -> Option<&'a str> {
        let [Key::Name(table), Key::Name(kind), ..] = path else { return None };
        (table == "kinds" && self.kinds.as_ref().is_some_and(|kinds| !kinds.contains(kind))).then_some(kind)
    }

    /// Adds these to a list of what several studies read. Studies that differ only in their kinds share an entry, which
    /// keeps the list short where there are thousands of duels.
    pub fn add_to(self, list: &mut Vec<Self>) {
        match list.iter_mut().find(|other| other.fields == self.fields && other.arguments == self.arguments) {
            Some(other) => match (&mut other.kinds, self.kinds) {
                (Some(kinds), Some(more)) => kinds.extend(more),
                (kinds, _) => *kinds = None,
            },
            None => list.push(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path;

    #[test]
    fn a_field_covers_what_lies_under_it_and_no_more() {
        let reads = Reads::default().except(&["kinds.*.cost", "units"], Unread::Price);
        for path in [&path!["kinds", "tank", "cost"], &path!["units"], &path!["units", 3, "at"]] {
            assert_eq!(reads.unread_field(path), Some(Unread::Price));
        }
        for path in [&path!["kinds", "tank"], &path!["kinds", "cost", "hp"], &path!["rules", "units"]] {
            assert_eq!(reads.unread_field(path), None);
        }
    }

    #[test]
    fn a_kind_is_absent_only_if_no_study_has_it() {
        let mut list = Vec::new();
        ["tank", "mine"].into_iter().for_each(|kind| Reads::default().only_kinds([kind]).add_to(&mut list));
        let is_absent =
            |list: &[Reads], kind| list[0].absent_kind(&["kinds".into(), Key::from(kind), "hp".into()]).is_some();
        assert_eq!(["tank", "mine", "wraith"].map(|kind| is_absent(&list, kind)), [false, false, true]);
        Reads::default().add_to(&mut list);
        assert!(list.len() == 1 && !is_absent(&list, "wraith"));
    }
}
