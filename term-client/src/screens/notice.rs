//! Something that the user must read before going on.

use minoline_protocol::client::ClientError;

use super::choice::Choice;
use crate::app::App;
use crate::draw::page::{Page, hints};
use crate::error::{Error, Result};
use crate::terminal::style::Style;

pub fn notice(app: &mut App, title: &str, paragraphs: &[&str]) -> Result<()> {
    loop {
        app.show(|canvas, theme, _, _| {
            let mut page = Page::new(theme);
            page.text(title, theme.bad);
            for paragraph in paragraphs {
                page.blank().paragraph(paragraph, (canvas.width - 2).min(76), Style::PLAIN);
            }
            page.draw(canvas, &hints(&[("Enter", "go on"), ("q", "quit")]));
        })?;
        if let Some(Choice::Enter | Choice::Back) = app.next_choice(&mut 0, 1)? {
            return Ok(());
        }
    }
}

/// Runs a screen that was opened from a menu. If it cannot start, the menu is still there.
pub fn from_menu(app: &mut App, screen: impl FnOnce(&mut App) -> Result<()>) -> Result<()> {
    match screen(app) {
        Err(error @ (Error::Client(ClientError::Refused(_)) | Error::Bot(_) | Error::NotPrivate(_))) => {
            notice(app, "That did not work", &[&error.to_string()])
        }
        result => result,
    }
}
