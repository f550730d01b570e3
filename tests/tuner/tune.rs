//! Tunes one of the bot's networks. docs/bot.md says how to use it.

use std::error::Error;
use std::path::PathBuf;
use std::{fs, process};

use clap::Parser;
use minoline_engine::tuner::{Tuning, tune};

/// Lets the built-in bot play, and writes the weights that it learns
#[derive(Parser)]
struct Flags {
    /// versus, plain, dig, points, lines or combo
    network: String,
    /// The file to write. It is rewritten with each line of progress
    out: PathBuf,
    /// Start from these weights, of any network, and not from random ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How many pieces to play
    #[arg(long, default_value_t = 10_000_000)]
    pieces: u64,
    /// How many pieces the bot looks ahead meanwhile
    #[arg(long, default_value_t = 1)]
    depth: usize,
    /// How many positions it judges for a move
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The size of the first steps
    #[arg(long, default_value_t = 0.00005)]
    rate: f32,
    /// How far back a result is credited, from 0 to 1
    #[arg(long, default_value_t = 0.5)]
    lambda: f32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() {
    if let Err(error) = run(Flags::parse()) {
        eprintln!("tune: {error}");
        process::exit(1);
    }
}

fn run(flags: Flags) -> Result<(), Box<dyn Error>> {
    let Flags { network, out, from, pieces, depth, nodes, rate, lambda, seed } = flags;
    let start = from.map(fs::read).transpose()?;

    tune(&Tuning { network, start, pieces, depth, nodes, rate, lambda, seed }, |progress| {
        eprintln!("{progress}");
        if let Err(error) = fs::write(&out, &progress.weights) {
            eprintln!("tune: cannot write {}: {error}", out.display());
            process::exit(1);
        }
    })?;
    Ok(())
}
