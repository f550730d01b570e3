//! Rows that rise from below: an opponent's attacks, and the rows that `dig` starts with.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::field::WIDTH;
use super::random::Random;
use super::time::{MILLISECOND, Ticks};

/// How long an attack waits before it can enter.
const DELAY: Ticks = 500 * MILLISECOND;

#[derive(Clone, Serialize, Deserialize)]
pub struct Garbage {
    /// Oldest first.
    pub pending: VecDeque<Attack>,
    /// Lines that got past cancelling.
    pub sent: u64,
    holes: Random,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Attack {
    lines: u8,
    ready: Ticks,
}

/// What `Garbage::enter` did.
pub struct Entered {
    pub lines: u64,
    pub overflowed: bool,
}

impl Garbage {
    pub fn new(seed: u64) -> Self {
        // Seeds have 53 bits, so holes never share a stream with any game's pieces.
        Self { pending: VecDeque::new(), sent: 0, holes: Random::new(!seed) }
    }

    pub fn reseed(&mut self, seed: u64) {
        self.holes = Self::new(seed).holes;
    }

    pub fn pending_lines(&self) -> u64 {
        self.pending.iter().map(|attack| u64::from(attack.lines)).sum()
    }

    pub fn receive(&mut self, lines: u64, now: Ticks) {
        self.pending.push_back(Attack { lines: lines.try_into().unwrap_or(u8::MAX), ready: now + DELAY });
    }

    /// Spends an attack on the pending lines. Returns what is left to send.
    pub fn cancel(&mut self, mut attack: u64) -> u64 {
        while attack > 0
            && let Some(oldest) = self.pending.front_mut()
        {
            let spent = attack.min(oldest.lines.into());
            oldest.lines -= spent as u8;
            attack -= spent;
            if oldest.lines == 0 {
                self.pending.pop_front();
            }
        }
        self.sent += attack;
        attack
    }

    /// Raises every attack that has waited, each with one hole column.
    pub fn enter(&mut self, board: &mut Board, ceiling: i8, now: Ticks) -> Entered {
        let mut entered = Entered { lines: 0, overflowed: false };
        while let Some(&Attack { lines, .. }) = self.pending.front().filter(|attack| attack.ready <= now) {
            self.pending.pop_front();
            let hole = self.holes.below(WIDTH as usize);
            entered.lines += u64::from(lines);
            entered.overflowed |= !(0..lines).all(|_| board.raise(hole, ceiling));
        }
        entered
    }

    /// Raises `rows` rows, no two neighbours with the same hole.
    pub fn bury(&mut self, board: &mut Board, ceiling: i8, rows: u64) {
        let mut hole = self.holes.below(WIDTH as usize);
        for _ in 0..rows {
            board.raise(hole, ceiling);
            hole = (hole + 1 + self.holes.below(WIDTH as usize - 1)) % WIDTH as usize;
        }
    }
}
