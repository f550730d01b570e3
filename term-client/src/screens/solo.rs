//! The way from screen to screen for one player.
//!
//! A game leads to its results, those to its replay, and a replay that is taken over leads to a game again.
//! The screens do not call each other: each returns what the player asked for, and this module goes there.

use minoline_protocol::client::ClientError;
use minoline_protocol::commands::{Describe, Forfeit, Fork, Handling, Input, OpenReplay, Pause, Playback, Resume};
use minoline_protocol::types::{Action, Clock, GameId, State, Status};

use super::coach;
use super::game_over::Next;
use super::leave::Leave;
use super::notice::{notice, recover};
use super::plan::Plan;
use super::play::play;
use super::practice;
use super::replay::{Exit, ReplayViewer};
use super::results::ResultsScreen;
use crate::app::App;
use crate::calls;
use crate::config::keys::Tool;
use crate::error::{Error, Result};

/// A game that is left sooner than this, with nothing placed or scored, is not worth offering again.
const WORTH_KEEPING_AFTER_MS: u64 = 10_000;

/// Plays games by `plan` until the player goes back to the menu.
pub fn play_new_games(app: &mut App, plan: &Plan) -> Result<()> {
    play_on(app, plan, Leave::Restart)
}

/// Does what the player asked for as they left the last game, and so on with each.
fn play_on(app: &mut App, plan: &Plan, mut leave: Leave) -> Result<()> {
    while leave != Leave::Menu {
        let mut command = plan.command(app);
        if let Leave::Retry(seed) = leave {
            command.seed = Some(seed);
        }
        let started = app.call(command)?;
        let game = app.keep_ticket(started);
        app.open_position(game, plan.position.clone());
        if app.client.state(game).is_some_and(|state| state.won == Some(false)) {
            app.ui.tell("The board leaves the first piece no room");
        }
        leave = play_and_close(app, game)?;
    }
    Ok(())
}

/// Plays a game that an earlier run began, and after a restart more of its kind.
pub fn resume(app: &mut App, game: GameId) -> Result<()> {
    let plan = match app.call_on(game, Describe::default()) {
        Ok(description) => Plan::described(*description.options),
        // A copy, such as a replay that was taken over, has no description.
        Err(Error::Client(ClientError::Refused(_))) => Plan::from_settings(app),
        Err(error) => return Err(error),
    };
    // The earlier run may have edited it.
    app.has_edits = app.client.state(game).is_some_and(|state| state.editable);
    let leave = play_and_close(app, game)?;
    play_on(app, &plan, leave)
}

/// A game that is left stays unfinished, to be continued. One that is restarted is given up,
/// and so is one in which nothing has happened yet.
fn play_and_close(app: &mut App, game: GameId) -> Result<Leave> {
    let outcome = play_with_results(app, game);
    let is_restart = match outcome {
        Ok(leave) => leave != Leave::Menu,
        Err(Error::Quit | Error::MainMenu) => false,
        // After a failure such as a lost connection, the game and its ticket stay, as the way back.
        Err(_) => return outcome,
    };

    let is_set_up = app.has_edits || app.positions.present().is_some();
    // The reply to a first drop may still be on its way.
    if app.client.state(game).is_some_and(is_untouched) && app.client.awaits_reply() {
        app.caller().flush()?;
    }
    if is_restart || (!is_set_up && app.client.state(game).is_some_and(is_untouched)) {
        app.client.send(Some(game), Forfeit::default());
    }
    app.close(game);
    outcome
}

fn is_untouched(state: &State) -> bool {
    state.pieces == 0 && state.score == 0 && state.time_ms < WORTH_KEEPING_AFTER_MS
}

fn play_with_results(app: &mut App, game: GameId) -> Result<Leave> {
    loop {
        if let Some(leave) = play(app, game)? {
            return Ok(leave);
        }
        if let Some(leave) = show_results(app, game)? {
            return Ok(leave);
        }
    }
}

/// Returns how the player left the game, or None if they have undone its end.
fn show_results(app: &mut App, game: GameId) -> Result<Option<Leave>> {
    let Some(state) = app.client.state(game).cloned() else { return Ok(Some(Leave::Menu)) };
    let mut results = ResultsScreen::open(app, game, state)?;
    loop {
        if app.client.state(game).is_some_and(|state| state.status != Status::Over) {
            return Ok(None);
        }
        match results.run(app)? {
            Next::Leave(leave) => return Ok(Some(leave)),
            Next::Replay(name) => view_stored_replay(app, &name)?,
            Next::Coach(topic) => coach::open(app, topic)?,
            Next::Undo => {
                app.try_call(game, Input::tap(Action::Undo))?;
            }
            Next::Tool(Tool::Edit) => practice::edit(app, game)?,
            Next::Tool(tool) => practice::use_tool(app, game, tool)?,
            Next::Paste(text) => practice::paste_into_game(app, game, text)?,
        }
    }
}

/// Shows a replay that the engine has stored. If it cannot be opened, a notice says why.
pub(super) fn view_stored_replay(app: &mut App, name: &str) -> Result<()> {
    let outcome = open_stored_replay(app, name).and_then(|replay| view_replay(app, replay));
    recover(app, outcome)
}

pub(super) fn open_stored_replay(app: &mut App, name: &str) -> Result<GameId> {
    let mut open = OpenReplay::default();
    open.replay = Some(name.into());
    Ok(calls::opened_game(app.call(open)?)?)
}

/// Shows a replay that the engine has opened, and closes it when the user goes back.
pub fn view_replay(app: &mut App, replay: GameId) -> Result<()> {
    let mut viewer = ReplayViewer::start(app, replay)?;
    let mut outcome = Ok(());
    while outcome.is_ok() {
        let visited = match viewer.run(app)? {
            Exit::Back => break,
            Exit::TakeOver => take_over(app, replay),
            Exit::Review => coach::review(app, replay, coach::Wishes::default()),
        };
        outcome = recover(app, visited);
    }
    calls::close(&mut app.client, replay);
    outcome
}

/// Plays on from the moment that a replay shows. A restart comes back to the same moment.
pub(super) fn take_over(app: &mut App, replay: GameId) -> Result<()> {
    let mut stop = Playback::default();
    stop.playing = Some(false);
    app.call_on(replay, stop)?;

    if app.client.state(replay).is_some_and(|state| state.status == Status::Over) {
        let advice = "Seek or step back to a moment before its end, and take over there.";
        return notice(app, "The game is over here", &[advice]);
    }
    loop {
        let game = fork_for_practice(app, replay)?;
        if play_and_close(app, game)? == Leave::Menu {
            return if app.detour.is_some() { Ok(()) } else { Err(Error::MainMenu) };
        }
    }
}

/// Copies a replay's present moment into a running game that has the player's own handling.
fn fork_for_practice(app: &mut App, replay: GameId) -> Result<GameId> {
    let mut fork = Fork::default();
    fork.clock = Clock::Realtime;
    fork.practice = true;
    let game = app.call_on(replay, fork)?.game;

    // The pause lets go of the keys that the recorded player was holding.
    app.client.send(Some(game), Pause::default());
    app.client.send(Some(game), Handling::from(app.ui.settings().handling));
    app.call_on(game, Resume::default())?;
    Ok(game)
}
