//! Scenarios that are made from another: the same rules and kinds, with other units or controllers.

use std::sync::LazyLock;

use sandtable_core::army::{self, Army};
use sandtable_core::{Diagnostic, document};

use crate::file::{Controller, File, Placement, TEAMS};
use crate::geometry::{Point, Rect, along};
use crate::rules::Rules;
use crate::rules::catalog::{Catalog, KindId};
use crate::scenario::Scenario;

/// Half the open ground between two armies, in pixels: they start out of each other's range.
const HALF_GAP: i32 = 224;
/// An army is scattered over this many times the ground that its bodies cover.
const LOOSENESS: i64 = 4;

/// How many units of which kinds.
pub(super) type Force = Vec<(KindId, u32)>;

/// The maps on which one vulture kites four zealots.
pub(super) static COURSES: LazyLock<[(&str, File); 4]> = LazyLock::new(|| {
    let texts = [
        ("open", include_str!("../../scenarios/open.toml")),
        ("room", include_str!("../../scenarios/room.toml")),
        ("corridor", include_str!("../../scenarios/corridor.toml")),
        ("blocks", include_str!("../../scenarios/blocks.toml")),
    ];
    texts.map(|(name, text)| (name, document::typed(&document::builtin(text)).expect("a shipped scenario is valid")))
});

impl Scenario {
    /// A skirmish under these rules, army `n` as team `n`, scattered by the seed. It is on the file's map if the
    /// file places nothing, and else on open ground. Teams that `controllers` does not cover get `attack`.
    pub fn skirmish(&self, armies: &[Army], controllers: &[Controller]) -> Result<Self, Diagnostic> {
        let forces =
            armies.iter().map(|army| resolve_army(army, &self.battlefield.catalog)).collect::<Result<Vec<_>, _>>()?;
        let staged = self.stage(&forces, controllers)?;
        staged.battle(0)?;
        Ok(staged)
    }

    pub(super) fn stage(&self, forces: &[Force], controllers: &[Controller]) -> Result<Self, Diagnostic> {
        if !(2..=usize::from(TEAMS)).contains(&forces.len()) {
            return Err(Diagnostic::new(format!("a skirmish takes 2 to {TEAMS} armies, not {}", forces.len())));
        }
        let catalog = &self.battlefield.catalog;
        let area = |&(kind, count): &(KindId, u32)| {
            let size = catalog[kind].body.size();
            i64::from(size.x * size.y) * i64::from(count)
        };
        let spreads = forces
            .iter()
            .map(|force| ((force.iter().map(area).sum::<i64>() * LOOSENESS).isqrt() / 2).clamp(48, 4000) as i32);
        let spreads: Vec<i32> = spreads.collect();
        let radius = |spread: i32| (HALF_GAP + spread) * (forces.len() as i32).max(3) / 3;
        let (map, bounds) = if self.has_own_map && !self.has_units() {
            (self.file.map.clone(), self.battlefield.map.walls.bounds())
        } else {
            let widest = spreads.iter().map(|&spread| radius(spread) + spread).max().unwrap_or(0);
            let side = (widest as usize / 16 + 4)
                .clamp(crate::rules::map::DEFAULT_SIDE, sandtable_core::limits::BOARD_SIDE as usize);
            (
                Some(crate::rules::map::open_text(side, side)),
                Rect::sized(Point::ZERO, Point::new(side as i32, side as i32)).pixels(),
            )
        };
        let mut units = Vec::new();
        for (team, (force, &spread)) in (0..).zip(forces.iter().zip(&spreads)) {
            let centre = bounds.centre() + along(8 + 16 * usize::from(team) / forces.len(), radius(spread));
            units.extend(force.iter().map(|&(kind, count)| {
                let kind = &catalog[kind];
                let at = kind.body_at(centre).kept_in(bounds).corner() - kind.body.corner();
                Placement { kind: kind.name.clone(), team: Some(team), at: at.into(), hp: None, count, spread }
            }));
        }
        let controllers = controllers.iter().copied().chain(std::iter::repeat(Controller::Attack));
        self.restaged(File { map, units, controllers: controllers.take(forces.len()).collect(), ..File::default() })
    }

    /// Another file's skirmish under these rules.
    pub(super) fn restaged(&self, file: File) -> Result<Self, Diagnostic> {
        let rules = match self.file.rules.clone() {
            rules if self.battlefield.has_buildings() => {
                Rules { fog: None, frame_limit: None, fight_at_once: None, defeat: None, ..rules }
            }
            rules => rules,
        };
        Self::new(File { rules, ..file }, self.battlefield.catalog.clone())
    }

    /// The same position, with the first teams played by others.
    pub(super) fn played_by(&self, controllers: [Controller; 2]) -> Result<Self, Diagnostic> {
        let mut file = self.file.clone();
        file.controllers.iter_mut().zip(controllers).for_each(|(old, new)| *old = new);
        Self::new(file, self.battlefield.catalog.clone())
    }
}

/// The kind that a name or its plural stands for, if an army can have it.
pub(super) fn army_kind(name: &str, catalog: &Catalog) -> Result<KindId, Diagnostic> {
    let kind = army::find_kind(name, |name| catalog.find(name))?;
    if catalog[kind].is_fixture() {
        let diagnostic = Diagnostic::new(format!("a {} cannot be part of an army", catalog[kind].name));
        return Err(diagnostic.advise("place buildings and resources in a scenario file"));
    }
    Ok(kind)
}

pub(super) fn resolve_army(army: &Army, catalog: &Catalog) -> Result<Force, Diagnostic> {
    army.0.iter().map(|(count, name)| Ok((army_kind(name, catalog)?, *count))).collect()
}
