//! `bench rts`.
