//! The numbers of the duel, and the gunners.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const TANKS_MAX: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rules {
    /// Added to a shell's `vy` each tick. Up is positive, so it must be below zero.
    #[schemars(range(min = -1, max = -0.001))]
    pub gravity: f64,
    /// Each turn's wind is drawn from minus this to this.
    #[schemars(range(min = 0, max = 1))]
    pub max_wind: f64,
    /// A wind that blows on every turn, in place of the drawn one.
    #[schemars(range(min = -1, max = 1))]
    pub wind: Option<f64>,
    /// The launch limit on `vy` and on the size of `vx`, in px a tick.
    #[schemars(range(min = 1, max = 50))]
    pub max_speed: f64,
    /// The width of the field in px.
    #[schemars(range(min = 64, max = 4096))]
    pub width: u32,
    /// The height of the field in px. Shells may leave by the top.
    #[schemars(range(min = 32, max = 4096))]
    pub height: u32,
    /// The height of the lowest valley of generated terrain.
    #[schemars(range(min = 1, max = 4096))]
    pub ground: u32,
    /// How far its highest hill rises above that.
    #[schemars(range(min = 0, max = 4096))]
    pub hills: u32,
    /// The usual distance from one hill to the next.
    #[schemars(range(min = 2, max = 8192))]
    pub hill_width: u32,
    /// The HP that a direct hit takes.
    #[schemars(range(min = 0, max = 65535))]
    pub damage: u32,
    /// The distance from a tank's hull at which a blast's damage has fallen to nothing.
    #[schemars(range(min = 1, max = 4096))]
    pub blast_radius: u32,
    /// The radius of the earth that a blast removes.
    #[schemars(range(min = 0, max = 4096))]
    pub crater_radius: u32,
    /// A tank's radius, and so the height of its centre above the ground.
    #[schemars(range(min = 1, max = 64))]
    pub tank_radius: u32,
    /// The px that a tank may drive in a turn.
    #[schemars(range(min = 0, max = 512))]
    pub drive: u32,
    /// The px that a tank can climb for each px that it drives.
    #[schemars(range(min = 0, max = 4096))]
    pub climb: u32,
    /// The shots, by all tanks together, after which the duel is a draw.
    #[schemars(range(min = 1, max = 10000))]
    pub turn_limit: u32,
    /// The number of tanks, if the file lists none.
    #[schemars(range(min = 2, max = 16))]
    pub players: u32,
    /// The kind of each tank that names none.
    pub gunner: String,
    /// How many tanks, from the first on, are driven by people under `play`.
    #[schemars(range(min = 0, max = 16))]
    pub people: u32,
    /// The tank that has the first turn, counted from 0.
    #[schemars(range(min = 0, max = 15))]
    pub first: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            gravity: -0.05,
            max_wind: 0.02,
            wind: None,
            max_speed: 10.0,
            width: 800,
            height: 400,
            ground: 90,
            hills: 133,
            hill_width: 280,
            damage: 40,
            blast_radius: 36,
            crater_radius: 16,
            tank_radius: 8,
            drive: 30,
            climb: 3,
            turn_limit: 100,
            players: 2,
            gunner: "veteran".into(),
            people: 1,
            first: 0,
        }
    }
}

/// A tank and the level of the computer that aims it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gunner {
    /// How it works out a shot.
    pub method: Method,
    /// The most, in degrees, that its shot's angle is off. Small errors are the likeliest.
    #[schemars(range(min = 0, max = 90))]
    pub angle_error: f64,
    /// The most that its shot's power is off, as a share of it.
    #[schemars(range(min = 0, max = 1))]
    pub power_error: f64,
    /// The HP of its tank.
    #[schemars(range(min = 1, max = 65535))]
    pub hp: u32,
}

impl Default for Gunner {
    fn default() -> Self {
        Self { method: Method::Exact, angle_error: 0.0, power_error: 0.0, hp: 100 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// A clear arc that ends exactly on the target.
    Exact,
    /// The classic formula, which is a few px off.
    Series,
    /// The nearest of 1,500 trial shots.
    Search,
}
