//! Internal to sandtable, with no stable API: the studio's page, and the local server that it talks to.
//!
//! The page keeps the user's edits, and sends them with each [`Request`](protocol::Request). A [`Backend`] does the
//! work, and answers with any number of replies. This crate opens no file and plays no battle.

mod changes;
mod guard;
mod page;
pub mod protocol;
mod result;
mod server;

pub use self::result::{links_to, result_view, section_html};
pub use self::server::{Backend, Replies, Server};
