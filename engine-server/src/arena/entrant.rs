//! Which bot is to play, and on what terms.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use minoline_protocol::process::shell;
use minoline_protocol::text::{MAX_NAME, printable};

use super::error::BotError;
use crate::bot::{Level, MAX_LEVEL};

/// How long a bot may take to answer, unless the user says otherwise.
pub const DEFAULT_TIMEOUT_MS: u32 = 5000;

/// The word that stands for the built-in bot on the command line and in a report.
const BUILTIN: &str = "builtin";

/// Checks that bots can play the rule set called `rules`.
pub fn check_rules(rules: &str) -> Result<(), BotError> {
    if rules == "modern" { Ok(()) } else { Err(BotError::Rules) }
}

/// How a bot is started.
#[derive(Clone, Debug)]
pub enum Program {
    /// Minoline's own bot.
    Builtin {
        /// The `minoline` binary.
        executable: PathBuf,
        /// The level that limits its search.
        level: u64,
    },
    /// A shell command that runs any other bot.
    Shell(String),
}

impl Program {
    /// Reads one side of `minoline arena`: `builtin`, which plays at its strongest, or a shell command.
    pub fn from_argument(argument: &str, executable: PathBuf) -> Self {
        if argument == BUILTIN { Self::Builtin { executable, level: MAX_LEVEL } } else { Self::Shell(argument.into()) }
    }

    /// The reverse of [`from_argument`](Self::from_argument).
    pub(super) fn as_argument(&self) -> &str {
        match self {
            Self::Builtin { .. } => BUILTIN,
            Self::Shell(line) => line,
        }
    }

    /// What the bot is called until it gives its own name.
    pub(super) fn default_name(&self) -> String {
        match self {
            Self::Builtin { level, .. } => format!("Bot {level}"),
            Self::Shell(line) => printable(line, MAX_NAME),
        }
    }

    pub(super) fn command(&self) -> Command {
        match self {
            Self::Builtin { executable, level } => {
                let mut command = Command::new(executable);
                command.args(["bot", "--level", &level.to_string()]);
                command
            }
            Self::Shell(line) => shell(line),
        }
    }
}

/// A bot with the terms that it plays on.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// How it is started.
    pub program: Program,
    /// How long it thinks about each piece before it is asked for its move.
    pub think_time: Duration,
    /// How much longer it may take to answer, and how long it may take to start, before it forfeits.
    pub timeout: Duration,
}

impl Entrant {
    /// Enters a bot that plays at the pace of `level`.
    pub fn paced(program: Program, level: u64) -> Self {
        let seconds_per_piece = 1.0 / Level::numbered(level).pieces_per_second;
        Self {
            program,
            think_time: Duration::from_secs_f64(seconds_per_piece),
            timeout: Duration::from_millis(DEFAULT_TIMEOUT_MS.into()),
        }
    }
}
