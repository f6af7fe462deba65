//! Internal to sandtable, with no stable API: the arena's vector engine.
//!
//! It plays one battle in each byte lane of a vector. It knows nothing of files or of the reference engine, and
//! shares no rule logic with it, so that one bug cannot pass in both.

mod api;

pub use api::*;
