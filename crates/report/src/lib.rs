//! Internal to sandtable, with no stable API: results and replays as text, CSV and one offline page.
