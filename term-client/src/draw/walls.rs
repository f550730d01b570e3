//! The walls and the floor, which are also three gauges: of danger, of coming garbage and of the lock delay.

use minoline_protocol::types::{State, Status};

use super::colors::{ANSI_DARK_GREY, mix};
use super::effects::wall_light;
use super::grid::WALL;
use super::scene::Scene;
use crate::config::Block;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::{Color, Style};

/// How near the stack is to the top, with the garbage that is coming.
#[derive(Clone, Copy, PartialEq)]
pub enum Danger {
    None,
    Some,
    High,
}

impl Danger {
    pub fn of(state: &State) -> Self {
        let height = (state.board.rows().len() as u64).saturating_add(pending_garbage(state));
        let percent_full = height.saturating_mul(100) / state.height.max(1);
        match percent_full {
            _ if state.status == Status::Over => Self::None,
            ..70 => Self::None,
            70..85 => Self::Some,
            85.. => Self::High,
        }
    }
}

fn pending_garbage(state: &State) -> u64 {
    match &state.r#match {
        Some(versus) => versus.pending,
        None => state.pending.unwrap_or(0),
    }
}

/// The walls are half blocks, so that they touch the field. `well` includes them.
pub fn draw(canvas: &mut Canvas, well: Rect, scene: Scene) {
    let Scene { state, theme, grid, .. } = scene;
    let danger = Danger::of(state);
    let floor = well.bottom() - WALL;
    let meter_height = grid.height_of(pending_garbage(state).min(grid.rows as u64) as i32);
    // A red meter would be lost in a red wall.
    let meter_block = if danger == Danger::High { Block::O } else { Block::Z };
    // Without colours the walls warn by their shape.
    let warns_by_shape = danger != Danger::None && theme.bad.foreground == Color::Default;
    let (left, right) = if warns_by_shape { ("!", "!") } else { ("▐", "▌") };

    for height in 0..grid.height_of(grid.rows) {
        let y = floor - 1 - height;
        let style = wall_style(2 * height / grid.cell, danger, scene);
        if height < meter_height {
            canvas.put(well.x, y, "█", Style::fg(theme.stroke_color(meter_block, 0.0)));
        } else {
            canvas.put(well.x, y, left, style);
        }
        canvas.put(well.right() - WALL, y, right, style);
    }
    draw_floor(canvas, well, wall_style(0, danger, scene), scene);
}

/// Returns the style of the walls beside row `y` of the field.
fn wall_style(y: i32, danger: Danger, scene: Scene) -> Style {
    let Scene { effects, theme, grid, .. } = scene;
    let (unlit, among_sixteen) = match danger {
        Danger::None => (theme.backdrop.wall, ANSI_DARK_GREY),
        Danger::Some => (theme.rgb(Block::L), theme.face_color(Block::O)),
        Danger::High => (theme.rgb(Block::Z), theme.bad.foreground),
    };
    match wall_light(y, grid.rows, effects, theme) {
        Some(light) if theme.has_shades() => Style::fg(theme.shade(mix(unlit, light.color, light.strength))),
        Some(light) if light.strength > 0.5 => theme.accent,
        _ => Style::fg(theme.color(unlit, among_sixteen)),
    }
}

/// Under a resting piece, a bar shrinks towards the middle as the lock delay runs out.
fn draw_floor(canvas: &mut Canvas, well: Rect, style: Style, scene: Scene) {
    let Scene { effects, theme, .. } = scene;
    let y = well.bottom() - WALL;
    let columns = well.width - 2 * WALL;
    canvas.put(well.x + WALL, y, &"▀".repeat(columns as usize), style);
    if theme.has_thin_lines {
        canvas.put(well.x, y, "▝", style);
        canvas.put(well.right() - WALL, y, "▘", style);
    }

    if let Some(used) = effects.lock_delay_used() {
        let half_of_bar = ((1.0 - used) * columns as f32 / 2.0).ceil() as usize;
        let bar = if theme.has_shades() && theme.has_unicode { "▀▀" } else { "██" };
        canvas.put_centred(well, y, &bar.repeat(half_of_bar), Style::fg(theme.accent.foreground));
    }
}
