//! How the bot is asked to play.

use std::path::PathBuf;

use crate::bot::{Level, MAX_LEVEL};

/// Two pieces have about this many placements between them.
const USUAL_MOVES: u64 = 50;

/// The flags of `minoline bot`.
#[derive(Clone, Debug)]
pub struct BotOptions {
    /// How well it plays.
    pub level: Level,
    /// How many positions it judges for a move, in place of the level's number.
    pub nodes: Option<u64>,
    /// Whether it digs or fights. None leaves that to the frontend.
    pub digs: Option<bool>,
    /// Files whose weights replace the built-in ones.
    pub weights: Vec<PathBuf>,
}

impl BotOptions {
    /// Returns the options that do the work of a beam search with `width` positions at each of `depth` pieces.
    pub fn like_beam(width: usize, depth: usize) -> Self {
        let mut level = Level::numbered(MAX_LEVEL);
        level.depth = depth.min(level.depth);
        let nodes = (width as u64).saturating_mul(level.depth as u64 * USUAL_MOVES).max(1);
        Self { level, nodes: Some(nodes), digs: None, weights: Vec::new() }
    }

    /// Returns the positions that it judges for each move, or None if it thinks for as long as it is let.
    pub(super) fn fixed_nodes(&self) -> Option<u64> {
        let is_top_level = self.level == Level::numbered(MAX_LEVEL);
        self.nodes.or((!is_top_level).then_some(self.level.nodes))
    }
}
