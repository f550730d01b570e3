//! Reads the games of the history one by one, and notes the lines that it has to pass over.

use crate::formats::history::{Line, Record, read_line};
use crate::store::{Journal, JournalLines, StoreError};

pub struct Reader<'a> {
    journal: &'a Journal,
    pub lines: JournalLines,
    damaged: u64,
    newer: u64,
}

impl<'a> Reader<'a> {
    pub fn open(journal: &'a Journal, offset: u64) -> Result<Self, StoreError> {
        Ok(Self { journal, lines: journal.lines_from(offset)?, damaged: 0, newer: 0 })
    }

    /// Shows `visit` each game, until it returns false.
    pub fn read_while(&mut self, mut visit: impl FnMut(Record) -> bool) -> Result<(), StoreError> {
        while let Some(bytes) = self.lines.next_line()? {
            match read_line(bytes) {
                Line::Game(record) => {
                    if !visit(record) {
                        break;
                    }
                }
                Line::Blank => {}
                Line::Newer => self.newer += 1,
                Line::Damaged => self.damaged += 1,
            }
        }
        Ok(())
    }

    pub fn has_met_newer_lines(&self) -> bool {
        self.newer > 0
    }

    /// Tells of what was passed over, and of an intake that failed.
    pub fn warning(&self, intake_failure: Option<StoreError>) -> Option<String> {
        let path = self.journal.path().display();
        let mut warnings = Vec::new();
        if let Some(error) = intake_failure {
            warnings.push(format!("older games may be missing: {error}"));
        }
        if self.damaged > 0 {
            warnings.push(format!("damaged lines are left out ({} in {path})", self.damaged));
        }
        if self.newer > 0 {
            warnings.push(format!("lines from a newer Minoline are left out ({} in {path}); upgrade", self.newer));
        }
        if warnings.is_empty() { None } else { Some(warnings.join("; ")) }
    }
}
