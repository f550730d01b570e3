//! The solver's result as text for a person.

use minoline_protocol::commands::Solve;
use minoline_protocol::messages::{Placement, Solution, Solved};
use minoline_protocol::types::Cell;

/// With the spaces between them, this many queues of eleven pieces fit in 80 columns.
const FAILURES_IN_A_LINE: usize = 6;

pub fn as_text(solved: &Solved, asked: &Solve) -> String {
    let mut paragraphs = vec![headline(solved, asked)];
    paragraphs.extend(note_on_full_rows(asked));
    for solution in &solved.solutions {
        let mut lines = Vec::new();
        if solved.total > 1 {
            lines.push(format!("For {}:", solution.queue));
        }
        lines.extend(picture(solution, asked));
        lines.push(String::new());
        lines.extend(solution.moves.iter().map(keys));
        paragraphs.push(lines.join("\n"));
    }
    if !solved.failures.is_empty() {
        let lines: Vec<String> = solved.failures.chunks(FAILURES_IN_A_LINE).map(|queues| queues.join(" ")).collect();
        paragraphs.push(format!("No clear for:\n{}", lines.join("\n")));
    }
    paragraphs.join("\n\n")
}

fn headline(solved: &Solved, asked: &Solve) -> String {
    let rows = counted(solved.height.unwrap_or(0), "row");
    let mut pieces = counted(solved.pieces.unwrap_or(0), "piece");
    if asked.no_hold {
        pieces += " and no hold";
    }
    match (solved.solved, solved.total) {
        (0, 1) => format!("No perfect clear of {rows} with {pieces}."),
        (1, 1) => format!("A perfect clear of {rows} with {pieces}."),
        (count, total) => format!("{}%: {count} of {total} queues clear {rows} with {pieces}.", percent(count, total)),
    }
}

/// The keys of a solution are for the board without its full rows.
fn note_on_full_rows(asked: &Solve) -> Option<String> {
    let rows = asked.board.as_ref()?.rows();
    let full_rows = rows.iter().filter(|row| row.cells().all(|cell| cell != Cell::Empty)).count();
    if full_rows == 0 {
        return None;
    }
    Some(format!("That counts {}, cleared before the first piece.", counted(full_rows as u64, "full row")))
}

/// Rounding never gives 0 or 100 for a share that is neither.
fn percent(count: u64, total: u64) -> String {
    let exact = 100.0 * count as f64 / total.max(1) as f64;
    let is_between = 0 < count && count < total;
    format!("{:.2}", if is_between { exact.clamp(0.01, 99.99) } else { exact })
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Draws the solution's pieces by their letters, and all that was there before as `#`.
fn picture(solution: &Solution, asked: &Solve) -> Vec<String> {
    let stack = asked.board.as_ref().map_or(0, |board| board.rows().len());
    let height = solution.outline.rows().len().max(stack);
    let width = solution.outline.width().unwrap_or(0);
    let letter_at = |x, y| match solution.outline.cell(x, y) {
        Cell::Empty => '#',
        cell => cell.letter(),
    };
    let row_at = |y| (0..width).map(|x| letter_at(x, y)).collect();
    (0..height).rev().map(row_at).collect()
}

/// Returns a line such as `T  hold, left x3, hard_drop`.
fn keys(placement: &Placement) -> String {
    let path = placement.path.as_deref().unwrap_or_default();
    let mut runs = Vec::new();
    for run in path.chunk_by(|a, b| a == b) {
        let name = run[0].name();
        runs.push(if run.len() == 1 { name.into() } else { format!("{name} x{}", run.len()) });
    }
    format!("{}  {}", placement.location.r#type.letter(), runs.join(", "))
}

#[cfg(test)]
mod tests {
    use super::percent;

    #[test]
    fn a_share_is_never_rounded_to_all_or_nothing() {
        assert_eq!(percent(514, 840), "61.19");
        assert_eq!([percent(0, 99_999), percent(1, 99_999)], ["0.00", "0.01"]);
        assert_eq!([percent(99_998, 99_999), percent(7, 7)], ["99.99", "100.00"]);
    }
}
