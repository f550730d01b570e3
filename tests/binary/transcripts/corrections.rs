//! The recorded answers that were wrong, and that a later release has corrected.

use std::ops::RangeInclusive;

struct Correction {
    transcript: &'static str,
    lines: RangeInclusive<usize>,
}

const CORRECTIONS: [Correction; 1] = [
    // The release could not undo the first piece of a fork with a seed. The fork is closed after these lines.
    Correction { transcript: "gerbtris-practice", lines: 144..=153 },
];

/// Whether the answers in this line of a transcript may differ from the recorded ones.
pub fn is_corrected(transcript: &str, line: usize) -> bool {
    CORRECTIONS.iter().any(|correction| correction.transcript == transcript && correction.lines.contains(&line))
}
