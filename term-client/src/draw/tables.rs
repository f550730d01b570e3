//! A score list as text, with as many columns as fit.

use minoline_protocol::messages::Score;

use super::text::{pad, time};

/// The header, and a line for each score.
pub fn scores<'a>(scores: impl IntoIterator<Item = &'a Score>, columns: i32) -> (String, Vec<String>) {
    let name_width = if columns >= 56 { (columns - 46).min(20) } else { 10 };
    let line = |[rank, name, score, lines, level, time, date]: [&str; 7]| {
        let name = pad(name, name_width);
        match columns {
            56.. => format!("{rank:>3} {name} {score:>8} {lines:>5} {level:>5} {time:>9} {date:>10}"),
            _ => format!("{rank:>3} {name} {score:>7} {lines:>5} {time:>9}"),
        }
    };
    let row = |entry: &Score| {
        let [rank, score, lines, level] =
            [entry.rank, entry.score, entry.lines, entry.level].map(|number| number.to_string());
        let time = time(entry.time_ms, if entry.time_ms < 3_600_000 { 3 } else { 0 });
        line([&rank, &entry.player, &score, &lines, &level, &time, entry.date.get(..10).unwrap_or_default()])
    };
    (line(["#", "Name", "Score", "Lines", "Level", "Time", "Date"]), scores.into_iter().map(row).collect())
}
