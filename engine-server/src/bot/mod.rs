//! The built-in bot: a Tetris Bot Protocol program that shares the game's move generator.

mod evaluate;
mod search;

use std::io::{self, Read, Write};

use minoline_protocol::lines::{Lines, MAX_LINE};
use minoline_protocol::text::printable;
use minoline_protocol::wire::tbp::{FromBot, Start, ToBot};
use minoline_protocol::wire::{Move, write_line};

use crate::game::field::Field;
use crate::game::piece::{Kind, Piece};
use crate::game::scoring::Streak;
use search::{Position, Search};

#[derive(Debug, thiserror::Error)]
pub enum BotError {
    #[error("line {line} is not a Tetris Bot Protocol message: {cause}")]
    BadMessage { line: u64, cause: String },
    #[error("cannot use stdin or stdout: {0}")]
    Stdio(#[from] io::Error),
}

struct Bot {
    search: Search,
    /// None between `stop` and `start`.
    game: Option<(Position, Vec<Kind>)>,
}

pub fn serve(width: usize, depth: usize) -> Result<(), BotError> {
    match converse(Bot { search: Search { width, depth }, game: None }) {
        Err(BotError::Stdio(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn converse(mut bot: Bot) -> Result<(), BotError> {
    let (name, author) = ("Minoline".into(), "The Minoline contributors".into());
    say(&FromBot::Info {
        name,
        version: env!("CARGO_PKG_VERSION").into(),
        author,
        features: vec!["randomizer".into()],
    })?;
    let (mut lines, mut buffer) = (Lines::new(MAX_LINE), [0; 8192]);
    while !lines.has_ended() {
        match io::stdin().read(&mut buffer)? {
            0 => lines.end(),
            count => lines.push(&buffer[..count]),
        }
        while let Some(line) = lines.next_line() {
            let bad = |cause: &dyn std::fmt::Display| BotError::BadMessage {
                line: line.number,
                cause: printable(&cause.to_string(), 200),
            };
            let text = line.text.as_ref().map_err(|error| bad(error))?;
            match serde_json::from_str(text).map_err(|error| bad(&error))? {
                ToBot::Quit => return Ok(()),
                message => bot.handle(message).iter().try_for_each(say)?,
            }
        }
    }
    Ok(())
}

fn say(message: &FromBot) -> io::Result<()> {
    let mut line = Vec::new();
    write_line(&mut line, message);
    io::stdout().write_all(&line)
}

impl Bot {
    fn handle(&mut self, message: ToBot) -> Option<FromBot> {
        match (message, &mut self.game) {
            (ToBot::Rules { .. }, _) => return Some(FromBot::Ready),
            (ToBot::Suggest, game) => {
                let moves =
                    game.as_ref().map(|(position, queue)| self.search.suggest(position, queue)).unwrap_or_default();
                let moves = moves.into_iter().map(|placement| Move { hold: false, ..placement.into() }).collect();
                return Some(FromBot::Suggestion { moves });
            }
            (ToBot::Start(start), game) => *game = Some(started(start)),
            (ToBot::Stop, game) => *game = None,
            (ToBot::NewPiece { piece }, Some((_, queue))) => queue.push(piece.into()),
            // After a move that makes no sense the position is unknown, and there is nothing to suggest.
            (ToBot::Play { r#move }, game) => {
                *game = game.take().and_then(|(position, queue)| played(position, queue, r#move))
            }
            _ => {}
        }
        None
    }
}

fn started(start: Start) -> (Position, Vec<Kind>) {
    let bits = |row: &[Option<char>; 10]| row.iter().rev().fold(0, |bits, cell| bits << 1 | u64::from(cell.is_some()));
    let position = Position {
        field: Field::from_rows(start.board.iter().map(bits)),
        hold: start.hold.map(Kind::from),
        streak: Streak { combo: start.combo.min(1000).checked_sub(1), back_to_back: start.back_to_back },
    };
    (position, start.queue.into_iter().map(Kind::from).collect())
}

fn played(
    mut position: Position,
    mut queue: Vec<Kind>,
    Move { location, spin, .. }: Move,
) -> Option<(Position, Vec<Kind>)> {
    let piece =
        Piece { kind: location.r#type.into(), orientation: location.orientation.into(), x: location.x, y: location.y };
    let choice = position.choices(&queue).find(|choice| choice.kind == piece.kind)?;
    if position.field.is_filled(piece.x, piece.y) || !position.field.fits(piece) {
        return None;
    }
    position.hold = choice.hold_after;
    position.lock(piece, spin.into());
    queue.drain(..choice.pieces_used);
    Some((position, queue))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_suggests_only_moves_that_fit_whatever_it_is_told(
            board in prop::collection::vec(prop::array::uniform10(prop::option::weighted(0.7, Just('G'))), 0..45),
            queue in prop::collection::vec("[IOTJLSZ]", 0..4),
            hold in prop::option::of("[IOTJLSZ]"),
            combo in any::<u64>(),
            played in prop::option::of(("[IOTJLSZ]", prop_oneof![0..10_i8, any::<i8>()], prop_oneof![0..40_i8, any::<i8>()])),
        ) {
            let mut bot = Bot { search: Search { width: 3, depth: 3 }, game: None };
            let start = json!({"type": "start", "board": board, "queue": queue, "hold": hold, "combo": combo, "back_to_back": true});
            let play = played.map(|(kind, x, y)| json!({"type": "play", "move": {"location": {"type": kind, "orientation": "east", "x": x, "y": y}, "spin": "mini"}}));
            for message in [start].into_iter().chain(play) {
                prop_assert!(bot.handle(serde_json::from_value(message).unwrap()).is_none());
            }
            let Some(FromBot::Suggestion { moves }) = bot.handle(ToBot::Suggest) else { panic!("no suggestion") };
            for suggested in moves {
                let (position, queue) = bot.game.clone().unwrap();
                prop_assert!(super::played(position, queue, suggested).is_some());
            }
        }
    }
}
