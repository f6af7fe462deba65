//! A result as data, to be written as terminal text, as an HTML page or as CSV. Its text is raw: each writer escapes
//! it.

mod left_out;

use serde_json::Value;

pub use self::left_out::{Keep, LeftOut};
use crate::experiment::{Estimate, MetricId, MetricKind, Verdict};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub title: String,
    /// What was found, in plain sentences, the most important first.
    pub findings: Vec<String>,
    pub sections: Vec<Section>,
    /// The same result for programs.
    pub json: Value,
    /// The table that is written as CSV. For `matchups`, the lab fills it with every metric.
    pub sheet: Table,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub title: String,
    /// How to read it, and what it was measured on.
    pub note: String,
    pub body: Body,
    /// What the body has no room for.
    pub left_out: LeftOut,
    /// It is too long or too detailed for a terminal, so only the HTML page has it.
    pub page_only: bool,
    /// The terminal's shorter form of a section that the page has in full.
    pub text_only: bool,
}

impl Section {
    pub fn new(title: impl Into<String>, note: impl Into<String>, body: impl Into<Body>) -> Self {
        let (title, note, body) = (title.into(), note.into(), body.into());
        Self { title, note, body, left_out: LeftOut::default(), page_only: false, text_only: false }
    }

    /// Says under the body what was cut from it.
    #[must_use]
    pub fn leaving_out(mut self, left_out: LeftOut) -> Self {
        self.left_out.append(left_out);
        self
    }

    #[must_use]
    pub fn page_only(self) -> Self {
        Self { page_only: true, ..self }
    }

    #[must_use]
    pub fn text_only(self) -> Self {
        Self { text_only: true, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Lines(Vec<String>),
    /// With shaded cells it is a heat map.
    Table(Table),
    /// A bar with whiskers for each label.
    Intervals {
        kind: MetricKind,
        rows: Vec<(String, Option<Estimate>)>,
    },
    Curves(Curves),
    /// Labelled counts.
    Histogram(Vec<(String, u64)>),
    Maps(Vec<BoardMap>),
    Cards(Vec<Card>),
}

impl From<Table> for Body {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

/// The first cell of each row is its heading.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(
        columns: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item: IntoIterator<Item = Cell>>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { columns, rows: rows.into_iter().map(Vec::from_iter).collect() }
    }

    /// A table with named rows and columns. `corner` stands above the rows' names, and `cell` takes the index of a row
    /// and that of a column.
    pub fn grid(
        corner: &str,
        rows: &[impl AsRef<str>],
        columns: &[impl AsRef<str>],
        cell: impl Fn(usize, usize) -> Cell,
    ) -> Self {
        let cell = &cell;
        let rows = rows.iter().enumerate().map(|(row, name)| {
            [Cell::text(name.as_ref())].into_iter().chain((0..columns.len()).map(move |column| cell(row, column)))
        });
        Self::new([corner].into_iter().chain(columns.iter().map(AsRef::as_ref)), rows)
    }

    /// A grid with a row and a column for each name.
    pub fn square(corner: &str, names: &[impl AsRef<str>], cell: impl Fn(usize, usize) -> Cell) -> Self {
        Self::grid(corner, names, names, cell)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// The number behind the text. It is what a CSV holds, and it aligns the cell to the right.
    pub number: Option<f64>,
    /// The estimate that it shows, if it is a measured figure. Boxes keep the cells of a vast table small.
    pub estimate: Option<Box<(MetricKind, Estimate)>>,
    /// How it differs from the same cell under earlier rules. Only the page shows this.
    pub change: Option<Box<Change>>,
    pub shade: Option<Shade>,
    /// A reader must not miss it, as with either side of a breakpoint. Its row and column are the last to be cut.
    pub is_marked: bool,
    /// Its number is a measurement, even with no `estimate`. A typed table keeps it a float if it happens to be whole.
    pub is_measured: bool,
    /// More about it, which only the page shows.
    pub detail: String,
    /// The study behind it. On the page, a click on the cell plays that study's notable battles.
    pub study: Option<usize>,
    /// The metric of that study that it shows, if other battles are typical for it than for the study's other cells.
    /// The lab then puts a number of the cell's own in `study`, beyond those of the studies.
    pub metric: Option<MetricId>,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn number(number: f64, text: impl Into<String>) -> Self {
        Self { number: Some(number), ..Self::text(text) }
    }

    /// A mean, or a dash where nothing was measured.
    pub fn mean(kind: MetricKind, estimate: Option<Estimate>) -> Self {
        estimate.map_or_else(
            || Self::text("-"),
            |estimate| Self::measured(kind, estimate, format_value(kind, estimate.mean)),
        )
    }

    /// An estimate in words of the caller's own.
    pub fn measured(kind: MetricKind, estimate: Estimate, text: impl Into<String>) -> Self {
        Self { estimate: Some(Box::new((kind, estimate))), ..Self::number(estimate.mean, text) }
    }

    /// The standard deviation of a margin between battles, which [`SPREAD_NOTE`] explains: `±1.2%`.
    pub fn spread(spread: Option<f64>) -> Self {
        let cell = |spread| Self::number(spread, format!("±{}", format_value(MetricKind::Share, spread)));
        spread.map_or_else(|| Self::text("-"), cell)
    }

    /// A mean with its interval: `48.2% (47.1% to 49.3%)`.
    pub fn interval(kind: MetricKind, estimate: Option<Estimate>) -> Self {
        let mut cell = Self::mean(kind, estimate);
        if let Some(Estimate { low, high, .. }) = estimate.filter(|estimate| estimate.low < estimate.high) {
            cell.text += &format!(" ({} to {})", format_value(kind, low), format_value(kind, high));
        }
        cell
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub text: String,
    /// How the new figure stands to the old, if the two have intervals to judge by.
    pub verdict: Option<Verdict>,
}

pub const SPREAD_NOTE: &str = "The spread is how far the margin of one battle typically lies from the mean. The \
                               margin's interval also allows for rare battles that the sample missed.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shade {
    /// From -1 (loses) through 0 (even) to 1 (wins).
    Balance(f64),
    /// From 0 (none) to 1 (the most).
    Amount(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    pub x_label: String,
    pub kind: MetricKind,
    pub xs: Vec<f64>,
    /// A name, and an estimate for each x.
    pub series: Vec<(String, Vec<Option<Estimate>>)>,
    /// Places on the x axis to point out, such as breakpoints.
    pub flags: Vec<(f64, String)>,
}

/// A value for each tile of a board, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardMap {
    pub title: String,
    pub width: usize,
    pub kind: MetricKind,
    pub values: Vec<Option<f64>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub title: String,
    pub symbol: String,
    pub facts: Vec<(String, String)>,
    /// The area that the kind attacks, drawn as in a scenario file.
    pub drawing: Option<String>,
    pub lines: Vec<String>,
}

/// A value as tables show it. A share that is nearly all or nothing never reads as exactly so.
pub fn format_value(kind: MetricKind, value: f64) -> String {
    match kind {
        MetricKind::Share if value == 0.0 || value == 1.0 => format!("{:.0}%", value * 100.0),
        MetricKind::Share if value > 0.0 && value < 0.0005 => "<0.1%".into(),
        MetricKind::Share if (0.9995..1.0).contains(&value) => ">99.9%".into(),
        MetricKind::Share => format!("{:.1}%", value * 100.0),
        MetricKind::Margin if value.abs() < 0.0005 => "0%".into(),
        MetricKind::Margin => format!("{:+.1}%", value * 100.0),
        MetricKind::Amount if value.abs() < 0.005 => "0".into(),
        MetricKind::Amount if value.abs() < 10.0 => format!("{value:.2}"),
        MetricKind::Amount => format!("{value:.1}"),
    }
}

/// A count with thousands separators: `200,000`.
pub fn thousands(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed<S: AsRef<str>>(items: &[S]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A list that may be long: `a, b, c and 12 more`.
pub fn some_of<S: AsRef<str>>(items: &[S]) -> String {
    at_most(8, items)
}

/// A list that names about `shown` items, and counts the rest.
pub fn at_most<S: AsRef<str>>(shown: usize, items: &[S]) -> String {
    // Naming the last item takes no more room than "and 1 more".
    let shown = if items.len() == shown + 1 { shown + 1 } else { shown };
    let more = (items.len() > shown).then(|| format!("{} more", items.len() - shown));
    listed(&Vec::from_iter(items.iter().take(shown).map(AsRef::as_ref).chain(more.as_deref())))
}

/// How many battles the cells of a table are from: `60 battles`, or `40 to 400 battles` if they differ.
pub fn counted_each(counts: impl IntoIterator<Item = u64>, noun: &str) -> String {
    let counts = Vec::from_iter(counts);
    let [fewest, most] = [counts.iter().min(), counts.iter().max()].map(|count| count.copied().unwrap_or(0));
    if fewest < most { format!("{} to {} {noun}s", thousands(fewest), thousands(most)) } else { counted(most, noun) }
}

/// `1 battle`, `2,000 battles`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}
