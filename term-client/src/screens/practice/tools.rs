//! The controls beyond those that play a game.

use minoline_protocol::commands::{Redo, Retry};
use minoline_protocol::types::{Action, GameId, State};

use super::loading::turn_page;
use super::sharing::copy_position;
use crate::app::App;
use crate::config::keys::{Control, Tool};
use crate::error::Result;
use crate::open_position::OpenPosition;
use crate::screens::choice::Direction;

/// Returns the tools that work in a game.
pub fn tools_for(app: &App, state: &State) -> Vec<Control> {
    let mut tools = vec![Tool::Copy];
    if state.actions.contains(&Action::Undo) {
        tools.push(Tool::Redo);
    }
    if state.editable {
        tools.extend([Tool::Edit, Tool::Retry, Tool::NewQueue, Tool::Hint, Tool::CheckClear, Tool::ShowClear]);
    }
    if seed_to_start_anew(state).is_some() {
        tools.push(Tool::Retry);
    }
    if app.positions.present().is_some_and(OpenPosition::has_pages) {
        tools.extend([Tool::PreviousPage, Tool::NextPage]);
    }
    tools.into_iter().map(Control::Tool).collect()
}

/// A lesson, or a game of one's own with a goal, is retried as a new game. Returns the seed for its pieces.
pub fn seed_to_start_anew(state: &State) -> Option<u64> {
    let is_lesson_or_own = state.title.is_some() || state.actions.contains(&Action::Undo);
    if state.goal.is_some() && is_lesson_or_own && state.r#match.is_none() { state.seed } else { None }
}

/// Tells the player why the game does not have `tool`.
pub fn tell_why_not(app: &mut App, tool: Tool) {
    app.ui.tell(match tool {
        Tool::Edit => "Only practice with no goal has an editor",
        Tool::Retry => "Retry is for practice and lessons",
        Tool::NewQueue => "Only practice with no goal deals anew",
        Tool::Hint => "Only practice with no goal has hints",
        Tool::CheckClear | Tool::ShowClear => "Only practice with no goal has a solver",
        Tool::Redo => "This game has no undo, and so no redo",
        Tool::PreviousPage | Tool::NextPage => "There are no pages to turn",
        Tool::Copy => return,
    });
}

/// The editor and the engine's help are for the caller, since they take the screen or a part of it.
pub fn use_tool(app: &mut App, game: GameId, tool: Tool) -> Result<()> {
    match tool {
        Tool::Redo => {
            app.call_or_tell(game, Redo::default())?;
        }
        Tool::Retry | Tool::NewQueue => {
            let mut retry = Retry::default();
            retry.new_queue = tool == Tool::NewQueue;
            app.call_or_tell(game, retry)?;
        }
        Tool::PreviousPage => turn_page(app, game, Direction::Previous)?,
        Tool::NextPage => turn_page(app, game, Direction::Next)?,
        Tool::Copy => copy_position(app, game)?,
        Tool::Edit | Tool::Hint | Tool::CheckClear | Tool::ShowClear => {}
    }
    Ok(())
}
