//! Internal to sandtable, with no stable API: the battle royale.
