//! `aim`: the artillery gunner.

use std::path::PathBuf;

use super::flags::{self, SetArgs};
use super::{Context, Result, Status};
use crate::tasks::{self, Aim, AimMethod, values};

/// Work out an artillery shot
///
/// The gunner is at (0, 0), +x is right and +y is up. Exit status 1 means that there is no shot.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The target's distance to the right, in px
    #[arg(long, value_name = "PX", allow_hyphen_values = true)]
    dx: f64,
    /// The target's height above the gunner, in px
    #[arg(long, value_name = "PX", allow_hyphen_values = true, default_value_t = 0.0)]
    dy: f64,
    /// Added to vx each tick [default: 0]
    #[arg(long, value_name = "W", allow_hyphen_values = true)]
    wind: Option<f64>,
    /// Added to vy each tick, so it is below zero [default: -0.05]
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    gravity: Option<f64>,
    /// How to aim [default: exact, or series with --vy]
    ///
    /// `exact` finds the clear arc of fewest ticks that ends on the target. `series` is the classic formula, which is a
    /// few px off. `search` takes the nearest landing of 1,500 trial shots.
    #[arg(long, value_parser = flags::one_of(&AimMethod::NAMES), ignore_case = true)]
    method: Option<AimMethod>,
    /// A wall that fills x from X to X + 1, up to y = TOP; give one for each wall
    #[arg(long, value_name = "X,TOP", allow_hyphen_values = true, value_parser = values::wall)]
    wall: Vec<[f64; 2]>,
    /// Limit series to the one arc with this vy
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    vy: Option<f64>,
    /// Draw each method's arc over the walls
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: SetArgs,
}

pub(super) fn run(args: Args, context: &mut Context) -> Result<Status> {
    let Args { dx, dy, wind, gravity, method, wall, vy, svg, json, changes } = args;
    let aim = Aim { dx, dy, wind, gravity, method, walls: wall, vy, svg, json };
    let output = tasks::aim(aim, &changes.reading(context), context)?;
    context.print(&output, json)
}
