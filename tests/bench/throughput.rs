//! Work done as fast as it can be.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::Home;
use crate::{median, seconds};

const GAMES: u64 = 5_000;
const RUNS: usize = 21;

/// Eight pieces, each with six shifts or turns and a hard drop.
fn taps(game: u64) -> impl Iterator<Item = &'static str> {
    let pick = move |tap: u64| ((game * 56 + tap).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % 3;
    (0..56).map(move |tap| if tap % 7 == 6 { "hard_drop" } else { ["left", "right", "rotate_cw"][pick(tap)] })
}

/// The peer is a package of its own, so that it is built for speed whatever this one's profile is.
fn peer_seconds(commands: &Path) -> f64 {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/peer-engine/Cargo.toml");
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/peer-engine");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--quiet", "--release", "--example", "taps", "--manifest-path", manifest, "--target-dir", target])
        .arg(commands);
    String::from_utf8(cargo.stderr(Stdio::inherit()).output().unwrap().stdout).unwrap().trim().parse().unwrap()
}

pub fn file() {
    println!("plain taps");
    play_file(|_| String::new());
    println!("with an `id` on each, so that no line repeats");
    play_file(|id| format!(r#","id":{id}"#));
}

fn play_file(more_fields: impl Fn(u64) -> String) {
    let (home, mut commands) = (Home::new(), String::new());
    for seed in 0..GAMES {
        writeln!(commands, r#"{{"type":"new_game","seed":{seed}}}"#).unwrap();
        for (action, id) in taps(seed).zip(seed * 56..) {
            writeln!(commands, r#"{{"type":"input","action":"{action}"{}}}"#, more_fields(id)).unwrap();
        }
        writeln!(commands, r#"{{"type":"close"}}"#).unwrap();
    }
    home.write("commands", commands);
    let rate = |seconds: f64| (GAMES * 56) as f64 / seconds;
    let run = |_| {
        let ours = rate(seconds(|| drop(home.run("minoline engine < commands > deltas"))));
        let errors = home.run("grep -c '\"error\"' deltas; rm deltas");
        assert!(errors.trim().parse::<u64>().unwrap() < GAMES / 10, "too many games ended early");
        (ours, rate(peer_seconds(&home.path("commands"))))
    };
    compare("taps", "falling-tetromino-engine", (0..RUNS).map(run).collect());
}

pub fn perft(cobra: Option<&String>) {
    const NODES: f64 = 67_002_200.0;
    let home = Home::new();
    let rate = |program: &str| NODES / seconds(|| assert!(home.run(&format!("{program} IOLJSZ")).contains("67002200")));
    let run = |_| (rate("minoline perft"), cobra.map_or(f64::NAN, |program| rate(program)));
    compare("nodes", "cobra-movegen", (0..RUNS).map(run).collect());
}

fn compare(unit: &str, peer: &str, runs: Vec<(f64, f64)>) {
    // Each run beside its own peer's, because the machine's speed drifts.
    let ratio = median(runs.iter().map(|(ours, theirs)| ours / theirs).collect());
    let (ours, theirs) = runs.into_iter().unzip();
    let (ours, theirs) = (median(ours), median(theirs));
    println!("minoline: {ours:.0} {unit} a second");
    if theirs.is_finite() {
        println!("{peer}: {theirs:.0} {unit} a second\nratio: {ratio:.2}");
    }
}
