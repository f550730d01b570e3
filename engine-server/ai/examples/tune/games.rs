//! The games that each network is tuned on. Their rules vary, so that it learns all that it may meet.

use minoline_ai::bot::{BotTerms, Objective, Skill, UNTOLD_PACE_MS, USUAL_PACE_MS, untold_overrides};
use minoline_game::{Random, Round, SpecError};
use minoline_protocol::commands::{Goal, Overrides, Randomizer, Setup, Spec, Spins};

const PIECE_LIMIT: u64 = 400;
const SHORT_PIECE_LIMIT: u64 = 150;
const SEEDS: usize = 1 << 40;

/// A game or a match that is ready to be played.
pub struct TrainingGame {
    pub round: Round,
    /// The terms on which every seat plays.
    pub terms: BotTerms,
    /// The chance that a plan starts with any move at all.
    pub blunders: f32,
}

pub fn draw_game(skill: Skill, random: &mut Random) -> Result<TrainingGame, SpecError> {
    let mut game = draw_game_for_any_level(skill, random)?;
    game.terms.is_top_level = skill.is_of_top_level();
    Ok(game)
}

fn draw_game_for_any_level(skill: Skill, random: &mut Random) -> Result<TrainingGame, SpecError> {
    match skill {
        Skill::Versus if random.below(2) == 0 => timed_match(random),
        Skill::Versus | Skill::Top => modern_match(Overrides::default(), USUAL_PACE_MS, random),
        Skill::TopTimed => timed_match(random),
        Skill::Tetrio | Skill::TopTetrio => tetrio_match(random),
        Skill::Plain => plain_match(random),
        Skill::Dig | Skill::TopDig => solo_game(cheese(), Objective::Dig, random),
        Skill::Points => {
            let endless = Spec { piece_limit: Some(SHORT_PIECE_LIMIT), ..Spec::default() };
            solo_game(endless, Objective::Points, random)
        }
        Skill::Lines => solo_game(race(random), Objective::Lines, random),
        Skill::Combo => solo_game(combo(), Objective::Combo, random),
    }
}

/// Returns the mode `cheese` at 100 lines.
fn cheese() -> Spec {
    Spec {
        goal: Some(Goal { garbage: Some(100), ..Goal::default() }),
        overrides: Some(Overrides { refill_rows: Some(9), refill_rows_after_clear: Some(4), ..Overrides::default() }),
        steady_level: Some(true),
        ..Spec::default()
    }
}

/// Returns a sprint. It is short, so that there are many endings to learn from.
fn race(random: &mut Random) -> Spec {
    let rules = pick(random, &["modern", "modern", "modern", "jetris", "gerbtris", "classic"]);
    let lines = 5 + random.below(36) as u64;
    Spec {
        rules: Some(rules.into()),
        goal: Some(Goal { lines: Some(lines), ..Goal::default() }),
        steady_level: Some(true),
        ..Spec::default()
    }
}

/// Returns the mode `combo`.
fn combo() -> Spec {
    let board = ["GG..", "G..."].into_iter().map(|row| row.parse().expect("these are rows")).collect();
    Spec {
        setup: Some(Setup { board, ..Setup::default() }),
        overrides: Some(Overrides { width: Some(4), keep_combo: Some(true), ..Overrides::default() }),
        steady_level: Some(true),
        ..Spec::default()
    }
}

fn solo_game(mut spec: Spec, objective: Objective, random: &mut Random) -> Result<TrainingGame, SpecError> {
    spec.overrides.get_or_insert_default().gravity = Some(false);
    spec.piece_limit.get_or_insert(PIECE_LIMIT);
    let round = Round::endless(&spec, random.below(SEEDS) as u64)?;

    // These two networks judge people's games, so they must know the stacks that blunders leave.
    let blunders = match objective {
        Objective::Points | Objective::Lines => pick(random, &[0.0, 0.01, 0.04, 0.12, 0.3]),
        _ => 0.0,
    };
    Ok(TrainingGame { terms: BotTerms::of_person(&round.games()[0], objective), round, blunders })
}

/// Draws a match under `modern`, with these overrides and a few more.
fn modern_match(mut overrides: Overrides, pace_ms: u64, random: &mut Random) -> Result<TrainingGame, SpecError> {
    overrides.messiness.get_or_insert(pick(random, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 0.3, 0.6]));
    overrides.multiplier.get_or_insert(draw_multiplier(random));
    match random.below(40) {
        0 => overrides.hold = Some(false),
        1 => overrides.randomizer = Some(Randomizer::Uniform),
        _ => {}
    }
    start_match("modern", overrides, pace_ms, random)
}

/// Draws a match as under a frontend that does not tell its rules. Now and then it does tell of garbage.
fn timed_match(random: &mut Random) -> Result<TrainingGame, SpecError> {
    let messiness = Some(pick(random, &[0.0, 0.3, 0.3, 0.3, 0.6]));
    let overrides = Overrides { messiness, multiplier: Some(1.0), ..untold_overrides() };
    let mut game = modern_match(overrides, UNTOLD_PACE_MS, random)?;
    game.terms.sees_pending = random.below(8) == 0;
    Ok(game)
}

fn draw_multiplier(random: &mut Random) -> f64 {
    if random.below(2) == 0 { 1.0 } else { pick(random, &[1.1, 1.2, 1.25, 1.4, 1.5, 1.6, 1.75, 2.0, 2.25, 2.5, 3.0]) }
}

/// Draws a match under `tetrio`. One in five has the rules of the first season, and some have messy garbage.
fn tetrio_match(random: &mut Random) -> Result<TrainingGame, SpecError> {
    let mut overrides = Overrides { messiness: Some(pick(random, &[0.0, 0.0, 0.0, 0.3])), ..Overrides::default() };
    overrides.multiplier = Some(draw_multiplier(random));
    overrides.multiplier_per_minute = Some(0.0);
    if random.below(5) == 0 {
        overrides.spins = Some(Spins::TSpins);
        overrides.chaining = Some(true);
        overrides.surge = Some(false);
        overrides.perfect_clear_attack = Some(10);
        overrides.perfect_clear_links = Some(0);
        overrides.garbage_bonus = Some(false);
        overrides.opener_pieces = Some(0);
    }
    start_match("tetrio", overrides, USUAL_PACE_MS, random)
}

/// Draws a match without bonuses, or on a smaller field.
fn plain_match(random: &mut Random) -> Result<TrainingGame, SpecError> {
    let rules = pick(random, &["jetris", "jetris", "gerbtris", "modern"]);
    let mut overrides = Overrides { messiness: Some(pick(random, &[0.0, 0.0, 0.3])), ..Overrides::default() };
    if rules == "modern" || random.below(8) == 0 {
        overrides.width = Some(pick(random, &[4, 5, 6, 7, 8, 9, 10]));
        overrides.height = Some(pick(random, &[8, 12, 16, 19]));
    }
    start_match(rules, overrides, USUAL_PACE_MS, random)
}

fn start_match(
    rules: &str,
    overrides: Overrides,
    pace_ms: u64,
    random: &mut Random,
) -> Result<TrainingGame, SpecError> {
    let spec = Spec {
        rules: Some(rules.into()),
        overrides: Some(Overrides { gravity: Some(false), ..overrides }),
        piece_limit: Some(PIECE_LIMIT),
        ..Spec::default()
    };
    let round = Round::versus(&spec, 2, random.below(SEEDS) as u64)?;
    Ok(TrainingGame { terms: BotTerms::of(&round.games()[0], pace_ms), round, blunders: 0.0 })
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}
