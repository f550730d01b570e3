//! What a player feels, measured the same way for any game on an 80x24 pseudo-terminal.

use std::io::Read;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use crate::support::{Home, Pty};
use crate::{median, quantile, resident_kib, status};

const MOVES: u64 = 200;
const RUNS: usize = 3;

struct Game<'a> {
    name: &'a str,
    program: &'a str,
    /// How often Enter is pressed on the way into a game.
    enters: usize,
    pause: &'a str,
    /// The screen columns of its field.
    field: Range<u16>,
}

pub fn run(peers: &[String]) {
    let mut games = vec![Game { name: "minoline", program: "minoline", enters: 1, pause: "p", field: 30..50 }];
    games.extend(peers.first().map(|program| Game {
        name: "tetro-tui",
        program,
        enters: 2,
        pause: "\x1b",
        field: 35..55,
    }));
    games.extend(peers.get(1).map(|program| Game { name: "vitetris", program, enters: 3, pause: "p", field: 29..49 }));
    let mut results = vec![(Vec::new(), Vec::new()); games.len()];
    // In turn, so that a change in the machine's load falls on all alike.
    for (game, at) in games.iter().zip(0..).cycle().take(RUNS * games.len()) {
        let home = Home::new();
        for (milliseconds, bytes) in Session::start(&home, game).moves(game) {
            results[at].0.push(milliseconds);
            results[at].1.push(bytes);
        }
    }
    for (game, (times, bytes)) in games.iter().zip(results) {
        let (count, p99, most) = (times.len(), quantile(times.clone(), 0.99), quantile(bytes.clone(), 1.0));
        println!(
            "{}: {count} moves, median {:.3} ms, p99 {p99:.3} ms; median {} bytes, most {most}",
            game.name,
            median(times),
            median(bytes)
        );
        let home = Home::new();
        let mut session = Session::start(&home, game);
        session.report_idle("falling");
        session.pty.keys(game.pause);
        session.listen(1000);
        session.report_idle("paused");
    }
    let home = Home::new();
    println!("minoline:");
    Session::start(&home, &Game { enters: 0, field: 0..0, ..games[0] }).report_idle("in the menu");
}

struct Session {
    pty: Pty,
    screen: vt100::Parser,
}

impl Session {
    fn start(home: &Home, game: &Game) -> Self {
        let screen = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        let mut session = Self { pty: home.terminal(&format!("exec {}", game.program)), screen };
        for wait in [2500].into_iter().chain([300].repeat(game.enters)) {
            session.pty.keys(if wait == 300 { "\r" } else { "" });
            session.listen(wait).iter().for_each(|(_, bytes)| session.screen.process(bytes));
        }
        session.listen(1500).iter().for_each(|(_, bytes)| session.screen.process(bytes));
        session
    }

    /// Output with its times, in bursts. It is emulated only afterwards, outside the timing.
    fn listen(&mut self, ms: u64) -> Vec<(Instant, Vec<u8>)> {
        let (end, mut bursts, mut buffer) =
            (Instant::now() + Duration::from_millis(ms), Vec::<(Instant, Vec<u8>)>::new(), vec![0; 65536]);
        let left = || end.saturating_duration_since(Instant::now()).try_into().unwrap();
        while poll(&mut [PollFd::new(&self.pty.master, PollFlags::IN)], Some(&left())) == Ok(1) {
            let now = Instant::now();
            let count = self.pty.master.read(&mut buffer).expect("the game has ended");
            let earlier = bursts.pop_if(|(at, _)| now - *at < Duration::from_millis(1)).map(|(_, bytes)| bytes);
            bursts.push((now, [&earlier.unwrap_or_default(), &buffer[..count]].concat()));
        }
        bursts
    }

    /// Each column's cells in sorted order, which a fall leaves as it is and a move does not.
    fn columns(&self, field: Range<u16>) -> Vec<Vec<String>> {
        let look = |row, column| {
            let cell = self.screen.screen().cell(row, column).unwrap();
            format!("{:?}{}{}", cell.bgcolor(), cell.inverse(), cell.contents().trim())
        };
        let mut columns: Vec<Vec<_>> = field.map(|column| (0..24).map(|row| look(row, column)).collect()).collect();
        columns.iter_mut().for_each(|column| column.sort());
        columns
    }

    /// For each move: the milliseconds from the key to the moved piece, and the bytes that drew it.
    fn moves(&mut self, game: &Game) -> Vec<(f64, f64)> {
        let mut moves = Vec::new();
        for number in 0..MOVES {
            let prefix = if self.screen.screen().application_cursor() { "\x1bO" } else { "\x1b[" };
            let (key, mut before) = (
                format!("{prefix}{}", if number % 2 == 0 { 'D' } else { 'C' }),
                Some(self.columns(game.field.clone())),
            );
            let pressed = Instant::now();
            self.pty.keys(&key);
            // Uneven, so as not to lock on to a frame clock.
            for (at, bytes) in self.listen(40 + number * 7 % 17) {
                self.screen.process(&bytes);
                if before.take_if(|before| *before != self.columns(game.field.clone())).is_some() {
                    moves.push(((at - pressed).as_secs_f64() * 1e3, bytes.len() as f64));
                }
            }
        }
        moves
    }

    fn report_idle(&mut self, phase: &str) {
        let threads =
            |pid: u32| std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().map(|entry| entry.unwrap().path());
        let children = |thread: PathBuf| std::fs::read_to_string(thread.join("children")).unwrap();
        let own = self.pty.process.0.id();
        let pids: Vec<u32> = threads(own)
            .map(children)
            .collect::<String>()
            .split_whitespace()
            .flat_map(str::parse)
            .chain([own])
            .collect();
        let switches =
            || pids.iter().flat_map(|&pid| threads(pid)).map(|thread| status(&thread, "ctxt_switches")).sum::<u64>();
        let before = switches();
        let bytes: usize = self.listen(5000).iter().map(|(_, bytes)| bytes.len()).sum();
        let megabytes = pids.iter().map(|&pid| resident_kib(pid)).sum::<u64>() as f64 * 1024.0 / 1e6;
        let switched = switches() - before;
        println!("  {phase}, in 5 s: {switched} context switches, {bytes} bytes; {megabytes:.2} MB resident");
    }
}
