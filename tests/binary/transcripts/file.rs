//! Reads the recorded transcripts.

use std::fs::File;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;

pub const RULE_SETS: [&str; 4] = ["modern", "jetris", "gerbtris", "classic"];

pub static TRANSCRIPTS: LazyLock<Vec<Transcript>> = LazyLock::new(read_all);

pub struct Transcript {
    pub name: String,
    pub header: Header,
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
pub struct Header {
    /// The command line of the engine.
    pub command: String,
    /// The fixtures to put in `replays/`, the oldest first.
    pub replays: Vec<String>,
    /// The empty folders to make in the home.
    pub folders: Vec<String>,
    /// The fields that must be there, but may have any value.
    pub masked: Vec<String>,
    /// The fields that are not compared at all.
    pub omitted: Vec<String>,
}

#[derive(Deserialize)]
pub struct Step {
    #[serde(rename = "do")]
    pub kind: StepKind,
    #[serde(default)]
    pub peer: String,
    #[serde(default)]
    pub command: Value,
    /// A field of the command that takes the last value of that name that the engine gave.
    pub recall: Option<String>,
    /// The fixture that is the command's `save`.
    pub save_file: Option<String>,
    #[serde(default)]
    pub text: String,
    pub expect: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Connect,
    Send,
    Write,
    Receive,
    Disconnect,
    Terminate,
    ReadReplay,
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

fn read_all() -> Vec<Transcript> {
    let mut transcripts = Vec::new();
    for entry in fixture("transcripts").read_dir().unwrap() {
        transcripts.push(read(&entry.unwrap().path()));
    }
    transcripts.sort_by(|a, b| a.name.cmp(&b.name));
    transcripts
}

fn read(path: &Path) -> Transcript {
    let file_name = path.file_name().unwrap().to_str().unwrap();
    let text = read_to_string(GzDecoder::new(File::open(path).unwrap())).unwrap();
    let (header, steps) = text.split_once('\n').unwrap();
    Transcript {
        name: file_name.trim_end_matches(".jsonl.gz").to_owned(),
        header: serde_json::from_str(header).unwrap(),
        steps: steps.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
    }
}
