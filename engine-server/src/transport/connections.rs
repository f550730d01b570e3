//! All connections, and the order in which the event loop attends to them.
//!
//! Of the peers that are due, the one that has had the least of the loop's time goes first. A player
//! uses very little, and so passes any number of floods.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use minoline_protocol::types::PeerId;

use super::connection::Connection;

/// A peer is due when it has sent commands or has bytes waiting for it. Those to which only a
/// broadcast has happened stand in a line of their own, so that no crowd of watchers can hold a player up.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Urgency {
    Watcher,
    Player,
}

struct Entry {
    connection: Connection,
    /// The most urgent line that the peer stands in.
    due: Option<Urgency>,
    time_used: Duration,
}

#[derive(Default)]
pub struct Connections {
    all: BTreeMap<PeerId, Entry>,
    due_players: BTreeSet<(Duration, PeerId)>,
    due_watchers: VecDeque<PeerId>,
    /// The time used by the player that went last. A peer that was idle starts from here, so it cannot save time up.
    least_time_used: Duration,
}

impl Connections {
    pub fn add(&mut self, peer: PeerId, connection: Connection) {
        self.all.insert(peer, Entry { connection, due: None, time_used: Duration::ZERO });
    }

    pub fn remove(&mut self, peer: PeerId) -> Option<Connection> {
        self.all.remove(&peer).map(|entry| entry.connection)
    }

    pub fn get_mut(&mut self, peer: PeerId) -> Option<&mut Connection> {
        self.all.get_mut(&peer).map(|entry| &mut entry.connection)
    }

    pub fn peers(&self) -> Vec<PeerId> {
        self.all.keys().copied().collect()
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn is_anyone_due(&self) -> bool {
        !self.due_players.is_empty() || !self.due_watchers.is_empty()
    }

    /// Puts a peer in line for a turn, and returns its connection.
    pub fn make_due(&mut self, peer: PeerId, urgency: Urgency) -> Option<&mut Connection> {
        let entry = self.all.get_mut(&peer)?;
        if entry.due < Some(urgency) {
            entry.due = Some(urgency);
            match urgency {
                Urgency::Watcher => self.due_watchers.push_back(peer),
                Urgency::Player => {
                    entry.time_used = entry.time_used.max(self.least_time_used);
                    self.due_players.insert((entry.time_used, peer));
                }
            }
        }
        Some(&mut entry.connection)
    }

    /// Takes the next peer out of one line.
    pub fn next_due(&mut self, urgency: Urgency) -> Option<PeerId> {
        loop {
            let peer = match urgency {
                Urgency::Watcher => self.due_watchers.pop_front()?,
                Urgency::Player => {
                    let (time_used, peer) = self.due_players.pop_first()?;
                    self.least_time_used = time_used;
                    peer
                }
            };
            // The peer may have gone, or have had its turn in the other line.
            if self.all.get(&peer).is_some_and(|entry| entry.due == Some(urgency)) {
                return Some(peer);
            }
        }
    }

    /// Until this is called the peer still counts as due, so its own replies do not queue it again.
    pub fn end_turn(&mut self, peer: PeerId, took: Duration) {
        if let Some(entry) = self.all.get_mut(&peer) {
            // A watcher's turn can have put it in the players' line.
            self.due_players.remove(&(entry.time_used, peer));
            entry.due = None;
            entry.time_used += took;
        }
    }
}
