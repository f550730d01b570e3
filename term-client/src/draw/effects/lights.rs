//! The light that effects throw on the cells and the walls.

use minoline_protocol::types::{Cells, Rgb};

use super::animation::{Animation, Effect, Feat};
use super::running::Effects;
use crate::config::Block;
use crate::draw::colors::{Theme, WHITE, mix};
use crate::draw::squares::Squares;
use crate::draw::tiles::{Fill, Light};

/// A trail is never longer than this many rows.
const LONGEST_TRAIL: u64 = 9;
/// The light of a clear runs from the middle to the walls in this many seconds.
const SWEEP_SECONDS: f32 = 0.3;
/// The light that climbs the walls at a new level reaches this many rows up and down.
const BAND_ROWS: f32 = 4.0;

pub fn add_lights(squares: &mut Squares, effects: &Effects, theme: &Theme) {
    for animation in effects.animations() {
        let left = 1.0 - animation.progress();
        match &animation.effect {
            Effect::Trail { cells, rows, block } => light_trail(squares, *cells, *rows, theme.rgb(*block), left),
            Effect::Lock(cells) => {
                for [x, y] in *cells {
                    squares.add_light(x.into(), y.into(), Light { color: WHITE, strength: 0.6 * left });
                }
            }
            Effect::Clear { rows, feat } => {
                for &y in rows {
                    light_cleared_row(squares, y.into(), feat_color(*feat, theme), animation);
                }
            }
            Effect::Garbage(rows) => light_garbage(squares, *rows, theme.rgb(Block::Z), left),
            Effect::Level(_) | Effect::Threat | Effect::Confetti => {}
        }
    }
}

/// The trail is brightest next to the piece, and shrinks towards it.
fn light_trail(squares: &mut Squares, cells: Cells, rows: u64, color: Rgb, left: f32) {
    let length = rows.min(LONGEST_TRAIL) as i32;
    for [x, y] in cells {
        for distance in 1..=length {
            let strength = 0.4 * (left - (distance - 1) as f32 / length as f32);
            let above = i32::from(y) + distance;
            if squares.is_empty(x.into(), above) {
                squares.add_light(x.into(), above, Light { color, strength });
            }
        }
    }
}

fn light_cleared_row(squares: &mut Squares, y: i32, color: Rgb, animation: &Animation) {
    let columns = squares.grid().columns;
    let swept = animation.seconds() / SWEEP_SECONDS;
    for x in 0..columns {
        let from_middle = ((2 * x + 1 - columns) as f32 / columns as f32).abs();
        // The stack has already fallen into these rows, and must keep its colours.
        let brightness = if squares.is_empty(x, y) { 0.8 } else { 0.35 };
        let strength = brightness * (1.0 - swept) * (1.0 - (from_middle - swept).abs());
        if swept < 1.0 {
            squares.add_light(x, y, Light { color, strength });
        }
    }
}

fn light_garbage(squares: &mut Squares, rows: u64, color: Rgb, left: f32) {
    let grid = squares.grid();
    for y in 0..rows.min(grid.rows as u64) as i32 {
        for x in 0..grid.columns {
            if squares.get(x, y).is_some_and(|square| square.fill == Fill::Locked(Block::Garbage)) {
                squares.add_light(x, y, Light { color, strength: 0.6 * left });
            }
        }
    }
}

/// Returns the strongest light on the walls beside row `y` of `rows`.
pub fn wall_light(y: i32, rows: i32, effects: &Effects, theme: &Theme) -> Option<Light> {
    let mut strongest: Option<Light> = None;
    for animation in effects.animations() {
        let left = 1.0 - animation.progress();
        let light = match &animation.effect {
            Effect::Clear { rows, feat } if *feat != Feat::None || rows.contains(&(y as u8)) => {
                Light { color: feat_color(*feat, theme), strength: left }
            }
            Effect::Level(_) => {
                let band = animation.progress() * (rows as f32 + BAND_ROWS);
                Light { color: theme.rgb(Block::S), strength: 1.0 - (y as f32 - band).abs() / BAND_ROWS }
            }
            Effect::Threat | Effect::Garbage(_) => Light { color: theme.rgb(Block::Z), strength: left },
            _ => continue,
        };
        if light.strength > strongest.map_or(0.0, |strongest| strongest.strength) {
            strongest = Some(light);
        }
    }
    strongest
}

fn feat_color(feat: Feat, theme: &Theme) -> Rgb {
    match feat {
        Feat::None => theme.backdrop.highlight,
        _ => mix(theme.rgb(feat.block()), WHITE, 0.25),
    }
}
