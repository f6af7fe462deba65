//! Reports as text, CSV and pages. What a page does in a browser is tested in `tests/browser` at the root.

mod page;
mod samples;
mod sheet;
mod swarm;
mod text;
