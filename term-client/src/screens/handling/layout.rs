//! Draws the Handling page: the menu and the field side by side, or in a narrow terminal whichever has the keys.

use minoline_protocol::types::State;

use super::rows::ROWS;
use crate::config::Config;
use crate::draw::colors::Theme;
use crate::draw::game::draw_field;
use crate::draw::page::{Hint, Page, put_hints};
use crate::screens::setting_list::{NOTE_ROWS, SettingList, add_keyboard_note, add_not_saved_note};
use crate::terminal::USUAL_HEIGHT;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

/// A narrower terminal has no room for both sides.
const FULL_COLUMNS: i32 = 78;
const FIELD_COLUMNS: i32 = 22;
const MAX_ROW_COLUMNS: i32 = 46;
/// The frames stand in a column of this width, at the right end of each row.
const FRAMES_COLUMNS: usize = 8;
/// The invitation to try the field stands this many rows below its top.
const INVITATION_ROW: i32 = 9;

/// All that the page shows, besides the settings.
pub struct Picture<'a> {
    pub list: &'a SettingList,
    pub state: Option<State>,
    pub field_has_keys: bool,
    pub reports_releases: bool,
    pub hints: Vec<Hint>,
}

pub fn draw_page(canvas: &mut Canvas, theme: &Theme, config: &Config, picture: &Picture) {
    let mut area = canvas.area().centred_above_bottom(canvas.width.min(FULL_COLUMNS), USUAL_HEIGHT);
    area.height -= 1;
    put_hints(canvas, theme, area.bottom(), &picture.hints);

    if area.width == FULL_COLUMNS {
        let menu_area = Rect { width: area.width - FIELD_COLUMNS - 1, ..area };
        let field_area = Rect { x: area.right() - FIELD_COLUMNS, width: FIELD_COLUMNS, ..area };
        draw_menu(canvas, theme, config, picture, menu_area);
        draw_trial(canvas, theme, config, picture, field_area);
    } else if picture.field_has_keys {
        draw_trial(canvas, theme, config, picture, area.centred(FIELD_COLUMNS, area.height));
    } else {
        draw_menu(canvas, theme, config, picture, area);
    }
}

fn draw_menu(canvas: &mut Canvas, theme: &Theme, config: &Config, picture: &Picture, area: Rect) {
    let list = picture.list;
    let mut page = Page::new(theme);
    page.text("HANDLING", if picture.field_has_keys { theme.muted } else { theme.accent }).blank();

    for row in ROWS {
        let is_selected = list.is_selected(row) && !picture.field_has_keys;
        let frames = if is_selected && list.is_typing() { None } else { row.shown_in_frames(config) };
        let value = format!("{}{:>FRAMES_COLUMNS$}", list.shown(row, config), frames.unwrap_or_default());
        page.item(row.label, &value, is_selected, area.width.min(MAX_ROW_COLUMNS));
    }
    page.blank();

    if picture.field_has_keys {
        page.footnote("Your keys now play in the field →", area.width, NOTE_ROWS, theme.accent);
    } else {
        list.add_help(&mut page, area.width);
    }
    page.blank();
    add_keyboard_note(&mut page, picture.reports_releases, area.width);
    add_not_saved_note(&mut page, config, area.width);
    page.draw_in(canvas, area);
}

fn draw_trial(canvas: &mut Canvas, theme: &Theme, config: &Config, picture: &Picture, area: Rect) {
    let Some(state) = &picture.state else { return };
    draw_field(canvas, area.x, area.y, state, theme, &config.settings().display);

    if !picture.field_has_keys && !picture.list.is_typing() {
        canvas.put_centred(area, area.y + INVITATION_ROW, " Tab to try it ", Style::BOLD);
    }
}
