//! A spectator's connection to one engine, with that engine's list of games kept current.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use minoline_protocol::client::{ClientError, Connection, Incoming, Mirror};
use minoline_protocol::commands::{Command, EncodeFumen, Hint, List, Request, Unwatch, Watch};
use minoline_protocol::messages::{GameEntry, Message};
use minoline_protocol::types::{GameId, RequestId};

use super::coaching::Coaching;
use crate::wait::Wait;

/// The list is asked for at most this often, because a training run starts games faster than anyone can read.
const LIST_INTERVAL: Duration = Duration::from_millis(100);

/// The spectator's own number for an engine. It is never used twice.
#[derive(Clone, Copy, PartialEq)]
pub struct FeedId(pub(super) usize);

/// Names one game among those of all engines.
#[derive(Clone, Copy, PartialEq)]
pub struct GameKey {
    pub(super) feed: FeedId,
    pub(super) game: GameId,
}

/// A game in an engine's list.
#[derive(Clone, Copy)]
pub struct ListedGame<'a> {
    pub key: GameKey,
    pub entry: &'a GameEntry,
}

/// This uses a bare `Connection` and no `Client`, because one slow engine must not hold up the others,
/// and because `watch --json` prints each line as it came.
pub struct Feed {
    id: FeedId,
    /// Where the engine was found. One that the user named has no entry here.
    socket: Option<PathBuf>,
    connection: Connection,
    mirror: Mirror,
    coaching: Coaching,
    commands_sent: u64,
    /// This is None until the first list has come.
    list: Option<Vec<GameEntry>>,
    list_asked_at: Instant,
    is_list_stale: bool,
}

impl Feed {
    /// Takes a connection over. The engine's games are asked for once it has said hello.
    pub fn new(id: FeedId, socket: Option<PathBuf>, connection: Connection) -> Self {
        Self {
            id,
            socket,
            connection,
            mirror: Mirror::default(),
            coaching: Coaching::default(),
            commands_sent: 0,
            list: None,
            list_asked_at: Instant::now(),
            is_list_stale: false,
        }
    }

    pub fn id(&self) -> FeedId {
        self.id
    }

    pub fn is_at(&self, socket: &Path) -> bool {
        self.socket.as_deref() == Some(socket)
    }

    pub fn mirror(&self) -> &Mirror {
        &self.mirror
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        wait.on_connection(&self.connection);
        wait.until(self.next_list_at());
    }

    /// Returns the messages that have arrived. The mirror includes all of them already.
    pub fn receive(&mut self) -> Result<Vec<Incoming>, ClientError> {
        let messages = self.connection.receive()?;
        for incoming in &messages {
            self.mirror.apply(&incoming.envelope.message);
            self.coaching.note_message(&incoming.envelope, &self.mirror);
            if let Message::Hello(_) = &incoming.envelope.message {
                self.ask_for_list();
            }
        }
        Ok(messages)
    }

    pub fn watch(&mut self, game: GameId) {
        self.send(Some(game), Watch::default());
    }

    pub fn ask_for_fumen(&mut self, game: GameId) {
        self.send(Some(game), EncodeFumen::default());
    }

    pub fn coaching(&self) -> &Coaching {
        &self.coaching
    }

    pub fn ask_for_hint_if_due(&mut self, game: GameId) {
        if !self.mirror.state(game).is_some_and(|state| self.coaching.has_to_ask(game, state)) {
            return;
        }
        let mut hint = Hint::default();
        hint.background = true;
        let id = self.send(Some(game), hint);
        if let Some(state) = self.mirror.state(game) {
            self.coaching.note_question(game, state, id);
        }
    }

    pub fn unwatch(&mut self, game: GameId) {
        self.send(Some(game), Unwatch::default());
        self.mirror.forget(game);
    }

    /// Returns every game in the engine's last list.
    pub fn games(&self) -> impl Iterator<Item = ListedGame<'_>> {
        let entries = self.list.as_deref().unwrap_or_default();
        entries.iter().map(|entry| ListedGame { key: GameKey { feed: self.id, game: entry.game }, entry })
    }

    pub fn has_listed(&self) -> bool {
        self.list.is_some()
    }

    pub fn set_list(&mut self, games: Vec<GameEntry>) {
        self.list = Some(games);
    }

    pub fn mark_list_stale(&mut self) {
        self.is_list_stale = true;
    }

    pub fn refresh_list_if_due(&mut self) {
        if self.next_list_at().is_some_and(|at| at <= Instant::now()) {
            self.ask_for_list();
        }
    }

    fn next_list_at(&self) -> Option<Instant> {
        if self.is_list_stale { Some(self.list_asked_at + LIST_INTERVAL) } else { None }
    }

    pub fn ask_for_list(&mut self) {
        self.is_list_stale = false;
        self.list_asked_at = Instant::now();

        let mut list = List::default();
        list.notify = true;
        self.send(None, list);
    }

    fn send(&mut self, game: Option<GameId>, command: impl Into<Command>) -> RequestId {
        self.commands_sent += 1;
        let id = RequestId::Number(self.commands_sent.into());
        let mut request = Request::new(game, command);
        request.id = Some(id.clone());
        self.connection.send(&request);
        id
    }
}
