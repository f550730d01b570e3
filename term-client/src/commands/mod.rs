//! What each subcommand does.

mod arena;
mod connect;
mod engine;
mod interactive;
mod replay;
mod scores;
mod watch;

use std::io::{self, Write};
use std::time::Instant;

use clap::CommandFactory;
use minoline_engine::arena::Level;
use minoline_protocol::text::is_control;

use crate::cli::{Cli, Command};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::paths;

pub fn run(cli: Cli) -> Result<()> {
    std::sync::LazyLock::force(&paths::PROGRAM);
    let Some(command) = cli.command else { return interactive::menu(cli.remote) };
    match command {
        Command::Play(play) => interactive::play(play),
        Command::Versus(versus) => interactive::versus(versus),
        Command::Watch(watch) => watch::run(&watch),
        Command::Scores(scores) => scores::run(scores),
        Command::Replay(replay) => replay::run(replay),
        Command::Engine(engine) => engine::on_stdio(engine),
        Command::Serve(serve) => engine::serve(serve),
        Command::Connect { socket } => connect::run(socket),
        Command::Arena(arena) => arena::run(&arena),
        Command::Bot { level } => Ok(minoline_engine::bot(Level::numbered(level).width, Level::numbered(level).depth)?),
        Command::Perft { queue } => perft(&queue),
        Command::Config => config(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "minoline", &mut script);
            io::stdout().write_all(&script).map_err(Error::output)
        }
    }
}

/// Text from files and peers stays text.
fn harmless(text: &str) -> String {
    text.replace(|c| c != '\n' && is_control(c), "?")
}

/// A line on stdout.
fn say(text: &str) -> Result<()> {
    writeln!(io::stdout(), "{}", harmless(text)).map_err(Error::output)
}

/// A line on stderr, if it can be written.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "minoline: {}", harmless(text));
}

fn perft(queue: &str) -> Result<()> {
    let started = Instant::now();
    let count = minoline_engine::perft(queue)?;
    let seconds = started.elapsed().as_secs_f64();
    say(&format!("{seconds:.3} s, {:.0} nodes a second", count as f64 / seconds.max(1e-9)))?;
    say(&format!("{}: {count}", queue.to_uppercase()))
}

fn config() -> Result<()> {
    let mut config = Config::load(paths::config_file()?);
    config.check_names(crate::engine::open(&Default::default(), crate::engine::Listen::No)?.hello());
    if let Some(fault) = config.fault {
        return Err(fault.into());
    }
    note(&format!("the settings come from {}", config.path.display()));
    say(config.to_toml().trim_end())
}
