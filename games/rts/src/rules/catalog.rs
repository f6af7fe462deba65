//! The kinds of a scenario, validated and in the units that the simulation counts in.

use std::ops::Index;
use std::sync::LazyLock;

use sandtable_core::document::{self, kinds};
use sandtable_core::{Diagnostic, Symbol, names, path};
use serde_json::{Map, Value};

use crate::engine::motion::Agility;
use crate::geometry::{ONE, Point, Rect, in_256ths};
use crate::rules::spec::{KindSpec, Size, Trait, Weapon};

pub(super) static BUILTIN: LazyLock<Value> =
    LazyLock::new(|| document::builtin(include_str!("../kinds.toml"))["kinds"].take());

/// A kind's index in its [`Catalog`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(pub u16);

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: String,
    pub spec: KindSpec,
    /// Its hit points, in 256ths. So are `shields`, `energy` and `speed`.
    pub hp: i32,
    pub shields: i32,
    pub energy: i32,
    pub speed: i32,
    pub agility: Agility,
    /// Its box when it stands at (0, 0).
    pub body: Rect,
    /// Its weapon against the ground, and its weapon against flyers.
    pub weapons: [Option<Weapon>; 2],
    pub made_by: Option<KindId>,
    pub requires: Vec<KindId>,
    pub lays: Option<KindId>,
    traits: u32,
}

impl Kind {
    #[inline]
    pub fn is(&self, what: Trait) -> bool {
        self.traits & (1 << what as u32) != 0
    }

    #[inline]
    pub fn is_resource(&self) -> bool {
        self.is(Trait::Minerals) || self.is(Trait::Geyser)
    }

    /// Whether it is part of the ground that others walk around.
    #[inline]
    pub fn is_fixture(&self) -> bool {
        self.is(Trait::Building) || self.is_resource()
    }

    #[inline]
    pub fn is_armed(&self) -> bool {
        self.weapons[0].is_some() || self.weapons[1].is_some()
    }

    /// Whether a mine wakes for it.
    pub fn trips_mines(&self) -> bool {
        let spared = self.is_fixture() || self.is(Trait::Flyer) || self.is(Trait::Worker) || self.is(Trait::Mine);
        !spared && self.lays.is_none()
    }

    /// Whether healers follow it, and if so how gladly, from 0: soldiers before workers, and of each those that they
    /// can treat first.
    pub(crate) fn escort_rank(&self) -> Option<u8> {
        let is_treatable = self.is(Trait::Organic) && !self.is(Trait::Flyer);
        let is_followed = self.is_armed() && !self.is_fixture() && !self.is(Trait::Mine);
        is_followed.then(|| 2 * u8::from(self.is(Trait::Worker)) + u8::from(!is_treatable))
    }

    #[inline]
    pub fn weapon_against(&self, target: &Self) -> Option<&Weapon> {
        self.weapons[usize::from(target.is(Trait::Flyer))].as_ref()
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.spec.size
    }

    #[inline]
    pub fn body_at(&self, at: Point) -> Rect {
        self.body.shifted(at)
    }

    /// The tiles that it covers as a building whose top left tile is `tile`.
    pub fn footprint(&self, tile: Point) -> Rect {
        Rect::sized(tile, self.spec.tiles.map(|side| side as i32).into())
    }

    /// Its position as a building whose top left tile is `tile`.
    pub fn position_on(&self, tile: Point) -> Point {
        self.footprint(tile).pixels().centre()
    }

    /// Its top left tile as a building at `at`.
    pub fn tile_at(&self, at: Point) -> Point {
        (at - self.position_on(Point::ZERO)).tile()
    }

    /// The top left tile of an add-on of this building, when its own is `tile`.
    pub fn addon_tile(&self, tile: Point, addon: &Self) -> Point {
        let own = self.footprint(tile);
        Point::new(own.right + 1, own.bottom + 1 - addon.spec.tiles[1] as i32)
    }

    /// What one counts for in a budget.
    pub fn cost(&self) -> u32 {
        let price = self.spec.minerals + self.spec.gas;
        self.spec.cost.unwrap_or(if self.is(Trait::TwoPerEgg) { price.div_ceil(2) } else { price })
    }

    pub fn symbol(&self) -> String {
        self.spec.symbol.clone().unwrap_or_else(|| self.name.chars().take(1).collect())
    }
}

/// A kind's `made_by`, `requires` and `lays`.
type Links = (Option<KindId>, Vec<KindId>, Option<KindId>);

#[derive(Clone, Debug)]
pub struct Catalog(Vec<Kind>);

impl Catalog {
    /// The kinds of Brood War that the rules list.
    pub fn builtin() -> Self {
        Self::read(&Value::Null).expect("the built-in kinds are valid")
    }

    /// The built-in kinds, with the changes and additions of a file's `kinds`.
    pub(crate) fn read(own: &Value) -> Result<Self, Diagnostic> {
        Self::new(kinds::resolve(&BUILTIN, &under_own_names(own), kinds::merge)?)
    }

    /// Each kind's [`KindId`] is its index in `specs`.
    pub fn new(specs: Vec<(String, KindSpec)>) -> Result<Self, Diagnostic> {
        let mut catalog = Self(specs.into_iter().map(|(name, spec)| compile(name, spec)).collect());
        let link = |kind: &Kind| {
            let checked = Diagnostic::both(validate(kind), catalog.links(kind));
            checked.map(|((), links)| links).map_err(|diagnostic| diagnostic.at(path!["kinds", &kind.name]))
        };
        let links = Diagnostic::collect(catalog.0.iter().map(link))?;
        for (kind, links) in catalog.0.iter_mut().zip(links) {
            (kind.made_by, kind.requires, kind.lays) = links;
        }
        Ok(catalog)
    }

    /// The kinds that a kind names.
    fn links(&self, kind: &Kind) -> Result<Links, Diagnostic> {
        let find = |key: &str, name: &String| self.find(name).map_err(|diagnostic| diagnostic.at(path![key]));
        let find_mine = |name| match find("lays", name)? {
            laid if self[laid].is(Trait::Mine) => Ok(laid),
            laid => {
                let diagnostic = Diagnostic::new(format!("`{}` is not a mine", self[laid].name));
                Err(diagnostic.advise("name a kind that has the trait `mine`").at(path!["lays"]))
            }
        };
        let made_by = kind.spec.made_by.as_ref().map(|name| find("made_by", name)).transpose();
        let requires = Diagnostic::collect(kind.spec.requires.iter().map(|name| find("requires", name)));
        let lays = kind.spec.lays.as_ref().map(find_mine).transpose();
        let ((made_by, requires), lays) = Diagnostic::both(Diagnostic::both(made_by, requires), lays)?;
        Ok((made_by, requires, lays))
    }

    pub fn iter(&self) -> impl Iterator<Item = (KindId, &Kind)> + Clone {
        self.0.iter().enumerate().map(|(index, kind)| (KindId(index as u16), kind))
    }

    /// The kind with exactly this name.
    pub fn named(&self, name: &str) -> Option<KindId> {
        self.iter().find(|(_, kind)| kind.name == name).map(|(id, _)| id)
    }

    /// The first kind that has this trait.
    pub fn first(&self, what: Trait) -> Option<KindId> {
        self.iter().find(|(_, kind)| kind.is(what)).map(|(id, _)| id)
    }

    /// The kind that a person means: by its name, an alias, or its BWAPI name with or without the race.
    pub fn find(&self, typed: &str) -> Result<KindId, Diagnostic> {
        let first = |fits: &dyn Fn(&Kind) -> bool| self.iter().find(|(_, kind)| fits(kind)).map(|(id, _)| id);
        let aliased =
            |kind: &Kind| answers_to(typed, kind.spec.bwapi.as_deref(), kind.spec.aliases.iter().map(|a| &**a));
        let found = self.named(typed).or_else(|| first(&|kind| names::same(typed, &kind.name)));
        found.or_else(|| first(&aliased)).ok_or_else(|| {
            let in_bwapi_style = typed.split_once('_').is_some_and(|(race, _)| {
                let races = self.0.iter().filter_map(|kind| kind.spec.bwapi.as_deref()?.split_once('_'));
                races.into_iter().any(|(known, _)| names::same(race, known))
            });
            let known =
                self.0.iter().map(|kind| kind.spec.bwapi.as_ref().filter(|_| in_bwapi_style).unwrap_or(&kind.name));
            names::unknown("kind", typed, known.map(String::as_str))
        })
    }
}

impl Index<KindId> for Catalog {
    type Output = Kind;

    #[inline]
    fn index(&self, id: KindId) -> &Kind {
        &self.0[usize::from(id.0)]
    }
}

fn answers_to<'a>(typed: &str, bwapi: Option<&'a str>, aliases: impl Iterator<Item = &'a str>) -> bool {
    let without_race = bwapi.and_then(|name| Some(name.split_once('_')?.1));
    bwapi.into_iter().chain(without_race).chain(aliases).any(|name| names::same(typed, name))
}

/// Makes `[kinds.Terran_Vulture]` change the vulture instead of adding a kind. If both are given, `[kinds.vulture]`
/// wins.
fn under_own_names(own: &Value) -> Value {
    let builtin_name = |typed: &str| {
        let fits = |kind: &Value| {
            let aliases = kind["aliases"].as_array().into_iter().flatten().filter_map(Value::as_str);
            answers_to(typed, kind["bwapi"].as_str(), aliases)
        };
        BUILTIN.as_object()?.iter().find(|(_, kind)| fits(kind)).map(|(name, _)| name.clone())
    };
    // A kind that is `like` another, or that a resolved document spells out, is the file's own whatever its name.
    let is_alias = |name: &str| {
        let fields = &own[name];
        BUILTIN.get(name).is_none() && fields.get("like").is_none() && fields.get("aliases").is_none()
    };
    let renamed = |name: &str| is_alias(&names::fold(name)).then(|| builtin_name(name)).flatten();
    let mut table = Map::new();
    for (name, fields) in own.as_object().into_iter().flatten() {
        let mut fields = fields.clone();
        if let Some(like) = fields["like"].as_str().and_then(renamed) {
            fields["like"] = like.into();
        }
        let name = renamed(name)
            .inspect(|name| own.get(name).into_iter().for_each(|last| kinds::merge(&mut fields, last)))
            .unwrap_or_else(|| name.clone());
        kinds::merge(table.entry(name).or_insert(Value::Null), &fields);
    }
    table.into()
}

fn compile(name: String, spec: KindSpec) -> Kind {
    let [left, up, right, down] = spec.extent.map(|side| side as i32);
    let mut kind = Kind {
        name,
        hp: spec.hp as i32 * ONE,
        shields: spec.shields as i32 * ONE,
        energy: spec.energy as i32 * ONE,
        speed: 0,
        agility: Agility::of(&spec, 0),
        body: Rect { left: -left, top: -up, right, bottom: down },
        weapons: [spec.ground_weapon, spec.air_weapon],
        made_by: None,
        requires: Vec::new(),
        lays: None,
        traits: spec.traits.iter().fold(0, |bits, &what| bits | 1 << what as u32),
        spec,
    };
    if !kind.is_fixture() {
        kind.speed = in_256ths(kind.spec.speed);
        kind.agility = Agility::of(&kind.spec, kind.speed);
    }
    kind
}

fn validate(kind: &Kind) -> Result<(), Diagnostic> {
    if let Some(symbol) = &kind.spec.symbol {
        Symbol::parse_any(symbol).map_err(|diagnostic| diagnostic.at(path!["symbol"]))?;
    }
    for (key, weapon) in ["ground_weapon", "air_weapon"].into_iter().zip(kind.weapons) {
        let Some(Weapon { min_range, range, splash, .. }) = weapon else { continue };
        if min_range > range {
            let diagnostic = Diagnostic::new(format!("the range {range} is below the min_range {min_range}"));
            return Err(diagnostic.advise("raise `range` or lower `min_range`").at(path![key, "range"]));
        }
        if let Some(radii) = splash.filter(|radii| !radii.is_sorted()) {
            let diagnostic = Diagnostic::new(format!("the radii {radii:?} do not grow"));
            return Err(diagnostic.advise("write the inner one first").at(path![key, "splash"]));
        }
    }
    let roles = [Trait::Building, Trait::Flyer, Trait::Worker, Trait::Mine, Trait::Minerals, Trait::Geyser];
    let needs_walls = [Trait::ResourceDepot, Trait::Refinery, Trait::Addon, Trait::ResearchesMines];
    let advice = if roles.into_iter().filter(|&role| kind.is(role)).count() > 1 {
        "keep one of building, flyer, worker, mine, minerals and geyser"
    } else if !kind.is(Trait::Building) && needs_walls.into_iter().any(|what| kind.is(what)) {
        "add `building`, which resource_depot, refinery, addon and researches_mines need"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new("these traits do not go together").advise(advice).at(path!["traits"]))
}
