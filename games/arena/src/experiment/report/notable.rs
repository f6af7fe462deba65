//! The battles worth opening, as lines for a terminal, a table that plays them on the page, and JSON.

use sandtable_core::experiment::Verdict;
use sandtable_core::report::{Body, Cell, Section, Table};
use serde_json::{Value, json};

use super::sampled::SampledReport;
use crate::experiment::notable::{self, Notable};

const TITLE: &str = "Battles worth opening";

pub(super) struct NotableReport<'a> {
    sampled: &'a SampledReport<'a>,
    battles: Vec<Notable>,
}

impl<'a> NotableReport<'a> {
    pub(super) fn new(sampled: &'a SampledReport<'a>, seed: u64) -> Self {
        let mut battles = notable::find(sampled.sampled, seed, sampled.measured.battles());
        // Between armies that are too close to call, no result is an upset.
        let is_behind = |armies: [usize; 2]| match armies.map(|army| sampled.army(army)[1]) {
            [Some(underdog), Some(favourite)] => Verdict::between(underdog, favourite) == Verdict::Below,
            _ => false,
        };
        battles.retain(|battle| battle.armies.is_none_or(is_behind));
        Self { sampled, battles }
    }

    fn searched(&self) -> u64 {
        notable::searched(self.sampled.sampled, self.sampled.measured.battles())
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        if self.battles.is_empty() {
            return Vec::new();
        }
        let note = format!("Of the first {}.", self.sampled.sample(self.searched()));
        let row = |Notable { merit, battle, story, .. }: &Notable| {
            let (study, metric) = (Some(self.sampled.study), Some(merit.metric(self.sampled.outcomes)));
            [
                Cell::text(merit.title()),
                Cell { study, metric, ..Cell::text(format!("battle {battle}")) },
                Cell::text(story),
            ]
        };
        let table = Table::new(["", "battle", "what happens"], self.battles.iter().map(row));
        let lines = Body::Lines(self.battles.iter().map(sentence).collect());
        vec![Section::new(TITLE, &note, table).page_only(), Section::new(TITLE, note, lines).text_only()]
    }

    pub(super) fn json(&self) -> Value {
        let study = &self.sampled.experiment.studies[self.sampled.study].name;
        let entry = |notable: &Notable| json!({"what": notable.merit.key(), "study": study, "battle": notable.battle, "text": sentence(notable)});
        json!({"searched": self.searched(), "battles": self.battles.iter().map(entry).collect::<Value>()})
    }
}

fn sentence(Notable { merit, battle, story, .. }: &Notable) -> String {
    format!("{} is battle {battle}: {story}.", merit.title())
}
