//! The levels at which the bot plays. The low ones look less far ahead, hesitate and make mistakes, as people do.
//!
//! All chance is drawn from the situation itself, so a level always answers it in the same way.

use std::hash::BuildHasher;

use minoline_game::{Placement, Random};
use minoline_protocol::types::Spin;
use rustc_hash::FxBuildHasher;

use super::forecast::Opponent;
use super::network::Weights;
use super::position::{Forecast, Situation};
use super::search::{Line, MAX_DEPTH, Search};
use super::terms::BotTerms;

/// The strongest level. The weakest is 1.
pub const MAX_LEVEL: u64 = LEVELS.len() as u64;

/// A misjudgement picks one of this many best moves.
const PLAUSIBLE_MOVES: usize = 4;

/// Two moves whose values differ by less than this make a player hesitate.
const CLOSE_CALL: f32 = 0.1;

/// How fast and how well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Its average pace.
    pub pieces_per_second: f64,
    /// How many pieces it looks at.
    pub depth: usize,
    /// How many positions it judges for a move, unless it thinks by the clock.
    pub nodes: u64,
    /// It may take a move for better than it is, by up to this much.
    blur: f32,
    /// The chance that it drops a piece one column off.
    misdrops: f32,
    /// A beginner only clears lines: it uses no hold, and sets up no spin.
    is_beginner: bool,
    /// Bots that differ in this draw other chances.
    twin: u64,
}

const fn level(pieces_per_second: f64, depth: usize, nodes: u64, blur: f32, misdrops: f32) -> Level {
    Level { pieces_per_second, depth, nodes, blur, misdrops, is_beginner: false, twin: 0 }
}

const LEVELS: [Level; 10] = [
    Level { is_beginner: true, ..level(0.3, 1, 1, 1.5, 0.06) },
    Level { is_beginner: true, ..level(0.45, 1, 1, 1.0, 0.04) },
    level(0.6, 1, 1, 1.5, 0.04),
    level(0.8, 1, 1, 1.0, 0.03),
    level(1.0, 2, 300, 0.8, 0.02),
    level(1.3, 2, 500, 0.6, 0.015),
    level(1.7, 3, 1000, 0.4, 0.01),
    level(2.1, 4, 2000, 0.2, 0.004),
    level(2.6, 6, 5000, 0.0, 0.0),
    level(3.3, MAX_DEPTH, 100_000, 0.0, 0.0),
];

impl Level {
    /// Returns the level that has this number, or the nearest one if the number is out of range.
    pub fn numbered(number: u64) -> Self {
        let index = number.clamp(1, MAX_LEVEL) - 1;
        LEVELS[index as usize]
    }

    /// Returns a level that makes no mistakes, and looks as far as is usual for so many positions.
    pub fn of_effort(nodes: u64) -> Self {
        let depth = LEVELS.iter().rfind(|level| level.nodes <= nodes).map_or(1, |level| level.depth);
        Self { nodes, depth, ..Self::numbered(MAX_LEVEL) }
    }

    /// Returns the level for a bot that has `earlier` ones of its level in the room. They get the same pieces, and
    /// would otherwise all play the same game.
    pub fn as_twin(self, earlier: u64) -> Self {
        let blur = if earlier > 0 { self.blur.max(CLOSE_CALL) } else { self.blur };
        Self { twin: earlier, blur, ..self }
    }

    /// The time that a piece takes on average.
    pub fn pace_ms(&self) -> u64 {
        (1000.0 / self.pieces_per_second).round() as u64
    }

    /// Thinks about the piece in play, with the built-in weights.
    pub fn decide(&self, terms: BotTerms, mut situation: Situation, opponent: Option<&Opponent>) -> Decision {
        let weights = Weights::default();
        if let Some(opponent) = opponent {
            situation.position.forecast = self.forecast(opponent, terms.clone(), &weights, self.nodes);
        }
        let mut search = self.search(terms, &weights, situation);
        search.work_until(self.nodes);
        let lines = self.rank(&search);

        let wait_ms = (self.pace_ms() as f32 * self.hesitation(search.root(), &lines)) as u64;
        Decision { moves: lines.iter().map(|line| line.moves[0]).collect(), wait_ms }
    }

    /// The top level looks at every piece that it is shown.
    pub fn is_top(&self) -> bool {
        self.depth == MAX_DEPTH
    }

    /// Returns the attacks that it foresees if it judges so many `nodes` for a move. Only the top level foresees any.
    pub fn forecast(&self, opponent: &Opponent, terms: BotTerms, weights: &Weights, nodes: u64) -> Forecast {
        if !self.is_top() {
            return Forecast::default();
        }
        opponent.forecast(&BotTerms { is_top_level: true, ..terms }, weights, nodes)
    }

    /// Starts the search that this level makes.
    pub fn search(&self, mut terms: BotTerms, weights: &Weights, situation: Situation) -> Search {
        terms.is_top_level = self.is_top();
        if self.is_beginner {
            terms.has_hold = false;
            terms.has_bonuses = false;
        }
        Search::new(terms, weights, situation, self.depth)
    }

    /// Returns the lines of a search in the order in which this level would play them.
    pub fn rank(&self, search: &Search) -> Vec<Line> {
        let mut lines = search.lines(usize::MAX);
        if lines.is_empty() {
            return search.losing_lines();
        }

        let mut random = chance_of(search.root(), self.twin);
        let mut chosen = self.misjudge(&lines, &mut random);
        if random.fraction() < self.misdrops {
            chosen = one_column_off(&lines, lines[chosen].moves[0], &mut random).unwrap_or(chosen);
        }
        lines[..=chosen].rotate_right(1);
        lines
    }

    /// Returns the index of the line that looks best through the blur.
    fn misjudge(&self, lines: &[Line], random: &mut Random) -> usize {
        let mut best = (0, f32::MIN);
        let mut value = f32::MAX;
        for (index, line) in lines.iter().take(PLAUSIBLE_MOVES).enumerate() {
            // A line that was followed less far ranks lower, even if its value is higher.
            value = value.min(line.value);
            let apparent_value = value + self.blur * random.fraction();
            if apparent_value > best.1 {
                best = (index, apparent_value);
            }
        }
        best.0
    }

    /// Returns this piece's share of the average time. A level that makes no mistakes keeps an even pace.
    fn hesitation(&self, situation: &Situation, lines: &[Line]) -> f32 {
        let [first, second, ..] = lines else { return 1.0 };
        if self.blur == 0.0 {
            return 1.0;
        }

        let mut share = 0.55 + 0.4 * chance_of(situation, self.twin).fork().fraction();
        if (first.value - second.value).abs() < CLOSE_CALL {
            share += 0.7;
        }
        let Placement { hold, piece, spin } = first.moves[0];
        if hold {
            share += 0.2;
        } else if self.is_beginner {
            share += 0.12;
        }
        let field = situation.position.stack.field();
        let needs_soft_drop = spin != Spin::None || !field.is_open_above(piece);
        if needs_soft_drop {
            share += 0.4;
        }
        share
    }
}

/// What a bot will do with the piece in play.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// It plays the first of these that is still possible.
    pub moves: Vec<Placement>,
    /// The time that it takes over this piece.
    pub wait_ms: u64,
}

/// Returns the generator that decides what a level gets wrong in a situation.
fn chance_of(situation: &Situation, twin: u64) -> Random {
    let Situation { position, upcoming, .. } = situation;
    Random::new(FxBuildHasher.hash_one((position.stack.field(), position.hold, &upcoming.known)) ^ twin)
}

/// Returns the index of the line that drops the same piece beside the intended place.
fn one_column_off(lines: &[Line], intended: Placement, random: &mut Random) -> Option<usize> {
    let x = intended.piece.x + [-1, 1][random.below(2)];
    let is_beside = |index: &usize| {
        let Placement { hold, piece, spin } = lines[*index].moves[0];
        (hold, piece.orientation, piece.x, spin) == (intended.hold, intended.piece.orientation, x, Spin::None)
    };
    (0..lines.len()).filter(is_beside).max_by_key(|&index| lines[index].moves[0].piece.y)
}
