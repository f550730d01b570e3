//! The settings menu. Each change is saved at once.

use super::choice::Choice;
use super::handling::handling_page;
use super::notice::recover;
use super::setting_list::{SettingList, add_keyboard_note, add_not_saved_note};
use super::setting_row::{Editor, Row};
use crate::app::App;
use crate::config::MAX_COUNTDOWN_MS;
use crate::draw::page::Page;
use crate::error::Result;

const WIDTH: i32 = 38;

const ROWS: &[Row] = &[
    Row { place: "name", label: "Name", editor: Editor::Name, help: "Shown with your scores and to those who watch" },
    Row {
        place: "handling",
        label: "Handling",
        editor: Editor::HandlingPage,
        help: "How keys repeat, drop and turn, with a field to try it in",
    },
    Row {
        place: "key_preset",
        label: "Key preset",
        editor: Editor::OneOf(&["default", "vim", "wasd"]),
        help: "Keys that you have bound yourself stay on top",
    },
    Row {
        place: "display.theme",
        label: "Theme",
        editor: Editor::OneOf(&["auto", "dark", "light", "colorblind"]),
        help: "Auto asks the terminal for its background",
    },
    Row {
        place: "display.color_depth",
        label: "Colours",
        editor: Editor::OneOf(&["auto", "truecolor", "256", "16", "none"]),
        help: "Change this if the pieces look wrong",
    },
    Row {
        place: "display.cells",
        label: "Cells",
        editor: Editor::OneOf(&["auto", "edged", "flat"]),
        help: "Auto is edged, and flat under Jetris",
    },
    Row { place: "display.ghost", label: "Ghost", editor: Editor::Switch, help: "Show where the piece will land" },
    Row {
        place: "display.effects",
        label: "Effects",
        editor: Editor::Switch,
        help: "Mark drops, clears and garbage with a brief effect",
    },
    Row {
        place: "display.finesse",
        label: "Finesse tips",
        editor: Editor::Switch,
        help: "After a piece that wasted keys, show yours and the fewest",
    },
    Row { place: "display.bell", label: "Bell", editor: Editor::Switch, help: "Gerbtris rings it when lines clear" },
    Row { place: "game.countdown", label: "Countdown", editor: Editor::Switch, help: "Count down before a timed game" },
    Row {
        place: "game.countdown_ms",
        label: "  Length",
        editor: Editor::Milliseconds { step: 250, most: MAX_COUNTDOWN_MS },
        help: "How long the countdown takes from 3 to the first piece",
    },
    Row {
        place: "spectators",
        label: "Spectators",
        editor: Editor::Switch,
        help: "Let `minoline watch` see your games, from the next start",
    },
];

pub fn settings_menu(app: &mut App) -> Result<()> {
    let mut list = SettingList::new(ROWS);
    loop {
        draw(app, &list)?;

        match list.handle_next_event(app)? {
            Some(Choice::Back) => return Ok(()),
            Some(Choice::Enter) => {
                let outcome = handling_page(app);
                recover(app, outcome)?;
            }
            _ => {}
        }
    }
}

fn draw(app: &mut App, list: &SettingList) -> Result<()> {
    let reports_releases = app.ui.terminal.reports_releases();
    app.show(|canvas, theme, config, _| {
        let mut page = Page::titled(theme, "SETTINGS");
        for row in ROWS {
            page.item(row.label, &list.shown(row, config), list.is_selected(row), WIDTH);
        }
        page.swatch().blank();

        let columns = canvas.width - 1;
        list.add_help(&mut page, columns);
        add_keyboard_note(&mut page, reports_releases, columns);
        add_not_saved_note(&mut page, config, columns);
        page.draw(canvas, &list.hints());
    })
}
