//! The rules as data: a board in ASCII, a script of keys and time, and what must come of it.

mod classic;
mod modern;
mod modes;
mod properties;
mod small_games;

use super::board::Board;
use super::modes::{MODES, VERSUS};
use super::options::Options;
use super::pace::Handling;
use super::piece::Kind;
use super::queue::Queue;
use super::round::{Round, Step};
use super::rules::RULE_SETS;
use super::scoring::Tally;
use super::time::{MILLISECOND, frame_at, time_of_frame};
use super::{Action, Game, Position};

/// `spec` is a rule set, then maybe a mode and a level. `board` is drawn top row first.
fn game(spec: &str, board: &str, queue: &str) -> Game {
    let has = |name| spec.split(' ').any(|word| word == name);
    let rules = RULE_SETS.into_iter().find(|rules| has(rules.name)).unwrap();
    let mode = MODES.into_iter().chain([&VERSUS]).find(|mode| has(mode.name)).unwrap_or(MODES[0]);
    let mut options = Options::new(rules, mode, 1);
    options.start_level = spec.split(' ').find_map(|word| word.parse().ok()).unwrap_or(options.start_level);
    let rows: Vec<String> = board.split_whitespace().rev().map(|row| row.replace('#', "G")).collect();
    let kinds: Vec<_> =
        queue.bytes().map(|letter| Kind::ALL.into_iter().find(|kind| kind.letter() == letter).unwrap()).collect();
    let position = Position {
        board: Board::try_from(rows).unwrap(),
        queue: Queue::new(rules.randomizer, 1, rules.previews, &kinds),
        hold: None,
        tally: Tally::default(),
    };
    Game::new(options, position, Handling::default(), 0)
}

fn start(spec: &str, board: &str, queue: &str) -> Round {
    Round::new(vec![game(spec, board, queue)])
}

/// Plays words: `left` taps, `+left` presses, `-left` releases, `left*3` repeats, `500` lets
/// milliseconds pass, and `f96` runs to just after that frame.
fn play_seat<'a>(round: &'a mut Round, seat: usize, script: &str) -> &'a Game {
    for word in script.split_whitespace() {
        let (word, times) = word.split_once('*').map_or((word, 1), |(word, times)| (word, times.parse().unwrap()));
        for _ in 0..times {
            if let Ok(ms) = word.parse() {
                round.advance(ms);
            } else if let Some(frame) = word.strip_prefix('f') {
                round.advance(time_of_frame(frame.parse().unwrap()).div_ceil(MILLISECOND) - round.clock_ms);
            } else if !round.is_over() {
                round.apply(seat, &step(word));
            }
        }
    }
    &round.games[seat]
}

fn play<'a>(round: &'a mut Round, script: &str) -> &'a Game {
    play_seat(round, 0, script)
}

fn step(word: &str) -> Step {
    let action = match word.trim_start_matches(['+', '-']) {
        "pause" => return Step::Pause,
        "resume" => return Step::Resume,
        "left" => Action::Left,
        "right" => Action::Right,
        "down" => Action::SoftDrop,
        "drop" => Action::HardDrop,
        "cw" => Action::RotateCw,
        "ccw" => Action::RotateCcw,
        "half" => Action::Rotate180,
        "hold" => Action::Hold,
        "undo" => Action::Undo,
        other => panic!("no such key: {other}"),
    };
    match word.as_bytes()[0] {
        b'+' => Step::Press(action),
        b'-' => Step::Release(action),
        _ => Step::Tap(action),
    }
}

/// The board, top row first.
fn picture(game: &Game) -> String {
    let rows: Vec<String> = game.position.board.clone().into();
    rows.into_iter().rev().collect::<Vec<_>>().join(" ").replace('G', "#")
}

/// A game's facts as `name=value` words.
fn facts(game: &Game) -> Vec<String> {
    let (tally, piece) = (&game.position.tally, game.piece());
    let letter = |kind: Option<Kind>| kind.map_or('-', |kind| kind.letter().into());
    let cells = piece.map(|piece| piece.cells().map(|[x, y]| format!("{x},{y}")).join(";"));
    vec![
        format!("piece={}", letter(piece.map(|piece| piece.kind))),
        format!("x={}", piece.map_or(-1, |piece| piece.x)),
        format!("y={}", piece.map_or(-1, |piece| piece.y)),
        format!("cells={}", cells.unwrap_or_default()),
        format!("hold={}", letter(game.position.hold)),
        format!("score={}", tally.score),
        format!("lines={}", tally.lines),
        format!("level={}", game.level()),
        format!("pieces={}", tally.pieces),
        format!("spins={}", tally.t_spins),
        format!("faults={}", tally.finesse_faults),
        format!("pending={}", game.garbage.pending_lines()),
        format!("ms={}", game.now / MILLISECOND),
        format!("frame={}", frame_at(game.now)),
        format!("over={}", game.outcome().map_or("no".into(), |outcome| format!("{outcome:?}"))),
    ]
}

#[track_caller]
fn expect(game: &Game, expected: &str) {
    let facts = facts(game);
    for fact in expected.split_whitespace() {
        assert!(facts.iter().any(|known| known == fact), "expected {fact} in {facts:?} on {}", picture(game));
    }
}

/// Plays each script in turn on one game, and checks the facts after each.
#[track_caller]
fn check(spec: &str, board: &str, queue: &str, script: &[(&str, &str)]) {
    let mut round = start(spec, board, queue);
    for (keys, expected) in script {
        expect(play(&mut round, keys), expected);
    }
}

/// `row`, `count` times over.
fn rows(row: &str, count: usize) -> String {
    format!("{row} ").repeat(count)
}
