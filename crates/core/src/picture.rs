//! A frame as data, which the terminal and the page draw. Coordinates run right and down from the top left.

use serde::Serialize;

pub type Point = [i32; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Picture {
    pub layout: Layout,
    pub width: u32,
    pub height: u32,
    /// The terrain, which is drawn first. It seldom changes, so a page stores it only when it does.
    pub ground: Vec<Mark>,
    pub pieces: Vec<Piece>,
    /// What belongs to this frame alone: shots, blasts, orders.
    pub marks: Vec<Mark>,
    /// The path of a shell, a point per 1/60 s, which a viewer animates over the previous picture before this one.
    pub flight: Vec<Point>,
    /// Labels and values, such as `("food", "12")`.
    pub status: Vec<(String, String)>,
    /// How long a viewer shows this frame at normal speed.
    pub frame_ms: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// Coordinates count tiles. Several pieces may share one, and a line joins tile centres.
    #[default]
    Tiles,
    /// Coordinates count pixels, and a viewer scales them to fit.
    Plane,
}

/// A unit, an insect, an item: anything that can be listed and selected.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Piece {
    /// Its number, which is the same in every frame.
    pub id: u32,
    pub name: String,
    /// The name of its kind, as the tables of a report write it.
    pub kind: String,
    /// One character.
    pub symbol: String,
    pub ink: Ink,
    /// Its tile, or its centre on a plane.
    pub at: Point,
    /// Its width and height on a plane.
    pub size: [u32; 2],
    /// The HP that it has left, and its full HP.
    pub hp: Option<[f64; 2]>,
    /// A few words, such as `sieged` or `reloading 12`.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mark {
    pub figure: Figure,
    pub ink: Ink,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    /// A filled rectangle, given by its top left corner.
    Rect { at: Point, size: [u32; 2] },
    /// A line through each point in turn, which is not closed.
    Line(Vec<Point>),
    /// The outline of a circle.
    Circle { at: Point, radius: u32 },
    /// Ground that is filled from each column's `y` to the bottom. The columns share the width evenly.
    Skyline(Vec<i32>),
}

impl Mark {
    pub fn tile(at: Point, ink: Ink) -> Self {
        Self::rect(at, [1, 1], ink)
    }

    pub fn rect(at: Point, size: [u32; 2], ink: Ink) -> Self {
        Self { figure: Figure::Rect { at, size }, ink }
    }

    pub fn line(points: impl Into<Vec<Point>>, ink: Ink) -> Self {
        Self { figure: Figure::Line(points.into()), ink }
    }

    pub fn circle(at: Point, radius: u32, ink: Ink) -> Self {
        Self { figure: Figure::Circle { at, radius }, ink }
    }
}

/// What a thing means. Each viewer picks the colour, or a pattern where it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ink {
    #[default]
    Neutral,
    /// A team, or a kind where there are no teams.
    Side(u8),
    Wall,
    Earth,
    Water,
    /// An exit, a base.
    Goal,
    /// An item, a resource.
    Prize,
    Fog,
    Vision,
    /// Where a piece can attack.
    Zone,
    /// A shot, a blast, a target.
    Attack,
    /// A move, a flight from danger, a shell's trail.
    Path,
}

/// The answer to "what is this piece doing?".
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Inspection {
    pub lines: Vec<String>,
    pub marks: Vec<Mark>,
}
