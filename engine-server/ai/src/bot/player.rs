//! The bot's side of the Tetris Bot Protocol: it follows a game through the messages, and answers them.

use std::path::PathBuf;

use minoline_game::{Factor, Field, Game, Handling, ModeSpec, Piece, Placement, ROWS, SpecError, Streak};
use minoline_protocol::codec::MAX_QUEUE;
use minoline_protocol::commands::{Combos, Overrides, Spec};
use minoline_protocol::tbp::{
    FIXED_EFFORT, FromBot, MINOLINE, Move, Randomizer, STATES, Start, ToBot, UNSUPPORTED_RULES,
};
use minoline_protocol::types::{Kind, State};
use serde_json::{Value, json};

use super::forecast::Opponent;
use super::level::Level;
use super::network::Weights;
use super::position::{BotPosition, Forecast, Situation, in_a_byte};
use super::search::{Line, Search};
use super::stack::Stack;
use super::terms::{BotTerms, Objective, USUAL_PACE_MS};
use super::upcoming::Upcoming;

/// How many moves it suggests. A frontend plays the first that is legal, so a few spare ones are enough.
const MAX_SUGGESTIONS: usize = 8;

/// A bot that thinks by the clock judges at least this many positions, however soon it is asked.
const LEAST_NODES: u64 = 6000;

/// A longer combo counts as this one. It would attack no harder, and counting on from it could overflow.
const MAX_COMBO: u64 = 1000;

/// In a game that does not tell its terms, the next piece is taken to come after eight frames.
pub const UNTOLD_PACE_MS: u64 = 133;

/// The flags of `minoline bot`.
#[derive(Clone, Debug)]
pub struct BotOptions {
    /// How well it plays.
    pub level: Level,
    /// How many positions it judges for a move, in place of the level's number.
    pub nodes: Option<u64>,
    /// Whether it digs or fights. None leaves that to the frontend.
    pub digs: Option<bool>,
    /// Files whose weights replace the built-in ones.
    pub weights: Vec<PathBuf>,
}

impl BotOptions {
    fn nodes(&self) -> u64 {
        self.nodes.unwrap_or(self.level.nodes)
    }

    /// Whether it thinks for as long as it is let, and so not for a fixed number of `nodes`.
    fn thinks_by_clock(&self) -> bool {
        self.nodes.is_none() && self.level.is_top()
    }
}

/// The program `minoline bot` apart from its stdio.
pub struct BotPlayer {
    options: BotOptions,
    weights: Weights,
    /// The modes that a frontend may name.
    modes: &'static [ModeSpec],
    terms: BotTerms,
    /// The game as the frontend has told it, with the latest forecast. There is none between `stop` and `start`.
    situation: Option<Situation>,
    /// What has been found so far. It is of use only while its root is the `situation`.
    search: Option<Search>,
}

impl BotPlayer {
    /// Makes a bot that waits for its first message.
    pub fn new(options: BotOptions, weights: Weights) -> Self {
        Self { options, weights, modes: &[], terms: untold_terms(), situation: None, search: None }
    }

    /// Lets a frontend name one of these modes. The engine reads them from its files.
    pub fn with_modes(self, modes: &'static [ModeSpec]) -> Self {
        Self { modes, ..self }
    }

    /// Returns the message with which a bot opens.
    pub fn info(&self) -> FromBot {
        let mut features = vec!["randomizer".into(), MINOLINE.into(), STATES.into()];
        if !self.options.thinks_by_clock() {
            features.push(FIXED_EFFORT.into());
        }
        FromBot::Info {
            name: "Minoline".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            author: "The Minoline contributors".into(),
            features,
        }
    }

    /// Thinks for a moment, unasked. Returns false if there is nothing to think about.
    pub fn ponder(&mut self) -> bool {
        if !self.options.thinks_by_clock() {
            return false;
        }
        let Some(search) = self.current_search().filter(|search| !search.is_exhausted()) else { return false };
        search.work();
        true
    }

    /// Returns the answer, if the message calls for one.
    pub fn handle(&mut self, message: ToBot) -> Option<FromBot> {
        match message {
            ToBot::Rules { game: None, .. } => {
                self.terms = untold_terms();
                return Some(FromBot::Ready);
            }
            ToBot::Rules { game: Some(game), pace_ms, .. } => match told_terms(&game.spec(), pace_ms, self.modes) {
                Ok(terms) => {
                    self.terms = terms;
                    return Some(FromBot::Ready);
                }
                Err(error) => {
                    return Some(FromBot::Error { reason: UNSUPPORTED_RULES.into(), detail: Some(error.to_string()) });
                }
            },
            ToBot::Suggest => return Some(self.suggest()),
            ToBot::Start(start) => {
                self.situation = Some(situation_of(&start, &self.terms));
                self.search = None;
            }
            ToBot::Stop => self.situation = None,
            ToBot::NewPiece { piece } => self.reveal(piece),
            ToBot::Play { r#move } => self.play(r#move),
            ToBot::Garbage { pending } => {
                if let Some(situation) = &mut self.situation {
                    situation.position.pending = in_a_byte(pending);
                }
            }
            ToBot::States { own, opponent } => self.read_states(&own, opponent.as_deref()),
            ToBot::Quit | ToBot::Unknown => {}
        }
        None
    }

    /// Returns the search of the present situation. That is the one so far, if the game has gone as it expected.
    fn current_search(&mut self) -> Option<&mut Search> {
        let situation = self.situation.as_ref()?;
        if self.search.as_ref().is_none_or(|search| search.root() != situation) {
            let mut terms = self.terms.clone();
            if let Some(digs) = self.options.digs {
                terms.objective = if digs { Objective::Dig } else { Objective::Versus };
            }
            self.search = Some(self.options.level.search(terms, &self.weights, situation.clone()));
        }
        self.search.as_mut()
    }

    /// Pieces beyond the longest queue are dropped, since a frontend could send any number.
    fn reveal(&mut self, piece: Kind) {
        let Some(situation) = self.situation.as_mut().filter(|now| now.upcoming.known.len() < MAX_QUEUE) else {
            return;
        };
        situation.upcoming.reveal(piece);
        if let Some(search) = &mut self.search {
            search.reveal(piece);
        }
    }

    fn play(&mut self, played: Move) {
        let Some(situation) = &mut self.situation else { return };
        let Some(placement) = as_placement(played, situation) else {
            // After a move that makes no sense the position is unknown, and there is nothing to suggest.
            self.situation = None;
            return;
        };

        self.search.take_if(|search| search.root() != situation);
        if let Some(search) = &mut self.search {
            search.advance(placement);
        }
        // A new search plays for something else, in case the game goes on.
        self.search.take_if(|search| search.is_finished());

        // Only the frontend can say what has been sent. Garbage that really enters comes with a new `start`, and until
        // then it still waits.
        situation.position.forecast = Forecast::default();
        situation.play(placement, &self.terms);
        let position = &mut situation.position;
        position.pending = position.pending.saturating_add(std::mem::take(&mut position.risen));
    }

    /// Takes in what the plain protocol does not tell: the multiplier, the garbage that is left, and the opponent.
    fn read_states(&mut self, own: &State, opponent: Option<&State>) {
        let Some(situation) = &mut self.situation else { return };
        let factor = Factor::of_percent((100.0 * own.multiplier.unwrap_or(1.0)).round() as u64);
        if factor.percent() != self.terms.factor.percent() {
            self.terms.factor = factor;
            self.search = None;
        }
        if let Some(garbage_left) = own.goal.as_ref().and_then(|goal| goal.garbage_left) {
            situation.position.garbage_left = in_a_byte(garbage_left);
        }

        if let Some(theirs) = opponent {
            let start = Start { randomizer: situation.upcoming.has_bag().then(new_bag), ..Start::of(theirs) };
            let mut their_situation = situation_of(&start, &self.terms);
            their_situation.position.pending = in_a_byte(theirs.r#match.as_ref().map_or(0, |seat| seat.pending));

            let opponent = Opponent::new(their_situation, theirs.pieces, own.pieces);
            situation.position.forecast =
                self.options.level.forecast(&opponent, self.terms.clone(), &self.weights, self.options.nodes());
        }
    }

    fn suggest(&mut self) -> FromBot {
        let level = self.options.level;
        let nodes = if self.options.thinks_by_clock() { LEAST_NODES } else { self.options.nodes() };
        let Some(search) = self.current_search() else {
            return FromBot::Suggestion { moves: Vec::new(), move_info: None };
        };
        search.work_until(nodes);
        let mut lines = level.rank(search);
        lines.truncate(MAX_SUGGESTIONS);

        let moves = lines.iter().map(|line| as_move(line.moves[0])).collect();
        let move_info = json!({"nodes": search.nodes(), "lines": lines.iter().map(describe).collect::<Vec<_>>()});
        FromBot::Suggestion { moves, move_info: Some(move_info) }
    }
}

/// A state does not show its bag. That matters only beyond the previews, where a forecast does not look.
fn new_bag() -> Randomizer {
    Randomizer::SevenBag { bag_state: Vec::new() }
}

fn describe(line: &Line) -> Value {
    let moves: Vec<Move> = line.moves.iter().copied().map(as_move).collect();
    json!({"value": (f64::from(line.value) * 100.0).round() / 100.0, "moves": moves})
}

/// Writes a placement in the protocol's form, which has no `hold`: the kind of the piece tells whether it needs one.
fn as_move(placement: Placement) -> Move {
    Move { location: placement.piece.location(), spin: placement.spin }
}

/// Reads a move of the frontend. Returns None if its piece is not one that can be played next, or does not fit.
fn as_placement(played: Move, situation: &Situation) -> Option<Placement> {
    let piece = Piece::from(played.location);
    let queue = &situation.upcoming.known;
    let hold = *queue.first()? != piece.kind;
    if hold && situation.position.hold.or(queue.get(1).copied()) != Some(piece.kind) {
        return None;
    }

    // The centre is checked first, because `fits` could overflow on a piece that is far outside the field.
    let field = situation.position.stack.field();
    let fits = !field.is_filled(piece.x, piece.y) && field.fits(piece);
    fits.then_some(Placement { hold, piece, spin: played.spin })
}

/// Returns the rules that the bot assumes where a frontend does not tell them, as the plain protocol cannot. They are
/// those of the commercial games that frontends imitate, where keys and clears take time and nothing holds garbage
/// back.
pub fn untold_overrides() -> Overrides {
    Overrides {
        half_turns: Some(false),
        combos: Some(Combos::ClassicGuideline),
        clears_hold_garbage: Some(false),
        move_cost_ms: Some(33),
        soft_drop_cost_ms: Some(33),
        clear_cost_ms: Some(667),
        ..Overrides::default()
    }
}

fn untold_terms() -> BotTerms {
    let spec = Spec { overrides: Some(untold_overrides()), ..Spec::default() };
    let terms = told_terms(&spec, Some(UNTOLD_PACE_MS), &[]).expect("a test has the bot play on these terms");
    BotTerms { sees_pending: false, ..terms }
}

/// Returns the terms of the game that a frontend has described. Its mode, if it names one, must be among `modes`.
fn told_terms(spec: &Spec, pace_ms: Option<u64>, modes: &[ModeSpec]) -> Result<BotTerms, SpecError> {
    let mode = match &spec.mode {
        Some(name) => ModeSpec::named(name, modes)?,
        None => &ModeSpec::endless(),
    };
    let game = Game::new(mode.describe(spec)?, 0, Handling::default());
    Ok(BotTerms::of(&game, pace_ms.unwrap_or(USUAL_PACE_MS)))
}

fn situation_of(start: &Start, terms: &BotTerms) -> Situation {
    let empty = Field::empty(terms.size.width);
    let rows = start.board.iter().take(ROWS as usize);
    let field = empty.with_rows(rows.clone().map(|row| filled_bits(row) & empty.full_row()));
    // The protocol counts the clears in a row, and our combo is 0 at the first of them.
    let combo = start.combo.min(MAX_COMBO).checked_sub(1);
    let back_to_back_count = if start.back_to_back { start.back_to_back_count.min(MAX_COMBO) } else { 0 };
    let garbage_rows = rows.take_while(|row| row.contains(&Some('G'))).count() as u8;

    let position = BotPosition {
        stack: Stack::new(field),
        hold: start.hold,
        streak: Streak { combo, back_to_back: start.back_to_back, back_to_back_count },
        pending: 0,
        risen: 0,
        forecast: Forecast::default(),
        garbage_rows,
        garbage_left: garbage_rows,
        lines_left: None,
    };
    let bag = start.randomizer.as_ref().map(|Randomizer::SevenBag { bag_state }| bag_state.as_slice());
    let queue = start.queue.iter().copied().take(MAX_QUEUE).collect();
    Situation { position, upcoming: Upcoming::new(queue, bag), may_hold: true }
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
    use minoline_protocol::types::Goal;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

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

    #[test]
    fn it_plays_for_the_goal_of_a_mode_that_it_knows() {
        let options = serde_json::from_value(json!({"goal": {"garbage": 5}})).unwrap();
        let modes = [ModeSpec { name: "dig", options, ..ModeSpec::endless() }];
        let objective = |mode: &str| {
            let spec = Spec { mode: Some(mode.into()), ..Spec::default() };
            told_terms(&spec, None, &modes).map(|terms| terms.objective)
        };
        assert_eq!(objective("dig").unwrap(), Objective::Dig);
        assert!(matches!(objective("other"), Err(SpecError::UnknownName { what: "mode", .. })));
    }

    #[test]
    fn it_reads_the_multiplier_and_at_the_top_level_its_opponent_from_the_states() {
        let opponent = State {
            board: ["GGGGGGGGG."; 4].iter().map(|row| row.parse().unwrap()).collect(),
            next: vec![Kind::I, Kind::L, Kind::J],
            ..State::default()
        };
        let own = State { next: vec![Kind::O, Kind::T], multiplier: Some(1.5), ..State::default() };
        let game = json!({"overrides": {"hold": false}});

        for (level, foreseen) in [(9, 0), (10, 15)] {
            let options = BotOptions { level: Level::numbered(level), nodes: Some(3000), digs: None, weights: vec![] };
            let mut player = BotPlayer::new(options, Weights::default());
            player.handle(read_to_bot(&json!({"type": "rules", "game": game}).to_string()).unwrap());
            player.handle(ToBot::Start(Start::of(&own)));
            let states = json!({"type": "states", "own": own, "opponent": opponent});
            player.handle(read_to_bot(&states.to_string()).unwrap());
            assert_eq!(player.terms.factor.percent(), 150);
            assert_eq!(player.situation.as_ref().unwrap().position.forecast.after(0), foreseen);

            // The attack has not come, or the frontend would have told of it.
            let Some(FromBot::Suggestion { moves, .. }) = player.handle(ToBot::Suggest) else { panic!("no moves") };
            player.handle(ToBot::Play { r#move: moves[0] });
            assert_eq!(player.current_search().unwrap().root().position.pending, 0);
        }
    }

    #[test]
    fn it_learns_from_its_state_how_much_garbage_is_still_to_rise() {
        let options = BotOptions { level: Level::numbered(5), nodes: None, digs: Some(true), weights: Vec::new() };
        let mut player = BotPlayer::new(options, Weights::default());
        let goal = Some(Goal { garbage_left: Some(40), ..Goal::default() });
        let own = State { next: vec![Kind::T], goal, ..State::default() };
        player.handle(ToBot::Start(Start::of(&own)));
        player.handle(read_to_bot(&json!({"type": "states", "own": own}).to_string()).unwrap());
        assert_eq!(player.situation.unwrap().position.garbage_left, 40);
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
            let options = BotOptions { level: Level::numbered(10), nodes: Some(450), digs: None, weights: Vec::new() };
            let mut player = BotPlayer::new(options, Weights::default());
            prop_assert!(player.handle(read_to_bot(&start.to_string()).unwrap()).is_none());
            if let Some(play) = play {
                prop_assert!(player.handle(read_to_bot(&play.to_string()).unwrap()).is_none());
            }

            let Some(FromBot::Suggestion { moves, .. }) = player.handle(ToBot::Suggest) else { panic!("no suggestion") };
            for suggested in moves {
                prop_assert!(as_placement(suggested, player.search.as_ref().unwrap().root()).is_some());
            }
        }
    }
}
