//! Rows that rise from below: an opponent's attacks, and the rows that a game deals for its player to dig through.

use std::collections::VecDeque;

use crate::game::board::Board;
use crate::game::random::Random;
use crate::game::time::Ticks;

/// When the attacks against a player enter the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GarbageRules {
    /// An attack waits this long, and then enters with the next lock.
    pub delay_ms: u64,
    /// Whether a lock that clears lines keeps the attacks waiting.
    pub held_back_by_clears: bool,
    /// Whether the player's own attacks are first spent on the waiting ones.
    pub cancels: bool,
}

impl GarbageRules {
    pub const STANDARD: Self = Self { delay_ms: 500, held_back_by_clears: true, cancels: true };
}

/// One player's side of the exchange of garbage.
#[derive(Clone, Debug, PartialEq)]
pub struct Garbage {
    /// The oldest attack comes first.
    pub pending: VecDeque<PendingAttack>,
    /// The lines that this player has sent, not counting those spent on cancelling.
    pub sent: u64,
    /// The lines that have entered this player's board.
    pub received: u64,
    /// This chooses the column of each hole.
    pub holes: Random,
    /// The row that was dealt last has its hole in this column.
    pub last_hole: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PendingAttack {
    pub lines: u8,
    /// It can enter from this time on.
    pub ready: Ticks,
}

/// What came of letting the attacks in.
#[derive(Default)]
pub struct Entered {
    pub lines: u64,
    /// Whether some of the lines had no room, because the stack had reached the ceiling.
    pub overflowed: bool,
}

/// Seeds have 53 bits, so with their bits inverted the holes never share a stream with any game's pieces.
fn hole_generator(seed: u64) -> Random {
    Random::new(!seed)
}

impl Garbage {
    pub fn new(seed: u64) -> Self {
        Self { pending: VecDeque::new(), sent: 0, received: 0, holes: hole_generator(seed), last_hole: None }
    }

    pub fn reseed(&mut self, seed: u64) {
        self.holes = hole_generator(seed);
    }

    pub fn pending_lines(&self) -> u64 {
        self.pending.iter().map(|attack| u64::from(attack.lines)).sum()
    }

    pub fn receive(&mut self, lines: u64, ready: Ticks) {
        let lines = u8::try_from(lines).unwrap_or(u8::MAX);
        self.pending.push_back(PendingAttack { lines, ready });
    }

    /// Spends an attack on the pending lines, the oldest first. Returns how many lines that cancelled.
    pub fn cancel(&mut self, attack: u64) -> u64 {
        let mut cancelled = 0;
        while cancelled < attack
            && let Some(oldest) = self.pending.front_mut()
        {
            let lines = (attack - cancelled).min(oldest.lines.into());
            cancelled += lines;
            oldest.lines -= lines as u8;
            if oldest.lines == 0 {
                self.pending.pop_front();
            }
        }
        cancelled
    }

    /// Lets in every attack that is ready. All the rows of one attack have their hole in the same column.
    pub fn enter(&mut self, board: &mut Board, ceiling: i8, now: Ticks) -> Entered {
        let mut entered = Entered::default();
        while let Some(&attack) = self.pending.front()
            && attack.ready <= now
        {
            self.pending.pop_front();
            entered.lines += u64::from(attack.lines);

            let hole = self.holes.below(board.field().width() as usize);
            for _ in 0..attack.lines {
                if !board.push_garbage(hole, ceiling) {
                    entered.overflowed = true;
                }
            }
        }
        self.received += entered.lines;
        entered
    }

    /// Pushes in rows to dig through, as far as there is room.
    pub fn deal(&mut self, board: &mut Board, ceiling: i8, rows: u64) -> Entered {
        let mut entered = Entered::default();
        for _ in 0..rows {
            let hole = self.next_hole(board);
            if board.push_garbage(hole, ceiling) {
                entered.lines += 1;
            } else {
                entered.overflowed = true;
            }
        }
        entered
    }

    /// Notes that no row will be dealt any more. That draws a last hole, as the saves of version 1 show.
    pub fn finish_dealing(&mut self, board: &Board) {
        if self.last_hole.is_some() {
            self.next_hole(board);
        }
        self.last_hole = None;
    }

    /// Each column is as likely as any other, except that the last row's is left out.
    fn next_hole(&mut self, board: &Board) -> usize {
        let columns = board.field().width() as usize;
        let hole = match self.last_hole {
            Some(last) => (usize::from(last) + 1 + self.holes.below(columns - 1)) % columns,
            None => self.holes.below(columns),
        };
        self.last_hole = Some(hole as u8);
        hole
    }
}
