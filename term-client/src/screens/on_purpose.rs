//! Tells a key that is meant from one that is not, where a slip could cost the player a game.

use minoline_protocol::types::{Action, State, Status};

use crate::app::App;
use crate::config::keys::{Control, Keymap};
use crate::terminal::input::Arrival;
use crate::terminal::key::{KeyEvent, Motion};

/// A game is worth a question once it has had this many pieces, or has lasted this long.
const UNDER_WAY_PIECES: u64 = 5;
const UNDER_WAY_MS: u64 = 10_000;

pub const LEAVE_THE_MATCH: &str = "leave the match";

/// Returns whether the latest key is part of a paste, on a terminal that does not mark pastes.
///
/// A slow network also delivers keys together, but those are the game's own, or at worst one stray key.
pub fn is_pasted(arrival: &Arrival, keymap: &Keymap) -> bool {
    let mut first_stray = None;
    for press in arrival.presses() {
        // The tools have some of the commonest letters, and nobody strikes two of them at once.
        let is_for_playing = !matches!(keymap.control(press), None | Some(Control::Tool(_)));
        let is_stray = !press.has_release && press.text.is_some() && !is_for_playing;
        if is_stray && *first_stray.get_or_insert(press.key) != press.key {
            return true;
        }
    }
    false
}

/// Returns whether a key for pause, restart or quit should act. If that would throw away a game that is
/// under way, the first press only asks for a second.
pub fn is_meant(app: &mut App, state: &State, control: Control, event: &KeyEvent) -> bool {
    let inputs = app.ui.terminal.inputs();
    inputs.spend(event.key);

    // The repeats of a held key have no rhythm if they arrive together.
    let is_repeat = !event.has_release && inputs.arrival().earlier_presses().contains(event);
    if is_repeat || event.motion != Motion::Press {
        return false;
    }

    match what_is_lost(app, state, control) {
        Some(purpose) => app.ui.confirm(event, purpose),
        None => true,
    }
}

/// Returns the words for what `control` would do, if that is worth a question.
fn what_is_lost(app: &App, state: &State, control: Control) -> Option<&'static str> {
    if control != Control::Pause
        && let Some(purpose) = edits_lost(app, state, control == Control::Restart)
    {
        return Some(purpose);
    }
    if state.status == Status::Over {
        return None;
    }
    // A puzzle or a drill is made to be tried again and again.
    let is_lesson = state.goal.is_some() && state.actions.contains(&Action::Undo);
    if is_lesson {
        return None;
    }
    let is_under_way = state.pieces >= UNDER_WAY_PIECES || state.time_ms >= UNDER_WAY_MS;

    match control {
        Control::Quit if is_against_a_person(app, state) || is_in_mid_series(app, state) => Some(LEAVE_THE_MATCH),
        Control::Quit if is_under_way && !can_be_continued(state) => Some("give up and quit"),
        Control::Restart if state.r#match.is_some() => Some("give up the round"),
        // A game against the clock is short, and is restarted after every slip.
        Control::Restart if is_under_way && !state.timed => Some("give up and restart"),
        _ => None,
    }
}

/// Returns whether the player may restart the game, or else leave it. If their edits would go, it asks first.
pub fn may_drop_edits(app: &mut App, state: &State, is_restart: bool, event: &KeyEvent) -> bool {
    match edits_lost(app, state, is_restart) {
        Some(purpose) => event.motion == Motion::Press && app.ui.confirm(event, purpose),
        None => true,
    }
}

fn edits_lost(app: &App, state: &State, is_restart: bool) -> Option<&'static str> {
    let is_kept = !is_restart && state.status != Status::Over && can_be_continued(state);
    if app.has_edits && !is_kept { Some("drop your edits") } else { None }
}

pub fn is_against_a_person(app: &App, state: &State) -> bool {
    let Some(own) = &state.r#match else { return false };
    let theirs = app.client.state(own.opponent).and_then(|opponent| opponent.r#match.as_ref());
    app.bot.is_none() && theirs.is_none_or(|theirs| theirs.bot_level.is_none())
}

/// Returns whether a round of a series has been played, and the opponent is still there for the rest.
pub fn is_in_mid_series(app: &App, state: &State) -> bool {
    let Some(own) = &state.r#match else { return false };
    let theirs = app.client.state(own.opponent).and_then(|opponent| opponent.r#match.as_ref());
    let is_still_there = theirs.is_some_and(|theirs| !theirs.left);
    let has_played_a_round =
        state.status == Status::Over || own.wins > 0 || theirs.is_some_and(|theirs| theirs.wins > 0);
    has_played_a_round && is_still_there && own.first_to.is_some() && !own.decided
}

pub fn can_be_continued(state: &State) -> bool {
    state.replay.is_some() && state.r#match.is_none()
}
