//! The text of the results: the verdict, the counts, and the game's place among the high scores.

use minoline_protocol::messages::{Hello, Score};
use minoline_protocol::types::State;

use crate::draw::page::{Line, Page, Span};
use crate::draw::tables;
use crate::draw::text::{time, time_gap, verdict};
use crate::terminal::style::Style;

/// The breakdown has two columns of these widths, with the gap between them.
const LEFT_WIDTH: usize = 18;
const RIGHT_WIDTH: usize = 19;
const GAP: &str = "   ";

/// What makes one game of a mode better than another.
#[derive(Clone, Copy)]
pub enum Ranking {
    ByScore,
    ByTime,
}

impl Ranking {
    /// A mode that never ranks shows its score.
    pub fn of_mode(hello: &Hello, mode: &str) -> Self {
        let details = hello.mode_details.iter().find(|details| details.name == mode);
        match details.and_then(|details| details.ranks_by.as_deref()) {
            Some("time_ms") => Self::ByTime,
            _ => Self::ByScore,
        }
    }
}

/// Adds how the game ended, its result, and how that compares with the player's best. `listed` is the
/// game's entry in the high scores.
pub fn add_headline(page: &mut Page, state: &State, ranking: Ranking, listed: Option<&Score>) {
    let theme = page.theme;
    let has_won = state.won == Some(true);
    if has_won {
        page.confetti().blank();
    }
    page.text(verdict(state), if has_won { theme.good } else { theme.bad });

    let result = match ranking {
        Ranking::ByScore => format!("{} points", state.score),
        Ranking::ByTime if has_won => time(state.time_ms, 3),
        Ranking::ByTime => "Did not finish".into(),
    };
    page.text(&result, Style::BOLD);

    if listed.is_some_and(|score| score.chosen_seed) {
        page.text("A chosen seed sets no best", theme.muted);
    } else {
        add_personal_best(page, state, ranking);
    }
    page.blank();
}

fn add_personal_best(page: &mut Page, state: &State, ranking: Ranking) {
    let theme = page.theme;
    let Some(best) = &state.best else {
        if state.rank.is_some() && state.score > 0 {
            page.text("New personal best!", theme.good);
        }
        return;
    };

    let has_won = state.won == Some(true);
    let old_best = match ranking {
        Ranking::ByScore => best.score.to_string(),
        Ranking::ByTime if has_won => format!("{} ({})", time(best.time_ms, 3), time_gap(state.time_ms, best.time_ms)),
        Ranking::ByTime => time(best.time_ms, 3),
    };
    let is_beaten = match ranking {
        Ranking::ByScore => state.score > best.score,
        Ranking::ByTime => has_won && state.time_ms < best.time_ms,
    };
    if is_beaten {
        page.text(&format!("New best! Was {old_best}"), theme.good);
    } else {
        page.text(&format!("Personal best {old_best}"), theme.muted);
    }
}

/// Adds the game's counts, in two columns.
pub fn add_breakdown(page: &mut Page, state: &State) {
    let stats = &state.stats;
    let left_column = [
        ("Time", time(state.time_ms, 3)),
        ("Lines", state.lines.to_string()),
        ("Level", state.level.to_string()),
        ("Pieces", state.pieces.to_string()),
        ("Pieces/s", format!("{:.2}", stats.pieces_per_second)),
        ("Keys/piece", format!("{:.2}", stats.keys_per_piece)),
        ("Finesse faults", stats.finesse_faults.to_string()),
        ("Score", state.score.to_string()),
    ];
    let right_column = [
        ("Singles", stats.singles),
        ("Doubles", stats.doubles),
        ("Triples", stats.triples),
        ("Quads", stats.quads),
        ("T-spins", stats.t_spins),
        ("Back-to-back", stats.back_to_backs),
        ("Best combo", stats.max_combo),
        ("Perfect", stats.perfect_clears),
    ];

    let label_style = page.theme.muted;
    for ((left_label, value), (right_label, count)) in left_column.into_iter().zip(right_column) {
        let mut line = labelled(left_label, &value, LEFT_WIDTH, label_style);
        line.extend(labelled(&format!("{GAP}{right_label}"), &count.to_string(), RIGHT_WIDTH, label_style));
        page.line(line);
    }
    page.blank();
}

/// Returns a label with its value aligned to the right, `width` columns in all.
fn labelled(label: &str, value: &str, width: usize, label_style: Style) -> Line {
    let room = width - label.len();
    vec![Span::new(label, label_style), Span::new(format!("{value:>room$}"), Style::PLAIN)]
}

/// Adds up to `rows` of the high scores, with the one at `own_rank` marked and as near the middle as can be.
pub fn add_nearby_scores(page: &mut Page, scores: &[Score], own_rank: Option<u64>, rows: usize, columns: i32) {
    let centred_start = (own_rank.unwrap_or(0) as usize).saturating_sub(rows.div_ceil(2));
    let latest_start = scores.len().saturating_sub(rows);
    let start = centred_start.min(latest_start);

    let table = tables::scores(scores.iter().skip(start).take(rows), columns);
    if table.rows.is_empty() {
        return;
    }
    let theme = page.theme;
    page.text(&table.header, theme.muted);
    for (offset, line) in table.rows.iter().enumerate() {
        let rank = (start + offset + 1) as u64;
        page.text(line, if Some(rank) == own_rank { theme.accent.reversed() } else { Style::PLAIN });
    }
}
