//! Checks that the transcripts still reach all that they were written for, however their answers have changed.

use std::collections::BTreeSet;

use serde_json::Value;

use super::file::{RULE_SETS, Step, TRANSCRIPTS, fixture};

const RULE_SETS_WITH_MATCHES: [&str; 3] = ["modern", "jetris", "gerbtris"];
const MODES: [&str; 6] = ["endless", "marathon", "sprint", "ultra", "dig", "practice"];

const COMMANDS_OF_ANY_GAME: &str = "input press release advance pause resume set_handling forfeit snapshot close \
    placements place fork save list watch open_replay playback verify";
const COMMANDS_OF_A_LONE_PLAYER: &str = "new_game hello load unwatch reclaim scores unfinished continue";
const COMMANDS_OF_A_MATCH: &str = "new_match join_match rematch";
const MESSAGES: &str =
    "hello snapshot delta placements saved games games_changed scores unfinished closed bye ok error";
const EVENTS: &str = "lock clear level_up blocked bell attack garbage game_over";
const OUTCOMES: &str = "block_out lock_out top_out forfeit piece_limit goal time_up won";
const ERROR_CODES: &str = "bad_json line_too_long bad_command bad_setup bad_save bad_replay no_game no_match \
    no_replay not_owner bad_secret game_over paused waiting unsupported_action wrong_clock unreachable hidden \
    not_allowed mismatch in_use limit system";

fn all_steps() -> impl Iterator<Item = &'static Step> {
    TRANSCRIPTS.iter().flat_map(|transcript| &transcript.steps)
}

/// Returns the types of the commands that succeed in the named transcripts.
fn accepted_commands(names: &[String]) -> BTreeSet<&'static str> {
    let mut accepted = BTreeSet::new();
    for transcript in TRANSCRIPTS.iter().filter(|transcript| names.contains(&transcript.name)) {
        for step in &transcript.steps {
            let has_failed = step.expect.iter().any(|message| message["type"] == "error");
            if !has_failed && let Some(name) = step.command["type"].as_str() {
                accepted.insert(name);
            }
        }
    }
    accepted
}

fn values_of<'a>(field: &str, objects: &[&'a Value]) -> BTreeSet<&'a str> {
    objects.iter().filter_map(|object| object[field].as_str()).collect()
}

#[track_caller]
fn assert_all_occur(names: &str, found: &BTreeSet<&str>, place: &str) {
    for name in names.split_whitespace() {
        assert!(found.contains(name), "`{name}` does not occur in {place}");
    }
}

#[test]
fn every_command_succeeds_in_every_rule_set_and_mode() {
    for rules in RULE_SETS {
        for mode in MODES {
            let name = format!("{rules}-{mode}");
            let commands = accepted_commands(std::slice::from_ref(&name));
            assert_all_occur(COMMANDS_OF_ANY_GAME, &commands, &name);
            assert_all_occur(COMMANDS_OF_A_LONE_PLAYER, &commands, &name);
        }
    }
    for rules in RULE_SETS_WITH_MATCHES {
        let names = ["match", "two-connections", "top-out"].map(|kind| format!("{rules}-{kind}"));
        let commands = accepted_commands(&names);
        assert_all_occur(COMMANDS_OF_ANY_GAME, &commands, rules);
        assert_all_occur(COMMANDS_OF_A_MATCH, &commands, rules);
    }
}

#[test]
fn every_message_event_outcome_and_error_code_occurs() {
    let messages: Vec<&Value> = all_steps().flat_map(|step| &step.expect).collect();
    let events: Vec<&Value> = messages.iter().filter_map(|message| message["events"].as_array()).flatten().collect();
    assert_all_occur(MESSAGES, &values_of("type", &messages), "the messages");
    assert_all_occur(ERROR_CODES, &values_of("code", &messages), "the errors");
    assert_all_occur(EVENTS, &values_of("type", &events), "the events");
    assert_all_occur(OUTCOMES, &values_of("outcome", &events), "the outcomes");
    assert_all_occur("none mini full", &values_of("spin", &events), "the spins");
}

#[test]
fn the_save_of_every_phase_is_loaded() {
    let loaded: BTreeSet<_> = all_steps().filter_map(|step| step.save_file.as_deref()).map(fixture).collect();
    let stored: BTreeSet<_> = fixture("phases").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(loaded, stored);
}
