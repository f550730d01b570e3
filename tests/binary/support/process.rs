//! Signals processes and waits for their end.

use std::process::{Child, Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use super::wait::wait_until;

/// A child process, which is killed when this is dropped.
pub struct Running(Child);

impl Running {
    pub fn new(child: Child) -> Self {
        Self(child)
    }

    pub fn spawn(mut command: Command) -> Self {
        Self(command.spawn().unwrap())
    }

    pub fn pid(&self) -> u32 {
        self.0.id()
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        wait_until("a process to exit", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn signal(pid: u32, signal: Signal) {
    kill_process(to_rustix(pid), signal).unwrap();
}

/// Waits for the end of a process that need not be our child.
#[track_caller]
pub fn wait_until_gone(pid: u32) {
    // An orphan stays a zombie in a container where nothing reaps it, so a zombie counts as gone.
    wait_until("a process to end", || test_kill_process(to_rustix(pid)).is_err() || is_zombie(pid));
}

fn is_zombie(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
}

fn to_rustix(pid: u32) -> Pid {
    Pid::from_raw(pid as i32).unwrap()
}
