//! Waits for a job in the background, and shows its progress on a terminal's stderr.

use std::io::{self, IsTerminal, Write};

use minoline_protocol::client::Client;
use minoline_protocol::messages::{Message, Progress};

use crate::error::{Error, Result};

/// Returns the first message in which `result_in` finds a result. The progress reads like `searched 3 of 8 queues`.
pub fn await_result<T>(client: &mut Client, verb: &str, steps: &str, result_in: fn(Message) -> Option<T>) -> Result<T> {
    let mut line = ProgressLine::default();
    loop {
        match client.next_message(None)?.map(|envelope| envelope.message) {
            Some(Message::Progress(Progress { done, total, .. })) => {
                let percent = done.saturating_mul(100) / total.max(1);
                line.show(&format!("{percent}%: {verb} {done} of {total} {steps}"));
            }
            Some(Message::JobFailed(failed)) => return Err(Error::JobFailed(failed.message)),
            other => {
                if let Some(result) = other.and_then(result_in) {
                    return Ok(result);
                }
            }
        }
    }
}

/// A line that is written over, and is wiped when this is dropped.
#[derive(Default)]
struct ProgressLine {
    columns: usize,
}

impl ProgressLine {
    fn show(&mut self, text: &str) {
        if io::stderr().is_terminal() {
            self.columns = self.columns.max(text.len());
            let _ = write!(io::stderr(), "\r{text:0$}", self.columns);
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.columns > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.columns));
        }
    }
}
