//! The commands that take the terminal over for a player.

use minoline_engine::arena;
use minoline_protocol::types::State;

use crate::app::{App, Ui};
use crate::cli::{Play, Remote, Versus};
use crate::config::Config;
use crate::engine::ticket::Ticket;
use crate::engine::{self, Listen};
use crate::error::Result;
use crate::paths;
use crate::screens::notice::notice;
use crate::screens::solo::Plan;
use crate::screens::{friend, home, solo, versus};
use crate::terminal::{self, Terminal};

/// The engine is reached before the terminal is taken, so that ssh can ask for a password.
pub fn open(remote: Remote) -> Result<App> {
    terminal::require()?;
    let mut config = Config::load(paths::config_file()?);
    let client = engine::open(&remote, if config.settings.spectators { Listen::WhereWatchLooks } else { Listen::No })?;
    config.check_names(client.hello());
    let fault = config.fault.as_ref().map(ToString::to_string);
    let mut app = App { ui: Ui { terminal: Terminal::open()?, config }, client, remote, bot: None, ticket: None };
    if let Some(fault) = fault {
        notice(
            &mut app,
            "config.toml cannot be used",
            &[&fault, "Until it is mended, the defaults apply and the file is left as it is."],
        )?;
    }
    Ok(app)
}

/// Takes up the game that the last run lost its connection to. Returns whether there was one.
fn reclaim(app: &mut App, is_wanted: impl Fn(&State) -> bool) -> Result<bool> {
    let Some((game, ticket)) = Ticket::redeem(&app.remote, &mut app.client, is_wanted)? else { return Ok(false) };
    app.ticket = Some(ticket);
    solo::resume(app, game).map(|()| true)
}

pub fn menu(remote: Remote) -> Result<()> {
    let mut app = open(remote)?;
    reclaim(&mut app, |_| true)?;
    home::home(&mut app)
}

pub fn play(args: Play) -> Result<()> {
    let mut app = open(args.remote)?;
    let fits_the_flags = |state: &State| {
        args.rules.as_ref().is_none_or(|rules| *rules == state.rules)
            && args.mode.as_ref().is_none_or(|mode| *mode == state.mode)
            && args.seed.is_none_or(|seed| Some(seed) == state.seed)
    };
    if !reclaim(&mut app, fits_the_flags)? {
        let game = &app.ui.settings().game;
        let chosen = Plan::at_chosen_level(
            &app,
            args.rules.as_ref().unwrap_or(&game.rules),
            args.mode.as_ref().unwrap_or(&game.mode),
        );
        solo::new_game(&mut app, &Plan { level: args.level.or(chosen.level), seed: args.seed, ..chosen })?;
    }
    home::home(&mut app)
}

pub fn versus(args: Versus) -> Result<()> {
    let Versus { level, bot, friend, rules, mut remote } = args;
    let mut app;
    if friend || (remote.is_given() && bot.is_none() && level.is_none()) {
        let socket = remote.socket.take();
        app = open(remote)?;
        match app.remote.is_given() {
            true => friend::against_friend(&mut app, &rules)?,
            false => friend::meet_at(&mut app, socket, &rules)?,
        }
    } else {
        arena::check_rules(&rules)?;
        app = open(remote)?;
        let level = level.unwrap_or(app.ui.settings().game.bot_level);
        versus::against_bot(&mut app, &rules, bot, level)?;
    }
    home::home(&mut app)
}
