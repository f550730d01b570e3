//! Turns what has changed at a table into deltas. Players get theirs first, watchers afterwards.

use minoline_protocol::wire::{self, Clock, Delta, Id, Message};

use super::peers::Peers;
use super::table::{Role, Table};
use super::{PeerId, Session, Spot, keeping, view};

/// The peer whose command a delta answers.
pub struct Asker {
    pub peer: PeerId,
    pub seat: usize,
    pub id: Option<Id>,
    pub moves: Option<Vec<wire::Placement>>,
}

/// Deltas on their way to the peers.
#[derive(Default)]
pub struct Post {
    /// Room for the delta that is being written.
    changes: Vec<u8>,
    /// Deltas by table that players have and watchers do not have yet.
    for_watchers: Vec<(u64, Vec<u8>)>,
}

impl Post {
    /// Nothing is sent if nothing has happened and nobody asks.
    fn send_delta(&mut self, peers: &mut Peers, table: &mut Table, seat: usize, asker: Option<&Asker>) {
        let status = table.seats[seat].shown.status;
        view::refresh(table, seat, &mut self.changes);
        let events: Vec<_> = table.round.take_events(seat).into_iter().map(wire::Event::from).collect();
        if asker.is_none() && events.is_empty() && self.changes.is_empty() {
            return;
        }
        table.seats[seat].seq += 1;
        let (game, seq) = (table.game_id(seat), table.seats[seat].seq);
        let delta = Delta { game, seq, changes: &self.changes, events: &events };

        let is_pushed_to = |owner: &PeerId| asker.is_none_or(|asker| asker.peer != *owner);
        if !table.watchers.is_empty() || table.owners().any(|owner| is_pushed_to(&owner)) {
            let mut line = Vec::with_capacity(512);
            delta.write_push(&mut line);
            table.owners().filter(is_pushed_to).for_each(|player| peers.push_deltas(player, table.id, &line, true));
            match self.for_watchers.last_mut() {
                _ if table.watchers.is_empty() => {}
                Some((last, lines)) if *last == table.id => lines.append(&mut line),
                _ => self.for_watchers.push((table.id, line)),
            }
        }
        if let Some(Asker { peer, id, moves, .. }) = asker {
            peers.write(*peer, |outbox| delta.write_reply(outbox, id.as_ref(), moves.as_deref()));
        }
        if table.seats[seat].shown.status != status {
            peers.games_changed();
        }
    }
}

impl Session {
    pub fn owes_watchers(&self) -> bool {
        !self.post.for_watchers.is_empty()
    }

    /// Brings a real-time table up to the present, and publishes what that changed.
    pub(super) fn sync(&mut self, id: u64) {
        let now = self.now;
        let table = self.table(id);
        if table.clock == Clock::Realtime {
            table.catch_up(now);
            self.publish(id, None);
        }
    }

    pub(super) fn publish(&mut self, id: u64, asker: Option<&Asker>) {
        let Some(table) = self.tables.get_mut(&id) else { return };
        keeping::keep(table, &mut self.store);
        // The reply comes last, so that whoever has read it has read all that the command caused.
        let last = asker.map_or(0, |asker| asker.seat);
        if table.seats.len() == 2 {
            self.post.send_delta(&mut self.peers, table, 1 - last, None);
        }
        self.post.send_delta(&mut self.peers, table, last, asker);
        let wake_at = table.next_wake();
        if wake_at != table.wake_at {
            self.set_timer(id, wake_at);
        }
    }

    pub(super) fn set_timer(&mut self, id: u64, at: Option<std::time::Duration>) {
        if let Some(old) = std::mem::replace(&mut self.table(id).wake_at, at) {
            self.timers.remove(&(old, id));
        }
        self.timers.extend(at.map(|at| (at, id)));
    }

    /// Hands watchers the deltas that players already have. Call it before a table's watchers change.
    pub fn fan_out(&mut self) {
        for (id, lines) in self.post.for_watchers.drain(..) {
            for &watcher in self.tables.get(&id).into_iter().flat_map(|table| &table.watchers) {
                self.peers.push_deltas(watcher, id, &lines, false);
            }
        }
    }

    /// With the game's secret if `arriving` is its player.
    pub(super) fn snapshot(&mut self, spot: Spot, arriving: Option<PeerId>) -> Message {
        let table: &Table = self.table(spot.table);
        let seat = &table.seats[spot.seat];
        let secret = match &table.role {
            Role::Solo(solo) if arriving.is_some() && seat.owner == arriving => solo.secret.clone(),
            _ => None,
        };
        Message::Snapshot { game: table.game_id(spot.seat), seq: seat.seq, state: Box::new(seat.shown.clone()), secret }
    }

    pub(super) fn push_other_seats(&mut self, peer: PeerId, spot: Spot) {
        for seat in (0..self.table(spot.table).seats.len()).filter(|&seat| seat != spot.seat) {
            let snapshot = self.snapshot(Spot { seat, ..spot }, None);
            self.peers.push(peer, snapshot);
        }
    }

    /// Sends a peer snapshots in place of the deltas that it missed.
    pub(super) fn bring_up_to_date(&mut self, peer: PeerId) {
        self.fan_out();
        while let Some(table) = self.peers.get(peer).and_then(|peer| peer.behind.pop_first()) {
            self.push_snapshots(peer, table);
        }
    }

    pub(super) fn push_snapshots(&mut self, peer: PeerId, table: u64) {
        let first = Spot { table, seat: 0 };
        let snapshot = self.snapshot(first, None);
        self.peers.push(peer, snapshot);
        self.push_other_seats(peer, first);
    }
}
