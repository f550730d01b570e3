//! Finds the cells in which two canvases differ, and queues the commands that repaint them.

use std::io;

use crossterm::cursor::{MoveRight, MoveTo};
use crossterm::queue;
use crossterm::style::{Attribute, Print, SetAttribute, SetBackgroundColor, SetForegroundColor, force_color_output};

use super::canvas::{Canvas, Cell, char_width};
use super::output::SetAnsiColors;
use super::style::{Color, PackedStyle, Style};

/// The characters that a terminal can show.
#[derive(Clone, Copy, PartialEq)]
pub enum Charset {
    Unicode,
    Ascii,
}

#[derive(Clone, Copy, PartialEq)]
struct Position {
    x: i32,
    y: i32,
}

/// A cell that must be repainted.
struct Change {
    position: Position,
    cell: Cell,
}

/// Appends to `out` what makes a terminal that shows `old` show `new`, which has the same size.
/// The terminal must be in the plain style, and is left in it.
pub fn paint(old: &Canvas, new: &Canvas, charset: Charset, out: &mut Vec<u8>) -> io::Result<()> {
    // Crossterm would leave out all colours under NO_COLOR. The styles on a canvas have taken that
    // variable into account already, and the `color_depth` setting may overrule it.
    force_color_output(true);

    let mut changes = changes(old, new);
    // Setting a colour costs more bytes than moving the cursor does, so each style is set only once.
    changes.sort_by_key(|change| change.cell.style);

    let plain = PackedStyle::new(Style::PLAIN);
    let mut style = plain;
    let mut cursor = None;
    for Change { position, cell } in changes {
        if cell.style != style {
            change_style(style.unpack(), cell.style.unpack(), out)?;
            style = cell.style;
        }
        move_cursor(cursor, position, out)?;
        print(cell.character, charset, out)?;
        cursor = cursor_after(cell.character, position, new.width);
    }
    if style != plain {
        set_style(Style::PLAIN, out)?;
    }
    Ok(())
}

/// A step along the row takes half the bytes of a jump.
fn move_cursor(from: Option<Position>, to: Position, out: &mut Vec<u8>) -> io::Result<()> {
    match from {
        Some(from) if from == to => Ok(()),
        Some(from) if from.y == to.y && from.x < to.x => queue!(out, MoveRight((to.x - from.x) as u16)),
        _ => queue!(out, MoveTo(to.x as u16, to.y as u16)),
    }
}

/// Returns the cells of `new` that differ from those of `old`, in reading order.
fn changes(old: &Canvas, new: &Canvas) -> Vec<Change> {
    let mut changes = Vec::new();
    for y in new.touched_rows() {
        for (x, (cell, old_cell)) in new.row(y).iter().zip(old.row(y)).enumerate() {
            // The right half of a wide character is painted along with its left half.
            if cell != old_cell && !cell.is_right_half() {
                changes.push(Change { position: Position { x: x as i32, y }, cell: *cell });
            }
        }
    }
    changes
}

/// Returns where printing `character` at `position` leaves the cursor, or None where terminals differ:
/// on the width of rare characters, and on what follows the last column.
fn cursor_after(character: char, position: Position, screen_width: i32) -> Option<Position> {
    let is_common = character.is_ascii() || ascii_stand_in(character).is_some();
    let next = Position { x: position.x + 1, y: position.y };
    if is_common && next.x < screen_width { Some(next) } else { None }
}

fn print(character: char, charset: Charset, out: &mut Vec<u8>) -> io::Result<()> {
    if charset == Charset::Unicode || character.is_ascii() {
        return queue!(out, Print(character));
    }
    let stand_in = ascii_stand_in(character).unwrap_or('?');
    for _ in 0..char_width(character) {
        queue!(out, Print(stand_in))?;
    }
    Ok(())
}

/// Returns the ASCII character that stands in for one of the game's own lines, blocks and arrows.
fn ascii_stand_in(character: char) -> Option<char> {
    match character {
        '─' => Some('-'),
        '━' | '▀' => Some('='),
        '│' | '┃' | '▐' | '▌' | '▕' => Some('|'),
        '╭' | '╮' | '╰' | '╯' | '▝' | '▘' => Some('+'),
        '·' | '…' => Some('.'),
        '░' => Some(':'),
        '█' | '▒' => Some('#'),
        '▄' => Some('_'),
        '●' | '•' => Some('*'),
        '○' => Some('o'),
        '‹' | '←' => Some('<'),
        '›' | '→' => Some('>'),
        '↑' => Some('^'),
        '↓' => Some('v'),
        _ => None,
    }
}

/// The cells come sorted by their background, so often the foreground is all that changes.
fn change_style(old: Style, new: Style, out: &mut Vec<u8>) -> io::Result<()> {
    let is_otherwise_alike = Style { foreground: new.foreground, ..old } == new;
    match extended_color(new.foreground) {
        Some(color) if is_otherwise_alike => queue!(out, SetForegroundColor(color)),
        _ => set_style(new, out),
    }
}

/// Resets the terminal's style, and then sets whatever in `style` is not plain.
fn set_style(style: Style, out: &mut Vec<u8>) -> io::Result<()> {
    let Style { foreground, background, bold, reverse, underline } = style;
    queue!(out, SetAttribute(Attribute::Reset))?;
    if bold {
        queue!(out, SetAttribute(Attribute::Bold))?;
    }
    if reverse {
        queue!(out, SetAttribute(Attribute::Reverse))?;
    }
    if underline {
        queue!(out, SetAttribute(Attribute::Underlined))?;
    }
    if matches!(foreground, Color::Ansi(_)) || matches!(background, Color::Ansi(_)) {
        queue!(out, SetAnsiColors { foreground, background })?;
    }
    if let Some(color) = extended_color(foreground) {
        queue!(out, SetForegroundColor(color))?;
    }
    if let Some(color) = extended_color(background) {
        queue!(out, SetBackgroundColor(color))?;
    }
    Ok(())
}

/// Returns crossterm's form of a colour, or None for the default and the terminal's own sixteen.
fn extended_color(color: Color) -> Option<crossterm::style::Color> {
    match color {
        Color::Default | Color::Ansi(_) => None,
        Color::Indexed(index) => Some(crossterm::style::Color::AnsiValue(index)),
        Color::Rgb([r, g, b]) => Some(crossterm::style::Color::Rgb { r, g, b }),
    }
}
