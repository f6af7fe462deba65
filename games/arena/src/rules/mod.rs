//! Rules that have passed validation, which the engines can trust.

pub(crate) mod zone;

use std::sync::{Arc, LazyLock};

use sandtable_core::document::{self, kinds};
use sandtable_core::report::counted;
use sandtable_core::{Diagnostic, Symbol, grid, names, path};
use serde_json::{Map, Value, json};

use crate::engine::Behaviour;
use crate::file::{GlobalRules, Stats};
use crate::geometry::Tile;
use crate::rules::zone::Zone;

static BUILTIN: LazyLock<Value> = LazyLock::new(|| document::builtin(include_str!("../kinds.toml")));

#[derive(Clone)]
pub struct Rules {
    pub board: GlobalRules,
    pub kinds: Vec<Kind>,
}

#[derive(Clone)]
pub struct Kind {
    pub name: String,
    pub stats: Stats,
    /// Code that a user of the library has supplied. Only the reference engine can run it.
    pub behaviour: Option<Arc<dyn Behaviour>>,
    pub(crate) zone: Zone,
    /// The damage of a hit, by its distance from the aimed tile, as far as the board allows.
    pub(crate) damage: Vec<u16>,
    /// It flees while it has fewer hit points than this.
    pub(crate) steady_hp: u16,
    /// Its power to hurt a unit that is in a layer that it hits: its AP for each frame, in parts of 2^15.
    pub(crate) threat: u32,
}

impl Rules {
    /// Reads `rules` and `kinds` of a document that has the arena's shape.
    pub fn load(document: &Value) -> Result<Self, Diagnostic> {
        let board = document.get("rules").map_or(Ok(GlobalRules::default()), document::typed)?;
        let own = &document["kinds"];
        // Text is checked before it is inherited, so that a diagnostic names the kind that wrote it.
        let check = |(name, fields): (&String, _)| check_text(fields).map_err(|fault| fault.at(path!["kinds", name]));
        let texts = Diagnostic::collect(own.as_object().into_iter().flatten().map(check));
        let kinds = Diagnostic::both(texts, kinds::resolve(&BUILTIN["kinds"], own, overlay))?.1.into_iter();
        let build = |(name, stats): (String, Stats)| {
            Kind::new(name.clone(), stats, &board).map_err(|diagnostic| diagnostic.at(path!["kinds", &name]))
        };
        Ok(Self { board, kinds: Diagnostic::collect(kinds.map(build))? })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.kinds.iter().map(|kind| kind.name.as_str())
    }

    pub fn find(&self, name: &str) -> Result<usize, Diagnostic> {
        self.names().position(|known| known == name).map_or_else(|| names::find("kind", name, self.names()), Ok)
    }

    /// The kinds that are fit for a random battle or an army. An annihilator would end every battle at once.
    pub(crate) fn ordinary_kinds(&self) -> impl Iterator<Item = usize> {
        (0..self.kinds.len()).filter(|&kind| !self.kinds[kind].stats.annihilates)
    }

    /// The same rules with only these kinds, numbered in this order.
    pub(crate) fn only(&self, kinds: &[usize]) -> Self {
        Self { board: self.board, kinds: kinds.iter().map(|&kind| self.kinds[kind].clone()).collect() }
    }

    pub fn check_tile(&self, tile: Tile) -> Result<Tile, Diagnostic> {
        if self.board.contains(tile) {
            return Ok(tile);
        }
        let GlobalRules { width, height, .. } = self.board;
        Err(Diagnostic::new(format!("[{}, {}] is off the board, which is {width} by {height}", tile.x, tile.y))
            .advise(format!("write an x from 0 to {} and a y from 0 to {}", width - 1, height - 1)))
    }

    /// `rules` and `kinds` with every default written out.
    pub(crate) fn document(&self) -> Value {
        let kinds: Map<_, _> = self.kinds.iter().map(|kind| (kind.name.clone(), json!(kind.stats))).collect();
        json!({"rules": self.board, "kinds": kinds})
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.kinds.iter().flat_map(Kind::warnings).collect()
    }

    /// What a file's `own` kinds leave unsaid, or say in a way that may be misread.
    pub(crate) fn doubts(&self, own: &Value) -> Vec<Diagnostic> {
        let mut doubts = Vec::new();
        for (name, fields) in kinds::from_scratch(own, |name| BUILTIN["kinds"].get(name).is_some()) {
            let Some(kind) = self.kinds.iter().find(|kind| kind.name == *name) else { continue };
            let is_trap = kind.can_explode() || kind.stats.annihilates;
            let is_unsaid = |keys: &[&str]| !is_trap && keys.iter().all(|key| fields.get(key).is_none());
            if is_unsaid(&["chases", "patrols", "returns_home"]) {
                let advice = "set `chases` or `patrols` to true, or `chases` to false if it is meant to stand";
                doubts.push(
                    Diagnostic::new("this new kind never moves").advise(advice).at(path!["kinds", name, "chases"]),
                );
            }
            if is_unsaid(&["ap"]) {
                let advice = "give it `ap`, which may be 0 if that is meant";
                doubts.push(
                    Diagnostic::new("this new kind does no damage").advise(advice).at(path!["kinds", name, "ap"]),
                );
            }
        }
        for (name, fields) in own.as_object().into_iter().flatten() {
            let spaces = fields["zone"].as_str().and_then(|drawing| grid::spaces_for_floor(drawing, &["."]));
            let advice = "write . for each tile that it cannot attack";
            doubts.extend(spaces.map(|doubt| doubt.advise(advice).at(path!["kinds", name, "zone"])));
        }
        doubts
    }
}

/// Lays a file's changes over a kind. A kind that draws its own zone does not inherit a range, which would replace it.
fn overlay(kind: &mut Value, changes: &Value) {
    if changes.get("zone").is_some() {
        kinds::merge(kind, &json!({"range": null, "min_range": 0}));
    }
    kinds::merge(kind, changes);
}

fn check_text(fields: &Value) -> Result<(), Diagnostic> {
    let zone = fields["zone"].as_str().and_then(|drawing| Some(Zone::parse(drawing).err()?.at(path!["zone"])));
    let symbol = fields["symbol"].as_str().and_then(|symbol| Some(Symbol::parse(symbol).err()?.at(path!["symbol"])));
    Diagnostic::gather(zone.into_iter().chain(symbol))
}

impl Kind {
    fn new(name: String, mut stats: Stats, board: &GlobalRules) -> Result<Self, Diagnostic> {
        if stats.hp == 0 {
            let diagnostic = Diagnostic::new(format!("the new kind `{}` has no `hp`", names::clipped(&name)));
            let builtin = Vec::from_iter(BUILTIN["kinds"].as_object().into_iter().flatten().map(|(name, _)| &**name));
            return Err(diagnostic.advise(match names::nearest(&names::clipped(&name), &builtin) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "add `hp`, or start from a kind with `like = \"marine\"`".into(),
            }));
        }
        if stats.symbol.is_empty() {
            let initial = name.chars().find(|c| c.is_alphanumeric()).and_then(|c| c.to_uppercase().next());
            stats.symbol = initial.unwrap_or('?').into();
        }
        let zone = match stats.range {
            Some(range) if range < stats.min_range => {
                let cause = format!("a `min_range` of {} is above the `range` of {range}", stats.min_range);
                return Err(Diagnostic::new(cause).advise("lower it, or raise `range`").at(path!["min_range"]));
            }
            Some(range) => Zone::Ring(stats.min_range..=range),
            None => Zone::parse(&stats.zone)?,
        };
        // The rules ask for exactly this floating-point formula, rounding errors and all.
        let falloff = |reach: u32| (f64::from(stats.ap) * (1.0 - f64::from(reach) / f64::from(stats.aoe + 1))) as u16;
        let damage = (0..=stats.aoe.min(board.span())).map(falloff).collect();
        // Whole millionths keep a tenth of 30 from coming out above 3.
        let steady_hp = ((stats.flees_below * 1e6).round() as u64 * u64::from(stats.hp)).div_ceil(1_000_000) as u16;
        let is_armed = zone.reach().is_some() || stats.triggered || stats.detects;
        let threat = match stats.annihilates {
            true => u32::MAX,
            false => (u32::from(stats.ap * u16::from(is_armed)) << 15).div_ceil(u32::from(stats.cooldown) + 1),
        };
        Ok(Self { name, stats, behaviour: None, zone, damage, steady_hp, threat })
    }

    /// Whether it sees and hits air units if `air` is set, and ground units if not.
    pub fn hits_layer(&self, air: bool) -> bool {
        if air { self.stats.hits_air } else { self.stats.hits_ground }
    }

    pub(crate) fn threat_to(&self, victim: &Self) -> u32 {
        if self.hits_layer(victim.stats.flies) { self.threat } else { 0 }
    }

    /// The offsets of its zone up to this reach, row by row.
    pub fn zone_within(&self, reach: u32) -> impl Iterator<Item = Tile> {
        let reach = self.zone.reach().unwrap_or(0).min(reach) as i32;
        let square = (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| Tile::new(x, y)));
        square.filter(|&offset| self.zone.contains(offset))
    }

    /// Whether its traits move it. Only then does it flee, or leave a closed ring, unasked.
    pub(crate) fn moves_by_itself(&self) -> bool {
        self.stats.chases || self.stats.patrols || self.stats.returns_home
    }

    pub fn can_move(&self) -> bool {
        self.moves_by_itself() || self.behaviour.is_some()
    }

    pub fn can_explode(&self) -> bool {
        self.stats.triggered || self.stats.detects || self.behaviour.is_some()
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let Stats { vision, range, min_range, .. } = self.stats;
        let mut warnings = Vec::new();
        let mut warn = |field: &str, cause: String, advice: String| {
            warnings.push(Diagnostic::new(cause).advise(advice).at(path!["kinds", &self.name, field]));
        };
        if let Some(reach) = self.zone.reach().filter(|&reach| reach > vision) {
            let cause = format!("its zone reaches {}, beyond its vision of {vision}", counted(reach.into(), "tile"));
            let advice = format!("it aims only at units that it sees, so raise `vision` to {reach} to use all of it");
            warn(if range.is_some() { "range" } else { "zone" }, cause, advice);
        }
        if range.is_none() && min_range > 0 {
            warn("min_range", "it has no effect without `range`".into(), "set `range` too".into());
        }
        if self.steady_hp > 0 && !self.moves_by_itself() {
            warn(
                "flees_below",
                "it has no effect on a kind that never moves".into(),
                "set `chases` or `patrols` too".into(),
            );
        }
        let acts_otherwise = self.can_explode() || self.stats.annihilates;
        if self.stats.ap > 0 && self.zone.reach().is_none() && !acts_otherwise {
            warn("ap", "it has no zone, so it never attacks".into(), "draw a `zone`, or set `range`".into());
        }
        warnings
    }
}
