//! A cell made of whole characters. Its edges are a thin block on the right, and an underline.

use super::square::{Fill, Square, ghost_outline};
use crate::config::Block;
use crate::draw::colors::{ANSI_BLACK, ANSI_BRIGHT_WHITE, ANSI_DARK_GREY, BLACK, Theme, WHITE, mix};
use crate::draw::grid::{Pixel, SMALLEST_CELL};
use crate::terminal::abilities::Depth;
use crate::terminal::canvas::Canvas;
use crate::terminal::style::{Color, Style};

const BLANK: &str = "  ";
const RIGHT_EDGE: &str = " ▕";
const BRACKETS: &str = "[]";
const DOT: &str = " ·";
const GHOST: &str = "░░";
const GARBAGE: &str = "##";

/// Where colours cannot be mixed, a light shows from this strength on.
const VISIBLE_LIGHT: f32 = 0.25;

/// How a cell of the smallest size looks. Its text is two columns wide.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub text: &'static str,
    pub style: Style,
}

/// A larger cell repeats the smallest, but has its edges and its dot only once.
pub fn put(canvas: &mut Canvas, corner: Pixel, size: i32, square: Square, theme: &Theme) {
    let look = look(square, theme);
    let filler = if matches!(square.fill, Fill::GhostOnOutline { .. }) { GHOST } else { BLANK };
    let last = size / SMALLEST_CELL - 1;
    for down in 0..=last {
        let style = Style { underline: look.style.underline && down == last, ..look.style };
        for across in 0..=last {
            let is_off_centre = across != last / 2 || down != last / 2;
            let is_left_out = match look.text {
                RIGHT_EDGE => across != last,
                DOT => is_off_centre,
                _ => is_off_centre && matches!(square.fill, Fill::Outline(_) | Fill::GhostOnOutline { .. }),
            };
            let text = if is_left_out { filler } else { look.text };
            canvas.put(corner.x + across * SMALLEST_CELL, corner.y / 2 + down, text, style);
        }
    }
}

pub fn look(square: Square, theme: &Theme) -> Look {
    match theme.depth {
        Depth::TrueColor | Depth::Indexed => in_shades(square, theme),
        Depth::Ansi => in_sixteen_colors(square, theme),
        Depth::None => without_colors(square),
    }
}

fn in_shades(square: Square, theme: &Theme) -> Look {
    let face = square.face(theme);
    let highlight = theme.backdrop.highlight;
    let on_face = |rgb| Style::fg(theme.shade(rgb)).on(theme.shade(face));
    match square.fill {
        Fill::Open => Look { text: BLANK, style: Style::bg(theme.shade(face)) },
        Fill::Empty if theme.has_flat_cells() || !theme.has_thin_lines => {
            Look { text: DOT, style: on_face(mix(face, highlight, 0.25)) }
        }
        Fill::Empty => with_edges(on_face(mix(face, highlight, 0.07)), theme),
        Fill::Ghost(block) => Look { text: GHOST, style: on_face(ghost_outline(block, theme)) },
        Fill::Outline(block) => {
            Look { text: letter_of(block), style: on_face(mix(face, ghost_outline(block, theme), 0.75)) }
        }
        Fill::GhostOnOutline { piece, wanted } => {
            Look { text: letter_in_ghost(wanted), style: on_face(ghost_outline(piece, theme)) }
        }
        Fill::Falling(_) => with_edges(on_face(mix(face, WHITE, 0.7)), theme),
        Fill::Locked(_) | Fill::Sample(_) => with_edges(on_face(mix(face, BLACK, 0.5)), theme),
    }
}

fn in_sixteen_colors(square: Square, theme: &Theme) -> Look {
    let is_lit = square.strength_of_light() >= VISIBLE_LIGHT;
    let in_well = |text, color: Color| Look { text, style: Style::fg(color).on(ANSI_BLACK) };
    match square.fill {
        Fill::Empty | Fill::Open if is_lit => in_well("··", ANSI_BRIGHT_WHITE),
        Fill::Empty => in_well(DOT, ANSI_DARK_GREY),
        Fill::Open => Look { text: BLANK, style: Style::bg(ANSI_BLACK) },
        // A shade of red or blue on black can hardly be seen.
        Fill::Ghost(block) => in_well(BRACKETS, theme.stroke_color(block, 0.0)),
        Fill::Outline(block) => in_well(letter_of(block), theme.stroke_color(block, 0.0)),
        Fill::GhostOnOutline { piece, wanted } => in_well(letter_in_ghost(wanted), theme.stroke_color(piece, 0.0)),
        Fill::Locked(Block::Garbage) if is_lit => in_well(GARBAGE, theme.bad.foreground),
        Fill::Locked(Block::Garbage) => {
            let style = Style::fg(ANSI_BLACK).on(theme.face_color(Block::Garbage));
            if theme.has_thin_lines {
                Look { text: "▒▕", style: style.underlined() }
            } else {
                Look { text: GARBAGE, style }
            }
        }
        Fill::Falling(block) => Look { text: BLANK, style: Style::bg(theme.face_color(block)) },
        Fill::Locked(block) | Fill::Sample(block) => {
            let edges = if is_lit { ANSI_BRIGHT_WHITE } else { ANSI_BLACK };
            with_edges(Style::fg(edges).on(theme.face_color(block)), theme)
        }
    }
}

fn without_colors(square: Square) -> Look {
    let is_lit = square.strength_of_light() >= VISIBLE_LIGHT;
    let text = match square.fill {
        Fill::Empty | Fill::Open if is_lit => "··",
        Fill::Empty => DOT,
        Fill::Open => BLANK,
        Fill::Ghost(_) => GHOST,
        Fill::Outline(block) => letter_of(block),
        Fill::GhostOnOutline { wanted, .. } => letter_in_ghost(wanted),
        Fill::Locked(Block::Garbage) => GARBAGE,
        Fill::Locked(_) | Fill::Falling(_) | Fill::Sample(_) => BRACKETS,
    };
    let is_falling = matches!(square.fill, Fill::Falling(_));
    Look { text, style: Style { bold: is_lit, reverse: is_falling, ..Style::PLAIN } }
}

/// A cell of an outline names its piece, so that it can be read without colours too.
fn letter_of(block: Block) -> &'static str {
    match block {
        Block::I => " I",
        Block::O => " O",
        Block::T => " T",
        Block::J => " J",
        Block::L => " L",
        Block::S => " S",
        Block::Z => " Z",
        Block::Garbage => " +",
    }
}

fn letter_in_ghost(block: Block) -> &'static str {
    match block {
        Block::I => "░I",
        Block::O => "░O",
        Block::T => "░T",
        Block::J => "░J",
        Block::L => "░L",
        Block::S => "░S",
        Block::Z => "░Z",
        Block::Garbage => "░+",
    }
}

/// The foreground of `style` is the colour of the edges.
fn with_edges(style: Style, theme: &Theme) -> Look {
    if theme.has_flat_cells() {
        Look { text: BLANK, style: Style::bg(style.background) }
    } else if theme.has_thin_lines {
        Look { text: RIGHT_EDGE, style: style.underlined() }
    } else {
        Look { text: BRACKETS, style }
    }
}
