//! Which battles a question is measured on.

use sandtable_core::experiment::{Engine, ExperimentOptions, Purpose};
use sandtable_core::{Diagnostic, Document};

use crate::{Error, Result, Rules};

/// The widths of interval that can be asked for.
pub(crate) const PRECISIONS: std::ops::Range<f64> = 0.00001..1.0;
pub(crate) const PRECISION_ADVICE: &str = "write a width from 0.001% to below 100%, such as 0.1% or 0.001";

/// Which battles to play: how many, between whom, and from which seed. Each game has its own defaults.
///
/// ```
/// use sandtable::{Battles, Lab, Matchups, Rules};
///
/// let fight = Battles::new().army("5 marine").army("2 tank").count(500).seed(7);
/// let result = Lab::new().matchups(&Rules::builtin("arena")?, &Matchups::new().on(fight))?;
/// let wins = result.metric("army.1").unwrap();
/// assert!(wins.low <= wins.mean && wins.mean <= wins.high);
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Battles {
    pub(crate) count: Option<u64>,
    pub(crate) units: Option<u32>,
    pub(crate) kinds: Vec<String>,
    pub(crate) armies: Vec<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) precision: Option<f64>,
}

impl Battles {
    /// The game's usual battles.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many battles to sample.
    #[must_use]
    pub fn count(self, battles: u64) -> Self {
        Self { count: Some(battles), ..self }
    }

    /// How many units a sampled battle has.
    #[must_use]
    pub fn units(self, units: u32) -> Self {
        Self { units: Some(units), ..self }
    }

    /// Studies only these kinds.
    #[must_use]
    pub fn kinds(self, kinds: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { kinds: kinds.into_iter().map(Into::into).collect(), ..self }
    }

    /// Adds an army, such as `2 tank, 1 turret`. Give one for each side. Their shares of wins are then the metrics
    /// `army.1`, `army.2` and so on.
    #[must_use]
    pub fn army(mut self, army: impl Into<String>) -> Self {
        self.armies.push(army.into());
        self
    }

    /// Decides all that is left to chance. The default is the seed of the rules, or else 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Plays on until no interval is wider than this, such as `0.01` for one percentage point.
    #[must_use]
    pub fn precision(self, width: f64) -> Self {
        Self { precision: Some(width), ..self }
    }

    pub(crate) fn seed_for(&self, rules: &Rules) -> u64 {
        self.seed.unwrap_or(rules.document().seed())
    }

    /// Whether it says anything about who fights, or how often.
    pub(crate) fn describes_a_run(&self) -> bool {
        self.count.is_some() || self.units.is_some() || self.named_kinds().next().is_some() || !self.armies.is_empty()
    }

    /// Each argument that was given, with its value as it might be typed.
    pub(crate) fn given(&self) -> Vec<(&'static str, String)> {
        let kinds = Vec::from_iter(self.named_kinds().map(String::as_str));
        let all = [
            ("kinds", (!kinds.is_empty()).then(|| kinds.join(","))),
            ("army", (!self.armies.is_empty()).then(String::new)),
            ("battles", self.count.map(|count| count.to_string())),
            ("units", self.units.map(|units| units.to_string())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("precision", self.precision.map(|width| width.to_string())),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    fn named_kinds(&self) -> impl Iterator<Item = &String> {
        self.kinds.iter().filter(|kind| !kind.trim().is_empty())
    }

    pub(crate) fn options(&self, document: &Document, purpose: Purpose, engine: Engine) -> Result<ExperimentOptions> {
        self.check().map_err(Error::request)?;
        let lists = document.lists();
        let army = |text: &String| lists.army(text).map_err(|error| Error::request(error.see("army")));
        Ok(ExperimentOptions {
            purpose,
            battles: self.count,
            units: self.units,
            kinds: lists.names(&Vec::from_iter(self.named_kinds().cloned())),
            armies: self.armies.iter().map(army).collect::<Result<_>>()?,
            engine,
            ..ExperimentOptions::default()
        })
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let too_few = |name| Diagnostic::new("it is too small").advise("write 1 or more").in_argument(name, "0");
        match *self {
            Self { count: Some(0), .. } => Err(too_few("battles")),
            Self { units: Some(0), .. } => Err(too_few("units")),
            Self { precision: Some(width), .. } if !PRECISIONS.contains(&width) => {
                let diagnostic = Diagnostic::new("it is out of range").advise(PRECISION_ADVICE);
                Err(diagnostic.in_argument("precision", &width.to_string()))
            }
            _ => Ok(()),
        }
    }
}
