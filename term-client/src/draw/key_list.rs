//! The page that `?` shows, with all the keys of a screen.

use super::colors::Theme;
use super::page::{Hint, Page, Span, hints};
use super::text::{fit, pad};
use crate::terminal::canvas::{Canvas, Rect, width};
use crate::terminal::style::{Color, Style};

const GAP: i32 = 3;
const TITLE: &str = "THE KEYS HERE";
const ROWS_OF_TITLE: i32 = 2;

pub fn draw_key_list(canvas: &mut Canvas, theme: &Theme, keys: &[Hint]) {
    // A list that would not fit with its title does without.
    let has_room_for_title = keys.len() as i32 + ROWS_OF_TITLE < canvas.height;
    let mut page = if has_room_for_title { Page::titled(theme, TITLE) } else { Page::new(theme) };
    add_keys(&mut page, keys, canvas.width).draw(canvas, &hints(&[("Any key", "back")]));
}

/// Draws the list over the right half of the first `rows` rows, where a match shows the opponent.
pub fn draw_key_list_on_the_right(canvas: &mut Canvas, theme: &Theme, keys: &[Hint], rows: i32) {
    let half = Rect { x: canvas.width / 2, y: 0, width: canvas.width - canvas.width / 2, height: rows };
    canvas.fill(half, Color::Default);
    add_keys(&mut Page::titled(theme, TITLE), keys, half.width)
        .blank()
        .text("? closes this", theme.muted)
        .draw_in(canvas, half);
}

/// The keys stand in one column, and what they do in another.
fn add_keys<'a, 'b>(page: &'a mut Page<'b>, keys: &[Hint], columns: i32) -> &'a mut Page<'b> {
    let meaning_width = keys.iter().map(|hint| width(hint.meaning)).max().unwrap_or(0);
    let widest_key = keys.iter().map(|hint| width(&hint.key)).max().unwrap_or(0);
    let key_width = widest_key.min(columns - meaning_width - GAP);

    for hint in keys {
        let key = pad(&fit(&hint.key, key_width), key_width + GAP);
        page.line(vec![Span::new(key, Style::BOLD), Span::new(pad(hint.meaning, meaning_width), Style::PLAIN)]);
    }
    page
}
