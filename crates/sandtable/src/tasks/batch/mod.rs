//! `batch`: a scenario a line in, an outcome a line out.

mod sheets;
mod warnings;

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use sandtable_core::diagnostic::ArgumentStyle;
use sandtable_core::document::Parameter;
use sandtable_core::game::Until;
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Document};
use sandtable_formats::assignment::{self, Assignment};
use sandtable_formats::json;
use sandtable_formats::lines::{Line, Lines};
use sandtable_lab::Threads;
use serde_json::{Value, json};

use self::sheets::Sheets;
use self::warnings::{Inspector, Warnings};
use super::caller::{Caller, Failure};
use super::{Output, Reading};
use crate::files::{shown, unreadable};
use crate::rules::sheet::{Roster, Unread, folder_of};
use crate::rules::{GameChoice, Source};
use crate::{Engine, Error, ErrorKind, Message, Rules, Severity};

/// Enough battles to keep a vector engine's lanes full.
const PIECE_LINES: usize = 1024;
/// How much of the input is in memory at a time.
const BLOCK_LINES: usize = 8192;
const BLOCK_BYTES: usize = 4 << 20;

pub struct Batch<'a> {
    /// The JSON Lines.
    pub stream: &'a mut dyn Read,
    /// The file that they come from, if there is one.
    pub path: Option<&'a Path>,
    /// Play exactly this many frames of each, and not to the end.
    pub frames: Option<u64>,
    pub threads: Option<usize>,
    pub engine: Engine,
    /// Write the outcomes as one JSON list.
    pub as_list: bool,
}

/// A line that cannot be played has its error in place of its outcome, and the task fails once all lines are done.
pub fn batch(batch: Batch, reading: &Reading, caller: &mut dyn Caller) -> Result<Output, Failure> {
    let name = batch.path.map_or_else(|| "stdin".into(), shown);
    let loader = reading.loader()?;
    let (encoding, threads) = (loader.chosen_encoding()?, Threads::new(batch.threads));
    let player = Player {
        games: loader.game_choice()?,
        sheets: Sheets::new(batch.path.map_or(Path::new(""), folder_of), encoding),
        assignments: &loader.assignments,
        until: batch.frames.into(),
        engine: batch.engine,
        style: caller.style(),
    };
    let mut lines = Lines::new(batch.stream, encoding).map_err(|error| unreadable(&name, &error))?;
    let (mut played, mut bad, mut first_bad) = (0, 0, None);
    let mut all_warnings = Warnings::default();
    loop {
        let block = lines.block(BLOCK_LINES, BLOCK_BYTES).map_err(|error| unreadable(&name, &error))?;
        if block.is_empty() {
            break;
        }
        let pieces = block.chunks(block.len().div_ceil(4 * threads.count()).min(PIECE_LINES));
        let deliver = |answers: Vec<Answer>| {
            for Answer { line, text, problems, warnings } in answers {
                match batch.as_list {
                    true => write!(caller.out(), "{}\n{text}", if played == 0 { '[' } else { ',' })?,
                    false => writeln!(caller.out(), "{text}")?,
                }
                played += 1;
                bad += u64::from(!problems.is_empty());
                first_bad = first_bad.take().or((!problems.is_empty()).then_some((line, problems)));
                all_warnings.add(line, warnings);
            }
            if caller.is_interrupted() { Err(Failure::Interrupted) } else { Ok(()) }
        };
        threads.map_in_order(pieces, |piece| player.play(piece), deliver)?;
        caller.out().flush()?;
    }
    if batch.as_list && played > 0 {
        writeln!(caller.out(), "\n]")?;
    }

    let guess = lines.guess().map(|guess| Message::guessed_encoding(guess).in_file(&name));
    guess.iter().chain(&player.sheets.notices()).for_each(|notice| caller.warn(notice));
    all_warnings.messages(&name).iter().for_each(|warning| caller.warn(warning));
    for (line, document) in player.sheets.models() {
        let mut source = Source::made(format!("{name}:{line}"), document);
        source.hint = loader.hint;
        // A line that does not load has had its error among the outcomes.
        let rules = loader.finish(source);
        let unsaid = rules.iter().flat_map(Rules::warnings).filter(|warning| !all_warnings.cover(warning));
        unsaid.for_each(|warning| caller.warn(warning));
    }
    let (line, problem, summary) = match first_bad {
        Some((line, problems)) => {
            let (bad, played) = (thousands(bad), thousands(played));
            let summary = format!("{bad} of {played} lines could not be played; line {line} is the first");
            (line, problems[0].clone(), problems[1..].iter().cloned().chain([summary]).collect())
        }
        None if played == 0 => (1, "the file is empty; write one scenario a line".into(), Vec::new()),
        None => return Ok(Output::streamed()),
    };
    let message = Message::new(Severity::Error, Diagnostic::new(problem)).in_file(&name).on_line(line);
    Err(Error::of(ErrorKind::InvalidRules, vec![message.with_lines(&summary)]).into())
}

/// A line of output.
struct Answer {
    /// The number of the line that it answers.
    line: usize,
    text: String,
    /// Each thing that kept the line from being played.
    problems: Vec<String>,
    warnings: Vec<Diagnostic>,
}

/// What every line is played with.
struct Player<'a> {
    games: GameChoice,
    sheets: Sheets<'a>,
    assignments: &'a [Assignment],
    until: Until,
    engine: Engine,
    style: ArgumentStyle,
}

/// The assignments for each game met so far, with their fields looked up if that can be done once for all lines.
type Prepared = HashMap<&'static str, Option<Vec<(Parameter, Value)>>>;

impl Player<'_> {
    fn play(&self, lines: &[Line]) -> Vec<Answer> {
        let mut results: Vec<Result<Value, Unread>> = Vec::with_capacity(lines.len());
        // A game plays all its lines at once, so that a vector engine can fill its lanes.
        let mut by_game: Vec<(Vec<Document>, Vec<usize>)> = Vec::new();
        let mut prepared = Prepared::new();
        let mut rosters = vec![None; lines.len()];
        let (mut inspector, mut warnings) = (Inspector::default(), vec![Vec::new(); lines.len()]);
        for (place, line) in lines.iter().enumerate() {
            let read = self.read(line, &mut rosters[place], &mut warnings[place]);
            results.push(read.and_then(|document| Ok(self.changed(document, &mut prepared)?)).map(|document| {
                warnings[place].extend(inspector.warnings(&document));
                match by_game.iter_mut().find(|(documents, _)| documents[0].game().name() == document.game().name()) {
                    Some((documents, places)) => {
                        documents.push(document);
                        places.push(place);
                    }
                    None => by_game.push((vec![document], vec![place])),
                }
                Value::Null
            }));
        }
        for (documents, places) in by_game {
            let warn = &mut |index: usize, more: Vec<Diagnostic>| warnings[places[index]].extend(more);
            let outcomes = documents[0].game().outcomes(&documents, self.until, self.engine.inner(), warn);
            places.into_iter().zip(outcomes).for_each(|(place, outcome)| results[place] = outcome.map_err(Into::into));
        }
        let answers = lines.iter().zip(results).zip(&rosters);
        let answers = answers.map(|((line, result), roster)| self.answer(line.number, result, roster.as_ref()));
        answers.zip(warnings).map(|(answer, warnings)| Answer { warnings, ..answer }).collect()
    }

    fn answer(&self, line: usize, result: Result<Value, Unread>, roster: Option<&Roster>) -> Answer {
        let placed = |diagnostic: Diagnostic| {
            let in_sheet = roster.and_then(|roster| roster.in_sheet(Severity::Error, &diagnostic));
            in_sheet.unwrap_or_else(|| Message::new(Severity::Error, diagnostic))
        };
        let messages = match result {
            Ok(outcome) => {
                return Answer { line, text: outcome.to_string(), problems: Vec::new(), warnings: Vec::new() };
            }
            Err(Unread::InFile(diagnostic)) => diagnostic.into_list().into_iter().map(placed).collect(),
            Err(Unread::InSheet(faulty)) => faulty.messages,
        };
        let problems = Vec::from_iter(messages.iter().map(|message| message.first_line(self.style)));
        let text = json!({"error": format!("line {line}: {}", problems.join("\n")), "line": line}).to_string();
        Answer { line, text, problems, warnings: Vec::new() }
    }

    /// `roster` is set to what a roster's document is made from, even if making it fails.
    fn read(
        &self,
        line: &Line,
        roster: &mut Option<Roster>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Document, Unread> {
        let text = line.text.as_ref().map_err(Diagnostic::clone)?;
        let is_whole = text.trim_start().starts_with('{') && text.trim_end().ends_with('}');
        let mut file = json::parse(text).map_err(|error| match is_whole {
            true => error.diagnostic,
            false => error.diagnostic.advise("write each scenario on one line, as { ... }"),
        })?;
        let game = self.games.of(&mut file)?;
        if game.has_builtin_rules() {
            return Ok(self.games.document(game, file)?);
        }
        let sheet = Roster::sheet_named(&file)?.map(|name| self.sheets.open(name)).transpose()?;
        let (document, doubts) = roster.insert(Roster { game, given: file, sheet }).document()?;
        self.sheets.note(line.number, &document);
        warnings.extend(doubts);
        Ok(document)
    }

    fn changed(&self, mut document: Document, prepared: &mut Prepared) -> Result<Document, Diagnostic> {
        let game = document.game();
        match prepared.entry(game.name()).or_insert_with(|| assignment::prepare(game, self.assignments)) {
            Some(changes) => {
                changes.iter().try_for_each(|(parameter, value)| document.set(parameter, value.clone()))?
            }
            None => _ = assignment::apply(&mut document, self.assignments)?,
        }
        Ok(document)
    }
}
