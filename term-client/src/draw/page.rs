//! Screens made of centred lines of text, such as menus, lists and notices, and the hints below them.

use super::colors::Theme;
use super::large_text::LargeText;
use super::text::{fit, pad, wrap};
use crate::terminal::USUAL_HEIGHT;
use crate::terminal::canvas::{Canvas, Rect, width};
use crate::terminal::style::Style;

/// The width of a menu, which fits the narrowest terminal.
pub const MENU_WIDTH: i32 = 36;

/// One of these stands before the label of each row of a menu.
const SELECTED_MARK: &str = " › ";
const UNSELECTED_MARK: &str = "   ";

/// A stretch of text in one style.
#[derive(Clone)]
pub struct Span {
    text: String,
    style: Style,
}

impl Span {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style }
    }
}

/// Spans that stand side by side.
pub type Line = Vec<Span>;

/// Lines that are added from the top down and then drawn, each centred by itself.
pub struct Page<'a> {
    pub theme: &'a Theme,
    lines: Vec<Line>,
}

impl<'a> Page<'a> {
    pub fn new(theme: &'a Theme) -> Self {
        Self { theme, lines: Vec::new() }
    }

    pub fn titled(theme: &'a Theme, title: &str) -> Self {
        let mut page = Self::new(theme);
        page.text(title, theme.accent).blank();
        page
    }

    pub fn line(&mut self, line: Line) -> &mut Self {
        self.lines.push(line);
        self
    }

    pub fn blank(&mut self) -> &mut Self {
        self.line(Line::new())
    }

    pub fn text(&mut self, text: &str, style: Style) -> &mut Self {
        self.line(vec![Span::new(text, style)])
    }

    /// Adds `text` in large digits of up to `scale`, or plainly if they would take more than `columns`.
    pub fn large(&mut self, text: &str, columns: i32, scale: i32, style: Style) -> &mut Self {
        let Some(large) = LargeText::fitting(text, columns, scale).filter(|_| self.theme.has_unicode) else {
            return self.text(text, style);
        };
        for row in 0..large.height() {
            self.text(&large.row(row), Style::fg(style.foreground));
        }
        self
    }

    /// Adds `text` in as many lines of at most `columns` as it takes.
    pub fn paragraph(&mut self, text: &str, columns: i32, style: Style) -> &mut Self {
        for line in wrap(text, columns) {
            self.text(&line, style);
        }
        self
    }

    /// Adds a paragraph that is cut or filled to exactly `rows` lines, so that the page does not jump.
    pub fn footnote(&mut self, text: &str, columns: i32, rows: usize, style: Style) -> &mut Self {
        let height_after = self.height() + rows;
        self.paragraph(text, columns, style).set_height(height_after)
    }

    /// Adds a line that names keys.
    pub fn keys(&mut self, hints: &[Hint]) -> &mut Self {
        let mut line = Line::new();
        for hint in hints {
            line.push(Span::new(format!(" {} ", hint.key), Style::PLAIN));
            line.push(Span::new(format!("{} ", hint.meaning), self.theme.muted));
        }
        self.line(line)
    }

    /// Returns how many lines have been added.
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    /// Drops the last lines, or adds blank ones, until there are `height`.
    pub fn set_height(&mut self, height: usize) -> &mut Self {
        self.lines.resize(height, Line::new());
        self
    }

    /// Adds a row of a menu, `columns` wide, with the label on the left and the value on the right.
    pub fn item(&mut self, label: &str, value: &str, is_selected: bool, columns: i32) -> &mut Self {
        let mark = if is_selected { SELECTED_MARK } else { UNSELECTED_MARK };
        let label = format!("{mark}{label}");
        // The value has a space on each side.
        let room_for_value = columns - width(&label) - 2;
        let value = format!("{} ", fit(value, room_for_value));
        let label = pad(&label, columns - width(&value));

        if is_selected {
            let bar = self.theme.accent.reversed();
            self.line(vec![Span::new(label, bar), Span::new(value, bar)])
        } else {
            self.line(vec![Span::new(label, Style::PLAIN), Span::new(value, self.theme.muted)])
        }
    }

    /// Draws the page in the middle of `area`. The lines at its end that do not fit are left out.
    pub fn draw_in(&self, canvas: &mut Canvas, area: Rect) {
        let spare_rows = (area.height - self.lines.len() as i32).max(0);
        let top = area.y + spare_rows / 2;
        for (y, line) in (top..area.bottom()).zip(&self.lines) {
            put_line(canvas, area, y, line);
        }
    }

    /// Draws the page in the middle of the screen, with `hints` below it.
    pub fn draw(&self, canvas: &mut Canvas, hints: &[Hint]) {
        // A page keeps its hints in one place unless it needs more rows, with a blank one above the hints.
        let height = (self.lines.len() as i32 + 2).max(USUAL_HEIGHT).min(canvas.height);
        let area = canvas.area().centred(canvas.width, height);
        let above_hints = Rect { height: area.height - 1, ..area };
        self.draw_in(canvas, above_hints);
        put_hints(canvas, self.theme, above_hints.bottom(), hints);
    }
}

/// Puts `line` on row `y`, midway between the sides of `area`.
pub fn put_line(canvas: &mut Canvas, area: Rect, y: i32, line: &[Span]) {
    let line_width = width_of_line(line);
    let mut x = area.centred(line_width, 1).x;
    for span in line {
        x = canvas.put(x, y, &span.text, span.style);
    }
}

/// Returns a bar of `columns` that shows how much of `total` is `done`.
pub fn bar(done: u64, total: u64, columns: i32, theme: &Theme) -> Line {
    let columns = columns.max(0) as usize;
    let filled = columns.min((columns as f64 * done as f64 / total.max(1) as f64) as usize);
    vec![Span::new("━".repeat(filled), theme.accent), Span::new("─".repeat(columns - filled), theme.faint)]
}

pub fn width_of_line(line: &[Span]) -> i32 {
    line.iter().map(|span| width(&span.text)).sum()
}

/// A key and what it does.
pub struct Hint {
    pub key: String,
    pub meaning: &'static str,
}

/// Makes a hint of each pair of a key and what it does.
pub fn hints(pairs: &[(&str, &'static str)]) -> Vec<Hint> {
    pairs.iter().map(|&(key, meaning)| Hint { key: key.into(), meaning }).collect()
}

/// Puts as many of the first hints on row `y` as fit, and always the last, which is the way out.
pub fn put_hints(canvas: &mut Canvas, theme: &Theme, y: i32, hints: &[Hint]) {
    let Some((last, others)) = hints.split_last() else { return };
    // The space before the first hint and the space after the last may fall off the screen.
    let room = canvas.width + 2;

    let mut shown = Vec::new();
    let mut used = hint_width(last);
    for hint in others {
        if used + hint_width(hint) > room {
            break;
        }
        used += hint_width(hint);
        shown.push(hint);
    }
    shown.push(last);

    let mut x = (canvas.width - used) / 2;
    for hint in shown {
        let after_key = canvas.put(x + 1, y, &hint.key, Style::PLAIN);
        canvas.put(after_key + 1, y, hint.meaning, theme.muted);
        x += hint_width(hint);
    }
}

/// A hint has a space before, between and after its two parts.
fn hint_width(hint: &Hint) -> i32 {
    width(&hint.key) + width(hint.meaning) + 3
}

/// Puts `caption` on row `y`, cut to leave room for `hints` after it.
pub fn put_caption(canvas: &mut Canvas, theme: &Theme, y: i32, caption: &str, hints: &[Hint]) {
    let room = canvas.width - hints.iter().map(hint_width).sum::<i32>();
    let mut line = vec![Span::new(fit(caption, room), Style::BOLD)];
    for hint in hints {
        line.push(Span::new(format!("  {} ", hint.key), Style::PLAIN));
        line.push(Span::new(hint.meaning, theme.muted));
    }
    put_line(canvas, canvas.area(), y, &line);
}

/// Lists `hints` at the lower right of a `game` that is drawn already, if it has left room for all of them.
pub fn put_hints_beside(canvas: &mut Canvas, theme: &Theme, game: Rect, hints: &[Hint]) {
    let columns = hints.iter().map(hint_width).max().unwrap_or(0);
    let rows = hints.len() as i32;
    // The last two rows of a game hold its floor and the line of hints.
    let area =
        Rect { x: game.right().min(canvas.width - columns), y: game.bottom() - 2 - rows, width: columns, height: rows };
    let is_free = |y| (area.x..area.right()).all(|x| canvas.shown_at(x, y) == (' ', Style::PLAIN));
    if area.x < 0 || area.y < 0 || !(area.y..area.bottom()).all(is_free) {
        return;
    }

    for (y, hint) in (area.y..).zip(hints) {
        let after_key = canvas.put(area.x + 1, y, &hint.key, Style::PLAIN);
        canvas.put(after_key + 1, y, hint.meaning, theme.muted);
    }
}
