//! The commands that change a game, as steps, and back. Live games and replays share this.

use minoline_protocol::text::printable;
use minoline_protocol::types::Action;
use minoline_protocol::wire::{self, Advance, Claim, Command, Forfeit, Input, Key, Place};

use super::convert::Convert;
use super::refusal::{Refusal, within};
use super::{search, spec};
use crate::game::Game;
use crate::game::MAX_CLOCK_MS;
use crate::game::{Round, Step};

const MAX_REASON: usize = 200;

/// Applies `command` to one game of `round`, and passes each step that it took to `taken`. The time
/// that it asks for is left to the caller, who knows the clock.
pub fn steer(round: &mut Round, seat: usize, command: &Command, mut taken: impl FnMut(Step)) -> Result<(), Refusal> {
    let game = &round.games()[seat];
    let step = match command {
        Command::Advance(_) => return Ok(()),
        _ if game.outcome().is_some() => return Err(Refusal::GameOver),
        Command::Input(Input { action: Some(action), actions: None, .. }) => Step::Tap(usable(game, *action)?),
        Command::Input(Input { action: None, actions: Some(actions), .. }) => {
            actions.iter().try_for_each(|&action| usable(game, action).map(drop))?;
            for step in actions.iter().map(|&action| Step::Tap(action.convert())) {
                round.apply(seat, &step);
                taken(step);
                if round.is_over() {
                    break;
                }
            }
            return Ok(());
        }
        Command::Input(_) => return Err(Refusal::BadFields("`input` takes either `action` or `actions`")),
        Command::Press(Key { action }) => Step::Press(usable(game, *action)?),
        Command::Release(Key { action }) => Step::Release(known(game, *action)?),
        Command::Place(_) if game.is_paused() => return Err(Refusal::Paused),
        Command::Place(place) => Step::Place(search::resolve(game, place)?),
        Command::Pause(_) => Step::Pause,
        Command::Resume(_) => Step::Resume,
        Command::SetHandling(handling) => Step::SetHandling(spec::handling(game.handling(), handling)?),
        Command::Forfeit(Forfeit { reason }) => {
            Step::Forfeit(reason.as_deref().map(|text| printable(text, MAX_REASON)))
        }
        _ => return Err(Refusal::NotAllowed("a replay holds only the commands that play a game")),
    };
    round.apply(seat, &step);
    taken(step);
    Ok(())
}

fn known(game: &Game, action: wire::Action) -> Result<Action, Refusal> {
    let options = game.description();
    match options.allows(action.convert()) {
        true => Ok(action.convert()),
        false => Err(Refusal::NoSuchAction {
            action: action.name(),
            rules: options.rules.name.clone(),
            mode: options.mode.name.clone(),
        }),
    }
}

fn usable(game: &Game, action: wire::Action) -> Result<Action, Refusal> {
    if game.is_paused() { Err(Refusal::Paused) } else { known(game, action) }
}

/// Where a command asks a clock that stands at `clock_ms` to go, if anywhere.
pub fn asked_time(command: &Command, clock_ms: u64) -> Result<Option<u64>, Refusal> {
    let (field, ms) = match *command {
        Command::Advance(Advance { ms }) => ("ms", ms),
        Command::Input(Input { advance_ms: Some(ms), .. }) => ("advance_ms", ms),
        _ => return Ok(None),
    };
    within(field, ms, 0..=MAX_CLOCK_MS - clock_ms).map(|ms| Some(clock_ms + ms))
}

/// The command that `steer` turns into `step`.
pub fn command(step: Step) -> Command {
    match step {
        Step::Tap(action) => Command::Input(Input::tap(action.convert())),
        Step::Press(action) => Command::Press(Key { action: action.convert() }),
        Step::Release(action) => Command::Release(Key { action: action.convert() }),
        Step::Place(placement) => Command::Place(Place { r#move: Some(placement.into()), ..Place::default() }),
        Step::Pause => Command::Pause(wire::Nothing {}),
        Step::Resume => Command::Resume(wire::Nothing {}),
        Step::SetHandling(handling) => Command::SetHandling(handling.into()),
        Step::Forfeit(reason) => Command::Forfeit(Forfeit { reason }),
    }
}

/// The game's result, as a replay's last line states it.
pub fn claim(game: &Game) -> Claim {
    let tally = game.tally();
    Claim {
        outcome: game.outcome().map(Into::into),
        score: Some(tally.score),
        lines: Some(tally.lines),
        level: Some(game.level()),
        pieces: Some(tally.pieces),
        time_ms: Some(game.time_ms()),
        board: Some(game.board().into()),
    }
}

pub fn verify(game: &Game, claimed: &Claim) -> Result<(), Refusal> {
    let (real, claimed) = (serde_json::json!(claim(game)), serde_json::json!(claimed));
    let differences: Vec<_> = (claimed.as_object().into_iter().flatten())
        .filter(|&(field, value)| real[field] != *value)
        .map(|(field, value)| match &real[field] {
            serde_json::Value::Null => "the game is not over".into(),
            serde_json::Value::Object(_) => format!("the {field} is another"),
            real => format!("{field} is {real}, not {}", printable(&value.to_string(), 40)),
        })
        .collect();
    if differences.is_empty() { Ok(()) } else { Err(Refusal::Mismatch(differences.join("; "))) }
}
