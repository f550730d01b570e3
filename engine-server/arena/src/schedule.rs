//! What a contest plays: its terms, and its games in their order.

use std::time::Duration;

use minoline_protocol::commands::{NewGame, Overrides};
use minoline_protocol::messages::Hello;
use minoline_protocol::text::printable;
use minoline_protocol::types::{Clock, MAX_EXACT};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::entrant::{Entrant, Program, rules_have_bag};

const CHEESE_LINES: u64 = 100;
const DEFAULT_MULTIPLIER_AFTER_MS: u64 = 120_000;
const DEFAULT_MULTIPLIER_PER_MINUTE: f64 = 0.5;
/// A value is cut to this many characters where a message quotes it.
const MAX_QUOTE: usize = 80;

/// How the user wants attacks to grow.
#[derive(Clone, Copy, Debug)]
pub enum MultiplierChoice {
    Off,
    /// What is not given is as the game or its rule set has it, or else the arena's default.
    On {
        after_ms: Option<u64>,
        per_minute: Option<f64>,
    },
}

/// A benchmark that each bot plays by itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Solo {
    /// The pieces that it needs for 100 lines of cheese.
    Cheese,
    /// The attack that it makes with each piece.
    Attack,
}

/// All that shapes a game of a contest but its seed and its bots. Games add up to one report only if their terms are
/// equal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArenaTerms {
    /// Without one, the bots play matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solo: Option<Solo>,
    /// Each seat's game: its rules, level, clock, setup, overrides and piece limit.
    pub game: NewGame,
    /// In virtual time, the game time that a piece takes before its time costs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace_ms: Option<u64>,
    /// The wall time that a bot has for each piece.
    pub think_ms: u64,
}

impl ArenaTerms {
    /// Makes the terms of games in virtual time if there is a `pace_ms`, and otherwise of games in real time.
    pub fn new(solo: Option<Solo>, mut game: NewGame, pace_ms: Option<u64>, think_ms: u64) -> Self {
        if solo == Some(Solo::Cheese) {
            game.mode = Some("cheese".into());
            game.length = Some(CHEESE_LINES);
        }

        game.clock = if pace_ms.is_some() { Clock::Manual } else { Clock::Realtime };
        if game.clock == Clock::Manual {
            let overrides = game.overrides.get_or_insert_default();
            overrides.gravity = Some(false);
            overrides.auto_lock = Some(false);
            // With no delay at all, a move would meet the attack of its own instant only if it was played second.
            if overrides.garbage_delay_ms == Some(0) {
                overrides.garbage_delay_ms = Some(1);
            }
        }
        Self { solo, game, pace_ms, think_ms }
    }

    /// Sets how attacks grow. By default they do so in matches in virtual time, which two good bots would else not end.
    pub fn with_multiplier(mut self, choice: MultiplierChoice, hello: &Hello) -> Self {
        let mut details = hello.rule_details.iter();
        let rules_have_one = details.any(|rules| Some(&rules.name) == self.game.rules.as_ref() && rules.multiplier);

        let mut overrides = self.game.overrides.take().unwrap_or_default();
        if let MultiplierChoice::On { after_ms, per_minute } = choice {
            let is_wanted =
                after_ms.is_some() || per_minute.is_some() || (self.pace_ms.is_some() && self.solo.is_none());
            if is_wanted && !rules_have_one && overrides.multiplier_per_minute.is_none() {
                overrides.multiplier_after_ms.get_or_insert(DEFAULT_MULTIPLIER_AFTER_MS);
                overrides.multiplier_per_minute = Some(DEFAULT_MULTIPLIER_PER_MINUTE);
            }
            overrides.multiplier_after_ms = after_ms.or(overrides.multiplier_after_ms);
            overrides.multiplier_per_minute = per_minute.or(overrides.multiplier_per_minute);
        } else {
            overrides.multiplier_after_ms = None;
            overrides.multiplier_per_minute = rules_have_one.then_some(0.0);
        }
        self.game.overrides = (overrides != Overrides::default()).then_some(overrides);
        self
    }

    pub(crate) fn seats(&self) -> usize {
        if self.solo.is_some() { 1 } else { 2 }
    }

    /// Enters a bot on these terms, at its own pace if it has one. In real time its pace is the time that it thinks.
    pub(crate) fn enter(
        &self,
        program: Program,
        own_pace_ms: Option<u64>,
        timeout: Duration,
        hello: &Hello,
    ) -> Entrant {
        let pace_ms = own_pace_ms.or(self.pace_ms).unwrap_or(self.think_ms);
        let think_ms = if self.game.clock == Clock::Realtime { pace_ms } else { self.think_ms };
        Entrant {
            program,
            think_time: Duration::from_millis(think_ms),
            timeout,
            game: self.game.clone(),
            pace_ms,
            rules_have_bag: rules_have_bag(hello, &self.game),
        }
    }

    /// Says how the terms that are `stored` in a folder differ from these, if they do.
    pub(crate) fn difference_from(&self, stored: &Self) -> Option<String> {
        let as_json = |terms| serde_json::to_value(terms).unwrap_or_default();
        first_difference("terms", &as_json(stored), &as_json(self))
    }
}

fn first_difference(name: &str, stored: &Value, wanted: &Value) -> Option<String> {
    if let (Value::Object(stored_fields), Value::Object(wanted_fields)) = (stored, wanted) {
        let mut names = stored_fields.keys().chain(wanted_fields.keys());
        return names.find_map(|name| first_difference(name, &stored[name], &wanted[name]));
    }
    if stored == wanted {
        return None;
    }
    let shown = |value: &Value| if value.is_null() { "unset".into() } else { printable(&value.to_string(), MAX_QUOTE) };
    Some(format!("its `{name}` is {}, and not {}", shown(stored), shown(wanted)))
}

/// One game that is to be played.
#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    /// It counts from 1, and does not depend on how long the contest is.
    pub number: u64,
    pub seed: u64,
    /// The bot in each seat, by its index.
    pub bots: Vec<usize>,
}

/// The seeds of a pair's two games differ in this bit, the highest. Both seats get the same pieces, so on one seed
/// two deterministic bots would play the same game twice.
const RETURN_GAME_BIT: u64 = MAX_EXACT / 2 + 1;

/// Returns what the seeds of a pair's two games have in common.
pub fn pair_of(seed: u64) -> u64 {
    seed & !RETURN_GAME_BIT
}

/// The order of the games, seed by seed. For each seed every two bots play a pair of games with the seats swapped, or
/// each plays alone.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub bots: usize,
    pub is_solo: bool,
    pub first_seed: u64,
    /// How many games every two bots play, or each alone. Without it there is no end.
    pub games: Option<u64>,
}

impl Schedule {
    pub fn total_games(self) -> Option<u64> {
        let lineups = if self.is_solo { self.bots } else { self.bots * (self.bots - 1) / 2 };
        Some(self.games?.saturating_mul(lineups as u64))
    }

    pub fn fixtures(self) -> impl Iterator<Item = Fixture> + Send {
        let seeds = self.games.unwrap_or(u64::MAX).div_ceil(if self.is_solo { 1 } else { 2 });
        (0..seeds).flat_map(move |seed_index| self.fixtures_of_seed(seed_index))
    }

    fn fixtures_of_seed(self, seed_index: u64) -> Vec<Fixture> {
        let seatings = self.seatings();
        let seed = self.first_seed.wrapping_add(seed_index) % (MAX_EXACT + 1);
        let first_number = seed_index * seatings.len() as u64 + 1;
        let has_no_return_games = self.games == Some(2 * seed_index + 1);

        let mut fixtures = Vec::new();
        for (number, bots) in (first_number..).zip(seatings) {
            if bots.is_sorted() {
                fixtures.push(Fixture { number, seed, bots });
            } else if !has_no_return_games {
                fixtures.push(Fixture { number, seed: seed ^ RETURN_GAME_BIT, bots });
            }
        }
        fixtures
    }

    fn seatings(self) -> Vec<Vec<usize>> {
        let mut seatings = Vec::new();
        for first in 0..self.bots {
            if self.is_solo {
                seatings.push(vec![first]);
                continue;
            }
            for second in first + 1..self.bots {
                seatings.push(vec![first, second]);
                seatings.push(vec![second, first]);
            }
        }
        seatings
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn listed(bots: usize, is_solo: bool, games: u64) -> String {
        let schedule = Schedule { bots, is_solo, first_seed: MAX_EXACT, games: Some(games) };
        let describe = |game: Fixture| format!("{}:{}{:?}", game.number, game.seed.min(9), game.bots).replace(' ', "");
        let fixtures: Vec<_> = schedule.fixtures().map(describe).collect();
        assert_eq!(schedule.total_games(), Some(fixtures.len() as u64));
        fixtures.join(" ")
    }

    #[test]
    fn no_two_games_of_two_bots_have_one_seed_and_yet_they_pair_up() {
        for first_seed in [0, RETURN_GAME_BIT - 2, MAX_EXACT - 1] {
            let schedule = Schedule { bots: 2, is_solo: false, first_seed, games: Some(8) };
            let seeds: Vec<u64> = schedule.fixtures().map(|game| game.seed).collect();
            assert_eq!(HashSet::<&u64>::from_iter(&seeds).len(), 8);
            assert!(seeds.iter().all(|&seed| seed <= MAX_EXACT));
            assert!(seeds.chunks(2).all(|pair| pair_of(pair[0]) == pair_of(pair[1])));
        }
    }

    #[test]
    fn each_pair_is_played_from_both_seats_and_an_odd_game_keeps_its_number() {
        assert_eq!(listed(2, false, 3), "1:9[0,1] 2:9[1,0] 3:0[0,1]");
        assert_eq!(listed(3, false, 1), "1:9[0,1] 3:9[0,2] 5:9[1,2]");
        assert_eq!(listed(2, true, 2), "1:9[0] 2:9[1] 3:0[0] 4:0[1]");
    }
}
