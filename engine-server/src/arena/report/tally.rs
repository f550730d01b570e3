//! The totals of each bot, and of every two.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use crate::arena::error::ArenaError;
use crate::arena::record::{GameRecord, SeatRecord};
use crate::arena::roster::{Identity, MAX_BOTS, distinct_names};
use crate::arena::statistics::{Estimate, Pairs, Sprt, ratings, ratio};
use crate::arena::terms::{Solo, Terms};

/// The result of a contest.
#[derive(Debug)]
pub struct Report {
    pub(super) terms: Terms,
    /// The first seed. A report on folders has none.
    pub(super) seed: Option<u64>,
    pub(super) sprt: Option<Sprt>,
    pub(super) sides: Vec<Side>,
    pub(super) games: u64,
    pub(super) draws: u64,
    /// The key is the two bots, the earlier one first.
    pub(super) pairings: BTreeMap<[usize; 2], Pairing>,
    /// The games that wait for the other game of their pair, as the half points of the earlier bot.
    /// The key is the seed, and the bots by their seats.
    unpaired: HashMap<(u64, [usize; 2]), Vec<usize>>,
}

/// One bot's totals.
#[derive(Debug)]
pub struct Side {
    pub identity: Identity,
    /// No other bot of the report has this name.
    pub name: String,
    pub totals: Totals,
}

#[derive(Debug, Default)]
pub struct Totals {
    pub games: u64,
    pub wins: u64,
    pub losses: u64,
    pub pieces: u64,
    attack: u64,
    time_ms: u64,
    /// The reason for each forfeit.
    pub forfeits: Vec<String>,
    /// The result of each solo game that was not lost.
    pub figures: Vec<f64>,
    /// The wall time that the bot has had in this process, and for how many pieces.
    pub time_thought: Duration,
    pub pieces_timed: u64,
}

/// The matches between two bots, as the earlier one sees them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pairing {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub pairs: Pairs,
}

impl Totals {
    /// The figures may come from a file, and so be of any size.
    fn add(&mut self, seat: &SeatRecord) {
        self.games += 1;
        self.pieces = self.pieces.saturating_add(seat.pieces);
        self.attack = self.attack.saturating_add(seat.attack);
        self.time_ms = self.time_ms.saturating_add(seat.time_ms);
        self.forfeits.extend(seat.forfeit.clone());
    }

    pub fn attack_per_piece(&self) -> f64 {
        ratio(self.attack, self.pieces)
    }

    pub fn pieces_per_second(&self) -> f64 {
        ratio(self.pieces.saturating_mul(1000), self.time_ms)
    }
}

/// Returns the result of a solo game, or None if it was lost.
pub fn figure(solo: Solo, seat: &SeatRecord) -> Option<f64> {
    match solo {
        Solo::Cheese if seat.has_met_goal() => Some(seat.pieces as f64),
        Solo::Attack if seat.has_survived() => Some(ratio(seat.attack, seat.pieces)),
        _ => None,
    }
}

impl Report {
    /// Checks that there can be a report on so many bots.
    pub(in crate::arena) fn check_size(terms: &Terms, bots: usize, sprt: Option<Sprt>) -> Result<(), ArenaError> {
        if bots > MAX_BOTS {
            return Err(ArenaError::Unfit("a report has room for 26 bots; leave some out"));
        }
        if sprt.is_some() && (terms.solo.is_some() || bots != 2) {
            return Err(ArenaError::Unfit("--sprt is for matches between exactly two bots"));
        }
        Ok(())
    }

    pub(in crate::arena) fn new(terms: Terms, bots: Vec<Identity>, seed: Option<u64>, sprt: Option<Sprt>) -> Self {
        let names = distinct_names(&bots);
        let side = |(identity, name)| Side { identity, name, totals: Totals::default() };
        let sides = bots.into_iter().zip(names).map(side).collect();
        Self { terms, seed, sprt, sides, games: 0, draws: 0, pairings: BTreeMap::new(), unpaired: HashMap::new() }
    }

    pub(in crate::arena) fn add(&mut self, record: &GameRecord) {
        self.games += 1;
        for seat in &record.seats {
            let totals = &mut self.sides[seat.bot].totals;
            totals.add(seat);
            match (self.terms.solo, record.winner) {
                (Some(solo), _) => match figure(solo, seat) {
                    Some(figure) => totals.figures.push(figure),
                    None => totals.losses += 1,
                },
                (None, Some(winner)) if winner == seat.bot => totals.wins += 1,
                (None, Some(_)) => totals.losses += 1,
                (None, None) => {}
            }
        }
        if let [first, second] = record.bots()[..] {
            self.add_match(record, first, second);
        }
    }

    fn add_match(&mut self, record: &GameRecord, first: usize, second: usize) {
        let earlier = first.min(second);
        let pairing = self.pairings.entry([earlier, first.max(second)]).or_default();
        let half_points = match record.winner {
            Some(winner) if winner == earlier => {
                pairing.wins += 1;
                2
            }
            Some(_) => {
                pairing.losses += 1;
                0
            }
            None => {
                pairing.draws += 1;
                self.draws += 1;
                1
            }
        };

        match self.unpaired.get_mut(&(record.seed, [second, first])).and_then(Vec::pop) {
            Some(of_other_game) => pairing.pairs.0[half_points + of_other_game] += 1,
            None => self.unpaired.entry((record.seed, [first, second])).or_default().push(half_points),
        }
    }

    pub(in crate::arena) fn add_times_thought(&mut self, record: &GameRecord, times: &[Option<Duration>]) {
        for (seat, &time) in record.seats.iter().zip(times) {
            if let Some(time) = time {
                let totals = &mut self.sides[seat.bot].totals;
                totals.time_thought += time;
                totals.pieces_timed += seat.pieces;
            }
        }
    }

    /// How many games it has.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether it has a sequential test, and that has come to a verdict.
    pub(in crate::arena) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict(self.pairing(0, 1).pairs).is_some())
    }

    pub(super) fn pairing(&self, earlier: usize, later: usize) -> Pairing {
        self.pairings.get(&[earlier, later]).copied().unwrap_or_default()
    }

    /// Returns each bot's rating, in a round robin.
    pub(super) fn ratings(&self) -> Option<Vec<Estimate>> {
        if self.terms.solo.is_some() || self.sides.len() <= 2 {
            return None;
        }
        Some(ratings(self.sides.len(), |earlier, later| self.pairing(earlier, later).pairs))
    }
}
