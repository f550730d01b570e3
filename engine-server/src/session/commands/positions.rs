//! The commands that read and write positions as text. Reading takes time by the text, and so is a job.

use minoline_protocol::commands::{DecodeFumen, ReadOutline, ReadPosition};
use minoline_protocol::messages::Message;

use crate::budget::{Charge, Need};
use crate::formats::fumen::{self, FumenError};
use crate::formats::position::PositionError;
use crate::session::ids::{ReplyTo, SeatRef};
use crate::session::job::{Fetch, Job};
use crate::session::parts::Parts;
use crate::session::refusal::Refusal;
use crate::session::room::Room;

pub fn decode_fumen(parts: &mut Parts, reply_to: &ReplyTo, asked: DecodeFumen) -> Result<(), Refusal> {
    let _charge = charge_for(parts, &asked.text)?;
    parts.jobs.add(Job::Fetch(reply_to.clone(), Fetch::Fumen { text: asked.text, _charge }));
    Ok(())
}

pub fn read_position(parts: &mut Parts, reply_to: &ReplyTo, asked: ReadPosition) -> Result<(), Refusal> {
    let _charge = charge_for(parts, &asked.text)?;
    parts.jobs.add(Job::Fetch(reply_to.clone(), Fetch::Position { text: asked.text, page: asked.page, _charge }));
    Ok(())
}

pub fn read_outline(parts: &mut Parts, reply_to: &ReplyTo, asked: ReadOutline) -> Result<(), Refusal> {
    let _charge = charge_for(parts, &asked.text)?;
    parts.jobs.add(Job::Fetch(reply_to.clone(), Fetch::Outline { text: asked.text, page: asked.page, _charge }));
    Ok(())
}

fn charge_for(parts: &Parts, text: &str) -> Result<Charge, Refusal> {
    if text.len() > fumen::MAX_TEXT_BYTES {
        return Err(PositionError::from(FumenError::TooLong).into());
    }
    Ok(parts.budget.reserve(Need::Extra, text.len())?)
}

pub fn encode_fumen(room: &Room, at: SeatRef) -> Message {
    let mut reply = fumen::encode(&room.feed().snapshot(at.seat).state);
    reply.game = at.game();
    Message::Fumen(reply)
}
