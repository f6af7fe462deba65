//! A kind of unit as a file describes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of unit, building or resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct KindSpec {
    /// Its name in BWAPI, which also stands for it in a file.
    pub bwapi: Option<String>,
    /// Other names that stand for it.
    pub aliases: Vec<String>,
    /// The one character that draws it; the first of its name if absent.
    pub symbol: Option<String>,
    /// Hit points.
    #[schemars(range(min = 1, max = 65_535))]
    pub hp: u32,
    /// Absorb damage before hit points do, and come back.
    #[schemars(range(max = 65_535))]
    pub shields: u32,
    /// The most energy that it holds. Only healers spend any.
    #[schemars(range(max = 65_535))]
    pub energy: u32,
    /// Taken off each hit that gets past the shields.
    #[schemars(range(max = 65_535))]
    pub armor: u32,
    /// Scales explosive and concussive damage.
    pub size: Size,
    /// How many pixels its box reaches left, up, right and down from its position.
    #[schemars(inner(range(max = 127)))]
    pub extent: [u32; 4],
    /// A building's footprint, in tiles.
    #[schemars(inner(range(min = 1, max = 8)))]
    pub tiles: [u32; 2],
    /// Pixels a frame, kept to the nearest 256th. A building never moves.
    #[schemars(range(min = 0, max = 32))]
    pub speed: f64,
    /// Pixels a frame that its speed gains in each frame, kept to the nearest 256th. If absent, it starts at top speed.
    /// A kind that has to gather speed steers at half its `turn_rate`.
    #[schemars(range(min = 0.004, max = 32))]
    pub acceleration: Option<f64>,
    /// How far it turns in a frame, in 256ths of a full turn. With 128, or if absent, it turns at once.
    #[schemars(range(min = 1, max = 128))]
    pub turn_rate: Option<u32>,
    /// Frames for which an attack holds it in place, counting that of the shot. The built-in figures are estimates.
    #[schemars(range(min = 1, max = 65_535))]
    pub attack_frames: u32,
    /// How far it sees, in pixels.
    #[schemars(range(max = 2048))]
    pub sight: u32,
    /// Its price in minerals.
    #[schemars(range(max = 65_535))]
    pub minerals: u32,
    /// Its price in gas.
    #[schemars(range(max = 65_535))]
    pub gas: u32,
    /// What one counts for in equal-cost armies and budgets; minerals plus gas if absent, halved for two per egg.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub cost: Option<u32>,
    /// The supply that it takes, in halves.
    #[schemars(range(max = 1000))]
    pub supply_used: u32,
    /// The supply that it gives, in halves.
    #[schemars(range(max = 1000))]
    pub supply_provided: u32,
    /// Frames to train or build it.
    #[schemars(range(min = 1, max = 65_535))]
    pub build_frames: u32,
    /// The kind that trains or builds it.
    pub made_by: Option<String>,
    /// Kinds of which its side needs a finished one to make it.
    pub requires: Vec<String>,
    /// The kind of mine that it carries.
    pub lays: Option<String>,
    /// What it is and does.
    pub traits: Vec<Trait>,
    /// Its weapon against ground units and buildings.
    pub ground_weapon: Option<Weapon>,
    /// Its weapon against flyers.
    pub air_weapon: Option<Weapon>,
}

impl Default for KindSpec {
    fn default() -> Self {
        Self {
            bwapi: None,
            aliases: Vec::new(),
            symbol: None,
            hp: 40,
            shields: 0,
            energy: 0,
            armor: 0,
            size: Size::Small,
            extent: [8; 4],
            tiles: [1, 1],
            speed: 0.0,
            acceleration: None,
            turn_rate: None,
            attack_frames: 1,
            sight: 224,
            minerals: 0,
            gas: 0,
            cost: None,
            supply_used: 0,
            supply_provided: 0,
            build_frames: 1,
            made_by: None,
            requires: Vec::new(),
            lays: None,
            traits: Vec::new(),
            ground_weapon: None,
            air_weapon: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Small,
    Medium,
    Large,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    /// Blocks the ground, and keeps its side in a full game.
    Building,
    /// Passes over everything, and only air weapons hit it.
    Flyer,
    /// Gathers and builds.
    Worker,
    /// A healer can heal it.
    Organic,
    /// Regains hit points by itself.
    RegeneratesHp,
    /// Its price buys two.
    TwoPerEgg,
    /// Workers bring their loads here.
    ResourceDepot,
    /// Stands on a geyser, and gives gas.
    Refinery,
    /// The building that makes it builds it at its own side.
    Addon,
    /// Sees hidden mines.
    Detector,
    /// Spends energy to heal an organic ally.
    Healer,
    /// Takes no orders: hides, then chases what comes near.
    Mine,
    /// Dies when it attacks.
    Suicide,
    /// Mines are researched here.
    ResearchesMines,
    /// A patch of minerals, which belongs to no team.
    Minerals,
    /// A source of gas, which belongs to no team.
    Geyser,
    /// Fires in any direction without turning.
    Turret,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Weapon {
    /// Damage of each hit.
    #[schemars(range(min = 0, max = 65_535))]
    pub damage: i32,
    /// Hits in one attack. Armor counts against each.
    #[schemars(range(min = 1, max = 16))]
    pub hits: i32,
    /// How the target's size scales the damage.
    #[serde(rename = "type")]
    pub damage_type: DamageType,
    /// Frames from one attack to the next.
    #[schemars(range(min = 1, max = 65_535))]
    pub cooldown: u32,
    /// The least distance at which it fires, in pixels.
    #[schemars(range(min = 0, max = 2048))]
    pub min_range: i32,
    /// The greatest distance at which it fires, in pixels.
    #[schemars(range(min = 0, max = 2048))]
    pub range: i32,
    /// The radii of full, half and quarter damage to all around.
    #[schemars(inner(range(min = 0, max = 2048)))]
    pub splash: Option<[i32; 3]>,
    /// Whom its splash hurts, and how much.
    pub splash_type: SplashType,
    /// How many times a shot jumps on to another enemy nearby, each time with a third of the damage. It jumps between
    /// air and ground only if both weapons bounce.
    #[schemars(range(max = 8))]
    pub bounces: u32,
}

impl Default for Weapon {
    fn default() -> Self {
        Self {
            damage: 0,
            hits: 1,
            damage_type: DamageType::Normal,
            cooldown: 15,
            min_range: 0,
            range: 15,
            splash: None,
            splash_type: SplashType::Radial,
            bounces: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DamageType {
    /// In full against every size.
    Normal,
    /// Half against small, three quarters against medium.
    Explosive,
    /// Half against medium, a quarter against large.
    Concussive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SplashType {
    /// Hurts friends too.
    Radial,
    /// Spares friends, and does at most half damage to any but the target.
    Air,
}
