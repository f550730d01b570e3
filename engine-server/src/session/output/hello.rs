//! What the engine says about itself.

use minoline_protocol::messages::{Hello, ModeDetails, RuleDetails};

use super::state::allowed_actions;
use crate::game::{Description, Measure, Mode, Rules};

pub fn hello(socket: Option<String>) -> Hello {
    let mut hello = Hello::default();
    hello.protocol = minoline_protocol::VERSION;
    hello.revision = minoline_protocol::REVISION;
    hello.engine = format!("minoline {}", env!("CARGO_PKG_VERSION"));
    hello.socket = socket;

    let modes = Mode::built_in();
    for rules in Rules::built_in() {
        hello.rules.push(rules.name.to_string());
        hello.rule_details.push(rule_details(&Description::new(rules, modes[0].clone(), 0)));
    }
    for mode in &modes {
        hello.modes.push(mode.name.to_string());
        hello.mode_details.push(mode_details(mode));
    }
    hello
}

/// A rule set's actions are those of its game in the default mode.
fn rule_details(default_game: &Description) -> RuleDetails {
    let rules = &default_game.rules;
    let mut details = RuleDetails::default();
    details.name = rules.name.to_string();
    details.summary = rules.summary.to_string();
    details.min_level = *rules.start_levels.start();
    details.max_level = *rules.start_levels.end();
    details.actions = allowed_actions(default_game);
    details
}

fn mode_details(mode: &Mode) -> ModeDetails {
    let mut details = ModeDetails::default();
    details.name = mode.name.to_string();
    details.summary = mode.summary.to_string();
    details.timed = mode.is_timed();
    details.ranks_by = match mode.ranks_by {
        Some(Measure::Score) => Some("score".into()),
        Some(Measure::Time) => Some("time_ms".into()),
        None => None,
    };
    details
}
