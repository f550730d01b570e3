//! The commands that are about one game, once it is their turn in its room.

use minoline_protocol::commands::Command;
use minoline_protocol::messages::{self, Message};

use super::{coaching, copies, lifecycle, matches, playing, positions, solo, solving};
use crate::session::agenda::{Answer, Task};
use crate::session::convert;
use crate::session::ids::{ReplyTo, RoomId, SeatRef};
use crate::session::output::{MoveDetails, list_placements};
use crate::session::parts::Parts;
use crate::session::refusal::Refusal;
use crate::session::room::Room;

pub fn run_in_room(parts: &mut Parts, room: RoomId, seat: usize, reply_to: &ReplyTo, command: Command) {
    if let Err(refusal) = run(parts, SeatRef { room, seat }, reply_to, command) {
        parts.peers.refuse(reply_to, &refusal);
    }
}

fn run(parts: &mut Parts, at: SeatRef, reply_to: &ReplyTo, command: Command) -> Result<(), Refusal> {
    // The room may have gone while the command waited for it.
    let room = parts.rooms.room_of(at)?;
    let is_owner = room.seats().owner(at.seat) == Some(reply_to.peer);

    match command {
        Command::Snapshot(_) => parts.peers.reply(reply_to, Message::Snapshot(room.feed().snapshot(at.seat))),
        Command::Verify(claim) => {
            convert::verify(room.game(at.seat), &claim)?;
            parts.peers.reply(reply_to, Message::Snapshot(room.feed().snapshot(at.seat)));
        }
        Command::Placements(asked) => {
            let details = MoveDetails { paths: asked.paths, results: asked.results, features: asked.features };
            parts.peers.reply(reply_to, placements(room, at, details)?);
        }
        Command::EncodeFumen(_) => parts.peers.reply(reply_to, positions::encode_fumen(room, at)),
        Command::Save(_) => copies::save(parts, reply_to, at)?,
        Command::Fork(asked) => copies::fork(parts, reply_to, at, &asked)?,
        Command::Describe(_) => solo::describe(parts, reply_to, at)?,
        Command::Solve(asked) => solving::solve_game(parts, reply_to, at, &asked)?,
        Command::Hint(asked) => coaching::hint(parts, reply_to, at, &asked)?,
        Command::Review(asked) => coaching::review(parts, reply_to, at, &asked)?,
        Command::Watch(_) => lifecycle::watch(parts, reply_to, at)?,
        Command::Unwatch(_) => lifecycle::unwatch(parts, reply_to, at),
        Command::Reclaim(asked) => lifecycle::reclaim(parts, reply_to, at, &asked.secret)?,

        // Anyone may send the commands above. Those below are for the game's player alone.
        _ if !is_owner => return Err(Refusal::NotOwner(at.game())),
        Command::Close(_) => {
            parts.agenda.add(at.room, Task::Leave { peer: reply_to.peer, seat: at.seat });
            parts.agenda.add(at.room, Task::Acknowledge(reply_to.clone()));
        }
        Command::Rematch(_) => matches::rematch(parts, reply_to, at)?,
        Command::Playback(asked) => {
            room.catch_up(parts.now);
            room.control_playback(at.seat, &asked)?;
            let answer = Answer::Delta { reply_to: reply_to.clone(), seat: at.seat, moves: None };
            parts.agenda.persist_and_publish(at.room, answer);
        }
        command => playing::play(parts, reply_to, at, command)?,
    }
    Ok(())
}

fn placements(room: &Room, at: SeatRef, details: MoveDetails) -> Result<Message, Refusal> {
    if room.is_waiting() {
        return Err(Refusal::Waiting);
    }
    let mut reply = messages::Placements::default();
    reply.game = at.game();
    reply.moves = list_placements(room.game(at.seat), details);
    Ok(Message::Placements(reply))
}
