//! Each section as the templates need it: laid out, with no arithmetic left to do.

use askama::Template;
use sandtable_core::experiment::{Estimate, MetricKind};
use sandtable_core::report::{BoardMap, Body, Card, Cell, Keep, LeftOut, Section, format_value, thousands};

use super::curves::Plot;
use super::markup::{heading_html, lines_html, prose_html};
use super::table::Grid;
use crate::axis::{Axis, plain, tick_label};

/// A larger board is drawn in blocks of several tiles.
const LONGEST_MAP_SIDE: usize = 48;

/// Whether the battles of a study can be watched.
pub(super) type IsLinked<'a> = &'a dyn Fn(usize) -> bool;

#[derive(Template)]
#[template(path = "section.html")]
pub(super) struct Part<'a> {
    pub(super) section: &'a Section,
    drawing: Drawing<'a>,
    /// What the section itself leaves out, and then the battles that its cells lack.
    left_out: LeftOut,
}

enum Drawing<'a> {
    /// Each line as HTML.
    Lines(Vec<String>),
    Table(Grid<'a>),
    Bars(Bars<'a>),
    Plot(Plot<'a>),
    Maps(Vec<Map<'a>>),
    /// Each card with its marker.
    Cards(Vec<(&'a Card, String)>),
}

impl<'a> Part<'a> {
    pub(super) fn new(section: &'a Section, is_linked: IsLinked) -> Self {
        let drawing = match &section.body {
            Body::Lines(lines) => Drawing::Lines(lines_html(lines)),
            Body::Table(table) => Drawing::Table(Grid::new(table, is_linked)),
            Body::Intervals { kind, rows } => Drawing::Bars(Bars::intervals(*kind, rows)),
            Body::Histogram(bins) => Drawing::Bars(Bars::histogram(bins)),
            Body::Curves(curves) => Drawing::Plot(Plot::new(curves)),
            Body::Maps(maps) => Drawing::Maps(maps.iter().map(Map::new).collect()),
            Body::Cards(cards) => Drawing::Cards(cards.iter().zip(markers(cards)).collect()),
        };
        let mut left_out = section.left_out.clone();
        if let Body::Table(table) = &section.body {
            let studies = Vec::from_iter(table.rows.iter().flatten().filter_map(|cell| cell.study));
            let linked = Vec::from_iter((0..studies.len()).filter(|&cell| is_linked(studies[cell])));
            let rest = "The page has no room for more, so a cell that is not underlined has no battle.";
            left_out.cut(studies, Keep::Only(&linked), "battles behind these cells", rest);
        }
        Self { section, drawing, left_out }
    }
}

/// Each card's symbol, with a number if other cards have the same one. The viewer draws each kind with its marker.
fn markers(cards: &[Card]) -> impl Iterator<Item = String> {
    cards.iter().enumerate().map(|(index, Card { symbol, .. })| {
        let count = |cards: &[Card]| cards.iter().filter(|other| other.symbol == *symbol).count();
        if symbol.is_empty() || count(cards) == 1 {
            symbol.clone()
        } else {
            format!("{symbol}{}", count(&cards[..=index]))
        }
    })
}

/// A share of a length, in per cent, for a style or a path.
pub(super) fn percent(share: f64) -> String {
    plain((share * 1e4).round() / 100.0)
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
