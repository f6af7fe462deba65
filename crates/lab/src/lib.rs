//! Internal to sandtable, with no stable API: experiments and statistics over any game.
