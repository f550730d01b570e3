//! The kinds of game that an engine offers, by its `hello`.

use minoline_protocol::commands::Scores;
use minoline_protocol::messages::{Hello, ModeDetails};

/// A rule set, a mode and its length. Each has its own high scores.
#[derive(Clone, PartialEq)]
pub struct Category {
    pub rules: String,
    pub mode: String,
    pub length: Option<u64>,
}

impl Category {
    /// Returns what is asked for as far as the engine has it, and for the rest what it offers first.
    pub fn nearest(hello: &Hello, rules: &str, mode: &str, length: Option<u64>) -> Self {
        let modes = modes_of(hello, rules);
        let Some(details) = modes.iter().find(|details| details.name == mode).or(modes.first()) else {
            return Self { rules: rules.into(), mode: mode.into(), length: None };
        };
        let length = length.filter(|length| details.lengths.contains(length)).or(details.default_length);
        Self { rules: rules.into(), mode: details.name.clone(), length }
    }

    /// Returns the categories of a rule set that have high scores.
    pub fn all_ranked(hello: &Hello, rules: &str) -> Vec<Self> {
        let mut all = Vec::new();
        for mode in modes_of(hello, rules).into_iter().filter(|mode| mode.ranks_by.is_some()) {
            let of_length = |length| Self { rules: rules.into(), mode: mode.name.clone(), length };
            if mode.lengths.is_empty() {
                all.push(of_length(None));
            }
            for &length in &mode.lengths {
                all.push(of_length(Some(length)));
            }
        }
        all
    }

    /// Returns the command that asks for its high scores.
    pub fn scores(&self) -> Scores {
        let mut query = Scores::default();
        query.rules = Some(self.rules.clone());
        query.mode = Some(self.mode.clone());
        query.length = self.length;
        query
    }
}

pub fn mode_details<'a>(hello: &'a Hello, mode: &str) -> Option<&'a ModeDetails> {
    hello.mode_details.iter().find(|details| details.name == mode)
}

/// Returns the modes that a rule set can play.
pub fn modes_of<'a>(hello: &'a Hello, rules: &str) -> Vec<&'a ModeDetails> {
    hello.mode_details.iter().filter(|mode| can_play(rules, mode)).collect()
}

pub fn can_play(rules: &str, mode: &ModeDetails) -> bool {
    !mode.not_with_rules.iter().any(|name| name == rules)
}

pub fn lengths_of<'a>(hello: &'a Hello, mode: &str) -> &'a [u64] {
    mode_details(hello, mode).map_or(&[], |details| &details.lengths)
}
