//! The terminal together with the player's settings, and the question that may stand in place of the hints.

use crate::config::{Config, Settings};
use crate::draw::colors::Theme;
use crate::draw::text::key_label;
use crate::error::Result;
use crate::terminal::canvas::Canvas;
use crate::terminal::key::{Key, KeyEvent, Motion};
use crate::terminal::style::Style;
use crate::terminal::{Input, Terminal};

/// The terminal, with the settings that decide how things look on it. A spectator needs no more than this.
pub struct Ui {
    pub terminal: Terminal,
    pub config: Config,
    question: Option<Question>,
}

/// Asks for a key to be pressed a second time.
struct Question {
    key: Key,
    text: String,
}

impl Ui {
    pub fn new(terminal: Terminal, config: Config) -> Self {
        Self { terminal, config, question: None }
    }

    pub fn settings(&self) -> &Settings {
        self.config.settings()
    }

    /// Shows what `draw` puts on a blank canvas.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas, &Theme, &Config)) -> Result<()> {
        let theme = Theme::new(self.config.settings(), self.terminal.abilities());
        self.terminal.show(|canvas| {
            draw(canvas, &theme, &self.config);
            if let Some(question) = &self.question {
                replace_hints(canvas, &question.text, theme.accent.reversed());
            }
        })?;
        Ok(())
    }

    /// Rings the bell with the next frame, unless the player has turned it off.
    pub fn ring_bell(&mut self) {
        if self.settings().display.bell {
            self.terminal.ring_bell();
        }
    }

    /// Returns the oldest input that the terminal has collected. Any other key says no to a question.
    pub fn take_input(&mut self) -> Result<Option<Input>> {
        let input = self.terminal.take()?;
        if let Some(Input::Key(event)) = &input
            && event.motion == Motion::Press
        {
            self.question.take_if(|question| question.key != event.key);
        }
        Ok(input)
    }

    /// Returns whether this press is the second in a row. After a first, the screen asks for one more, to `purpose`.
    pub fn confirm(&mut self, press: &KeyEvent, purpose: &str) -> bool {
        self.terminal.inputs().spend(press.key);
        if self.question.take().is_some() {
            return true;
        }

        let label = key_label(press.typed(), self.terminal.abilities().has_unicode);
        self.question = Some(Question { key: press.key, text: format!(" Press {label} again to {purpose} ") });
        false
    }

    pub fn withdraw_question(&mut self) {
        self.question = None;
    }
}

/// Every screen has its hints in its last row.
fn replace_hints(canvas: &mut Canvas, text: &str, style: Style) {
    let row = canvas.last_used_row().unwrap_or(0);
    canvas.put(0, row, &" ".repeat(canvas.width as usize), Style::PLAIN);
    canvas.put_centred(canvas.area(), row, text, style);
}
