//! All connections, and the order in which the event loop attends to them.

use std::collections::{BTreeMap, VecDeque};

use minoline_protocol::types::PeerId;

use super::connection::Connection;

/// A peer is due when it has sent commands or has bytes waiting for it. Those to which only a
/// broadcast has happened are due last, so that no crowd of watchers can hold a player up.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Urgency {
    Watcher,
    Player,
}

struct Entry {
    connection: Connection,
    /// The most urgent queue that the peer stands in.
    due: Option<Urgency>,
}

#[derive(Default)]
pub struct Connections {
    all: BTreeMap<PeerId, Entry>,
    due_players: VecDeque<PeerId>,
    due_watchers: VecDeque<PeerId>,
}

impl Connections {
    pub fn add(&mut self, peer: PeerId, connection: Connection) {
        self.all.insert(peer, Entry { connection, due: None });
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

    /// Puts a peer in line for a turn, and returns its connection.
    pub fn make_due(&mut self, peer: PeerId, urgency: Urgency) -> Option<&mut Connection> {
        let entry = self.all.get_mut(&peer)?;
        if entry.due < Some(urgency) {
            entry.due = Some(urgency);
            match urgency {
                Urgency::Player => self.due_players.push_back(peer),
                Urgency::Watcher => self.due_watchers.push_back(peer),
            }
        }
        Some(&mut entry.connection)
    }

    /// How many peers stand in one line. Some of them may have had their turn by another way.
    pub fn count_due(&self, urgency: Urgency) -> usize {
        match urgency {
            Urgency::Player => self.due_players.len(),
            Urgency::Watcher => self.due_watchers.len(),
        }
    }

    /// Takes the first peer out of one line. Returns None if that peer no longer needs the turn.
    pub fn next_due(&mut self, urgency: Urgency) -> Option<PeerId> {
        let peer = match urgency {
            Urgency::Player => self.due_players.pop_front()?,
            Urgency::Watcher => self.due_watchers.pop_front()?,
        };
        let entry = self.all.get(&peer)?;
        if entry.due == Some(urgency) { Some(peer) } else { None }
    }

    /// Until this is called the peer still counts as due, so its own replies do not queue it again.
    pub fn end_turn(&mut self, peer: PeerId) {
        if let Some(entry) = self.all.get_mut(&peer) {
            entry.due = None;
        }
    }
}
