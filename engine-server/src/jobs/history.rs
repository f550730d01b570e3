//! Makes the replies to `history` and `stats`.

use std::cmp::Reverse;
use std::collections::HashMap;

use chrono::DateTime;
use minoline_protocol::messages::{ChartPoint, History, Message, PastGame, Statistics, Summary};
use minoline_protocol::types::Source;

use super::intake::{open_database, survey};
use crate::budget::{Budget, Need};
use crate::formats::record::Record;
use crate::formats::scoring::Scoring;
use crate::formats::{dates, modes};
use crate::session::Refusal;
use crate::store::games::{self, Attempt, GameFilter};
use crate::store::{Access, Database, Folder, Store, StoreError};
use crate::warnings::join_warnings;

/// Names cost nothing to make up, so the reply has a limit.
const MAX_SUMMARIES: usize = 200;
/// What is remembered of a game takes less than this, in lists that grow by doubling.
const BYTES_OF_A_GAME: usize = 200;

/// A cursor is the id of a page's first game, so a page costs the same wherever it lies.
pub fn list_history(store: &Store, filter: &GameFilter, cursor: u64, page_size: usize) -> Result<Message, StoreError> {
    let mut database = open_database(store, Access::Read)?;
    let mut warnings = Vec::new();
    if cursor == 0 {
        warnings.extend(take_in_files(store, &mut database, filter));
    }
    let mut page = database.read(|tables| games::page(tables, filter, cursor, page_size + 1))?;

    let mut reply = History::default();
    if page.len() > page_size {
        reply.next = page.pop().map(|(id, _)| id);
    }
    reply.games = page.into_iter().map(|(id, record)| past_game(id, record)).collect();
    warnings.extend(database.take_notices());
    reply.warning = join_warnings(&warnings);
    Ok(Message::History(reply))
}

/// Only their files may tell of imported games and of training. Returns a warning if those cannot be taken in.
fn take_in_files(store: &Store, database: &mut Database, filter: &GameFilter) -> Option<String> {
    if !matches!(filter.source, Some(Source::Imported | Source::Training)) {
        return None;
    }
    let failure = survey(store, database, Folder::of(filter.source)).err()?;
    Some(format!("a game may be missing: {failure}"))
}

fn past_game(id: u64, record: Record) -> PastGame {
    let mut game = PastGame::default();
    game.id = id;
    game.source = record.source.name().into();
    game.date = record.date;
    game.player = record.owner;
    game.opponent = record.opponent;
    game.rules = record.rules;
    game.mode = record.mode;
    game.length = record.length;
    game.title = record.title;
    game.unofficial = record.standing.is_counted_apart();
    game.outcome = record.outcome;
    game.score = record.score;
    game.lines = record.lines;
    game.pieces = record.pieces;
    game.time_ms = record.time_ms;
    game.keys = record.keys;
    game.finesse_faults = record.finesse_faults;
    game.attack = record.attack;
    game.max_combo = record.max_combo;
    game.replay = record.replay;
    game
}

pub fn sum_up(store: &Store, budget: &Budget, filter: &GameFilter, points: usize) -> Result<Message, Refusal> {
    let mut database = open_database(store, Access::Read)?;
    let mut warnings = Vec::from_iter(take_in_files(store, &mut database, filter));
    let groups = database.read(|tables| games::groups(tables, filter))?;
    let count: usize = groups.iter().map(|group| group.count).sum();
    let _charge = budget.reserve(Need::Extra, count.saturating_mul(BYTES_OF_A_GAME))?;

    let mut by_kind = HashMap::new();
    database.read(|tables| {
        for group in &groups {
            let kind = by_kind.entry(&group.kind).or_insert_with(|| Kind::new(&group.kind));
            for attempt in games::attempts(tables, group)? {
                kind.add(attempt);
            }
        }
        Ok(())
    })?;
    let mut kinds: Vec<Kind> = by_kind.into_values().collect();
    for kind in &mut kinds {
        kind.attempts.sort_by_key(order);
    }
    kinds.sort_by_key(|kind| Reverse(kind.attempts.last().map(order)));

    warnings.extend(database.take_notices());
    if kinds.len() > MAX_SUMMARIES {
        warnings.push(format!("only {MAX_SUMMARIES} of {} summaries are listed; name a player", kinds.len()));
    }
    let mut reply = Statistics::default();
    reply.warning = join_warnings(&warnings);
    reply.summaries = kinds.into_iter().take(MAX_SUMMARIES).map(|kind| kind.sum_up(points)).collect();
    Ok(Message::Stats(reply))
}

/// A game whose date is not known comes before all others.
fn order(attempt: &Attempt) -> (Option<i64>, u64) {
    (attempt.ended_at, attempt.id)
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

impl Kind {
    fn new(kind: &games::Kind) -> Self {
        let scoring = Scoring::of(&kind.mode);
        let mut summary = Summary::default();
        summary.player = kind.owner.clone();
        summary.rules = kind.rules.clone();
        summary.mode = kind.mode.clone();
        summary.length = kind.length;
        summary.title = kind.title.clone();
        summary.unofficial = kind.is_counted_apart;
        summary.measure = scoring.name().into();
        summary.wins = matches!(scoring, Scoring::Match).then_some(0);
        let overrides = modes::find(&kind.mode).and_then(|file| file.options.overrides.as_ref());
        let takes_back_faults = overrides.is_some_and(|overrides| overrides.take_back_faults == Some(true));
        Self { summary, scoring, takes_back_faults, attempts: Vec::new() }
    }

    fn add(&mut self, attempt: Attempt) {
        self.summary.time_ms = self.summary.time_ms.saturating_add(attempt.time_ms);
        if let Some(wins) = &mut self.summary.wins {
            *wins += u64::from(attempt.was_won);
        }
        self.attempts.push(attempt);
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
    let ended_at = attempts.last().and_then(|attempt| attempt.ended_at);
    ended_at.and_then(|seconds| DateTime::from_timestamp(seconds, 0)).map(dates::write).unwrap_or_default()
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
