//! All that the bot knows of a game. The simulator and a BWAPI client both provide it.

use crate::engine::damage::Health;
use crate::engine::order::UnitId;
use crate::geometry::{Angle, Point, Rect};
use crate::rules::catalog::{Catalog, KindId};

/// One side's view of one frame.
///
/// The bot asks for no paths and no building sites, and does not expect an order to show before [`World::latency`]
/// frames have passed: it remembers what it has ordered.
pub trait World {
    /// The kinds, which are the same in every frame. The bot knows the built-in ones by name, and others by their
    /// numbers.
    fn catalog(&self) -> &Catalog;

    fn frame(&self) -> u32;

    /// Frames from an order to its effect.
    fn latency(&self) -> u32;

    /// The map's width and height, in tiles.
    fn size(&self) -> Point;

    /// Whether the terrain of an 8 px cell can be walked on, whatever stands there. Asked once for each cell.
    fn is_walkable(&self, cell: Point) -> bool;

    /// Whether the terrain of a tile can be built on, whatever stands there. Asked only of tiles on the map.
    fn is_buildable(&self, tile: Point) -> bool;

    /// Whether we can see a tile now. It is asked only of tiles on the map.
    fn is_visible(&self, tile: Point) -> bool;

    /// Whether a tile has ever been visible. Asked only of tiles on the map.
    fn is_explored(&self, tile: Point) -> bool;

    /// The centre of our start location, in pixels.
    fn home(&self) -> Point;

    /// The centre of every start location, in pixels, ours too.
    fn start_locations(&self) -> &[Point];

    fn stock(&self) -> Stock;

    /// Adds to `units`, in any order: all our own, and the visible enemies and resources. A geyser under a refinery is
    /// left out, and so is a hidden enemy that we do not detect.
    fn units(&self, units: &mut Vec<Seen>);
}

/// What a side has to spend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stock {
    pub minerals: u32,
    pub gas: u32,
    /// The supply in use, in halves, including the units in training.
    pub supply_used: u32,
    /// The supply from finished buildings, in halves, up to `supply_cap`.
    pub supply_provided: u32,
    pub supply_cap: u32,
    /// Mines are researched, or being researched.
    pub mines_ordered: bool,
    /// The minerals and gas that researching mines costs.
    pub mines_price: [u32; 2],
}

/// A unit as a side sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seen {
    pub id: UnitId,
    pub kind: KindId,
    pub owner: Owner,
    /// Its position, in pixels.
    pub at: Point,
    /// Its box: `catalog[kind].body_at(at)`.
    pub body: Rect,
    pub heading: Angle,
    /// In 256ths of a pixel a frame. It matters only for a kind that has to gather speed.
    pub speed: i32,
    pub health: Health,
    /// Frames until it can fire.
    pub cooldown: u32,
    pub finished: bool,
    /// The mines that it carries.
    pub mines: u32,
    /// What it is doing. For an enemy, only `Constructing` matters.
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Own,
    Enemy,
    /// A mineral patch or a geyser.
    Neutral,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It has no order, though it may be firing at what has come near.
    Idle,
    Moving,
    /// Attacking a target, or attack-moving.
    Attacking,
    Gathering,
    /// A worker on its way to begin a building.
    GoingToBuild,
    /// A worker at, or on its way to, a building that is begun or under repair, with that building if it is known.
    Constructing(Option<UnitId>),
    LayingMine,
    /// A building that trains, researches or builds an add-on.
    Producing,
}
