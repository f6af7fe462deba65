//! Internal to sandtable, with no stable API: the maze game.
