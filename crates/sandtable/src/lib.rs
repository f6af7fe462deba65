//! A combat simulator and balance lab: who beats whom, why, and what to change.
