//! The log of an engine, which is its stderr.
//!
//! A write to stderr blocks if nobody reads it, and that must not stop the games. So a thread does
//! the writing, and lines are dropped when too many wait for it.

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

const LINES_KEPT: usize = 1000;
const FLUSH_PATIENCE: Duration = Duration::from_millis(500);

enum Entry {
    Line(String),
    /// Tell this channel when the lines before are written.
    Flush(SyncSender<()>),
}

static WRITER: OnceLock<SyncSender<Entry>> = OnceLock::new();

pub fn log(message: impl Display) {
    let _ = WRITER.get_or_init(start_writer).try_send(Entry::Line(format!("minoline: {message}\n")));
}

/// Waits a moment for the lines to be written. Call it before the process ends.
pub fn flush_log() {
    let (done, is_done) = sync_channel(1);
    if WRITER.get().is_some_and(|writer| writer.try_send(Entry::Flush(done)).is_ok()) {
        let _ = is_done.recv_timeout(FLUSH_PATIENCE);
    }
}

/// There is nowhere to report a failure of the log itself, so all are ignored.
fn start_writer() -> SyncSender<Entry> {
    let (writer, entries) = sync_channel(LINES_KEPT);
    let _ = std::thread::Builder::new().name("minoline-log".into()).spawn(move || {
        for entry in entries {
            match entry {
                Entry::Line(line) => _ = std::io::stderr().write_all(line.as_bytes()),
                Entry::Flush(done) => _ = done.send(()),
            }
        }
    });
    writer
}
