//! The `minoline` command: a terminal client, and the way to start the engine crate's programs.
//!
//! Nothing in this crate knows a game rule. [`cli`] reads the command line, and for a player it opens
//! one of the [`screens`]. A screen turns keys into commands for an [`engine`], which is another
//! process. It has [`draw`] put the state that comes back on a canvas, which the [`terminal`] paints.

mod app;
mod calls;
mod cli;
mod config;
mod draw;
mod engine;
mod error;
mod keyboard;
mod open_position;
mod paths;
mod private_dir;
mod screens;
mod sight;
mod spectator;
mod terminal;
mod ui;
mod wait;

use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use error::Error;
use signal_hook::consts::SIGXFSZ;

fn main() -> ExitCode {
    // Once an upgrade has replaced the binary, the system no longer reports a path that can be run.
    LazyLock::force(&paths::PROGRAM);
    // Once this is caught, a write past `ulimit -f` fails as on a full disk, and does not kill.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());

    match cli::run() {
        Ok(()) | Err(Error::Quit) => ExitCode::SUCCESS,
        Err(error) => {
            cli::note(&error.to_string());
            ExitCode::FAILURE
        }
    }
}
