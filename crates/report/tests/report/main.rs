//! Reports as text, CSV and pages. What a page does in a browser is tested in `tests/browser` at the root.

mod csv;
mod page;
mod samples;
mod swarm;
mod text;
