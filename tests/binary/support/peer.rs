//! A protocol client that keeps each game's state by applying patches.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};

use minoline_protocol::merge_patch;
use rustix::event::{PollFd, PollFlags};
use serde_json::{Value, json};

use super::{PATIENCE, Running};

pub struct Peer {
    pub writer: Option<std::fs::File>,
    reader: BufReader<std::fs::File>,
    pub process: Option<Running>,
    states: HashMap<u64, (u64, Value)>,
    /// The game of the last snapshot that was a reply.
    pub game: u64,
}

#[derive(Debug)]
pub struct TimedOut;

fn file(stream: impl Into<std::os::fd::OwnedFd>) -> std::fs::File {
    stream.into().into()
}

impl Peer {
    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (writer, reader) = (child.stdin.take().map(file), BufReader::new(file(child.stdout.take().unwrap())));
        Self { writer, reader, process: Some(Running(child)), states: HashMap::new(), game: 0 }
    }

    pub fn connect(path: &Path) -> Self {
        let stream = UnixStream::connect(path).unwrap();
        let (writer, reader) = (Some(file(stream.try_clone().unwrap())), BufReader::new(file(stream)));
        Self { writer, reader, process: None, states: HashMap::new(), game: 0 }
    }

    #[track_caller]
    pub fn greeted(mut self) -> Self {
        assert_eq!(self.read()["type"], "hello");
        self
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.writer.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    /// Lets the engine see the end of the input, while its messages can still be read.
    pub fn end_input(&mut self) {
        let Some(writer) = self.writer.take() else { return };
        if self.process.is_none() {
            // The engine may have closed the socket first.
            let _ = UnixStream::from(std::os::fd::OwnedFd::from(writer)).shutdown(std::net::Shutdown::Write);
        }
    }

    /// Returns the next message as it is, or null once the connection has closed.
    pub fn next_message(&mut self) -> Result<Value, TimedOut> {
        if self.reader.buffer().is_empty() {
            let ready = rustix::event::poll(
                &mut [PollFd::new(self.reader.get_ref(), PollFlags::IN)],
                Some(&PATIENCE.try_into().unwrap()),
            );
            if ready == Ok(0) {
                return Err(TimedOut);
            }
        }
        let mut line = String::new();
        if matches!(self.reader.by_ref().read_line(&mut line), Ok(0) | Err(_)) {
            return Ok(Value::Null);
        }
        Ok(serde_json::from_str(&line).unwrap())
    }

    /// The next message, or null at the end. A delta must follow on from the one before.
    #[track_caller]
    pub fn read(&mut self) -> Value {
        let message = self.next_message().expect("no message came");
        if let (Some(game), Some(seq)) = (message["game"].as_u64(), message["seq"].as_u64()) {
            if message["type"] == "snapshot" {
                self.states.insert(game, (seq, message["state"].clone()));
                self.game = if message["push"] == true { self.game } else { game };
            } else {
                let (last, state) = self.states.get_mut(&game).unwrap();
                assert_eq!(std::mem::replace(last, seq) + 1, seq);
                merge_patch(state, &message["patch"]);
            }
        }
        message
    }

    #[track_caller]
    pub fn read_until(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.read();
            assert!(!message.is_null(), "the connection closed");
            if is_it(&message) {
                return message;
            }
        }
    }

    /// Reads until the game's state is as wanted.
    #[track_caller]
    pub fn await_state(&mut self, is_wanted: impl Fn(&Value) -> bool) {
        while !is_wanted(self.state()) {
            self.read_until(|_| true);
        }
    }

    #[track_caller]
    fn exchange(&mut self, command: &Value) -> Value {
        self.write(format!("{command}\n"));
        self.read_until(|message| message["push"] != true)
    }

    #[track_caller]
    pub fn call(&mut self, command: Value) -> Value {
        let reply = self.exchange(&command);
        assert_ne!(reply["type"], "error", "{command} gave {reply}");
        reply
    }

    /// The message of the error that `command` must get.
    #[track_caller]
    pub fn refused(&mut self, command: Value, code: &str) -> String {
        let reply = self.exchange(&command);
        assert_eq!(reply["code"], code, "{command} gave {reply}");
        reply["message"].as_str().unwrap().into()
    }

    pub fn state(&self) -> &Value {
        self.state_of(self.game)
    }

    pub fn state_of(&self, game: u64) -> &Value {
        &self.states[&game].1
    }

    pub fn watch(&mut self, game: u64) {
        self.call(json!({"type": "watch", "game": game}));
    }

    /// Ends the input, and returns what was still to come. A process must then exit with 0.
    #[track_caller]
    pub fn finish(mut self) -> Vec<Value> {
        self.writer = None;
        let rest = std::iter::from_fn(|| Some(self.read()).filter(|message| !message.is_null())).collect();
        assert!(self.process.iter_mut().all(|process| process.wait().success()));
        rest
    }
}
