//! Decides whether a message is the recorded one, apart from the ways in which protocol 1 may grow.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::file::{Header, TRANSCRIPTS};

/// The fields that the release sent, by the type of the message.
static KNOWN: LazyLock<Known> = LazyLock::new(learn_from_transcripts);

/// Returns `actual` as the release would have sent it, if it differs only in ways that are allowed.
pub fn as_released(mut actual: Value, expected: &Value, header: &Header) -> Value {
    if actual == *expected {
        return actual;
    }
    mask(&mut actual, header);
    if actual == *expected {
        return actual;
    }
    if let Some(known) = KNOWN.of_type(&actual) {
        remove_new_fields(&mut actual, known);
    }
    if actual["type"] == "hello" {
        remove_new_names(&mut actual, expected);
        lower_raised_levels(&mut actual, expected);
    }
    actual
}

/// Describes the first place at which two values differ, such as `message.patch.score`.
pub fn first_difference(path: &str, actual: &Value, expected: &Value) -> Option<String> {
    if actual == expected {
        return None;
    }
    if let Some(fields) = actual.as_object()
        && let Some(recorded) = expected.as_object()
    {
        for name in recorded.keys().chain(fields.keys()) {
            if let Some(difference) = first_difference(&format!("{path}.{name}"), &actual[name], &expected[name]) {
                return Some(difference);
            }
        }
    }
    Some(format!("{path} is {actual}, and the release sent {expected}"))
}

/// Does to a message what the recorder did before it wrote one down.
fn mask(value: &mut Value, header: &Header) {
    match value {
        Value::Array(items) => {
            for item in items {
                mask(item, header);
            }
        }
        Value::Object(fields) => {
            fields.retain(|name, _| !header.omitted.contains(name));
            for (name, field) in fields {
                if header.masked.contains(name) && !field.is_null() {
                    *field = json!("*");
                } else {
                    mask(field, header);
                }
            }
        }
        _ => {}
    }
}

/// The names that occur at one place in the recorded messages, each with the names below it.
#[derive(Default)]
struct Known(BTreeMap<&'static str, Known>);

impl Known {
    /// Returns the fields of a message or an event, or None if its type is new.
    fn of_type(&self, value: &Value) -> Option<&Known> {
        self.0.get(value["type"].as_str()?)
    }

    fn learn_by_type(&mut self, value: &'static Value) {
        self.0.entry(value["type"].as_str().unwrap()).or_default().learn(value);
    }

    fn learn(&mut self, value: &'static Value) {
        match value {
            Value::Array(items) => {
                for item in items {
                    self.learn(item);
                }
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    let below = self.0.entry(name).or_default();
                    if name == "events" {
                        for event in field.as_array().unwrap() {
                            below.learn_by_type(event);
                        }
                    } else {
                        below.learn(field);
                    }
                }
            }
            _ => {}
        }
    }
}

fn learn_from_transcripts() -> Known {
    let mut messages = Known::default();
    let mut state = Known::default();
    let mut patch = Known::default();
    for transcript in TRANSCRIPTS.iter() {
        for message in transcript.steps.iter().flat_map(|step| &step.expect) {
            messages.learn_by_type(message);
            // A field of the state is known in a patch even if it never changed, and the reverse.
            for part in [&message["state"], &message["patch"]] {
                state.learn(part);
                patch.learn(part);
            }
        }
    }
    messages.0.get_mut("snapshot").unwrap().0.insert("state", state);
    messages.0.get_mut("delta").unwrap().0.insert("patch", patch);
    for message in messages.0.values_mut() {
        for name in ["id", "push"] {
            message.0.entry(name).or_default();
        }
    }
    messages
}

fn remove_new_fields(value: &mut Value, known: &Known) {
    match value {
        Value::Array(items) => {
            for item in items {
                remove_new_fields(item, known);
            }
        }
        Value::Object(fields) => {
            fields.retain(|name, _| known.0.contains_key(name.as_str()));
            for (name, field) in fields {
                let below = &known.0[name.as_str()];
                match name.as_str() {
                    // The keys of a board are row numbers, so none of them is a new field.
                    "board" => {}
                    "events" => remove_new_events(field, below),
                    "patch" => remove_new_changes(field, below),
                    _ => remove_new_fields(field, below),
                }
            }
        }
        _ => {}
    }
}

fn remove_new_events(events: &mut Value, known: &Known) {
    let Some(events) = events.as_array_mut() else { return };
    events.retain(|event| known.of_type(event).is_some());
    for event in events {
        remove_new_fields(event, known.of_type(event).unwrap());
    }
}

/// A part of the state in which only new fields changed was absent from the release's patch.
fn remove_new_changes(patch: &mut Value, known: &Known) {
    let before = patch.clone();
    remove_new_fields(patch, known);
    if let Some(changes) = patch.as_object_mut() {
        changes.retain(|name, change| *change != json!({}) || before[name] == json!({}));
    }
}

/// Removes the rule sets, modes and actions that the recorded `hello` lacks.
fn remove_new_names(actual: &mut Value, expected: &Value) {
    match (actual, expected) {
        (Value::Object(fields), Value::Object(_)) => {
            for (name, field) in fields {
                remove_new_names(field, &expected[name]);
            }
        }
        (Value::Array(items), Value::Array(recorded)) => {
            items.retain(|item| recorded.iter().any(|old| name_of(old) == name_of(item)));
            for (item, old) in items.iter_mut().zip(recorded) {
                remove_new_names(item, old);
            }
        }
        _ => {}
    }
}

/// A later release may raise a limit, such as the highest starting level.
fn lower_raised_levels(actual: &mut Value, expected: &Value) {
    let Some(rule_sets) = actual["rule_details"].as_array_mut() else { return };
    for (index, rules) in rule_sets.iter_mut().enumerate() {
        let recorded = &expected["rule_details"][index]["max_level"];
        if rules["max_level"].as_u64() > recorded.as_u64() {
            rules["max_level"] = recorded.clone();
        }
    }
}

/// An entry of a list in `hello` is a name, or an object that has one.
fn name_of(entry: &Value) -> &Value {
    entry.get("name").unwrap_or(entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes_for(actual: Value, expected: &Value) -> bool {
        as_released(actual, expected, &TRANSCRIPTS[0].header) == *expected
    }

    fn delta(patch: Value, events: Value) -> Value {
        json!({"type": "delta", "game": 1, "seq": 1, "patch": patch, "events": events})
    }

    #[test]
    fn the_protocol_may_grow() {
        let recorded = delta(json!({"score": 2}), json!([{"type": "bell"}]));
        let patch = json!({"score": 2, "name": "new here", "stats": {"new": 1}});
        assert!(passes_for(delta(patch, json!([{"type": "new"}, {"type": "bell", "lines": 1}])), &recorded));

        let recorded = json!({"type": "hello", "rules": ["a"], "rule_details": [{"name": "a", "summary": "*"}]});
        let details = json!([{"name": "b"}, {"name": "a", "summary": "reworded", "new": 1}]);
        assert!(passes_for(json!({"type": "hello", "rules": ["b", "a"], "rule_details": details}), &recorded));
        assert!(!passes_for(json!({"type": "hello", "rules": ["b"], "rule_details": details}), &recorded));
    }

    #[test]
    fn nothing_that_is_known_may_differ() {
        let recorded = delta(json!({"score": 2}), json!([]));
        for patch in [
            json!({}),
            json!({"score": 3}),
            json!({"score": 2, "width": 10}),
            json!({"score": 2, "hold": null}),
            json!({"score": 2, "stats": {}}),
            json!({"score": 2, "board": {"39": null}}),
            json!({"score": 2, "warning": "any"}),
        ] {
            assert!(!passes_for(delta(patch.clone(), json!([])), &recorded), "{patch}");
        }
        assert!(!passes_for(delta(json!({"score": 2}), json!([{"type": "bell"}])), &recorded));
    }
}
