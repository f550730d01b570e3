//! A score list as text, with as many columns as fit.

use minoline_protocol::messages::Score;

use super::text::{day_of, pad, time};

/// A table with the level and the date takes this many columns besides the name.
const FULL_WIDTH_WITHOUT_NAME: i32 = 46;
/// The column of starting levels takes this many more.
const START_WIDTH: i32 = 6;
/// A table without the level and the date takes this many columns, with its shortest names.
const NARROW_WIDTH: i32 = 38;
const MIN_NAME_WIDTH: i32 = 10;
const MAX_NAME_WIDTH: i32 = 20;

/// This ends the column of names in the row of a game whose seed the player chose.
pub const CHOSEN_SEED_MARK: char = '*';

const HOUR_MS: u64 = 60 * 60 * 1000;

/// Lines of text whose columns are aligned.
pub struct Table {
    pub header: String,
    pub rows: Vec<String>,
}

/// Returns a table with a row for each score, for a screen that is `columns` wide.
pub fn scores<'a>(scores: impl IntoIterator<Item = &'a Score>, columns: i32) -> Table {
    let scores: Vec<&Score> = scores.into_iter().collect();
    let has_starts = scores.iter().any(|score| score.start_level.is_some());
    let shows_starts = has_starts && columns >= NARROW_WIDTH + START_WIDTH;

    let mut header = Row::header();
    if scores.iter().any(|score| score.max_combo.is_some()) {
        header.score = "Combo".into();
    }
    let rows = scores.iter().map(|score| Row::of(score).to_line(columns, shows_starts)).collect();
    Table { header: header.to_line(columns, shows_starts), rows }
}

struct Row {
    rank: String,
    name: String,
    is_marked: bool,
    /// Where games rank by their combo, that stands here.
    score: String,
    lines: String,
    start_level: String,
    level: String,
    time: String,
    date: String,
}

impl Row {
    fn header() -> Self {
        Self {
            rank: "#".into(),
            name: "Name".into(),
            is_marked: false,
            score: "Score".into(),
            lines: "Lines".into(),
            start_level: "Start".into(),
            level: "Level".into(),
            time: "Time".into(),
            date: "Date".into(),
        }
    }

    fn of(entry: &Score) -> Self {
        // The column has no room for both hours and milliseconds.
        let decimals = if entry.time_ms < HOUR_MS { 3 } else { 0 };
        Self {
            rank: entry.rank.to_string(),
            name: entry.player.clone(),
            is_marked: entry.chosen_seed,
            score: entry.max_combo.unwrap_or(entry.score).to_string(),
            lines: entry.lines.to_string(),
            start_level: entry.start_level.map_or("?".into(), |level| level.to_string()),
            level: entry.level.to_string(),
            time: time(entry.time_ms, decimals),
            date: day_of(&entry.date).into(),
        }
    }

    fn to_line(&self, columns: i32, shows_start: bool) -> String {
        let Self { rank, name, is_marked, score, lines, start_level, level, time, date } = self;
        let start = if shows_start { format!(" {start_level:>5}") } else { String::new() };
        let room_for_name = columns - FULL_WIDTH_WITHOUT_NAME - start.len() as i32;
        let width = room_for_name.clamp(MIN_NAME_WIDTH, MAX_NAME_WIDTH);
        let name = if *is_marked { format!("{}{CHOSEN_SEED_MARK}", pad(name, width - 1)) } else { pad(name, width) };
        if room_for_name >= MIN_NAME_WIDTH {
            format!("{rank:>3} {name} {score:>8} {lines:>5}{start} {level:>5} {time:>9} {date:>10}")
        } else {
            format!("{rank:>3} {name} {score:>7} {lines:>5}{start} {time:>9}")
        }
    }
}
