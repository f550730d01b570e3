//! A scratch home, and the processes that run in it.

mod bot;
mod peer;
mod pty;

use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

pub use bot::Bot;
pub use peer::Peer;
pub use pty::Pty;
use rustix::process::{Pid, Signal};
use serde_json::{Value, json};

/// Returns the binary that cargo built, unless `MINOLINE_BINARY` names another, such as a release.
fn binary() -> PathBuf {
    let path = std::env::var_os("MINOLINE_BINARY").unwrap_or(env!("CARGO_BIN_EXE_minoline").into());
    let path = std::path::absolute(path).unwrap();
    assert!(path.is_file() && path.ends_with("minoline"), "{} is not a file named `minoline`", path.display());
    path
}

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Waits for a condition that nothing announces, such as a file or the end of a process.
#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let give_up = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < give_up, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(3));
    }
}

pub fn signal(pid: u32, signal: Signal) {
    rustix::process::kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// An orphan may stay a zombie where nothing reaps it, and that counts as gone.
#[track_caller]
pub fn wait_until_gone(pid: u32) {
    let is_zombie = || std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    let exists = || rustix::process::test_kill_process(Pid::from_raw(pid as i32).unwrap()).is_ok();
    eventually("a process to end", || (!exists() || is_zombie()).then_some(()));
}

/// Killed when the test ends.
pub struct Running(pub Child);

impl Running {
    pub fn wait(&mut self) -> ExitStatus {
        eventually("a process to exit", || self.0.try_wait().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Home(tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name).display().to_string()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, dir: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(dir)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let (home, bin) = (self.0.path().display().to_string(), binary().parent().unwrap().display().to_string());
        let path = format!("{bin}:{}", std::env::var("PATH").unwrap());
        let rest = [("USER", "tester"), ("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("LANG", "C.UTF-8")];
        [("MINOLINE_HOME", home.clone()), ("HOME", home), ("PATH", path)]
            .into_iter()
            .chain(rest.map(|(name, value)| (name, value.into())))
            .collect()
    }

    /// A shell command line, with `minoline` on its path and this home as its folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).env_clear().envs(self.environment()).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    /// The stdout of a command line that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    pub fn run_json(&self, line: &str) -> Vec<Value> {
        self.run(line).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The stderr of a command line that must fail, and not by a panic.
    #[track_caller]
    pub fn fail(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn engine(&self) -> Peer {
        Peer::spawn(self.command("exec minoline engine")).greeted()
    }

    /// Runs a command line that listens on the default socket, and waits until it does.
    pub fn listen(&self, line: &str) -> Running {
        let daemon =
            Running(self.command(line).stderr(std::fs::File::create(self.path("log")).unwrap()).spawn().unwrap());
        eventually("the daemon", || self.read("log").contains("listening").then_some(()));
        daemon
    }

    pub fn serve(&self) -> Running {
        self.listen("exec minoline serve")
    }

    pub fn socket(&self) -> PathBuf {
        self.path("run/serve.sock")
    }

    pub fn connect(&self) -> Peer {
        Peer::connect(&self.socket()).greeted()
    }

    pub fn scores(&self) -> Vec<Value> {
        self.run_json("minoline scores --json")[0]["scores"].as_array().unwrap().clone()
    }
}

pub fn input(action: &str) -> Value {
    json!({"type": "input", "action": action})
}

/// Drops pieces in the middle until the game is over.
pub fn top_out() -> Value {
    json!({"type": "input", "actions": vec!["hard_drop"; 40]})
}

pub fn command(name: &str) -> Value {
    json!({"type": name})
}

/// A game that can rank.
pub fn ranked_game(seed: u64) -> Value {
    json!({"type": "new_game", "clock": "realtime", "record": true, "seed": seed})
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
