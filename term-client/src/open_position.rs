//! The text that a practice game was set up from, and which of its pages is open.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use minoline_protocol::messages::Position;
use minoline_protocol::types::State;

/// This is several times as far as undo reaches, since a hold and each cell of a stroke are moments too.
const MOST_MOMENTS: usize = 1000;

/// The text is kept, so that the engine can be asked for its other pages.
#[derive(Clone)]
pub struct OpenPosition {
    pub text: String,
    /// What the engine has read on the present page.
    pub position: Position,
}

impl OpenPosition {
    pub fn has_pages(&self) -> bool {
        self.position.pages > 1
    }

    /// Returns the number of the page and its comment, if there is anything to say.
    pub fn caption(&self) -> Option<String> {
        let Position { page, pages, comment, .. } = &self.position;
        match comment {
            Some(comment) if self.has_pages() => Some(format!("{page}/{pages} {comment}")),
            None if self.has_pages() => Some(format!("Page {page} of {pages}")),
            _ => comment.clone(),
        }
    }
}

/// Remembers what was open at each moment of a game, so that undo, redo and retry bring its page back too.
#[derive(Default)]
pub struct PositionTrail {
    present: Option<Rc<OpenPosition>>,
    moments: VecDeque<Moment>,
}

struct Moment {
    fingerprint: u64,
    open: Option<Rc<OpenPosition>>,
}

impl PositionTrail {
    pub fn present(&self) -> Option<&OpenPosition> {
        self.present.as_deref()
    }

    /// Notes that `state` was set up from `position`.
    pub fn open(&mut self, position: Option<OpenPosition>, state: &State) {
        self.present = position.map(Rc::new);
        self.remember(fingerprint(state));
    }

    /// Returns whether `state` is a return to a moment at which something else was open.
    pub fn follow(&mut self, state: &State) -> bool {
        if !state.editable {
            return false;
        }
        let fingerprint = fingerprint(state);
        let Some(moment) = self.moments.iter().rfind(|moment| moment.fingerprint == fingerprint) else {
            self.remember(fingerprint);
            return false;
        };

        let has_changed = moment.open.as_ref().map(Rc::as_ptr) != self.present.as_ref().map(Rc::as_ptr);
        self.present = moment.open.clone();
        has_changed
    }

    fn remember(&mut self, fingerprint: u64) {
        if self.moments.len() == MOST_MOMENTS {
            self.moments.pop_front();
        }
        self.moments.push_back(Moment { fingerprint, open: self.present.clone() });
    }
}

/// A move of the piece changes none of this.
fn fingerprint(state: &State) -> u64 {
    let piece = state.piece.as_ref().map(|piece| piece.r#type);
    let mut hasher = DefaultHasher::new();
    (state.pieces, &state.board, piece, state.hold, &state.next).hash(&mut hasher);
    hasher.finish()
}
