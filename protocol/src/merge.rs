use serde_json::{Map, Value};

/// Applies a delta's `patch` to a state, as a JSON Merge Patch (RFC 7396).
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
