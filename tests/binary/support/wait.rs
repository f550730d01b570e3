//! Waiting with a limit, so that a test fails and does not hang.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

const RETRY_INTERVAL: Duration = Duration::from_millis(3);

/// Waits for a condition that nothing announces, such as a file or the end of a process.
#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(RETRY_INTERVAL);
    }
}

/// Waits until `source` has bytes to read or has ended. Returns false if the time runs out first.
pub fn has_input_within(source: &impl AsFd, limit: Duration) -> bool {
    let timeout = limit.try_into().unwrap();
    poll(&mut [PollFd::new(source, PollFlags::IN)], Some(&timeout)) != Ok(0)
}
