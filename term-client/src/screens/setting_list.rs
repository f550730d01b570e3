//! A list of settings in a menu: which row is selected, and what is being typed into it.

use minoline_protocol::text::MAX_NAME;

use super::choice::{CHANGE_KEYS, Choice, Direction, KeyUse, MOVE_KEYS, choice_or_key_list};
use super::setting_row::{BadNumber, Editor, Row};
use crate::app::{App, Event};
use crate::config::Config;
use crate::draw::page::{Hint, Page, hints};
use crate::error::Result;
use crate::terminal::key::{Key, KeyEvent, Motion};
use crate::terminal::style::Style;
use crate::ui::Ui;

/// Each note below a list has this many rows.
pub const NOTE_ROWS: usize = 2;
/// This is more than any number with its unit needs.
const MAX_NUMBER_LENGTH: usize = 10;

const KEYS: &[KeyUse] = &[
    (MOVE_KEYS, "Move"),
    (CHANGE_KEYS, "Change the value"),
    ("Enter", "Type, switch or open"),
    ("0 to 9", "Type a number"),
    ("Tab", "Try it, under Handling"),
    ("Esc", "Back"),
];

pub struct SettingList {
    rows: &'static [Row],
    selected: usize,
    /// This is set while a value is typed into the selected row.
    typing: Option<Typing>,
}

struct Typing {
    text: String,
    /// Why Enter has refused the text.
    refusal: Option<BadNumber>,
}

impl SettingList {
    pub fn new(rows: &'static [Row]) -> Self {
        Self { rows, selected: 0, typing: None }
    }

    pub fn selected(&self) -> &'static Row {
        &self.rows[self.selected]
    }

    pub fn is_selected(&self, row: &Row) -> bool {
        row.place == self.selected().place
    }

    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// Waits for an event, acts on it, and saves any change. Returns a choice that the list has no use for.
    pub fn handle_next_event(&mut self, app: &mut App) -> Result<Option<Choice>> {
        match app.next_event(None)? {
            Event::Key(key) if key.motion != Motion::Release => return self.handle_key(&mut app.ui, &key),
            Event::Paste(text) => self.type_characters(text.lines().next().unwrap_or_default().chars()),
            _ => {}
        }
        Ok(None)
    }

    fn handle_key(&mut self, ui: &mut Ui, event: &KeyEvent) -> Result<Option<Choice>> {
        let row = self.selected();
        let starts_a_number = row.editor.is_number() && event.text.is_some_and(|typed| typed.is_ascii_digit());
        if starts_a_number && !self.is_typing() {
            self.start_typing(String::new());
        }
        if self.is_typing() {
            self.type_key(&mut ui.config, event);
            return Ok(None);
        }

        let choice = choice_or_key_list(ui, event, KEYS)?;
        let config = &mut ui.config;
        match choice {
            Some(Choice::Move(direction)) => self.selected = direction.wrap(self.selected, self.rows.len()),
            Some(Choice::Change(direction)) => row.change(config, direction),
            Some(Choice::Enter) if row.editor == Editor::Name => self.start_typing(row.shown(config)),
            Some(Choice::Enter) if row.editor.is_number() => self.start_typing(String::new()),
            Some(Choice::Enter) if row.editor != Editor::HandlingPage => row.change(config, Direction::Next),
            other => return Ok(other),
        }
        Ok(None)
    }

    fn start_typing(&mut self, text: String) {
        self.typing = Some(Typing { text, refusal: None });
    }

    fn type_key(&mut self, config: &mut Config, event: &KeyEvent) {
        let row = self.selected();
        let Some(typing) = &mut self.typing else { return };
        match event.key {
            Key::Esc => self.typing = None,
            // The Enter that has opened the field may still be down.
            Key::Enter if event.motion == Motion::Repeat => {}
            Key::Enter => match row.set_typed(config, &typing.text) {
                Ok(()) => self.typing = None,
                Err(refusal) => *typing = Typing { text: String::new(), refusal: Some(refusal) },
            },
            Key::Backspace => {
                typing.text.pop();
            }
            _ => self.type_characters(event.text),
        }
    }

    fn type_characters(&mut self, characters: impl IntoIterator<Item = char>) {
        let max_length = if self.selected().editor.is_number() { MAX_NUMBER_LENGTH } else { MAX_NAME };
        let Some(typing) = &mut self.typing else { return };
        let room = max_length.saturating_sub(typing.text.chars().count());
        typing.text.extend(characters.into_iter().take(room));
    }

    /// Returns the text at the right end of a row.
    pub fn shown(&self, row: &Row, config: &Config) -> String {
        match &self.typing {
            Some(typing) if self.is_selected(row) => format!("{}_", typing.text),
            _ => row.shown(config),
        }
    }

    /// Adds the note that explains the selected row, or what can be typed into it.
    pub fn add_help(&self, page: &mut Page, columns: i32) {
        let row = self.selected();
        match &self.typing {
            Some(Typing { refusal: Some(refusal), .. }) => {
                page.footnote(&refusal.to_string(), columns, NOTE_ROWS, page.theme.bad)
            }
            Some(_) => page.footnote(row.editor.prompt(), columns, NOTE_ROWS, Style::PLAIN),
            None => page.footnote(row.help, columns, NOTE_ROWS, Style::PLAIN),
        };
    }

    pub fn hints(&self) -> Vec<Hint> {
        if self.is_typing() {
            return hints(&[("Enter", "keep"), ("Esc", "cancel")]);
        }
        match &self.selected().editor {
            Editor::HandlingPage => hints(&[("↑↓", "move"), ("Enter", "open"), ("?", "keys"), ("Esc", "back")]),
            Editor::Name => hints(&[("↑↓", "move"), ("Enter", "type"), ("?", "keys"), ("Esc", "back")]),
            editor if editor.is_number() => {
                hints(&[("←→", "change"), ("Enter", "type"), ("↑↓", "move"), ("?", "keys"), ("Esc", "back")])
            }
            _ => hints(&[("←→", "change"), ("↑↓", "move"), ("?", "keys"), ("Esc", "back")]),
        }
    }
}

/// Adds a note that says whether the terminal can do all that the handling asks for.
pub fn add_keyboard_note(page: &mut Page, reports_releases: bool, columns: i32) {
    let note = if reports_releases {
        "Keyboard: kitty protocol. All handling applies"
    } else {
        "Keyboard: basic. Held keys repeat at the system's rate, not by DAS and ARR"
    };
    page.footnote(note, columns, NOTE_ROWS, page.theme.muted);
}

/// Adds a note that says why changes are not saved. If they are, its rows stay blank.
pub fn add_not_saved_note(page: &mut Page, config: &Config, columns: i32) {
    let note = match config.fault() {
        Some(fault) => format!("Not saved: {fault}"),
        None => String::new(),
    };
    page.footnote(&note, columns, NOTE_ROWS, page.theme.bad);
}
