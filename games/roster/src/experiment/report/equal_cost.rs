//! The report on a whole roster: what is mispriced, what counters what, and why.

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, MetricId, MetricKind, Record, Results, Verdict, unbeaten_finding};
use sandtable_core::names::clipped;
use sandtable_core::report::{self, Body, Cell, Keep, LeftOut, Report, Section, Shade, Table, counted, thousands};
use serde_json::{Value, json};

use super::kills;
use super::pairs::Pairs;
use crate::experiment::prices::{Fair, Progress};
use crate::experiment::sizes::{self, Reversal};
use crate::experiment::studies::{CROWD, Experiment, MAX_PAIRED_KINDS};
use crate::phrases::{at_most, rounded, some_of};

/// How many kinds a finding names.
const NAMED: usize = 3;
/// A cost inside an interval that is wider than this factor is not called fair.
const CLEAR_SPAN: f64 = 1.15;
/// How many changes of winner a terminal shows.
const REVERSALS_IN_TEXT: usize = 5;

struct Roster<'a> {
    experiment: &'a Experiment,
    pairs: Pairs<'a>,
    /// One for each item.
    prices: Vec<Fair>,
    price_battles: u64,
}

pub(in crate::experiment) fn report(experiment: &Experiment, worths: &[MetricId], results: &Results) -> Report {
    let progress = Progress::of(experiment, results);
    let pairs = Pairs { experiment, results };
    let roster = Roster { experiment, pairs, prices: progress.fair_prices(), price_battles: progress.battles() };
    let (tried, reversals) = sizes::reversals(experiment, results);

    let mut findings = roster.price_findings(&progress);
    findings.extend(roster.counter_findings());
    findings.extend(reversals.first().map(|first| match reversals.len() {
        1 => format!("Army size matters: {}.", roster.reversal(first)),
        count => format!(
            "Army size changes the winner in {count} of the {tried} closest pairs. For example, {}.",
            roster.reversal(first)
        ),
    }));
    findings.extend(roster.caveats());

    let mut sections = vec![roster.price_section()];
    sections.extend(roster.pairs.sections());
    if experiment.has_pairs() {
        sections.extend(kills::sections(&experiment.scenario, &experiment.kinds));
    }
    sections.extend(roster.reversal_sections(tried, &reversals));
    sections.push(roster.worth_section(worths, results));

    let (shop, field) = (&experiment.shop, if experiment.scenario.rules.has_field() { "" } else { ", with no field" });
    let reversal_json = |Reversal { items, scales }: &Reversal| {
        let side = |end: usize| json!({"winner": experiment.name(items[end]), "budget": scales[end] * shop.budget});
        json!({"small": side(0), "large": side(1)})
    };
    Report {
        title: format!(
            "Match-ups of {} on a budget of {}{field}",
            counted(shop.kinds.len() as u64, "kind"),
            rounded(shop.budget)
        ),
        findings,
        sections,
        json: json!({
            "engine": experiment.search.name(),
            "budget": shop.budget,
            "prices": (0..shop.kinds.len()).map(|item| roster.price_json(item)).collect::<Value>(),
            "pairs": roster.pairs.json(),
            "size_reversals": reversals.iter().map(reversal_json).collect::<Value>(),
        }),
        ..Report::default()
    }
}

impl Roster<'_> {
    fn items(&self) -> std::ops::Range<usize> {
        0..self.prices.len()
    }

    fn labels(&self, items: impl IntoIterator<Item = usize>) -> Vec<&str> {
        items.into_iter().map(|item| self.pairs.label(item)).collect()
    }

    fn cost(&self, item: usize) -> f64 {
        self.experiment.shop.prices[item]
    }

    fn fair(&self, item: usize) -> Option<Estimate> {
        self.prices[item].price()
    }

    fn adds_nothing(&self, item: usize) -> bool {
        matches!(self.prices[item], Fair::Worthless(_))
    }

    /// The fair price over the cost, if the cost lies outside the fair price's interval.
    fn mispricing(&self, item: usize) -> Option<f64> {
        let fair = self.fair(item).filter(|&fair| Verdict::against(fair, self.cost(item)).is_clear())?;
        Some(fair.mean / self.cost(item))
    }

    fn price_findings(&self, progress: &Progress) -> Vec<String> {
        let mut mispriced = Vec::from_iter(self.items().filter_map(|item| Some((item, self.mispricing(item)?))));
        mispriced.order_by(|a, b| b.1.total_cmp(&a.1));
        let finding = |what: &str, items: Vec<usize>| {
            let entry = |&item: &usize| {
                let fair = self.fair(item).map_or(0.0, |fair| fair.mean);
                format!("{} (costs {}, fair price {})", self.pairs.label(item), rounded(self.cost(item)), rounded(fair))
            };
            let entries = Vec::from_iter(items.iter().map(entry));
            (!items.is_empty()).then(|| format!("Most {what}: {}.", report::at_most(NAMED, &entries)))
        };
        let under = mispriced.iter().filter(|(_, ratio)| *ratio > 1.0).map(|(item, _)| *item).collect();
        let over = mispriced.iter().rev().filter(|(_, ratio)| *ratio < 1.0).map(|(item, _)| *item).collect();
        let mut findings =
            Vec::from_iter([finding("underpriced", under), finding("overpriced", over)].into_iter().flatten());
        let priced = self.items().filter_map(|item| self.fair(item)).count();
        if findings.is_empty() && priced > 1 {
            let kinds = if priced == self.items().len() { "No kind" } else { "No kind with a fair price" };
            findings.push(format!(
                "{kinds} is clearly mispriced: each cost lies within the 95% interval of its fair price."
            ));
        }
        let worthless = self.labels(self.items().filter(|&item| self.adds_nothing(item)));
        if !worthless.is_empty() {
            let verb = if worthless.len() == 1 { "adds" } else { "add" };
            findings.push(format!(
                "{} {verb} too little to a mixed army at every price that was tried.",
                some_of(&worthless)
            ));
        }
        let unknown = self.labels(self.items().filter(|&item| self.prices[item] == Fair::Unknown));
        if !unknown.is_empty() && !self.pairs.results.partial {
            let cause = match progress.found_units_useful() {
                true => "the battles played do not narrow it down. More battles may",
                false => "an army with more units does no better than one with fewer",
            };
            findings.push(format!("No fair price was found for {}: {cause}.", some_of(&unknown)));
        }
        findings
    }

    fn counter_findings(&self) -> Vec<String> {
        let pairs = &self.pairs;
        let is_beaten = |item: &usize| pairs.items().any(|other| pairs.beats(other, *item));
        let names = Vec::from_iter(pairs.items().map(|item| clipped(pairs.label(item))));
        let record = |a, b| pairs.record(a, b).or((pairs.battles(a, b) > 0).then_some(Record::HARMLESS));
        if let Some(finding) = unbeaten_finding(&names, record) {
            vec![finding]
        } else if pairs.items().len() > 1 && pairs.items().all(|item| is_beaten(&item)) {
            vec!["Every kind has a counter: another kind that beats it at equal cost.".into()]
        } else {
            Vec::new()
        }
    }

    /// Warnings about kinds that are left out, and about a budget that buys too many or too few of a kind.
    fn caveats(&self) -> Vec<String> {
        let (shop, free) = (&self.experiment.shop, self.experiment.free_kinds());
        let crowds = self.labels(self.items().filter(|&item| shop.count(item) > shop.room as f64));
        let slow = self.labels(self.items().filter(|&item| shop.count(item) > CROWD));
        let too_dear = self.labels(self.items().filter(|&item| shop.count(item) < 1.0));
        let mut caveats = Vec::new();
        if !free.is_empty() {
            caveats
                .push(format!("Kinds that cost 0 are left out of the equal-cost studies: {}.", at_most(NAMED, &free)));
        }
        if !crowds.is_empty() {
            caveats.push(format!(
                "The budget buys more of {} than the {} that an army has room for. Their pairs are played on a \
                 smaller budget, and their worth and fair price are not reliable.",
                some_of(&crowds),
                thousands(shop.room as u64)
            ));
        } else if self.experiment.is_adaptive && !slow.is_empty() {
            caveats.push(format!(
                "The budget buys over {CROWD} of {}. Such battles are slow, so fewer are played; a lower `budget` is \
                 quicker.",
                some_of(&slow)
            ));
        }
        if !too_dear.is_empty() {
            let kinds = some_of(&too_dear);
            caveats.push(format!("The budget buys less than one {kinds}, so some of those armies are empty."));
        }
        if !self.experiment.has_pairs() {
            caveats.push(format!(
                "No pairs were played, since there are over {MAX_PAIRED_KINDS} kinds. Name some kinds to see their \
                 pairs."
            ));
        }
        caveats
    }

    fn price_cells(&self, item: usize) -> [Cell; 2] {
        match self.prices[item] {
            Fair::Price(fair @ Estimate { mean, low, high }) => {
                let change = mean / self.cost(item) - 1.0;
                let shade = self.mispricing(item).map(|ratio| Shade::Balance(libm::log2(ratio).clamp(-1.0, 1.0)));
                let text = match shade {
                    Some(_) => format!("{:+.0}%", change * 100.0),
                    None if high < CLEAR_SPAN * low => "fair".into(),
                    None => "unclear".into(),
                };
                let price = format!("{} ({} to {})", rounded(mean), rounded(low), rounded(high));
                let price = Cell::measured(MetricKind::Amount, fair, price);
                [price, Cell { shade, ..Cell::number(change, text) }]
            }
            Fair::Worthless(lowest) => [Cell::text(format!("none down to {}", rounded(lowest))), Cell::default()],
            Fair::Unknown => [Cell::text("-"), Cell::default()],
        }
    }

    fn counter_cell(&self, item: usize) -> Option<Cell> {
        let tied = self.pairs.best_counters(item);
        let &best = tied.first()?;
        let mut detail = format!("Beaten by {}.", at_most(12, &self.labels(self.pairs.counters(item))));
        let mark = if tied.len() > 1 { "*" } else { "" };
        if tied.len() > 1 {
            detail += &format!(" The best is too close to call between {}.", at_most(12, &self.labels(tied)));
        }
        let text = format!("{}{mark} {}", self.pairs.label(best), self.pairs.why(best, item));
        Some(Cell { study: self.experiment.pairs.study(best, item), detail, ..Cell::text(text) })
    }

    /// The most underpriced kind comes first.
    fn price_section(&self) -> Section {
        let ratio = |item: usize| self.fair(item).map_or(0.0, |fair| fair.mean / self.cost(item));
        let mut items = Vec::from_iter(self.items());
        items.order_by(|&a, &b| ratio(b).total_cmp(&ratio(a)));
        let row = |item: usize| {
            let mut row =
                vec![Cell::text(self.pairs.label(item)), Cell::number(self.cost(item), rounded(self.cost(item)))];
            row.extend(self.price_cells(item));
            if let Some(counter) = self.counter_cell(item) {
                row.push(counter);
            } else if self.experiment.has_pairs() {
                row.push(Cell::text("none found"));
            }
            row
        };
        let columns = ["", "cost", "fair price", "change", "best counter, and why"];
        let columns = columns.into_iter().take(if self.experiment.has_pairs() { 5 } else { 4 });
        let has_ties = self.items().any(|item| self.pairs.best_counters(item).len() > 1);
        let ties =
            if has_ties { " A * means that another counter may be as good: it is too close to call." } else { "" };
        let note = format!(
            "At fair prices, money spent on one kind helps a random mixed army as much as money spent on any other. \
             They come from {}, and their 95% intervals are in brackets. \"change\" is how far the cost would have \
             to move. If the cost is already within the interval, it reads \"fair\", or \"unclear\" if the interval \
             is wide.{ties}",
            counted(self.price_battles, "battle")
        );
        Section::new("Fair prices and counters", note, Table::new(columns, items.into_iter().map(row)))
    }

    fn price_json(&self, item: usize) -> Value {
        let counters = self.pairs.counters(item).into_iter().map(|counter| self.experiment.name(counter));
        json!({
            "kind": self.experiment.name(item),
            "cost": self.cost(item),
            "fair": self.fair(item),
            "adds_nothing": self.adds_nothing(item),
            "counters": Vec::from_iter(counters),
        })
    }

    fn reversal(&self, &Reversal { items: [a, b], scales }: &Reversal) -> String {
        let [small, large] = scales.map(|scale| self.pairs.sizes(a, b, scale));
        format!("{} beats {} with armies of {small}, but loses with {large}", self.pairs.label(a), self.pairs.label(b))
    }

    fn reversal_sections(&self, tried: usize, reversals: &[Reversal]) -> Vec<Section> {
        let note = format!(
            "{} played again on a quarter of the budget, and on three times the budget. The numbers are the average \
             sizes of the two armies.",
            match tried {
                1 => "The closest pair was".into(),
                _ => format!("The {tried} closest pairs were"),
            }
        );
        let section = |lines| Section::new("Where size decides", &note, Body::Lines(lines));
        let lines = Vec::from_iter(reversals.iter().map(|reversal| self.reversal(reversal) + "."));
        match lines.len() {
            0 if tried == 0 => Vec::new(),
            0 => vec![section(vec!["No winner was seen to change.".into()]).page_only()],
            1 => vec![section(lines).page_only()],
            2..=REVERSALS_IN_TEXT => vec![section(lines)],
            _ => {
                let (mut left_out, rest) = (LeftOut::default(), "The HTML page and the JSON have them all.");
                let first = left_out.cut(lines.clone(), Keep::First(REVERSALS_IN_TEXT), "pairs", rest);
                vec![section(first).leaving_out(left_out).text_only(), section(lines).page_only()]
            }
        }
    }

    fn worth_section(&self, worths: &[MetricId], results: &Results) -> Section {
        let worth = |item: usize| results.studies[0].estimate(worths[item]);
        let mut rows = Vec::from_iter(self.items().map(|item| (self.pairs.label(item).to_owned(), worth(item))));
        rows.order_by(|a, b| b.1.map_or(-2.0, |it| it.mean).total_cmp(&a.1.map_or(-2.0, |it| it.mean)));
        let note = "How much a random mixed army's lead in hit points left grows if it spends a quarter of its budget \
                    on this kind, instead of on a random one.";
        Section::new("Worth at the present prices", note, Body::Intervals { kind: MetricKind::Margin, rows })
            .page_only()
    }
}
