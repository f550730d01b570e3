//! Draws the two boards as a round has left them, under the score of the series.

use super::standing::Standing;
use crate::config::Display;
use crate::draw::colors::Theme;
use crate::draw::game::{GameView, put_warning};
use crate::draw::page::{Hint, put_hints};
use crate::draw::text::{fit, fit_cause};
use crate::terminal::canvas::Canvas;
use crate::terminal::style::Style;

/// What a screen after a round says, besides the result.
pub struct Captions {
    pub news: Option<String>,
    pub hints: Vec<Hint>,
}

pub fn draw_boards(
    canvas: &mut Canvas,
    view: &mut GameView,
    theme: &Theme,
    display: &Display,
    standing: &Standing,
    captions: &Captions,
) {
    let Standing { own, opponent } = standing;
    let games = [(own.game, &own.state), (opponent.game, &opponent.state)];
    let area = view.draw(canvas, &games, theme, display);
    put_hints(canvas, theme, area.bottom() - 1, &captions.hints);

    let top = area.y.max(0);
    let score = score_line(standing, canvas.width);
    canvas.put_centred(canvas.area(), top, &score, theme.accent.reversed());
    if let Some(news) = &captions.news {
        let news = format!(" {} ", fit_cause(news, canvas.width - 2));
        canvas.put_centred(canvas.area(), top + 1, &news, Style::BOLD);
    } else if let Some(warning) = &own.state.warning {
        put_warning(canvas, theme, top + 1, warning);
    }
}

/// Returns a line such as `ann 2 : 1 bob, first to 3`.
fn score_line(standing: &Standing, columns: i32) -> String {
    let Standing { own, opponent } = standing;
    let own_name = fit(&own.state.player, columns / 5);
    let opponent_name = fit(&opponent.state.player, columns / 5);

    let score = format!("{own_name} {} : {} {opponent_name}", own.seat.wins, opponent.seat.wins);
    match own.seat.first_to {
        Some(first_to) => format!(" {score}, first to {first_to} "),
        None => format!(" {score} "),
    }
}
