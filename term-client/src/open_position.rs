//! The text that a practice game was set up from.

use minoline_protocol::messages::Position;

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
