//! Asks the terminal about itself, and knows whether answers are still on their way.

use std::io;
use std::time::{Duration, Instant};

use crossterm::queue;

use super::abilities::Abilities;
use super::output::{self, QueryBackgroundColor, QueryDeviceAttributes, QueryKeyboardFlags};

/// An answer is waited for until this long after its question.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Questions {
    unanswered: u32,
    asked_at: Option<Instant>,
    has_had_answer: bool,
}

impl Questions {
    /// Asks all that the game wants to know, and does not wait.
    pub fn ask(&mut self, abilities: Abilities) -> io::Result<()> {
        let mut out = Vec::new();
        queue!(out, QueryKeyboardFlags)?;
        if abilities.takes_questions {
            queue!(out, QueryBackgroundColor)?;
        }
        self.send_with_last_question(out)
    }

    /// Asks a terminal that is known to answer once more. All that it has sent so far comes before the answer.
    pub fn ask_before_leaving(&mut self) -> io::Result<()> {
        if self.has_had_answer { self.send_with_last_question(Vec::new()) } else { Ok(()) }
    }

    fn send_with_last_question(&mut self, mut out: Vec<u8>) -> io::Result<()> {
        queue!(out, QueryDeviceAttributes)?;
        output::send(&out)?;
        self.unanswered += 1;
        self.asked_at = Some(Instant::now());
        Ok(())
    }

    pub fn note_answer(&mut self) {
        self.unanswered = self.unanswered.saturating_sub(1);
        self.has_had_answer = true;
    }

    /// If an answer is still worth waiting for, returns until when.
    pub fn deadline(&self) -> Option<Instant> {
        let deadline = self.asked_at? + PATIENCE;
        if self.unanswered > 0 && Instant::now() < deadline { Some(deadline) } else { None }
    }
}
