//! Measures the time from writing an arrow key to reading the output that moves the piece.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::measure::{Samples, milliseconds};
use crate::support::{Home, Pty};
use crate::terminal::{Game, collect_frames};

const RUNS: usize = 3;
const MOVES_IN_A_RUN: u64 = 200;

struct Measured {
    game: Game,
    milliseconds: Samples,
    bytes: Samples,
}

pub fn run(vitetris: Option<&str>) {
    let mut results = Vec::new();
    for game in Game::all(vitetris) {
        results.push(Measured { game, milliseconds: Samples::default(), bytes: Samples::default() });
    }

    // The games take turns, so that a change in the machine's load falls on all alike.
    for _ in 0..RUNS {
        for measured in &mut results {
            measure_moves(measured);
        }
    }

    for Measured { game, milliseconds, bytes } in &results {
        println!("{}, over {} moves:", game.name, milliseconds.count());
        println!(
            "  key to moved piece: median {:.3} ms, p99 {:.3} ms",
            milliseconds.median(),
            milliseconds.percentile(99)
        );
        println!("  bytes a move: median {}, most {}", bytes.median(), bytes.max());
    }
    if let [ours, theirs] = &results[..] {
        println!("ratio of the median times: {:.2}", ours.milliseconds.median() / theirs.milliseconds.median());
    }
}

fn measure_moves(measured: &mut Measured) {
    let home = Home::new();
    let mut pty = measured.game.start_playing(&home);
    let field = &measured.game.field;

    for number in 0..MOVES_IN_A_RUN {
        let key = left_or_right(&pty, number);
        let before = sorted_columns(&pty, field);
        // The wait varies, so that the keys do not fall in step with a game's frame clock.
        let wait = Duration::from_millis(40 + number * 7 % 17);

        let pressed = Instant::now();
        pty.keys(&key);
        let frames = collect_frames(&mut pty, wait);

        let mut has_moved = false;
        for frame in frames {
            pty.show(&frame.bytes);
            if !has_moved && sorted_columns(&pty, field) != before {
                has_moved = true;
                measured.milliseconds.push(milliseconds(frame.arrived - pressed));
                measured.bytes.push(frame.bytes.len() as f64);
            }
        }
    }
}

/// Returns the two arrow keys in turn, in the form that the game has asked the terminal for.
fn left_or_right(pty: &Pty, number: u64) -> String {
    let prefix = if pty.screen().application_cursor() { "\x1bO" } else { "\x1b[" };
    let letter = if number.is_multiple_of(2) { 'D' } else { 'C' };
    format!("{prefix}{letter}")
}

/// Returns the cells of each column in sorted order. A fall leaves that as it is, and a sideways move does not.
fn sorted_columns(pty: &Pty, field: &Range<u16>) -> Vec<Vec<String>> {
    let (rows, _) = pty.screen().size();
    let mut columns = Vec::new();
    for column in field.clone() {
        let mut cells = Vec::new();
        for row in 0..rows.get() {
            let cell = pty.screen().cell(row, column).unwrap();
            cells.push(format!("{:?}{}{}", cell.bgcolor(), cell.inverse(), cell.contents().trim()));
        }
        cells.sort();
        columns.push(cells);
    }
    columns
}
