//! A child process that is ended when it is dropped, and that can say how it went.

use std::fs;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpgid, kill_process_group, waitid};

use crate::text::printable;

/// How long stderr may stay open after the child has ended, as it does if a grandchild holds it.
const STDERR_PATIENCE: Duration = Duration::from_millis(200);
/// At least this much of the end of stderr is kept.
const STDERR_TAIL_BYTES: usize = 64 << 10;

/// Returns a command that runs `line` in the shell.
pub fn shell(line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(line);
    shell
}

pub struct Child {
    process: process::Child,
    /// If the child leads a process group, all that it has started is ended with it.
    leads_group: bool,
    /// How long it has to end by itself before it is killed.
    pub grace: Duration,
    /// The file that gets the end of its stderr once it has ended, if it has written any.
    pub stderr_file: Option<PathBuf>,
    stderr_tail: Arc<Mutex<Vec<u8>>>,
    /// The thread that fills `stderr_tail`.
    stderr_thread: JoinHandle<()>,
    status: Option<ExitStatus>,
}

impl Child {
    pub fn spawn(mut command: Command, stdin: PipeReader, stdout: PipeWriter, grace: Duration) -> io::Result<Self> {
        let (stderr_reader, stderr) = io::pipe()?;
        let stderr_tail = Arc::default();
        let tail = Arc::clone(&stderr_tail);
        let stderr_thread = thread::Builder::new().spawn(move || read_tail(stderr_reader, &tail))?;
        let process = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
        let pid = Pid::from_child(&process);
        let leads_group = getpgid(Some(pid)) == Ok(pid);
        Ok(Self { process, leads_group, grace, stderr_file: None, stderr_tail, stderr_thread, status: None })
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    /// Ends the child, and returns its exit status with its last line on stderr.
    pub fn describe_exit(&mut self) -> Option<String> {
        let status = self.end()?;
        let stderr = self.last_of_stderr();
        match String::from_utf8_lossy(&stderr).lines().rfind(|line| !line.trim().is_empty()) {
            Some(line) => Some(format!("{status}; it said: {}", printable(line.trim(), 300))),
            None => Some(status.to_string()),
        }
    }

    /// Once the child has been reaped its number may be someone else's, so nothing is sent then.
    pub fn signal_group(&self, signal: Signal) {
        if self.leads_group && self.status.is_none() {
            let _ = kill_process_group(self.pid(), signal);
        }
    }

    fn last_of_stderr(&self) -> Vec<u8> {
        wait_until(STDERR_PATIENCE, || self.stderr_thread.is_finished());
        self.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn save_stderr(&self, path: &Path) -> io::Result<()> {
        let stderr = self.last_of_stderr();
        if stderr.is_empty() {
            return Ok(());
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        fs::write(path, stderr)
    }

    fn end(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            wait_until(self.grace, || has_exited_or_stopped(self.pid()));
            self.signal_group(Signal::KILL);
            let _ = self.process.kill();
            self.status = self.process.wait().ok();
        }
        self.status
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
        if let Some(path) = &self.stderr_file {
            // There is nobody to tell here. The owner meets a full disk when it stores its own results.
            let _ = self.save_stderr(path);
        }
    }
}

/// A child that is stopped will not end by itself, so it is not worth waiting for.
/// This leaves the child unreaped, so that its number cannot be someone else's when its group is killed.
fn has_exited_or_stopped(pid: Pid) -> bool {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(waitid(WaitId::Pid(pid), peek), Ok(None))
}

/// Checks a condition every millisecond. A child that is ending gives nothing to sleep on.
fn wait_until(patience: Duration, is_done: impl Fn() -> bool) {
    let give_up = Instant::now() + patience;
    while !is_done() && Instant::now() < give_up {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Reads a stream to its end, and keeps the last of it in `tail`.
fn read_tail(mut stream: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        let surplus = tail.len().saturating_sub(STDERR_TAIL_BYTES);
        tail.drain(..surplus);
        tail.extend_from_slice(&buffer[..count]);
    }
}
