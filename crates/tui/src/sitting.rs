//! One game after another: edits, new games, and the way back to what they replaced.

use std::collections::VecDeque;

use sandtable_core::controls::Input;
use sandtable_core::game::is_left_to_chance;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Document, Game, Scenario, Step};
use serde_json::Value;

use crate::Exit;
use crate::player::{Goal, Player};
use crate::prompt::Prompt;

const UNDONE_EDITS: usize = 200;

/// The scenario before each edit, with the game that holds the cursor of that time.
type Edits = VecDeque<(Document, Box<dyn Game>)>;

/// What outlasts one game.
pub(crate) struct Sitting {
    /// Whether another seed gives another game.
    pub(crate) is_chancy: bool,
    pub(crate) has_menu: bool,
    /// Whether an undo has brought this game back, and nothing has been done in it since.
    pub(crate) is_restored: bool,
    next_seed: fn(u64) -> u64,
    before_edits: Edits,
    earlier: Vec<EarlierGame>,
}

/// A game that a new one has replaced.
struct EarlierGame {
    document: Document,
    steps: Vec<Step>,
    before_edits: Edits,
    unsaved_moves: bool,
}

/// A way to leave the present game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leaving {
    Quit,
    Menu,
    NewGame,
    SameGame,
}

impl Sitting {
    pub(crate) fn new(scenario: &dyn Scenario) -> Self {
        Self {
            is_chancy: is_left_to_chance(scenario),
            has_menu: false,
            is_restored: false,
            next_seed: |seed| seed.wrapping_add(1),
            before_edits: Edits::new(),
            earlier: Vec::new(),
        }
    }
}

impl Player {
    /// `next_seed` gives the seed of each new game, from that of the last. Otherwise they are counted up.
    pub fn draw_seeds(&mut self, next_seed: fn(u64) -> u64) {
        self.sitting.next_seed = next_seed;
    }

    /// Offers a key that leaves with [`Exit::Menu`].
    pub fn offer_menu(&mut self) {
        self.sitting.has_menu = true;
    }

    /// Each battle that has been played, from the first. One with no steps counts only if there is no other.
    pub fn battles(&self) -> impl Iterator<Item = (&Document, &[Step])> {
        let earlier = self.sitting.earlier.iter().filter(|game| !game.steps.is_empty());
        let present = Some(self.battle()).filter(|(_, steps)| !steps.is_empty() || earlier.clone().count() == 0);
        earlier.map(|game| (&game.document, &game.steps[..])).chain(present)
    }

    /// Leaves, unless an edit or an unfinished game would be lost. Then it asks first.
    pub(crate) fn ask_to_leave(&mut self, leaving: Leaving) {
        let loses_edits = self.unsaved_edits && matches!(leaving, Leaving::Quit | Leaving::Menu);
        if loses_edits || (self.unsaved_moves && !self.is_finished()) {
            self.prompt = Some(Prompt::Leave(leaving));
        } else {
            self.leave(leaving);
        }
    }

    pub(crate) fn leave(&mut self, leaving: Leaving) {
        let seed = self.document.seed();
        let started = match leaving {
            Leaving::Quit => return self.exit = Some(Exit::Quit),
            Leaving::Menu => return self.exit = Some(Exit::Menu),
            Leaving::NewGame if self.sitting.is_chancy => self.start_again(Some((self.sitting.next_seed)(seed))),
            Leaving::NewGame | Leaving::SameGame => self.start_again(None),
        };
        started.unwrap_or_else(|diagnostic| self.warn(diagnostic));
    }

    fn start_again(&mut self, seed: Option<u64>) -> Result<(), Diagnostic> {
        let mut document = self.document.clone();
        if let Some(seed) = seed {
            document.set_seed(seed);
        }
        let game = start(&document)?;
        if seed.is_some() || !self.timeline.steps().is_empty() {
            self.sitting.earlier.push(EarlierGame {
                document: self.document.clone(),
                steps: self.timeline.steps().to_vec(),
                before_edits: std::mem::take(&mut self.sitting.before_edits),
                unsaved_moves: self.unsaved_moves,
            });
            self.hint("A new game. u brings the last one back.");
        }
        self.open_another(document, game, Vec::new());
        Ok(())
    }

    fn open_another(&mut self, document: Document, game: Box<dyn Game>, steps: Vec<Step>) {
        self.saved.clear();
        self.store.forget_battle();
        self.sitting.is_restored = !steps.is_empty();
        self.open(document, game, steps);
    }

    /// Starts again from the scenario with these fields replaced.
    pub(crate) fn edit(&mut self, fields: Vec<(&str, Value)>, inputs: Vec<Input>) -> Result<(), Diagnostic> {
        let mut file = self.document.file();
        for (name, value) in fields {
            file[name] = value;
        }
        let document = Document::new(self.document.game(), file)?;
        let mut game = start(&document)?;
        for input in inputs {
            game.press(input);
        }
        if self.timeline.position() == 0 {
            if self.sitting.before_edits.len() == UNDONE_EDITS {
                self.sitting.before_edits.pop_front();
            }
            self.sitting.before_edits.push_back((self.document.clone(), self.timeline.game().boxed_clone()));
        }
        self.open(document, game, Vec::new());
        self.unsaved_edits = true;
        Ok(())
    }

    /// Takes back the last move, or else the last edit, or else the start of a new game.
    pub(crate) fn undo(&mut self) {
        if !std::mem::take(&mut self.queued).is_empty() {
            self.hint("The orders of this pause are taken back.");
        } else if self.timeline.last_move().is_some() {
            // An editor's one move starts its battle, and the same battle can be started again.
            let has_moves = self.briefing.as_ref().is_none_or(|briefing| briefing.is_contest);
            if has_moves && (self.sitting.is_restored || !self.timeline.is_at_end()) {
                self.prompt = Some(Prompt::Undo);
            } else {
                self.undo_move();
            }
        } else if !self.timeline.is_at_end() && self.unsaved_moves {
            self.hint("Nothing to undo before this.");
        } else if let Some((document, game)) = self.sitting.before_edits.pop_back() {
            self.open(document, game, Vec::new());
            self.unsaved_edits = true;
        } else if let Some(earlier) = self.sitting.earlier.pop() {
            match start(&earlier.document) {
                Ok(game) => self.open_another(earlier.document, game, earlier.steps),
                Err(diagnostic) => return self.warn(diagnostic),
            }
            (self.sitting.before_edits, self.unsaved_moves) = (earlier.before_edits, earlier.unsaved_moves);
            self.hint("This is the game before.");
        } else {
            self.hint("Nothing to undo.");
        }
    }

    pub(crate) fn undo_move(&mut self) {
        self.sitting.is_restored = false;
        if let Some(position) = self.timeline.last_move() {
            self.jump(Goal::Undo(position));
        }
    }
}

fn start(document: &Document) -> Result<Box<dyn Game>, Diagnostic> {
    document.load()?.start(document.seed(), Controller::Person)
}
