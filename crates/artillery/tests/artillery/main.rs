mod aim;
mod duel;
