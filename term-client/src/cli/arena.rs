//! `minoline arena`: has the engine crate referee two bots, and prints its report.

use std::os::fd::AsFd;
use std::time::Duration;

use minoline_engine::arena::{self, ArenaError, Contest, Entrant, Program};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::flags::ArenaFlags;
use super::output::{note, say};
use crate::draw::text::pad;
use crate::engine::{self, Listen};
use crate::error::Result;
use crate::paths;
use crate::terminal::TerminalError;
use crate::wait::Signals;

/// The width of the table's column of names.
const NAME_COLUMNS: i32 = 18;

pub fn run(flags: &ArenaFlags) -> Result<()> {
    arena::check_rules(&flags.rules)?;
    // A signal that simply ended this process would leave the bots running.
    let signals = Signals::catch(&[SIGINT, SIGTERM, SIGHUP]).map_err(TerminalError::Io)?;
    let mut client = engine::open(&flags.remote.to_remote(), Listen::WhereWatchLooks).map_err(ArenaError::Client)?;

    let report = arena::run(&contest(flags), &mut client, signals.as_fd(), note)?;
    if flags.json { say(&report.to_json().to_string()) } else { say(&report.to_table(|name| pad(name, NAME_COLUMNS))) }
}

fn contest(flags: &ArenaFlags) -> Contest {
    let entrant = |argument: &str| Entrant {
        program: Program::from_argument(argument, paths::PROGRAM.clone()),
        think_time: Duration::from_millis(flags.think_ms.into()),
        timeout: Duration::from_millis(flags.timeout_ms.into()),
    };
    Contest {
        entrants: [entrant(&flags.a), entrant(&flags.b)],
        rounds: flags.games,
        piece_limit: flags.piece_limit,
        seed: flags.seed,
        record: flags.record,
    }
}
