//! Numbers, vectors and angles in fixed point, so that a shot is the same on every machine.

pub(crate) mod fixed;
pub(crate) mod trigonometry;
