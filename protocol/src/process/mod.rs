//! Talking to another process in JSON lines, as a client does with an engine and the arena with a bot.

mod channel;
mod child;

pub use channel::Channel;
pub use child::shell;

/// Returns those of `signals` that this process does not ignore. Only they may be caught, since whoever
/// starts a program with a signal ignored, as `nohup` does, wants it to have no effect.
///
/// The set is read from `/proc`, because `sigaction` cannot be called without `unsafe`.
pub fn unless_ignored(signals: &[i32]) -> Vec<i32> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap_or_default();
    let ignored = u128::from_str_radix(mask.trim(), 16).unwrap_or(0);
    signals.iter().copied().filter(|signal| ignored & (1 << (signal - 1)) == 0).collect()
}
