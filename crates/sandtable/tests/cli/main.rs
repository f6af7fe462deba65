//! The command and the library, tested as their users use them.

mod aim;
mod ants;
mod arena;
mod arena_causes;
mod arena_library;
mod batch;
mod cell_battles;
mod commands;
mod conformance;
mod conformance_lab;
mod declarations;
mod docs;
mod environments;
mod expect;
mod findings;
mod lab;
mod left_out;
mod library;
mod misreading;
mod outputs;
mod reading;
mod report;
mod roster;
mod rts;
mod schema;
mod sheets;
mod statistics;
mod support;
#[cfg(unix)]
mod terminal;
mod toy_game;
mod train;
mod unread;
mod validation;
mod watch;
