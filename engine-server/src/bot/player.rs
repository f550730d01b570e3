//! Follows a game through the messages of the Tetris Bot Protocol, and answers them.

use minoline_protocol::tbp::{FromBot, Move, Start, ToBot};
use minoline_protocol::types::Kind;

use super::position::Position;
use super::search::Search;
use crate::game::{Field, Piece, Streak};

/// A frontend may state any combo. A longer one attacks no harder, and counting on from it could overflow.
const MAX_COMBO: u64 = 1000;

pub struct Player {
    search: Search,
    /// There is no game between `stop` and `start`.
    game: Option<KnownGame>,
}

/// What the frontend has told of its game.
#[derive(Clone)]
struct KnownGame {
    position: Position,
    /// The piece in play comes first, and then the previews.
    queue: Vec<Kind>,
}

impl Player {
    pub fn new(search: Search) -> Self {
        Self { search, game: None }
    }

    /// Returns the message with which a bot opens.
    pub fn info() -> FromBot {
        FromBot::Info {
            name: "Minoline".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            author: "The Minoline contributors".into(),
            features: vec!["randomizer".into()],
        }
    }

    /// Returns the answer, if the message calls for one.
    pub fn handle(&mut self, message: ToBot) -> Option<FromBot> {
        match message {
            ToBot::Rules { .. } => return Some(FromBot::Ready),
            ToBot::Suggest => return Some(FromBot::Suggestion { moves: self.suggest(), move_info: None }),
            ToBot::Start(start) => self.game = Some(KnownGame::new(start)),
            ToBot::Stop => self.game = None,
            ToBot::NewPiece { piece } => {
                if let Some(game) = &mut self.game {
                    game.queue.push(piece);
                }
            }
            // After a move that makes no sense the position is unknown, and there is nothing to suggest.
            ToBot::Play { r#move } => self.game = self.game.take().and_then(|game| game.after(r#move)),
            ToBot::Garbage { .. } | ToBot::Quit | ToBot::Unknown => {}
        }
        None
    }

    fn suggest(&self) -> Vec<Move> {
        let Some(game) = &self.game else { return Vec::new() };
        let placements = self.search.suggest(&game.position, &game.queue);
        placements.iter().map(|placement| Move { location: placement.piece.location(), spin: placement.spin }).collect()
    }
}

impl KnownGame {
    fn new(start: Start) -> Self {
        // The protocol counts the clears in a row, and our combo is 0 at the first of them.
        let combo = start.combo.min(MAX_COMBO).checked_sub(1);
        let position = Position {
            field: Field::from_rows(start.board.iter().map(|row| filled_bits(row))),
            hold: start.hold,
            streak: Streak { combo, back_to_back: start.back_to_back },
        };
        Self { position, queue: start.queue }
    }

    /// Returns None if the piece is not one that can be played next, or does not fit.
    fn after(mut self, played: Move) -> Option<Self> {
        let piece = Piece::from(played.location);
        let choice = self.position.choices(&self.queue).into_iter().find(|choice| choice.kind == piece.kind)?;

        // The centre is checked first, because `fits` could overflow on a piece that is far outside the field.
        let field = &self.position.field;
        if field.is_filled(piece.x, piece.y) || !field.fits(piece) {
            return None;
        }

        self.position.play(&choice, piece, played.spin);
        self.queue.drain(..choice.pieces_used);
        Some(self)
    }
}

fn filled_bits(row: &[Option<char>]) -> u64 {
    let mut bits = 0;
    for (x, cell) in row.iter().enumerate() {
        if cell.is_some() {
            bits |= 1 << x;
        }
    }
    bits
}

#[cfg(test)]
mod tests {
    use minoline_protocol::codec::read_to_bot;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    const LETTER: &str = "[IOTJLSZ]";

    /// The boards may be too high and may have full rows.
    fn start_messages() -> impl Strategy<Value = Value> {
        let row = prop::array::uniform10(prop::option::weighted(0.7, Just('G')));
        let board = prop::collection::vec(row, 0..45);
        let queue = prop::collection::vec(LETTER, 0..4);
        (board, queue, prop::option::of(LETTER), any::<u64>()).prop_map(|(board, queue, hold, combo)| {
            json!({"type": "start", "board": board, "queue": queue, "hold": hold, "combo": combo, "back_to_back": true})
        })
    }

    /// The piece may lie anywhere, even far outside the field.
    fn play_messages() -> impl Strategy<Value = Value> {
        let x = prop_oneof![0..10_i8, any::<i8>()];
        let y = prop_oneof![0..40_i8, any::<i8>()];
        (LETTER, x, y).prop_map(|(kind, x, y)| {
            let location = json!({"type": kind, "orientation": "east", "x": x, "y": y});
            json!({"type": "play", "move": {"location": location, "spin": "mini"}})
        })
    }

    fn config() -> ProptestConfig {
        ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn it_suggests_only_moves_that_fit_whatever_it_is_told(
            start in start_messages(),
            play in prop::option::of(play_messages()),
        ) {
            let mut player = Player::new(Search::new(3, 3));
            prop_assert!(player.handle(read_to_bot(&start.to_string()).unwrap()).is_none());
            if let Some(play) = play {
                prop_assert!(player.handle(read_to_bot(&play.to_string()).unwrap()).is_none());
            }

            let Some(FromBot::Suggestion { moves, .. }) = player.handle(ToBot::Suggest) else { panic!("no suggestion") };
            for suggested in moves {
                let game = player.game.clone().unwrap();
                prop_assert!(game.after(suggested).is_some());
            }
        }
    }
}
