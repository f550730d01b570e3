//! A game on the screen, or the two of a match.

use std::collections::HashMap;
use std::time::Instant;

use minoline_protocol::client::Mirror;
use minoline_protocol::messages::{Event, Message};
use minoline_protocol::types::{Board, GameId, State, Status};

use super::caption;
use super::colors::Theme;
use super::effects::Effects;
use super::field_area::FieldArea;
use super::grid::Grid;
use super::layout::Layout;
use super::panels::{self, Panel, Side};
use super::scene::Scene;
use super::squares::Squares;
use super::still_frame::StillFrame;
use super::text::fit_cause;
use super::well::Well;
use crate::config::Display;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::{MIN_WIDTH, USUAL_HEIGHT};

/// A page beside a well takes no more than this many columns.
const WIDEST_PAGE: i32 = 64;

/// Draws the games of one screen, and remembers their effects from frame to frame.
#[derive(Default)]
pub struct GameView {
    effects: HashMap<GameId, Effects>,
    /// This is of the first game, and goes with anything that happens besides a move of its piece.
    still_frame: Option<StillFrame>,
    field_area: Option<FieldArea>,
    /// `draw` outlines these cells in the first game's well.
    pub advice: Option<Board>,
}

impl GameView {
    /// Starts the effects of the events in `message`. Returns whether one of them rings the bell.
    pub fn start_effects(&mut self, message: &Message) -> bool {
        let Message::Delta(delta) = message else {
            self.forget_frame();
            return false;
        };
        self.still_frame.take_if(|frame| frame.game() != delta.game);
        if !delta.events.is_empty() {
            self.forget_frame();
            self.effects.entry(delta.game).or_default().start(&delta.events, Instant::now());
        }
        delta.events.iter().any(|event| matches!(event, Event::Bell(_)))
    }

    /// Lets confetti fall in a game's well.
    pub fn celebrate(&mut self, game: GameId) {
        self.effects.entry(game).or_default().celebrate(Instant::now());
    }

    /// Returns when an effect next changes the picture, so that it must be drawn again.
    pub fn take_deadline(&mut self) -> Option<Instant> {
        let now = Instant::now();
        self.effects.values_mut().filter_map(|effects| effects.take_deadline(now)).min()
    }

    /// Returns the last frame, if amending that is enough to show `state`.
    pub fn frame_to_amend(&mut self, state: &State) -> Option<&mut StillFrame> {
        self.still_frame.take_if(|frame| !frame.follow(state));
        self.still_frame.as_mut()
    }

    /// Returns where `draw` last put the first game's field.
    pub fn field_area(&self) -> Option<FieldArea> {
        self.field_area
    }

    /// Makes the next frame a whole one.
    pub fn forget_frame(&mut self) {
        self.still_frame = None;
    }

    /// Draws `games` side by side. Returns their area, whose last row is left free for a status line.
    pub fn draw(&mut self, canvas: &mut Canvas, games: &[(GameId, &State)], theme: &Theme, display: &Display) -> Rect {
        // The games of a match have fields of one size.
        let layout = match games.first() {
            Some((_, state)) => lay_out(canvas.area(), state, games.len(), theme),
            None => Layout::new(canvas.area(), Grid::LARGEST, 0, theme),
        };

        self.forget_frame();
        self.effects.retain(|game, _| games.iter().any(|(shown, _)| shown == game));
        for (index, &(game, state)) in games.iter().take(layout.games).enumerate() {
            let theme = &theme.for_game(state);
            let effects = self.effects.entry(game).or_default();
            effects.prepare_frame(state, display.effects, Instant::now());
            // An opponent's faults would only distract.
            if !display.finesse || index > 0 {
                effects.forget_fault();
            }
            let advice = self.advice.as_ref().filter(|_| index == 0);
            let scene = Scene { state, advice, effects, theme, shows_ghost: display.ghost, grid: layout.grid };
            let squares = draw_game(canvas, &layout, index, scene);
            if index == 0
                && advice.is_none()
                && effects.is_still()
                && state.status == Status::Playing
                && !has_caption_in_well(&layout, state)
            {
                self.still_frame = Some(StillFrame::new(game, scene, layout.well(index), squares));
            }
        }
        self.field_area = Some(FieldArea::in_well(layout.well(0), layout.grid));
        layout.area
    }

    /// Draws a game's well alone, as large as it is in play, and returns the area for a page to its right.
    /// Where both do not fit, the page gets all the room. The row below that area is free for a status line.
    pub fn draw_beside_page(
        &mut self,
        canvas: &mut Canvas,
        game: GameId,
        state: &State,
        theme: &Theme,
        display: &Display,
    ) -> Rect {
        let mut layout = lay_out(canvas.area(), state, 1, theme);
        // A smaller well is better than none.
        if canvas.width - layout.grid.well_width() < MIN_WIDTH {
            layout = Layout::new(
                canvas.area().centred(canvas.width, USUAL_HEIGHT.min(canvas.height)),
                Grid::of(state),
                1,
                theme,
            );
        }
        let in_play = layout.between_panels(0);
        let columns = (canvas.width - in_play.width).min(WIDEST_PAGE);
        if columns < MIN_WIDTH {
            return Rect { x: 0, width: canvas.width, ..in_play };
        }

        // The well stays where it was if the page fits beside it.
        let well = Rect { x: in_play.x.min(canvas.width - columns - in_play.width), ..layout.well(0) };
        let theme = &theme.for_game(state);
        let effects = self.effects.entry(game).or_default();
        effects.prepare_frame(state, display.effects, Instant::now());
        let scene = Scene { state, advice: None, effects, theme, shows_ghost: display.ghost, grid: layout.grid };
        Well::new(scene, well).draw(canvas);
        Rect { x: well.right(), width: columns, ..in_play }
    }
}

fn lay_out(screen: Rect, state: &State, games: usize, theme: &Theme) -> Layout {
    if state.note.is_some()
        && let Some(layout) = Layout::with_caption(screen, Grid::of(state), theme)
    {
        return layout;
    }
    Layout::new(screen, Grid::of(state), games, theme)
}

/// A note that has no column of its own stands in the well until the first piece has locked.
fn has_caption_in_well(layout: &Layout, state: &State) -> bool {
    state.note.is_some() && layout.caption.is_none() && state.pieces == 0
}

/// Returns the cells of the well as they were drawn.
fn draw_game(canvas: &mut Canvas, layout: &Layout, index: usize, scene: Scene) -> Squares {
    let mut well = Well::new(scene, layout.well(index));
    if has_caption_in_well(layout, scene.state) {
        well = well.with_caption();
    }
    let squares = well.draw(canvas);
    if let Some(area) = layout.caption {
        caption::draw_beside_game(canvas, area, scene.state, scene.theme);
    }

    let middle = layout.between_panels(index);
    let room = layout.room_beside_well();
    let scene = Scene { grid: layout.panel_grid, ..scene };
    panels::left::draw(canvas, &Panel::beside(middle, Side::Left, room, scene));
    let right_panel = Panel::beside(middle, Side::Right, room, scene);
    panels::right::draw(canvas, &right_panel);
    // The games of a match share their watchers, so only the last shows them.
    if index + 1 == layout.games {
        panels::right::draw_watchers(canvas, &right_panel);
    }

    // The verdict may be wider than a narrow well.
    well.draw_verdict(canvas);
    squares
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
    let theme = &theme.for_game(state);
    let scene = Scene { state, advice: None, effects: &Effects::default(), theme, shows_ghost: display.ghost, grid };
    Well::new(scene, area).draw(canvas);
    area
}

/// Puts `warning` in the middle of row `y`, shortened to fit.
pub fn put_warning(canvas: &mut Canvas, theme: &Theme, y: i32, warning: &str) {
    canvas.put_centred(canvas.area(), y, &fit_cause(warning, canvas.width), theme.bad);
}
