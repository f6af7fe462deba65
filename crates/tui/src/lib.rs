//! Internal to sandtable, with no stable API: the terminal player.
