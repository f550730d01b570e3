//! Reads the games of the history one by one.

use crate::formats::history::Record;
use crate::formats::journal_lines::LineReader;
use crate::store::{Journal, JournalLines, StoreError};
use crate::warnings::join_warnings;

pub struct Reader<'a> {
    journal: &'a Journal,
    pub lines: JournalLines,
    line_reader: LineReader,
}

impl<'a> Reader<'a> {
    pub fn open(journal: &'a Journal, offset: u64) -> Result<Self, StoreError> {
        Ok(Self { journal, lines: journal.lines_from(offset)?, line_reader: LineReader::default() })
    }

    /// Shows `visit` each game, until it returns false.
    pub fn read_while(&mut self, mut visit: impl FnMut(Record) -> bool) -> Result<(), StoreError> {
        while let Some(line) = self.lines.next_line()? {
            if let Some(record) = self.line_reader.read(line)
                && !visit(record)
            {
                break;
            }
        }
        Ok(())
    }

    pub fn has_met_newer_lines(&self) -> bool {
        self.line_reader.has_met_newer_lines()
    }

    /// Tells of an intake that failed, and of the lines that were passed over.
    pub fn warning(&self, intake_failure: Option<StoreError>) -> Option<String> {
        let mut warnings = Vec::new();
        if let Some(error) = intake_failure {
            warnings.push(format!("older games may be missing: {error}"));
        }
        warnings.extend(self.line_reader.warning(self.journal.path()));
        join_warnings(&warnings)
    }
}
