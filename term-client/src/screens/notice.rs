//! Something that the user must read before going on.

use minoline_protocol::client::ClientError;

use super::choice::{Choice, KeyUse, next_choice};
use crate::app::App;
use crate::draw::page::{Page, hints};
use crate::error::{Error, Result};
use crate::terminal::style::Style;

/// Longer lines are hard to read.
const MAX_TEXT_WIDTH: i32 = 76;

const KEYS: &[KeyUse] = &[("Enter Esc", "Go on")];

/// Shows a notice until the user dismisses it.
pub fn notice(app: &mut App, title: &str, paragraphs: &[&str]) -> Result<()> {
    loop {
        app.show(|canvas, theme, _, _| {
            let columns = MAX_TEXT_WIDTH.min(canvas.width - 2);
            let mut page = Page::new(theme);
            page.text(title, theme.bad);
            for paragraph in paragraphs {
                page.blank().paragraph(paragraph, columns, Style::PLAIN);
            }
            page.draw(canvas, &hints(&[("Enter", "go on"), ("?", "keys"), ("q", "quit")]));
        })?;

        if let Some(Choice::Enter | Choice::Back) = next_choice(app, KEYS)? {
            return Ok(());
        }
    }
}

/// Takes the outcome of a screen that was opened from another. If it failed in a way that leaves the terminal
/// and the engine usable, this shows the error as a notice, and the user is back where they were.
pub fn recover(app: &mut App, outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(error) if is_recoverable(&error) => notice(app, "That did not work", &[&error.to_string()]),
        outcome => outcome,
    }
}

fn is_recoverable(error: &Error) -> bool {
    matches!(error, Error::Client(ClientError::Refused(_)) | Error::JobFailed(_) | Error::Bot(_) | Error::NotPrivate(_))
}
