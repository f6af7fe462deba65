//! Records a battle frame by frame, and packs the recording to fit a number of bytes.

mod delta;
mod frames;

use base64::Engine;
use sandtable_core::Diagnostic;

use crate::Highlight;
use frames::Recording;

/// Fewer frames than this no longer show what happened.
const FEWEST_FRAMES: usize = 8;

/// Deflated, and in base 64. `inflate` in `assets/dom.js` undoes it.
pub(crate) fn pack(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6))
}

#[derive(Debug)]
pub(crate) struct PackedRecording {
    /// Changes from frame to frame, as packed JSON. `assets/recording.js` reads it.
    pub(crate) packed: String,
    /// Whether inspections or frames were left out to make it fit.
    pub(crate) is_reduced: bool,
}

impl PackedRecording {
    /// Plays and packs a battle. To fit `room` bytes, it first leaves out the inspections, which say why each piece
    /// acts as it does, and then some of the frames. It returns `None` if even the fewest frames do not fit.
    pub(crate) fn pack(highlight: &Highlight, room: usize) -> Result<Option<Self>, Diagnostic> {
        let mut recording = Recording::record(highlight, room)?;
        let mut is_reduced = false;
        loop {
            let packed = pack(&delta::json(&recording));
            if packed.len() <= room {
                return Ok(Some(Self { packed, is_reduced }));
            }
            is_reduced = true;
            if recording.inspected {
                recording.forget_inspections();
            } else if recording.frames.len() >= 2 * FEWEST_FRAMES {
                recording.thin(packed.len().div_ceil(room.max(1)).min(recording.frames.len() / FEWEST_FRAMES));
            } else {
                return Ok(None);
            }
        }
    }
}
