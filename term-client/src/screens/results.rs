//! The screen after a game for one player: its last field, and beside that a page of results.

use std::time::Instant;

use minoline_protocol::messages::{Score, Scores};
use minoline_protocol::types::{GameId, State};

use super::category::Category;
use super::game_over::{COACH_KEYS, Next, Offer, undo_key};
use super::results_page::{Ranking, add_breakdown, add_comparison, add_nearby_scores, add_result, is_new_best};
use crate::app::App;
use crate::draw::colors::Theme;
use crate::draw::game::GameView;
use crate::draw::page::{Page, hints, put_hints};
use crate::error::Result;
use crate::terminal::canvas::Rect;

const MAX_SCORE_ROWS: usize = 10;
/// Each of these many rows lets the digits of the result be larger.
const ROWS_PER_SCALE: i32 = 16;

pub struct ResultsScreen {
    game: GameId,
    state: State,
    view: GameView,
    ranking: Ranking,
    /// The high scores of the game's rule set, mode and length.
    scores: Vec<Score>,
    warning: Option<String>,
    ended_at: Instant,
}

impl ResultsScreen {
    /// Fetches the high scores that go with the state of a finished game.
    pub fn open(app: &mut App, game: GameId, state: State) -> Result<Self> {
        let category = Category { rules: state.rules.clone(), mode: state.mode.clone(), length: state.length };
        // A game of one's own builds on a mode, but has nothing to do with its scores unless it entered them.
        let stands_alone = state.title.is_some() && state.rank.is_none();
        let list = if stands_alone { Scores::default() } else { app.call(category.scores())? };
        let warning = state.warning.clone().or(list.warning);
        let ranking = Ranking::of_mode(app.client.hello(), &state.mode);

        let mut view = GameView::default();
        if state.won == Some(true) || is_new_best(&state, ranking) {
            view.celebrate(game);
        }
        Ok(Self { game, state, view, ranking, scores: list.scores, warning, ended_at: Instant::now() })
    }

    /// Shows the results until the player asks for something.
    pub fn run(&mut self, app: &mut App) -> Result<Next> {
        let replay = self.state.replay.clone();
        let undo = undo_key(app, &self.state);
        let offer = Offer { again: Some("again"), replay: replay.as_deref(), undo, has_coach: true };
        loop {
            self.draw(app, &offer)?;
            if let Some(next_frame) = self.view.take_deadline()
                && !app.has_event_by(next_frame)?
            {
                continue;
            }
            if let Some(next) = offer.next(app, &self.state, self.ended_at)? {
                return Ok(next);
            }
        }
    }

    fn draw(&mut self, app: &mut App, offer: &Offer) -> Result<()> {
        app.show(|canvas, theme, config, _| {
            let area = self.view.draw_beside_page(canvas, self.game, &self.state, theme, &config.settings().display);
            self.page(theme, area).draw_in(canvas, area);
            put_hints(canvas, theme, area.bottom(), &offer.hints());
        })
    }

    fn page<'a>(&self, theme: &'a Theme, area: Rect) -> Page<'a> {
        let columns = area.width - 2;
        let mut page = Page::new(theme);
        let listed = self.scores.iter().find(|score| Some(score.rank) == self.state.rank);
        add_result(&mut page, &self.state, self.ranking, columns, area.height / ROWS_PER_SCALE);
        add_comparison(&mut page, &self.state, self.ranking, listed);
        add_breakdown(&mut page, &self.state);
        if let Some(warning) = &self.warning {
            page.paragraph(warning, columns, theme.bad);
        }

        // The table's header takes one row, and the last three hold the coach's keys between two blank ones.
        let rows_left = (area.height as usize).saturating_sub(page.height() + 4);
        let height_without_scores = page.height();
        add_nearby_scores(&mut page, &self.scores, self.state.rank, rows_left.min(MAX_SCORE_ROWS), columns);
        if page.height() > height_without_scores {
            page.blank();
        }
        page.keys(&hints(COACH_KEYS));
        page
    }
}
