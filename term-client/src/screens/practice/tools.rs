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
        tools.extend([Tool::Edit, Tool::Retry, Tool::NewQueue, Tool::CheckClear, Tool::ShowClear]);
    }
    if app.position.as_ref().is_some_and(OpenPosition::has_pages) {
        tools.extend([Tool::PreviousPage, Tool::NextPage]);
    }
    tools.into_iter().map(Control::Tool).collect()
}

/// The editor and the solver's hints are for the caller, since they take the screen or a part of it.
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
        Tool::Edit | Tool::CheckClear | Tool::ShowClear => {}
    }
    Ok(())
}
