//! A game on the screen, or the two of a match, as large as there is room for.

use std::collections::HashMap;
use std::time::Instant;

use minoline_protocol::client::Mirror;
use minoline_protocol::messages::{Delta, Event, Message};
use minoline_protocol::types::{GameId, State};

use super::effects::Effects;
use super::panels::{Panel, boxed_width};
use super::text::fit_cause;
use super::theme::Theme;
use super::well::{self, SHOWN_ROWS};
use crate::config::settings::Display;
use crate::terminal::MIN_WIDTH;
use crate::terminal::canvas::{Canvas, Rect};

/// How long each number of a countdown shows.
pub const COUNT_MS: u64 = 500;

/// All that one game's picture depends on.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub state: &'a State,
    pub effects: &'a Effects,
    pub theme: &'a Theme,
    pub display: &'a Display,
    /// Whether a finished game gets its verdict across the field.
    pub announces_end: bool,
    /// Whether it is the rightmost game, which shows what the games have in common.
    pub is_last: bool,
    /// Whether another game stands to its left.
    pub is_second: bool,
}

/// The games that a screen shows, with their effects.
#[derive(Default)]
pub struct GameView {
    effects: HashMap<GameId, Effects>,
}

/// A game and, in a match, its opponent.
pub fn with_opponent(mirror: &Mirror, game: GameId) -> Vec<(GameId, &State)> {
    let opponent = mirror.state(game).and_then(|state| state.r#match.as_ref()).map(|versus| versus.opponent);
    [game].into_iter().chain(opponent).filter_map(|game| Some((game, mirror.state(game)?))).collect()
}

impl GameView {
    /// Returns whether the message rings the bell.
    pub fn start_effects(&mut self, message: &Message) -> bool {
        let Message::Delta(Delta { game, events, .. }) = message else { return false };
        if !events.is_empty() {
            self.effects.entry(*game).or_default().note(events);
        }
        events.iter().any(|event| matches!(event, Event::Bell(_)))
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.effects.values().filter_map(Effects::deadline).min()
    }

    /// Returns the rows that the picture takes, the last of which is left free for a status line.
    pub fn draw(&mut self, canvas: &mut Canvas, games: &[(GameId, &State)], theme: &Theme, display: &Display) -> Rect {
        let now = Instant::now();
        self.effects.values_mut().for_each(|effects| effects.expire(now));
        // Where both boards do not fit, the first is the one that matters.
        let games = &games[..games.len().min((canvas.width / MIN_WIDTH) as usize)];
        let share = canvas.width / games.len().max(1) as i32;
        let fits = |&scale: &i32| well::size(scale).0 + 2 * boxed_width(scale) <= share;
        let scale = (1..=(canvas.height - 2) / SHOWN_ROWS).rfind(fits).unwrap_or(1);
        let share = share.min(well::size(scale).0 + 2 * boxed_width(scale) + 6);
        let whole = canvas.area().centred(share * games.len() as i32, well::size(scale).1 + 1);
        for (&(game, state), place) in games.iter().zip(0..) {
            let none = Effects::default();
            let scene = Scene {
                state,
                effects: self.effects.get(&game).unwrap_or(&none),
                theme,
                display,
                announces_end: true,
                is_last: place as usize + 1 == games.len(),
                is_second: place > 0,
            };
            draw_one(
                canvas,
                Rect { x: whole.x + place * share, width: share, height: whole.height - 1, ..whole },
                scale,
                &scene,
            );
        }
        whole
    }
}

fn draw_one(canvas: &mut Canvas, area: Rect, scale: i32, scene: &Scene) {
    let field = area.centred(well::size(scale).0, area.height);
    let side = field.x - area.x;
    let is_boxed = side >= boxed_width(scale);
    let gap = if is_boxed { 2 } else { 1 };
    let left = Rect { width: side - gap, ..area };
    Panel { canvas, scene, area: left, scale, is_boxed, is_left: true }.draw_left();
    Panel { canvas, scene, area: Rect { x: field.right() + gap, ..left }, scale, is_boxed, is_left: false }
        .draw_right();
    well::draw(canvas, field, scale, scene);
}

/// The field alone, at its smallest.
pub fn draw_field(canvas: &mut Canvas, x: i32, y: i32, state: &State, theme: &Theme, display: &Display) -> Rect {
    let (width, height) = well::size(1);
    let area = Rect { x, y, width, height };
    well::draw(
        canvas,
        area,
        1,
        &Scene {
            state,
            effects: &Effects::default(),
            theme,
            display,
            announces_end: false,
            is_last: true,
            is_second: false,
        },
    );
    area
}

pub fn put_warning(canvas: &mut Canvas, theme: &Theme, y: i32, warning: &str) {
    canvas.put_centred(canvas.area(), y, &fit_cause(warning, canvas.width), theme.bad);
}
