//! The screen after a round. It shows the boards for a moment, and then goes on to the next round of the series,
//! or to the summary if that is decided.

use std::time::{Duration, Instant};

use minoline_protocol::commands::Rematch;
use minoline_protocol::types::{GameId, Status};

use super::boards::{Captions, draw_boards};
use super::standing::Standing;
use super::summary::draw_summary;
use crate::app::{App, Event};
use crate::config::keys::{Control, Keymap};
use crate::draw::game::GameView;
use crate::draw::page::{self, Hint};
use crate::draw::text::key_label;
use crate::error::Result;
use crate::screens::coach;
use crate::screens::game_over::{COACH_KEYS, Next, Offer};
use crate::screens::leave::Leave;
use crate::screens::on_purpose::is_against_a_person;
use crate::screens::practice::use_tool;
use crate::screens::solo::view_stored_replay;
use crate::terminal::key::{Key, KeyEvent, Motion};

/// The boards show for this long before the screen moves on by itself.
const LOOK_AT_RESULT: Duration = Duration::from_millis(2500);

/// Shows how the round ended. Returns `Restart` once the next round has begun.
pub fn after_round(app: &mut App, game: GameId) -> Result<Leave> {
    let Some(standing) = Standing::of(app.client.mirror(), game) else { return Ok(Leave::Menu) };
    let mut screen = AfterRound::new(&standing);

    while let Some(standing) = Standing::of(app.client.mirror(), game)
        && standing.own.state.status == Status::Over
    {
        screen.draw(app, &standing)?;
        if screen.handle_next_event(app, &standing)? == Some(Leave::Menu) {
            return Ok(Leave::Menu);
        }
    }
    Ok(Leave::Restart)
}

pub fn ask_for_rematch(app: &mut App, game: GameId) -> Result<()> {
    if let Some(bot) = &mut app.bot {
        bot.restart_if_failed()?;
    }
    app.try_call(game, Rematch::default())?;
    Ok(())
}

struct AfterRound {
    ended_at: Instant,
    /// When to go on without being asked.
    moves_on_at: Option<Instant>,
    shows_summary: bool,
    view: GameView,
}

impl AfterRound {
    fn new(standing: &Standing) -> Self {
        let ended_at = Instant::now();
        // A bot that has failed would fail again, and the player needs time to read why.
        let has_failed = standing.opponent.state.reason.is_some();
        let moves_on = standing.is_decided() || (standing.has_round_to_come() && !has_failed);
        let moves_on_at = if moves_on { Some(ended_at + LOOK_AT_RESULT) } else { None };

        let mut view = GameView::default();
        if standing.own.state.won == Some(true) {
            view.celebrate(standing.own.game);
        }
        Self { ended_at, moves_on_at, shows_summary: false, view }
    }

    fn handle_next_event(&mut self, app: &mut App, standing: &Standing) -> Result<Option<Leave>> {
        let deadlines = [self.moves_on_at, self.view.take_deadline()];
        match app.next_event(deadlines.into_iter().flatten().min())? {
            Event::Key(key) if key.motion != Motion::Release => return self.handle_key(app, standing, &key),
            // A bot can wait for a player who is elsewhere.
            Event::Away if !is_against_a_person(app, &standing.own.state) => self.stay(standing),
            _ => {}
        }

        if self.moves_on_at.is_some_and(|at| at <= Instant::now()) {
            self.move_on(app, standing)?;
        }
        Ok(None)
    }

    fn handle_key(&mut self, app: &mut App, standing: &Standing, key: &KeyEvent) -> Result<Option<Leave>> {
        match self.offer(standing).next_for(app, key, &standing.own.state, self.ended_at)? {
            Some(Next::Leave(Leave::Menu)) => return Ok(Some(Leave::Menu)),
            Some(Next::Leave(Leave::Restart | Leave::Retry(_))) => self.move_on(app, standing)?,
            Some(Next::Replay(name)) => {
                self.stay(standing);
                view_stored_replay(app, &name)?;
            }
            Some(Next::Coach(topic)) => {
                self.stay(standing);
                coach::open(app, topic)?;
            }
            None if key.key == Key::Tab && standing.is_decided() => {
                self.moves_on_at = None;
                self.shows_summary = !self.shows_summary;
            }
            None if asks_to_wait(app, standing, key) => self.stay(standing),
            Some(Next::Tool(tool)) => {
                self.stay(standing);
                use_tool(app, standing.own.game, tool)?;
            }
            Some(Next::Undo | Next::Paste(_)) | None => {}
        }
        Ok(None)
    }

    /// Makes the next round wait for Enter.
    fn stay(&mut self, standing: &Standing) {
        if !standing.is_decided() {
            self.moves_on_at = None;
        }
    }

    fn move_on(&mut self, app: &mut App, standing: &Standing) -> Result<()> {
        self.moves_on_at = None;
        if standing.is_decided() && !self.shows_summary {
            self.shows_summary = true;
            return Ok(());
        }
        ask_for_rematch(app, standing.own.game)
    }

    fn offer<'a>(&self, standing: &'a Standing) -> Offer<'a> {
        let again = if standing.is_decided() && !self.shows_summary {
            Some("figures")
        } else if standing.opponent.seat.left {
            None
        } else if standing.is_decided() {
            Some("new series")
        } else if standing.has_round_to_come() {
            Some("next round")
        } else {
            Some("rematch")
        };

        // Once the rematch is asked for, it can start at any moment, and must not find the player elsewhere.
        let is_free = !standing.own.seat.rematch;
        let replay = standing.own.state.replay.as_deref().filter(|_| is_free);
        Offer { again, replay, undo: None, has_coach: is_free }
    }

    fn draw(&mut self, app: &mut App, standing: &Standing) -> Result<()> {
        let mut hints = self.offer(standing).hints();
        if self.shows_summary {
            hints.insert(1, Hint { key: "Tab".into(), meaning: "boards" });
            if self.offer(standing).has_coach {
                let before_last = hints.len() - 1;
                hints.splice(before_last..before_last, page::hints(COACH_KEYS));
            }
        } else if self.moves_on_at.is_some()
            && standing.has_round_to_come()
            && let Some(key) = keymap(app, standing).keys(Control::Pause).find(|&key| key != Key::Esc)
        {
            hints.insert(1, Hint { key: key_label(key, app.ui.terminal.abilities().has_unicode), meaning: "wait" });
        }
        let captions = Captions { news: standing.news(), hints };

        app.show(|canvas, theme, config, _| {
            let display = &config.settings().display;
            if self.shows_summary {
                draw_summary(canvas, theme, display, standing, &captions);
            } else {
                draw_boards(canvas, &mut self.view, theme, display, standing, &captions);
            }
        })
    }
}

fn keymap(app: &App, standing: &Standing) -> Keymap {
    Keymap::new(app.ui.settings(), &standing.own.state.rules)
}

/// The list of keys needs time to be read, so the key that opens it counts too.
fn asks_to_wait(app: &App, standing: &Standing, key: &KeyEvent) -> bool {
    keymap(app, standing).control(key) == Some(Control::Pause) || key.typed() == Key::HELP
}
