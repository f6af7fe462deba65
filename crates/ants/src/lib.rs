//! Internal to sandtable, with no stable API: the tower defence.
