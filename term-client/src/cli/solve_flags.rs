//! The flags of `minoline solve`. The doc comments on them are the text of `--help`.

use clap::{Args, ValueHint};
use minoline_protocol::types::Kind;

use super::shared_flags::{RemoteFlags, lower_case};

#[derive(Args)]
pub struct SolveFlags {
    /// A fumen, a link with one in it, or a file that holds either or rows of text; - is the standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub position: String,
    /// Letters such as TIJLOSZ, a pattern of queues such as 'T,*p4', or a file of patterns [default: the position's own]
    #[arg(long, value_name = "PATTERN")]
    pub queue: Option<String>,
    /// How many rows to clear [default: the position's own; else any for one queue, and 4 for a pattern if it can]
    #[arg(long, value_name = "N")]
    pub height: Option<u64>,
    /// Start with this piece in the hold
    #[arg(long, value_name = "LETTER", value_parser = piece, conflicts_with = "no_hold")]
    pub hold: Option<Kind>,
    /// Do without the hold
    #[arg(long)]
    pub no_hold: bool,
    /// Do without half turns, as solution-finder does
    #[arg(long)]
    pub no_half_turns: bool,
    /// Move pieces as in modern, jetris, gerbtris or classic [default: modern]
    #[arg(long, value_parser = lower_case)]
    pub rules: Option<String>,
    /// The page of the fumen [default: 1]
    #[arg(long, value_name = "N")]
    pub page: Option<u64>,
    /// Show up to this many distinct solutions [default: 1 for one queue, none for a pattern]
    #[arg(long, value_name = "N")]
    pub solutions: Option<u64>,
    /// Show up to this many of the queues that have no solution
    #[arg(long, value_name = "N")]
    pub failures: Option<u64>,
    /// Share the queues among this many threads, or with 0 among all cores [default: 1]
    #[arg(long, value_name = "N")]
    pub threads: Option<u64>,
    /// Print the engine's `solved` message
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub remote: RemoteFlags,
}

fn piece(text: &str) -> Result<Kind, &'static str> {
    text.parse().ok().and_then(Kind::from_letter).ok_or("expected one of the letters IOTJLSZ")
}
