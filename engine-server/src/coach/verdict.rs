//! How much worse than the best a move is.
//!
//! A move is held against a player only as far as two searches agree. The near one looks no further than a person
//! does, so nobody is blamed for missing a deep plan. The far one clears a move whose point comes later.

use super::problem::{Look, Problem};
use super::reasons::{Reason, explain};
use crate::bot::{Aim, Line, Terms};
use crate::game::Placement;

/// Losses are scaled so that these mean the same under every aim.
pub const ACCEPTABLE_LOSS: f32 = 0.5;
pub const MISTAKE: f32 = 1.0;
pub const BLUNDER: f32 = 2.0;

/// A loss counts by this share if its reason is a matter of style.
const WEIGHT_OF_STYLE: f32 = 0.4;

/// Near the end of a game all values fall steeply, and any move would look like a blunder beside the best.
/// So what lies more than this many mistakes below an ordinary position counts by a small share.
const TROUBLE: f32 = -4.0;
const WEIGHT_IN_TROUBLE: f32 = 0.25;

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub loss: f32,
    /// This is there if the loss is more than acceptable.
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Debug)]
pub struct Flaw {
    pub reason: Reason,
    /// The better move comes first, and then its follow-up.
    pub better: Vec<Placement>,
}

/// A first move, as each of the two searches goes on from it.
struct Outlook {
    near: Line,
    far: Line,
}

/// The problem must allow the move.
pub fn judge(problem: &Problem, played: Placement) -> Verdict {
    let differs = |line: &Line| line.moves[0].hold != played.hold || !line.moves[0].locks_like(&played);
    let gain = |from: &Line, to: &Line| standing(to, &problem.terms) - standing(from, &problem.terms);

    // Most moves are fine, and one quick look shows that.
    let Some(near_best) = problem.best_line(Look::NEAR).filter(differs) else { return Verdict::default() };
    let near = problem.line_from(played, Look::NEAR);
    let first_impression = gain(&near, &near_best);
    if first_impression <= ACCEPTABLE_LOSS {
        return Verdict { loss: first_impression.max(0.0), flaw: None };
    }

    let played = Outlook { near, far: problem.line_from(played, Look::FAR) };
    let mut rivals = vec![near_best.moves[0]];
    rivals.extend(problem.best_line(Look::FAR).filter(differs).map(|line| line.moves[0]));
    rivals.dedup();

    let mut verdict = Verdict::default();
    for rival in rivals {
        let rival = Outlook { near: problem.line_from(rival, Look::NEAR), far: problem.line_from(rival, Look::FAR) };
        let reason = explain(problem, &played.near, &rival.near);
        let mut loss = gain(&played.near, &rival.near).min(gain(&played.far, &rival.far));
        if reason.is_matter_of_style {
            loss *= WEIGHT_OF_STYLE;
        }
        if loss > verdict.loss {
            let flaw = Flaw { reason, better: rival.near.moves };
            verdict = Verdict { loss, flaw: (loss > ACCEPTABLE_LOSS).then_some(flaw) };
        }
    }
    verdict
}

/// Returns the value of a line, counted in mistakes.
fn standing(line: &Line, terms: &Terms) -> f32 {
    let standing = line.value / cost_of_a_mistake(terms);
    if standing < TROUBLE { TROUBLE + WEIGHT_IN_TROUBLE * (standing - TROUBLE) } else { standing }
}

/// Returns the least that a mistake costs, in the values of the aim. One needless hole costs a little more.
fn cost_of_a_mistake(terms: &Terms) -> f32 {
    match terms.aim {
        Aim::Versus if terms.has_bonuses => 1.5,
        Aim::Points if terms.has_bonuses => 3.0,
        Aim::Versus | Aim::Points => 1.0,
        Aim::Lines => 1.5,
        Aim::Dig => 1.5,
        Aim::Combo => 6.0,
    }
}
