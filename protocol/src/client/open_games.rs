//! Works out which games a connection's own commands close. The engine does not say, and their
//! states must not pile up in a program that plays a million games.

use std::collections::VecDeque;

use super::mirror::Mirror;
use crate::commands::Command;
use crate::messages::Message;
use crate::types::{GameId, Status};

/// What a command does to the connection's games, if it is not refused.
#[derive(Debug)]
enum Effect {
    None,
    Closes(Option<GameId>),
    /// The reply's game becomes the current one, and the last one is closed if it is finished.
    Replaces,
    /// The reply's game becomes the current one.
    Plays,
    Watches,
    /// The reply's game becomes the current one if there is none.
    Forks,
}

#[derive(Debug, Default)]
pub struct OpenGames {
    /// One for each command that has had no reply yet.
    effects: VecDeque<Effect>,
    current: Option<GameId>,
    plays_current: bool,
}

impl OpenGames {
    pub fn note_command(&mut self, game: Option<GameId>, command: &Command) {
        let effect = match command {
            Command::Close(_) => Effect::Closes(game),
            Command::NewMatch(asked) if asked.or_join => Effect::Plays,
            Command::NewGame(_) | Command::NewMatch(_) | Command::Continue(_) => Effect::Replaces,
            Command::Load(_) | Command::JoinMatch(_) | Command::Reclaim(_) | Command::OpenReplay(_) => Effect::Plays,
            Command::Watch(_) => Effect::Watches,
            Command::Fork(_) => Effect::Forks,
            _ => Effect::None,
        };
        self.effects.push_back(effect);
    }

    /// Returns the game that the answered command has closed, if any.
    pub fn note_reply(&mut self, reply: &Message, mirror: &Mirror) -> Option<GameId> {
        let effect = self.effects.pop_front()?;
        let new_game = match (&effect, reply) {
            (Effect::Closes(game), Message::Ok(_)) => return game.or(self.current),
            (Effect::Replaces | Effect::Plays | Effect::Watches, Message::Snapshot(snapshot)) => snapshot.game,
            (Effect::Forks, Message::Snapshot(snapshot)) if self.current.is_none() => snapshot.game,
            _ => return None,
        };

        let closed = if matches!(effect, Effect::Replaces) { self.finished_game(mirror) } else { None };
        self.current = Some(new_game);
        self.plays_current = !matches!(effect, Effect::Watches);
        closed
    }

    fn finished_game(&self, mirror: &Mirror) -> Option<GameId> {
        let state = mirror.state(self.current?)?;
        let is_finished = self.plays_current && state.status == Status::Over && state.playback.is_none();
        if is_finished { self.current } else { None }
    }
}
