//! A game on the screen, or the two of a match, as large as there is room for.

use std::collections::HashMap;
use std::time::Instant;

use minoline_protocol::client::Mirror;
use minoline_protocol::messages::{Event, Message};
use minoline_protocol::types::{GameId, State};

pub use super::countdown::COUNT_MS;
use super::effects::Effects;
use super::grid::{Grid, WALL};
use super::panels::left::Neighbour;
use super::panels::{self, Panel, Side, roomy_width};
use super::scene::Scene;
use super::text::fit_cause;
use super::theme::Theme;
use super::well::Well;
use crate::config::Display;
use crate::terminal::MIN_WIDTH;
use crate::terminal::canvas::{Canvas, Rect};

/// Below the games there is a row for hints or a warning.
const STATUS_ROWS: i32 = 1;
/// A game takes up to this many columns more than it needs, for long names and callouts.
const SPARE_COLUMNS: i32 = 6;

/// Draws the games of one screen, and remembers their effects from frame to frame.
#[derive(Default)]
pub struct GameView {
    effects: HashMap<GameId, Effects>,
}

impl GameView {
    /// Starts the effects of the events in `message`. Returns whether one of them rings the bell.
    pub fn start_effects(&mut self, message: &Message) -> bool {
        let Message::Delta(delta) = message else { return false };
        if !delta.events.is_empty() {
            self.effects.entry(delta.game).or_default().start(&delta.events, Instant::now());
        }
        delta.events.iter().any(|event| matches!(event, Event::Bell(_)))
    }

    /// Returns when an effect ends, so that the picture must be drawn again. A time that has passed is
    /// returned only once, because a terminal that is too small draws no game and would never get past it.
    pub fn take_deadline(&mut self) -> Option<Instant> {
        let deadline = self.effects.values().filter_map(Effects::deadline).min();
        self.expire_effects(Instant::now());
        deadline
    }

    fn expire_effects(&mut self, now: Instant) {
        for effects in self.effects.values_mut() {
            effects.expire(now);
        }
    }

    /// Draws `games` side by side. Returns their area, whose last row is left free for a status line.
    pub fn draw(&mut self, canvas: &mut Canvas, games: &[(GameId, &State)], theme: &Theme, display: &Display) -> Rect {
        self.expire_effects(Instant::now());

        // The games of a match have fields of one size.
        let field = games.first().map_or(Grid::LARGEST, |(_, state)| Grid::of(state));
        let layout = Layout::new(canvas.area(), field, games.len());
        let no_effects = Effects::default();
        for (index, &(game, state)) in games.iter().take(layout.games).enumerate() {
            let effects = self.effects.get(&game).unwrap_or(&no_effects);
            draw_game(canvas, &layout, index, Scene { state, effects, theme, display, grid: layout.grid });
        }
        layout.area
    }
}

/// Where the games go, and at what size.
struct Layout {
    /// How many games are shown. Where not all fit, those are the first.
    games: usize,
    /// The columns of one game with its panels.
    game_width: i32,
    grid: Grid,
    /// All the games and the status line.
    area: Rect,
}

impl Layout {
    fn new(screen: Rect, field: Grid, wanted_games: usize) -> Self {
        let games = wanted_games.min((screen.width / MIN_WIDTH) as usize);
        let columns_each = screen.width / games.max(1) as i32;

        let tallest_scale = (screen.height - WALL - STATUS_ROWS) / field.shown_rows();
        let mut grid = field;
        for scale in 2..=tallest_scale {
            if width_with_roomy_panels(field.at_scale(scale)) <= columns_each {
                grid = field.at_scale(scale);
            }
        }

        let game_width = columns_each.min(width_with_roomy_panels(grid) + SPARE_COLUMNS);
        let area = screen.centred(game_width * games as i32, grid.well_height() + STATUS_ROWS);
        Self { games, game_width, grid, area }
    }

    /// Returns the area of a game with its panels. The leftmost has index 0.
    fn game_area(&self, index: usize) -> Rect {
        let x = self.area.x + index as i32 * self.game_width;
        Rect { x, y: self.area.y, width: self.game_width, height: self.grid.well_height() }
    }
}

fn width_with_roomy_panels(grid: Grid) -> i32 {
    grid.well_width() + 2 * roomy_width(grid)
}

fn draw_game(canvas: &mut Canvas, layout: &Layout, index: usize, scene: Scene) {
    let area = layout.game_area(index);
    let well_area = area.centred(scene.grid.well_width(), area.height);
    let room = well_area.x - area.x;

    let left_panel = Panel::beside(well_area, Side::Left, room, scene);
    let neighbour = if index == 0 { Neighbour::Nothing } else { Neighbour::AnotherGame };
    panels::left::draw(canvas, &left_panel, neighbour);

    let right_panel = Panel::beside(well_area, Side::Right, room, scene);
    panels::right::draw(canvas, &right_panel);
    // The games of a match share their watchers, so only the last shows them.
    if index + 1 == layout.games {
        panels::right::draw_watchers(canvas, &right_panel);
    }

    let well = Well::new(scene, well_area);
    well.draw(canvas);
    well.draw_verdict(canvas);
}

/// Returns a game and then, in a match, its opponent, as `GameView::draw` takes them.
pub fn with_opponent(mirror: &Mirror, game: GameId) -> Vec<(GameId, &State)> {
    let Some(state) = mirror.state(game) else { return Vec::new() };
    let mut games = vec![(game, state)];
    if let Some(versus) = &state.r#match
        && let Some(opponent) = mirror.state(versus.opponent)
    {
        games.push((versus.opponent, opponent));
    }
    games
}

/// Draws the well alone, at its smallest, with its top left corner at `x` and `y`. Returns its area.
pub fn draw_field(canvas: &mut Canvas, x: i32, y: i32, state: &State, theme: &Theme, display: &Display) -> Rect {
    let grid = Grid::of(state);
    let area = Rect { x, y, width: grid.well_width(), height: grid.well_height() };
    let scene = Scene { state, effects: &Effects::default(), theme, display, grid };
    Well::new(scene, area).draw(canvas);
    area
}

/// Puts `warning` in the middle of row `y`, shortened to fit.
pub fn put_warning(canvas: &mut Canvas, theme: &Theme, y: i32, warning: &str) {
    canvas.put_centred(canvas.area(), y, &fit_cause(warning, canvas.width), theme.bad);
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use minoline_protocol::messages::Clear;

    use super::*;

    #[test]
    fn an_effect_that_is_never_drawn_asks_for_one_more_frame() {
        let mut view = GameView::default();
        let long_ago = Instant::now() - Duration::from_secs(5);
        view.effects.entry(GameId(1)).or_default().start(&[Event::Clear(Clear::default())], long_ago);

        assert!(view.take_deadline().is_some());
        assert_eq!(view.take_deadline(), None);
    }
}
