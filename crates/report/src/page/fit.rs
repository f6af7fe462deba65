//! Records as many battles as a page has room for.

use std::collections::BTreeSet;

use askama::Template;
use sandtable_core::Diagnostic;

use super::prose_html;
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
    /// What it adds to the page.
    fn bytes(&self) -> usize {
        let Highlight { study, label, .. } = self.highlight;
        self.to_string().len() + if study.is_none() { BUTTON_BYTES + prose_html(label).len() } else { 0 }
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
