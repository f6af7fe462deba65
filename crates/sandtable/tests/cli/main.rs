//! The command, tested as its users run it.

mod aim;
mod ants;
mod arena;
mod lab;
mod report;
mod rts;
mod support;
mod watch;
