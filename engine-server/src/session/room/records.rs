//! The lines of history that a round leaves.

use minoline_protocol::types::Clock;

use super::role::Versus;
use super::seats::Seats;
use crate::formats::history::Record;
use crate::game::Round;

/// Whoever opened the match has a record, and so has a player who joined it. The second seat has none
/// if it was the engine's bot's, or the first player's too, as it is for any other bot.
pub fn match_records(round: &Round, seats: &Seats, versus: &Versus) -> Vec<Record<'static>> {
    let terms = versus.terms();
    let is_official = terms.clock == Clock::Realtime && !versus.is_custom();
    let record_of = |seat: usize, other: usize| {
        Record::of_game(&round.games()[seat], seats.player(seat), Some(seats.player(other)), is_official)
    };

    let mut records = Vec::from_iter(record_of(0, 1));
    let was_joined = terms.opponent.is_none() && versus.bot().is_none();
    if was_joined {
        records.extend(record_of(1, 0));
    }
    records
}
