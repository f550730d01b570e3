//! All the engines that a spectator is connected to, and the games that they have between them.

use std::path::PathBuf;

use minoline_protocol::client::Connection;
use minoline_protocol::types::{MatchId, Status};

use super::feed::{Feed, FeedId, GameKey, ListedGame};
use crate::engine::{self, Listen, Remote, SocketWatcher};
use crate::error::Result;
use crate::paths;
use crate::wait::Wait;

#[derive(Default)]
pub struct Feeds {
    /// They are in the order in which they were found.
    feeds: Vec<Feed>,
    feeds_opened: usize,
    /// This finds further engines. There is none if the user named one engine.
    socket_watcher: Option<SocketWatcher>,
}

impl Feeds {
    /// Connects to the engine that `remote` names, or else starts to look for all of this user's engines.
    pub fn open(remote: &Remote) -> Result<Self> {
        let mut feeds = Self::default();
        if remote.is_given() {
            let mut connection = engine::connect(remote, Listen::No)?;
            connection.wait_for_hello()?;
            feeds.add(None, connection);
            feeds.feeds[0].ask_for_list();
        } else {
            feeds.socket_watcher = Some(SocketWatcher::new(paths::runtime_dir()?));
        }
        Ok(feeds)
    }

    /// Connects to the engines that have started since the last call.
    pub fn connect_to_new_engines(&mut self) {
        let Some(watcher) = &mut self.socket_watcher else { return };
        for socket in watcher.scan() {
            let is_known = self.feeds.iter().any(|feed| feed.is_at(&socket));
            if !is_known && let Ok(connection) = Connection::connect(&socket) {
                self.add(Some(socket), connection);
            }
        }
    }

    fn add(&mut self, socket: Option<PathBuf>, connection: Connection) {
        self.feeds_opened += 1;
        self.feeds.push(Feed::new(FeedId(self.feeds_opened), socket, connection));
    }

    pub fn remove(&mut self, id: FeedId) {
        self.feeds.retain(|feed| feed.id() != id);
    }

    pub fn ids(&self) -> Vec<FeedId> {
        self.feeds.iter().map(Feed::id).collect()
    }

    pub fn get(&self, id: FeedId) -> Option<&Feed> {
        self.feeds.iter().find(|feed| feed.id() == id)
    }

    pub fn get_mut(&mut self, id: FeedId) -> Option<&mut Feed> {
        self.feeds.iter_mut().find(|feed| feed.id() == id)
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        if let Some(watcher) = &self.socket_watcher {
            watcher.add_to(wait);
        }
        for feed in &self.feeds {
            feed.add_to(wait);
        }
    }

    /// Whether the one engine that the user named has ended.
    pub fn is_finished(&self) -> bool {
        self.socket_watcher.is_none() && self.feeds.is_empty()
    }

    /// Whether every engine that was found has listed its games.
    pub fn has_listed(&self) -> bool {
        self.feeds.iter().all(Feed::has_listed)
    }

    pub fn all_games(&self) -> impl Iterator<Item = ListedGame<'_>> {
        self.feeds.iter().flat_map(Feed::games)
    }

    pub fn find(&self, key: GameKey) -> Option<ListedGame<'_>> {
        self.get(key.feed)?.games().find(|listed| listed.key == key)
    }

    /// Returns the games that are offered for watching: no replays, and only the first game of a match.
    /// Finished games are offered only if there are no others.
    pub fn offered_games(&self) -> Vec<ListedGame<'_>> {
        let mut live = Vec::new();
        let mut finished = Vec::new();
        for listed in self.all_games() {
            let entry = listed.entry;
            let is_second_of_match = entry.r#match.is_some_and(|id| id.first_game() != entry.game);
            if entry.playback || is_second_of_match {
                continue;
            }
            if entry.status == Status::Over {
                finished.push(listed);
            } else {
                live.push(listed);
            }
        }
        if live.is_empty() { finished } else { live }
    }

    /// Returns the name of a game's player, or the names of both players if it is the first game of a match.
    pub fn players(&self, key: GameKey) -> Vec<&str> {
        let Some(feed) = self.get(key.feed) else { return Vec::new() };
        let mut players = Vec::new();
        for ListedGame { entry, .. } in feed.games() {
            let is_in_its_match = entry.r#match.map(MatchId::first_game) == Some(key.game);
            if entry.game == key.game || is_in_its_match {
                players.push(entry.player.as_str());
            }
        }
        players
    }
}
