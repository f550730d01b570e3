//! Copies a position as a fumen link.

use minoline_protocol::commands::EncodeFumen;
use minoline_protocol::messages::Fumen;
use minoline_protocol::types::{GameId, Status};

use crate::app::App;
use crate::error::Result;
use crate::ui::Ui;

pub fn copy_position(app: &mut App, game: GameId) -> Result<()> {
    let Some(fumen) = app.call_or_tell(game, EncodeFumen::default())? else { return Ok(()) };
    copy_link(&mut app.ui, &fumen);

    // The whole link would hide the bottom of the stack from a player who has no time to spare.
    let state = app.client.state(game);
    if state.is_some_and(|state| state.status == Status::Playing && !state.editable && state.playback.is_none()) {
        app.ui.tell("Copied a link to this position");
    }
    Ok(())
}

/// Not every terminal lets a program use the clipboard, so the link is also shown, and printed at the end.
pub fn copy_link(ui: &mut Ui, fumen: &Fumen) {
    ui.terminal.copy(&fumen.link);
    match &fumen.warning {
        Some(warning) => ui.tell(&format!("Copied, but {warning}:\n{}", fumen.link)),
        None => ui.tell(&format!("Copied, and printed when you quit:\n{}", fumen.link)),
    }
}
