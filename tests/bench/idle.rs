//! Counts how often a game wakes up while no key is pressed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::support::{Home, Pty};
use crate::terminal::{Game, show_for};

const TIME_TO_PAUSE: Duration = Duration::from_secs(1);
const TIME_TO_WATCH: Duration = Duration::from_secs(5);

pub fn run(vitetris: Option<&str>) {
    for game in Game::all(vitetris) {
        println!("{}, in {} s:", game.name, TIME_TO_WATCH.as_secs());
        let home = Home::new();
        report("in the menu", &mut game.open_menu(&home));

        let home = Home::new();
        let mut pty = game.start_playing(&home);
        report("falling", &mut pty);

        pty.keys("p");
        show_for(&mut pty, TIME_TO_PAUSE);
        report("paused", &mut pty);
    }
}

fn report(phase: &str, pty: &mut Pty) {
    let before = switches_by_thread(pty.pid());
    let bytes = show_for(pty, TIME_TO_WATCH);
    let after = switches_by_thread(pty.pid());

    let mut switches = 0;
    for (thread, count) in &after {
        switches += count - before.get(thread).unwrap_or(&0);
    }
    println!("  {phase}: {switches} context switches over {} threads, {bytes} bytes of output", after.len());

    // The kernel keeps no count for a thread that has ended.
    let ended = before.keys().filter(|thread| !after.contains_key(*thread)).count();
    if ended > 0 {
        println!("    {ended} more threads woke up and ended, and are not counted");
    }
}

/// Returns the context switches so far of every thread of a process and of its descendants.
/// A thread is named by its folder in /proc.
fn switches_by_thread(pid: u32) -> HashMap<PathBuf, u64> {
    let mut switches = HashMap::new();
    for entry in fs::read_dir(format!("/proc/{pid}/task")).unwrap() {
        let thread = entry.unwrap().path();
        let children = fs::read_to_string(thread.join("children")).unwrap();
        for child in children.split_whitespace() {
            switches.extend(switches_by_thread(child.parse().unwrap()));
        }
        let count = context_switches(&thread);
        switches.insert(thread, count);
    }
    switches
}

/// Returns the sum of a thread's voluntary and involuntary context switches.
fn context_switches(thread: &Path) -> u64 {
    let status = fs::read_to_string(thread.join("status")).unwrap();
    let mut total = 0;
    for line in status.lines() {
        if let Some((_, count)) = line.split_once("ctxt_switches:") {
            total += count.trim().parse::<u64>().unwrap();
        }
    }
    total
}
