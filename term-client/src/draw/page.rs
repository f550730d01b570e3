//! Screens made of lines of text: menus, lists and notices.

use super::text::{fit, pad, wrap};
use super::theme::Theme;
use crate::terminal::canvas::{Canvas, Rect, width};
use crate::terminal::style::Style;

/// The width of a menu, which fits the narrowest terminal.
pub const MENU_WIDTH: i32 = 36;

pub type Line = Vec<(String, Style)>;

/// A key and what it does.
pub type Hint = (String, &'static str);

pub fn hints(pairs: &[(&str, &'static str)]) -> Vec<Hint> {
    pairs.iter().map(|&(key, does)| (key.into(), does)).collect()
}

/// Each line is centred by itself.
pub struct Page<'a> {
    pub theme: &'a Theme,
    pub lines: Vec<Line>,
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
        self.line(Vec::new())
    }

    pub fn text(&mut self, text: &str, style: Style) -> &mut Self {
        self.line(vec![(text.into(), style)])
    }

    pub fn paragraph(&mut self, text: &str, columns: i32, style: Style) -> &mut Self {
        self.lines.extend(wrap(text, columns).into_iter().map(|line| vec![(line, style)]));
        self
    }

    /// As `paragraph`, in exactly `rows` lines, so that what is above it stays where it is.
    pub fn footnote(&mut self, text: &str, columns: i32, rows: usize, style: Style) -> &mut Self {
        let end = self.lines.len() + rows;
        self.paragraph(text, columns, style).lines.resize(end, Vec::new());
        self
    }

    /// A row of a menu, `columns` wide.
    pub fn item(&mut self, label: &str, value: &str, is_selected: bool, columns: i32) -> &mut Self {
        let value = format!("{} ", fit(value, columns - 5 - width(label)));
        let label = pad(&format!("{} {label}", if is_selected { " ›" } else { "  " }), columns - width(&value));
        let bar = self.theme.accent.reversed();
        let (label_style, value_style) = if is_selected { (bar, bar) } else { (Style::PLAIN, self.theme.muted) };
        self.line(vec![(label, label_style), (value, value_style)])
    }

    pub fn draw_in(&self, canvas: &mut Canvas, area: Rect) {
        let top = area.y + ((area.height - self.lines.len() as i32) / 2).max(0);
        for (line, y) in self.lines.iter().zip(top..area.bottom()) {
            put_line(canvas, area, y, line);
        }
    }

    /// In the middle of the screen, with hints below.
    pub fn draw(&self, canvas: &mut Canvas, hints: &[Hint]) {
        let area = canvas.area().centred(canvas.width, crate::terminal::MIN_HEIGHT);
        self.draw_in(canvas, Rect { height: area.height - 1, ..area });
        put_hints(canvas, self.theme, area.bottom() - 1, hints);
    }
}

fn line_width(line: &[(String, Style)]) -> i32 {
    line.iter().map(|(text, _)| width(text)).sum()
}

pub fn put_line(canvas: &mut Canvas, area: Rect, y: i32, line: &[(String, Style)]) {
    line.iter().fold(area.x + (area.width - line_width(line)) / 2, |x, (text, style)| canvas.put(x, y, text, *style));
}

/// As many of the first hints as fit, and always the last.
pub fn put_hints(canvas: &mut Canvas, theme: &Theme, y: i32, hints: &[Hint]) {
    // With a space between key and deed, and one on either side.
    let columns = |(key, does): &Hint| width(key) + width(does) + 3;
    let Some((last, first)) = hints.split_last() else { return };
    let (mut used, mut count) = (columns(last), 0);
    while let Some(more) = first.get(count).map(columns).filter(|more| used + more <= canvas.width + 2) {
        (used, count) = (used + more, count + 1);
    }
    let mut x = (canvas.width - used) / 2;
    for (key, does) in first[..count].iter().chain([last]) {
        x = canvas.put(x + 1, y, key, Style::PLAIN);
        x = canvas.put(x + 1, y, does, theme.muted) + 1;
    }
}
