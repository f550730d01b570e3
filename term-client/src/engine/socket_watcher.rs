//! Notices when an engine starts to listen in a folder.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::discover::sockets_in;
use crate::wait::{PollFlags, Wait};

/// On a system that does not report changes to a folder, the folder is listed this often.
const RESCAN_INTERVAL: Duration = Duration::from_millis(500);

/// Watches a folder for new sockets.
pub struct SocketWatcher {
    folder: PathBuf,
    /// This descriptor becomes readable when the folder changes. Not every system has one.
    notifications: Option<OwnedFd>,
    /// When the folder is next listed even without a notification.
    next_scan: Option<Instant>,
}

impl SocketWatcher {
    pub fn new(folder: PathBuf) -> Self {
        let notifications = ask_for_notifications(&folder);
        Self { folder, notifications, next_scan: Some(Instant::now()) }
    }

    /// Makes `wait` wake when `scan` may have something new.
    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        if let Some(notifications) = &self.notifications {
            wait.on(notifications, PollFlags::IN);
        }
        wait.until(self.next_scan);
    }

    /// Returns all the sockets in the folder if they may have changed since the last call, and otherwise none.
    pub fn scan(&mut self) -> Vec<PathBuf> {
        let was_notified = self.take_notifications();
        let is_due = self.next_scan.is_some_and(|next_scan| next_scan <= Instant::now());
        if !was_notified && !is_due {
            return Vec::new();
        }

        self.next_scan = match self.notifications {
            Some(_) => None,
            None => Some(Instant::now() + RESCAN_INTERVAL),
        };
        sockets_in(&self.folder)
    }

    /// Returns whether there were any. What they say does not matter, because the whole folder is listed.
    fn take_notifications(&self) -> bool {
        let Some(notifications) = &self.notifications else { return false };
        let mut buffer = [0; 4096];
        rustix::io::read(notifications, &mut buffer).is_ok()
    }
}

#[cfg(target_os = "linux")]
fn ask_for_notifications(folder: &Path) -> Option<OwnedFd> {
    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

    let notifications = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?;
    // A socket exists before it listens. The engine then sets its permissions, and ATTRIB reports that.
    let changes = WatchFlags::CREATE | WatchFlags::ATTRIB | WatchFlags::MOVED_TO;
    inotify::add_watch(&notifications, folder, changes).ok()?;
    Some(notifications)
}

#[cfg(not(target_os = "linux"))]
fn ask_for_notifications(_folder: &Path) -> Option<OwnedFd> {
    None
}
