//! Version 1 of the history: a line of JSON for each game that has ended.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::journal_lines::Versioned;
use super::modes;
use super::scores::Entry;
use crate::game::{Game, Measure, Outcome};

const VERSION: u64 = 1;

/// One player's game. The texts that every line has are borrowed from it, because a history can be very long.
#[derive(Default, Serialize, Deserialize)]
pub struct Record<'a> {
    version: u64,
    /// When the game ended, in RFC 3339 form.
    #[serde(borrow)]
    pub date: Cow<'a, str>,
    #[serde(borrow)]
    pub player: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    #[serde(borrow)]
    pub rules: Cow<'a, str>,
    #[serde(borrow)]
    pub mode: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Whether the game could set no personal best, and so is not compared with those that could.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unofficial: bool,
    /// A record that was made of a score may lack this, and the counts that are optional.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    pub score: u64,
    pub lines: u64,
    pub pieces: u64,
    pub time_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finesse_faults: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attack: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_combo: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

impl Record<'static> {
    /// Whoever stores the record adds its date and its replay. A game that ended before its first piece
    /// was a false start, and has none.
    pub fn of_game(game: &Game, player: &str, opponent: Option<&str>, is_official: bool) -> Option<Self> {
        let tally = game.tally();
        if tally.pieces == 0 {
            return None;
        }
        let description = game.description();
        let is_contest = description.mode.ranks_by.is_some() || opponent.is_some();
        Some(Self {
            version: VERSION,
            date: Cow::default(),
            player: player.to_owned().into(),
            opponent: opponent.map(String::from),
            rules: description.rules.name.clone().into(),
            mode: description.mode.name.clone().into(),
            length: description.mode.length,
            title: description.title.clone(),
            unofficial: is_contest && !is_official,
            outcome: game.outcome().map(|outcome| outcome.name().into()),
            score: tally.score,
            lines: tally.lines,
            pieces: tally.pieces,
            time_ms: game.time_ms(),
            keys: Some(tally.keys),
            finesse_faults: Some(tally.finesse_faults),
            attack: Some(tally.attack),
            max_combo: Some(tally.max_combo),
            replay: None,
        })
    }

    pub fn with_replay(self, name: &str) -> Self {
        Self { replay: Some(name.into()), ..self }
    }

    pub fn of_score(entry: Entry) -> Self {
        // A race has a score only if it was finished.
        let is_race = modes::find(&entry.mode).is_some_and(|mode| mode.ranks_by == Some(Measure::Time));
        Self {
            version: VERSION,
            date: entry.date.into(),
            player: entry.player.into(),
            rules: entry.rules.into(),
            mode: entry.mode.into(),
            length: entry.length,
            unofficial: entry.chosen_seed,
            outcome: is_race.then(|| Outcome::Goal.name().into()),
            score: entry.score,
            lines: entry.lines,
            pieces: entry.pieces,
            time_ms: entry.time_ms,
            max_combo: entry.max_combo,
            replay: entry.replay,
            ..Self::default()
        }
    }
}

impl Record<'_> {
    pub fn ended_by(&self, outcome: Outcome) -> bool {
        self.outcome.as_deref() == Some(outcome.name())
    }
}

impl Versioned for Record<'_> {
    const VERSION: u64 = VERSION;

    fn version(&self) -> u64 {
        self.version
    }
}
