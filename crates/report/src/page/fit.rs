//! Keeps a page within its size, whatever the game and the report.

use std::collections::BTreeSet;

use askama::Template;
use sandtable_core::Diagnostic;
use sandtable_core::report::{Body, Report, Section};

use crate::Highlight;
use crate::recording::PackedRecording;

/// A recording is offered at least this many bytes, even if later ones must then be left out.
const LEAST_SHARE: usize = 6_000;
/// The size of the button that plays a highlight with no study, not counting its label.
const BUTTON_BYTES: usize = 100;

#[derive(Template)]
#[template(path = "recording.html")]
pub(super) struct Embedded<'a> {
    pub(super) highlight: &'a Highlight,
    pub(super) index: usize,
    recording: PackedRecording,
}

impl Embedded<'_> {
    /// What it adds to the page. Its label may stand there twice.
    fn bytes(&self) -> usize {
        2 * self.to_string().len() - self.recording.packed.len() + BUTTON_BYTES
    }
}

/// Records the highlights that fit `room` bytes, and returns them in their order. Each study's first highlight gets
/// room before any study's second. A second pass gives long battles the room that short ones did not need.
pub(super) fn record(highlights: &[Highlight], mut room: usize) -> Result<Vec<Embedded<'_>>, Diagnostic> {
    let mut seen = BTreeSet::new();
    let (firsts, seconds): (Vec<usize>, Vec<usize>) =
        (0..highlights.len()).partition(|&index| highlights[index].study.is_none_or(|study| seen.insert(study)));
    let mut waiting = [firsts, seconds].concat();
    let mut recordings: Vec<Option<Embedded>> = highlights.iter().map(|_| None).collect();
    let mut offered = vec![0; highlights.len()];
    for _ in 0..2 {
        for (done, &index) in waiting.iter().enumerate() {
            let held = recordings[index].as_ref().map_or(0, Embedded::bytes);
            let share = (held + room / (waiting.len() - done)).max(LEAST_SHARE);
            // Recording a battle again is worth the time only if it gets at least twice the room.
            if share > held + room || share < 2 * offered[index] {
                continue;
            }
            offered[index] = share;
            let highlight = &highlights[index];
            let empty =
                Embedded { highlight, index, recording: PackedRecording { packed: String::new(), is_reduced: false } };
            if let Some(recording) = PackedRecording::pack(highlight, share.saturating_sub(empty.bytes()))? {
                let embedded = Embedded { recording, ..empty };
                room = room + held - embedded.bytes();
                recordings[index] = Some(embedded);
            }
        }
        waiting.retain(|&index| recordings[index].as_ref().is_none_or(|embedded| embedded.recording.is_reduced));
    }
    Ok(recordings.into_iter().flatten().collect())
}

/// As much of the report as takes at most `room` bytes, and what it takes.
pub(super) fn shorten(report: &Report, room: usize, bytes: impl Fn(&Report) -> usize) -> (Report, usize) {
    let mut most = 2048;
    loop {
        let shown = Report {
            title: report.title.clone(),
            findings: report.findings.iter().take(most).cloned().collect(),
            sections: report.sections.iter().take(most).map(|section| cut(section.clone(), most)).collect(),
            ..Report::default()
        };
        match bytes(&shown) {
            taken if taken <= room || most == 0 => return (shown, taken),
            _ => most = most * 2 / 3,
        }
    }
}

/// Leaves at most `most` of each thing that a section lists, and says so in its note.
fn cut(mut section: Section, most: usize) -> Section {
    fn keep<T>(items: &mut Vec<T>, most: usize, what: &str, note: &mut String) {
        if items.len() > most {
            *note += &format!(" Only the first {most} of {} {what} are shown.", items.len());
            items.truncate(most);
        }
    }
    let note = &mut section.note;
    match &mut section.body {
        Body::Lines(lines) => keep(lines, most, "lines", note),
        Body::Table(table) => {
            keep(&mut table.rows, most, "rows", note);
            keep(&mut table.columns, most, "columns", note);
            table.rows.iter_mut().for_each(|row| row.truncate(most));
        }
        Body::Intervals { rows, .. } => keep(rows, most, "bars", note),
        Body::Histogram(bins) => keep(bins, most, "bars", note),
        Body::Curves(curves) => {
            keep(&mut curves.xs, most, "points", note);
            keep(&mut curves.series, most, "curves", note);
            keep(&mut curves.flags, most, "flags", note);
        }
        Body::Maps(maps) => keep(maps, most, "maps", note),
        Body::Cards(cards) => keep(cards, most, "cards", note),
    }
    section
}
