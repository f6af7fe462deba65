//! The flags that say which battles are meant.

use sandtable_core::army::Army;
use sandtable_core::experiment::{Engine, ExperimentOptions, Purpose};
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Document, names};

use super::{Context, Result, Source, SourceArgs};

/// Which battles an experiment plays.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Battles")]
pub(crate) struct ExperimentArgs {
    /// Study only these kinds, such as marine,tank
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    pub kinds: Vec<String>,
    /// An army, such as "2 tank, 1 turret"; give one for each side
    #[arg(long)]
    pub army: Vec<Army>,
    /// How many battles to sample [arena: 200000]
    #[arg(long, value_name = "N", value_parser = count::<u64>, allow_negative_numbers = true)]
    pub battles: Option<u64>,
    /// How many units a sampled battle has [arena: 16]
    #[arg(long, value_name = "N", value_parser = count::<u32>, allow_negative_numbers = true)]
    pub units: Option<u32>,
    /// Decides all that is left to chance [default: the file's, else 0]
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    pub seed: Option<u64>,
}

impl ExperimentArgs {
    pub(crate) fn options(&self, purpose: Purpose, engine: Engine) -> ExperimentOptions {
        let kinds = self.kinds.iter().filter(|kind| !kind.trim().is_empty()).cloned().collect();
        ExperimentOptions {
            purpose,
            battles: self.battles,
            units: self.units,
            kinds,
            armies: self.army.clone(),
            engine,
            ..ExperimentOptions::default()
        }
    }

    pub(crate) fn seed(&self, document: &Document) -> u64 {
        self.seed.unwrap_or(document.seed())
    }
}

/// A whole number as people write it: `1000000`, `1,000,000`, `1_000_000` or `1e6`.
pub(crate) fn whole(text: &str) -> Result<u64, String> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let digits = groups.concat().parse().ok().filter(|_| groups[1..].iter().all(|group| group.len() == 3));
    let power = || {
        // `1.000` may be one or a thousand.
        let number: f64 = text.trim().parse().ok().filter(|_| text.contains(['e', 'E']))?;
        (number.fract() == 0.0 && (0.0..=1e15).contains(&number)).then_some(number as u64)
    };
    digits.or_else(power).ok_or_else(|| format!("write a whole number from 0 to {}", u64::MAX))
}

/// A whole number, 1 or more.
pub(crate) fn count<N: TryFrom<u64>>(text: &str) -> Result<N, String> {
    match whole(text) {
        Ok(number @ 1..) => N::try_from(number).map_err(|_| "it is too large".to_owned()),
        _ => Err("write a whole number, 1 or more".to_owned()),
    }
}

/// Parses `--threads`.
pub(crate) fn threads(text: &str) -> Result<usize, String> {
    let most = sandtable_lab::Threads::MOST;
    count(text).ok().filter(|&count| count <= most).ok_or_else(|| format!("write a whole number from 1 to {most}"))
}

/// Parses `--engine`.
pub(crate) fn engine() -> impl clap::builder::TypedValueParser<Value = Engine> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(["auto", "fast", "reference"]).map(|name| match name.as_str() {
        "fast" => Engine::Fast,
        "reference" => Engine::Reference,
        _ => Engine::Auto,
    })
}

/// One battle: a file's own, or one of those that `matchups` plays.
#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct BattleArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// Open battle N, from 0, of the `matchups` run with the same flags
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true, help_heading = "Battles")]
    pub battle: Option<u64>,
    /// The study that --battle counts in [default: the main sampled one]
    #[arg(long, value_name = "NAME", requires = "battle", help_heading = "Battles")]
    pub study: Option<String>,
    #[command(flatten)]
    pub options: ExperimentArgs,
}

impl BattleArgs {
    /// The scenario, with its seed in its document.
    pub(crate) fn open(&self, context: &mut Context) -> Result<Source> {
        self.choose(self.source.reading.open_unchanged(self.source.file.as_deref(), context)?)
    }

    /// As [`Self::open`], but a game's name alone stands for its starter scenario.
    pub(crate) fn open_or_starter(&self, context: &mut Context) -> Result<Source> {
        let source = self.source.reading.open_unchanged(self.source.file.as_deref(), context)?;
        let bare = source.is_builtin() && self.battle.is_none();
        self.choose(if bare { Source::starter(source.document.game())? } else { source })
    }

    fn choose(&self, source: Source) -> Result<Source> {
        let mut source = source.changed(&self.source.reading.set)?;
        let seed = self.options.seed(&source.document);
        let options = self.options.options(Purpose::Matchups, Engine::Auto);
        // A roster has no positions to write down, so two armies are all that a battle needs.
        let of_armies = (!options.armies.is_empty() && !source.document.game().has_builtin_rules()).then_some(0);
        let Some(battle) = self.battle.or(of_armies) else {
            if options != ExperimentOptions::default() {
                let diagnostic = Diagnostic::new("--kinds, --army, --battles and --units describe a `matchups` run");
                return Err(diagnostic.advise("add --battle N to open one of its battles").into());
            }
            source.document.set_seed(seed);
            return Ok(source);
        };
        let experiment = source
            .document
            .load()
            .and_then(|rules| rules.experiment(&options))
            .map_err(|diagnostic| source.explain(diagnostic))?;
        let studies = experiment.studies();
        let armies = studies.iter().position(|study| study.name == sandtable_core::army::STUDY);
        let index = match &self.study {
            Some(name) => names::find("study", name, studies.iter().map(|study| study.name.as_str()))?,
            None => armies.or_else(|| studies.iter().position(|study| !study.exact)).unwrap_or(0),
        };
        let study = studies.get(index).ok_or_else(|| Diagnostic::new("these rules have no battles to open"))?;
        if study.exact && battle >= study.battles {
            let cause = format!("the study `{}` has {} battles", study.name, thousands(study.battles));
            return Err(Diagnostic::new(cause).advise(format!("write a --battle below {}", study.battles)).into());
        }
        let document = Document::new(source.document.game(), experiment.battle(index, seed, battle))?;
        Ok(Source::made(format!("battle {battle} of {}", study.name), document))
    }
}
