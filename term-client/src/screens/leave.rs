//! What a screen of a game hands back to the one that started the game.

/// How a player leaves a game, short of quitting.
#[derive(Clone, Copy, PartialEq)]
pub enum Leave {
    /// The player wants another game of the same kind.
    Restart,
    /// The player wants it with the same pieces, which this seed deals.
    Retry(u64),
    /// The player wants to go back to where the game was started from.
    Menu,
}
