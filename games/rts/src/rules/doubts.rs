//! What is allowed in a file's own kinds, but is probably not meant.

use sandtable_core::document::kinds;
use sandtable_core::{Diagnostic, path};
use serde_json::Value;

use crate::geometry::TILE;
use crate::rules::catalog::{BUILTIN, Catalog, Kind};
use crate::rules::spec::Trait;

const WEAPONS: [&str; 2] = ["ground_weapon", "air_weapon"];
/// The shortest range of a built-in kind that survives its own attack.
const LEAST_USUAL_RANGE: i64 = 10;
/// The shortest range of a built-in warrior. One below it is doubted if another of the file's ranges is.
const MELEE_RANGE: i64 = 15;

/// `own` is the `kinds` of the file that `catalog` was read from.
pub(crate) fn of_kinds(own: &Value, catalog: &Catalog) -> Vec<Diagnostic> {
    let written = || {
        own.as_object()
            .into_iter()
            .flatten()
            .filter_map(|(name, fields)| Some((name, fields, &catalog[catalog.find(name).ok()?])))
    };
    let ranges = written().filter(|(.., kind)| !kind.is(Trait::Suicide));
    let ranges = Vec::from_iter(ranges.flat_map(|(name, fields, kind)| {
        WEAPONS.into_iter().filter_map(move |weapon| {
            let range = fields[weapon]["range"].as_i64()?;
            (range > 0 && BUILTIN[&kind.name][weapon]["range"] != range)
                .then(|| (range, path!["kinds", name, weapon, "range"]))
        })
    }));
    let are_in_tiles = ranges.iter().any(|(range, _)| *range < LEAST_USUAL_RANGE);
    let short = ranges.into_iter().filter(|(range, _)| are_in_tiles && *range < MELEE_RANGE);
    let mut doubts = Vec::from_iter(short.map(|(range, path)| in_pixels("range", range).at(path)));
    for (name, fields, kind) in written() {
        for (weapon, spec) in WEAPONS.into_iter().zip(kind.weapons) {
            if fields[weapon]["splash_type"] == "air" && spec.is_some_and(|spec| spec.splash.is_none()) {
                let doubt = Diagnostic::new("it has no effect, since this weapon has no splash");
                doubts.push(doubt.advise("give it `splash`").at(path!["kinds", name, weapon, "splash_type"]));
            }
        }
        let sight = fields["sight"].as_i64().filter(|sight| (1..TILE.into()).contains(sight));
        doubts.extend(sight.map(|sight| in_pixels("sight", sight).at(path!["kinds", name, "sight"])));
    }
    for (name, fields) in kinds::from_scratch(own, |name| BUILTIN.get(name).is_some()) {
        let kind =
            catalog.named(name).map(|id| &catalog[id]).filter(|kind| !kind.is_fixture() && !kind.is(Trait::Mine));
        doubts.extend(
            kind.into_iter().flat_map(|kind| omissions(kind, fields)).map(|doubt| doubt.at(path!["kinds", name])),
        );
    }
    doubts
}

fn in_pixels(what: &str, pixels: i64) -> Diagnostic {
    let (unit, tiles) = if pixels == 1 { ("pixel", "tile") } else { ("pixels", "tiles") };
    Diagnostic::new(format!("a {what} of {pixels} {unit} is less than one tile, which has {TILE}"))
        .advise(format!("for {pixels} {tiles}, write {}", pixels * i64::from(TILE)))
}

/// What a new unit cannot do, because its `fields` say nothing of it.
fn omissions(kind: &Kind, fields: &Value) -> Vec<Diagnostic> {
    let mut doubts = Vec::new();
    if fields.get("speed").is_none() {
        let advice = "give it a `speed`, which may be 0 if that is meant";
        doubts.push(Diagnostic::new("this new kind never moves").advise(advice).at(path!["speed"]));
    }
    let has_other_work =
        kind.lays.is_some() || [Trait::Healer, Trait::Worker, Trait::Detector].into_iter().any(|it| kind.is(it));
    if !has_other_work && WEAPONS.iter().all(|weapon| fields.get(weapon).is_none()) {
        let advice = "give it `ground_weapon.damage`, which may be 0 if that is meant";
        doubts.push(Diagnostic::new("this new kind has no weapon").advise(advice).at(path![WEAPONS[0], "damage"]));
    }
    for weapon in WEAPONS.into_iter().filter(|weapon| fields[weapon].is_object() && fields[weapon]["damage"].is_null())
    {
        doubts
            .push(Diagnostic::new("this weapon does no damage").advise("give it `damage`").at(path![weapon, "damage"]));
    }
    doubts
}
