//! Takes the steps of each transcript with the real binary.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustix::process::Signal;
use serde_json::Value;

use super::compare::{as_released, first_difference};
use super::corrections::is_corrected;
use super::file::{RULE_SETS, Step, StepKind, TRANSCRIPTS, Transcript, fixture};
use crate::support::{Home, Peer, Running, signal};

/// The fields whose values differ from run to run, and which later commands send back.
const RECALLED: [&str; 3] = ["save", "secret", "replay"];

struct Run<'a> {
    transcript: &'a Transcript,
    peers: HashMap<&'a str, Peer>,
    /// It is None if the engine speaks on stdio.
    daemon: Option<Running>,
    home: Home,
    recalled: HashMap<&'a str, Value>,
}

impl<'a> Run<'a> {
    fn start(transcript: &'a Transcript) -> Self {
        let header = &transcript.header;
        let home = Home::new();
        fs::create_dir(home.path("replays")).unwrap();
        for folder in &header.folders {
            fs::create_dir(home.path(folder)).unwrap();
        }
        for (index, replay) in header.replays.iter().enumerate() {
            let copy = home.path("replays").join(Path::new(replay).file_name().unwrap());
            fs::write(&copy, fs::read(fixture(replay)).unwrap()).unwrap();
            let last_played = SystemTime::UNIX_EPOCH + Duration::from_secs(index as u64);
            File::open(copy).unwrap().set_modified(last_played).unwrap();
        }
        let mut daemon = None;
        if header.command != "minoline engine" {
            daemon = Some(home.listen(&format!("exec {}", header.command)));
        }
        Self { transcript, peers: HashMap::new(), daemon, home, recalled: HashMap::new() }
    }

    fn peer(&mut self, step: &Step) -> &mut Peer {
        self.peers.get_mut(step.peer.as_str()).unwrap()
    }

    /// Returns what differs from the recording, as an error.
    fn take(&mut self, step: &'a Step) -> Result<(), String> {
        match step.kind {
            StepKind::Connect => {
                let peer = match self.daemon {
                    Some(_) => Peer::connect(&self.home.socket()),
                    None => Peer::spawn(self.home.command("exec minoline engine")),
                };
                self.peers.insert(&step.peer, peer);
            }
            StepKind::Send => {
                let command = self.command(step);
                self.peer(step).send(&command);
            }
            StepKind::Write => self.peer(step).write(&step.text),
            StepKind::Receive => {}
            StepKind::Disconnect => self.peer(step).end_input(),
            StepKind::Terminate => signal(self.daemon.as_ref().unwrap().pid(), Signal::TERM),
            StepKind::ReadReplay => return self.check_replay(step),
        }
        for expected in &step.expect {
            let actual = self.peer(step).next_message().map_err(|_| format!("expected: {expected}\nbut none came"))?;
            self.remember(&actual);
            self.check(actual, expected)?;
        }
        if step.kind == StepKind::Disconnect {
            let extra = self.peer(step).next_message().map_err(|_| "the connection stayed open")?;
            self.check(extra, &Value::Null)?;
        }
        Ok(())
    }

    fn command(&self, step: &Step) -> Value {
        let mut command = step.command.clone();
        // Replay version 2 corrected how `classic` deals, and version 1 asks for the released behaviour.
        if command["type"] == "new_game" && command["rules"] == "classic" && command["version"].is_null() {
            command["version"] = 1.into();
        }
        if let Some(field) = &step.recall {
            command[field] = self.recalled[field.as_str()].clone();
        }
        if let Some(name) = &step.save_file {
            command["save"] = serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap();
        }
        command
    }

    fn remember(&mut self, message: &Value) {
        for fields in [message, &message["state"], &message["patch"]] {
            for name in RECALLED {
                if !fields[name].is_null() {
                    self.recalled.insert(name, fields[name].clone());
                }
            }
        }
    }

    fn check(&self, actual: Value, expected: &Value) -> Result<(), String> {
        let actual = as_released(actual, expected, &self.transcript.header);
        match first_difference("message", &actual, expected) {
            None => Ok(()),
            Some(difference) => Err(format!("{difference}\nexpected: {expected}\n     got: {actual}")),
        }
    }

    /// The game has just ended, and its replay is whole before its player hears of that.
    fn check_replay(&self, step: &Step) -> Result<(), String> {
        let name = self.recalled["replay"].as_str().unwrap();
        let text = self.home.read(&format!("replays/{name}.jsonl"));
        for (line, expected) in text.lines().zip(&step.expect) {
            self.check(serde_json::from_str(line).unwrap(), expected)?;
        }
        if text.lines().count() != step.expect.len() {
            return Err(format!("expected {} lines in:\n{text}", step.expect.len()));
        }
        Ok(())
    }
}

fn play(transcript: &Transcript) {
    let mut run = Run::start(transcript);
    for (index, step) in transcript.steps.iter().enumerate() {
        // The header is line 1.
        let line = index + 2;
        if let Err(difference) = run.take(step)
            && !is_corrected(&transcript.name, line)
        {
            let Step { kind, peer, command, text, .. } = step;
            let sent = if command.is_null() { format!("{text:.200}") } else { command.to_string() };
            panic!("{}.jsonl.gz, line {line}: {kind:?} by `{peer}` {sent}\n{difference}", transcript.name);
        }
    }
}

fn play_rule_set(rules: &str) {
    for transcript in TRANSCRIPTS.iter().filter(|transcript| transcript.name.starts_with(rules)) {
        play(transcript);
    }
}

#[test]
fn modern_answers_as_released() {
    play_rule_set("modern");
}

#[test]
fn jetris_answers_as_released() {
    play_rule_set("jetris");
}

#[test]
fn gerbtris_answers_as_released() {
    play_rule_set("gerbtris");
}

#[test]
fn classic_answers_as_released() {
    play_rule_set("classic");
}

#[test]
fn all_else_answers_as_released() {
    for transcript in TRANSCRIPTS.iter() {
        if !RULE_SETS.iter().any(|rules| transcript.name.starts_with(rules)) {
            play(transcript);
        }
    }
}
