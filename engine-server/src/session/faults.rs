//! Keeps a fault in the engine's own code from spreading. It ends one game or one command, never the engine.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::commands;
use super::ids::{ReplyTo, RoomId};
use super::parts::Parts;
use super::refusal::Refusal;

/// Does `work` for a room, a command, or both. If it panics, the room is closed and the command refused.
pub fn contain(parts: &mut Parts, room: Option<RoomId>, reply_to: Option<&ReplyTo>, work: impl FnOnce(&mut Parts)) {
    // Only the room can be left half changed, and nothing plays on in that.
    if catch_unwind(AssertUnwindSafe(|| work(parts))).is_ok() {
        return;
    }
    match room {
        Some(room) => {
            parts.peers.log(format!("game {}: closed after a fault in the engine", room.game(0)));
            commands::close(parts, room);
        }
        None => parts.peers.log("a command failed by a fault in the engine".into()),
    }
    if let Some(reply_to) = reply_to
        && parts.peers.awaits_reply(reply_to.peer)
    {
        parts.peers.refuse(reply_to, &Refusal::Fault);
    }
}
