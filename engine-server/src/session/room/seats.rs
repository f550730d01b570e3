//! Who plays in a room, and who watches it.

use std::collections::BTreeSet;
use std::sync::Arc;

use minoline_protocol::types::PeerId;

pub struct Seat {
    pub player: Arc<str>,
    /// The connection that plays here. There is none if it has left, or has yet to come.
    pub owner: Option<PeerId>,
}

/// A player hears of their room already, and is never among its watchers.
pub struct Seats {
    /// One for each game of the round.
    seats: Vec<Seat>,
    watchers: BTreeSet<PeerId>,
}

impl Seats {
    pub fn new(seats: Vec<Seat>) -> Self {
        Self { seats, watchers: BTreeSet::new() }
    }

    pub fn count(&self) -> usize {
        self.seats.len()
    }

    pub fn player(&self, seat: usize) -> &str {
        &self.seats[seat].player
    }

    pub fn players(&self) -> Vec<&str> {
        self.seats.iter().map(|seat| &*seat.player).collect()
    }

    pub fn shared_player(&self, seat: usize) -> Arc<str> {
        self.seats[seat].player.clone()
    }

    pub fn owner(&self, seat: usize) -> Option<PeerId> {
        self.seats[seat].owner
    }

    /// Each connection that has a seat, once.
    pub fn owners(&self) -> impl Iterator<Item = PeerId> {
        // A room has one seat or two.
        let first = self.owner(0);
        let second = if self.is_shared() { self.owner(1) } else { None };
        first.into_iter().chain(second)
    }

    /// The seats that `peer` has.
    pub fn owned_by(&self, peer: PeerId) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(move |&seat| self.owner(seat) == Some(peer))
    }

    /// Whether the seats belong to more than one connection, or did before a player left.
    pub fn is_shared(&self) -> bool {
        self.seats.iter().any(|seat| seat.owner != self.seats[0].owner)
    }

    pub fn has_empty_seat(&self) -> bool {
        self.seats.iter().any(|seat| seat.owner.is_none())
    }

    pub fn watchers(&self) -> &BTreeSet<PeerId> {
        &self.watchers
    }

    /// The players' connections, and then the watchers'.
    pub fn everyone(&self) -> Vec<PeerId> {
        self.owners().chain(self.watchers.iter().copied()).collect()
    }

    pub fn rename(&mut self, seat: usize, player: String) {
        self.seats[seat].player = player.into();
    }

    /// Gives a seat to `peer`, and returns its former owner.
    pub fn sit(&mut self, seat: usize, peer: PeerId) -> Option<PeerId> {
        self.watchers.remove(&peer);
        self.seats[seat].owner.replace(peer)
    }

    /// Frees every seat that `peer` has.
    pub fn vacate(&mut self, peer: PeerId) {
        for seat in &mut self.seats {
            if seat.owner == Some(peer) {
                seat.owner = None;
            }
        }
    }

    pub fn is_player(&self, peer: PeerId) -> bool {
        self.owned_by(peer).next().is_some()
    }

    /// Returns whether the peer is a new watcher.
    pub fn add_watcher(&mut self, peer: PeerId) -> bool {
        !self.is_player(peer) && self.watchers.insert(peer)
    }

    /// Returns whether the peer was a watcher.
    pub fn remove_watcher(&mut self, peer: PeerId) -> bool {
        self.watchers.remove(&peer)
    }
}
