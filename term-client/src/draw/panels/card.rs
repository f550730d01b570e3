//! A titled card with pieces on it: the hold, or the queue.

use minoline_protocol::types::{Kind, Orientation};

use super::panel::Panel;
use crate::draw::colors::ANSI_BRIGHT_WHITE;
use crate::draw::grid::Pixel;
use crate::draw::scene::Scene;
use crate::draw::tiles::{Fill, Square, put_square};
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::{Color, Style};

const SLOT_HEIGHT: i32 = 2;
/// Slots are this many cells apart.
const SLOT_GAP: i32 = 1;

/// A piece in hold or in the queue.
pub struct Preview {
    pub kind: Kind,
    pub fill: Fill,
}

/// Draws `title` level with the top of the walls, and below it as many pieces as there are `slots`.
/// Returns the first row of the panel below the card.
pub fn put_card(canvas: &mut Canvas, panel: &Panel, title: &str, pieces: &[Preview], slots: i32) -> i32 {
    let scene = panel.scene();
    let Scene { theme, grid, .. } = scene;
    let rows_of_slots = grid.height_of(slots * SLOT_HEIGHT + (slots - 1) * SLOT_GAP);
    let card = Rect {
        x: panel.start_next_to_well(panel.card_width()),
        y: panel.area().y + grid.top_of_walls(),
        width: panel.card_width(),
        height: 1 + 2 * panel.spacing() + rows_of_slots,
    };

    let background = theme.well_color();
    canvas.fill(card, background);
    // The smallest card has no row to spare below its pieces, but it has half of one.
    if panel.spacing() == 0 && theme.has_unicode && background != Color::Default {
        canvas.put(card.x, card.bottom(), &"▀".repeat(card.width as usize), Style::fg(background));
    }
    let title_color = theme.color(theme.backdrop.wall, ANSI_BRIGHT_WHITE);
    canvas.put_centred(card, card.y, title, Style::fg(title_color).on(background));

    if !scene.hides_pieces() {
        let mut top = 2 * (card.y + 1 + panel.spacing());
        for piece in pieces.iter().take(slots as usize) {
            put_preview(canvas, scene, card, top, piece);
            top += grid.pixels_of(SLOT_HEIGHT + SLOT_GAP);
        }
    }
    card.bottom() + 1 - panel.area().y
}

/// Draws a piece as it will appear, midway between the sides of `card`. `top` is the first pixel row of its slot.
fn put_preview(canvas: &mut Canvas, scene: Scene, card: Rect, top: i32, piece: &Preview) {
    let Scene { state, theme, grid, .. } = scene;
    let offsets = piece.kind.offsets(state.next_orientation.unwrap_or(Orientation::North));
    let mut leftmost = 0;
    let mut rightmost = 0;
    let mut lowest = 0;
    for [across, up] in offsets {
        leftmost = leftmost.min(across);
        rightmost = rightmost.max(across);
        lowest = lowest.min(up);
    }

    let left = card.centred(grid.pixels_of((rightmost - leftmost + 1).into()), 0).x;
    for [across, up] in offsets {
        let x = left + grid.pixels_of((across - leftmost).into());
        let y = top + grid.pixels_of(SLOT_HEIGHT - 1 - i32::from(up - lowest));
        put_square(canvas, Pixel { x, y }, grid.cell, Square::new(piece.fill), theme);
    }
}
