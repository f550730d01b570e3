//! The rounds of a match, and the screen between them.

use std::time::Instant;

use minoline_protocol::commands::{Forfeit, Rematch};
use minoline_protocol::types::{GameId, State, Status};

use crate::app::App;
use crate::draw::game::{GameView, put_warning, with_opponent};
use crate::draw::page::put_hints;
use crate::draw::text::fit_cause;
use crate::error::Result;
use crate::screens::game_over::{Next, Offer};
use crate::screens::leave::Leave;
use crate::screens::play::play;
use crate::screens::solo::view_stored_replay;
use crate::terminal::style::Style;

/// Plays round after round, and closes the game when the player goes back to the menu.
pub fn play_rounds(app: &mut App, game: GameId) -> Result<()> {
    loop {
        match play(app, game)? {
            Some(Leave::Menu) => break,
            Some(Leave::Restart) => restart_round(app, game)?,
            None => {
                if between_rounds(app, game)? == Leave::Menu {
                    break;
                }
            }
        }
    }
    app.close(game);
    Ok(())
}

/// A restart loses the round, and asks for the next one.
fn restart_round(app: &mut App, game: GameId) -> Result<()> {
    let mut forfeit = Forfeit::default();
    forfeit.reason = Some("restarted".into());
    app.try_call(game, forfeit)?;
    ask_for_rematch(app, game)
}

fn ask_for_rematch(app: &mut App, game: GameId) -> Result<()> {
    if let Some(bot) = &mut app.bot {
        bot.restart_if_failed()?;
    }
    app.try_call(game, Rematch::default())?;
    Ok(())
}

/// Shows how the round ended. Returns `Restart` once the next round has begun.
fn between_rounds(app: &mut App, game: GameId) -> Result<Leave> {
    let ended_at = Instant::now();
    while let Some(state) = app.client.state(game).cloned()
        && state.status == Status::Over
    {
        let opponent = state.r#match.as_ref().and_then(|versus| app.client.state(versus.opponent)).cloned();
        let offer = offer(&state, opponent.as_ref());
        let news = opponent.as_ref().and_then(|opponent| news(&state, opponent));
        draw(app, game, &offer, news.as_deref())?;

        match offer.next(app, &state, ended_at)? {
            Some(Next::Leave(Leave::Menu)) => return Ok(Leave::Menu),
            Some(Next::Leave(Leave::Restart)) => ask_for_rematch(app, game)?,
            Some(Next::Replay(name)) => view_stored_replay(app, &name)?,
            None => {}
        }
    }
    Ok(Leave::Restart)
}

fn offer<'a>(own: &'a State, opponent: Option<&State>) -> Offer<'a> {
    Offer {
        again: if opponent.is_some_and(has_left) { None } else { Some("rematch") },
        // Once the rematch is asked for, it can start at any moment, and must not find the player in a replay.
        replay: if wants_rematch(own) { None } else { own.replay.as_deref() },
    }
}

/// Returns the line above the boards that tells what the opponent has done.
fn news(own: &State, opponent: &State) -> Option<String> {
    let name = if opponent.player == own.player { "Your opponent" } else { &opponent.player };
    if has_left(opponent) {
        Some(format!("{name} has left"))
    } else if wants_rematch(opponent) {
        Some(format!("{name} wants a rematch"))
    } else if wants_rematch(own) {
        Some(format!("{name} has not yet accepted"))
    } else {
        opponent.reason.as_ref().map(|reason| format!("Forfeit: {reason}"))
    }
}

fn has_left(state: &State) -> bool {
    state.r#match.as_ref().is_some_and(|versus| versus.left)
}

fn wants_rematch(state: &State) -> bool {
    state.r#match.as_ref().is_some_and(|versus| versus.rematch)
}

fn draw(app: &mut App, game: GameId, offer: &Offer, news: Option<&str>) -> Result<()> {
    app.show(|canvas, theme, config, mirror| {
        let area = GameView::default().draw(canvas, &with_opponent(mirror, game), theme, &config.settings().display);
        put_hints(canvas, theme, area.bottom() - 1, &offer.hints());

        let warning = mirror.state(game).and_then(|state| state.warning.as_ref());
        if let Some(news) = news {
            canvas.put_centred(canvas.area(), area.y, &fit_cause(news, canvas.width), Style::BOLD);
        } else if let Some(warning) = warning {
            put_warning(canvas, theme, area.y, warning);
        }
    })
}
