//! The lines of text across a field that is not being played.

use super::page::{Line, Span, put_line, width_of_line};
use super::scene::Scene;
use super::text::{fit, time, time_gap, verdict};
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::{Color, Style};

/// A banner stands this many rows above the middle of the well.
const LIFT: i32 = 2;

pub fn draw_notice(canvas: &mut Canvas, inside: Rect, text: &str) {
    put_banner(canvas, inside, &[vec![Span::new(text, Style::BOLD)]]);
}

/// Whoever looks at this may be a spectator, so it names the player.
pub fn draw_verdict(canvas: &mut Canvas, inside: Rect, scene: Scene) {
    let Scene { state, theme, .. } = scene;
    let has_won = state.won == Some(true);
    let mut lines = vec![
        vec![Span::new(fit(&state.player, inside.width), Style::PLAIN)],
        vec![Span::new(verdict(state), if has_won { theme.good } else { theme.bad })],
    ];

    // Only a race has splits.
    if has_won && state.splits_ms.is_some() {
        let mut line = vec![Span::new(time(state.time_ms, 3), Style::BOLD)];
        if let Some(best) = &state.best {
            let style = if state.time_ms <= best.time_ms { theme.good } else { theme.bad };
            line.push(Span::new(format!(" {}", time_gap(state.time_ms, best.time_ms)), style));
        }
        lines.push(line);
    } else if state.r#match.is_none() {
        lines.push(vec![Span::new(format!("{} points", state.score), Style::BOLD)]);
    }
    put_banner(canvas, inside, &lines);
}

/// Puts `lines` across the field, between two blank ones. Beside a narrow field they reach over the walls.
fn put_banner(canvas: &mut Canvas, inside: Rect, lines: &[Line]) {
    let columns = lines.iter().map(|line| width_of_line(line)).fold(inside.width, i32::max);
    let mut area = inside.centred(columns, lines.len() as i32 + 2);
    area.y = (area.y - LIFT).max(inside.y);
    canvas.fill(area, Color::Default);
    for (y, line) in (area.y + 1..).zip(lines) {
        put_line(canvas, area, y, line);
    }
}
