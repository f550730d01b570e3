//! The connections as the session knows them: what each follows, and what waits to be sent to it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use minoline_protocol::wire::{Envelope, Message, write_line};

use super::timeline::Loader;

pub type PeerId = u64;

/// With this much unsent, a connection is not read from, and misses pushes until it catches up.
const OUTBOX_LIMIT: usize = 256 << 10;

#[derive(Default)]
pub struct Peer {
    pub outbox: Vec<u8>,
    /// Whether it could come back by another connection.
    pub on_socket: bool,
    /// The game that its commands are for by default.
    pub current: Option<u64>,
    /// The tables that it plays at or watches.
    pub tables: BTreeSet<u64>,
    /// Those of them whose pushes it has missed, and of which it is owed snapshots.
    pub behind: BTreeSet<u64>,
    /// A replay that it is part way through sending.
    pub upload: Option<Box<Loader>>,
    is_queued: bool,
}

impl Peer {
    pub fn has_room(&self) -> bool {
        self.outbox.len() < OUTBOX_LIMIT
    }
}

#[derive(Default)]
pub struct Peers {
    all: BTreeMap<PeerId, Peer>,
    last_id: PeerId,
    /// Those with new output, players ahead of watchers.
    to_flush: VecDeque<PeerId>,
    /// Those that asked to hear of the next change to the list of games.
    pub listening: BTreeSet<PeerId>,
}

impl Peers {
    pub fn add(&mut self, on_socket: bool) -> PeerId {
        self.last_id += 1;
        self.all.insert(self.last_id, Peer { on_socket, ..Peer::default() });
        self.last_id
    }

    pub fn remove(&mut self, id: PeerId) -> Option<Peer> {
        self.listening.remove(&id);
        self.all.remove(&id)
    }

    pub fn ids(&self) -> Vec<PeerId> {
        self.all.keys().copied().collect()
    }

    pub fn get(&mut self, id: PeerId) -> Option<&mut Peer> {
        self.all.get_mut(&id)
    }

    /// Queues a message whatever the limit. For replies, and for pushes that cannot pile up.
    pub fn send(&mut self, id: PeerId, envelope: &Envelope) {
        self.write(id, |outbox| write_line(outbox, envelope));
    }

    pub fn write(&mut self, id: PeerId, write: impl FnOnce(&mut Vec<u8>)) {
        if let Some(peer) = self.all.get_mut(&id) {
            write(&mut peer.outbox);
            if !std::mem::replace(&mut peer.is_queued, true) {
                self.to_flush.push_back(id);
            }
        }
    }

    pub fn push(&mut self, id: PeerId, message: Message) {
        self.send(id, &Envelope::push(message));
    }

    /// Queues a table's deltas, unless the peer is too far behind to take them.
    pub fn push_deltas(&mut self, id: PeerId, table: u64, lines: &[u8], is_player: bool) {
        let Some(peer) = self.all.get_mut(&id) else { return };
        if peer.outbox.len() + lines.len() > OUTBOX_LIMIT || peer.behind.contains(&table) {
            peer.behind.insert(table);
        } else {
            peer.outbox.extend_from_slice(lines);
        }
        match std::mem::replace(&mut peer.is_queued, true) {
            true => {}
            false if is_player => self.to_flush.push_front(id),
            false => self.to_flush.push_back(id),
        }
    }

    pub fn games_changed(&mut self) {
        while let Some(id) = self.listening.pop_first() {
            self.push(id, Message::GamesChanged);
        }
    }

    pub fn has_output(&self) -> bool {
        !self.to_flush.is_empty()
    }

    pub fn next_to_flush(&mut self) -> Option<PeerId> {
        loop {
            let id = self.to_flush.pop_front()?;
            let Some(peer) = self.all.get_mut(&id) else { continue };
            peer.is_queued = false;
            // A reply is written at the end of its peer's turn, which leaves nothing to do here.
            if !peer.outbox.is_empty() || !peer.behind.is_empty() {
                return Some(id);
            }
        }
    }
}
