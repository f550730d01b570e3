//! Writes a round down as the commands that play it again.

use minoline_protocol::wire::{Advance, Command, MAX_REPLAY_BYTES, Request, write_line};

use super::steer;
use crate::game::{Round, Step};
use crate::store::{ReplayFile, StoreError};

/// Steps wait in memory for the next lock, or until there are this many bytes of them.
const BATCH: usize = 64 << 10;

pub struct Recorder {
    /// A match has no file until it is over, because the first line holds its seed.
    pub file: Option<ReplayFile>,
    unwritten: Vec<u8>,
    /// How far the lines so far take the clock.
    clock_ms: u64,
    /// The pieces and the pause at the last write.
    written: Option<(u64, bool)>,
    is_match: bool,
}

impl Recorder {
    /// Goes on from where `round` stands.
    pub fn new(round: &Round, file: Option<ReplayFile>) -> Self {
        Self {
            file,
            unwritten: Vec::new(),
            clock_ms: round.clock_ms(),
            written: None,
            is_match: round.games().len() > 1,
        }
    }

    /// `first` is the line that starts the round.
    pub fn open_with(&mut self, first: Command) {
        let mut lines = Vec::new();
        write_line(&mut lines, &Request { command: first, game: None });
        self.unwritten.splice(..0, lines);
    }

    pub fn step(&mut self, clock_ms: u64, seat: usize, step: Step) {
        self.advance_to(clock_ms);
        self.line(seat, steer::command(step));
    }

    pub fn claim_result(&mut self, round: &Round) {
        self.advance_to(round.clock_ms());
        for (seat, game) in round.games().iter().enumerate() {
            self.line(seat, Command::Verify(Box::new(steer::claim(game))));
        }
    }

    /// A lock must be in the file before the player sees it. A move in between need not be.
    pub fn is_due(&self, round: &Round) -> bool {
        self.written != Some((round.pieces(), round.is_running())) || self.unwritten.len() > BATCH
    }

    /// What cannot be written stays for the next try.
    pub fn write(&mut self, round: &Round) -> Result<(), StoreError> {
        self.advance_to(round.clock_ms());
        self.written = Some((round.pieces(), round.is_running()));
        let fits = !self.has_outgrown();
        self.file.as_mut().filter(|_| fits).map_or(Ok(()), |file| file.append(&mut self.unwritten))
    }

    /// Whether the replay would be too long to be read again.
    pub fn has_outgrown(&self) -> bool {
        self.file.as_ref().map_or(0, ReplayFile::size) + self.unwritten.len() > MAX_REPLAY_BYTES
    }

    fn advance_to(&mut self, clock_ms: u64) {
        let ms = clock_ms - std::mem::replace(&mut self.clock_ms, clock_ms);
        if ms > 0 {
            write_line(&mut self.unwritten, &Request { command: Command::Advance(Advance { ms }), game: None });
        }
    }

    /// A fresh engine numbers the games of a match 1 and 2.
    fn line(&mut self, seat: usize, command: Command) {
        write_line(&mut self.unwritten, &Request { command, game: self.is_match.then_some(seat as u64 + 1) });
    }
}
