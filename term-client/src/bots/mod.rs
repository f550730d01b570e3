//! Tetris Bot Protocol bots as players. Each is a process of its own, so thinking delays no game.

mod bridge;
mod position;

use std::process::Command;
use std::time::Duration;

pub use bridge::Bridge;

use crate::paths;

/// How long a bot may take to answer, unless told otherwise.
pub const PATIENCE_MS: u32 = 5000;

pub struct Level {
    pub pieces_per_second: f64,
    /// Of the built-in bot's search.
    pub width: usize,
    pub depth: usize,
}

const fn level(pieces_per_second: f64, width: usize, depth: usize) -> Level {
    Level { pieces_per_second, width, depth }
}

pub const LEVELS: [Level; 10] = [
    level(0.3, 1, 1),
    level(0.45, 1, 1),
    level(0.6, 2, 2),
    level(0.8, 4, 2),
    level(1.0, 8, 3),
    level(1.3, 12, 3),
    level(1.7, 16, 4),
    level(2.1, 24, 5),
    level(2.6, 32, 6),
    level(3.3, 48, 6),
];

/// Levels count from 1.
pub fn level_at(number: u64) -> &'static Level {
    &LEVELS[(number as usize).clamp(1, LEVELS.len()) - 1]
}

/// A bot and the terms that it plays on.
#[derive(Clone)]
pub struct Entrant {
    /// A shell command, or None for the built-in bot.
    pub command: Option<String>,
    pub level: u64,
    pub think: Duration,
    pub patience: Duration,
}

impl Entrant {
    /// At the pace of its level.
    pub fn paced(command: Option<String>, level: u64) -> Self {
        let think = Duration::from_secs_f64(1.0 / level_at(level).pieces_per_second);
        Self { command, level, think, patience: Duration::from_millis(PATIENCE_MS.into()) }
    }

    fn process(&self) -> Command {
        self.command.as_deref().map(minoline_protocol::process::shell).unwrap_or_else(|| {
            let mut builtin = Command::new(&*paths::PROGRAM);
            builtin.args(["bot", "--level", &self.level.to_string()]);
            builtin
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BotError {
    #[error("bots play only the `modern` rule set, because the Tetris Bot Protocol can describe no other")]
    Rules,
    #[error("the bot refuses the rule set: {0}")]
    Refuses(String),
    #[error("cannot start the bot: {0}")]
    Spawn(std::io::Error),
}

pub fn check_rules(rules: &str) -> Result<(), BotError> {
    if rules == "modern" { Ok(()) } else { Err(BotError::Rules) }
}
