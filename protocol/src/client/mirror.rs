//! The state of each game, kept current from an engine's messages.

use std::collections::HashMap;

use crate::messages::Message;
use crate::types::{GameId, State};

/// The state of every game that an engine has sent a snapshot of. It does no I/O.
///
/// ```
/// use minoline_protocol::client::Mirror;
/// use minoline_protocol::types::GameId;
///
/// let mut mirror = Mirror::default();
/// for line in [
///     r#"{"type":"snapshot","game":1,"seq":0,"state":{"score":0}}"#,
///     r#"{"type":"delta","game":1,"seq":1,"patch":{"score":38},"events":[]}"#,
/// ] {
///     mirror.apply(&serde_json::from_str(line)?);
/// }
/// assert_eq!(mirror.state(GameId(1)).map(|state| state.score), Some(38));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    states: HashMap<GameId, State>,
}

impl Mirror {
    /// Takes a snapshot or a delta in. Any other message changes nothing, so a game that has been
    /// closed keeps its last state until you [`forget`](Self::forget) it.
    pub fn apply(&mut self, message: &Message) {
        match message {
            Message::Snapshot(snapshot) => {
                self.states.insert(snapshot.game, State::clone(&snapshot.state));
            }
            Message::Delta(delta) => {
                if let Some(state) = self.states.get_mut(&delta.game) {
                    delta.patch.apply_to(state);
                }
            }
            _ => {}
        }
    }

    /// The state of `game` after the last message that was applied.
    pub fn state(&self, game: GameId) -> Option<&State> {
        self.states.get(&game)
    }

    /// Drops the state of `game`, and in a match its opponent's too. Returns the state that it had.
    pub fn forget(&mut self, game: GameId) -> Option<State> {
        let state = self.states.remove(&game)?;
        if let Some(versus) = &state.r#match {
            self.states.remove(&versus.opponent);
        }
        Some(state)
    }
}
