//! The terminal together with the player's settings, and what any screen may show: a question, a remark, or its keys.

use crate::config::{Config, Settings};
use crate::draw::colors::Theme;
use crate::draw::key_list::draw_key_list;
use crate::draw::page::{Hint, hints};
use crate::draw::text::{key_label, wrap};
use crate::error::Result;
use crate::terminal::canvas::{Canvas, width};
use crate::terminal::key::{Key, KeyEvent, Motion};
use crate::terminal::style::Style;
use crate::terminal::{Gesture, Input, Terminal};

/// The terminal, with the settings that decide how things look on it. A spectator needs no more than this.
pub struct Ui {
    pub terminal: Terminal,
    pub config: Config,
    question: Option<Question>,
    remark: Option<String>,
    key_list: Option<Vec<Hint>>,
}

/// Asks for a key to be pressed a second time.
struct Question {
    key: Key,
    text: String,
}

impl Ui {
    pub fn new(terminal: Terminal, config: Config) -> Self {
        Self { terminal, config, question: None, remark: None, key_list: None }
    }

    pub fn settings(&self) -> &Settings {
        self.config.settings()
    }

    /// Shows what `draw` puts on a blank canvas.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas, &Theme, &Config)) -> Result<()> {
        let theme = Theme::new(self.config.settings(), self.terminal.abilities());
        self.terminal.show(|canvas| {
            match &self.key_list {
                Some(keys) => draw_key_list(canvas, &theme, keys),
                None => draw(canvas, &theme, &self.config),
            }
            if let Some(question) = &self.question {
                replace_hints(canvas, &question.text, theme.accent.reversed());
            } else if let Some(remark) = &self.remark {
                replace_hints(canvas, remark, theme.accent);
            }
        })?;
        Ok(())
    }

    /// Shows `remark` in place of the hints, until the next key or click.
    pub fn tell(&mut self, remark: &str) {
        self.remark = Some(remark.into());
    }

    pub fn has_remark(&self) -> bool {
        self.remark.is_some()
    }

    /// Rings the bell with the next frame, unless the player has turned it off.
    pub fn ring_bell(&mut self) {
        if self.settings().display.bell {
            self.terminal.ring_bell();
        }
    }

    /// Returns the oldest input that the terminal has collected. Any other key says no to a question.
    /// Any key closes the list of keys, and does nothing else.
    pub fn take_input(&mut self) -> Result<Option<Input>> {
        while let Some(input) = self.terminal.take()? {
            if matches!(&input, Input::Mouse(mouse) if mouse.gesture != Gesture::Release) {
                self.remark = None;
                // A click closes the list, and must not paint what lies behind it.
                if self.key_list.take().is_some() {
                    continue;
                }
            }
            if matches!(input, Input::Paste(_)) {
                self.remark = None;
                self.key_list = None;
            }
            let Input::Key(event) = &input else { return Ok(Some(input)) };
            if event.motion == Motion::Release {
                return Ok(Some(input));
            }

            // Shift may be the start of a key such as `?`.
            let is_new_key = event.motion == Motion::Press && !event.key.is_shift();
            self.remark.take_if(|_| is_new_key);
            if self.key_list.is_none() {
                self.question.take_if(|question| is_new_key && question.key != event.key);
                return Ok(Some(input));
            }
            if is_new_key {
                self.key_list = None;
                self.terminal.inputs().spend_all();
            }
        }
        Ok(None)
    }

    /// If `event` is a press of `?`, lists `keys` in place of the screen, and returns true.
    /// The screen goes on running behind the list.
    pub fn list_keys_if_asked(&mut self, event: &KeyEvent, keys: impl FnOnce() -> Vec<Hint>) -> bool {
        if event.typed() != Key::HELP || event.motion != Motion::Press {
            return false;
        }
        self.terminal.inputs().spend(event.key);

        let mut keys = keys();
        keys.extend(hints(&[("Ctrl-Z", "Go to the shell"), ("Ctrl-C", "Quit at once")]));
        self.key_list = Some(keys);
        true
    }

    pub fn close_key_list(&mut self) {
        self.key_list = None;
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

/// Every screen has its hints in its last row. A text of several lines also takes the rows below, or else above.
fn replace_hints(canvas: &mut Canvas, text: &str, style: Style) {
    let mut lines = Vec::new();
    for line in text.lines() {
        if width(line) <= canvas.width { lines.push(line.to_string()) } else { lines.extend(wrap(line, canvas.width)) }
    }

    let first_row = canvas.last_used_row().unwrap_or(0).min(canvas.height - lines.len() as i32).max(0);
    for (row, line) in (first_row..).zip(&lines) {
        canvas.put(0, row, &" ".repeat(canvas.width as usize), Style::PLAIN);
        canvas.put_centred(canvas.area(), row, line, style);
    }
}
