//! Shows a replay: plays it at some speed, seeks and steps.

use minoline_protocol::wire::{self, SteerPlayback};

use super::refusal::Refusal;
use super::timeline::{Cursor, Timeline};
use crate::game::Round;

const SPEEDS: std::ops::RangeInclusive<f64> = 0.05..=64.0;
/// However fast it plays, a viewer gets about sixty deltas a second.
const SHORTEST_WAIT_MS: u64 = 15;

pub struct Playback {
    timeline: Timeline,
    cursor: Cursor,
    playing: bool,
    speed: f64,
    /// The part of a millisecond that slow play has gathered.
    fraction: f64,
}

impl Playback {
    /// Stopped at the start.
    pub fn new(timeline: Timeline) -> (Self, Round) {
        let cursor = Cursor::default();
        let round = timeline.round_at(cursor);
        (Self { timeline, cursor, playing: false, speed: 1.0, fraction: 0.0 }, round)
    }

    pub fn view(&self) -> wire::Playback {
        wire::Playback {
            playing: self.playing,
            speed: self.speed,
            position_ms: self.cursor.clock_ms,
            duration_ms: self.timeline.last().clock_ms,
            verified: self.timeline.verified,
        }
    }

    pub fn steer(&mut self, round: &mut Round, command: &SteerPlayback) -> Result<(), Refusal> {
        if let Some(speed) = command.speed.filter(|speed| !SPEEDS.contains(speed)) {
            let expected = format!("{} to {}", SPEEDS.start(), SPEEDS.end());
            return Err(Refusal::OutOfRange { field: "speed", found: speed.to_string(), expected });
        }
        self.speed = command.speed.unwrap_or(self.speed);
        self.playing = command.playing.unwrap_or(self.playing);
        let from = command.position_ms.map_or(self.cursor, |clock_ms| self.timeline.cursor_at(clock_ms));
        let to = self.stepped(from, command.pieces.unwrap_or(0));
        if to != self.cursor {
            (self.cursor, *round) = (to, self.timeline.round_at(to));
        }
        self.playing &= self.cursor < self.timeline.last();
        Ok(())
    }

    fn stepped(&self, from: Cursor, pieces: i64) -> Cursor {
        let (locks, count) = (&self.timeline.locks, pieces.unsigned_abs() as usize);
        match pieces {
            0 => from,
            1.. => locks.iter().copied().filter(|&lock| lock > from).nth(count - 1).unwrap_or(self.timeline.last()),
            ..0 => locks.iter().copied().filter(|&lock| lock < from).nth_back(count - 1).unwrap_or_default(),
        }
    }

    /// Lets real time pass.
    pub fn pass(&mut self, round: &mut Round, ms: u64) {
        if self.playing {
            let played = self.fraction + ms as f64 * self.speed;
            self.fraction = played.fract();
            let to = self.timeline.cursor_at(self.cursor.clock_ms + played as u64);
            self.timeline.play(round, self.cursor, to);
            self.cursor = to;
            self.playing = to < self.timeline.last();
        }
    }

    /// The real time until there is something to show, given the game time until the round changes.
    pub fn wait_ms(&self, until_change_ms: u64) -> Option<u64> {
        let next = self.timeline.next_step_ms(self.cursor).unwrap_or(self.timeline.last().clock_ms);
        let game_ms = (next - self.cursor.clock_ms).min(until_change_ms);
        self.playing.then(|| ((game_ms as f64 / self.speed).ceil() as u64).max(SHORTEST_WAIT_MS))
    }
}
