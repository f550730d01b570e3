//! Gives positions and moves their values, and spares the work that the moves from one position have in common.

use std::cell::OnceCell;
use std::sync::Arc;

use minoline_game::{Placement, with_best_instructions};
use minoline_protocol::types::Kind;

use super::features::{Survey, add_outlook, add_position};
use super::network::{DISCOUNT, Network, Sums, UNITS, WeightRow, value_of};
use super::position::BotPosition;
use super::terms::BotTerms;
use super::upcoming::Upcoming;

/// Gives every move from a position its value, looking no further.
#[derive(Clone)]
pub struct Judge {
    pub terms: BotTerms,
    pub network: Arc<Network>,
}

impl Judge {
    /// Returns each move with what it earns, plus the value of the position that it leads to.
    pub fn moves(&self, position: &BotPosition, upcoming: &Upcoming, may_hold: bool) -> Vec<(Placement, f32)> {
        Choices::new(self, position).moves(upcoming, may_hold)
    }

    /// Does as `moves` does, for one move.
    pub fn of_move(&self, position: &BotPosition, upcoming: &Upcoming, placement: Placement) -> f32 {
        let mut after = *position;
        let earned = after.play(placement, upcoming.known[0], &self.terms).earned;
        earned + DISCOUNT * self.value(&after, &upcoming.after(position.pieces_used_by(placement)))
    }

    /// Returns what can be expected to be earned from a position on.
    pub fn value(&self, position: &BotPosition, upcoming: &Upcoming) -> f32 {
        if position.is_won(&self.terms) {
            return 0.0;
        }
        let mut sums = Sums::of(&self.network, self.outlook(position.hold, upcoming));
        add_position(&mut sums, position, &Survey::of(&position.stack), &self.terms);
        value_of(&sums.total)
    }

    fn outlook(&self, hold: Option<Kind>, upcoming: &Upcoming) -> WeightRow {
        let mut sums = Sums::of(&self.network, WeightRow::default());
        add_outlook(&mut sums, hold, upcoming, &self.terms);
        sums.total
    }
}

/// The moves from one position. Those of each piece are weighed only once, whatever comes after them.
pub struct Choices<'a> {
    judge: &'a Judge,
    position: &'a BotPosition,
    survey: Survey,
    /// A list is None if its piece has no room to appear.
    by_kind: [OnceCell<Option<Vec<Choice>>>; Kind::ALL.len()],
}

struct Choice {
    /// These are of the position that it leads to, without the pieces to come. A `WeightRow` would pad a choice to two
    /// lines of the cache.
    sums: [i16; UNITS],
    placement: Placement,
    earned: f32,
    wins: bool,
}

impl<'a> Choices<'a> {
    pub fn new(judge: &'a Judge, position: &'a BotPosition) -> Self {
        Self { judge, position, survey: Survey::of(&position.stack), by_kind: Default::default() }
    }

    /// Does as [`Judge::moves`] does.
    pub fn moves(&self, upcoming: &Upcoming, may_hold: bool) -> Vec<(Placement, f32)> {
        let Self { judge, position, .. } = *self;
        let Some(&in_play) = upcoming.known.first() else { return Vec::new() };
        // If the piece in play cannot appear, the game is over before a hold could help.
        let Some(without_hold) = self.of_kind(in_play) else { return Vec::new() };
        let by_hold = position.piece_by_hold(&upcoming.known, may_hold, &judge.terms);
        let with_hold = by_hold.and_then(|kind| self.of_kind(kind)).unwrap_or_default();

        let mut judged = Vec::with_capacity(without_hold.len() + with_hold.len());
        for (hold, choices) in [(false, without_hold), (true, with_hold)] {
            let Some(first) = choices.first() else { continue };
            let pieces_used = position.pieces_used_by(Placement { hold, ..first.placement });
            let outlook = judge.outlook(if hold { Some(in_play) } else { position.hold }, &upcoming.after(pieces_used));
            with_best_instructions(
                #[inline(always)]
                || {
                    for choice in choices {
                        let value = if choice.wins { 0.0 } else { value_of(&WeightRow(choice.sums).plus(&outlook)) };
                        judged.push((Placement { hold, ..choice.placement }, choice.earned + DISCOUNT * value));
                    }
                },
            );
        }
        judged
    }

    fn of_kind(&self, kind: Kind) -> Option<&[Choice]> {
        let weigh_all = || {
            let placements = self.position.placements(kind, &self.judge.terms)?;
            let mut choices = Vec::with_capacity(placements.len());
            with_best_instructions(
                #[inline(always)]
                || {
                    let mut after_no_clear = None;
                    for &placement in &placements {
                        choices.push(self.weigh(placement, &mut after_no_clear));
                    }
                },
            );
            Some(choices)
        };
        self.by_kind[kind as usize].get_or_init(weigh_all).as_deref()
    }

    /// All moves that clear nothing lead to the same position but for its stack, which the survey stands in for. So only
    /// the first of them is played, and `after_no_clear` keeps what it led to.
    #[inline(always)]
    fn weigh(&self, placement: Placement, after_no_clear: &mut Option<BotPosition>) -> Choice {
        let Judge { terms, network } = self.judge;
        let mut survey = self.survey;
        survey.add_piece(placement.piece);
        let clears = survey.has_full_row_at(placement.piece);

        let mut played;
        let (after, earned) = if let Some(after) = after_no_clear.as_ref().filter(|_| !clears)
            && let Some(earned) = self.position.earned_without_clear(placement, terms)
        {
            (after, earned)
        } else {
            played = *self.position;
            let earned = played.play(placement, placement.piece.kind, terms).earned;
            if clears {
                survey = Survey::of(&played.stack);
            } else {
                *after_no_clear = Some(played);
            }
            (&played, earned)
        };

        let mut sums = Sums::of(network, WeightRow::default());
        add_position(&mut sums, after, &survey, terms);
        Choice { sums: sums.total.0, placement, earned, wins: after.is_won(terms) }
    }
}
