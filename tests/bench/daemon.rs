//! One daemon under load.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::json;

use crate::support::{Home, Peer, Running, command, input};
use crate::{median, quantile, resident_kib, seconds};

const WATCHERS: usize = 1000;
const INPUTS: usize = 200;

pub fn run() {
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).unwrap();
    watchers();
    games();
    flood();
}

fn realtime_game(home: &Home) -> Peer {
    let mut player = home.connect();
    player.call(json!({"type": "new_game", "clock": "realtime", "seed": 1}));
    player
}

/// Reply times in microseconds, at twenty inputs a second. `meanwhile` runs between two inputs.
fn replies(player: &mut Peer, mut meanwhile: impl FnMut()) -> Vec<f64> {
    let reply = |number| {
        let took = seconds(|| drop(player.call(input(if number % 2 == 0 { "left" } else { "right" }))));
        std::thread::sleep(Duration::from_millis(20));
        let spent = Duration::from_secs_f64(seconds(&mut meanwhile));
        std::thread::sleep(Duration::from_millis(30).saturating_sub(spent));
        took * 1e6
    };
    (0..INPUTS).map(reply).collect()
}

fn watchers() {
    let home = Home::new();
    let _daemon = home.serve();
    let alone = median(replies(&mut realtime_game(&home), || {}));

    let mut player = realtime_game(&home);
    let mut crowd: Vec<_> = (0..WATCHERS).map(|_| home.connect()).collect();
    crowd.iter_mut().for_each(|watcher| watcher.watch(player.game));
    player.await_state(|state| state["watchers"] == WATCHERS);
    let watched = replies(&mut player, || crowd.iter_mut().for_each(|watcher| drop(watcher.read_until(|_| true))));
    player.call(command("pause"));
    crowd.iter_mut().for_each(|watcher| watcher.await_state(|state| state["status"] == "paused"));
    let agreeing = crowd.iter().filter(|watcher| watcher.state() == player.state()).count();
    let (p99, watched) = (quantile(watched.clone(), 0.99), median(watched));
    println!(
        "median reply: {alone:.0} µs alone, {watched:.0} µs (p99 {p99:.0}) with {WATCHERS} watchers; ratio {:.2}",
        watched / alone
    );
    println!("{agreeing} watchers ended on the player's state");
}

/// A daemon with this many games, each with a piece locked, and the one peer that plays them.
fn filled(home: &Home, games: u64) -> (Running, Peer) {
    let (daemon, mut peer) = (home.serve(), home.connect());
    let empty = resident_kib(daemon.0.id());
    for _ in 0..games {
        peer.call(command("new_game"));
        peer.call(input("hard_drop"));
    }
    println!("{games} games: {} bytes a game", (resident_kib(daemon.0.id()) - empty) * 1024 / games);
    (daemon, peer)
}

fn games() {
    const COMMANDS: u64 = 50_000;
    let (small, large) = (Home::new(), Home::new());
    let ((_small, few), (_large, many)) = (filled(&small, 1000), filled(&large, 10_000));
    // How many games there are, and among how many of them the commands are scattered.
    let cases = [(&few, 1000, 1000), (&many, 10_000, 1000), (&many, 10_000, 10_000)];
    let time = |(peer, games, in_use): (&Peer, u64, u64)| {
        let game = |number: u64| 1 + number * 7919 % in_use * (games / in_use);
        let line = |number| format!("{}\n", json!({"type": "input", "action": "rotate_cw", "game": game(number)}));
        pipelined(peer, &(0..COMMANDS).map(line).collect::<String>()) * 1e6 / COMMANDS as f64
    };
    let runs: Vec<_> = (0..21).map(|_| cases.map(time)).collect();
    for (at, (_, games, in_use)) in cases.into_iter().enumerate() {
        let microseconds = median(runs.iter().map(|run| run[at]).collect());
        let ratio = median(runs.iter().map(|run| run[at] / run[0]).collect());
        println!("{in_use} of {games} games in use: {microseconds:.2} µs a command; ratio {ratio:.2}");
    }
}

/// The seconds until every command has its reply, with none of them parsed.
fn pipelined(peer: &Peer, commands: &str) -> f64 {
    let (mut socket, mut left) = (peer.writer.as_ref().unwrap(), commands.lines().count());
    seconds(|| {
        std::thread::scope(|scope| {
            scope.spawn(move || socket.write_all(commands.as_bytes()));
            let mut buffer = vec![0; 65536];
            while left > 0 {
                let count = socket.read(&mut buffer).unwrap();
                left -= buffer[..count].iter().filter(|&&byte| byte == b'\n').count();
            }
        });
    })
}

fn flood() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut player = realtime_game(&home);
    let longest = json!({"type": "input", "actions": vec!["left"; 149_000]});
    for (what, line) in [("small commands", input("left")), ("1 MiB commands", longest)] {
        let (flooder, is_over) = (UnixStream::connect(home.socket()).unwrap(), AtomicBool::new(false));
        let batch = format!("{line}\n").repeat(1 + 60_000 / line.to_string().len());
        let times = std::thread::scope(|scope| {
            scope.spawn(|| std::io::copy(&mut &flooder, &mut std::io::sink()));
            scope.spawn(|| {
                writeln!(&flooder, "{}", command("new_game")).unwrap();
                while !is_over.load(Ordering::Relaxed) {
                    (&flooder).write_all(batch.as_bytes()).unwrap();
                }
                flooder.shutdown(std::net::Shutdown::Both)
            });
            let times = replies(&mut player, || {});
            is_over.store(true, Ordering::Relaxed);
            times
        });
        println!(
            "beside a flood of {what}: median reply {:.0} µs, longest {:.0} µs",
            median(times.clone()),
            quantile(times, 1.0)
        );
    }
}
