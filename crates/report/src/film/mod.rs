//! A battle's pictures, packed to fit a number of bytes.

mod delta;
mod reel;

use base64::Engine;
use sandtable_core::Diagnostic;

use crate::Clip;
use reel::Reel;

/// Fewer frames than this no longer show what happened.
const FEWEST_FRAMES: usize = 8;

#[derive(Debug)]
pub(crate) struct Film {
    /// Changes from frame to frame, as JSON, deflated, in base 64. `assets/film.js` reads it.
    pub(crate) packed: String,
    /// Whether more room would have made it better.
    pub(crate) squeezed: bool,
}

impl Film {
    /// Plays the clip. To fit `room`, it first gives up what each piece is thinking, then frames, and at last itself.
    pub(crate) fn shoot(clip: &Clip, room: usize) -> Result<Option<Self>, Diagnostic> {
        let mut reel = Reel::record(clip, room)?;
        let mut squeezed = false;
        loop {
            let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&delta::json(&reel), 6);
            let packed = base64::engine::general_purpose::STANDARD.encode(deflated);
            if packed.len() <= room {
                return Ok(Some(Self { packed, squeezed }));
            }
            squeezed = true;
            if reel.inspected {
                reel.forget_inspections();
            } else if reel.shots.len() >= 2 * FEWEST_FRAMES {
                reel.thin(packed.len().div_ceil(room.max(1)).min(reel.shots.len() / FEWEST_FRAMES));
            } else {
                return Ok(None);
            }
        }
    }
}
