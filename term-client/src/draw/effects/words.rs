//! The large words behind the blocks: a countdown's number, a feat, or a new level.

use minoline_protocol::types::State;

use super::animation::{Animation, Effect, Feat};
use super::running::Effects;
use crate::config::Block;
use crate::draw::colors::Theme;
use crate::draw::grid::Grid;
use crate::draw::large_text::LargeText;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

/// The words start this many cells below the top of the well, clear of a new piece and above most stacks.
const CELLS_ABOVE_WORDS: i32 = 5;

struct Words {
    lines: Vec<String>,
    block: Block,
    /// From 0 at the start to 1 once they are gone.
    fading: f32,
}

/// `inside` is the well without its walls and its floor.
pub fn draw_words(canvas: &mut Canvas, inside: Rect, grid: Grid, state: &State, effects: &Effects, theme: &Theme) {
    let Some(words) = countdown(state, effects).or_else(|| latest_words(effects)) else { return };
    let color = theme.stroke_color(words.block, words.fading);
    let widest = words.lines.iter().max_by_key(|line| line.len()).map_or("", String::as_str);
    let large = LargeText::fitting(widest, inside.width, grid.cell).filter(|_| theme.has_unicode);

    let mut y = inside.y + grid.height_of(CELLS_ABOVE_WORDS);
    // Behind the stack the words could not be read, and their parts would pass for blocks.
    let top_of_stack = inside.bottom() - grid.height_of(state.board.rows().len() as i32);
    let line_height = large.as_ref().map_or(1, |large| large.height() + large.scale / 2);
    if y + line_height * words.lines.len() as i32 > top_of_stack {
        let on_the_floor = format!(" {} ", words.lines.join(" "));
        canvas.put_centred(inside, inside.bottom(), &on_the_floor, Style::fg(color).reversed().bold());
        return;
    }

    for text in &words.lines {
        if let Some(LargeText { scale, .. }) = large {
            let line = LargeText { text, scale };
            line.draw(canvas, inside.centred(line.width(), 0).x, y, color);
        } else {
            canvas.put_centred(inside, y, &format!(" {text} "), Style::fg(color).on(theme.well_color()).bold());
        }
        y += line_height;
    }
}

fn countdown(state: &State, effects: &Effects) -> Option<Words> {
    let count = effects.count(state)?;
    let block = match count {
        1 => Block::S,
        2 => Block::O,
        _ => Block::Z,
    };
    Some(Words { lines: vec![count.to_string()], block, fading: 0.0 })
}

/// A feat outranks the level that it brings.
fn latest_words(effects: &Effects) -> Option<Words> {
    let latest_first = || effects.animations().iter().rev();
    latest_first().find_map(words_of_feat).or_else(|| latest_first().find_map(words_of_level))
}

fn words_of_feat(animation: &Animation) -> Option<Words> {
    let Effect::Clear { feat, .. } = animation.effect else { return None };
    let lines = match feat {
        Feat::None => return None,
        Feat::Combo(combo) => vec![format!("x{combo}")],
        Feat::Quad => vec!["QUAD".into()],
        Feat::Spin => vec!["T".into(), "SPIN".into()],
        Feat::Perfect => vec!["ALL".into(), "CLEAR".into()],
    };
    Some(Words { lines, block: feat.block(), fading: fading(animation) })
}

fn words_of_level(animation: &Animation) -> Option<Words> {
    let Effect::Level(level) = animation.effect else { return None };
    Some(Words { lines: vec!["LEVEL".into(), level.to_string()], block: Block::S, fading: fading(animation) })
}

/// Words stay bright for most of their time. They fade in a few steps, because each step repaints them all.
fn fading(animation: &Animation) -> f32 {
    const STEPS: f32 = 5.0;
    (animation.progress().powi(3) * STEPS).round() / STEPS
}
