//! Does one slice of a chore.

use std::collections::BTreeSet;

use minoline_protocol::types::PeerId;

use super::listing;
use super::publishing::push_snapshots;
use crate::session::agenda::Task;
use crate::session::backlog::Chore;
use crate::session::ids::RoomId;
use crate::session::parts::Parts;

const ROOMS_IN_A_SLICE: usize = 16;

pub fn do_slice(parts: &mut Parts, chore: Chore) {
    match chore {
        Chore::Resume(room) => parts.agenda.release(room),
        Chore::Disconnect { peer, rooms } => disconnect_slice(parts, peer, rooms),
        Chore::CatchUp(peer) => catch_up_slice(parts, peer),
        Chore::List(listing) => listing::list_slice(parts, listing),
    }
}

/// Each room may have a replay to write. If all those jobs were handed out at once, other players' jobs
/// would wait behind them. So the next slice waits for those of this one.
fn disconnect_slice(parts: &mut Parts, peer: PeerId, mut rooms: BTreeSet<RoomId>) {
    let mut slice = Vec::new();
    while slice.len() < ROOMS_IN_A_SLICE
        && let Some(room) = rooms.pop_first()
    {
        parts.agenda.add(room, Task::Disconnect(peer));
        slice.push(room);
    }
    if !rooms.is_empty() {
        parts.backlog.add_after(Chore::Disconnect { peer, rooms }, slice);
    }
}

/// If the peer becomes congested again this ends, and a new chore starts when it has read on.
fn catch_up_slice(parts: &mut Parts, peer: PeerId) {
    for _ in 0..ROOMS_IN_A_SLICE {
        let Some(id) = parts.peers.take_next_missed(peer) else { return };
        if let Some(room) = parts.rooms.get(id) {
            push_snapshots(&mut parts.peers, room, peer);
        }
    }
    parts.backlog.add(Chore::CatchUp(peer));
}
