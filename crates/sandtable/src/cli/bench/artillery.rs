//! `bench artillery`.
