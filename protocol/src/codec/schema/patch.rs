//! Derives the schema of a delta's patch from that of the state.

use serde_json::{Value, json};

use super::edit::{Definitions, allow_null_where_optional, refer_to, referred_name};

/// Defines `StatePatch`, and a patch for each object within the state.
pub fn define(definitions: &mut Definitions) {
    define_patch_of(definitions, "State");
}

/// A patch may leave any field out, removes an optional one with `null`, and patches an object within.
fn define_patch_of(definitions: &mut Definitions, name: &str) {
    let mut patch = definitions[name].clone();
    patch["description"] = json!(format!("A JSON Merge Patch (RFC 7396) on a `{name}`. `null` deletes."));

    if let Some(Value::Object(properties)) = patch.get_mut("properties") {
        for property in properties.values_mut() {
            if let Some(inner) = referred_name(property).map(str::to_owned)
                && definitions[&inner]["type"] == "object"
            {
                define_patch_of(definitions, &inner);
                refer_to(property, &format!("{inner}Patch"));
            }
        }
        allow_null_where_optional(&mut patch);
    } else {
        // A board has rows in place of fields, and any of them can go.
        patch["additionalProperties"]["type"] = json!(["string", "null"]);
    }

    if let Some(keywords) = patch.as_object_mut() {
        keywords.remove("required");
    }
    definitions.insert(format!("{name}Patch"), patch);
}
