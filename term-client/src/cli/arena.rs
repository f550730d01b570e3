//! `minoline arena`: has the engine crate referee bots, and prints its report.

use std::os::fd::AsFd;
use std::time::Duration;

use minoline_engine::arena::{ArenaError, Contest, Report, Run, Terms, report_on_folders};
use minoline_protocol::process::unless_ignored;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::arena_flags::ArenaFlags;
use super::arena_terms::terms;
use super::output::{note, say};
use crate::draw::text::pad;
use crate::engine::{self, Listen};
use crate::error::Result;
use crate::paths;
use crate::terminal::TerminalError;
use crate::wait::Signals;

const DEFAULT_GAMES: u64 = 10;

pub fn run(flags: &ArenaFlags) -> Result<()> {
    if flags.report.is_empty() { play(flags) } else { print(&report_on_folders(&flags.report, flags.sprt)?, flags) }
}

fn play(flags: &ArenaFlags) -> Result<()> {
    let open_client = || engine::open(&flags.remote.to_remote(), Listen::WhereWatchLooks).map_err(ArenaError::Client);
    // A signal that simply ended this process would leave the bots running.
    let signals = Signals::catch(&unless_ignored(&[SIGINT, SIGTERM, SIGHUP, SIGQUIT])).map_err(TerminalError::Io)?;
    let mut client = open_client()?;
    let mut run = Run::prepare(contest(flags, terms(flags, &mut client)?), &mut client, signals.as_fd())?;

    let mut clients = vec![client];
    for _ in 1..flags.jobs.min(run.total_games().unwrap_or(u64::MAX)) {
        clients.push(open_client()?);
    }
    let ending = run.play(clients, signals.as_fd(), note);

    if let Some(times) = run.report().describe_times_thought() {
        note(&times);
    }
    if run.report().games() > 0 || matches!(ending, Err(ArenaError::Interrupted)) {
        print(run.report(), flags)?;
    }
    Ok(ending?)
}

fn contest(flags: &ArenaFlags, terms: Terms) -> Contest {
    Contest {
        bots: flags.bots.clone(),
        names: flags.names.clone(),
        executable: paths::PROGRAM.clone(),
        terms,
        timeout: Duration::from_millis(flags.time.timeout_ms.into()),
        games: if flags.sprt.is_some() { flags.games } else { flags.games.or(Some(DEFAULT_GAMES)) },
        sprt: flags.sprt,
        seed: flags.seed,
        record: flags.record,
        out: flags.out.clone(),
        traffic: flags.traffic,
    }
}

fn print(report: &Report, flags: &ArenaFlags) -> Result<()> {
    if flags.json {
        say(&report.to_json().to_string())
    } else {
        say(&report.to_table(|name, columns| pad(name, columns as i32)))
    }
}
