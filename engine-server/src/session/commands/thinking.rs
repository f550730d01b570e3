//! Hands the thinking of a match's bot out as a job.

use crate::session::agenda::Play;
use crate::session::ids::RoomId;
use crate::session::job::{Job, Think};
use crate::session::parts::Parts;

/// What a job takes while it waits for its turn. The few searches that run at once are bounded by their threads.
const JOB_BYTES: usize = 4 << 10;

/// Starts a job if the room's bot lacks a plan. A command is `waiting` only if that is so.
pub fn think_if_needed(parts: &mut Parts, id: RoomId, waiting: Option<Play>) {
    let Some(room) = parts.rooms.get_mut(id) else { return };
    let Some(opponent) = room.seats().owners().next() else { return };
    let Some((question, wish)) = room.ask_bot() else { return };

    let mut charge = parts.budget.empty_charge();
    charge.set(JOB_BYTES + question.game.growing_bytes());
    parts.jobs.add(Job::Think(Box::new(Think { room: id, opponent, question, wish, waiting, _charge: charge })));
}
