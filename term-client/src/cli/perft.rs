//! `minoline perft`: times the engine crate's count of placements.

use std::time::Instant;

use super::output::say;
use crate::error::Result;

/// A count can take less time than the clock can tell, and the rate must not divide by zero.
const MIN_SECONDS: f64 = 1e-9;

pub fn run(queue: &str) -> Result<()> {
    let started = Instant::now();
    let count = minoline_engine::perft(queue)?;
    let seconds = started.elapsed().as_secs_f64();

    let nodes_per_second = count as f64 / seconds.max(MIN_SECONDS);
    say(&format!("{seconds:.3} s, {nodes_per_second:.0} nodes a second"))?;
    say(&format!("{}: {count}", queue.to_uppercase()))
}
