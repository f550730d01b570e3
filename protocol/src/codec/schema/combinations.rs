//! The combinations of fields that an engine refuses, although each field is good by itself.
//!
//! They go under `not`, which code generators ignore, so each command stays one plain type.

use serde_json::{Value, json};

use crate::messages::Hello;

/// Returns schemas that the command called `name` must not match.
pub fn forbidden(name: &str, hello: &Hello) -> Vec<Value> {
    match name {
        "input" => both_or_neither("action", "actions"),
        "place" => both_or_neither("move", "index"),
        "solve" => {
            let has_position = json!({"anyOf": [has("board"), has("queue"), has("hold"), has("rules"), has("width")]});
            vec![json!({"allOf": [has_position, {"anyOf": [lacks("board"), lacks("queue")]}]})]
        }
        "open_replay" => {
            let is_true = |field| has_matching(field, json!({"const": true}));
            let names_one = json!({"oneOf": [has("replay"), is_true("newest"), has("text")]});
            vec![json!({"not": names_one}), json!({"allOf": [is_true("more"), lacks("text")]})]
        }
        "new_game" => {
            let mut forbidden = levels_out_of_range(hello);
            forbidden.push(relaxed_without_undo());
            forbidden.push(not_one_goal());
            forbidden.push(json!({"allOf": [has("length"), has("goal")]}));
            forbidden.push(length_of_no_mode(hello, |index| index == 0));
            forbidden
        }
        "scores" => vec![length_of_no_mode(hello, |_| true)],
        "new_match" => {
            let mut forbidden = levels_out_of_range(hello);
            forbidden.push(json!({"allOf": [has("seed"), lacks("opponent"), lacks("bot")]}));
            forbidden.push(json!({"allOf": [has("bot"), has("opponent")]}));
            forbidden.push(json!({"allOf": [has("bot"), has_matching("or_join", json!({"const": true}))]}));
            forbidden
        }
        _ => Vec::new(),
    }
}

fn relaxed_without_undo() -> Value {
    let undo_is = |value: bool| {
        has_matching("overrides", json!({"type": "object", "allOf": [has_matching("undo", json!({"const": value}))]}))
    };
    let is_practice = has_matching("mode", json!({"const": "practice"}));
    let has_undo = json!({"anyOf": [undo_is(true), {"allOf": [is_practice, {"not": undo_is(false)}]}]});
    json!({"allOf": [has_matching("relaxed", json!({"const": true})), {"not": has_undo}]})
}

/// `is_default` says, by its place in `hello`, whether a mode is meant when the command names none.
fn length_of_no_mode(hello: &Hello, is_default: fn(usize) -> bool) -> Value {
    let mut allowed = Vec::new();
    for (index, mode) in hello.mode_details.iter().enumerate() {
        let mut has_this_mode = has_matching("mode", json!({"const": mode.name}));
        if is_default(index) {
            has_this_mode = json!({"anyOf": [has_this_mode, lacks("mode")]});
        }
        if !mode.lengths.is_empty() {
            allowed.push(json!({"allOf": [has_this_mode, has_matching("length", json!({"enum": mode.lengths}))]}));
        }
    }
    json!({"allOf": [has("length"), {"not": {"anyOf": allowed}}]})
}

fn not_one_goal() -> Value {
    let goals = ["lines", "time_ms", "pieces", "garbage", "perfect_clears", "combo", "spin", "outline"];
    has_matching("goal", json!({"type": "object", "not": {"oneOf": goals.map(has)}}))
}

fn both_or_neither(first: &str, second: &str) -> Vec<Value> {
    vec![json!({"allOf": [has(first), has(second)]}), json!({"allOf": [lacks(first), lacks(second)]})]
}

fn levels_out_of_range(hello: &Hello) -> Vec<Value> {
    let mut forbidden = Vec::new();
    for (index, rules) in hello.rule_details.iter().enumerate() {
        let mut has_these_rules = has_matching("rules", json!({"const": rules.name}));
        let is_default = index == 0;
        if is_default {
            has_these_rules = json!({"anyOf": [has_these_rules, lacks("rules")]});
        }

        let outside = json!({"type": "integer", "not": {"minimum": rules.min_level, "maximum": rules.max_level}});
        forbidden.push(json!({"allOf": [has_these_rules, has_matching("level", outside)]}));
    }
    forbidden
}

fn has_matching(field: &str, value: Value) -> Value {
    json!({"required": [field], "properties": {field: value}})
}

/// A field that is `null` counts as absent.
fn has(field: &str) -> Value {
    has_matching(field, json!({"not": {"type": "null"}}))
}

fn lacks(field: &str) -> Value {
    json!({"properties": {field: {"type": "null"}}})
}
