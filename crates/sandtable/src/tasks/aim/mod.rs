//! `aim`: the artillery gunner.

mod drawing;

use std::path::PathBuf;

use sandtable_artillery::{GAME, Rules, Scenario};
use sandtable_core::Diagnostic;
use sandtable_core::diagnostic::dotted;
use serde_json::json;

use super::caller::{Caller, Failure, warn_of};
use super::writing::{carry_on, check_target, is_stdout, save};
use super::{Output, Reading, Status};
use crate::artillery::{self, Method, Problem, Shot};
use crate::files::Inputs;
use crate::rules::Source;
use crate::{Error, ErrorKind, Message, Severity, unread};

/// A shot to work out. The gunner is at (0, 0), +x is right and +y is up.
#[derive(Clone, Debug)]
pub struct Aim {
    pub dx: f64,
    pub dy: f64,
    /// With none, that of the rules.
    pub wind: Option<f64>,
    /// With none, that of the rules.
    pub gravity: Option<f64>,
    pub method: Option<AimMethod>,
    /// Each wall's x and top.
    pub walls: Vec<[f64; 2]>,
    /// Limits the series to the one arc with this vertical speed.
    pub vy: Option<f64>,
    /// Where to draw each method's arc.
    pub svg: Option<PathBuf>,
    /// The caller shows the JSON in place of the text.
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AimMethod {
    Exact,
    Series,
    Search,
}

impl AimMethod {
    pub const NAMES: [(&str, Self); 3] = [("exact", Self::Exact), ("series", Self::Series), ("search", Self::Search)];

    fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl Aim {
    fn wind(&self) -> f64 {
        self.wind.unwrap_or(0.0)
    }

    fn gravity(&self) -> f64 {
        self.gravity.unwrap_or(Rules::default().gravity)
    }

    fn shot(&self, method: AimMethod) -> Result<Shot, artillery::Error> {
        let open = Problem::new(self.dx, self.dy).wind(self.wind()).gravity(self.gravity());
        let problem = self.walls.iter().fold(open, |problem, &[x, top]| problem.wall(x, top));
        match (method, self.vy) {
            (AimMethod::Exact, _) => problem.aim(Method::Exact),
            (AimMethod::Series, None) => problem.aim(Method::Series),
            (AimMethod::Series, Some(vy)) => problem.aim_series_at(vy),
            (AimMethod::Search, _) => problem.aim(Method::Search),
        }
    }
}

/// If there is no shot, the error is a failed check.
pub fn aim(aim: Aim, reading: &Reading, caller: &mut dyn Caller) -> Result<Output, Failure> {
    check_target(aim.svg.as_deref(), &Inputs::default(), caller)?;
    let loaded = reading.loader()?.finish(Source::builtin(GAME))?;
    warn_of(&loaded, caller);
    let rules = Scenario::load(loaded.document().body())?.rules;
    for path in loaded.source.assigned_paths() {
        let reason = match dotted(path).as_str() {
            "rules.gravity" if aim.gravity.is_some() => "the shot has a gravity of its own",
            "rules.wind" if aim.wind.is_some() => "the shot has a wind of its own",
            "rules.gravity" | "rules.wind" => continue,
            _ => "only gravity and wind bear on `aim`",
        };
        let warnings = loaded.source.messages(Severity::Warning, &[unread::no_effect(reason).at(path.clone())]);
        warnings.iter().for_each(|warning| caller.warn(warning));
    }
    let aim = Aim { gravity: aim.gravity.or(Some(rules.gravity)), wind: aim.wind.or(rules.wind), ..aim };
    let method = aim.method.unwrap_or(if aim.vy.is_some() { AimMethod::Series } else { AimMethod::Exact });
    if aim.vy.is_some() && method != AimMethod::Series {
        let cause =
            format!("{} limits `series` to one arc, and `{}` finds its own", caller.style()("vy"), method.name());
        return Err(Diagnostic::new(cause).advise("leave one out").into());
    }
    let shot = aim.shot(method);
    if let Err(invalid @ artillery::Error::Invalid(_)) = shot {
        return Err(Diagnostic::new(invalid.to_string()).into());
    }
    // Where there is no shot, the drawing shows why.
    let draw = |path: &PathBuf| save(path, drawing::svg(&aim, method).as_bytes(), &Inputs::default(), caller);
    let status = carry_on(Status::Done, aim.svg.as_ref().map_or(Ok(()), draw), caller);
    let Shot { ticks, vx, vy, miss } =
        shot.map_err(|error| Error::new(ErrorKind::CheckFailed, Diagnostic::new(error.to_string())))?;
    if aim.svg.as_deref().is_some_and(is_stdout) {
        if aim.json {
            caller.warn(&unread::argument("json", "", "the drawing is printed in place of the shot"));
        }
        return Ok(Output::streamed().with_status(status));
    }
    if [aim.dx, aim.dy] == [0.0; 2] {
        caller.warn(&Message::note("the target is at the gunner"));
    }
    let text = format!("ticks  {ticks}\nvx     {vx:.6}\nvy     {vy:.6}\nmiss   {miss:.3} px");
    Ok(Output::text(text, json!({"ticks": ticks, "vx": vx, "vy": vy, "miss": miss})).with_status(status))
}
