//! The one place where the client sleeps: until input, room for output, a signal or a deadline.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Instant;

pub use rustix::event::{PollFd, PollFlags};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::SignalOnly;

/// What to wake for.
#[derive(Default)]
pub struct Wait<'a> {
    fds: Vec<PollFd<'a>>,
    deadline: Option<Instant>,
}

impl<'a> Wait<'a> {
    pub fn on(&mut self, file: &'a impl AsFd, flags: PollFlags) {
        self.fds.push(PollFd::new(file, flags));
    }

    pub fn until(&mut self, deadline: Option<Instant>) {
        self.deadline = self.deadline.into_iter().chain(deadline).min();
    }

    /// May wake early.
    pub fn sleep(self) {
        let [] = self.sleep_on_last();
    }

    /// As `sleep`. Returns whether each of the `N` files that were added last is ready.
    pub fn sleep_on_last<const N: usize>(mut self) -> [bool; N] {
        let timeout = self.deadline.and_then(|at| at.saturating_duration_since(Instant::now()).try_into().ok());
        let woke = rustix::event::poll(&mut self.fds, timeout.as_ref()).is_ok();
        let last = self.fds.last_chunk::<N>().filter(|_| woke);
        last.map_or([false; N], |fds| fds.each_ref().map(|fd| !fd.revents().is_empty()))
    }
}

/// Signals, caught so that a loop can act on them in its own time.
pub struct Signals(SignalDelivery<UnixStream, SignalOnly>);

impl Signals {
    pub fn catch(signals: &[i32]) -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        SignalDelivery::with_pipe(reader, writer, SignalOnly, signals).map(Self)
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        wait.on(self.0.get_read(), PollFlags::IN);
    }

    pub fn take(&mut self) -> Vec<i32> {
        self.0.pending().collect()
    }
}
