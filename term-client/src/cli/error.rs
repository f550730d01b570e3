//! The ways in which a subcommand can fail, each with the message that the user reads.

use std::io;
use std::path::PathBuf;

use minoline_arena::{ArenaError, BotError};

use super::host::HostError;
use crate::config::ConfigError;
use crate::error::Error;

pub type Result<T, E = CliError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    /// What can also happen on a screen.
    #[error(transparent)]
    Screen(Error),
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("unknown {flag} {name}; expected one of {known}")]
    UnknownName { flag: &'static str, name: String, known: String },
    #[error("`level` is {level}; expected {lowest} to {highest}")]
    NoSuchLevel { level: u64, lowest: u64, highest: u64 },
    #[error("the mode `{0}` has no lengths; leave out --length, or choose another with --mode")]
    NoLengths(String),
    #[error("only `{able}` can play the mode `{mode}`, and the rules are `{rules}`; change them with --rules")]
    RulesCannotPlay { rules: String, mode: String, able: String },
    #[error("there is no group called {0}")]
    NoGroup(String),
    #[error("there is no user called {0}")]
    NoUser(String),
    #[error("say which host, as its organiser has sent it: minoline join ssh://USER@HOST:PORT")]
    NoHost,
    #[error(transparent)]
    Host(#[from] HostError),
    #[error("no engine is running; start one with `minoline serve`, or name a socket with --socket")]
    NoEngine,
    #[error("several engines are running; choose one with --socket:\n{0}")]
    SeveralEngines(String),
    #[error(
        "the fumen's comment has {option}, which the solver cannot follow; to go on without it, give --rules {rules}"
    )]
    UnsupportedOption { option: String, rules: String },
    #[error("the position has no queue; give one with --queue, such as TIJLOSZ or '*p7'")]
    NoQueue,
    #[error("the position is letters alone, and so a queue like --queue; draw the empty cells of a row with `.`")]
    TwoQueues,
    #[error("the data set lacks {0}, for the cause above")]
    LeftOut(String),
    /// The engine has refused a replay file.
    #[error("{}: {cause}", path.display())]
    Replay { path: PathBuf, cause: String },
    #[error("{} has no round {round}; it has {count}", path.display())]
    NoRound { path: PathBuf, round: u64, count: usize },
    #[error("--round needs a file from TETR.IO or Jstris, since a replay of Minoline's has only one")]
    OneRound,
    #[error("{} is a folder; name one file, or take in all of them with `minoline import`", .0.display())]
    Folder(PathBuf),
    #[error("there is no replay of TETR.IO or Jstris there; a folder is searched for .ttr, .ttrm, .json and .txt")]
    NothingToImport,
    #[error("none of these files could be reviewed")]
    NothingToCoach,
    #[error("a ghost from a file decides the race; leave out --rules, --mode, --length, --level and --seed")]
    GhostDecides,
    #[error("{0} not imported")]
    NotImported(String),
    #[error("these files do not tell your handling; say with --player which name is yours: {0}")]
    NoHandling(String),
    /// A file is no text, or the engine has refused a game file.
    #[error("{}:{line}: {cause}", path.display())]
    InFile { path: PathBuf, line: String, cause: String },
    #[error("{}: the arena chooses the `mode`, the `goal` and the `seed` itself; take them out of the file", .0.display())]
    NotForArena(PathBuf),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Bot(#[from] BotError),
    #[error(transparent)]
    Arena(#[from] ArenaError),
    #[error(transparent)]
    Engine(#[from] minoline_engine::Error),
}

impl<E> From<E> for CliError
where
    Error: From<E>,
{
    fn from(error: E) -> Self {
        Self::Screen(error.into())
    }
}

impl CliError {
    /// Whether it says why a file cannot be used, so that a command may go on with the next.
    pub fn is_of_one_file(&self) -> bool {
        matches!(self, Self::Read { .. } | Self::InFile { .. } | Self::Replay { .. } | Self::Folder(_))
    }

    /// Converts a failure to write to stdout. A closed pipe, as under `| head`, is a normal end.
    pub fn output(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Error::Quit.into() } else { Self::Output(error) }
    }
}
