//! The way from attempt to attempt, and from one lesson to the next.

use minoline_protocol::commands::{Input, NewGame};
use minoline_protocol::messages::Lesson;
use minoline_protocol::types::{Action, GameId};

use super::ending::{Choices, Next, show_ending};
use crate::app::App;
use crate::error::Result;
use crate::screens::leave::Leave;
use crate::screens::plan::Plan;
use crate::screens::play::play;

/// Plays a lesson, starting with its answer if `shows_answer`. Returns whether the player wants the next one.
pub(super) fn take_lesson(app: &mut App, lesson: &Lesson, has_next: bool, mut shows_answer: bool) -> Result<bool> {
    let mut unaided = NewGame::default();
    unaided.lesson = Some(lesson.name.clone());

    loop {
        let next = match &lesson.answer {
            Some(answer) if shows_answer => attempt(app, answer, Choices::AFTER_ANSWER)?,
            Some(_) => attempt(app, &unaided, Choices::after_puzzle(has_next))?,
            None => attempt(app, &unaided, Choices::AFTER_DRILL)?,
        };
        match next {
            Next::List => return Ok(false),
            Next::Lesson => return Ok(true),
            Next::Answer => shows_answer = true,
            Next::Unaided => shows_answer = false,
            Next::Again | Next::Retry(_) | Next::Undo => {}
        }
    }
}

/// Plays a drill of the player's own, with new pieces each time, until they leave it.
pub fn drill_outline(app: &mut App, options: &NewGame) -> Result<()> {
    while attempt(app, options, Choices::AFTER_DRILL)? != Next::List {}
    Ok(())
}

/// An attempt is too short to be continued or watched again, and so is not recorded.
fn attempt(app: &mut App, options: &NewGame, choices: Choices) -> Result<Next> {
    let mut command = Plan::described(options.clone()).command(app);
    command.record = false;
    loop {
        let game = app.call(command.clone())?.game;
        let next = play_with_undo(app, game, choices);
        app.close(game);

        let Ok(Next::Retry(seed)) = next else { return next };
        command.seed = Some(seed);
    }
}

fn play_with_undo(app: &mut App, game: GameId, choices: Choices) -> Result<Next> {
    loop {
        let next = match play(app, game)? {
            Some(Leave::Restart) => Next::Again,
            Some(Leave::Retry(seed)) => Next::Retry(seed),
            Some(Leave::Menu) => Next::List,
            None => show_ending(app, game, choices)?,
        };
        if next != Next::Undo {
            return Ok(next);
        }
        app.try_call(game, Input::tap(Action::Undo))?;
    }
}
