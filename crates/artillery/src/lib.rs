//! Internal to sandtable, with no stable API: the artillery duel.
