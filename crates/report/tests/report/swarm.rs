//! A game of pieces that jump about at random, so that its pictures hardly compress.

use sandtable_core::game::Until;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Picture, Piece};
use sandtable_core::{Action, Diagnostic, Ending, Events, Game, GameRules, GameView};
use serde_json::{Value, json};

use crate::samples::HOSTILE;

#[derive(Clone)]
pub(crate) struct Swarm {
    pub(crate) pieces: u32,
    pub(crate) frames: u64,
    pub(crate) frame: u64,
}

impl Swarm {
    pub(crate) fn boxed(pieces: u32, frames: u64) -> Box<dyn Game> {
        Box::new(Self { pieces, frames, frame: 0 })
    }

    pub(crate) fn place(id: u32, frame: u64) -> [i32; 2] {
        let mixed = (frame << 32 | u64::from(id)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        [(mixed >> 52) as i32, (mixed >> 40 & 4095) as i32]
    }
}

impl GameRules for Swarm {
    fn frame(&self) -> u64 {
        self.frame
    }

    fn actors(&self) -> Vec<u32> {
        vec![0]
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        vec![Action::new(actor, "jump")]
    }

    fn state_seen_by(&self, _actor: u32) -> Value {
        Value::Null
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        Some(self.legal_actions(0))
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        if actions != self.legal_actions(0) {
            return Err(Diagnostic::new("unknown order"));
        }
        self.frame += 1;
        events.emit("moved", None, || "all jump".into());
        if self.frame == 3 {
            events.emit("died", Some(0), || format!("{} dies", HOSTILE[3]));
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.frame >= self.frames
    }

    fn outcome(&self, _until: Until) -> Value {
        json!({ "end": if self.is_over() { "tired" } else { "limit" } })
    }

    fn state(&self) -> Option<Value> {
        None
    }

    fn state_hash(&self) -> u64 {
        self.frame
    }
}

impl GameView for Swarm {
    fn picture(&self) -> Picture {
        let piece = |id| Piece { id, name: HOSTILE[0].into(), at: Self::place(id, self.frame), ..Piece::default() };
        Picture {
            layout: Layout::Plane,
            width: 4096,
            height: 4096,
            ground: vec![Mark::tile([i32::from(self.frame >= 5), 0], Ink::Wall)],
            pieces: (u32::from(self.frame >= 3)..self.pieces).map(piece).collect(),
            frame_ms: 42,
            ..Picture::default()
        }
    }

    fn text(&self) -> String {
        String::new()
    }

    fn ending(&self) -> Option<Ending> {
        self.is_over().then(|| Ending::undecided("All are tired."))
    }

    fn inspect(&self, _piece: u32) -> Option<Inspection> {
        Some(Inspection { lines: vec!["wants to jump".into()], marks: Vec::new() })
    }
}
