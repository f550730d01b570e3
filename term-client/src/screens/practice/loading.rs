//! Brings a position into practice: as a new game, or as an edit of the present one, which undo takes back.

use minoline_protocol::commands::{Edit, NewGame, ReadPosition};
use minoline_protocol::types::GameId;

use crate::app::App;
use crate::error::Result;
use crate::open_position::OpenPosition;
use crate::screens::choice::Direction;
use crate::screens::plan::Plan;

const USUAL_WIDTH: u64 = 10;

/// Plans practice under `rules`, from a position if there is one.
pub fn plan_position(rules: &str, open: Option<OpenPosition>) -> Plan {
    let mut options = NewGame::default();
    options.rules = Some(rules.into());
    options.mode = Some("practice".into());

    if let Some(OpenPosition { position, .. }) = &open {
        options.setup = Some(position.setup.clone());
        if position.width != USUAL_WIDTH {
            options.overrides.get_or_insert_default().width = Some(position.width);
        }
        // The position needs a hold, even under rules that have none.
        if position.setup.hold.is_some() {
            options.overrides.get_or_insert_default().hold = Some(true);
        }
    }
    Plan { position: open, ..Plan::described(options) }
}

/// Plans practice from what was pasted into a menu. If that is no position, the player is told why.
pub fn plan_for_paste(app: &mut App, text: String) -> Result<Option<Plan>> {
    let reply = app.call(ReadPosition::new(text.clone()));
    let Some(position) = app.tell_if_refused(reply)? else { return Ok(None) };
    Ok(Some(plan_position(&app.ui.settings().game.rules, Some(OpenPosition { text, position }))))
}

/// A game that cannot be edited, such as any that ranks, is left as it is.
pub fn paste_into_game(app: &mut App, game: GameId, text: String) -> Result<()> {
    if !app.client.state(game).is_some_and(|state| state.editable) {
        app.ui.tell("Paste positions in the menu or practice");
        return Ok(());
    }

    let Some(position) = app.call_or_tell(game, ReadPosition::new(text.clone()))? else { return Ok(()) };
    let is_accepted = if position.queue_only {
        set_queue(app, game, position.setup.queue)?
    } else {
        load(app, game, OpenPosition { text, position })?
    };
    app.has_edits |= is_accepted;
    Ok(())
}

pub fn turn_page(app: &mut App, game: GameId, direction: Direction) -> Result<()> {
    let Some(OpenPosition { text, position }) = app.positions.present() else { return Ok(()) };
    let page = direction.step(position.page);
    if !(1..=position.pages).contains(&page) {
        return Ok(());
    }

    let text = text.clone();
    let mut read = ReadPosition::new(text.clone());
    read.page = Some(page);
    if let Some(position) = app.call_or_tell(game, read)? {
        load(app, game, OpenPosition { text, position })?;
    }
    Ok(())
}

/// Returns whether the game has taken the queue.
fn set_queue(app: &mut App, game: GameId, queue: String) -> Result<bool> {
    let mut edit = Edit::default();
    edit.queue = Some(queue);
    let is_accepted = app.call_or_tell(game, edit)?.is_some();
    if is_accepted {
        app.ui.tell("The pasted letters are the queue now");
    }
    Ok(is_accepted)
}

/// Returns whether the game has taken the position.
fn load(app: &mut App, game: GameId, open: OpenPosition) -> Result<bool> {
    let position = &open.position;
    if app.client.state(game).is_some_and(|state| state.width != position.width) {
        app.ui.tell(&format!("That position is {} wide. Paste it in the main menu", position.width));
        return Ok(false);
    }

    let mut edit = Edit::default();
    edit.board = Some(position.setup.board.clone());
    edit.queue = Some(position.setup.queue.clone());
    edit.hold = Some(position.setup.hold.iter().map(|kind| kind.letter()).collect());

    // This is the moment that undo will return to.
    app.follow_position(game);
    let is_accepted = app.call_or_tell(game, edit)?.is_some();
    if is_accepted {
        app.open_position(game, Some(open));
    }
    Ok(is_accepted)
}
