//! `bench dungeon`.
