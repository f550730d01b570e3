//! The sparks that a clear throws up, and the confetti of a win.

use super::animation::{Animation, Effect, Feat};
use super::running::Effects;
use crate::config::Block;
use crate::draw::colors::Theme;
use crate::draw::grid::{Grid, SMALLEST_CELL};
use crate::terminal::canvas::{Canvas, Rect};

const RAINBOW: [Block; 7] = [Block::Z, Block::L, Block::O, Block::S, Block::I, Block::J, Block::T];
const CONFETTI_SPARKS: u32 = 60;
/// In cells a second, each second.
const GRAVITY: f32 = 42.0;

/// A spark's place is in cells, from the bottom left corner of the field.
struct Spark {
    x: f32,
    y: f32,
    block: Block,
}

/// `inside` is the well without its walls and its floor. Sparks stay in it.
pub fn draw_sparks(canvas: &mut Canvas, inside: Rect, grid: Grid, effects: &Effects, theme: &Theme) {
    for animation in effects.animations() {
        let fading = animation.progress().powi(2);
        for spark in sparks(animation, grid) {
            let x = (spark.x * grid.cell as f32).floor() as i32;
            let pixels_up = (spark.y * grid.cell as f32).floor() as i32;
            if !(0..inside.width).contains(&x) || !(0..2 * inside.height).contains(&pixels_up) {
                continue;
            }

            let character = match pixels_up % 2 {
                _ if !theme.has_unicode => '*',
                _ if grid.cell == SMALLEST_CELL => '•',
                0 => '▄',
                _ => '▀',
            };
            let y = inside.bottom() - 1 - pixels_up / 2;
            canvas.put_over(inside.x + x, y, character, theme.stroke_color(spark.block, fading));
        }
    }
}

fn sparks(animation: &Animation, grid: Grid) -> Vec<Spark> {
    let mut dice = Dice(animation.seed);
    let mut sparks = Vec::new();
    match &animation.effect {
        Effect::Clear { rows, feat } => {
            for &row in rows.iter().take(grid.rows as usize) {
                for _ in 0..sparks_in_a_row(*feat) {
                    sparks.push(thrown_up(row, *feat, animation.seconds(), grid, &mut dice));
                }
            }
        }
        Effect::Confetti => {
            for _ in 0..CONFETTI_SPARKS {
                sparks.push(drifting_down(animation.seconds(), grid, &mut dice));
            }
        }
        _ => {}
    }
    sparks
}

fn sparks_in_a_row(feat: Feat) -> u32 {
    match feat {
        Feat::None => 5,
        Feat::Quad => 9,
        Feat::Combo(_) | Feat::Spin => 14,
        Feat::Perfect => 24,
    }
}

fn thrown_up(row: u8, feat: Feat, seconds: f32, grid: Grid, dice: &mut Dice) -> Spark {
    let force = match feat {
        Feat::None => 18.0,
        Feat::Perfect => 40.0,
        _ => 32.0,
    };
    let start_x = dice.between(0.0, grid.columns as f32);
    let speed_across = dice.between(-3.0, 3.0);
    let speed_up = dice.between(0.4 * force, force);
    Spark {
        x: start_x + speed_across * seconds,
        y: f32::from(row) + speed_up * seconds - GRAVITY / 2.0 * seconds * seconds,
        block: if feat == Feat::Perfect { dice.any_color() } else { feat.block() },
    }
}

fn drifting_down(seconds: f32, grid: Grid, dice: &mut Dice) -> Spark {
    let rows = grid.shown_rows() as f32;
    Spark {
        x: dice.between(0.0, grid.columns as f32) + dice.between(-1.0, 1.0) * seconds,
        y: dice.between(0.8 * rows, 1.6 * rows) - dice.between(8.0, 16.0) * seconds,
        block: dice.any_color(),
    }
}

/// Numbers that look random and are the same in every frame, so that a spark needs no memory.
struct Dice(u32);

impl Dice {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        // This is the linear congruential generator of Numerical Recipes.
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        least + (most - least) * (self.0 as f32 / u32::MAX as f32)
    }

    fn any_color(&mut self) -> Block {
        RAINBOW[self.between(0.0, RAINBOW.len() as f32) as usize % RAINBOW.len()]
    }
}
