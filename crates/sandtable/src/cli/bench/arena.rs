//! `bench arena`.
