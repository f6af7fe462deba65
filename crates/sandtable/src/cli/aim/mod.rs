//! `aim`: the artillery gunner.

mod drawing;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use sandtable_artillery::{GAME, Rules, Scenario};
use serde_json::json;

use super::{Context, Error, Output, Result, SetArgs, Source, write};
use crate::artillery::{self, Method, Problem, Shot};

/// Work out an artillery shot
///
/// The gunner is at (0, 0), +x is right and +y is up. Exit status 1 means that there is no shot.
#[derive(clap::Args)]
pub(crate) struct Args {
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
    #[arg(long, ignore_case = true)]
    method: Option<Way>,
    /// A wall that fills x from X to X + 1, up to y = TOP; give one for each wall
    #[arg(long, value_name = "X,TOP", allow_hyphen_values = true, value_parser = wall)]
    wall: Vec<[f64; 2]>,
    /// Limit series to the one arc with this vy
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    vy: Option<f64>,
    /// Draw each method's arc over the walls
    #[arg(long, value_name = "OUT", value_parser = write::destination())]
    svg: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: SetArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Way {
    /// The clear arc of fewest ticks that ends on the target
    Exact,
    /// The classic formula, which is a few px off
    Series,
    /// The nearest landing of 1,500 trial shots
    Search,
}

impl Way {
    fn name(self) -> &'static str {
        ["exact", "series", "search"][self as usize]
    }
}

fn wall(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers = text.split_once(',').and_then(|(x, top)| Some([x.trim().parse().ok()?, top.trim().parse().ok()?]));
    numbers.ok_or("write two numbers, X,TOP, such as 150,80")
}

impl Args {
    /// Takes from the rules, as `--set` has them, what no flag gives.
    fn with_rules(self, context: &mut Context) -> Result<Self> {
        let rules = Scenario::load(self.changes.apply(Source::builtin(GAME), context)?.body())?.rules;
        if rules != (Rules { gravity: rules.gravity, wind: rules.wind, ..Rules::default() }) {
            context.note("warning: of the rules, only gravity and wind bear on `aim`");
        }
        Ok(Self { gravity: self.gravity.or(Some(rules.gravity)), wind: self.wind.or(rules.wind), ..self })
    }

    fn wind(&self) -> f64 {
        self.wind.unwrap_or(0.0)
    }

    fn gravity(&self) -> f64 {
        self.gravity.unwrap_or(Rules::default().gravity)
    }

    fn aim(&self, way: Way) -> Result<Shot, artillery::Error> {
        let open = Problem::new(self.dx, self.dy).wind(self.wind()).gravity(self.gravity());
        let problem = self.wall.iter().fold(open, |problem, &[x, top]| problem.wall(x, top));
        match (way, self.vy) {
            (Way::Exact, _) => problem.aim(Method::Exact),
            (Way::Series, None) => problem.aim(Method::Series),
            (Way::Series, Some(vy)) => problem.aim_series_at(vy),
            (Way::Search, _) => problem.aim(Method::Search),
        }
    }
}

pub(crate) fn run(args: Args, context: &mut Context) -> Result<Output> {
    let args = args.with_rules(context)?;
    let way = args.method.unwrap_or(if args.vy.is_some() { Way::Series } else { Way::Exact });
    if args.vy.is_some() && way != Way::Series {
        return Err(Error::new(format!(
            "--vy limits `series` to one arc, and `{}` finds its own; leave one out",
            way.name()
        )));
    }
    let shot = args.aim(way);
    if let Err(invalid @ artillery::Error::Invalid(_)) = shot {
        return Err(Error::new(invalid));
    }
    // Where there is no shot, the drawing shows why.
    if let Some(path) = &args.svg {
        write::result(path, drawing::svg(&args, way).as_bytes(), context)?;
    }
    let Shot { ticks, vx, vy, miss } = shot.map_err(Error::check_failed)?;
    if args.svg.as_deref() == Some(Path::new("-")) {
        return Ok(Output::streamed());
    }
    if [args.dx, args.dy] == [0.0; 2] {
        context.note("note: the target is at the gunner");
    }
    let text = format!("ticks  {ticks}\nvx     {vx:.6}\nvy     {vy:.6}\nmiss   {miss:.3} px");
    Ok(Output::text(text, json!({"ticks": ticks, "vx": vx, "vy": vy, "miss": miss})).json_if(args.json))
}
