//! Walks through a reviewed game, from mistake to mistake. The engine's open replay supplies each moment.

use minoline_protocol::commands::{Playback, Review};
use minoline_protocol::messages::{Mistake, Reviewed};
use minoline_protocol::types::{Aim, GameId, State};

use super::drills::drills;
use super::judging::judge;
use super::review_page::{Moment, review_page};
use crate::app::{App, Detour};
use crate::calls;
use crate::config::keys::{Control, Keymap, Tool};
use crate::draw::comparison::Comparison;
use crate::draw::page::{Hint, hints, put_hints};
use crate::error::{Error, Result};
use crate::screens::choice::{Direction, KeyUse};
use crate::screens::notice::recover;
use crate::screens::play_hints::all_play_keys;
use crate::screens::practice::copy_position;
use crate::screens::solo::{open_stored_replay, take_over};
use crate::terminal::key::{Key, KeyEvent, Motion};

const KEYS: &[KeyUse] = &[
    ("←→ hl", "Go from mistake to mistake"),
    ("w", "Go to the worst"),
    (", . ↑↓", "Step by a piece"),
    ("Home End", "Go to either end"),
    ("Space p", "Play up to the next mistake"),
    ("t Enter", "Retry from here"),
    ("d", "Drill your mistakes"),
    ("a", "Judge by another aim"),
    ("Tab", "Review the other player"),
    ("Esc", "Back"),
    ("q", "Quit"),
];

/// What the command line can ask of a review.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub aim: Option<Aim>,
    /// Whether the game is reviewed even if the user played the other game of its match.
    pub is_seat_chosen: bool,
}

pub fn review_stored_replay(app: &mut App, name: &str) -> Result<()> {
    let replay = open_stored_replay(app, name)?;
    let outcome = review(app, replay, Wishes::default());
    calls::close(&mut app.client, replay);
    outcome
}

/// Reviews a replay that the engine has opened, and leaves it open.
pub fn review(app: &mut App, replay: GameId, wishes: Wishes) -> Result<()> {
    let own_game = opponent_of(app, replay).filter(|&other| is_own(app, other) && !is_own(app, replay));
    let game = own_game.filter(|_| !wishes.is_seat_chosen).unwrap_or(replay);
    let Some(reviewed) = judge_game(app, game, wishes.aim)? else { return Ok(()) };

    let mut screen = ReviewScreen { game, reviewed, played_from: None };
    screen.go_to_worst(app)?;
    screen.run(app)
}

/// Only the user's own mistakes become drills, and only by the aim that the game had.
fn judge_game(app: &mut App, game: GameId, aim: Option<Aim>) -> Result<Option<Reviewed>> {
    let mut command = Review::default();
    command.aim = aim;
    command.drills = aim.is_none() && is_own(app, game);
    judge(app, game, command)
}

fn is_own(app: &App, game: GameId) -> bool {
    app.client.state(game).is_some_and(|state| state.player == app.ui.settings().name)
}

fn opponent_of(app: &App, game: GameId) -> Option<GameId> {
    Some(app.client.state(game)?.r#match.as_ref()?.opponent)
}

struct ReviewScreen {
    game: GameId,
    reviewed: Reviewed,
    /// While the replay plays, this is the piece from which it started.
    played_from: Option<u64>,
}

impl ReviewScreen {
    fn run(&mut self, app: &mut App) -> Result<()> {
        while let Some(state) = app.client.state(self.game).cloned() {
            if let Some(piece) = self.piece_to_stop_at(&state) {
                self.go_to(app, piece)?;
                continue;
            }
            self.draw(app, &state)?;

            let Some(event) = app.next_key()? else { continue };
            let keymap = Keymap::new(app.ui.settings(), &state.rules);
            let has_unicode = app.ui.terminal.abilities().has_unicode;
            let copy_keys = all_play_keys(&keymap, &[Control::Tool(Tool::Copy)], has_unicode);
            if app.ui.list_keys_if_asked(&event, || hints(KEYS).into_iter().chain(copy_keys).collect()) {
                continue;
            }
            if event.key == Key::Esc && event.motion == Motion::Press {
                break;
            }
            let outcome = self.handle_key(app, &event, &state, &keymap);
            recover(app, outcome)?;
        }
        Ok(())
    }

    fn handle_key(&mut self, app: &mut App, event: &KeyEvent, state: &State, keymap: &Keymap) -> Result<()> {
        let piece = piece_in_play(state);
        match event.latin() {
            Key::Left | Key::Char('h') => self.go_to_mistake(app, piece, Direction::Previous),
            Key::Right | Key::Char('l') => self.go_to_mistake(app, piece, Direction::Next),
            Key::Up | Key::Char(',' | 'k') => self.go_to(app, piece - 1),
            Key::Down | Key::Char('.' | 'j') => self.go_to(app, piece.saturating_add(1)),
            // Only the keys above may repeat.
            _ if event.motion == Motion::Repeat => Ok(()),
            Key::Home => self.go_to(app, 1),
            Key::End => self.go_to(app, self.last_piece()),
            Key::Char('w') => self.go_to_worst(app),
            Key::Char(' ' | 'p') if self.played_from.is_some() => self.go_to(app, piece),
            Key::Char(' ' | 'p') => self.play(app, piece),
            Key::Char('t') | Key::Enter => self.retry(app, piece),
            Key::Char('d') => self.go_to(app, piece).and_then(|()| drills(app)),
            Key::Char('a') => {
                let aim = Direction::Next.cycle(Aim::ALL, |&aim| aim == self.reviewed.aim).copied();
                self.judge_again(app, self.game, aim)
            }
            Key::Tab => opponent_of(app, self.game).map_or(Ok(()), |other| self.judge_again(app, other, None)),
            Key::Char('q') => Err(Error::Quit),
            _ if keymap.is_for(event, Tool::Copy) => copy_position(app, self.game),
            _ => Ok(()),
        }
    }

    fn last_piece(&self) -> u64 {
        (self.reviewed.losses.len() as u64).max(1)
    }

    fn go_to(&mut self, app: &mut App, piece: u64) -> Result<()> {
        self.played_from = None;
        let mut seek = Playback::default();
        seek.playing = Some(false);
        seek.piece = Some(piece.clamp(1, self.last_piece()));
        app.call_on(self.game, seek)?;
        Ok(())
    }

    fn go_to_worst(&mut self, app: &mut App) -> Result<()> {
        self.go_to(app, self.reviewed.mistakes.first().map_or(1, |worst| worst.piece))
    }

    /// Past the last mistake comes the first.
    fn go_to_mistake(&mut self, app: &mut App, from: u64, direction: Direction) -> Result<()> {
        let pieces = || self.reviewed.mistakes.iter().map(|mistake| mistake.piece);
        let found = match direction {
            Direction::Previous => pieces().filter(|&piece| piece < from).max().or(pieces().max()),
            Direction::Next => pieces().filter(|&piece| piece > from).min().or(pieces().min()),
        };
        self.go_to(app, found.unwrap_or(from))
    }

    fn play(&mut self, app: &mut App, piece: u64) -> Result<()> {
        let mut play = Playback::default();
        play.playing = Some(true);
        app.call_on(self.game, play)?;
        self.played_from = Some(piece);
        Ok(())
    }

    /// A replay that plays stops at the first mistake that it reaches, and at its end.
    fn piece_to_stop_at(&self, state: &State) -> Option<u64> {
        let passed = self.played_from?.saturating_add(1)..=piece_in_play(state);
        let mistakes = self.reviewed.mistakes.iter().map(|mistake| mistake.piece);
        let has_ended = state.playback.as_ref().is_none_or(|playback| !playback.playing);
        mistakes.filter(|piece| passed.contains(piece)).min().or(has_ended.then(|| self.last_piece()))
    }

    fn retry(&mut self, app: &mut App, piece: u64) -> Result<()> {
        self.go_to(app, piece)?;
        let detour = Detour { way_back: "Back to the review", aim: Some(self.reviewed.aim) };
        app.on_detour(detour, |app| take_over(app, self.game))
    }

    fn judge_again(&mut self, app: &mut App, game: GameId, aim: Option<Aim>) -> Result<()> {
        if let Some(reviewed) = judge_game(app, game, aim)? {
            self.game = game;
            self.reviewed = reviewed;
            self.go_to_worst(app)?;
        }
        Ok(())
    }

    fn mistake_at(&self, state: &State) -> Option<&Mistake> {
        let found = self.reviewed.mistakes.iter().find(|mistake| mistake.piece == piece_in_play(state));
        found.filter(|_| self.played_from.is_none())
    }

    fn draw(&self, app: &mut App, state: &State) -> Result<()> {
        let moment = Moment { state, piece: piece_in_play(state), mistake: self.mistake_at(state) };
        app.show(|canvas, theme, _, _| {
            let wells = Comparison::lay_out(canvas.area(), state, theme);
            match moment.mistake {
                Some(mistake) => wells.draw_mistake(canvas, state, mistake, theme),
                None => wells.draw_game(canvas, state, theme),
            }
            review_page(theme, wells.page, &self.reviewed, &moment).draw_in(canvas, wells.page);
            put_hints(canvas, theme, wells.page.bottom(), &self.hints(state));
        })
    }

    fn hints(&self, state: &State) -> Vec<Hint> {
        let mut keys = Vec::new();
        if !self.reviewed.mistakes.is_empty() {
            keys.push(("←→", "mistakes"));
        }
        keys.extend([("t", "retry"), ("?", "keys"), ("↑↓", "piece")]);
        keys.push(("Space", if self.played_from.is_some() { "stop" } else { "play" }));
        if state.r#match.is_some() {
            keys.push(("Tab", "opponent"));
        }
        keys.push(("Esc", "back"));
        hints(&keys)
    }
}

fn piece_in_play(state: &State) -> u64 {
    state.pieces.saturating_add(1)
}
