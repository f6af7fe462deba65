//! The kinds and the stage, in the form that the engine trusts.

pub(crate) mod kind;
pub(crate) mod stage;
