//! Measures how long a player waits for a reply from the daemon, alone and with a crowd of watchers.

use std::thread;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::json;

use crate::measure::{Samples, time};
use crate::support::{Home, Peer, command, input};

const WATCHERS: usize = 1000;
const INPUTS: usize = 200;
const TIME_BETWEEN_INPUTS: Duration = Duration::from_millis(50);
/// The watchers read only after this time, so that they do not compete with the daemon for a core.
const TIME_TO_BROADCAST: Duration = Duration::from_millis(20);

pub fn run() {
    // Each watcher takes two descriptors here and one in the daemon, which inherits the limit.
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).unwrap();

    let home = Home::new();
    let _daemon = home.serve();
    report("alone", &time_replies(&mut start_playing(&home), &mut []));
    with_watchers(&home);
}

fn report(load: &str, microseconds: &Samples) {
    println!(
        "a reply {load}: median {:.0} µs, p99 {:.0} µs, longest {:.0} µs",
        microseconds.median(),
        microseconds.percentile(99),
        microseconds.max()
    );
}

fn start_playing(home: &Home) -> Peer {
    let mut player = home.connect();
    player.call(json!({"type": "new_game", "clock": "realtime", "seed": 1}));
    player
}

/// Moves the piece to and fro at a person's pace. Returns the reply times in microseconds.
fn time_replies(player: &mut Peer, watchers: &mut [Peer]) -> Samples {
    let mut microseconds = Samples::default();
    for number in 0..INPUTS {
        let action = if number.is_multiple_of(2) { "left" } else { "right" };
        let took = time(|| player.call(input(action)));
        microseconds.push(took.as_secs_f64() * 1e6);

        thread::sleep(TIME_TO_BROADCAST);
        let reading = time(|| {
            for watcher in watchers.iter_mut() {
                watcher.read();
            }
        });
        thread::sleep(TIME_BETWEEN_INPUTS.saturating_sub(TIME_TO_BROADCAST + reading));
    }
    microseconds
}

fn with_watchers(home: &Home) {
    let mut player = start_playing(home);
    let game = player.call(command("snapshot"))["game"].as_u64().unwrap();
    let mut watchers = Vec::new();
    for _ in 0..WATCHERS {
        let mut watcher = home.connect();
        watcher.watch(game);
        watchers.push(watcher);
    }
    player.await_state(|state| state["watchers"] == WATCHERS);

    report(&format!("with {WATCHERS} watchers"), &time_replies(&mut player, &mut watchers));

    player.call(command("pause"));
    for watcher in &mut watchers {
        watcher.await_state(|state| state["status"] == "paused");
    }
    let agreeing = watchers.iter().filter(|watcher| watcher.state() == player.state()).count();
    println!("  {agreeing} watchers ended on the player's state");
}
