//! The settings menu. Each change is saved at once.

use minoline_protocol::text::MAX_NAME;

use super::choice::{Choice, Direction, next_choice};
use super::setting_rows::{Editor, ROWS};
use crate::app::{App, Event};
use crate::config::Config;
use crate::draw::page::{Page, hints};
use crate::error::Result;
use crate::terminal::key::{Key, KeyEvent, Motion};
use crate::terminal::style::Style;

const WIDTH: i32 = 38;
/// Each note below the menu has this many rows.
const NOTE_ROWS: usize = 2;

pub fn settings_menu(app: &mut App) -> Result<()> {
    let mut selected = 0;
    loop {
        draw(app, selected, None)?;

        let Some(choice) = next_choice(app)? else { continue };
        let row = &ROWS[selected];
        match choice {
            Choice::Back => return Ok(()),
            Choice::Move(direction) => selected = direction.wrap(selected, ROWS.len()),
            Choice::Enter if row.editor == Editor::Name => edit_name(app, selected)?,
            Choice::Enter => row.change(&mut app.ui.config, Direction::Next),
            Choice::Change(direction) => row.change(&mut app.ui.config, direction),
            Choice::Other(_) => {}
        }
    }
}

fn edit_name(app: &mut App, selected: usize) -> Result<()> {
    let mut name = app.ui.settings().name.clone();
    loop {
        draw(app, selected, Some(&name))?;

        match app.next_event(None)? {
            Event::Key(event) if event.motion == Motion::Release => {}
            Event::Key(KeyEvent { key: Key::Esc, .. }) => return Ok(()),
            Event::Key(KeyEvent { key: Key::Enter, .. }) => break,
            Event::Key(KeyEvent { key: Key::Backspace, .. }) => {
                name.pop();
            }
            Event::Key(event) => name.extend(event.text),
            Event::Paste(text) => name.push_str(text.lines().next().unwrap_or_default()),
            _ => {}
        }
        name = name.chars().take(MAX_NAME).collect();
    }

    // An empty name removes the setting, which brings the default back.
    let name = name.trim();
    let value = if name.is_empty() { None } else { Some(name) };
    app.ui.config.set(ROWS[selected].place, value);
    Ok(())
}

/// While the name is being edited, `typed_name` is what has been typed so far.
fn draw(app: &mut App, selected: usize, typed_name: Option<&str>) -> Result<()> {
    let keyboard_note = if app.ui.terminal.reports_releases() {
        "Keyboard: kitty protocol. Held keys repeat by these settings"
    } else {
        "Keyboard: basic. Held keys repeat at the system's rate, not by DAS and ARR"
    };
    let key_hints = match typed_name {
        Some(_) => hints(&[("Enter", "keep"), ("Esc", "cancel")]),
        None => hints(&[("↑↓", "move"), ("←→", "change"), ("Enter", "edit"), ("Esc", "back")]),
    };

    app.show(|canvas, theme, config, _| {
        let mut page = Page::titled(theme, "SETTINGS");
        for (index, row) in ROWS.iter().enumerate() {
            let value = match typed_name {
                Some(name) if index == selected => format!("{name}_"),
                _ => row.shown(config),
            };
            page.item(row.label, &value, index == selected, WIDTH);
        }
        page.blank().swatch().blank();

        let columns = canvas.width - 1;
        page.footnote(ROWS[selected].help, columns, NOTE_ROWS, Style::PLAIN);
        page.footnote(keyboard_note, columns, NOTE_ROWS, theme.muted);
        add_not_saved_note(&mut page, config, columns);
        page.draw(canvas, &key_hints);
    })
}

/// Adds a note that says why changes are not saved. If they are, its rows stay blank.
pub fn add_not_saved_note(page: &mut Page, config: &Config, columns: i32) {
    let note = match config.fault() {
        Some(fault) => format!("Not saved: {fault}"),
        None => String::new(),
    };
    page.footnote(&note, columns, NOTE_ROWS, page.theme.bad);
}
