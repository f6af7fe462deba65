//! `bench ants`.
