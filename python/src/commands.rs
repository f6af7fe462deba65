//! Each command as a function: keyword arguments in, and one of the library's tasks out.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;

use pyo3::prelude::*;
use sandtable::Rules;
use sandtable::tasks::{
    self, Aim, AimMethod, Asking, Bare, Batch, Bench, Failure, FrameFormat, Input, Question, Reading, Recorded,
    Replaying, Run, SweepArguments, TuneArguments, values,
};
use sandtable_core::Diagnostic;
use sandtable_core::bench::BenchOptions;

use crate::call::{Call, call};
use crate::cluster::Cluster;
use crate::keywords::{Keywords, Source, parsed, required};
use crate::output::{Output, Stream};
use crate::{InputError, refused};

/// A `sandtable_sim._ray.Pool` that plays the battles.
type Pool = Option<Py<PyAny>>;

fn perform(
    keywords: &Keywords<'_>,
    stream: Stream,
    task: impl FnOnce(&Reading, &mut Call<'_>) -> Result<tasks::Output, Failure> + Send,
) -> PyResult<Output> {
    let (reading, simulator) = (keywords.reading()?, keywords.simulator()?);
    let (output, streamed) =
        call(keywords.py(), &keywords.call, |call| task(&reading.with_simulator(simulator, call)?, call))?;
    Ok(Output { output, streamed, stream })
}

/// Asks the lab the question that `load` gives, about the rules that it gives.
fn ask_loaded(
    keywords: &Keywords<'_>,
    pool: Pool,
    load: impl FnOnce(&Reading) -> sandtable::Result<(Question, Rules)> + Send,
) -> PyResult<Output> {
    let (battles, destinations, engine) = (keywords.battles()?, keywords.destinations()?, keywords.engine()?);
    let (threads, state) = (keywords.value("threads", values::threads)?, keywords.path("state")?);
    perform(keywords, Stream::Text, |reading, call| {
        let (question, rules) = load(reading)?;
        let stop = call.stop;
        let cluster = pool.map(|pool| Cluster { pool, stop });
        let goes_on = |_| if stop.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let lab = tasks::lab(cluster.as_ref().map(|cluster| cluster as _), threads, state)
            .engine(engine)
            .on_progress(goes_on);
        let asking = Asking { lab, rules, battles, destinations: &destinations, battle_command: None };
        let mut output = tasks::ask(question, asking, call)?;
        destinations.save(&mut output, call);
        Ok(output)
    })
}

fn ask(question: Question, file: Option<Source<'_>>, keywords: &Keywords<'_>, pool: Pool) -> PyResult<Output> {
    let (input, expectations) = (file.map(Input::from), keywords.path("expect")?.map(Input::File));
    ask_loaded(keywords, pool, |reading| Ok((question, reading.load(input.as_ref(), expectations.as_ref())?)))
}

#[pyfunction]
pub(crate) fn matchups(file: Option<Source<'_>>, keywords: Keywords<'_>, pool: Pool) -> PyResult<Output> {
    ask(Question::Matchups, file, &keywords, pool)
}

#[pyfunction]
pub(crate) fn recorded(results: Source<'_>, keywords: Keywords<'_>) -> PyResult<Output> {
    let (battles, destinations, engine) = (keywords.battles()?, keywords.destinations()?, keywords.engine()?);
    let (threads, state) = (keywords.value("threads", values::threads)?, keywords.path("state")?);
    let (input, columns) = (Input::from(results), keywords.names("columns")?);
    perform(&keywords, Stream::Text, |reading, call| {
        let lab = tasks::lab(None, threads, state).engine(engine);
        let request = Recorded { input, columns, lab, battles, destinations: &destinations };
        let mut output = tasks::recorded(&request, reading, call)?;
        destinations.save(&mut output, call);
        Ok(output)
    })
}

#[pyfunction]
pub(crate) fn sweep(file: Option<Source<'_>>, keywords: Keywords<'_>, pool: Pool) -> PyResult<Output> {
    let (vary, all, metrics) = (keywords.texts("vary")?, keywords.flag("all")?, keywords.names("metric")?);
    ask(Question::Sweep(SweepArguments { vary, all, metrics }), file, &keywords, pool)
}

#[pyfunction]
pub(crate) fn compare(
    old: Option<Source<'_>>,
    new: Option<Source<'_>>,
    keywords: Keywords<'_>,
    pool: Pool,
) -> PyResult<Output> {
    let (old, new, metrics) =
        (old.map(|old| old.named("old")), new.map(|new| new.named("new")), keywords.names("metric")?);
    ask_loaded(&keywords, pool, |reading| {
        let [old, new] = reading.load_pair(old.as_ref(), new.as_ref())?;
        Ok((Question::Compare { old, metrics }, new))
    })
}

#[pyfunction]
pub(crate) fn tune(file: Option<Source<'_>>, keywords: Keywords<'_>, pool: Pool) -> PyResult<Output> {
    let arguments = TuneArguments {
        vary: keywords.texts("vary")?,
        goals: keywords.texts("goal")?,
        maximize: keywords.text("maximize")?,
        minimize: keywords.text("minimize")?,
        allow_passive: keywords.flag("allow_passive")?,
        trials: keywords.value("trials", values::count)?,
        out: keywords.path("out")?,
    };
    ask(Question::Tune(arguments), file, &keywords, pool)
}

#[pyfunction]
pub(crate) fn train(file: Option<Source<'_>>, keywords: Keywords<'_>, pool: Pool) -> PyResult<Output> {
    ask(Question::Train { kinds: keywords.names("kind")?, out: keywords.path("out")? }, file, &keywords, pool)
}

#[pyfunction]
pub(crate) fn test(file: Option<Source<'_>>, keywords: Keywords<'_>, pool: Pool) -> PyResult<Output> {
    ask(Question::Test, file, &keywords, pool)
}

#[pyfunction]
pub(crate) fn counter(file: Option<Source<'_>>, keywords: Keywords<'_>, pool: Pool) -> PyResult<Output> {
    let against = required("against", keywords.text("against")?)?;
    let budget = required("budget", keywords.value("budget", values::count)?)?;
    ask(Question::Counter { against, budget }, file, &keywords, pool)
}

#[pyfunction]
pub(crate) fn run(file: Option<Source<'_>>, keywords: Keywords<'_>) -> PyResult<Output> {
    let format = keywords.value("format", |text| values::choice(text, &FrameFormat::NAMES))?;
    let run = Run {
        frames: keywords.value("frames", values::whole_number)?,
        format: (!keywords.flag("json")?).then(|| format.unwrap_or(FrameFormat::Classic)),
        step: keywords.flag("step")?,
        record: keywords.path("record")?,
    };
    if run.format.is_none() && (format.is_some() || run.step) {
        return Err(InputError::new_err("`json` gives the outcome alone, so it goes with neither `format` nor `step`"));
    }
    let is_jsonl = format == Some(FrameFormat::Jsonl) || run.record.as_deref().is_some_and(|path| path == "-");
    let choice = keywords.battle_choice(file)?;
    perform(&keywords, if is_jsonl { Stream::JsonLines } else { Stream::Text }, |reading, call| {
        tasks::run(&tasks::load_battle(reading, &choice, Bare::Starter)?, &run, call)
    })
}

#[pyfunction]
pub(crate) fn batch(scenarios: Source<'_>, keywords: Keywords<'_>) -> PyResult<Output> {
    let (frames, threads) =
        (keywords.value("frames", values::whole_number)?, keywords.value("threads", values::threads)?);
    let (input, engine) = (Input::from(scenarios), keywords.engine()?);
    perform(&keywords, Stream::Json, |reading, call| {
        let (path, mut stream): (_, Box<dyn Read>) = match &input {
            Input::Bytes { bytes, .. } => (None, Box::new(bytes.as_slice())),
            Input::WithSheet { .. } => return Err(Diagnostic::new("a batch is a list of scenarios").into()),
            Input::File(path) | Input::FileOrGame(path) => {
                let unreadable = |error| Diagnostic::new(format!("cannot read {}: {error}", path.display()));
                (Some(path.as_path()), Box::new(File::open(path).map_err(unreadable)?))
            }
        };
        tasks::batch(Batch { stream: &mut stream, path, frames, threads, engine, as_list: true }, reading, call)
    })
}

#[pyfunction]
pub(crate) fn aim(keywords: Keywords<'_>) -> PyResult<Output> {
    let aim = Aim {
        dx: required("dx", keywords.number("dx")?)?,
        dy: keywords.number("dy")?.unwrap_or(0.0),
        wind: keywords.number("wind")?,
        gravity: keywords.number("gravity")?,
        method: keywords.value("method", |text| values::choice(text, &AimMethod::NAMES))?,
        walls: keywords
            .texts("wall")?
            .iter()
            .map(|wall| parsed("wall", wall, values::wall))
            .collect::<PyResult<_>>()?,
        vy: keywords.number("vy")?,
        svg: keywords.path("svg")?,
        json: keywords.flag("json")?,
    };
    perform(&keywords, Stream::Text, |reading, call| tasks::aim(aim, reading, call))
}

#[pyfunction]
pub(crate) fn check(file: Option<Source<'_>>, keywords: Keywords<'_>) -> PyResult<Output> {
    let (input, battles) = (file.map(Input::from), keywords.battles()?);
    perform(&keywords, Stream::Text, |reading, call| tasks::check(&reading.load(input.as_ref(), None)?, &battles, call))
}

#[pyfunction]
pub(crate) fn new(game: &str, keywords: Keywords<'_>) -> PyResult<Output> {
    let (example, sheet) = (keywords.text("example")?, keywords.path("from_")?.map(Input::File));
    if sheet.is_some() && (example.is_some() || !keywords.texts("set")?.is_empty()) {
        return Err(InputError::new_err(
            "`from_` gives the model of a sheet, so it goes with neither `example` nor `set`",
        ));
    }
    perform(&keywords, Stream::Text, |reading, call| match sheet {
        Some(sheet) => Ok(tasks::model_file(game, &sheet, reading, call)?),
        None => Ok(tasks::starter(game, example.as_deref(), reading, call)?),
    })
}

#[pyfunction]
pub(crate) fn rules(file: Option<Source<'_>>, keywords: Keywords<'_>) -> PyResult<Output> {
    let input = file.map(Input::from);
    perform(&keywords, Stream::Text, |reading, call| {
        Ok(tasks::fields(&reading.load(input.as_ref(), None)?, None, call)?)
    })
}

#[pyfunction]
pub(crate) fn schema(game: &str, keywords: Keywords<'_>) -> PyResult<Output> {
    perform(&keywords, Stream::Text, |reading, call| Ok(tasks::schema(game, reading, call)?))
}

#[pyfunction]
pub(crate) fn bench(game: String, keywords: Keywords<'_>) -> PyResult<Output> {
    let options = BenchOptions {
        battles: keywords.value("battles", values::count)?,
        units: keywords
            .names("units")?
            .iter()
            .map(|size| parsed("units", size, values::count))
            .collect::<PyResult<_>>()?,
        shots: keywords.value("shots", values::count)?,
        seed: keywords.value("seed", values::whole_number)?.unwrap_or(0),
        threads: keywords.value("threads", values::threads)?,
        isa: keywords.text("isa")?,
        armies: keywords.texts("army")?.iter().map(|army| army.parse()).collect::<Result<_, _>>().map_err(refused)?,
        ..BenchOptions::default()
    };
    let bench =
        Bench { game, input: None, options, engine: keywords.engine()?, yardstick: keywords.path("yardstick")? };
    perform(&keywords, Stream::Text, |reading, call| tasks::bench(bench, reading, call))
}

#[pyfunction]
pub(crate) fn replay(file: Option<Source<'_>>, keywords: Keywords<'_>) -> PyResult<Output> {
    let request =
        Replaying { verify: keywords.flag("verify")?, as_json: keywords.flag("json")?, html: keywords.path("html")? };
    if !request.verify && request.html.is_none() {
        return Err(InputError::new_err("`replay` needs `verify` or `html`; `play` shows a battle in a terminal"));
    }
    let choice = keywords.battle_choice(file)?;
    perform(&keywords, Stream::Text, |reading, call| Ok(tasks::replay(reading, &choice, &request, call)?.0))
}
