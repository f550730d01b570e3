//! The line in which the player types the queue and the hold.

use minoline_protocol::codec::MAX_QUEUE;
use minoline_protocol::commands::Edit;
use minoline_protocol::types::{Action, Kind, State};

use crate::draw::colors::Theme;
use crate::draw::page::{Line, Span};
use crate::terminal::key::Key;
use crate::terminal::style::Style;

/// Of a longer queue only the end is shown.
const MOST_LETTERS_SHOWN: usize = 14;
const COLUMNS_FOR_HINTS: i32 = 76;

pub struct PiecesPrompt {
    queue: String,
    /// The piece in play and the previews. If `queue` is this or empty, the game's stays, with what is out of view.
    present_queue: String,
    /// At first a letter replaces the queue, as it does a selected text.
    is_queue_selected: bool,
    hold: Option<Kind>,
    has_hold: bool,
    is_at_hold: bool,
}

impl PiecesPrompt {
    pub fn new(state: &State) -> Self {
        let has_hold = state.actions.contains(&Action::Hold);
        let in_play = state.piece.as_ref().map(|piece| piece.r#type);
        let queue: String = in_play.iter().chain(&state.next).map(|kind| kind.letter()).collect();
        Self {
            present_queue: queue.clone(),
            queue,
            is_queue_selected: true,
            hold: state.hold,
            has_hold,
            is_at_hold: false,
        }
    }

    pub fn handle_key(&mut self, key: Key) {
        match key {
            Key::Tab => self.is_at_hold = self.has_hold && !self.is_at_hold,
            Key::Backspace | Key::Delete if self.is_at_hold => self.hold = None,
            Key::Backspace | Key::Delete => {
                self.is_queue_selected = false;
                self.queue.pop();
            }
            Key::Right => self.is_queue_selected = false,
            Key::Char(letter) => self.type_letter(letter),
            _ => {}
        }
    }

    /// What is no piece's letter is skipped, as are the commas of a pasted queue.
    pub fn type_letter(&mut self, letter: char) {
        let Some(kind) = Kind::from_letter(letter) else { return };
        if self.is_at_hold {
            self.hold = Some(kind);
        } else if self.is_queue_selected {
            self.is_queue_selected = false;
            self.queue = kind.letter().into();
        } else if self.queue.len() < MAX_QUEUE {
            self.queue.push(kind.letter());
        }
    }

    pub fn into_edit(self) -> Edit {
        let mut edit = Edit::default();
        edit.hold = Some(self.hold_text());
        edit.queue = Some(self.queue).filter(|queue| !queue.is_empty() && *queue != self.present_queue);
        edit
    }

    fn hold_text(&self) -> String {
        self.hold.iter().map(|kind| kind.letter()).collect()
    }

    pub fn line(&self, theme: &Theme, columns: i32) -> Line {
        let shown_queue = &self.queue[self.queue.len().saturating_sub(MOST_LETTERS_SHOWN)..];
        let field_style = |is_active| if is_active { theme.accent.reversed() } else { Style::BOLD };

        let mut line = vec![
            Span::new("Queue ", Style::PLAIN),
            Span::new(format!(" {shown_queue:_<MOST_LETTERS_SHOWN$} "), field_style(!self.is_at_hold)),
        ];
        if self.has_hold {
            line.push(Span::new(" Hold ", Style::PLAIN));
            line.push(Span::new(format!(" {:_<1} ", self.hold_text()), field_style(self.is_at_hold)));
        }
        if columns >= COLUMNS_FOR_HINTS {
            line.push(Span::new("  → add  Tab switch  Enter set  Esc cancel", theme.muted));
        }
        line
    }
}
