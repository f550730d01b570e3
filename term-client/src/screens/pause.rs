//! The pause menu. It hides the board.

use minoline_protocol::commands::{Handling, Resume};
use minoline_protocol::types::GameId;

use super::choice::{Choice, choose};
use super::play::Leave;
use super::{keys, settings};
use crate::app::App;
use crate::config::keys::{Control, Keymap};
use crate::draw::page::{MENU_WIDTH, Page, hints};
use crate::draw::text::time;
use crate::engine::try_call;
use crate::error::{Error, Result};
use crate::terminal::key::{Key, Motion};

#[derive(Clone, Copy)]
enum Item {
    Resume,
    Restart,
    Settings,
    Keys,
    Menu,
    Quit,
}

const ITEMS: [(Item, &str); 6] = [
    (Item::Resume, "Resume"),
    (Item::Restart, "Restart"),
    (Item::Settings, "Settings"),
    (Item::Keys, "Keys"),
    (Item::Menu, "Main menu"),
    (Item::Quit, "Quit"),
];

/// Returns None once the game is resumed.
pub fn pause(app: &mut App, game: GameId) -> Result<Option<Leave>> {
    let Some(state) = app.client.state(game).cloned() else { return Ok(Some(Leave::Menu)) };
    let mut selected = 0;
    loop {
        app.show(|canvas, theme, _, mirror| {
            let mut page = Page::titled(theme, "PAUSED");
            let summary = format!("Score {}   Lines {}   {}", state.score, state.lines, time(state.time_ms, 0));
            let watchers =
                mirror.state(game).and_then(|state| state.watchers).map(|count| format!(", {count} watching"));
            page.text(&format!("{}, {}{}", state.mode, state.rules, watchers.unwrap_or_default()), theme.muted)
                .text(&summary, theme.muted)
                .blank();
            for (at, (_, label)) in ITEMS.iter().enumerate() {
                page.item(label, "", at == selected, MENU_WIDTH - 12);
            }
            match &state.warning {
                Some(warning) => page.blank().paragraph(warning, canvas.width - 2, theme.bad),
                None if state.replay.is_some() && state.r#match.is_none() => {
                    page.blank().text("If you leave, you can continue later", theme.muted)
                }
                None => page.blank().text("If you leave, this game is lost", theme.muted),
            };
            page.draw(canvas, &hints(&[("↑↓", "move"), ("Enter", "choose"), ("Esc", "resume")]));
        })?;

        let Some(key) = app.next_key()? else { continue };
        let control = Keymap::new(app.ui.settings(), &state.rules)
            .control(&key)
            .filter(|_| key.motion == Motion::Press && key.key != Key::Enter);
        let item = match control {
            Some(Control::Pause) => Item::Resume,
            Some(Control::Restart) => Item::Restart,
            Some(Control::Quit) => Item::Quit,
            _ => match choose(&key, &mut selected, ITEMS.len())? {
                Some(Choice::Enter) => ITEMS[selected].0,
                Some(Choice::Back) => Item::Resume,
                _ => continue,
            },
        };
        match item {
            Item::Resume => {
                app.client.send(Some(game), Handling::from(app.ui.settings().handling));
                let is_resumed = try_call(&mut app.client, game, Resume::default())?;
                return Ok((!is_resumed).then_some(Leave::Menu));
            }
            Item::Restart => return Ok(Some(Leave::Restart)),
            Item::Settings => settings::settings(app)?,
            Item::Keys => keys::keys(app, &state.rules)?,
            Item::Menu => return Ok(Some(Leave::Menu)),
            Item::Quit => return Err(Error::Quit),
        }
    }
}
