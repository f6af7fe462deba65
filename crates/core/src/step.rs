//! A battle as a list of steps, which is what a replay stores and what the player winds through.

use crate::Action;

/// The actions of one step, and the frame that it led to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub frame: u64,
    pub actions: Vec<Action>,
}
