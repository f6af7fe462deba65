//! `batch`: a scenario a line in, an outcome a line out.

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;

use sandtable_core::document::Parameter;
use sandtable_core::experiment::Engine;
use sandtable_core::game::Until;
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Document};
use sandtable_lab::Threads;
use serde_json::{Value, json};

use super::source::{self, Games, Roster, Sheets, Source};
use super::{Context, Error, Output, Reading, Result, battle, set};
use sandtable_formats::lines::{Line, Lines};
use sandtable_formats::{json, text};

/// Enough battles to keep a vector engine's lanes full.
const PIECE_LINES: usize = 1024;
/// What is in memory at a time.
const BLOCK_LINES: usize = 8192;
const BLOCK_BYTES: usize = 4 << 20;

/// Play one scenario a line, and print one outcome a line
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// JSON Lines, or - for stdin
    file: PathBuf,
    /// Play exactly this many frames of each [default: to the end]
    #[arg(long, value_name = "N", value_parser = battle::whole, allow_negative_numbers = true)]
    frames: Option<u64>,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = battle::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// `fast` refuses what the vector engine cannot take; `auto` gives that to the reference engine
    #[arg(long, value_parser = battle::engine(), default_value = "auto")]
    engine: Engine,
    /// Print the outcomes as one JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: Args, context: &mut Context) -> Result<Output> {
    let name = source::name_of(&args.file);
    let games = args.reading.games(context)?;
    let sheets = Sheets::new(source::folder_of(&args.file), args.reading.encoding);
    let threads = Threads::new(args.threads);
    let mut file = source::open(&args.file, context)?;
    let size = file.as_ref().and_then(|file| file.metadata().ok()).filter(|about| about.is_file());
    // On one terminal, the outcomes themselves show the progress.
    let bar = match size.filter(|_| !context.terminal.stdout) {
        Some(about) => context.progress("Playing", about.len()),
        None => indicatif::ProgressBar::hidden(),
    };
    let stream: &mut dyn Read = match &mut file {
        Some(file) => file,
        None => &mut context.stdin,
    };
    let unreadable = |error| source::unreadable(&args.file, &error);
    let mut lines = Lines::new(bar.wrap_read(stream), args.reading.encoding).map_err(unreadable)?;
    let (mut played, mut bad, mut first_bad) = (0, 0, None);
    loop {
        let block = lines.block(BLOCK_LINES, BLOCK_BYTES).map_err(unreadable)?;
        if block.is_empty() {
            break;
        }
        let pieces = block.chunks(block.len().div_ceil(4 * threads.count()).min(PIECE_LINES));
        threads.map_in_order(
            pieces,
            |piece| play(piece, games, &sheets, &args),
            |answers| {
                for Answer { text, failure } in answers {
                    match args.json {
                        true => write!(context.stdout, "{}\n{text}", if played == 0 { '[' } else { ',' })?,
                        false => writeln!(context.stdout, "{text}")?,
                    }
                    played += 1;
                    bad += u64::from(failure.is_some());
                    first_bad = first_bad.take().or(failure);
                }
                if context.interrupt.is_raised() { Err(Error::interrupted()) } else { Ok(()) }
            },
        )?;
        context.stdout.flush()?;
    }
    let guess = lines.guess();
    drop(lines);
    bar.finish_and_clear();
    if args.json && played > 0 {
        writeln!(context.stdout, "\n]")?;
    }
    if let Some(guess) = guess {
        context.note(format_args!("note: {name}: {}", text::guess_note(guess)));
    }
    sheets.notices().iter().for_each(|notice| source::tell(notice, context));
    for (line, document) in sheets.models() {
        // A line that does not load has had its error among the outcomes.
        _ = Source::made(format!("{name}:{line}"), document).changed(&args.reading.set).and_then(|it| it.load(context));
    }
    match first_bad {
        Some((line, diagnostic)) => Err(Error::new(format!(
            "{name}:{line}: {diagnostic}\n  {} of {} lines could not be played; line {line} is the first",
            thousands(bad),
            thousands(played)
        ))),
        None if played == 0 => Err(Error::new(format!("{name}:1: the file is empty; write one scenario a line"))),
        None => Ok(Output::streamed()),
    }
}

/// A line of output.
struct Answer {
    text: String,
    failure: Option<(usize, Diagnostic)>,
}

fn play(lines: &[Line], games: Games, sheets: &Sheets, args: &Args) -> Vec<Answer> {
    let mut results: Vec<Result<Value, Diagnostic>> = Vec::with_capacity(lines.len());
    let mut by_game: Vec<(Vec<Document>, Vec<usize>)> = Vec::new();
    let mut prepared = HashMap::new();
    let mut rosters = vec![None; lines.len()];
    for (place, line) in lines.iter().enumerate() {
        let drafted = document(line, games, sheets, &mut rosters[place]);
        results.push(drafted.and_then(|document| changed(document, &args.reading.set, &mut prepared)).map(
            |document| {
                match by_game.iter_mut().find(|(documents, _)| documents[0].game().name() == document.game().name()) {
                    Some((documents, places)) => {
                        documents.push(document);
                        places.push(place);
                    }
                    None => by_game.push((vec![document], vec![place])),
                }
                Value::Null
            },
        ));
    }
    for (documents, places) in by_game {
        let outcomes = documents[0].game().outcomes(&documents, Until::from(args.frames), args.engine);
        places.into_iter().zip(outcomes).for_each(|(place, outcome)| results[place] = outcome);
    }
    for (result, roster) in results.iter_mut().zip(rosters) {
        if let (Err(diagnostic), Some(roster)) = (result, roster) {
            *diagnostic = roster.with_places(diagnostic.clone());
        }
    }
    let answer = |(line, result): (&Line, Result<Value, Diagnostic>)| match result {
        Ok(outcome) => Answer { text: outcome.to_string(), failure: None },
        Err(diagnostic) => Answer {
            text: json!({"error": format!("line {}: {diagnostic}", line.number), "line": line.number}).to_string(),
            failure: Some((line.number, diagnostic)),
        },
    };
    lines.iter().zip(results).map(answer).collect()
}

/// `--set` for each game met so far.
type Prepared = HashMap<&'static str, Option<Vec<(Parameter, Value)>>>;

/// `roster` is set to what a roster's document is made from, even if that fails.
fn document(line: &Line, games: Games, sheets: &Sheets, roster: &mut Option<Roster>) -> Result<Document, Diagnostic> {
    let text = line.text.as_ref().map_err(Diagnostic::clone)?;
    let whole = text.trim_start().starts_with('{') && text.trim_end().ends_with('}');
    let advise = |diagnostic: Diagnostic| {
        if whole { diagnostic } else { diagnostic.advise("write each scenario on one line, as { ... }") }
    };
    let mut file = json::parse(text).map_err(|syntax_error| advise(syntax_error.diagnostic))?;
    let game = games.of(&mut file)?;
    if game.has_builtin_rules() {
        return games.document(game, file);
    }
    let sheet = Roster::sheet_named(&file)?.map(|name| sheets.open(name)).transpose()?;
    let (document, warnings) = roster.insert(Roster { game, given: file, sheet }).document()?;
    sheets.warn(line.number, &warnings);
    sheets.note_model(line.number, &document);
    Ok(document)
}

fn changed(mut document: Document, sets: &[String], prepared: &mut Prepared) -> Result<Document, Diagnostic> {
    match prepared.entry(document.game().name()).or_insert_with(|| set::prepare(document.game(), sets)) {
        Some(changes) => changes.iter().try_for_each(|(parameter, value)| document.set(parameter, value.clone()))?,
        None => _ = set::apply(&mut document, sets)?,
    }
    Ok(document)
}
