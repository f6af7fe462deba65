//! The command and the library, tested as their users use them.

mod aim;
mod ants;
mod arena;
mod arena_library;
mod batch;
mod cell_battles;
mod commands;
mod conformance;
<<<<<<< HEAD
mod declarations;
=======
mod conformance_lab;
>>>>>>> 4084043 (wip)
mod docs;
mod environments;
mod expect;
mod findings;
mod lab;
mod left_out;
mod library;
mod outputs;
mod misreading;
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
mod unread;
mod validation;
mod watch;
