//! A cell made of pixels, lit from the top left.

use minoline_protocol::types::Rgb;

use super::square::{Fill, Square, ghost_outline};
use crate::draw::colors::{BLACK, Theme, WHITE, mix};
use crate::draw::grid::Pixel;
use crate::terminal::canvas::Canvas;

/// The colours of a cell, from its top left corner over its face to its bottom right corner.
type Shades = [Rgb; 5];

pub fn put(canvas: &mut Canvas, corner: Pixel, size: i32, square: Square, theme: &Theme) {
    let shades = shades(square, is_on_dark_square(corner, size), theme).map(|rgb| theme.shade(rgb));
    for down in 0..size {
        for across in 0..size {
            let shade = side(across, size) + side(down, size);
            canvas.put_pixel(corner.x + across, corner.y + down, shades[shade]);
        }
    }

    if let Fill::Outline(wanted) | Fill::GhostOnOutline { wanted, .. } = square.fill {
        put_mark(canvas, corner, size, mix(square.face(theme), ghost_outline(wanted, theme), 0.5), theme);
    }
}

/// A ghost is bright at its edges, so a cell of an outline has a mark in its middle, and both can show.
fn put_mark(canvas: &mut Canvas, corner: Pixel, size: i32, mark: Rgb, theme: &Theme) {
    let margin = (size + 1) / 3;
    let color = theme.shade(mark);
    for down in margin..size - margin {
        for across in margin..size - margin {
            canvas.put_pixel(corner.x + across, corner.y + down, color);
        }
    }
}

const LIT_SIDE: usize = 0;
const FACE: usize = 1;
const SHADED_SIDE: usize = 2;

fn side(offset: i32, size: i32) -> usize {
    if offset == 0 {
        LIT_SIDE
    } else if offset == size - 1 {
        SHADED_SIDE
    } else {
        FACE
    }
}

/// The empty cells form a chequerboard, which stands in for the lines of a grid.
fn is_on_dark_square(corner: Pixel, size: i32) -> bool {
    (corner.x.div_euclid(size) + corner.y.div_euclid(size)) % 2 == 0
}

fn shades(square: Square, is_on_dark_square: bool, theme: &Theme) -> Shades {
    let face = square.face(theme);
    match square.fill {
        Fill::Empty if !is_on_dark_square => [mix(face, theme.backdrop.highlight, 0.03); 5],
        Fill::Empty | Fill::Open | Fill::Outline(_) => [face; 5],
        // A ghost is a pane of glass, which catches the light at its edges.
        Fill::Ghost(block) | Fill::GhostOnOutline { piece: block, .. } => {
            [0.48, 0.28, 0.1, 0.1, 0.1].map(|share| mix(face, ghost_outline(block, theme), share))
        }
        _ if theme.has_flat_cells() => [face; 5],
        Fill::Falling(_) => bevel(face, 0.42, 0.18),
        Fill::Locked(_) | Fill::Sample(_) => bevel(face, 0.2, 0.28),
    }
}

/// The lit sides get a share of white, and the shaded ones a share of black. The corners get half as much again.
fn bevel(face: Rgb, white: f32, black: f32) -> Shades {
    [
        mix(face, WHITE, 1.5 * white),
        mix(face, WHITE, white),
        face,
        mix(face, BLACK, black),
        mix(face, BLACK, 1.5 * black),
    ]
}
