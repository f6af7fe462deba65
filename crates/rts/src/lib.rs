//! Internal to sandtable, with no stable API: the real-time skirmish and its bot.
