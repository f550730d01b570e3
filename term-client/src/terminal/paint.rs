//! The fewest bytes, within reason, that turn one canvas into another.

use std::io::Write;

use super::canvas::{COVERED, Canvas, char_width};
use super::style::{Color, Style};

/// Appends to `out`. It starts and ends in the plain style.
pub fn paint(old: &Canvas, new: &Canvas, has_unicode: bool, out: &mut Vec<u8>) {
    let mut changed = new.changes(old);
    // A colour costs more bytes than a move does, so each is set once.
    changed.sort_unstable_by_key(|&at| (new.styles[at], at));
    let (mut style, mut cursor) = (Style::PLAIN, None);
    for at in changed {
        let (character, x, y) = (new.characters[at], at as i32 % new.width, at as i32 / new.width);
        if character == COVERED {
            continue;
        }
        set_style(out, std::mem::replace(&mut style, Style(new.styles[at])), Style(new.styles[at]));
        move_cursor(out, cursor, (x, y));
        let columns = char_width(character);
        if has_unicode || character.is_ascii() {
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        } else {
            out.extend(std::iter::repeat_n(in_ascii(character), columns as usize));
        }
        // Terminals differ on the width of rare characters, and on the cursor in the last column.
        let is_sure = (character.is_ascii() || in_ascii(character) != b'?') && x + 1 < new.width;
        cursor = is_sure.then_some((x + 1, y));
    }
    set_style(out, style, Style::PLAIN);
}

fn in_ascii(c: char) -> u8 {
    match c {
        '─' => b'-',
        '━' => b'=',
        '│' | '┃' => b'|',
        '╭' | '╮' | '╰' | '╯' | '┗' | '┛' => b'+',
        '·' | '…' => b'.',
        '░' => b':',
        '█' => b'#',
        '‹' | '←' => b'<',
        '›' | '→' => b'>',
        '↑' => b'^',
        '↓' => b'v',
        _ => b'?',
    }
}

fn move_cursor(out: &mut Vec<u8>, from: Option<(i32, i32)>, (x, y): (i32, i32)) {
    let _ = match from.map(|(from_x, from_y)| (x - from_x, y - from_y)) {
        Some((dx @ -4..=0, dy @ 0..=1)) => {
            out.extend(std::iter::repeat_n(0x08, -dx as usize).chain(std::iter::repeat_n(b'\n', dy as usize)));
            Ok(())
        }
        Some((dx @ 1.., 0)) => write!(out, "\x1b[{dx}C"),
        _ => write!(out, "\x1b[{};{}H", y + 1, x + 1),
    };
}

fn set_style(out: &mut Vec<u8>, old: Style, new: Style) {
    if old == new {
        return;
    }

    out.extend_from_slice(b"\x1b[0");
    out.extend_from_slice(if new.has(Style::BOLD) { b";1" } else { b"" });
    out.extend_from_slice(if new.has(Style::REVERSE) { b";7" } else { b"" });
    for (color, base) in new.colors().into_iter().zip([30, 40]) {
        let _ = match color {
            Color::Default => Ok(()),
            Color::Ansi(index @ ..8) => write!(out, ";{}", base + index),
            Color::Ansi(index) => write!(out, ";{}", base + 52 + index),
            Color::Indexed(index) => write!(out, ";{};5;{index}", base + 8),
            Color::Rgb([red, green, blue]) => write!(out, ";{};2;{red};{green};{blue}", base + 8),
        };
    }
    out.push(b'm');
}
