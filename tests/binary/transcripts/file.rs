//! A transcript's file: JSON lines in gzip, with a header and then a line for each step.

use std::fs::File;
use std::io::{Write, read_to_string};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const RULE_SETS: [&str; 4] = ["modern", "jetris", "gerbtris", "classic"];

pub static TRANSCRIPTS: LazyLock<Vec<Transcript>> = LazyLock::new(read_all);

#[derive(Clone)]
pub struct Transcript {
    pub name: String,
    pub header: Header,
    pub steps: Vec<Step>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Header {
    /// The command line of the engine.
    pub command: String,
    /// The fixtures to put in `replays/`, the oldest first.
    pub replays: Vec<String>,
    /// The empty folders to make in the home.
    pub folders: Vec<String>,
    /// The fields that must be there, but may have any value. Each is written as "*".
    pub masked: Vec<String>,
    /// The fields that are not compared at all.
    pub omitted: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Step {
    #[serde(rename = "do")]
    pub kind: StepKind,
    #[serde(default)]
    pub peer: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub command: Value,
    /// A field of the command that takes the last value of that name that the engine gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recall: Option<String>,
    /// The fixture that is the command's `save`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub save_file: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The messages that the peer then reads.
    pub expect: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Connect,
    /// The peer sends `command`.
    Send,
    /// The peer sends `text` as it is.
    Write,
    /// The peer only reads.
    Receive,
    /// The peer ends its input, and reads until the engine closes the connection.
    Disconnect,
    /// The engine gets SIGTERM.
    Terminate,
    /// `expect` holds the lines of the replay that the engine named last.
    ReadReplay,
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/binary/transcripts/snapshots")
}

fn read_all() -> Vec<Transcript> {
    let mut transcripts = Vec::new();
    for entry in folder().read_dir().unwrap() {
        transcripts.push(Transcript::read(&entry.unwrap().path()));
    }
    transcripts.sort_by(|a, b| a.name.cmp(&b.name));
    transcripts
}

impl Transcript {
    fn read(path: &Path) -> Self {
        let file_name = path.file_name().unwrap().to_str().unwrap();
        let text = read_to_string(GzDecoder::new(File::open(path).unwrap())).unwrap();
        let (header, steps) = text.split_once('\n').unwrap();
        Self {
            name: file_name.trim_end_matches(".jsonl.gz").to_owned(),
            header: serde_json::from_str(header).unwrap(),
            steps: steps.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
        }
    }

    pub fn write(&self) {
        let mut text = serde_json::to_string(&self.header).unwrap() + "\n";
        for step in &self.steps {
            text += &(serde_json::to_string(step).unwrap() + "\n");
        }
        let file = File::create(folder().join(format!("{}.jsonl.gz", self.name))).unwrap();
        let mut encoder = GzEncoder::new(file, Compression::best());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap();
    }
}

impl Header {
    /// Takes out of a message what differs from run to run, or is free to change.
    pub fn mask(&self, value: &mut Value) {
        match value {
            Value::Array(items) => {
                for item in items {
                    self.mask(item);
                }
            }
            Value::Object(fields) => {
                fields.retain(|name, _| !self.omitted.contains(name));
                for (name, field) in fields {
                    if self.masked.contains(name) && !field.is_null() {
                        *field = "*".into();
                    } else {
                        self.mask(field);
                    }
                }
            }
            _ => {}
        }
    }
}
