//! The screen after a game for one player: its last field, and beside that a page of results.

use std::time::Instant;

use minoline_protocol::messages::Score;
use minoline_protocol::types::State;

use super::game_over::{Next, Offer};
use super::results_page::{Ranking, add_breakdown, add_headline, add_nearby_scores};
use crate::app::App;
use crate::draw::game::draw_field;
use crate::draw::page::{Page, put_hints};
use crate::draw::theme::Theme;
use crate::error::Result;
use crate::terminal::MIN_HEIGHT;
use crate::terminal::canvas::Rect;

/// A narrower terminal shows the page without the field.
const FULL_WIDTH: i32 = 80;
const MAX_SCORE_ROWS: usize = 5;

pub struct ResultsScreen {
    state: State,
    ranking: Ranking,
    /// The high scores of the game's rule set and mode.
    scores: Vec<Score>,
    warning: Option<String>,
    ended_at: Instant,
}

impl ResultsScreen {
    /// Fetches the high scores that go with the state of a finished game.
    pub fn open(app: &mut App, state: State) -> Result<Self> {
        let list = app.caller().high_scores(&state.rules, &state.mode)?;
        let warning = state.warning.clone().or(list.warning);
        let ranking = Ranking::of_mode(app.client.hello(), &state.mode);
        Ok(Self { state, ranking, scores: list.scores, warning, ended_at: Instant::now() })
    }

    /// Shows the results until the player asks for something.
    pub fn run(&self, app: &mut App) -> Result<Next> {
        let offer = Offer { again: Some("again"), replay: self.state.replay.as_deref() };
        loop {
            self.draw(app, &offer)?;
            if let Some(next) = offer.next(app, &self.state, self.ended_at)? {
                return Ok(next);
            }
        }
    }

    fn draw(&self, app: &mut App, offer: &Offer) -> Result<()> {
        app.show(|canvas, theme, config, _| {
            let mut area = canvas.area().centred(canvas.width.min(FULL_WIDTH), MIN_HEIGHT);
            put_hints(canvas, theme, area.bottom() - 1, &offer.hints());
            area.height -= 1;

            if area.width == FULL_WIDTH {
                let field = draw_field(canvas, area.x, area.y, &self.state, theme, &config.settings().display);
                area = Rect { x: field.right(), width: area.right() - field.right(), ..area };
            }
            self.page(theme, area).draw_in(canvas, area);
        })
    }

    fn page<'a>(&self, theme: &'a Theme, area: Rect) -> Page<'a> {
        let columns = area.width - 2;
        let mut page = Page::new(theme);
        let listed = self.scores.iter().find(|score| Some(score.rank) == self.state.rank);
        add_headline(&mut page, &self.state, self.ranking, listed);
        add_breakdown(&mut page, &self.state);
        if let Some(warning) = &self.warning {
            page.paragraph(warning, columns, theme.bad);
        }

        // The table's header takes one row, and one more stays free above the hints.
        let rows_left = (area.height as usize).saturating_sub(page.height() + 2);
        add_nearby_scores(&mut page, &self.scores, self.state.rank, rows_left.min(MAX_SCORE_ROWS), columns);
        page
    }
}
