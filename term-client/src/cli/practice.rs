//! `minoline play --position` and `--queue`: plans practice from them, before the terminal is taken over.

use minoline_protocol::client::Client;
use minoline_protocol::commands::Close;

use super::flags::PlayFlags;
use super::position;
use crate::config::Settings;
use crate::error::Result;
use crate::open_position::OpenPosition;
use crate::screens::{Plan, plan_position};

pub fn plan(flags: &PlayFlags, client: &mut Client, settings: &Settings) -> Result<Plan> {
    let mut open = None;
    if let Some(argument) = &flags.position {
        let read = position::command(argument, flags.page)?;
        let mut position = client.call(read.clone())?;
        position::check_one_queue(&position, flags.queue.is_some())?;
        if flags.queue.is_some() {
            position::lock_piece_of_page(&mut position);
        }
        open = Some(OpenPosition { text: read.text, position });
    }

    let mut plan = plan_position(flags.rules.as_ref().unwrap_or(&settings.game.rules), open);
    let options = &mut plan.options;
    options.seed = flags.seed;
    options.level = flags.level;
    if let Some(queue) = &flags.queue {
        options.setup.get_or_insert_default().queue = queue.replace([',', ' '], "");
    }
    if flags.mode.is_some() && flags.mode != options.mode {
        options.mode = flags.mode.clone();
        plan.position = None;
    }

    // Only the engine knows whether the rules can have this setup, so it starts the game once on trial.
    let mut trial = plan.options.clone();
    trial.record = false;
    let game = client.call(trial)?.game;
    client.call_on(game, Close::default())?;
    Ok(plan)
}
