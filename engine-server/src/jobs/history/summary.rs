//! Makes the reply to `stats`.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use chrono::{DateTime, Utc};
use minoline_protocol::messages::{ChartPoint, Message, Statistics, Summary};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::intake::{Known, take_in_all_but};
use super::reader::Reader;
use super::scoring::Scoring;
use crate::budget::{Budget, Need};
use crate::formats::history::Record;
use crate::formats::{dates, modes};
use crate::game::Outcome;
use crate::session::{GameFilter, Refusal};
use crate::store::Store;
use crate::warnings::join_warnings;

/// Names cost nothing to make up, so the reply has a limit.
const MAX_SUMMARIES: usize = 200;
const DATE_FORM: &str = "2026-01-31T18:00:00Z";

pub fn sum_up(store: &Store, budget: &Budget, filter: &GameFilter, points: usize) -> Result<Message, Refusal> {
    let mut reader = Reader::open(&store.history, 0)?;
    // What is remembered of a game takes less room than its line.
    let _charge = budget.reserve(Need::Extra, usize::try_from(reader.lines.bytes_left()).unwrap_or(usize::MAX))?;

    // Usually nothing is missing, and then one pass serves both to find that out and to sum up.
    let mut known = Known::default();
    let mut kinds = read_kinds(&mut reader, filter, &mut known)?;
    let intake = if reader.has_met_newer_lines() { Ok(false) } else { take_in_all_but(known, store, budget) };
    if matches!(intake, Ok(true)) {
        reader = Reader::open(&store.history, 0)?;
        kinds = read_kinds(&mut reader, filter, &mut Known::default())?;
    }

    let mut warnings = Vec::new();
    warnings.extend(reader.warning(intake.err()));
    let undated = kinds.iter().flat_map(|kind| &kind.attempts).filter(|attempt| attempt.date.is_none()).count();
    if undated > 0 {
        let path = store.history.path().display();
        warnings.push(format!("games count as the oldest if their date is not like {DATE_FORM} ({undated} in {path})"));
    }
    if kinds.len() > MAX_SUMMARIES {
        warnings.push(format!("only {MAX_SUMMARIES} of {} summaries are listed; name a player", kinds.len()));
    }

    let mut reply = Statistics::default();
    reply.warning = join_warnings(&warnings);
    reply.summaries = kinds.into_iter().take(MAX_SUMMARIES).map(|kind| kind.sum_up(points)).collect();
    Ok(Message::Stats(reply))
}

/// Returns the kinds of game, the last played first, each with its attempts in the order of their dates.
fn read_kinds(reader: &mut Reader, filter: &GameFilter, known: &mut Known) -> Result<Vec<Kind>, Refusal> {
    let mut by_hash: FxHashMap<u64, Kind> = FxHashMap::default();
    let mut games_read = 0;
    reader.read_while(|record| {
        known.add(&record);
        games_read += 1;
        if filter.admits(&record) {
            let Record { player, rules, mode, length, title, unofficial, .. } = &record;
            let hash = FxBuildHasher.hash_one((player, rules, mode, length, title, unofficial));
            by_hash.entry(hash).or_insert_with(|| Kind::of(&record)).add(&record, games_read);
        }
        true
    })?;

    let mut kinds: Vec<Kind> = by_hash.into_values().collect();
    for kind in &mut kinds {
        // Games that were taken in can stand after later ones.
        kind.attempts.sort_by_key(Attempt::order);
    }
    kinds.sort_by_key(|kind| Reverse(kind.attempts.last().map(Attempt::order)));
    Ok(kinds)
}

/// One player's games that can be compared with each other.
struct Kind {
    /// This has the names and the totals so far.
    summary: Summary,
    scoring: Scoring,
    /// Whether a piece with a fault does not lock, and so is not among a game's pieces.
    takes_back_faults: bool,
    attempts: Vec<Attempt>,
}

struct Attempt {
    /// There is none if it cannot be read, and the attempt then comes before all others.
    date: Option<DateTime<Utc>>,
    /// Its place in the history.
    number: u32,
    result: Option<u64>,
    pieces: u64,
    time_ms: u64,
    /// There is no count for a score alone, or for a game that was played without keys.
    finesse_faults: Option<u64>,
}

impl Attempt {
    fn order(&self) -> (Option<DateTime<Utc>>, u32) {
        (self.date, self.number)
    }
}

impl Kind {
    fn of(record: &Record) -> Self {
        let scoring = Scoring::of(record);
        let mut summary = Summary::default();
        summary.player = record.player.to_string();
        summary.rules = record.rules.to_string();
        summary.mode = record.mode.to_string();
        summary.length = record.length;
        summary.title = record.title.clone();
        summary.unofficial = record.unofficial;
        summary.measure = scoring.name().into();
        summary.wins = matches!(scoring, Scoring::Match).then_some(0);
        let overrides = modes::find(&record.mode).and_then(|file| file.options.overrides.as_ref());
        let takes_back_faults = overrides.is_some_and(|overrides| overrides.take_back_faults == Some(true));
        Self { summary, scoring, takes_back_faults, attempts: Vec::new() }
    }

    fn add(&mut self, record: &Record, number: u32) {
        self.summary.time_ms = self.summary.time_ms.saturating_add(record.time_ms);
        if let Some(wins) = &mut self.summary.wins {
            *wins += u64::from(record.ended_by(Outcome::Won));
        }
        self.attempts.push(Attempt {
            date: dates::read(&record.date),
            number,
            result: self.scoring.result(record),
            pieces: record.pieces,
            time_ms: record.time_ms,
            finesse_faults: record.finesse_faults.filter(|_| record.keys != Some(0)),
        });
    }

    fn sum_up(self, points: usize) -> Summary {
        let Self { mut summary, scoring, takes_back_faults, attempts } = self;
        let results: Vec<Option<u64>> = attempts.iter().map(|attempt| attempt.result).collect();
        let averages_of = |count| results.windows(count).map(|run| scoring.average(run));

        summary.attempts = results.len() as u64;
        summary.finished = results.iter().flatten().count() as u64;
        summary.date = date_of_last(&attempts);
        summary.last = results.last().copied().flatten();
        summary.best = scoring.best(results.iter().flatten().copied());
        summary.ao5 = averages_of(5).next_back().flatten().map(rounded);
        summary.ao12 = averages_of(12).next_back().flatten().map(rounded);
        summary.best_ao5 = scoring.best(averages_of(5).flatten()).map(rounded);
        summary.best_ao12 = scoring.best(averages_of(12).flatten()).map(rounded);

        let points = points.min(attempts.len());
        let start_of = |point: usize| point * attempts.len() / points;
        for point in 0..points {
            summary.points.push(chart_point(&attempts[start_of(point)..start_of(point + 1)], takes_back_faults));
        }
        summary
    }
}

fn chart_point(attempts: &[Attempt], takes_back_faults: bool) -> ChartPoint {
    let mut result = Ratio::default();
    let mut pace = Ratio::default();
    let mut finesse = Ratio::default();
    for attempt in attempts {
        if let Some(value) = attempt.result {
            result.add(value, 1);
        }
        pace.add(attempt.pieces, attempt.time_ms);
        if let Some(faults) = attempt.finesse_faults {
            let dealt = if takes_back_faults { attempt.pieces.saturating_add(faults) } else { attempt.pieces };
            finesse.add(dealt.saturating_sub(faults), dealt);
        }
    }

    let mut point = ChartPoint::default();
    point.date = date_of_last(attempts);
    point.attempts = attempts.len() as u64;
    point.result = result.times(1.0);
    point.pieces_per_second = pace.times(1000.0);
    point.finesse_percent = finesse.times(100.0);
    point
}

fn date_of_last(attempts: &[Attempt]) -> String {
    attempts.last().and_then(|attempt| attempt.date).map(dates::write).unwrap_or_default()
}

/// One sum over another.
#[derive(Default)]
struct Ratio {
    dividend: f64,
    divisor: f64,
}

impl Ratio {
    fn add(&mut self, dividend: u64, divisor: u64) {
        self.dividend += dividend as f64;
        self.divisor += divisor as f64;
    }

    fn times(&self, factor: f64) -> Option<f64> {
        if self.divisor > 0.0 { Some(rounded(factor * self.dividend / self.divisor)) } else { None }
    }
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
