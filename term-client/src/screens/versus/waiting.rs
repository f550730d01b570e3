//! The screen that shows while an opponent is not there yet.

use crate::app::App;
use crate::draw::page::{Page, hints};
use crate::error::Result;
use crate::screens::choice::{Choice, KeyUse, next_choice};
use crate::terminal::style::Style;

const KEYS: &[KeyUse] = &[("Esc", "Stop waiting")];

/// Something to type, with the sentence that leads up to it.
pub struct Instruction {
    pub sentence: String,
    pub to_type: String,
}

#[derive(PartialEq)]
pub enum Waited {
    Ready,
    /// The user has gone back instead.
    Cancelled,
}

/// Shows a title and instructions until `is_ready` holds. That is asked again after every event.
pub fn wait_for_opponent(
    app: &mut App,
    title: &str,
    instructions: &[Instruction],
    is_ready: impl Fn(&App) -> bool,
) -> Result<Waited> {
    while !is_ready(app) {
        app.show(|canvas, theme, _, _| {
            let columns = canvas.width - 2;
            let mut page = Page::titled(theme, title);
            for instruction in instructions {
                page.paragraph(&instruction.sentence, columns, theme.muted);
                page.paragraph(&instruction.to_type, columns, Style::PLAIN);
                page.blank();
            }
            page.draw(canvas, &hints(&[("Esc", "back"), ("?", "keys"), ("q", "quit")]));
        })?;

        if next_choice(app, KEYS)? == Some(Choice::Back) {
            return Ok(Waited::Cancelled);
        }
    }
    Ok(Waited::Ready)
}
