//! The page that `?` shows, with all the keys of a screen.

use super::colors::Theme;
use super::page::{Hint, Page, Span, hints};
use super::text::{fit, pad};
use crate::terminal::canvas::{Canvas, width};
use crate::terminal::style::Style;

const GAP: i32 = 3;

/// Draws the keys in one column, and what they do in another.
pub fn draw_key_list(canvas: &mut Canvas, theme: &Theme, keys: &[Hint]) {
    let meaning_width = keys.iter().map(|hint| width(hint.meaning)).max().unwrap_or(0);
    let widest_key = keys.iter().map(|hint| width(&hint.key)).max().unwrap_or(0);
    let key_width = widest_key.min(canvas.width - meaning_width - GAP);

    let mut page = Page::titled(theme, "THE KEYS HERE");
    for hint in keys {
        let key = pad(&fit(&hint.key, key_width), key_width + GAP);
        page.line(vec![Span::new(key, Style::BOLD), Span::new(pad(hint.meaning, meaning_width), Style::PLAIN)]);
    }
    page.draw(canvas, &hints(&[("Any key", "back")]));
}
