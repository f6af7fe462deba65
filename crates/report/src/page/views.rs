//! Each section as the templates need it: laid out, with no arithmetic left to do.

use std::collections::BTreeSet;

use sandtable_core::experiment::{Estimate, MetricKind};
use sandtable_core::report::{BoardMap, Body, Card, Cell, Section, Shade, Table, format_value, thousands};

use super::curves::Plot;
use crate::axis::{Axis, plain, tick_label};

/// A larger board is drawn in blocks of several tiles.
const LONGEST_MAP_SIDE: usize = 48;

pub(super) struct Part<'a> {
    pub(super) section: &'a Section,
    pub(super) drawing: Drawing<'a>,
}

pub(super) enum Drawing<'a> {
    Lines(&'a [String]),
    Table(Grid<'a>),
    Bars(Bars<'a>),
    Plot(Plot<'a>),
    Maps(Vec<Map<'a>>),
    Cards(&'a [Card]),
}

impl<'a> Part<'a> {
    /// `studies` are those that have a highlight on the page.
    pub(super) fn new(section: &'a Section, studies: &BTreeSet<usize>) -> Self {
        let drawing = match &section.body {
            Body::Lines(lines) => Drawing::Lines(lines),
            Body::Table(table) => Drawing::Table(Grid::new(table, studies)),
            Body::Intervals { kind, rows } => Drawing::Bars(Bars::intervals(*kind, rows)),
            Body::Histogram(bins) => Drawing::Bars(Bars::histogram(bins)),
            Body::Curves(curves) => Drawing::Plot(Plot::new(curves)),
            Body::Maps(maps) => Drawing::Maps(maps.iter().map(Map::new).collect()),
            Body::Cards(cards) => Drawing::Cards(cards),
        };
        Self { section, drawing }
    }
}

/// A share of a length, in per cent, for a style or a path.
pub(super) fn percent(share: f64) -> String {
    plain((share * 1e4).round() / 100.0)
}

pub(super) struct Grid<'a> {
    /// Each heading, and whether its column holds numbers.
    pub(super) columns: Vec<(&'a str, bool)>,
    pub(super) rows: Vec<Vec<Entry<'a>>>,
    /// A table is drawn as a heat map if most of its cells are shaded and all are short.
    pub(super) is_heat_map: bool,
    pub(super) has_links: bool,
}

pub(super) struct Entry<'a> {
    pub(super) text: &'a str,
    /// What follows a number in brackets, such as its interval.
    pub(super) aside: Option<&'a str>,
    pub(super) detail: &'a str,
    pub(super) class: &'static str,
    /// How strong its colour is, in per cent.
    pub(super) strength: Option<u8>,
    pub(super) study: Option<usize>,
}

impl<'a> Grid<'a> {
    fn new(table: &'a Table, studies: &BTreeSet<usize>) -> Self {
        let has_numbers = |column: usize| {
            column > 0 && table.rows.iter().any(|row| row.get(column).is_some_and(|cell| cell.number.is_some()))
        };
        let columns: Vec<_> =
            table.columns.iter().enumerate().map(|(at, name)| (name.as_str(), has_numbers(at))).collect();
        let entry = |(column, cell): (usize, &'a Cell)| {
            let (class, strength) = match cell.shade {
                Some(Shade::Balance(balance)) if balance < 0.0 => ("n loss", Some(-balance)),
                Some(Shade::Balance(amount)) => ("n gain", Some(amount)),
                Some(Shade::Amount(amount)) => ("n much", Some(amount)),
                None if columns.get(column).is_some_and(|column| column.1) => ("n", None),
                None => ("", None),
            };
            let strength = strength.map(|strength| (strength.clamp(0.0, 1.0) * 100.0).round() as u8);
            let bracket = cell.text.find(" (").filter(|_| cell.number.is_some());
            let (text, aside) =
                bracket.map_or((&*cell.text, None), |at| (&cell.text[..at], Some(&cell.text[at + 1..])));
            Entry {
                text,
                aside,
                detail: &cell.detail,
                class,
                strength,
                study: cell.study.filter(|study| studies.contains(study)),
            }
        };
        let rows: Vec<Vec<Entry>> = table.rows.iter().map(|row| row.iter().enumerate().map(entry).collect()).collect();
        let cells = || rows.iter().flat_map(|row| row.iter().skip(1));
        let is_heat_map = 2 * cells().filter(|cell| cell.strength.is_some()).count() > cells().count()
            && cells().all(|cell| cell.text.chars().count() <= 12);
        let has_links = rows.iter().flatten().any(|entry| entry.study.is_some());
        Self { columns, rows, is_heat_map, has_links }
    }
}

/// A position along an axis, in per cent, and its label.
pub(super) type Tick = (String, String);

pub(super) fn ticks(axis: Axis, kind: MetricKind) -> Vec<Tick> {
    axis.ticks().into_iter().map(|tick| (percent(axis.place(tick)), tick_label(kind, tick))).collect()
}

pub(super) struct Bars<'a> {
    pub(super) rows: Vec<Bar<'a>>,
    pub(super) ticks: Vec<Tick>,
}

pub(super) struct Bar<'a> {
    pub(super) label: &'a str,
    pub(super) value: String,
    /// The interval, or a count's share of all.
    pub(super) aside: String,
    pub(super) is_negative: bool,
    /// Where each starts and how long it is, in per cent.
    pub(super) bar: (String, String),
    pub(super) whisker: Option<(String, String)>,
}

fn stretch(axis: Axis, from: f64, to: f64) -> (String, String) {
    (percent(axis.place(from.min(to))), percent((axis.place(to) - axis.place(from)).abs()))
}

impl<'a> Bars<'a> {
    fn intervals(kind: MetricKind, rows: &'a [(String, Option<Estimate>)]) -> Self {
        let axis = Axis::for_bars(kind, rows).rounded();
        let bar = |(label, estimate): &'a (String, Option<Estimate>)| {
            let mean = estimate.map_or(0.0, |estimate| estimate.mean);
            let range = estimate.filter(|estimate| estimate.low < estimate.high);
            Bar {
                label,
                value: Cell::mean(kind, *estimate).text,
                aside: range.map_or_else(String::new, |range| {
                    format!("{} to {}", format_value(kind, range.low), format_value(kind, range.high))
                }),
                is_negative: mean < 0.0,
                bar: stretch(axis, 0.0, mean),
                whisker: range.map(|range| stretch(axis, range.low, range.high)),
            }
        };
        Self { rows: rows.iter().map(bar).collect(), ticks: ticks(axis, kind) }
    }

    fn histogram(bins: &'a [(String, u64)]) -> Self {
        let total = bins.iter().map(|bin| bin.1 as f64).sum::<f64>().max(1.0);
        let axis = Axis::spanning(bins.iter().map(|bin| bin.1 as f64 / total).chain([0.0])).rounded();
        let bar = |(label, count): &'a (String, u64)| Bar {
            label,
            value: format_value(MetricKind::Share, *count as f64 / total),
            aside: thousands(*count),
            is_negative: false,
            bar: stretch(axis, 0.0, *count as f64 / total),
            whisker: None,
        };
        Self { rows: bins.iter().map(bar).collect(), ticks: ticks(axis, MetricKind::Share) }
    }
}

pub(super) struct Map<'a> {
    pub(super) title: &'a str,
    /// In blocks, row by row: how strong its colour is, in per cent, and its value.
    pub(super) blocks: Vec<Option<(u8, String)>>,
    pub(super) columns: usize,
    /// A block's side, in tiles.
    pub(super) side: usize,
    /// The values of the weakest and the strongest colour.
    pub(super) range: Option<(String, String)>,
}

impl<'a> Map<'a> {
    fn new(map: &'a BoardMap) -> Self {
        let rows: Vec<&[Option<f64>]> = map.values.chunks(map.width.max(1)).collect();
        let side = map.width.max(rows.len()).div_ceil(LONGEST_MAP_SIDE).max(1);
        let columns = map.width.div_ceil(side).max(1);
        let mean = |band: &[&[Option<f64>]], column: usize| {
            let values = band.iter().flat_map(|row| row.iter().skip(column * side).take(side)).flatten();
            let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            Some(sum / count).filter(|mean: &f64| mean.is_finite())
        };
        let means: Vec<Option<f64>> =
            rows.chunks(side).flat_map(|band| (0..columns).map(move |column| mean(band, column))).collect();
        let axis = Axis::spanning(means.iter().flatten().copied());
        let block = |mean: f64| ((axis.place(mean) * 100.0).round() as u8, format_value(map.kind, mean));
        let range = means
            .iter()
            .any(Option::is_some)
            .then(|| (format_value(map.kind, axis.low), format_value(map.kind, axis.high)));
        Self { title: &map.title, blocks: means.iter().map(|mean| mean.map(block)).collect(), columns, side, range }
    }
}
