//! Benchmarks of the real binary beside its peers, on Linux. docs/performance.md has the figures.

mod daemon;
mod endurance;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../binary/support/mod.rs"]
mod support;
mod terminal;
mod throughput;

const USAGE: &str = "usage: cargo bench --bench peers -- NAME [PEER...]

  terminal [TETRO_TUI [VITETRIS]]   key to moved piece, bytes a move, wake-ups, memory
  hour                              memory over an hour of game time, and seeking in its replay
  file                              a file of inputs, against falling-tetromino-engine
  perft [COBRA_BENCH]               the move generator, against cobra-movegen
  daemon                            1,000 watchers; 10,000 games; a flooding peer
  survival [SEED...]                the built-in bot alone, 100,000 pieces a seed

A peer is the path of its binary.";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.split_first().map(|(name, rest)| (name.as_str(), rest)) {
        Some(("terminal", peers)) => terminal::run(peers),
        Some(("hour", [])) => endurance::hour(),
        Some(("file", [])) => throughput::file(),
        Some(("perft", peers)) => throughput::perft(peers.first()),
        Some(("daemon", [])) => daemon::run(),
        Some(("survival", seeds)) => endurance::survival(seeds),
        _ => println!("{USAGE}"),
    }
}

/// The value below which `share` of them lie.
fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share) as usize).min(values.len() - 1)]
}

fn median(values: Vec<f64>) -> f64 {
    quantile(values, 0.5)
}

fn seconds(work: impl FnOnce()) -> f64 {
    let started = std::time::Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// The sum of the numbers in the status of a process or thread whose names end in `name`.
fn status(folder: &std::path::Path, name: &str) -> u64 {
    let text = std::fs::read_to_string(folder.join("status")).unwrap();
    let values = text.lines().filter_map(|line| line.split_once(':')).filter(|(field, _)| field.ends_with(name));
    values.map(|(_, value)| value.split_whitespace().next().unwrap().parse::<u64>().unwrap()).sum()
}

fn resident_kib(pid: u32) -> u64 {
    status(format!("/proc/{pid}").as_ref(), "VmRSS")
}
