//! `minoline solve`: has an engine look for perfect clears, and prints what it found.
//!
//! Ctrl-C needs no handler here. It ends this process, and an engine stops the jobs of a connection that goes.

use minoline_protocol::commands::Solve;
use minoline_protocol::messages::{Envelope, Message, Position};
use serde_json::json;

use super::output::say;
use super::progress_line::await_result;
use super::solve_flags::SolveFlags;
use super::{position, solve_report};
use crate::engine::{self, Listen};
use crate::error::{Error, Result};

pub fn run(flags: &SolveFlags) -> Result<()> {
    let read = position::command(&flags.position, flags.page)?;
    let mut client = engine::open(&flags.remote.to_remote(), Listen::No)?;
    let position = client.call(read)?;
    position::check_one_queue(&position, flags.queue.is_some())?;
    let asked = command(flags, &position)?;
    client.call(asked.clone())?;
    let mut solved = await_result(&mut client, "searched", "queues", |message| match message {
        Message::Solved(solved) => Some(solved),
        _ => None,
    })?;

    // One solution says little about many queues, so it is shown only on request.
    if solved.total > 1 && flags.solutions.is_none() {
        solved.solutions.clear();
    }
    if flags.json {
        solved.job = None;
        say(&json!(Envelope::reply(Message::Solved(solved), None)).to_string())
    } else {
        say(&solve_report::as_text(&solved, &asked))
    }
}

/// Returns what the position asks for, with the flags in place of its own settings.
fn command(flags: &SolveFlags, position: &Position) -> Result<Solve> {
    if let Some(option) = &position.unsupported
        && flags.rules.is_none()
    {
        return Err(Error::UnsupportedOption(option.clone()));
    }

    let mut solve = Solve::clone(&position.solve);
    if let Some(argument) = &flags.queue {
        solve.queue = Some(position::patterns_of(argument)?);
        // A position's hold belongs with its own queue, and would falsify the count for any other.
        solve.hold = None;
    }
    if solve.queue.is_none() {
        return Err(Error::NoQueue);
    }
    if flags.hold.is_some() || flags.no_hold {
        solve.hold = flags.hold;
        solve.no_hold = flags.no_hold;
    }
    solve.height = flags.height.or(solve.height);
    solve.rules = flags.rules.clone();
    solve.no_half_turns |= flags.no_half_turns;
    solve.solutions = flags.solutions;
    solve.failures = flags.failures.unwrap_or(0);
    solve.threads = flags.threads;
    solve.background = true;
    Ok(solve)
}
