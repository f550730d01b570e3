//! The flags of `minoline review` and `minoline stats`.

use std::path::PathBuf;

use clap::Args;
use minoline_protocol::types::{Aim, Source};

use super::shared_flags::{RemoteFlags, lower_case};

#[derive(Args)]
pub struct ReviewFlags {
    /// The replay [default: the newest in which a piece was played]
    pub file: Option<PathBuf>,
    /// Print the engine's `reviewed` message. Without it, a pipe gets the mistakes as text
    #[arg(long)]
    pub json: bool,
    /// Judge by attack, points, lines, dig or combo [default: what the game's mode is played for]
    #[arg(long, value_parser = aim)]
    pub aim: Option<Aim>,
    /// In a match, review the game of this player, or of seat 1 or 2 [default: yours, or else the first]
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    #[command(flatten)]
    pub remote: RemoteFlags,
}

fn aim(name: &str) -> Result<Aim, String> {
    one_of(Aim::ALL, Aim::name, name)
}

fn source(name: &str) -> Result<Source, String> {
    one_of(Source::ALL, Source::name, name)
}

fn one_of<T: Copy>(all: &[T], name_of: fn(T) -> &'static str, name: &str) -> Result<T, String> {
    let found = all.iter().copied().find(|&one| name_of(one).eq_ignore_ascii_case(name));
    let names: Vec<&str> = all.iter().copied().map(name_of).collect();
    found.ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

#[derive(Args)]
pub struct StatsFlags {
    /// Print the engine's `stats` message
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// With --json, print a line for each game instead
    #[arg(long, requires = "json")]
    pub games: bool,
    /// Print a row for each game, for a spreadsheet
    #[arg(long)]
    pub csv: bool,
    /// Only this rule set
    #[arg(long, value_parser = lower_case)]
    pub rules: Option<String>,
    /// Only this mode. That of a match is versus
    #[arg(long, value_parser = lower_case)]
    pub mode: Option<String>,
    /// Only this player
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// Only the games that were played, scripted, imported, or are of training [default: played and scripted]
    #[arg(long, value_parser = source)]
    pub source: Option<Source>,
    #[command(flatten)]
    pub remote: RemoteFlags,
}
