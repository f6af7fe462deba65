//! `matchups` on results that people already have.

use sandtable_core::limits::RESULTS_BYTES;
use sandtable_core::matches::Matches;
use sandtable_core::{Diagnostic, names};
use sandtable_formats::matches::{self, Read};
use sandtable_lab::MOST_BATTLES;

use super::{Caller, Destinations, Failure, Input, Output, Reading};
use crate::rules::sheet::{errors_of, notices_of};
use crate::{Battles, Engine, Error, ErrorKind, Lab, Message, Report, Severity, unread};

pub struct Recorded<'a> {
    pub input: Input,
    /// The headings of the two picks and of the winner. With none, they are guessed.
    pub columns: Vec<String>,
    /// Nothing is played, so all its settings are warned of.
    pub lab: Lab<'a>,
    /// The kinds are the picks to keep, and the count is how many matches each win rate of a table is from.
    pub battles: Battles,
    pub destinations: &'a Destinations,
}

pub fn recorded(request: &Recorded, reading: &Reading, caller: &mut dyn Caller) -> Result<Output, Failure> {
    let Recorded { input, columns, battles, destinations, .. } = request;
    let contents = input.read(RESULTS_BYTES)?;
    let inputs = contents.inputs();
    destinations.check([("state", None), ("out", None)], &inputs, caller)?;
    let tab = contents.address.as_ref().and_then(|address| address.tab.as_deref());
    let Read { mut matches, notices, origin } =
        matches::read(&contents.bytes, tab, reading.loader()?.chosen_encoding()?, columns).map_err(|refusal| {
            Error::of(ErrorKind::Syntax, errors_of(&contents.name, &refusal.origin, &refusal.syntax_errors))
        })?;
    let warnings = [notices_of(&contents.name, &origin, &notices), unread(request, reading, &matches)].concat();
    warnings.iter().for_each(|warning| caller.warn(warning));

    if let Some(count) = battles.count.filter(|_| !matches.are_counted) {
        if count > MOST_BATTLES {
            return Err(Diagnostic::new("it is too large").in_argument("battles", &count.to_string()).into());
        }
        matches.pairs.values_mut().for_each(|score| *score = score.out_of(count as f64));
        matches.are_counted = true;
    }
    let mut report =
        Report::new(sandtable_lab::recorded(&chosen(matches, battles)?), None, Box::new(|_| Vec::new()), None, inputs);
    // The text of a report says how the file was read, but its figures alone do not.
    if destinations.takes_stdout() {
        report.findings().last().into_iter().for_each(|reading| caller.warn(&Message::note(reading)));
    }
    report.origin = caller.origin();
    Ok(Output::of_report(report))
}

/// The matches among the picks that are asked for.
fn chosen(matches: Matches, battles: &Battles) -> Result<Matches, Diagnostic> {
    let known = matches.picks.iter().map(String::as_str);
    let mut kept = Vec::new();
    for name in sandtable_core::army::Lists::new(matches.picks.clone()).names(&battles.kinds) {
        let pick = names::find("pick", &name, known.clone()).map_err(|fault| fault.see("kinds"))?;
        kept.extend((!kept.contains(&pick)).then_some(pick));
    }
    let chosen = if kept.is_empty() { matches } else { Matches { mirrors: 0, ..matches.among(&kept) } };
    if chosen.pairs.is_empty() {
        return Err(Diagnostic::new("no two of these picks have met").advise("name more").see("kinds"));
    }
    Ok(chosen)
}

fn unread(Recorded { lab, battles, .. }: &Recorded, reading: &Reading, matches: &Matches) -> Vec<Message> {
    let others = [
        ("game", reading.game.clone()),
        ("set", reading.set.first().cloned()),
        ("threads", lab.threads.map(|threads| threads.to_string())),
        ("state", lab.state.as_ref().map(|state| state.display().to_string())),
        ("engine", (lab.engine != Engine::Auto).then(String::new)),
    ];
    let given = battles.given().into_iter().chain(others.into_iter().filter_map(|(name, value)| Some((name, value?))));
    let warning = |(name, value): (&'static str, String)| match name {
        "kinds" => None,
        "battles" => matches.are_counted.then(|| unread::argument(name, &value, "the file counts its own matches")),
        _ => Some(unread::argument(name, &value, "no battle is played")),
    };
    let mut warnings = Vec::from_iter(given.filter_map(warning));
    if !matches.are_counted && battles.count.is_none() {
        let diagnostic = Diagnostic::new("a win rate has no interval without its number of matches");
        warnings.push(Message::new(Severity::Warning, diagnostic.advise("say how many each is from").see("battles")));
    }
    warnings
}
