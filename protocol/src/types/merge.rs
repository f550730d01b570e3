//! Applies patches to states that are kept as plain JSON.

use serde_json::{Map, Value};

/// Applies a delta's `patch` to a state, as a JSON Merge Patch (RFC 7396). This is for programs that
/// keep states as plain JSON; a [`Mirror`](crate::client::Mirror) keeps typed ones.
///
/// ```
/// use serde_json::json;
///
/// let mut state = json!({"score": 0, "hold": "T"});
/// minoline_protocol::merge_patch(&mut state, &json!({"score": 100, "hold": null}));
/// assert_eq!(state, json!({"score": 100}));
/// ```
pub fn merge_patch(state: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else {
        *state = patch.clone();
        return;
    };
    let mut fields = match state.take() {
        Value::Object(fields) => fields,
        _ => Map::new(),
    };
    for (name, change) in changes {
        if change.is_null() {
            fields.remove(name);
        } else {
            merge_patch(fields.entry(name).or_insert(Value::Null), change);
        }
    }
    *state = Value::Object(fields);
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn objects_merge_and_everything_else_is_replaced() {
        let mut state = json!({"board": {"0": "a", "1": "b"}, "next": [1, 2], "hold": "T"});
        let patch = json!({"board": {"1": null}, "next": [2], "hold": {"new": 1, "gone": null}});
        merge_patch(&mut state, &patch);
        assert_eq!(state, json!({"board": {"0": "a"}, "next": [2], "hold": {"new": 1}}));
    }
}
