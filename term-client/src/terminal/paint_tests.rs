//! Checks in an emulated terminal that painting one canvas over another gives the second.

use std::num::NonZeroU16;

use super::canvas::Canvas;
use super::paint::{Charset, paint};
use super::style::{Color, Style};

const WIDTH: i32 = 12;
const HEIGHT: i32 = 3;

/// Returns a canvas with one text on its top row.
fn canvas_with(x: i32, text: &str, style: Style) -> Canvas {
    let mut canvas = Canvas::blank(WIDTH, HEIGHT);
    canvas.put(x, 0, text, style);
    canvas
}

fn blank() -> Canvas {
    Canvas::blank(WIDTH, HEIGHT)
}

fn painted(old: &Canvas, new: &Canvas, charset: Charset) -> String {
    let mut out = Vec::new();
    paint(old, new, charset, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn emulator() -> vt100::Parser {
    let rows = NonZeroU16::new(HEIGHT as u16).unwrap();
    let columns = NonZeroU16::new(WIDTH as u16).unwrap();
    vt100::Parser::new(rows, columns, 0)
}

fn emulated(color: Color) -> vt100::Color {
    match color {
        Color::Default => vt100::Color::Default,
        Color::Ansi(index) | Color::Indexed(index) => vt100::Color::Idx(index),
        Color::Rgb([red, green, blue]) => vt100::Color::Rgb(red, green, blue),
    }
}

fn assert_shows(screen: &vt100::Screen, canvas: &Canvas) {
    for y in 0..HEIGHT {
        for (x, expected) in canvas.row(y).iter().enumerate() {
            let shown = screen.cell(y as u16, x as u16).unwrap();
            let place = format!("column {x} of row {y} in {:?}", screen.contents());
            assert_eq!(shown.is_wide_continuation(), expected.is_right_half(), "{place}");
            if expected.is_right_half() {
                continue;
            }
            let text = if shown.has_contents() { shown.contents() } else { " " };
            assert_eq!(text, expected.character.to_string(), "{place}");
            assert_eq!(shown.fgcolor(), emulated(expected.style.unpack().foreground), "{place}");
            assert_eq!(shown.bgcolor(), emulated(expected.style.unpack().background), "{place}");
            assert_eq!(shown.bold(), expected.style.unpack().bold, "{place}");
            assert_eq!(shown.inverse(), expected.style.unpack().reverse, "{place}");
            assert_eq!(shown.underline(), expected.style.unpack().underline, "{place}");
        }
    }
}

/// Paints each of the canvases over each of the others, and checks every cell and the style that is left.
fn check_every_pair(canvases: &[Canvas]) {
    let plain_style = emulator().screen().attributes_formatted();
    for old in canvases {
        for new in canvases {
            let mut terminal = emulator();
            terminal.process(painted(&blank(), old, Charset::Unicode).as_bytes());
            terminal.process(painted(old, new, Charset::Unicode).as_bytes());
            assert_shows(terminal.screen(), new);
            assert_eq!(terminal.screen().attributes_formatted(), plain_style);
        }
    }
}

#[test]
fn colours_of_every_depth_replace_each_other() {
    let colors = [Color::Default, Color::Ansi(0), Color::Ansi(15), Color::Indexed(208), Color::Rgb([1, 2, 3])];
    let mut canvases = Vec::new();
    for foreground in colors {
        for background in colors {
            canvases.push(canvas_with(1, "a b", Style { foreground, background, ..Style::PLAIN }));
        }
    }
    check_every_pair(&canvases);
}

#[test]
fn attributes_do_not_leak_into_other_cells() {
    let styles = [Style::PLAIN, Style::BOLD, Style::PLAIN.reversed(), Style::fg(Color::Ansi(1)).bold().underlined()];
    let mut canvases = Vec::new();
    for outer in styles {
        for inner in styles {
            let mut canvas = canvas_with(0, "one two six", outer);
            canvas.put(4, 0, "two", inner);
            canvases.push(canvas);
        }
    }
    check_every_pair(&canvases);
}

#[test]
fn wide_characters_replace_and_cut_each_other() {
    let mut canvases = vec![blank(), canvas_with(0, "abcdefg", Style::PLAIN)];
    for x in 0..3 {
        canvases.push(canvas_with(x, "日本a語", Style::PLAIN));
        let mut cut = canvas_with(0, "日本語", Style::bg(Color::Indexed(17)));
        cut.put(x, 0, "x字", Style::BOLD);
        canvases.push(cut);
    }
    check_every_pair(&canvases);
}

#[test]
fn the_last_column_neither_wraps_nor_scrolls() {
    let mut canvases = vec![blank()];
    for text in ["abcdefghijklmn", "━━━━━━━━━━━━", "abcdefghij日", "abcdefghijk日"] {
        let mut canvas = blank();
        for y in 0..HEIGHT {
            canvas.put(0, y, text, Style::PLAIN.reversed());
        }
        canvases.push(canvas);
    }
    check_every_pair(&canvases);
}

#[test]
fn an_unchanged_canvas_takes_no_bytes() {
    let canvas = canvas_with(0, "same 日", Style::BOLD);
    assert_eq!(painted(&canvas, &canvas, Charset::Unicode), "");
}

#[test]
fn the_sixteen_colours_are_set_by_their_own_codes() {
    let style = Style { foreground: Color::Ansi(9), background: Color::Ansi(5), ..Style::PLAIN };
    let output = painted(&blank(), &canvas_with(0, "a", style), Charset::Unicode);
    assert!(output.contains("\x1b[91;45m") && !output.contains("8;5;"), "{output:?}");
}

#[test]
fn without_unicode_every_character_has_a_stand_in_of_its_width() {
    let output = painted(&blank(), &canvas_with(0, "┃░日é←a", Style::PLAIN), Charset::Ascii);
    let mut terminal = emulator();
    terminal.process(output.as_bytes());
    assert_shows(terminal.screen(), &canvas_with(0, "|:???<a", Style::PLAIN));
}

#[test]
fn control_characters_are_painted_as_question_marks() {
    let output = painted(&blank(), &canvas_with(0, "a\x1b[2J\0\u{202e}", Style::PLAIN), Charset::Unicode);
    let mut terminal = emulator();
    terminal.process(output.as_bytes());
    assert_shows(terminal.screen(), &canvas_with(0, "a?[2J??", Style::PLAIN));
}
