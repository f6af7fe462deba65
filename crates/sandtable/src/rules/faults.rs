//! Finds all of a file's faults in one run.
//!
//! Validation has stages, and a later one needs what the earlier ones made: a unit's tile can be checked only once the
//! board is known. So each faulty value is cut out of a copy of the file, and the rest is validated again, until it
//! passes. A cut can cause faults of its own, such as a kind with no `hp`. Those are left unsaid: it is better to need
//! a second run than to be sent after a fault that is not there.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_core::diagnostic::Key;
use sandtable_core::document::kinds;
use sandtable_core::sheet::stat_name;
use sandtable_core::{Diagnostic, Document, GameType, limits, names, path};
use serde_json::{Map, Value, json};

use super::expectations;

/// A game reports all that is wrong at one stage together, so few files need more than four.
const MOST_ROUNDS: usize = 24;
/// The keys that decide where something can stand, in any game.
const LAYOUT_KEYS: [&str; 12] = [
    "width",
    "height",
    "map",
    "terrain",
    "layout",
    "layouts",
    "plan",
    "plans",
    "tunnels",
    "tank_radius",
    "players",
    "field",
];
/// The fields that decide what sort of thing a kind is.
const NATURE_KEYS: [&str; 5] = ["like", "side", "traits", "extent", "tiles"];

#[derive(Default)]
pub(super) struct Faults {
    pub errors: Vec<Diagnostic>,
    /// What is wrong with the expectations, which only some commands refuse.
    pub warnings: Vec<Diagnostic>,
}

/// `gaps` are the paths of the values that the file gives, and that its reader has refused already.
pub(super) fn find(game: &'static dyn GameType, file: &Value, gaps: &[Vec<Key>]) -> Faults {
    let builtin = if game.has_builtin_rules() { Document::builtin(game).kind_names() } else { Vec::new() };
    let mut search = Search { file, builtin, cuts: Cuts::default() };
    gaps.iter().for_each(|gap| _ = search.cuts.add(gap));
    let mut found = Faults::default();
    for _ in 0..MOST_ROUNDS {
        let validated = Document::new(game, search.rest()).and_then(|document| {
            Diagnostic::gather(kinds::misspelt(&document.body()["kinds"], &search.builtin))?;
            Ok(expectations::warnings(&document, &*document.load()?))
        });
        let is_valid = validated.is_ok();
        let mut faults = validated.unwrap_or_else(Diagnostic::into_list);
        faults.iter_mut().for_each(|fault| search.cuts.restore_indices(&mut fault.path));
        let cuts = Vec::from_iter(faults.iter().map(|fault| search.written_part(&fault.path)));
        let doubts = search.doubts();
        faults.retain(|fault| !search.may_follow_from_a_cut(fault, &doubts));
        if is_valid {
            found.warnings = faults;
            break;
        }
        let known = BTreeSet::from_iter(found.errors.iter().map(|known| (known.path.clone(), known.cause.clone())));
        found
            .errors
            .extend(faults.into_iter().filter(|fault| !known.contains(&(fault.path.clone(), fault.cause.clone()))));
        // A file of a newer format may have any keys.
        let is_hopeless = cuts.contains(&path!["format"]) || found.errors.len() >= limits::FAULTS;
        if is_hopeless || cuts.iter().filter(|cut| search.cuts.add(cut)).count() == 0 {
            break;
        }
    }
    found
}

/// The values that are cut out of a file, as a tree. Its names are folded.
#[derive(Default)]
struct Cuts {
    is_whole: bool,
    inside: BTreeMap<Key, Cuts>,
}

fn folded(key: &Key) -> Key {
    if let Key::Name(name) = key { Key::Name(names::fold(name)) } else { key.clone() }
}

impl Cuts {
    /// Returns whether that is a new cut.
    fn add(&mut self, path: &[Key]) -> bool {
        let cut = path.iter().fold(self, |cuts, key| cuts.inside.entry(folded(key)).or_default());
        !path.is_empty() && !std::mem::replace(&mut cut.is_whole, true)
    }

    fn get(&self, key: &Key) -> Option<&Self> {
        self.inside.get(&folded(key))
    }

    fn removes(&self, key: &Key) -> bool {
        self.get(key).is_some_and(|cuts| cuts.is_whole)
    }

    fn applied_to(&self, value: &Value) -> Value {
        let kept = |key: Key, inner: &Value| match self.get(&key) {
            Some(cuts) => (!cuts.is_whole).then(|| cuts.applied_to(inner)),
            None => Some(inner.clone()),
        };
        match value {
            Value::Object(table) => {
                table.iter().filter_map(|(name, it)| Some((name, kept(name.into(), it)?))).collect()
            }
            Value::Array(items) => items.iter().enumerate().filter_map(|(index, it)| kept(index.into(), it)).collect(),
            _ => value.clone(),
        }
    }

    /// Turns a path in what is left of the file into the path in the whole file.
    fn restore_indices(&self, path: &mut [Key]) {
        let Some((key, rest)) = path.split_first_mut() else { return };
        if let Key::Index(index) = key {
            for (cut, _) in self.inside.iter().filter(|(_, cuts)| cuts.is_whole) {
                *index += usize::from(*cut <= Key::Index(*index));
            }
        }
        self.get(key).into_iter().for_each(|cuts| cuts.restore_indices(rest));
    }

    /// Whether a value is cut, is inside one that is, or has one inside it.
    fn touches(&self, path: &[Key]) -> bool {
        match path.split_first() {
            _ if self.is_whole => true,
            None => !self.inside.is_empty(),
            Some((key, rest)) => self.get(key).is_some_and(|cuts| cuts.touches(rest)),
        }
    }

    /// Every name on the way to a cut.
    fn names(&self) -> Vec<&str> {
        let own = self.inside.keys().filter_map(|key| if let Key::Name(name) = key { Some(&**name) } else { None });
        own.chain(self.inside.values().flat_map(Self::names)).collect()
    }

    /// Whether one of these keys is on the way to a cut, even misspelt.
    fn concern(&self, keys: &[&str]) -> bool {
        BTreeSet::from_iter(self.names()).into_iter().any(|name| names::meant_key(name, keys).is_some())
    }
}

/// What the cuts so far leave unknown.
struct Doubts<'a> {
    /// A whole table of the file is gone, so any name may be defined after all.
    of_everything: bool,
    of_layout: bool,
    /// The kinds and the other tables that may be of another sort than they now seem.
    of_names: Vec<&'a str>,
}

struct Search<'a> {
    file: &'a Value,
    /// The names of the built-in kinds.
    builtin: Vec<String>,
    cuts: Cuts,
}

/// The value one step down, with its key as the file has it.
fn child<'a>(value: &'a Value, key: &Key) -> Option<(Key, &'a Value)> {
    match key {
        Key::Index(index) => Some((key.clone(), value.get(index)?)),
        Key::Name(name) => {
            let table = value.as_object()?;
            let alike = || table.iter().find(|(typed, _)| names::same(typed, name));
            let of_stat = || table.iter().find(|(typed, _)| stat_name(typed) == *name);
            table.get_key_value(name).or_else(alike).or_else(of_stat).map(|(typed, inner)| (typed.into(), inner))
        }
    }
}

impl Search<'_> {
    fn kind_cuts(&self) -> impl Iterator<Item = (&str, &Cuts)> {
        let kinds = self.cuts.get(&"kinds".into()).into_iter().flat_map(|kinds| &kinds.inside);
        kinds.filter_map(|(key, cuts)| if let Key::Name(name) = key { Some((&**name, cuts)) } else { None })
    }

    /// The file without its cuts. A new kind that is cut leaves a stand-in, since units and other kinds name it.
    fn rest(&self) -> Value {
        let mut rest = self.cuts.applied_to(self.file);
        let stand_in = self.builtin.first().map_or(json!({}), |first| json!({"like": first}));
        let tables = rest.as_object_mut().into_iter().flat_map(Map::iter_mut);
        for kinds in tables.filter(|(key, _)| names::same(key, "kinds")).filter_map(|(_, it)| it.as_object_mut()) {
            let is_new = |name: &str| !name.is_empty() && !self.builtin.iter().any(|known| known == name);
            let gone = self.kind_cuts().filter(|(name, cuts)| cuts.is_whole && is_new(name));
            kinds.extend(gone.map(|(name, _)| (name.to_owned(), stand_in.clone())));
        }
        rest
    }

    /// As much of a path as leads to a value that is still in the file. A list of plain values counts as one value.
    fn written_part(&self, path: &[Key]) -> Vec<Key> {
        let (mut part, mut value, mut cuts) = (Vec::new(), self.file, Some(&self.cuts));
        for key in path {
            let Some((key, inner)) = child(value, key) else { break };
            if cuts.is_some_and(|cuts| cuts.removes(&key)) || (value.is_array() && !inner.is_object()) {
                break;
            }
            (value, cuts) = (inner, cuts.and_then(|cuts| cuts.get(&key)));
            part.push(key);
        }
        part
    }

    fn doubts(&self) -> Doubts<'_> {
        let tops = || self.cuts.inside.iter();
        let is_table = |key: &Key| child(self.file, key).is_some_and(|(_, value)| value.is_object());
        let is_top = |key: &Key, names: &[&str]| names.iter().any(|name| *key == Key::from(*name));
        let settings = || tops().filter(|(key, _)| !is_top(key, &["kinds", "expect", "units"]));
        let is_layout = |(key, cuts): (&Key, &Cuts)| {
            matches!(key, Key::Name(name) if names::meant_key(name, &LAYOUT_KEYS).is_some())
                || cuts.concern(&LAYOUT_KEYS)
        };
        let kinds = self.kind_cuts().filter(|(_, cuts)| cuts.is_whole || cuts.concern(&NATURE_KEYS));
        // A roster's formulas read every cell, and one another.
        let is_of_model = |(key, _): (&Key, _)| {
            self.builtin.is_empty() && is_top(key, &["kinds", "unit", "weapons", "effects", "charts"])
        };
        Doubts {
            of_everything: tops().any(|(key, cuts)| cuts.is_whole && is_table(key)),
            of_layout: settings().any(is_layout) || tops().any(is_of_model),
            of_names: kinds.map(|(name, _)| name).chain(settings().flat_map(|(_, cuts)| cuts.names())).collect(),
        }
    }

    fn may_follow_from_a_cut(&self, fault: &Diagnostic, doubts: &Doubts) -> bool {
        let is_of_a_name = fault.cause.starts_with("unknown ");
        match &fault.path[..] {
            [Key::Name(table), Key::Name(kind), field @ ..] if names::same(table, "kinds") => {
                self.lineage(kind).any(|(generation, cuts)| match field {
                    [] if is_of_a_name => generation == 0 && (cuts.is_whole || cuts.concern(&["like", "symbol"])),
                    [] => true,
                    _ if generation == 0 && cuts.touches(field) => true,
                    _ if is_of_a_name => false,
                    _ => cuts.is_whole || cuts.concern(&["like"]) || cuts.names().iter().any(|it| mentions(fault, it)),
                })
            }
            _ if doubts.of_everything => true,
            // A kind that is cut has a stand-in, so only the name of something else can have become unknown.
            path if is_of_a_name => {
                let is_gone = |name: &&str| mentions(fault, name) && self.kind_cuts().all(|(kind, _)| kind != *name);
                self.cuts.touches(path) || doubts.of_names.iter().any(is_gone)
            }
            path => self.cuts.touches(path) || doubts.of_layout || doubts.of_names.iter().any(|it| mentions(fault, it)),
        }
    }

    /// The cuts in a kind, in the one that it is like, and so on, each with how many steps away its kind is.
    fn lineage(&self, kind: &str) -> impl Iterator<Item = (usize, &Cuts)> {
        let parent = |name: &String| {
            let path = path!["kinds", name, "like"];
            path.iter().try_fold(self.file, |value, key| Some(child(value, key)?.1))?.as_str().map(String::from)
        };
        let kinds = self.cuts.get(&"kinds".into());
        let line = std::iter::successors(kinds.map(|_| kind.to_owned()), parent).take(limits::NESTING);
        line.enumerate().filter_map(move |(generation, name)| Some((generation, kinds?.get(&Key::Name(name))?)))
    }
}

/// Whether a fault's cause has this name as a word.
fn mentions(fault: &Diagnostic, name: &str) -> bool {
    fault.cause.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| names::same(word, name))
}
