//! Tunes one of the bot's networks: the bot plays, and learns from what followed each move. docs/bot.md says how to
//! use it.
//!
//! The method is TD(λ) on the positions after a move (Sutton, 1988). One seed always gives the same weights.

mod games;
mod learning;
mod playing;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use clap::Parser;
use minoline_ai::bot::{BadWeights, Skill, Weights, read_weights, write_weights};
use minoline_game::{Random, SpecError};

use games::draw_game;
use learning::{Learner, random_network};
use playing::{Method, Results, play};

/// The weights change after each time that this many pieces have been played.
const PIECES_IN_A_BATCH: u64 = 8000;
const REPORTS: u64 = 20;

/// Lets the built-in bot play, and writes the weights that it learns
#[derive(Parser)]
struct Flags {
    /// versus, tetrio, top, top-tetrio, top-timed, plain, dig, top-dig, points, lines or combo
    network: String,
    /// The file to write. It is rewritten with each line of progress
    out: PathBuf,
    /// Start from these weights, of any network, and not from random ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How many pieces to play
    #[arg(long, default_value_t = 10_000_000)]
    pieces: u64,
    #[command(flatten)]
    method: Method,
    /// The size of the first steps. They shrink steadily, to nothing at the end
    #[arg(long, default_value_t = 0.000015)]
    rate: f32,
    /// How many old examples are learnt again for each new one, in a run --from a file
    #[arg(long, default_value_t = 3)]
    revisions: usize,
    /// The seed of all games and choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Debug, thiserror::Error)]
enum TuneError {
    #[error("there is no network called `{0}`; --help lists them")]
    NoSuchNetwork(String),
    #[error("cannot start from that file: {0}")]
    Weights(#[from] BadWeights),
    #[error("cannot {action} {}: {source}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error("cannot start a game: {0}")]
    Game(#[from] SpecError),
}

/// How the games have gone since the last report, and the weights so far.
struct Checkpoint {
    pieces_played: u64,
    results: Results,
    /// The contents of a file of weights.
    weights: Vec<u8>,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let tuned = tune(&flags, |Checkpoint { pieces_played, results, weights }| {
        eprintln!("{pieces_played} pieces: {results}");
        fs::write(&flags.out, weights).map_err(|source| TuneError::File {
            action: "write",
            path: flags.out.clone(),
            source,
        })
    });
    if let Err(error) = tuned {
        eprintln!("tune: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Tunes a network, and reports now and then. The last report has the finished weights.
fn tune(flags: &Flags, mut report: impl FnMut(Checkpoint) -> Result<(), TuneError>) -> Result<(), TuneError> {
    let mut random = Random::new(flags.seed);
    let skill = Skill::named(&flags.network).ok_or_else(|| TuneError::NoSuchNetwork(flags.network.clone()))?;
    let network = match &flags.from {
        Some(path) => {
            let file =
                fs::read(path).map_err(|source| TuneError::File { action: "read", path: path.clone(), source })?;
            read_weights(&file)?.1
        }
        None => random_network(&mut random),
    };

    // The examples of a player who starts at random are soon out of date, and would hold it back.
    let revisions = if flags.from.is_some() { flags.revisions } else { 0 };
    let mut learner = Learner::new(&network);
    let mut random_of_play = random.fork();
    let pieces_in_a_report = flags.pieces.div_ceil(REPORTS);
    let pieces_in_a_batch = PIECES_IN_A_BATCH.min(pieces_in_a_report) as usize;
    let mut pieces_played = 0;
    for report_number in 1..=REPORTS {
        let mut results = Results::default();
        while pieces_played < pieces_in_a_report.saturating_mul(report_number) {
            let mut weights = Weights::default();
            weights.replace(skill, learner.network());
            let mut examples = Vec::new();
            while examples.len() < pieces_in_a_batch {
                let game = draw_game(skill, &mut random_of_play)?;
                examples.extend(play(game, &weights, &flags.method, &mut random_of_play, &mut results));
            }

            let share_left = 1.0 - pieces_played as f32 / flags.pieces as f32;
            learner.learn(&examples, revisions, flags.rate * share_left.max(0.0), &mut random);
            // A unit that starts again needs time to learn, so none does in the second half. The large steps from
            // random weights would only push it down again.
            if flags.from.is_some() && share_left > 0.5 {
                learner.revive_dead_units(&mut random);
            }
            pieces_played += examples.len() as u64;
        }
        report(Checkpoint { pieces_played, results, weights: write_weights(skill, &learner.network()) })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the reports of a run from random weights.
    fn reports(network: &str, pieces: u64, seed: u64) -> Vec<Checkpoint> {
        let line = format!("tune {network} unused --pieces {pieces} --rate 0.0004 --seed {seed}");
        let mut reports = Vec::new();
        let keep = |checkpoint| {
            reports.push(checkpoint);
            Ok(())
        };
        tune(&Flags::parse_from(line.split(' ')), keep).unwrap();
        reports
    }

    #[test]
    fn a_seed_decides_the_weights_of_each_network() {
        for skill in Skill::ALL {
            let weights = |seed| reports(skill.name(), 100, seed).pop().unwrap().weights;
            assert!(weights(1) == weights(1) && weights(1) != weights(2));
            assert_eq!(read_weights(&weights(1)).unwrap().0, skill);
        }
    }

    #[test]
    fn tuning_teaches_the_bot_to_last() {
        let reports = reports("versus", 10_000, 1);
        let (first, last) = (reports[0].results, reports[reports.len() - 1].results);
        assert!(2.0 * last.losses_a_piece() < first.losses_a_piece(), "from {first} to {last}");
    }
}
