//! `watch`, on a terminal or as JSON.

use std::io::{self, Write};

use minoline_protocol::types::GameId;

use super::note;
use crate::app::Ui;
use crate::cli::Watch;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::spectator::Spectator;
use crate::terminal::{self, Terminal};
use crate::wait::Wait;
use crate::{paths, screens};

pub fn run(args: &Watch) -> Result<()> {
    if args.json {
        return print_stream(Spectator::new(&args.remote, args.game.map(GameId))?);
    }
    terminal::require()?;
    let mut spectator = Spectator::new(&args.remote, args.game.map(GameId))?;
    let config = Config::load(paths::config_file()?);
    config.fault.iter().for_each(|fault| note(&fault.to_string()));
    screens::watch::watch(&mut Ui { terminal: Terminal::open()?, config }, &mut spectator)
}

/// With nobody to choose from a list, it settles for the first game.
fn print_stream(mut spectator: Spectator) -> Result<()> {
    let mut has_said_so = false;
    loop {
        let mut lines = String::new();
        for incoming in spectator.run() {
            // JSON may carry these characters raw, but then a terminal would obey them.
            incoming.line.chars().for_each(|c| {
                match minoline_protocol::text::is_control(c) && !c.is_ascii_whitespace() {
                    true => lines.push_str(&format!("\\u{:04x}", u32::from(c))),
                    false => lines.push(c),
                }
            });
            lines.push('\n');
        }
        io::stdout().write_all(lines.as_bytes()).map_err(Error::output)?;
        if spectator.is_finished() {
            note("the engine has ended");
            return Ok(());
        }
        if spectator.watched.is_none() && spectator.has_listed() {
            match spectator.games().first().map(|&(key, _)| key).filter(|_| spectator.wanted.is_none()) {
                Some(first) => spectator.watch(first),
                None if !std::mem::replace(&mut has_said_so, true) => {
                    note(&spectator.wanted.map_or("waiting for a game to start".into(), |game| {
                        format!("there is no game {game}; waiting for it")
                    }))
                }
                None => {}
            }
        }
        let mut wait = Wait::default();
        spectator.add_to(&mut wait);
        wait.sleep();
    }
}
