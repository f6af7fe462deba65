//! A report or a battle as one offline page.
#![allow(dead_code)]

use sandtable_core::Fault;
use sandtable_core::report::Report;

use crate::Clip;

/// How a page was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footer {
    /// The rules in full, as the text of a scenario file.
    pub rules: String,
    pub seed: u64,
    /// Such as `0.1.0`.
    pub version: String,
    /// The command that makes the page again.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub html: String,
    /// What was left out to keep it under 2 MB. The page says so too.
    pub warnings: Vec<String>,
}

/// The page of a report. It fails only if a clip's game refuses a step.
pub fn page(_report: &Report, clips: &[Clip], _footer: &Footer) -> Result<Page, Fault> {
    let _ = clips.iter().map(|clip| (&clip.label, &clip.game, &clip.steps, clip.study, &clip.command));
    Err(Fault::new("pages are not built yet"))
}

/// The viewer alone, with the clip's label as its title.
pub fn battle_page(clip: &Clip, footer: &Footer) -> Result<Page, Fault> {
    page(&Report::default(), std::slice::from_ref(clip), footer)
}
